package lint_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/check/checktest"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/testenv"
)

// barriersIn returns the message for each divergent barrier of a module.
func barriersIn(data []byte) (messages []string) {
	m, _ := spirv.Decode(data)
	for _, fault := range check.Lint(analysis.Of(m), target.For(target.Universal)) {
		if message := fault.Finding().Message; fault.Rule.Name == "divergent-barrier" {
			messages = append(messages, message)
		}
	}
	return messages
}

// assemble makes a shader in which %low diverges and %any does not.
func assemble(t *testing.T, code, tail string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.spv")
	as := exec.Command(testenv.Peer(t, "spirv-as"), "-", "-o", path)
	as.Stdin = strings.NewReader(checktest.Compute{
		Debug: "OpDecorate %lane BuiltIn SubgroupLocalInvocationId",
		Types: `%2 = OpConstant %uint 2 %any = OpSpecConstantTrue %bool %test = OpTypeFunction %bool %bool
			%input = OpTypePointer Input %uint %lane = OpVariable %input Input`,
		Code: "%x = OpLoad %uint %lane %low = OpULessThan %bool %x %2\n" + code, Tail: tail,
	}.Text())
	if out, err := as.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return testenv.Read(t, path)
}

// barrierIf is a barrier under a condition.
func barrierIf(condition string) string {
	return strings.ReplaceAll(`OpSelectionMerge %C_end None OpBranchConditional %C %C_then %C_end
		%C_then = OpLabel OpControlBarrier %2 %2 %0 OpBranch %C_end %C_end = OpLabel `, "%C", condition)
}

// There are 2^2000 paths through the calls, and each of the two at the top is judged alone.
func TestLatticeOfCalls(t *testing.T) {
	const depth = 2000
	var tail strings.Builder
	for i := range depth {
		fmt.Fprintf(&tail, "%%f%[1]d = OpFunction %%bool None %%test %%p%[1]d = OpFunctionParameter %%bool\n", i)
		fmt.Fprintf(&tail, "%%l%d = OpLabel\n", i)
		if i == depth-1 {
			fmt.Fprintf(&tail, "OpReturnValue %%p%d OpFunctionEnd\n", i)
			break
		}
		fmt.Fprintf(&tail, `%%a%[1]d = OpFunctionCall %%bool %%f%[2]d %%p%[1]d
			%%b%[1]d = OpFunctionCall %%bool %%f%[2]d %%a%[1]d OpReturnValue %%b%[1]d OpFunctionEnd `, i, i+1)
	}
	code := "%same = OpFunctionCall %bool %f0 %any %differs = OpFunctionCall %bool %f0 %low\n" +
		barrierIf("%same") + barrierIf("%differs")
	if got := barriersIn(assemble(t, code, tail.String())); len(got) != 1 || !strings.Contains(got[0], "through") {
		t.Errorf("got %q, want one barrier", got)
	}
}

// Each loop may return, and so leave all those around it. At the greater depth that is past the budget.
func TestNestOfLoops(t *testing.T) {
	for _, depth := range []int{10, 2000} {
		var code strings.Builder
		code.WriteString("OpControlBarrier %2 %2 %0 OpBranch %h0\n")
		for i := range depth {
			fmt.Fprintf(&code, "%%h%[1]d = OpLabel OpBranchConditional %%any %%h%[2]d %%r%[1]d %%r%[1]d = OpLabel OpReturn\n",
				i, i+1)
		}
		fmt.Fprintf(&code, "%%h%d = OpLabel OpBranchConditional %%low %%c0 %%c1\n", depth)
		for i := range depth {
			fmt.Fprintf(&code, "%%c%d = OpLabel OpBranchConditional %%any %%h%d %%c%d\n", i, depth-1-i, i+1)
		}
		fmt.Fprintf(&code, "%%c%d = OpLabel OpControlBarrier %%2 %%2 %%0\n", depth)
		if got := barriersIn(assemble(t, code.String(), "")); len(got) != 1 || len(got[0]) > 1000 {
			t.Errorf("depth %d: got %q, want the last barrier alone, with a short chain", depth, got)
		}
	}
}

func TestDamageNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, name := range []string{"lint/reduce.spv", "lint/odd.spv", "trace/paint.spv"} {
		sound := testenv.Read(t, testenv.Sample(t, name))
		word := func() int { return 4 * (spirv.HeaderWords + random.IntN(len(sound)/4-spirv.HeaderWords)) }
		for range 2000 {
			data := slices.Clone(sound)
			for range 1 + random.IntN(4) {
				binary.LittleEndian.PutUint32(data[word():], binary.LittleEndian.Uint32(sound[word():]))
			}
			for _, message := range barriersIn(data) {
				if !strings.Contains(message, "from ") {
					t.Fatalf("%s: a chain has no source: %s", name, message)
				}
			}
		}
	}
}
