package edit

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/testenv"
)

// sample reads one of the package's samples or, given "spirv/NAME", of the project's.
func sample(t testing.TB, name string) []byte {
	t.Helper()
	if strings.Contains(name, "/") {
		return testenv.Read(t, testenv.Sample(t, name+".spv"))
	}
	return testenv.Read(t, filepath.Join("testdata", name+".spv"))
}

func openData(data []byte) (*Module, error) {
	decoded, err := spirv.Decode(data)
	if err != nil {
		return nil, err
	}
	return Open(decoded)
}

// open also makes sure, when the test ends, that the input was left alone.
func open(t *testing.T, name string) *Module {
	t.Helper()
	data := sample(t, name)
	m, err := openData(data)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if !slices.Equal(data, sample(t, name)) {
			t.Error("the input was written to")
		}
	})
	return m
}

// done returns a check of an edit's outcome: no error, and no id left dangling.
func done(t *testing.T, m *Module) func(Change, error) Change {
	return func(change Change, err error) Change {
		t.Helper()
		if err == nil {
			err = traceable(m.decoded)
		}
		if err != nil {
			t.Fatal(err)
		}
		return change
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func find(m *Module, op grammar.Op) []spirv.Instruction {
	all := slices.Collect(m.decoded.Instructions(m.decoded.All()))
	return slices.DeleteFunc(all, func(in spirv.Instruction) bool { return in.Op() != op })
}

func findDebug(m *Module, number uint32) []spirv.Instruction {
	extended := find(m, grammar.OpExtInst)
	return slices.DeleteFunc(extended, func(in spirv.Instruction) bool { return !m.isDebug(in, number) })
}

// texts returns the strings, from some word on, of all instructions of a kind.
func texts(m *Module, op grammar.Op, word int) []string {
	var all []string
	for _, in := range find(m, op) {
		all = append(all, in.Text(word))
	}
	return all
}

func named(t *testing.T, m *Module, name string) spirv.ID {
	t.Helper()
	for _, in := range find(m, grammar.OpName) {
		if in.Text(2) == name {
			return in.ID(1)
		}
	}
	i := slices.Index(functionNames(m), name)
	if i < 0 {
		t.Fatalf("nothing is named %s", name)
	}
	return m.Functions[i].ID
}

func functionNames(m *Module) []string {
	var names []string
	for _, f := range m.decoded.Functions {
		names = append(names, f.Name)
	}
	return names
}

func labels(f *Function) []spirv.ID {
	var ids []spirv.ID
	for _, b := range f.Blocks {
		ids = append(ids, b.Label)
	}
	return ids
}

func decorations(m *Module, id spirv.ID) []grammar.Decoration {
	var all []grammar.Decoration
	for _, known := range grammar.KindDecoration.Enumerants() {
		want := grammar.Decoration(known.Value)
		if _, has := m.decoded.Decoration(id, want); has {
			all = append(all, want)
		}
	}
	return all
}
