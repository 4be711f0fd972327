package asm

import (
	"bytes"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
)

// Names spells ids for tables and drawings as a disassembly does, and finds
// them by that spelling. It may be used from many goroutines.
type Names struct {
	m          *spirv.Module
	all, early lazy.Value[*names]
}

// NamesOf costs nothing until a name is needed, and then a pass over the
// module. A report should therefore make one Names, and keep it.
func NamesOf(m *spirv.Module) *Names { return &Names{m: m} }

func (n *Names) get() *names { return n.all.Get(func() *names { return nameIDs(n.m, n.m.All()) }) }

// readPreamble spares a table the pass over the functions. They suggest no names
// if the module is valid, but their ids must avoid a name that is a number.
func (n *Names) readPreamble() *names {
	if early := nameIDs(n.m, n.m.Preamble()); !early.digital {
		return early
	}
	return n.get()
}

// Printer returns a Printer of instructions that uses these names.
func (n *Names) Printer() *Printer { return &Printer{m: n.m, names: n.get()} }

// Write appends an id, as in "%uint_2" or "%7". A long name gives way to the
// number, since a table may repeat an id far more often than the module does.
func (n *Names) Write(t *doc.Text, style doc.Style, id spirv.ID) *doc.Text {
	name := n.early.Get(n.readPreamble).of(id)
	if name == nil || len(name) > longName {
		return t.Ref(style, "%", uint32(id))
	}
	return t.Add(style, "%").Bytes(style, name)
}

// Spell returns what Write appends.
func (n *Names) Spell(id spirv.ID) string { return string(n.Write(new(doc.Text), doc.Plain, id).Buf) }

// Find returns the id that has a name, which is given without its "%".
func (n *Names) Find(name string) (spirv.ID, bool) {
	all, wanted := n.get(), []byte(name)
	if *all.find(wanted) == unnamed {
		return 0, false
	}
	for in := range n.m.Instructions(n.m.All()) {
		if bytes.Equal(all.of(in.Result()), wanted) {
			return in.Result(), true
		}
	}
	return 0, false
}

// All returns the names that Find knows, for suggesting one.
func (n *Names) All() []string {
	var list []string
	for in := range n.m.Instructions(n.m.All()) {
		if name := n.get().of(in.Result()); name != nil {
			list = append(list, string(name))
		}
	}
	return list
}
