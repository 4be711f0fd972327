package trips_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/trips"
	"github.com/binspect/binspect/internal/testenv"
)

func spell(c trips.Count) string {
	switch {
	case c.Exact:
		return fmt.Sprint(c.Most)
	case c.Bounded:
		return fmt.Sprint("≤", c.Most)
	}
	return "?"
}

// counts spells those of all the loops of a module, by the name of the function.
func counts(t *testing.T, data []byte) map[string]string {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	all, loops := map[string]string{}, analysis.Of(m).Trips()
	m.EntryPoints = nil
	if asLibrary := analysis.Of(m).Trips(); !reflect.DeepEqual(asLibrary, loops) {
		t.Errorf("a part of the graph gives %v, and the whole %v", asLibrary, loops)
	}
	for i, f := range m.Functions {
		name, _, _ := strings.Cut(f.Name, "(")
		for _, l := range loops.In(&m.Functions[i]) {
			all[name] = strings.TrimSpace(all[name] + " " + spell(l.Count))
		}
	}
	return all
}

// TestSourceLoops calls each function with 6 for k. Variables and phis must give the same counts.
func TestSourceLoops(t *testing.T) {
	cases := []struct{ code, want string }{
		{"for (int i = -4; i <= 4; i++) n++;", "9"},
		{"for (int i = 0; i < 0; i++) n++;", "0"},
		{"for (uint i = 256; i > 0; i >>= 1) n++;", "9"},
		{"for (float x = 0.0; x < 1.0; x += 0.1) n++;", "10"},
		{"for (int i = 0, j = 9; i < j; i++, j--) n++;", "5"},
		{"for (int i = 0; i < 2000000000; i += 2) n++;", "1000000000"},
		{"for (uint i = 0; i < gl_WorkGroupSize.x; i++) n++;", "32"},
		{"for (int i = 0; i < min(k, 9); i += max(-k, 2)) n++;", "3"},
		{"for (uint i = 0; i < min(uint(-k), 9u); i = max(i + 1, 4u)) n++;", "6"},
		{"for (int i = 0; i < min(k, n); i++) n--;", "?"},
		{"for (int i = 0; i < five(); i++) n++;", "5"},
		{"for (int i = 0; i < 9; i++) { advance(i); n++; }", "3"},
		{"for (int i = 0; i < 9; i++) { stumble(i); n++; }", "?"},
		{"for (int i = 0; i < k; i++) n++;", "6"},
		{"int i = 0; do { n++; } while (++i < 3);", "3"},
		{"int i = 3; while (i-- > 0) n++;", "3"},
		{"int i = 0; for (;;) { n++; if (++i == 4) break; }", "4"},
		{"int i = 0; for (;;) { if (i == 4) break; n++; i++; }", "4"},
		{"for (int i = 0; i < 8; i++) { if (n == 0) continue; n++; }", "8"},
		{"for (int i = 0; i < 8; i++) { if (n == 0) break; n++; }", "≤8"},
		{"for (int i = 0; i < 8 && i < n; i++) n--;", "≤8"},
		{"for (int i = 0; i < 8; i++) for (int j = 0; j < 2; j++) if (n++ == 0) return;", "≤8 ≤2"},
		{"for (int i = 0; i < 8; i++) for (int j = 0; j < i; j++) n++;", "8 ?"},
		{"for (int i = 0; i < 8; i++) if (n++ == 0) i--;", "?"},
		{"for (int i = 0; i < n; i++) n--;", "?"},
		{"for (int i = 0; i != 7; i += 2) n++;", "?"},
	}
	source := "#version 450\nlayout(local_size_x = 32) in;\nlayout(binding = 0) buffer B { int n; };\n"
	source += `int five() { return 5; }
		void advance(inout int i) { i += 2; }
		void stumble(inout int i) { if (n == 0) return; i += 2; }
	`
	calls := ""
	for i, c := range cases {
		source += fmt.Sprintf("void f%d(int k) { %s }\n", i, c.code)
		calls += fmt.Sprintf("f%d(6);", i)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.comp"), []byte(source+"void main() {"+calls+"}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range [][]string{
		{"glslang", "-V", "a.comp", "-o", "plain.spv"},
		{"spirv-opt", "--ssa-rewrite", "--merge-blocks", "plain.spv", "-o", "phis.spv"},
	} {
		cmd := exec.CommandContext(t.Context(), testenv.Peer(t, step[0]), step[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", step[0], err, out)
		}
		output := step[len(step)-1]
		found := counts(t, testenv.Read(t, filepath.Join(dir, output)))
		for i, c := range cases {
			if got := found[fmt.Sprint("f", i)]; got != c.want {
				t.Errorf("%s: %s has %s trips, want %s", output, c.code, got, c.want)
			}
		}
	}
}

// Once optimized, the part of a body before its break may only compute. It still makes a trip.
func TestBodyWithoutStores(t *testing.T) {
	found := counts(t, testenv.Assemble(t, `OpCapability Shader
OpMemoryModel Logical GLSL450
OpName %f "f"
%void = OpTypeVoid
%bool = OpTypeBool
%u = OpTypeInt 32 0
%type = OpTypeFunction %void
%one = OpConstant %u 1
%five = OpConstant %u 5
%f = OpFunction %void None %type
%entry = OpLabel
OpBranch %header
%header = OpLabel
%i = OpPhi %u %one %entry %next %latch
%power = OpPhi %u %one %entry %product %latch
OpLoopMerge %end %latch None
OpBranch %body
%body = OpLabel
%product = OpIMul %u %power %five
%last = OpIEqual %bool %i %five
OpSelectionMerge %rest None
OpBranchConditional %last %end %rest
%rest = OpLabel
%next = OpIAdd %u %i %one
OpBranch %latch
%latch = OpLabel
OpBranch %header
%end = OpLabel
OpReturn
OpFunctionEnd
`))
	if found["f"] != "5" {
		t.Errorf("got %s trips, want 5", found["f"])
	}
}

// A library's counts come from a part of the graph, which must hold each call that leads to a loop.
func TestLibrary(t *testing.T) {
	const library = `OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
OpName %f "f"
%void = OpTypeVoid
%bool = OpTypeBool
%u = OpTypeInt 32 0
%plain = OpTypeFunction %void
%unary = OpTypeFunction %u %u
%zero = OpConstant %u 0
%one = OpConstant %u 1
%five = OpConstant %u 5
%same = OpFunction %u None %unary
%x = OpFunctionParameter %u
%sameEntry = OpLabel
OpReturnValue %x
OpFunctionEnd
%f = OpFunction %u None %unary
%n = OpFunctionParameter %u
%entry = OpLabel
%bound = OpFunctionCall %u %same %n
OpBranch %header
%header = OpLabel
%i = OpPhi %u %zero %entry %next %latch
%more = OpULessThan %bool %i %bound
OpLoopMerge %end %latch None
OpBranchConditional %more %latch %end
%latch = OpLabel
%next = OpIAdd %u %i %one
OpBranch %header
%end = OpLabel
OpReturnValue %i
OpFunctionEnd
%caller = OpFunction %void None %plain
%callerEntry = OpLabel
%first = OpFunctionCall %u %f %five
OpReturn
OpFunctionEnd
%other = OpFunction %void None %plain
%otherEntry = OpLabel
%second = OpFunctionCall %u CALL
OpReturn
OpFunctionEnd
`
	for call, want := range map[string]string{"%f %five": "5", "%f %one": "?", "%same %one": "5"} {
		if got := counts(t, testenv.Assemble(t, strings.Replace(library, "CALL", call, 1)))["f"]; got != want {
			t.Errorf("with a call of %s, got %s trips, want %s", call, got, want)
		}
	}
}

// TestSkippingMatchesRunning holds the shortcut for fixed strides to a loop over 16 bits, which may wrap.
func TestSkippingMatchesRunning(t *testing.T) {
	tests := []struct {
		op    string
		holds func(a, b uint16) bool
	}{
		{"ULessThan", func(a, b uint16) bool { return a < b }},
		{"UGreaterThanEqual", func(a, b uint16) bool { return a >= b }},
		{"SLessThanEqual", func(a, b uint16) bool { return int16(a) <= int16(b) }},
		{"SGreaterThan", func(a, b uint16) bool { return int16(a) > int16(b) }},
		{"INotEqual", func(a, b uint16) bool { return a != b }},
	}
	r, want := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	var names, constants, code strings.Builder
	for n := range 200 {
		first, bound, stride := uint16(r.Uint32()), uint16(r.Uint32()), uint16(r.IntN(15)-7)
		test, count := tests[n%len(tests)], 0
		for i := first; test.holds(i, bound) && count <= 1<<16; i += stride {
			count++
		}
		if count > 1<<16 {
			continue
		}
		want[fmt.Sprint("f", n)] = fmt.Sprint(count)
		own := strings.NewReplacer("#", fmt.Sprint(n))
		names.WriteString(own.Replace("OpName %f# \"f#\"\n"))
		fmt.Fprintf(&constants, own.Replace(
			"%%first# = OpConstant %%u %d\n%%bound# = OpConstant %%u %d\n%%stride# = OpConstant %%u %d\n"), first, bound, stride)
		code.WriteString(own.Replace(`%f# = OpFunction %void None %type
%entry# = OpLabel
OpBranch %header#
%header# = OpLabel
%i# = OpPhi %u %first# %entry# %next# %body#
%test# = Op` + test.op + ` %bool %i# %bound#
OpBranchConditional %test# %body# %end#
%body# = OpLabel
%next# = OpIAdd %u %i# %stride#
OpBranch %header#
%end# = OpLabel
OpReturn
OpFunctionEnd
`))
	}
	found := counts(t, testenv.Assemble(t, "OpCapability Kernel\nOpMemoryModel Logical OpenCL\n"+names.String()+
		"%void = OpTypeVoid\n%bool = OpTypeBool\n%u = OpTypeInt 16 0\n%type = OpTypeFunction %void\n"+
		constants.String()+code.String()))
	for name, count := range want {
		if found[name] != count {
			t.Errorf("%s has %s trips, want %s", name, found[name], count)
		}
	}
}
