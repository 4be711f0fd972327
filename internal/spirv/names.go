package spirv

import "github.com/binspect/binspect/internal/spirv/grammar"

// Name returns the first OpName of an id, or "". For a function, Function.Name
// knows more.
func (m *Module) Name(id ID) string {
	m.namesOnce.Do(func() {
		m.names = make(map[ID]Pos, len(m.namePos))
		for i := len(m.namePos) - 1; i >= 0; i-- {
			m.names[m.At(m.namePos[i]).ID(1)] = m.namePos[i]
		}
	})
	return m.At(m.names[id]).Text(2)
}

// nameFunctions gives each function its linkage and the first name it has.
func (m *Module) nameFunctions(linkages []Pos) {
	for _, p := range m.namePos {
		in := m.At(p)
		m.Function(in.ID(1)).offerName(in, 2)
	}
	m.linkFunctions(linkages)
	for _, e := range m.EntryPoints {
		m.Function(e.Function).offerName(m.At(e.Pos), 3)
	}
}

func (f *Function) offerName(in Instruction, word int) {
	if f != nil && f.Name == "" {
		f.Name, f.Named = in.Text(word), true
	}
}

// linkFunctions applies LinkageAttributes decorations, direct or through a group.
func (m *Module) linkFunctions(decorations []Pos) {
	groups := map[ID]grammar.LinkageType{}
	for _, p := range decorations {
		in := m.At(p)
		if in.Op() == grammar.OpGroupDecorate {
			if linkage, ok := groups[in.ID(1)]; ok {
				for _, target := range in.From(2) {
					m.Function(ID(target)).link(linkage)
				}
			}
			continue
		}
		n, _ := textWords(in.From(3))
		linkage := grammar.LinkageType(in.Word(3 + n))
		if m.Def(in.ID(1)).Op() == grammar.OpDecorationGroup {
			groups[in.ID(1)] = linkage
		}
		f := m.Function(in.ID(1))
		f.link(linkage)
		f.offerName(in, 3)
	}
}

func (f *Function) link(linkage grammar.LinkageType) {
	if f != nil {
		f.Linkage, f.Linked = linkage, true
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
		if id := m.At(p).ID(1); m.DefPos(id) == 0 {
			return id
		}
	}
	return 0
}
