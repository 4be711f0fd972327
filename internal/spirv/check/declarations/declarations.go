// Package declarations is the family of rules for the instructions that declare
// types and constants, and for the universal limits on them.
package declarations

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.On(intType, grammar.OpTypeInt)
	Family.On(floatType, grammar.OpTypeFloat)
	Family.On(vectorType, grammar.OpTypeVector)
	Family.On(matrixType, grammar.OpTypeMatrix)
	Family.On(arrayType, grammar.OpTypeArray, grammar.OpTypeRuntimeArray)
	Family.On(structType, grammar.OpTypeStruct)
	Family.On(functionType, grammar.OpTypeFunction)
}

var runtimeArrayMisplaced = rule.Declare(rule.Declarations, finding.Rule{
	Name: "runtime-array-misplaced", Severity: finding.Error,
	Summary: "Under Vulkan, a runtime array is inside an array, or is not the last member of a block.",
	Explanation: `A runtime array takes up the rest of its buffer, so nothing can follow it, and the struct
that holds it is the whole buffer, decorated Block or BufferBlock.`,
})

const runtimeArrayVUID = "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680"

// badParameter starts the fault of a type, one of whose numbers is wrong.
func badParameter(c *rule.Context, in spirv.Instruction, parameter string, value any) *rule.Fault {
	return c.Report(rule.TypeInvalid, in.Pos, in.Result()).Say("%v has the %s %v", rule.Mention(in), parameter, value)
}

// badPart starts the fault of a type that is made of the wrong thing.
func badPart(c *rule.Context, in spirv.Instruction, role any, part spirv.ID) *rule.Fault {
	fault := c.Report(rule.TypeInvalid, in.Pos, in.Result(), part)
	if op := c.Def(part).Op(); !op.IsType() {
		return fault.Say("%v of %v is %v, which is an %v and not a type", role, rule.Mention(in), part, op)
	}
	return fault.Say("%v of %v cannot be %v", role, rule.Mention(in), c.TypeName(part))
}

func intType(c *rule.Context, in spirv.Instruction) {
	width := in.Width()
	usual := width == 4 || width == 8 || width == 16 || width == 32 || width == 64
	switch {
	case width == 0 || !usual && !c.Has(grammar.CapabilityArbitraryPrecisionIntegersALTERA):
		badParameter(c, in, "width", width).Note("integers have 8, 16, 32 or 64 bits")
	case width != 32: // spirv-val lets any signedness pass at other widths
	case in.Signedness() > 1:
		badParameter(c, in, "signedness", in.Signedness()).Note("it is 0 for unsigned and 1 for signed")
	case in.Signedness() == 1 && c.Has(grammar.CapabilityKernel):
		badParameter(c, in, "signedness", 1).Note("with the Kernel capability it is always 0")
	}
}

func floatType(c *rule.Context, in spirv.Instruction) {
	width, encoding := in.Width(), in.FloatingPointEncoding()
	if !c.Type(in.Result()).HasEncoding() {
		if width != 16 && width != 32 && width != 64 {
			badParameter(c, in, "width", width).Note("floats have 16, 32 or 64 bits, or 8 with an encoding")
		}
		return
	}
	encodedWidth := width
	switch encoding {
	case grammar.FPEncodingBFloat16KHR:
		encodedWidth = 16
	case grammar.FPEncodingFloat8E4M3EXT, grammar.FPEncodingFloat8E5M2EXT:
		encodedWidth = 8
	}
	if width != encodedWidth {
		badParameter(c, in, "width", width).Note("the encoding %v has %d bits", encoding, encodedWidth)
	}
}

func isNumber(t spirv.Type) bool { return t.IsInt() || t.IsFloat() }

func vectorType(c *rule.Context, in spirv.Instruction) {
	component, n := c.Type(in.ComponentType()), in.ComponentCount()
	gathers := component.Op() == grammar.OpTypePointer && c.Has(grammar.CapabilityMaskedGatherScatterINTEL)
	usual := n >= 2 && n <= 4 || n == 8 || n == 16
	switch {
	case component.Defined() && !isNumber(component) && !component.IsBool() && !gathers:
		badPart(c, in, "the component type", component.ID).Note("a vector holds integers, floats or bools")
	case n == 0 || !usual && !c.Has(grammar.CapabilityLongVectorEXT):
		badParameter(c, in, "component count", n).VUID("VUID-StandaloneSpirv-None-12295").
			Note("a vector has 2, 3 or 4 components; Vector16 allows 8 and 16, and LongVectorEXT any number above 0")
	}
}

func matrixType(c *rule.Context, in spirv.Instruction) {
	switch column, n := c.Type(in.ColumnType()), in.ColumnCount(); {
	case !column.Defined():
	case column.Op() != grammar.OpTypeVector || !column.Element().IsFloat():
		badPart(c, in, "the column type", column.ID).Note("a column is a vector of floats")
	case n < 2 || n > 4:
		badParameter(c, in, "column count", n).Note("a matrix has 2, 3 or 4 columns")
	}
}

// holdsNoData reports whether an id is known not to be a type that has values.
func holdsNoData(t spirv.Type) bool {
	return t.Defined() && (!t.Op().IsType() || t.IsVoid() || t.Op() == grammar.OpTypeFunction)
}

func arrayType(c *rule.Context, in spirv.Instruction) {
	switch element := c.Type(in.ElementType()); {
	case holdsNoData(element):
		badPart(c, in, "the element type", element.ID)
	case element.Op() == grammar.OpTypeRuntimeArray && c.Env.IsVulkan():
		c.Report(runtimeArrayMisplaced, in.Pos, in.Result(), element.ID).VUID(runtimeArrayVUID).
			Say("the elements of %v are runtime arrays", rule.Mention(in)).
			Note("only the outermost length can be left open")
	case in.Op() == grammar.OpTypeArray:
		positive(c, in, "length", in.Length(), anyWidth)
	}
}

const anyWidth = 0

// intConstant reports whether a parameter is an integer constant, specializable or not.
func intConstant(c *rule.Context, in spirv.Instruction, parameter string, id spirv.ID, width uint32) bool {
	def, typ := c.Def(id), c.TypeOf(id)
	switch {
	case def.Pos == 0:
	case !def.Op().IsConstant():
		badParameter(c, in, parameter, rule.Phrase("%v, which is an %v", id, def.Op())).About(id).
			Note("it must be an integer constant")
	case !typ.IsInt():
		badParameter(c, in, parameter, rule.Phrase("%v, which %v", id, c.Nature(id))).About(id).
			Note("it must be an integer")
	case width != anyWidth && typ.Width() != width:
		badParameter(c, in, parameter, rule.Phrase("%v, which %v", id, c.Nature(id))).About(id).
			Note("it must have %d bits", width)
	default:
		return true
	}
	return false
}

// positive asks that a parameter be an integer constant that may be above 0.
func positive(c *rule.Context, in spirv.Instruction, parameter string, id spirv.ID, width uint32) {
	if !intConstant(c, in, parameter, id, width) {
		return
	}
	value, known := c.IntConstant(id)
	typ, signed := c.TypeOf(id), int64(value)
	if typ.Width() <= 32 {
		signed = int64(int32(value))
	}
	if known && (value == 0 || typ.IsSigned() && signed < 0) {
		badParameter(c, in, parameter, signed).About(id).Note("it must be at least 1")
	}
}

func structType(c *rule.Context, in spirv.Instruction) {
	id, members := in.Result(), in.MemberTypes()
	for i, member := range members {
		switch typ := c.Type(member); {
		case holdsNoData(typ):
			badPart(c, in, rule.Phrase("member %d", i), member)
			return
		case typ.Op() != grammar.OpTypeRuntimeArray || !c.Env.IsVulkan():
		case i < len(members)-1:
			c.Report(runtimeArrayMisplaced, in.Pos, id, member).VUID(runtimeArrayVUID).
				Say("member %d of %v is a runtime array, but is not the last", i, c.TypeName(id))
			return
		case !isBlock(c, id):
			c.Report(runtimeArrayMisplaced, in.Pos, id, member).VUID(runtimeArrayVUID).
				Say("%v ends in a runtime array, but is not a block", c.TypeName(id)).
				Note("add OpDecorate %v Block", id)
		}
	}
}

func isBlock(c *rule.Context, id spirv.ID) bool {
	_, block := c.Decoration(id, grammar.DecorationBlock)
	_, buffer := c.Decoration(id, grammar.DecorationBufferBlock)
	return block || buffer
}

func functionType(c *rule.Context, in spirv.Instruction) {
	if result := c.Type(in.ReturnType()); holdsNoData(result) && !result.IsVoid() {
		badPart(c, in, "the return type", result.ID)
		return
	}
	for i, parameter := range in.ParameterTypes() {
		if holdsNoData(c.Type(parameter)) {
			badPart(c, in, rule.Phrase("parameter %d", i+1), parameter)
			return
		}
	}
}
