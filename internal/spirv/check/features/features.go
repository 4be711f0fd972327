// Package features is the family of rules for what a module must declare, or
// which version it must have, to use an instruction, an enumerant or a type; and
// for what an environment lets it declare.
package features

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() { Family.Walk(func(c *rule.Context) rule.Walker { return &walker{Context: c} }) }

// walker holds each instruction to the requirements that the grammar gives it.
// Nearly every instruction is like an earlier one, so it remembers what passed.
type walker struct {
	*rule.Context
	operands []spirv.Operand
	passed   [128]form // by a hash
	// deciding has, by a hash of the first word, the word of the last form that passed.
	deciding [64]uint16
}

// form stands for the instructions that have the same requirements as one that passed.
type form struct {
	head  uint32 // the first word
	word  uint32 // where the only enumerant stands, or 0
	value uint32 // of that word
}

func (*walker) Begin() {}
func (*walker) End()   {}

func (w *walker) Instruction(in spirv.Instruction) rule.Interest {
	f := formOf(in, int(*w.decidingWord(in)))
	if *w.slot(f) == f {
		return rule.More
	}
	return w.judge(in)
}

func formOf(in spirv.Instruction, word int) form {
	return form{in.Words[0], uint32(word), in.Word(word)}
}

// hash returns 16 well-mixed bits.
func hash(word uint32) int { return int(word * 0x9e3779b1 >> 16) }

func (w *walker) decidingWord(in spirv.Instruction) *uint16 {
	return &w.deciding[hash(in.Words[0])%len(w.deciding)]
}

func (w *walker) slot(f form) *form { return &w.passed[hash(f.head+f.value<<5)%len(w.passed)] }

func (w *walker) judge(in spirv.Instruction) rule.Interest {
	switch op := in.Op(); {
	case !opcode(w.Context, in):
	case op == grammar.OpExtInst && w.importsEnumerants():
		w.enumerants(in) // whose places depend on the set and the number
	case !slices.ContainsFunc(op.Info().Operands, isEnumerated):
		return rule.Enough
	default:
		if count, last, met := w.enumerants(in); met && count <= 1 {
			f := formOf(in, last)
			*w.slot(f), *w.decidingWord(in) = f, uint16(last)
		}
	}
	return rule.More
}

func isEnumerated(o grammar.Operand) bool {
	return o.Kind.Category() == grammar.CategoryValueEnum || o.Kind.Category() == grammar.CategoryBitEnum
}

// importsEnumerants reports whether an extended instruction may have an
// enumerant that needs something. The older debug-info sets name storage classes.
func (w *walker) importsEnumerants() bool {
	return w.HasImport(grammar.ExtDebugInfo) || w.HasImport(grammar.ExtOpenCLDebugInfo)
}

// enumerants judges an instruction's enumerants, up to the first that fails.
// It returns how many there are, and the word of the last.
func (w *walker) enumerants(in spirv.Instruction) (count, last int, met bool) {
	if _, plain := in.Op().PlainForm(len(in.Words)); plain {
		return 0, 0, true
	}
	w.operands, _ = w.AppendOperands(w.operands[:0], in)
	for _, o := range w.operands {
		switch value := in.Words[o.Start]; o.Kind.Category() {
		case grammar.CategoryValueEnum:
			if !enumerant(w.Context, in, o.Kind, value) {
				return 0, 0, false
			}
		case grammar.CategoryBitEnum:
			for ; value != 0; value &= value - 1 {
				if !enumerant(w.Context, in, o.Kind, value&-value) {
					return 0, 0, false
				}
			}
		default:
			continue
		}
		count, last = count+1, int(o.Start)
	}
	return count, last, true
}
