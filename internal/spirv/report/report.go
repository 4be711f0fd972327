// Package report holds what each command shows of a SPIR-V module. A report is
// one value: it is the JSON, and its View and Graphs are made from its rows.
package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Ref is the id of a block or a function, or null.
type Ref = doc.Maybe[spirv.ID]

func refTo(c *flow.CFG, b flow.Block) Ref { return Ref{Value: c.Label(b), Present: b != spirv.NoBlock} }

// appendLabels appends the ids of blocks, in the order given.
func appendLabels(dst []spirv.ID, c *flow.CFG, blocks []flow.Block) []spirv.ID {
	for _, b := range blocks {
		dst = append(dst, c.Label(b))
	}
	return dst
}

// sortedLabels returns the ids of blocks in ascending order, in dst's memory.
func sortedLabels(dst []spirv.ID, c *flow.CFG, blocks []flow.Block) []spirv.ID {
	dst = appendLabels(dst[:0], c, blocks)
	slices.Sort(dst)
	return dst
}

// Identity is the keys by which every report names a function.
type Identity struct {
	ID   spirv.ID          `json:"id"`
	Name doc.Maybe[string] `json:"name" doc:"From OpName, or else from its linkage or an entry point; null if it has none."`
}

func identityOf(f *spirv.Function) Identity {
	return Identity{f.ID, doc.Maybe[string]{Value: f.Name, Present: f.Named}}
}

// Label names the function in a message, as in "main %4". JSON holds some of
// these, so the name is not demangled.
func (i Identity) Label() string {
	if i.Name.Value == "" {
		return i.ID.String()
	}
	return i.Name.Value + " " + i.ID.String()
}

// write introduces the function by its name and its number. Its id as a
// disassembly spells it would only repeat the name.
func (i Identity) write(t *doc.Text) *doc.Text {
	if i.Name.Value != "" {
		t.Add(doc.Name, prose.Demangle(i.Name.Value)).Plain(" ")
	}
	return t.Ref(doc.ID, "%", uint32(i.ID))
}

// maxMention is the most bytes of a name or a source line that a passing mention
// shows. One long name must not be repeated for each of a million calls.
const maxMention = 60

// writeClipped is prose.Clip for a passing mention, with the ellipsis dimmed.
func writeClipped(t *doc.Text, text string) *doc.Text {
	t.Plain(prose.Prefix(text, maxMention))
	if len(text) > maxMention {
		t.Add(doc.Dim, prose.Ellipsis)
	}
	return t
}

// writeSome appends the first few items of a list, and counts the rest.
func writeSome[T any](t *doc.Text, items []T, most int, separator string, write func(item *T)) {
	for i := range items[:min(len(items), most)] {
		if i > 0 {
			t.Add(doc.Dim, separator)
		}
		write(&items[i])
	}
	if len(items) > most {
		t.Add(doc.Dim, " and ").Int(doc.Dim, len(items)-most).Add(doc.Dim, " more")
	}
}

func sourceOf(s spirv.Source) doc.Maybe[doc.Source] {
	return doc.Maybe[doc.Source]{Value: doc.Source{File: s.File, Line: int(s.Line)}, Present: s.Known}
}

// writeSource leaves out the directory, which in a table would only repeat.
func writeSource(t *doc.Text, s doc.Maybe[doc.Source]) {
	if s.Present {
		s.Value.File = s.Value.File[strings.LastIndexAny(s.Value.File, `/\`)+1:]
		t.Source(s.Value)
	}
}

// writeCode appends the start of a source line, if the module embeds it.
func writeCode(t *doc.Text, m *spirv.Module, s doc.Maybe[doc.Source]) {
	text := m.SourceText(spirv.Source{File: s.Value.File, Line: uint32(s.Value.Line), Known: s.Present})
	// Many blocks may share a line, and it may be a whole minified shader.
	text = text[:min(len(text), 8*maxMention)]
	writeClipped(t, unindented(text))
}

func unindented(line string) string { return strings.ReplaceAll(strings.TrimSpace(line), "\t", " ") }

// Traits is what a function's definition and decorations say of it.
type Traits struct {
	Declaration bool              `json:"declaration" doc:"It has no blocks."`
	Control     string            `json:"control" doc:"The function control mask, as in Inline|Pure, or None."`
	Linkage     doc.Maybe[string] `json:"linkage" doc:"Export, Import, LinkOnceODR or null."`
	EntryModels []string          `json:"entry_point_models" doc:"The execution models of the entry points that name it."`
	Complete    bool              `json:"complete" doc:"It ends in OpFunctionEnd."`
}

// entryModels pairs the functions of the entry points with their models, in ascending order.
type entryModels []entryModel

type entryModel struct {
	function spirv.ID
	model    grammar.ExecutionModel
}

func entryModelsOf(m *spirv.Module) entryModels {
	models := make(entryModels, len(m.EntryPoints))
	for i, entry := range m.EntryPoints {
		models[i] = entryModel{entry.Function, entry.Model}
	}
	slices.SortFunc(models, func(a, b entryModel) int {
		return cmp.Or(cmp.Compare(a.function, b.function), cmp.Compare(a.model, b.model))
	})
	return slices.Compact(models)
}

// of returns the names of a function's models, sorted.
func (e entryModels) of(function spirv.ID) []string {
	var names []string
	for _, entry := range stretch(e,
		func(e *entryModel) bool { return e.function >= function },
		func(e *entryModel) bool { return e.function > function }) {
		names = append(names, entry.model.String())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (e entryModels) traitsOf(f *spirv.Function) Traits {
	t := Traits{Declaration: f.IsDeclaration(), Control: noControl, EntryModels: e.of(f.ID), Complete: f.Terminated}
	if f.Control != 0 {
		t.Control = grammar.KindFunctionControl.Format(uint32(f.Control))
	}
	if f.Linked {
		t.Linkage = doc.Some(f.Linkage.String())
	}
	return t
}

const noControl = "None"

func (r *Traits) write(t *doc.Text, separator string) {
	if len(r.EntryModels) > 0 {
		t.Sep(separator).Add(doc.Good, strings.Join(r.EntryModels, ", ")+" entry point")
	}
	if r.Declaration {
		t.Sep(separator).Plain("declaration")
	}
	if r.Linkage.Present {
		t.Sep(separator).Plain(r.Linkage.Value)
	}
	if r.Control != noControl {
		t.Sep(separator).Plain(r.Control)
	}
	if !r.Complete {
		t.Sep(separator).Add(doc.Error, "✗ incomplete")
	}
}

// eachFunction shows a section for each of the rows, or says that there are none.
func eachFunction[T any](p doc.Page, rows doc.List[T], view func(p doc.Page, row *T)) {
	if rows.Len == 0 {
		p.Line().Plain("no functions")
	}
	p.Sections(rows.Len, func(p doc.Page, i int) {
		var row T
		rows.Fill(&row, i)
		view(p, &row)
	})
}
