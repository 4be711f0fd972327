package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/testenv"
)

// The ids that shader defines. Blocks and values take theirs from 10 up.
const (
	voidID = iota + 1
	boolID
	uintID
	mainTypeID
	trueID
	zeroID
	mainID
)

// shader builds a compute shader from a sketch of its blocks, as in
//
//	10 if 12 > 11 12; 11 def 20 > 12; 12 phi 21 20 11 6 10 use 21
//
// A block is its label; then any of "def ID", "use ID", "phi ID VALUE PARENT
// VALUE PARENT", "op OPCODE ID", "if MERGE" and "loop MERGE CONTINUE"; and then
// ">" and one or two targets, "switch" and its targets, or nothing for a return.
func shader(sketch string) []byte {
	const bound = 200_000
	words := slices.Concat([]uint32{spirv.Magic, 0x10300, 0, bound, 0},
		assemble(grammar.OpCapability, uint32(grammar.CapabilityShader)),
		assemble(grammar.OpMemoryModel, uint32(grammar.AddressingModelLogical), uint32(grammar.MemoryModelGLSL450)),
		assemble(grammar.OpEntryPoint, uint32(grammar.ExecutionModelGLCompute), mainID, 'm'),
		assemble(grammar.OpTypeVoid, voidID), assemble(grammar.OpTypeBool, boolID),
		assemble(grammar.OpTypeInt, uintID, 32, 0),
		assemble(grammar.OpTypeFunction, mainTypeID, voidID),
		assemble(grammar.OpConstantTrue, boolID, trueID), assemble(grammar.OpConstant, uintID, zeroID, 0),
		assemble(grammar.OpFunction, voidID, mainID, 0, mainTypeID))
	fresh := uint32(bound)
	for block := range strings.SplitSeq(sketch, ";") {
		fields, last := strings.Fields("label "+block), assemble(grammar.OpReturn)
		for len(fields) > 0 {
			verb, n := fields[0], []uint32{}
			fields = fields[1:]
			for ; len(fields) > 0; fields = fields[1:] {
				number, err := strconv.ParseUint(fields[0], 10, 32)
				if err != nil {
					break
				}
				n = append(n, uint32(number))
			}
			fresh--
			if verb == ">" || verb == "switch" {
				last = sketchedBranch(verb, n)
			} else {
				words = append(words, sketched(verb, n, fresh)...)
			}
		}
		words = append(words, last...)
	}
	return encode(append(words, assemble(grammar.OpFunctionEnd)...))
}

func sketched(verb string, n []uint32, fresh uint32) []uint32 {
	switch verb {
	case "label":
		return assemble(grammar.OpLabel, n...)
	case "def":
		return assemble(grammar.OpCopyObject, uintID, n[0], zeroID)
	case "use":
		return assemble(grammar.OpCopyObject, uintID, fresh, n[0])
	case "phi":
		return assemble(grammar.OpPhi, append([]uint32{uintID}, n...)...)
	case "op":
		return assemble(grammar.Op(n[0]), uintID, n[1])
	case "if":
		return assemble(grammar.OpSelectionMerge, n[0], 0)
	}
	return assemble(grammar.OpLoopMerge, n[0], n[1], 0)
}

func sketchedBranch(verb string, targets []uint32) []uint32 {
	switch {
	case verb == "switch":
		operands := []uint32{zeroID, targets[0]}
		for i, target := range targets[1:] {
			operands = append(operands, uint32(i), target)
		}
		return assemble(grammar.OpSwitch, operands...)
	case len(targets) == 1:
		return assemble(grammar.OpBranch, targets...)
	}
	return assemble(grammar.OpBranchConditional, trueID, targets[0], targets[1])
}

func TestOneFindingForEachCause(t *testing.T) {
	const nest = "10 > 11; 11 loop 19 18 > 12; 12 loop 17 16 > 13;"
	for _, test := range []struct{ name, sketch, want string }{
		{"valid nest", nest + "13 > 16 17; 16 > 12; 17 > 18; 18 > 11 19; 19", ""},
		{"a break that also upsets a phi and a use",
			nest + "13 > 16 19; 16 > 12 17; 17 def 30 > 18; 18 > 11 19; 19 phi 31 6 18 use 30", "construct-bad-exit"},
		{"two bad breaks",
			nest + "13 > 14 19; 14 > 16 19; 16 > 12 17; 17 > 18; 18 > 11 19; 19",
			"construct-bad-exit construct-bad-exit"},
		{"a bad break, a bad phi and a bad use",
			nest + "13 > 16 19; 16 > 12 17; 17 > 18; 18 > 11 19; " +
				"19 if 21 > 20 21; 20 def 30 > 21; 21 phi 31 5 19 6 20 use 30",
			"construct-bad-exit phi-value-type use-not-dominated"},
		{"a bad break, and blocks out of order after it",
			nest + "13 > 16 19; 16 > 12 17; 17 > 18; 18 > 11 19; 19 > 21; 20; 21 > 20",
			"construct-bad-exit block-order"},
		{"a back edge to the outer header", nest + "13 > 16 17; 16 > 11; 17 > 18; 18 > 11 19; 19", "back-edge-count"},
		{"a jump into two loops",
			"10 if 20 > 11 13; 11 loop 19 18 > 12; 12 loop 17 16 > 13; " +
				"13 > 16 17; 16 > 12; 17 > 18; 18 > 11 19; 19 > 20; 20", "merge-not-dominated"},
		{"a loop without its merge instruction",
			"10 > 11; 11 > 12; 12 if 14 > 13 14; 13 > 15; 14 > 11 15; 15", "back-edge-target"},
		{"a block that defines a value, moved after its uses",
			"10 > 11; 12 use 30 > 13; 13 use 30; 11 def 30 > 12", "block-order"},
		{"an id that is never defined, used twice", "10 use 30 use 30 use 31", "id-undefined id-undefined"},
		{"an edge that two phis lack", "10 if 12 > 11 12; 11 > 12; 12 phi 30 6 10 phi 31 6 10", "phi-parent-count"},
		{"an unknown instruction that defines an id", "10 op 31420 30 op 31420 31 use 30", "unknown-opcode"},
		{"a stretch of dead blocks", "10; 11 > 12; 12; 13", "dead-block dead-block"},
		// A header that names the entry block lets dead code steer the search for back edges.
		{"unsound loops that each lie in the other",
			"10 > 13; 11; 12 loop 15 10 > 11; 13 > 15; 14 > 15 15; 15 loop 12 11 > 13 13", "back-edge-count"},
		{"a back edge to its own merge block",
			"10 if 13 > 13 15; 11 if 12 switch 14 12 14; 12 > 13 14; 13 loop 14 10 > 14; 14; 15", "construct-bad-exit"},
		{"a way back into a continue construct",
			"10 > 11; 11 > 14; 12 if 14 switch 13 14 15; 13 > 16; 14 loop 15 10 > 16; 15; 16 > 11",
			"construct-bad-entry"},
		{"a finite loop before an endless one",
			"10 > 11; 11 loop 12 11 > 11 12; 12 loop 14 13 > 13; 13 > 12; 14", "infinite-loop"},
	} {
		if got := run(shader(test.sketch), universal); rulesOf(got) != test.want {
			t.Errorf("%s: got %v, want %q", test.name, got, test.want)
		}
	}
}

// Where the mutant differs in one label, nearly always one error should say so.
func TestOneWrongEdgeSeldomCascades(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		r, seeds := rand.New(rand.NewPCG(1, 3)), seedModules(t, paths)
		faulty, several := 0, 0
		for range 3000 {
			mutant := mutate(r, seeds[r.IntN(len(seeds))],
				(*mutator).retarget, (*mutator).addEdge, (*mutator).changeMerge, (*mutator).changeContinue)
			n := len(errorsOf(run(mutant, universal)))
			faulty, several = faulty+min(n, 1), several+min(n/2, 1)
		}
		t.Logf("%d of %d faulty mutants have several errors", several, faulty)
		if several > faulty/20 {
			t.Error("that is over 5%")
		}
	})
}

func TestFunctionNamesTheEdge(t *testing.T) {
	m, _ := spirv.Decode(sample(t, "bad_two_level_break"))
	f := &m.Functions[0]
	faults := check.NewControlFlow(analysis.Of(m)).Check(flow.NewCFG(m, f))
	if len(faults) != 1 || faults[0].Block() != m.Block(f, 22) || faults[0].Target != m.Block(f, 12) {
		t.Fatalf("got %v, want one fault of the edge from %%22 to %%12", faults)
	}
	want := finding.Finding{
		Rule: "construct-bad-exit", Severity: finding.Error, Offset: 0x180,
		Message:  "the branch from %22 to %12 leaves two loops at once",
		Function: doc.Some[uint32](1), FunctionName: doc.Some("main"),
		IDs:    []uint32{22, 12, 21, 20},
		Source: doc.Some(doc.Source{File: "search.comp", Line: 7}),
		Notes: []string{
			"%22 is inside: loop %10 > loop %20 > if %21",
			"it may leave to: %23 (end of if %21), %24 (continue loop %20), %25 (break from loop %20)",
		},
	}
	if diff := cmp.Diff(want, faults[0].Common().Finding()); diff != "" {
		t.Error(diff)
	}
}

// deepNest has loops nested n deep, each of which breaks out of all.
func deepNest(n int) []byte {
	var sketch strings.Builder
	sketch.WriteString("10 > 100")
	for i := 100; i < 100+4*n; i += 4 {
		fmt.Fprintf(&sketch, "; %d loop %d %d > %d; %[4]d > 103 %d", i, i+3, i+2, i+1, i+4)
	}
	fmt.Fprintf(&sketch, "; %d > %d", 100+4*n, 98+4*n)
	for i := 96 + 4*n; i > 100; i -= 4 {
		fmt.Fprintf(&sketch, "; %d > %d %d; %[3]d > %d", i+2, i, i+3, i-2)
	}
	sketch.WriteString("; 102 > 100; 103")
	return shader(sketch.String())
}

func TestFindingsStaySmallInDeepNests(t *testing.T) {
	const depth = 1000
	found := run(deepNest(depth), universal)
	if len(found) != depth-1 {
		t.Fatalf("got %d findings, want one for each inner loop", len(found))
	}
	last := found[len(found)-1]
	if !strings.HasSuffix(last.Message, "leaves 1000 loops at once") || len(strings.Join(last.Notes, "")) > 300 {
		t.Errorf("the last finding is %v", last)
	}
}

func BenchmarkEveryLoopFaulty(b *testing.B) {
	for _, depth := range []int{2000, 20_000} {
		data := deepNest(depth)
		b.Run(strconv.Itoa(depth), func(b *testing.B) {
			for b.Loop() {
				run(data, universal)
			}
		})
	}
}

func TestRules(t *testing.T) {
	names := map[string]bool{}
	for _, rule := range check.Rules() {
		if names[rule.Name] || !strings.HasSuffix(rule.Summary, ".") || !strings.HasSuffix(rule.Explanation, ".") {
			t.Errorf("rule %q is listed twice, or lacks a summary or an explanation", rule.Name)
		}
		names[rule.Name] = true
	}
	for _, v := range readVerdicts(t) {
		if !names[v.rule] {
			t.Errorf("rule %q is not listed", v.rule)
		}
	}
}
