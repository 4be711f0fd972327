package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/check/checktest"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/testenv"
)

// manyFaults is more than a check keeps the particulars of.
const manyFaults = 4000

func repeated(format string) string {
	var text strings.Builder
	for i := range manyFaults {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func analyze(t *testing.T, shader checktest.Compute) *analysis.Module {
	t.Helper()
	text := strings.ReplaceAll(shader.Text(), "%0 ", "%zero ") // Assemble keeps numeric ids
	m, err := spirv.Decode(testenv.Assemble(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return analysis.Of(m)
}

func abridged(m *analysis.Module) []finding.Fault {
	return slices.Collect(check.Abridged(m, target.For(universal), false))
}

func TestEachOfManyFaultsHasItsOwnWords(t *testing.T) {
	m := analyze(t, checktest.Compute{Code: repeated("%%sum%[1]d = OpIAdd %%uint %%1 %%lost%[1]d")})
	var ofFunction []finding.Fault
	for _, f := range check.NewControlFlow(m).Abridged(flow.NewCFG(m.Module, &m.Functions[0])) {
		ofFunction = append(ofFunction, f.Common())
	}
	for name, faults := range map[string][]finding.Fault{"module": abridged(m), "function": ofFunction} {
		if len(faults) != manyFaults {
			t.Fatalf("%s: got %d faults, want %d", name, len(faults), manyFaults)
		}
		for _, f := range faults {
			in := m.At(spirv.Pos(f.Offset / 4))
			want := fmt.Sprintf("OpIAdd %v uses %v, which is never defined", in.Result(), in.Operand2())
			if got := f.Finding(); got.Message != want || len(got.Notes) != 1 || !got.Function.Present {
				t.Fatalf("%s: got %+v, want %q with a note and a function", name, got, want)
			}
		}
	}
}

// Only the ids of these faults tie them to their cause, and abridging drops those.
func TestManyFaultsFollowFromGarbledIDs(t *testing.T) {
	m := analyze(t, checktest.Compute{
		Code: repeated("%%sum%[1]d = OpIAdd %%uint %%1 %%twice%[1]d") + repeated("%%twice%d = OpUndef %%uint"),
		// The assembler refuses to define an id again, so these OpUndefs are given as words.
		Tail: "OpNop\n" + repeated("!0x30001 %%uint %%twice%d"),
	})
	faults := abridged(m)
	isOther := func(f finding.Fault) bool { return f.Rule.Name != "id-redefined" }
	if len(faults) != manyFaults || slices.ContainsFunc(faults, isOther) {
		t.Fatalf("got %d faults, want only the %d redefinitions", len(faults), manyFaults)
	}
}
