package main

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/testenv"
)

// ways returns an argument of --fold-branch for each way that a module's blocks can go.
func ways(m *spirv.Module) []string {
	var all []string
	for _, f := range m.Functions {
		for _, b := range f.Blocks {
			switch in := m.At(b.Terminator); in.Op() {
			case grammar.OpBranchConditional:
				all = append(all, b.Label.String()+":true", b.Label.String()+":false")
			case grammar.OpSwitch:
				all = append(all, b.Label.String()+":default")
				for _, target := range m.AppendTargets(nil, in)[1:] {
					if value := spirv.LiteralBits(target.Literal); value < 1<<7 { // the same, signed or not
						all = append(all, fmt.Sprintf("%v:%d", b.Label, value))
					}
				}
			}
		}
	}
	return all
}

func TestEveryFoldIsValid(t *testing.T) {
	const most = 12 // for each module
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		v := newValidator(t, "spv1.6")
		for _, path := range paths {
			m, err := spirv.Decode(testenv.Read(t, path))
			if err != nil || m.Size > 50_000 || runWith(nil, "spirv", "rewrite", path, "-o", "-").code != exitDone {
				continue
			}
			all := ways(m)
			for i := 0; i < len(all); i += 1 + len(all)/most {
				o := runWith(nil, "spirv", "rewrite", path, "--fold-branch", all[i], "-o", "-")
				if o.code != exitDone {
					t.Errorf("%s, %s: %s", path, all[i], o.stderr)
					continue
				}
				v.add(o.stdout, path, all[i])
			}
		}
	})
}

func TestStripDebugLeavesTheCode(t *testing.T) {
	v := newValidator(t, "spv1.6")
	code := func(data []byte, stripped bool) (ops []grammar.Op) {
		m, _ := spirv.Decode(data)
		for in := range m.Instructions(m.All()) {
			switch {
			case m.IsDebug(in) && in.Op() != grammar.OpString && stripped:
				t.Errorf("%v is left", in.Op())
			case !m.IsDebug(in) && m.FunctionAt(in.Pos) != nil:
				ops = append(ops, in.Op())
			}
		}
		return ops
	}
	for _, path := range append(editSamples(t), debugShaders(t)...) {
		once := edited(t, "rewrite", path, "--strip-debug")
		v.add(once, path)
		if fmt.Sprint(code(once, true)) != fmt.Sprint(code(testenv.Read(t, path), false)) {
			t.Errorf("%s: the code has changed", path)
		}
		if !bytes.Equal(once, edited(t, "rewrite", path, "--strip-debug", "--strip-debug")) {
			t.Errorf("%s: a second time changes it", path)
		}
	}
}
