package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() {
	Family.OnCode(checkTensorLayout, grammar.OpCreateTensorLayoutNV, grammar.OpTensorLayoutSetBlockSizeNV,
		grammar.OpTensorLayoutSetDimensionNV, grammar.OpTensorLayoutSetStrideNV, grammar.OpTensorLayoutSliceNV,
		grammar.OpTensorLayoutSetClampValueNV)
	Family.OnCode(checkTensorView, grammar.OpCreateTensorViewNV, grammar.OpTensorViewSetDimensionNV,
		grammar.OpTensorViewSetStrideNV, grammar.OpTensorViewSetClipNV)
}

var tensorAddressing = rule.Declare(rule.Memory, finding.Rule{
	Name: "tensor-addressing", Severity: finding.Error,
	Summary: "A tensor layout, a tensor view or a decode function does not fit its use.",
	Explanation: `A layout or a view is changed by giving it one 32-bit integer for each dimension, or two for a
slice. A decode function takes a PhysicalStorageBuffer pointer and two arrays of coordinates, and returns
one component of the matrix.`,
})

func checkTensorLayout(c *rule.Context, in spirv.Instruction) {
	checkTensorUpdate(c, in, grammar.OpTypeTensorLayoutNV, in.TensorLayout())
}

func checkTensorView(c *rule.Context, in spirv.Instruction) {
	checkTensorUpdate(c, in, grammar.OpTypeTensorViewNV, in.TensorView())
}

// checkTensorUpdate is given the layout or view that the result is made from, if any.
func checkTensorUpdate(c *rule.Context, in spirv.Instruction, kind grammar.Op, old spirv.ID) {
	typ := c.Type(in.Type())
	if typ.Op() != kind {
		c.Report(tensorAddressing, in.Pos, in.Result()).
			Say("the result type of %v is %v, but must be an %v", rule.Mention(in), c.TypeName(typ.ID), kind)
		return
	}
	if old == 0 || !shape.Operand(c, in, tensorAddressing, "the first operand", old, &shape.AsResult) {
		return
	}
	const firstValue = 4 // each of these instructions has its own name for them
	values := in.From(firstValue)
	for _, value := range values {
		shape.Operand(c, in, tensorAddressing, "a value", spirv.ID(value), &integer32)
	}
	dimensions, fixed := c.IntConstant(typ.Dimensions())
	want := dimensions
	switch in.Op() {
	case grammar.OpTensorLayoutSetClampValueNV, grammar.OpTensorViewSetClipNV:
		return // the grammar counts their operands
	case grammar.OpTensorLayoutSliceNV:
		want *= 2
	}
	if fixed && uint64(len(values)) != want {
		c.Report(tensorAddressing, in.Pos, in.Result()).Say("%v is given %s, but needs %d for %d dimensions",
			rule.Mention(in), prose.Count(len(values), "value"), want, dimensions)
	}
}

func needTensor(c *rule.Context, in spirv.Instruction, id spirv.ID, kind grammar.Op) {
	if c.TypeOf(id).Op() != kind {
		c.Report(tensorAddressing, in.Pos, in.Result(), id).
			Say("%v needs a value of an %v, but %v %v", rule.Mention(in), kind, c.ValueName(id), c.Nature(id))
	}
}

func checkTensorAccess(c *rule.Context, in spirv.Instruction) {
	checkMatrixKind(c, in, moved(c, in), grammar.OpTypeCooperativeMatrixKHR)
	needTensor(c, in, in.TensorLayout(), grammar.OpTypeTensorLayoutNV)
	checkCooperativeAccess(c, in)
	before := access{mask: in.MemoryOperand(), parameters: in.MemoryOperandParameters()}
	addressing := spirv.Instruction{Words: before.rest()} // a mask and its parameters
	mask, next := grammar.TensorAddressingOperands(addressing.Word(0)), 1
	if mask&grammar.TensorAddressingOperandsTensorView != 0 {
		needTensor(c, in, addressing.ID(next), grammar.OpTypeTensorViewNV)
		next++
	}
	if mask&grammar.TensorAddressingOperandsDecodeFunc != 0 {
		checkDecoder(c, in, addressing.ID(next))
	}
}

func checkDecoder(c *rule.Context, in spirv.Instruction, id spirv.ID) {
	report := func(format string, args ...any) {
		c.Report(tensorAddressing, in.Pos, in.Result(), id).
			Say("the decode function %v of %v %v", c.ValueName(id), rule.Mention(in), rule.Phrase(format, args...))
	}
	signature, component := c.Type(c.Def(id).FunctionType()), c.Type(in.Type()).ComponentType()
	parameters := signature.ParameterTypes()
	switch {
	case !in.Op().HasResult():
		report("has no use, as only a load decodes")
	case c.Def(id).Op() != grammar.OpFunction:
		report("is an %v", c.Def(id).Op())
	case signature.ReturnType() != component:
		report("returns %v, but the matrix holds %v", c.TypeName(signature.ReturnType()), c.TypeName(component))
	case len(parameters) < 3:
		report("has %s, but needs 3", prose.Count(len(parameters), "parameter"))
	case !c.Type(parameters[0]).PointsInto(grammar.StorageClassPhysicalStorageBuffer):
		report("takes %v first, but must take a PhysicalStorageBuffer pointer", c.TypeName(parameters[0]))
	default:
		dimensions := c.TypeOf(in.TensorLayout()).Dimensions()
		for _, parameter := range parameters[1:3] {
			if t := c.Type(parameter); t.Op() != grammar.OpTypeArray || shape.Differ(c, t.Length(), dimensions) {
				report("takes %v as coordinates, but needs an array with an integer for each dimension",
					c.TypeName(parameter))
			}
		}
	}
}
