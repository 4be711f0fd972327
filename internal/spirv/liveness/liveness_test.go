package liveness

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
	"github.com/binspect/binspect/internal/testenv"
)

type set = map[spirv.ID]bool

// twin is liveness as textbooks give it: sets, passed backwards over every
// instruction until nothing changes. It calls visit with the set before each.
func twin(c *flow.CFG, visit func(b flow.Block, in spirv.Instruction, live set)) {
	m, f := c.Module, c.Function
	add := func(live set, id spirv.ID) {
		def := m.Def(id)
		isValue := def.Type() != 0 && !def.Op().IsVariable() && def.Op() != grammar.OpUndef
		if isValue && f.Contains(def.Pos) && id != f.ID {
			live[id] = true
		}
	}
	liveIn := make([]set, c.Len())
	walk := func(b flow.Block, visit func(flow.Block, spirv.Instruction, set)) set {
		live := set{}
		for _, next := range c.Successors.Of(b) {
			maps.Copy(live, liveIn[next])
			for in := range m.Instructions(f.Blocks[next].Span) {
				for value, parent := range in.PhiPairs() {
					if parent == c.Label(b) {
						add(live, value)
					}
				}
			}
		}
		for _, in := range slices.Backward(slices.Collect(m.Instructions(f.Blocks[b].Span))) {
			delete(live, in.Result())
			if in.Op() != grammar.OpPhi && !m.IsDebug(in) {
				uses, _ := m.AppendUses(nil, in)
				for _, u := range uses {
					add(live, u.ID)
				}
			}
			visit(b, in, live)
		}
		return live
	}
	for changed := true; changed; {
		changed = false
		for b := flow.Block(c.Len()) - 1; b >= 0; b-- {
			live := walk(b, func(flow.Block, spirv.Instruction, set) {})
			changed = changed || len(live) != len(liveIn[b])
			liveIn[b] = live
		}
	}
	for b := range flow.Block(c.Len()) {
		walk(b, visit)
	}
}

func compare(t *testing.T, name string, m *spirv.Module) {
	t.Helper()
	sizes := NewSizes(m, specialize.Defaults(m))
	for i := range m.Functions {
		c := flow.NewCFG(m, &m.Functions[i])
		got, liveIn, peaks := Of(c, sizes), make([]int, c.Len()), make([]int, c.Len())
		twin(c, func(b flow.Block, _ spirv.Instruction, live set) {
			size := 0
			for id := range live {
				size += sizes.Of(m.Def(id).Type())
			}
			liveIn[b], peaks[b] = len(live), max(peaks[b], size)
		})
		if !slices.Equal(got.LiveIn, liveIn) {
			t.Fatalf("%s, function %v: live in %v, want %v", name, c.Function.ID, got.LiveIn, liveIn)
		}
		if len(m.Variables(c.Function)) == 0 && !slices.Equal(got.Peaks, peaks) {
			t.Fatalf("%s, function %v: peaks %v, want %v", name, c.Function.ID, got.Peaks, peaks)
		}
		sum := 0
		for _, v := range got.Before(got.PeakAt) {
			sum += v.Size
		}
		if sum != got.Peak {
			t.Fatalf("%s, function %v: the values at the peak sum to %d, not %d", name, c.Function.ID, sum, got.Peak)
		}
	}
}

func assemble(t *testing.T, body string) *spirv.Module {
	t.Helper()
	m, err := spirv.Decode(testenv.Assemble(t, `OpCapability Shader
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%int = OpTypeInt 32 1
%half = OpTypeFloat 16
%half3 = OpTypeVector %half 3
%one = OpConstant %int 1
%ten = OpConstant %int 10
%array = OpTypeArray %int %ten
%to_array = OpTypePointer Function %array
%to_int = OpTypePointer Function %int
%type = OpTypeFunction %void %int
%f = OpFunction %void None %type
%v0 = OpFunctionParameter %int
`+body+"\nOpFunctionEnd\n"))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// randomBody has any edges, and uses that their definitions need not dominate.
func randomBody(r *rand.Rand) string {
	const perBlock = 6
	successors := make([][]int, 1+r.IntN(30))
	for b := range successors {
		for range r.IntN(4) {
			successors[b] = append(successors[b], r.IntN(len(successors)))
		}
	}
	var text strings.Builder
	value := func() int { return r.IntN(perBlock*len(successors) + 1) }
	for b, targets := range successors {
		fmt.Fprintf(&text, "%%b%d = OpLabel\n%%v%d = OpPhi %%int", b, perBlock*b+1)
		for from := range successors {
			if slices.Contains(successors[from], b) {
				fmt.Fprintf(&text, " %%v%d %%b%d", value(), from)
			}
		}
		for i := 2; i <= perBlock; i++ {
			typ := []string{"int", "half3", "array"}[r.IntN(3)]
			fmt.Fprintf(&text, "\n%%v%d = OpIAdd %%%s %%v%d %%v%d", perBlock*b+i, typ, value(), value())
		}
		if len(targets) == 0 {
			text.WriteString("\nOpReturn\n")
			continue
		}
		fmt.Fprintf(&text, "\nOpSwitch %%one %%b%d", targets[0])
		for i, to := range targets[1:] {
			fmt.Fprintf(&text, " %d %%b%d", i, to)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestRandomGraphsMatchTheTwin(t *testing.T) {
	for seed := range uint64(60) {
		compare(t, fmt.Sprint("seed ", seed), assemble(t, randomBody(rand.New(rand.NewPCG(seed, 0)))))
	}
}

func TestCorpusMatchesTheTwin(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range paths {
			if m, err := spirv.Decode(testenv.Read(t, path)); err == nil {
				compare(t, path, m)
			}
		}
	})
}

func TestVariables(t *testing.T) {
	const (
		start = "%entry = OpLabel\n%a = OpVariable %to_array Function\n%x = OpVariable %to_int Function\n" +
			"%part = OpAccessChain %to_int %a %one\n"
		next = "OpBranch %next\n%next = OpLabel\n"
	)
	for _, c := range []struct {
		name, body string
		peaks      []int
	}{
		{"never read", "OpStore %part %one\n" + next, []int{0, 0}},
		{"never written", next + "%r = OpLoad %int %part\n", []int{0, 0}},
		{"written later", next + "OpStore %part %one\n%r = OpLoad %int %part\n", []int{0, 10}},
		{"a part keeps the rest", "OpStore %part %one\n" + next + "OpStore %part %ten\n%r = OpLoad %int %part\n", []int{10, 10}},
		{"overwritten", "OpStore %x %one\n" + next + "OpStore %x %ten\n%r = OpLoad %int %x\n", []int{0, 1}},
		{"filled by a call", "%c = OpFunctionCall %void %f %x\n" + next + "%r = OpLoad %int %x\n", []int{1, 1}},
		{"escaped", "%p = OpSelect %to_int %one %x %part\n" + next, []int{11, 11}},
	} {
		m := assemble(t, start+c.body+"OpReturn")
		got := Of(flow.NewCFG(m, &m.Functions[0]), NewSizes(m, specialize.Defaults(m)))
		if !slices.Equal(got.Peaks, c.peaks) {
			t.Errorf("%s: peaks %v, want %v", c.name, got.Peaks, c.peaks)
		}
	}
}
