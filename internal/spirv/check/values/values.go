// Package values is the family of rules for the types of results and operands,
// in instructions that compute: arithmetic, logic, conversions, composites, groups,
// rays and the two standard extended sets. Nearly all of it is rows for package shape.
package values

import (
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

// Family holds this package's checks.
var Family rule.Family

func init() { Family.Walk(newWalker) }

var (
	operandCount = rule.Declare(rule.Operands, finding.Rule{
		Name: "operand-count", Severity: finding.Error,
		Summary: "An instruction has more or fewer operands than its types or other operands call for.",
		Explanation: `A composite is built from exactly as many parts as its type has. Some operands that the
grammar calls optional are needed once another is given, such as the size for a clustered reduction.`,
	})
	operandNotEnabled = rule.Declare(rule.Operands, finding.Rule{
		Name: "operand-not-enabled", Severity: finding.Error,
		Summary: "An instruction takes these types only with a capability or a version that the module lacks.",
		Explanation: `The opcode and the type may each be allowed, and yet not the two together, as with OpSelect
of a pointer or of a structure. The finding names what to declare.`,
	})
)

// table has no rows of its own, as the walker looks them up.
var table = shape.Table{Result: rule.ResultType, Operand: rule.OperandType}

// rowsByOp is made on first use, to keep it out of start-up.
var rowsByOp = sync.OnceValue(func() (byOp []*shape.Row) {
	for _, rows := range [][]shape.Row{
		arithmeticRows, bitRows, logicRows, conversionRows, compositeRows, cooperativeRows,
		groupRows, pipeRows, rayRows, stageRows,
	} {
		for i := range rows {
			for _, op := range rows[i].Ops {
				byOp = append(byOp, make([]*shape.Row, max(0, int(op)+1-len(byOp)))...)
				byOp[op] = &rows[i]
			}
		}
	}
	return byOp
})

// walker sees every instruction, as each has a row or else uses that must be
// values. It keeps only what is the same for the whole module.
type walker struct {
	*rule.Context
	types *trait.Table
	rows  []*shape.Row

	storageOnly trait.Set // see trait.Type.Narrow
	encodings   bool      // the module may have bfloat or FP8 types

	lastImport spirv.ID // most modules import one set, so this spares the look-up
	lastSet    grammar.ExtSet
}

func newWalker(c *rule.Context) rule.Walker {
	return &walker{
		Context: c, types: c.Traits(), rows: rowsByOp(), storageOnly: storageOnly(c),
		encodings: c.Has(grammar.CapabilityBFloat16TypeKHR) || c.Has(grammar.CapabilityFloat8EXT),
	}
}

func (w *walker) Begin() {}
func (w *walker) End()   {}

func (w *walker) Instruction(in spirv.Instruction) rule.Interest {
	op := in.Op()
	if op.HasType() && w.types.Type(in.ID(1)) == nil {
		w.resultNotType(in)
		return rule.More
	}
	var row *shape.Row
	switch op {
	case grammar.OpConstant, grammar.OpSpecConstant:
		return rule.More
	case grammar.OpLabel, grammar.OpName, grammar.OpDecorate:
		return rule.Enough
	case grammar.OpExtInst:
		row = w.extendedRow(in)
	case grammar.OpSpecConstantOp:
		in = unwrap(in)
		row = w.rowOf(in.Op())
	default:
		row = w.rowOf(op)
	}
	switch {
	case row != nil:
		if !table.Check(w.Context, in, row) {
			return rule.More
		}
	case !namesOthers(in.Op()):
		w.usesValues(in)
	case !op.HasType() && w.storageOnly == 0:
		return rule.Enough
	}
	if w.storageOnly != 0 {
		w.narrowTypes(in)
	}
	if w.encodings {
		w.encodedFloats(in)
	}
	return rule.More
}

func (w *walker) rowOf(op grammar.Op) *shape.Row {
	if int(op) < len(w.rows) {
		return w.rows[op]
	}
	return nil
}

// unwrap returns the instruction that an OpSpecConstantOp stands for, in its place.
func unwrap(in spirv.Instruction) spirv.Instruction {
	const opcodeWord = 3
	op, computes := in.Wrapped()
	if !computes || op == grammar.OpExtInst {
		return in
	}
	words := slices.Concat(in.Words[:opcodeWord], in.From(opcodeWord+1))
	words[0] = uint32(len(words))<<16 | uint32(op)
	return spirv.Instruction{Words: words, Pos: in.Pos}
}
