package spirv

import (
	"slices"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Name returns the first OpName of an id, or "". For a function, Function.Name
// knows more.
func (m *Module) Name(id ID) string { return m.At(m.names.Get(m.findNames)[id]).Name() }

func (m *Module) findNames() map[ID]Pos {
	names := make(map[ID]Pos, len(m.namePos))
	for _, p := range slices.Backward(m.namePos) {
		names[m.At(p).Target()] = p
	}
	return names
}

// MaxSpokenName is where a name is cut in a message, in bytes. One
// name may be repeated in any number of messages.
const MaxSpokenName = 200

// ShortName returns the function's name as a message may repeat it.
func (f *Function) ShortName() string { return prose.Clip(f.Name, MaxSpokenName) }

// MentionFunction spells a function for a message, as in "main %4" or, if it has
// no name, "function %4".
func (m *Module) MentionFunction(id ID) string {
	if f := m.Function(id); f != nil && f.Name != "" {
		return f.ShortName() + " " + id.String()
	}
	return "function " + id.String()
}

// nameFunctions gives each function its linkage and the first name it has.
func (m *Module) nameFunctions(linked bool) {
	for _, p := range m.namePos {
		in := m.At(p)
		m.Function(in.Target()).offerName(in.NameWords())
	}
	if linked {
		m.linkFunctions()
	}
	for _, e := range m.EntryPoints {
		m.Function(e.Function).offerName(m.At(e.Pos).Unconditional().NameWords())
	}
}

func (f *Function) offerName(words []uint32) {
	if f != nil && f.Name == "" {
		f.Name, f.Named = text(words), true
	}
}

// linkFunctions lets Import prevail over any other linkage, as the validator does.
func (m *Module) linkFunctions() {
	ofGroup := map[Pos]grammar.LinkageType{} // which spares reading a long name for each target
	for id, d := range m.Decorated(grammar.DecorationLinkageAttributes) {
		f := m.Function(id)
		if f == nil || d.Member != Whole {
			continue
		}
		linkage, known := ofGroup[d.Pos]
		if !known {
			linkage = d.Linkage()
		}
		if d.Grouped {
			ofGroup[d.Pos] = linkage
		} else { // a group's name cannot be that of each of its targets
			f.offerName(d.Parameters)
		}
		if !f.Linked || f.Linkage != grammar.LinkageTypeImport {
			f.Linkage, f.Linked = linkage, true
		}
	}
}

// NamedButUndefined returns the first id that an entry point or an OpName
// refers to but that nothing defines, or 0.
func (m *Module) NamedButUndefined() ID {
	for _, entry := range m.EntryPoints {
		if m.DefPos(entry.Function) == 0 {
			return entry.Function
		}
	}
	for _, p := range m.namePos {
		if id := m.At(p).Target(); m.DefPos(id) == 0 {
			return id
		}
	}
	return 0
}
