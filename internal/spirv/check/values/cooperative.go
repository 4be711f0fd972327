package values

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var cooperativeShape = rule.Declare(rule.Operands, finding.Rule{
	Name: "cooperative-matrix-shape", Severity: finding.Error,
	Summary: "The sizes, scopes or uses of cooperative matrices do not fit their operation.",
	Explanation: `A product takes an M×K matrix of use A, a K×N one of use B and an M×N accumulator, all of one
scope, and gives an M×N matrix. A size that specialization can change is not compared.`,
})

var (
	matrix       = shape.Is(cooperative)
	matrixOfSame = sameComponent(cooperative)
)

var cooperativeRows = []shape.Row{
	{
		Ops:    shape.Ops{grammar.OpCooperativeMatrixMulAddKHR, grammar.OpCooperativeMatrixMulAddNV},
		Result: matrix, Operands: each(matrix), Then: multiplyAdd,
	},
	{
		Ops: shape.Ops{grammar.OpCooperativeMatrixConvertNV}, Result: matrix,
		Operands: shape.Needs{matrixOfSame.Same(shape.Result, trait.Count)},
	},
	{
		Ops: shape.Ops{grammar.OpCooperativeMatrixTransposeNV}, Result: matrix, Operands: shape.Needs{matrix},
		Then: transpose,
	},
	{
		Ops: shape.Ops{grammar.OpCooperativeMatrixReduceNV}, Result: matrix, Operands: shape.Needs{matrixOfSame},
		Then: reduce,
	},
	{
		Ops: shape.Ops{grammar.OpCooperativeMatrixLengthKHR, grammar.OpCooperativeMatrixLengthNV}, Result: u32,
		Then: matrixLength,
	},
}

// extent is one size of a cooperative matrix, or its scope.
type extent struct {
	name string
	id   spirv.ID
}

// agree reports the first two extents that are known to differ.
func agree(c *rule.Context, in spirv.Instruction, extents ...extent) bool {
	for i, a := range extents {
		for _, b := range extents[:i] {
			if shape.Differ(c, a.id, b.id) {
				x, _ := c.IntConstant(b.id)
				y, _ := c.IntConstant(a.id)
				c.Report(cooperativeShape, in.Pos, in.Result()).
					Say("in %v, %s is %d, but %s is %d", rule.Mention(in), b.name, x, a.name, y).
					Note("the two must be equal")
				return false
			}
		}
	}
	return true
}

// hasUse holds the type of an operand, or of the result, to a use.
func hasUse(c *rule.Context, in spirv.Instruction, id spirv.ID, use grammar.CooperativeMatrixUse) bool {
	if stated, fixed := c.IntConstant(c.TypeOf(id).Use()); fixed && stated == uint64(use) {
		return true
	}
	const note = "it must be a cooperative matrix of the use %v"
	if id == in.Result() {
		wrongResult(c, cooperativeShape, in).Note(note, use)
	} else {
		wrongOperand(c, cooperativeShape, in, id).Note(note, use)
	}
	return false
}

const (
	useA           = grammar.CooperativeMatrixUseMatrixAKHR
	useB           = grammar.CooperativeMatrixUseMatrixBKHR
	useAccumulator = grammar.CooperativeMatrixUseMatrixAccumulatorKHR
)

func multiplyAdd(c *rule.Context, in spirv.Instruction) {
	usable := in.Op() != grammar.OpCooperativeMatrixMulAddKHR ||
		hasUse(c, in, in.A(), useA) && hasUse(c, in, in.B(), useB) && hasUse(c, in, in.C(), useAccumulator)
	if !usable {
		return
	}
	a, b, sum, result := c.TypeOf(in.A()), c.TypeOf(in.B()), c.TypeOf(in.C()), c.Type(in.Type())
	for _, equal := range [...][]extent{
		{{"the row count of A", a.Rows()}, {"that of C", sum.Rows()}, {"that of the result", result.Rows()}},
		{
			{
				"the column count of B", b.Columns()}, {"that of C", sum.Columns()},
			{"that of the result", result.Columns()},
		},
		{{"the column count of A", a.Columns()}, {"the row count of B", b.Rows()}},
		{
			{"the scope of A", shape.MatrixScope(a)}, {"that of B", shape.MatrixScope(b)},
			{"that of C", shape.MatrixScope(sum)}, {"that of the result", shape.MatrixScope(result)},
		},
	} {
		if !agree(c, in, equal...) {
			return
		}
	}
}

func transpose(c *rule.Context, in spirv.Instruction) {
	from, to := c.TypeOf(in.Matrix()), c.Type(in.Type())
	fits := hasUse(c, in, in.Result(), useB) && sameScope(c, in) &&
		agree(c, in, extent{"the operand's row count", from.Rows()},
			extent{"the result's column count", to.Columns()}) &&
		agree(c, in, extent{"the operand's column count", from.Columns()}, extent{"the result's row count", to.Rows()})
	if fits && shape.Differ(c, from.Use(), to.Use()) {
		hasUse(c, in, in.Matrix(), useAccumulator)
	}
}

func sameScope(c *rule.Context, in spirv.Instruction) bool {
	return agree(c, in,
		extent{"the operand's scope", c.TypeOf(in.Matrix()).Scope()}, extent{"the result's", c.Type(in.Type()).Scope()})
}

func reduce(c *rule.Context, in spirv.Instruction) {
	if hasUse(c, in, in.Result(), useAccumulator) && hasUse(c, in, in.Matrix(), useAccumulator) &&
		sameScope(c, in) && reducedSize(c, in) {
		combiner(c, in)
	}
}

func reducedSize(c *rule.Context, in spirv.Instruction) bool {
	from, to := c.TypeOf(in.Matrix()), c.Type(in.Type())
	const lines = grammar.CooperativeMatrixReduceRow | grammar.CooperativeMatrixReduceColumn
	switch how := in.Reduce(); {
	case how == grammar.CooperativeMatrixReduceRow:
		return agree(c, in, extent{"the operand's row count", from.Rows()}, extent{"the result's", to.Rows()})
	case how == grammar.CooperativeMatrixReduceColumn:
		return agree(c, in, extent{"the operand's column count", from.Columns()}, extent{"the result's", to.Columns()})
	case how&grammar.CooperativeMatrixReduce2x2 == 0:
		return true
	case how&lines != 0:
		c.Report(cooperativeShape, in.Pos, in.Result()).Say("%v reduces by %v", rule.Mention(in), how).
			Note("2x2 goes with neither Row nor Column")
		return false
	}
	var sizes [4]uint64
	for i, id := range [...]spirv.ID{from.Rows(), from.Columns(), to.Rows(), to.Columns()} {
		size, fixed := c.IntConstant(id)
		if !fixed {
			return true
		}
		sizes[i] = size
	}
	rows, columns := sizes[0]/2, sizes[1]/2
	halved := sizes[2] == rows && sizes[3] == columns
	if !halved {
		wrongResult(c, cooperativeShape, in).Note("a 2x2 reduction of its operand gives %d×%d", rows, columns)
	}
	return halved
}

func combiner(c *rule.Context, in spirv.Instruction) {
	id, component := in.CombineFunc(), resultOf(c, in).Element()
	signature := c.Type(c.Def(id).FunctionType())
	takesTwo := slices.Equal(signature.ParameterTypes(), []spirv.ID{component, component})
	if !takesTwo || signature.ReturnType() != component {
		c.Report(rule.OperandType, in.Pos, in.Result(), id).
			Say("%v cannot combine components with %v", rule.Mention(in), c.ValueName(id)).
			Note("it must be a function that takes two of %[1]v, and returns one", c.TypeName(component))
	}
}

func matrixLength(c *rule.Context, in spirv.Instruction) {
	needed := grammar.OpTypeCooperativeMatrixKHR
	if in.Op() == grammar.OpCooperativeMatrixLengthNV {
		needed = grammar.OpTypeCooperativeMatrixNV
	}
	if def := c.Def(in.TypeOperand()); def.Op() != needed {
		c.Report(rule.OperandType, in.Pos, in.Result(), in.TypeOperand()).
			Say("the operand %v of %v is an %v", in.TypeOperand(), rule.Mention(in), def.Op()).
			Note("it must be a type, an %v", needed)
	}
}
