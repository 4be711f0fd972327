package check

import (
	"math/rand/v2"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// The general walk of operands is the reference for the shapes.
func TestShapesAgreeWithGrammar(t *testing.T) {
	r, m, fitted := rand.New(rand.NewPCG(1, 2)), &spirv.Module{}, 0
	for op, s := range sharedShapes() {
		for range 300 {
			in := spirv.Instruction{Words: make([]uint32, 1+r.IntN(12)), Pos: spirv.HeaderWords}
			for i := range in.Words {
				in.Words[i] = r.Uint32N(36)
			}
			if in.Words[0] = uint32(len(in.Words)<<16 | op); !s.fits(in.Words) {
				continue
			}
			fitted++
			operands, fit := m.AppendOperands(nil, in)
			if fit != spirv.FitExact {
				t.Fatalf("%v %v has its shape, but does not fit its grammar", grammar.Op(op), in.Words)
			}
			for _, operand := range operands {
				if operand.Kind.IsID() != (operand.Start < s.idEnd) {
					t.Fatalf("%v %v: word %d is a %v, but the ids end at %d", grammar.Op(op), in.Words, operand.Start, operand.Kind, s.idEnd)
				}
			}
		}
	}
	if fitted < 5000 {
		t.Errorf("only %d instructions had their shape", fitted)
	}
}
