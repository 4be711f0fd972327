package memory

import (
	"cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() { cooperative.Register(&Family) }

var cooperativeAccess = rule.Declare(rule.Memory, finding.Rule{
	Name: "cooperative-access", Severity: finding.Error,
	Summary: "A cooperative matrix or vector is loaded or stored with unfit operands.",
	Explanation: `The data lies in Workgroup or buffer storage, as scalars or vectors. A matrix's layout is a
constant, and the row-major and column-major ones need a stride.`,
})

const numbers = trait.Int | trait.Float | trait.Scalar | trait.Vector

var (
	sharedData = []grammar.StorageClass{
		grammar.StorageClassWorkgroup, grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer,
	}

	integer       = shape.Is(trait.Int | trait.Scalar)
	integer32     = shape.Is(trait.Int | trait.Scalar | trait.Bits32)
	byteOffset    = shape.Is(trait.Int | trait.Scalar | trait.Bits32 | trait.Bits64)
	constantBool  = shape.Is(trait.Bool | trait.Scalar).Constant()
	matrix        = shape.Is(trait.CooperativeMatrix)
	vector        = shape.Is(trait.LongVector)
	anyNumbers    = shape.PointerTo(shape.Is(numbers))
	sharedNumbers = shape.PointerTo(shape.Is(numbers), sharedData...)
	sharedArray   = shape.PointerTo(shape.Is(trait.Int|trait.Float|trait.Array|trait.RuntimeArray), sharedData...)
	sharedAny     = shape.PointerTo(shape.Value, sharedData...).VUID("VUID-StandaloneSpirv-Pointer-08973")
)

var cooperative = shape.Table{Result: cooperativeAccess, Operand: cooperativeAccess, Rows: []shape.Row{{
	Ops: shape.Ops{grammar.OpCooperativeMatrixLoadKHR}, Result: matrix,
	Operands: shape.Needs{anyNumbers, integer.Constant(), integer}, Then: checkMatrixAccess,
}, {
	Ops:      shape.Ops{grammar.OpCooperativeMatrixStoreKHR},
	Operands: shape.Needs{anyNumbers, matrix, integer.Constant(), integer}, Then: checkMatrixAccess,
}, {
	Ops: shape.Ops{grammar.OpCooperativeMatrixLoadNV}, Result: matrix,
	Operands: shape.Needs{sharedNumbers, integer, constantBool}, Then: checkMatrixAccessNV,
}, {
	Ops:      shape.Ops{grammar.OpCooperativeMatrixStoreNV},
	Operands: shape.Needs{sharedNumbers, matrix, integer, constantBool}, Then: checkMatrixAccessNV,
}, {
	Ops: shape.Ops{grammar.OpCooperativeMatrixLoadTensorNV}, Result: matrix,
	Operands: shape.Needs{sharedAny, shape.AsResult}, Then: checkTensorAccess,
}, {
	Ops:      shape.Ops{grammar.OpCooperativeMatrixStoreTensorNV},
	Operands: shape.Needs{sharedAny, matrix}, Then: checkTensorAccess,
}, {
	Ops: shape.Ops{grammar.OpCooperativeVectorLoadNV}, Result: vector,
	Operands: shape.Needs{sharedArray, byteOffset}, Then: checkCooperativeAccess,
}, {
	Ops:      shape.Ops{grammar.OpCooperativeVectorStoreNV},
	Operands: shape.Needs{sharedArray, byteOffset, vector}, Then: checkCooperativeAccess,
}}}

// checkMatrixKind tells the matrices of the two extensions apart.
func checkMatrixKind(c *rule.Context, in spirv.Instruction, typ spirv.ID, want grammar.Op) {
	if op := c.Def(typ).Op(); op != want {
		c.Report(cooperativeAccess, in.Pos, in.Result(), typ).
			Say("%v needs an %v, but %v is an %v", rule.Mention(in), want, typ, op)
	}
}

// moved returns the type that a load or a store moves.
func moved(c *rule.Context, in spirv.Instruction) spirv.ID {
	return cmp.Or(in.Type(), c.Def(in.Object()).Type())
}

func checkMatrixAccess(c *rule.Context, in spirv.Instruction) {
	checkMatrixKind(c, in, moved(c, in), grammar.OpTypeCooperativeMatrixKHR)
	if c.Env.IsVulkan() {
		shape.Operand(c, in, cooperativeAccess, "the pointer", in.Pointer(), &sharedAny)
	}
	value, fixed := c.IntConstant(in.MemoryLayout())
	layout := grammar.CooperativeMatrixLayout(value)
	if fixed && layout <= grammar.CooperativeMatrixLayoutColumnMajorKHR && in.Stride() == 0 {
		c.Report(cooperativeAccess, in.Pos, in.Result()).
			Say("%v has the layout %v, but no stride", rule.Mention(in), layout)
	}
	checkCooperativeAccess(c, in)
}

func checkMatrixAccessNV(c *rule.Context, in spirv.Instruction) {
	checkMatrixKind(c, in, moved(c, in), grammar.OpTypeCooperativeMatrixNV)
	checkCooperativeAccess(c, in)
}

// checkCooperativeAccess judges what these instructions share with OpLoad and OpStore.
func checkCooperativeAccess(c *rule.Context, in spirv.Instruction) {
	accessed(c, c.Traits(), in, in.Pointer())
	var room [16]spirv.Operand
	operands, _ := c.AppendOperands(room[:0], in)
	for _, o := range operands {
		if o.Kind != grammar.KindMemoryAccess {
			continue
		}
		a := access{grammar.MemoryAccess(in.Word(int(o.Start))), in.From(int(o.End)), writes}
		if in.Op().HasResult() {
			a.direction = reads
		}
		a.check(c, in, in.Pointer())
	}
}
