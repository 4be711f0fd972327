// Package report holds what spirv reflect and spirv pipeline show.
package report

import (
	"cmp"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/resource"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// Reflection is the report of spirv reflect.
type Reflection struct {
	Capabilities []string                      `json:"capabilities" doc:"As declared, without those that they imply."`
	Extensions   []string                      `json:"extensions"`
	EntryPoints  doc.List[resource.EntryPoint] `json:"entry_points"`

	entries  []resource.EntryPoint
	cutShort bool
}

// NewReflection says what some entry points need. With an error, it holds those
// that came before it.
func NewReflection(m *analysis.Module, c *specialize.Constants, entries []spirv.EntryPoint) (*Reflection, error) {
	reflected, err := resource.Reflect(m, c, entries)
	r := &Reflection{
		Extensions: m.Extensions, EntryPoints: doc.ListOf(reflected), entries: reflected, cutShort: m.CutShort(),
	}
	for _, capability := range m.Capabilities {
		r.Capabilities = append(r.Capabilities, capability.String())
	}
	return r, err
}

// View implements doc.Report.
func (r *Reflection) View(p doc.Page) {
	if len(r.Capabilities) > 0 {
		p.Fact("capabilities").Plain(strings.Join(r.Capabilities, ", "))
	}
	if len(r.Extensions) > 0 {
		p.Fact("extensions").Plain(strings.Join(r.Extensions, ", "))
	}
	if r.cutShort {
		p.Line().Add(doc.Warning, "! the module is cut short, so it may need and touch more than is shown")
	}
	if len(r.entries) == 0 {
		p.Line().Plain("no entry points")
		return
	}
	p.Sections(len(r.entries), func(p doc.Page, i int) { viewEntryPoint(p, &r.entries[i]) })
	p.Gap()
	p.Table(specConstantColumns.Table(doc.ListOf(r.entries[0].SpecConstants))) // which are the module's
}

func viewEntryPoint(p doc.Page, e *resource.EntryPoint) {
	t := p.Heading().Add(doc.Name, prose.Demangle(e.Name)).Plain(" ").Ref(doc.ID, "%", uint32(e.Function))
	t.Dot().Add(doc.Good, e.Model)
	if size := e.SpellSize(); size != "" {
		t.Dot().Plain("workgroup " + size)
	}
	if len(e.Descriptors)+len(e.PushConstants)+len(e.Inputs)+len(e.Outputs)+len(e.Arguments)+len(e.Shared) == 0 {
		p.Line().Plain("no resources")
	}
	p.Table(argumentColumns.Table(doc.ListOf(numbered(e.Arguments))))
	p.Table(descriptorColumns.Table(doc.ListOf(e.Descriptors)))
	for i := range e.Descriptors {
		if d := &e.Descriptors[i]; d.Block != nil {
			viewBlock(p, blockHeading(p, d.Spell(), d.Label(), d.Block), d.Block)
		}
	}
	for i := range e.PushConstants {
		c := &e.PushConstants[i]
		t := blockHeading(p, spellRange(c.Offset, c.Size), c.Label(), c.Block)
		if !c.Used {
			t.Dot().Add(doc.Dim, "unused")
		}
		viewBlock(p, t, c.Block)
	}
	viewPointees(p, e.Pointees)
	if len(e.Arguments) == 0 && len(e.Descriptors)+len(e.PushConstants) > 0 {
		p.Gap()
	}
	viewInterfaces(p, "input", e.Inputs)
	viewInterfaces(p, "output", e.Outputs)
	if len(e.Shared) > 0 {
		t := writeBytes(p.Heading().Plain("workgroup memory").Dot(), e.MemorySize.Value)
		writeSpecIDs(t, e.MemorySpecIDs.Value)
		p.Table(sharedColumns.Table(doc.ListOf(e.Shared)))
	}
}

var descriptorColumns = doc.Columns[resource.Descriptor]{
	doc.Figure("set", func(t *doc.Text, d *resource.Descriptor) { writeMaybe(t, d.Set) }),
	doc.Figure("binding", func(t *doc.Text, d *resource.Descriptor) { writeMaybe(t, d.Binding) }),
	doc.Words("descriptor", doc.Type, func(d *resource.Descriptor) string { return d.DescriptorType.Words() }),
	doc.Cell("name", func(t *doc.Text, d *resource.Descriptor) {
		writeSpecIDs(t.Add(doc.Name, d.Label()).Plain(d.Shape.Brackets()), d.CountSpecIDs)
	}),
	doc.Cell("holds", writeContents),
	doc.Cell("code", func(t *doc.Text, d *resource.Descriptor) {
		if d.Used {
			writeOperations(t, d.Operations)
		} else {
			t.Add(doc.Dim, "unused")
		}
	}),
}

// writeContents appends what the application must bind.
func writeContents(t *doc.Text, d *resource.Descriptor) {
	switch d.Access {
	case "read":
		if strings.HasPrefix(string(d.DescriptorType), "storage") || d.DescriptorType == resource.Tensor {
			t.Add(doc.Keyword, "readonly")
		}
	case "write":
		t.Add(doc.Keyword, "writeonly")
	case "none":
		t.Add(doc.Keyword, "readonly writeonly")
	}
	if d.Block != nil {
		writeBlockSize(t.Sep(" "), d.Block)
	}
	writeImage(t, d)
}

func writeImage(t *doc.Text, d *resource.Descriptor) {
	if d.Image == nil {
		return
	}
	t.Sep(" ").Add(doc.Type, d.Shape.Type)
	if d.Image.Format.Present {
		t.Plain(" " + d.Image.Format.Value)
	}
	if d.Attachment.Present {
		writeNumber(t.Sep(", ").Plain("index "), d.Attachment.Value)
	}
}

var sharedColumns = doc.Columns[resource.SharedVariable]{
	doc.Words("variable", doc.Name, func(v *resource.SharedVariable) string { return cmp.Or(v.Name.Value, v.ID.String()) }),
	doc.Cell("type", func(t *doc.Text, v *resource.SharedVariable) { writeShape(t, v.Shape) }),
	doc.Figure("size", func(t *doc.Text, v *resource.SharedVariable) { writeNumber(t, v.Size) }),
	doc.Cell("notes", func(t *doc.Text, v *resource.SharedVariable) {
		if v.Overlay {
			t.Plain("overlays the other blocks")
		}
	}),
}

var specConstantColumns = doc.Columns[resource.SpecConstant]{
	doc.Figure("spec", func(t *doc.Text, c *resource.SpecConstant) { writeNumber(t, uint64(c.SpecID)) }),
	doc.Words("constant", doc.Name, func(c *resource.SpecConstant) string { return cmp.Or(c.Name.Value, c.ID.String()) }),
	doc.Words("type", doc.Type, func(c *resource.SpecConstant) string { return c.Type }),
	doc.Words("default", doc.Number, func(c *resource.SpecConstant) string { return c.Default.Text }),
	doc.Cell("set to", func(t *doc.Text, c *resource.SpecConstant) {
		if c.Set {
			t.Add(doc.Accent, c.Value.Text)
		}
	}),
}

type argumentRow struct {
	index int
	*resource.Argument
}

func numbered(arguments []resource.Argument) []argumentRow {
	rows := make([]argumentRow, len(arguments))
	for i := range rows {
		rows[i] = argumentRow{i, &arguments[i]}
	}
	return rows
}

var argumentColumns = doc.Columns[argumentRow]{
	doc.Int("index", func(a *argumentRow) int { return a.index }),
	doc.Words("argument", doc.Name, func(a *argumentRow) string { return cmp.Or(a.Name.Value, a.ID.String()) }),
	doc.Words("type", doc.Type, func(a *argumentRow) string { return a.Type }),
	doc.Words("space", doc.Keyword, func(a *argumentRow) string { return a.AddressSpace.Value }),
	doc.Words("qualifiers", doc.Keyword, func(a *argumentRow) string { return strings.Join(a.Qualifiers, " ") }),
	doc.Cell("code", func(t *doc.Text, a *argumentRow) {
		if a.Traced {
			writeOperations(t, a.Operations)
		}
	}),
}
