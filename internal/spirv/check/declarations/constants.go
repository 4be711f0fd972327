package declarations

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	Family.On(boolConstant,
		grammar.OpConstantTrue, grammar.OpConstantFalse, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse)
	Family.On(numberConstant, grammar.OpConstant, grammar.OpSpecConstant)
	Family.On(samplerConstant, grammar.OpConstantSampler)
	Family.On(sizeConstant, grammar.OpConstantSizeOfEXT)
	Family.On(dataConstant, grammar.OpConstantDataKHR)
	Family.On(composite, grammar.OpConstantComposite, grammar.OpSpecConstantComposite,
		grammar.OpConstantCompositeReplicateEXT, grammar.OpSpecConstantCompositeReplicateEXT)
	Family.OnCode(caseLiterals, grammar.OpSwitch)
}

var constantInvalid = rule.Declare(rule.Declarations, finding.Rule{
	Name: "constant-invalid", Severity: finding.Error,
	Summary: "A constant's instruction, parts or bits do not fit its type.",
	Explanation: `OpConstant makes integers and floats; the rest of a narrow literal's word repeats the sign
of a signed integer, and is otherwise zero. A composite lists one constant or OpUndef of exactly the right
type for each part, and is an OpSpecConstantComposite if any can be specialized. Images, samplers, runtime
arrays and PhysicalStorageBuffer pointers have no null. A shader that may only store an 8-bit or 16-bit type
can have no constant of it.`,
})

func badType(c *rule.Context, in spirv.Instruction, note string) {
	if c.Def(in.Type()).Op().IsType() { // or else the fault is that it is no type
		c.Report(constantInvalid, in.Pos, in.Result(), in.Type()).
			Say("%v cannot have the type %v", rule.Mention(in), c.TypeName(in.Type())).Note("%s", note)
	}
}

func boolConstant(c *rule.Context, in spirv.Instruction) {
	if !c.Type(in.Type()).IsBool() {
		badType(c, in, "it makes a bool")
	}
}

func numberConstant(c *rule.Context, in spirv.Instruction) {
	if t := c.Traits().Type(in.Type()); t != nil && t.Has(trait.Scalar) && t.Has(trait.Bits32|trait.Bits64) {
		return
	}
	if typ := c.Type(in.Type()); !isNumber(typ) {
		badType(c, in, "it makes a scalar integer or float")
	} else if typ.Width()%32 != 0 {
		padded(c, in, typ, in.Literal())
	}
}

func caseLiterals(c *rule.Context, in spirv.Instruction) {
	if typ := c.TypeOf(in.Selector()); typ.IsInt() && typ.Width()%32 != 0 {
		for _, target := range c.AppendTargets(nil, in) {
			if !padded(c, in, typ, target.Literal) {
				return
			}
		}
	}
}

// padded reports whether the last word of a literal is filled as its type asks.
func padded(c *rule.Context, in spirv.Instruction, typ spirv.Type, literal []uint32) bool {
	if len(literal) == 0 {
		return true
	}
	word, spare := literal[len(literal)-1], 32-typ.Width()%32
	want := word << spare >> spare
	if typ.IsSigned() {
		want = uint32(int32(word<<spare) >> spare)
	}
	if word != want {
		c.Report(constantInvalid, in.Pos, in.Result()).
			Say("%v has the word %#08x for a literal of type %v", rule.Mention(in), word, c.TypeName(typ.ID)).
			Note("with the same low bits, it must be %#08x", want)
	}
	return word == want
}

func samplerConstant(c *rule.Context, in spirv.Instruction) {
	if c.Type(in.Type()).Op() != grammar.OpTypeSampler {
		badType(c, in, "it makes a sampler")
	}
}

func isDescriptor(op grammar.Op) bool {
	return op == grammar.OpTypeBufferEXT || op == grammar.OpTypeImage || op == grammar.OpTypeSampler ||
		op == grammar.OpTypeAccelerationStructureKHR || op == grammar.OpTypeTensorARM
}

func sizeConstant(c *rule.Context, in spirv.Instruction) {
	switch typ, measured := c.Type(in.Type()), c.Type(in.TypeOperand()); {
	case !typ.IsInt() || typ.Width() != 32 && typ.Width() != 64:
		badType(c, in, "it makes an integer of 32 or 64 bits")
	case measured.Defined() && !isDescriptor(measured.Op()):
		badPart(c, in, "the operand", measured.ID).
			Note("it measures a descriptor: a buffer, an image, a sampler, an acceleration structure or a tensor")
	}
}

func dataConstant(c *rule.Context, in spirv.Instruction) {
	typ := c.Type(in.Type())
	if typ.Op() != grammar.OpTypeArray || !typ.Element().IsInt() {
		badType(c, in, "it makes an array of integers")
		return
	}
	length, known := c.IntConstant(typ.Length())
	words, want := uint64(len(in.Data())), (length*uint64(typ.Element().Width()/8)+3)/4
	if words == 0 || known && words != want {
		c.Report(constantInvalid, in.Pos, in.Result()).
			Say("%v has %s of data, but %v takes %d", rule.Mention(in), prose.Count(len(in.Data()), "word"),
				c.TypeName(typ.ID), max(want, 1))
	}
}

// partCount returns how many constituents a constant of a composite type lists, if that is known.
func partCount(c *rule.Context, typ spirv.Type) (count uint64, known bool) {
	switch typ.Op() {
	case grammar.OpTypeVector:
		return uint64(typ.ComponentCount()), true
	case grammar.OpTypeMatrix:
		return uint64(typ.ColumnCount()), true
	case grammar.OpTypeStruct:
		return uint64(len(typ.MemberTypes())), true
	case grammar.OpTypeCooperativeMatrixKHR, grammar.OpTypeCooperativeMatrixNV:
		return 1, true
	}
	length := max(typ.Length(), typ.ComponentCountID())
	count, known = c.IntConstant(length)
	return count, known && c.TypeOf(length).Width() == 32 // spirv-val counts against no other length
}

func composite(c *rule.Context, in spirv.Instruction) {
	typ, parts := c.Type(in.Type()), in.Constituents()
	element := max(typ.ComponentType(), typ.ColumnType(), typ.ElementType())
	if element == 0 && typ.Op() != grammar.OpTypeStruct {
		badType(c, in, "it makes a vector, a matrix, an array or a struct")
		return
	}
	uncounted := typ.Op() == grammar.OpTypeTensorARM || typ.Op() == grammar.OpTypeRuntimeArray
	if uncounted || c.Has(grammar.CapabilityLongCompositesINTEL) {
		return // the parts are nested tensors, have no count, or may go on in the next instruction
	}
	members := typ.MemberTypes()
	if replicated := in.Value(); replicated != 0 {
		if element != 0 {
			constituent(c, in, 0, replicated, element)
		}
		for i, member := range members {
			if !constituent(c, in, i, replicated, member) {
				break
			}
		}
		return
	}
	if count, known := partCount(c, typ); known && count != uint64(len(parts)) {
		c.Report(constantInvalid, in.Pos, in.Result(), typ.ID).
			Say("%v has %s, but %v takes %d",
				rule.Mention(in), prose.Count(len(parts), "part"), c.TypeName(typ.ID), count)
		return
	}
	for i, part := range parts {
		if len(members) > 0 {
			element = members[i]
		}
		if !constituent(c, in, i, part, element) {
			return
		}
	}
}

// constituent reports whether one part of a composite constant is right.
func constituent(c *rule.Context, in spirv.Instruction, i int, part, typ spirv.ID) bool {
	def := c.Def(part)
	switch op := def.Op(); {
	case def.Pos == 0:
	case op == grammar.OpConstant && def.Type() == typ:
		return true
	case !op.IsConstant() && op != grammar.OpUndef:
		c.Report(constantInvalid, in.Pos, in.Result(), part).
			Say("part %d of %v is %v, which is an %v and not a constant", i, rule.Mention(in), part, op)
	case c.Differ(def.Type(), typ):
		c.Report(constantInvalid, in.Pos, in.Result(), part).
			Say("part %d of %v is %v, which %v", i, rule.Mention(in), part, c.Nature(part)).
			Note("%v has %v there", c.TypeName(in.Type()), c.TypeName(typ))
	case op.IsSpecConstant() && !in.Op().IsSpecConstant():
		c.Report(constantInvalid, in.Pos, in.Result(), part).
			Say("part %d of %v is the specialization constant %v", i, rule.Mention(in), c.ValueName(part)).
			Note("make the whole a specialization constant too")
	default:
		return true
	}
	return false
}
