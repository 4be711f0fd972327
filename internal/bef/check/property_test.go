package check_test

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/testenv"
)

// wellFormed checks any bytes, and holds the findings to what every caller assumes.
func wellFormed(t *testing.T, data []byte) check.Faults {
	t.Helper()
	f, damage := bef.Decode(data)
	faults := check.Find(f)
	isError := func(f check.Fault) bool { return f.Rule.Severity == finding.Error }
	if damage != nil && check.Refusal(f) == nil && !slices.ContainsFunc(faults, isError) {
		t.Fatalf("no error for damage: %v", damage)
	}
	for _, fault := range faults {
		worded := fault.Finding()
		fn := f.Function(bef.FunctionIndex(worded.Function.Value))
		outsideFile := fault.Offset < 0 || fault.Offset > len(data)
		garbled := worded.Message == "" || strings.Contains(worded.Message+strings.Join(worded.Notes, ""), "%!")
		noSuchKernel := fault.Kernel != bef.NoKernel && fn != nil && int(fault.Kernel) >= len(fn.Kernels)
		if outsideFile || garbled || noSuchKernel {
			t.Fatalf("malformed finding %+v", worded)
		}
	}
	return faults
}

// A wrong byte in the header of a section or in the function index can put all
// that follows out of step, so a few corruptions do give several findings.
func TestOneWrongByteIsOneFinding(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	noticed, several := 0, 0
	for _, path := range testenv.Samples(t, "bef/*.bef") {
		p := admit(t, path)
		for range 400 {
			at := random.IntN(len(p.data))
			p.data[at] ^= byte(1 + random.IntN(255))
			n := len(wellFormed(t, p.data))
			noticed, several = noticed+min(n, 1), several+min(max(n-1, 0), 1)
			p.data[at] = p.Data[at]
		}
	}
	if several*100 > noticed {
		t.Errorf("%d of %d corruptions that were noticed gave several findings", several, noticed)
	}
}

// dataflowFields returns the offset of the low byte of each field that the rest
// of its function implies.
func dataflowFields(f *bef.File, fn *bef.Function) (offsets []int) {
	for _, r := range fn.Registers {
		offsets = append(offsets, r.FileOffset())
	}
	for k := range fn.Kernels {
		kernel := &fn.Kernels[k]
		position := 0
		for span := range f.VBRs(kernel.Entry()) {
			position++
			if position == 2 {
				offsets = append(offsets, span.Start)
			}
		}
		for i := range kernel.Arguments().Len() {
			offsets = append(offsets, kernel.Arguments().FileOffset(i))
		}
		for i, users := range kernel.UsedBy {
			offsets = append(offsets, kernel.Results().FileOffset(i))
			for j := range users.Len() {
				offsets = append(offsets, users.FileOffset(j))
			}
		}
	}
	return offsets
}

func TestWrongDataflowFieldIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for _, path := range testenv.Samples(t, "bef/*.bef") {
		p := admit(t, path)
		for i := range p.Functions {
			for _, at := range dataflowFields(p.File, &p.Functions[i]) {
				p.data[at] ^= byte(1 + random.IntN(15))
				faults := wellFormed(t, p.data)
				if len(faults) != 1 || faults[0].Offset != at && !sameWord(p.data, at, faults[0].Offset) {
					t.Errorf("%s with %#x at %#x: %+v", filepath.Base(path), p.data[at], at, faults)
				}
				p.data[at] = p.Data[at]
			}
		}
	}
}

// sameWord allows for a list that now has one value twice: either may be wrong.
func sameWord(data []byte, a, b int) bool { return bytes.Equal(data[a:a+4], data[b:b+4]) }

func TestEveryPrefix(t *testing.T) {
	for _, name := range []string{"tiny", "mixed_kinds", "region_nested.stripped"} {
		p := admit(t, testenv.Sample(t, "bef/"+name+".bef"))
		for n := range p.data {
			_, damage := bef.Decode(p.data[:n])
			if faults := wellFormed(t, p.data[:n]); (len(faults) == 1) != (damage != nil) || len(faults) > 1 {
				t.Errorf("%s cut at %#x: %+v", name, n, faults)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, name := range []string{"tiny", "mixed_kinds", "locations", "attr_aggregates.stripped"} {
		f.Add(testenv.Read(f, testenv.Sample(f, "bef/"+name+".bef")))
	}
	f.Fuzz(func(t *testing.T, data []byte) { wellFormed(t, data) })
}
