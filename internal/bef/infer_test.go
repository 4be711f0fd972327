package bef_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
	"github.com/binspect/binspect/internal/testenv"
)

func decode(t testing.TB, path string) *bef.File {
	t.Helper()
	f, err := bef.Decode(testenv.Read(t, path))
	if err != nil || len(f.Faults) > 0 {
		t.Fatalf("%s: error %v, faults %v", path, err, f.Faults)
	}
	return f
}

// strip cuts off the optional sections, which leaves every value where it was.
func strip(t testing.TB, f *bef.File) *bef.File {
	t.Helper()
	stripped, err := bef.Decode(f.Data[:f.Section(bef.SectionAttributeTypes).Header.Start])
	if err != nil || !stripped.Stripped() {
		t.Fatalf("the stripped copy: %v", err)
	}
	return stripped
}

func TestRecoveryInSamples(t *testing.T) { testRecovery(t, testenv.Samples(t, "bef/*.bef")) }

func TestShortArrayIsNotGuessedWithItsPadding(t *testing.T) {
	for element, data := range map[bef.DType]string{bef.I1: "\x01", bef.I8: "\x08", bef.I16: "\x08\x01"} {
		want := bef.Value{Type: bef.TypeArray + bef.ValueType(element), Bytes: append(beftest.Words(nil, 1), data...)}
		f, err := bef.Decode(beftest.Holding(want, beftest.Scalar(bef.I32, 1)).Sections().Strip().Bytes())
		if err != nil {
			t.Fatal(err)
		}
		if got := f.Value(&f.Attributes[0]); got.Type != want.Type {
			t.Errorf("%s is guessed to be %s", want.Type, got.Type)
		}
	}
}

// testRecovery requires that the redundant kinds, and nothing else, are
// recovered exactly, and that most guesses are right.
func testRecovery(t *testing.T, paths []string) {
	guesses, right := 0, 0
	for _, path := range paths {
		if strings.HasSuffix(path, ".stripped.bef") {
			continue
		}
		whole := decode(t, path)
		stripped := strip(t, whole)
		for i := range whole.Attributes {
			want, a := whole.Value(&whole.Attributes[i]), &stripped.Attributes[i]
			got := stripped.Value(a)
			same := got.Type == want.Type && bytes.Equal(got.Bytes, want.Bytes)
			redundant := want.Type == bef.TypeDense || want.Type == bef.TypeAggregate || want.Type == bef.TypeUnit ||
				want.Type == bef.TypeShape && want.Ranked()
			if (a.Evidence == bef.Recovered) != redundant || a.Certain() && !same || a.Evidence == bef.Unreadable {
				t.Errorf("%s: the %s at %d is %s as %s", path, want.Type, a.Offset, a.Evidence, got.Type)
			}
			if !redundant && strings.Contains(path, "model_") {
				guesses++
				if guess := stripped.Guess(a); guess.Type == want.Type && bytes.Equal(guess.Bytes, want.Bytes) {
					right++
				}
			}
		}
	}
	if right*100 < guesses*80 {
		t.Errorf("only %d of %d guesses in the models are right", right, guesses)
	}
	t.Logf("%d of %d guesses in the models are right", right, guesses)
}
