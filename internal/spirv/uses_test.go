package spirv

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// The general walk of operands is the reference for the usual forms.
func TestUsesAgreeWithTheOperands(t *testing.T) {
	r, m, usual := rand.New(rand.NewPCG(1, 2)), &Module{}, 0
	for op := range grammar.Op(7000) {
		for try := 0; try < 300 && op.Known(); try++ {
			in := Instruction{Words: make([]uint32, 1+r.IntN(12)), Pos: HeaderWords}
			for i := range in.Words {
				in.Words[i] = r.Uint32N(36)
			}
			in.Words[0] = uint32(len(in.Words))<<16 | uint32(op)
			if _, ok := op.FormWithEnumerant(in.Words); ok {
				usual++
			}
			var want []Use
			operands, wantFit := m.AppendOperands(nil, in)
			for _, o := range operands {
				if o.Kind.IsID() && o.Kind != grammar.KindIDResult {
					want = append(want, Use{in.ID(int(o.Start)), int32(o.Start)})
				}
			}
			if got, fit := m.AppendUses(nil, in); fit != wantFit || !slices.Equal(got, want) {
				t.Fatalf("%v %v uses %v with fit %d, want %v with fit %d", op, in.Words, got, fit, want, wantFit)
			}
		}
	}
	if usual < 300 {
		t.Errorf("only %d instructions ended in a known enumerant", usual)
	}
}
