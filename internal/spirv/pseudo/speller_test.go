package pseudo_test

import (
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/pseudo"
	"github.com/binspect/binspect/internal/testenv"
)

func decode(t testing.TB, data []byte) *analysis.Module {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return analysis.Of(m)
}

func TestConditions(t *testing.T) {
	m := decode(t, testenv.Read(t, testenv.Sample(t, "spirv/glow.spv")))
	speller := pseudo.NewSpeller(m)
	var got []string
	for in := range m.Instructions(m.All()) {
		if in.Op() == grammar.OpBranchConditional {
			var text doc.Text
			speller.Value(&text, in.Condition())
			got = append(got, string(text.Buf))
		}
	}
	want := []string{"i < 4", "uv.x > float(i)", "*a < edge(&param)"}
	if !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestEveryIDHasAShortDefinition(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, path := range paths {
			m := decode(t, testenv.Read(t, path))
			speller := pseudo.NewSpeller(m)
			var text doc.Text
			for in := range m.Instructions(m.All()) {
				text.Reset()
				speller.Definition(&text, in.Result())
				if len(text.Buf) == 0 || len(text.Buf) > 600 {
					t.Fatalf("%s: %v is %q", path, in.Result(), text.Buf)
				}
			}
		}
	})
}
