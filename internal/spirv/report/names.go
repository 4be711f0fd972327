package report

import (
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
)

// speller writes the ids and functions of one module for people.
type speller struct {
	m         *spirv.Module
	names     *asm.Names
	demangler prose.Demangler
}

func spellerOf(m *spirv.Module) *speller { return &speller{m: m, names: asm.NamesOf(m)} }

func (s *speller) writeID(t *doc.Text, id spirv.ID) *doc.Text { return s.names.Write(t, doc.ID, id) }

func (s *speller) writeRef(t *doc.Text, r Ref) {
	if r.Present {
		s.names.Write(t, doc.Dim, r.Value)
	}
}

// maxListed is how many ids a cell lists.
const maxListed = 24

func (s *speller) writeIDs(t *doc.Text, ids []spirv.ID) {
	writeSome(t, ids, maxListed, " ", func(id *spirv.ID) { s.writeID(t, *id) })
}

// mention appends a function by its name or, failing that, by its number.
func (s *speller) mention(t *doc.Text, id spirv.ID) *doc.Text {
	f := s.m.Function(id)
	if f == nil || f.Name == "" {
		return t.Ref(doc.ID, "%", uint32(id))
	}
	return writeClipped(t, s.demangler.Demangle(briefName(f.Name)))
}

// briefName leaves out the parameter types in glslang's names, as in "edge(f1;".
func briefName(name string) string {
	const maxSearched = 2048 // what is longer is not demangled, and is clipped long before
	if i := strings.IndexByte(name[:min(len(name), maxSearched)], '('); i > 0 {
		name = name[:i]
	}
	return name
}
