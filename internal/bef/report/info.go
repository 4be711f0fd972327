package report

import (
	"bytes"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

// Overview is the header and the sections, which info and dump both begin with.
type Overview struct {
	Size           int          `json:"size" doc:"The size of the file in bytes."`
	Version        int          `json:"version" doc:"The version byte, which has always been 0."`
	Stripped       bool         `json:"stripped" doc:"The names and types of attributes and the types of registers are absent."`
	FunctionCount  int          `json:"function_count" doc:"Native functions and regions are included."`
	KernelCount    int          `json:"kernel_count" doc:"In all functions, without the pseudo kernels."`
	AttributeCount int          `json:"attribute_count" doc:"Distinct values."`
	Sections       []SectionRow `json:"sections"`
}

// SectionRow is one section of the file.
type SectionRow struct {
	ID        bef.SectionID  `json:"id"`
	Name      string         `json:"name"`
	Offset    int            `json:"offset" doc:"The file offset of the payload."`
	Size      int            `json:"size" doc:"Of the payload, as its header declares."`
	Alignment doc.Maybe[int] `json:"alignment" doc:"Null if the header gives none."`

	holds     string
	truncated bool
}

func newOverview(f *bef.File) Overview {
	o := Overview{
		Size: len(f.Data), Version: f.Version, FunctionCount: len(f.Functions), AttributeCount: len(f.Attributes),
		Stripped: f.Stripped(),
	}
	for i := range f.Functions {
		o.KernelCount += f.Functions[i].KernelCount()
	}
	for i := range f.Sections {
		s := &f.Sections[i]
		o.Sections = append(o.Sections, SectionRow{
			s.ID, s.ID.String(), s.Payload.Start, s.Size, doc.NonZero(s.Alignment), o.contents(f, s), s.Truncated(),
		})
	}
	return o
}

// contents says in a few words what a section holds.
func (o *Overview) contents(f *bef.File, s *bef.Section) string {
	var t doc.Text
	switch {
	case s.Truncated():
		t.Plain("cut short after ").Count(s.Payload.Len(), "byte")
	case !s.ID.Known() || f.Section(s.ID) != s:
		t.Plain("skipped by TFRT")
	case s.ID == bef.SectionStrings || s.ID == bef.SectionLocationStrings:
		t.Count(bytes.Count(f.Bytes(s.Payload), []byte{0}), "string")
	case s.ID == bef.SectionAttributes:
		t.Count(len(f.Attributes), "value")
	case s.ID == bef.SectionKernels:
		t.Count(len(f.KernelNames), "kernel name")
	case s.ID == bef.SectionTypes:
		t.Count(len(f.Types), "type")
	case s.ID == bef.SectionFunctionIndex:
		t.Count(len(f.Functions), "function")
	case s.ID == bef.SectionFunctions:
		t.Count(o.KernelCount, "kernel")
	}
	return string(t.Buf)
}

func (o *Overview) view(p doc.Page) {
	if len(o.Sections) == 0 {
		return
	}
	t := p.Heading().Plain("BEF version ").Int(doc.Plain, o.Version).Dot().Size(o.Size)
	t.Dot().Count(o.FunctionCount, "function").Dot().Count(o.KernelCount, "kernel")
	if o.Stripped {
		t.Dot().Plain("stripped")
		p.Line().Add(doc.Dim, "Stripping left out the names and types of attributes, and the types of most registers.")
	}
	p.Table(doc.Columns[SectionRow]{
		doc.Int("id", func(r *SectionRow) int { return int(r.ID) }),
		doc.Words("section", doc.Keyword, func(r *SectionRow) string { return r.Name }),
		doc.Offset("offset", func(r *SectionRow) int { return r.Offset }),
		doc.Int("size", func(r *SectionRow) int { return r.Size }),
		doc.Cell("holds", func(t *doc.Text, r *SectionRow) {
			if r.truncated {
				t.Add(doc.Error, r.holds)
			} else {
				t.Plain(r.holds)
			}
		}),
	}.Table(doc.ListOf(o.Sections)))
}

// Info is the report of the info command.
type Info struct {
	Overview
	Functions []InfoFunction `json:"functions"`

	file *bef.File
}

// Signature is how a function is called.
type Signature struct {
	Index         bef.FunctionIndex `json:"index"`
	Name          string            `json:"name" doc:"Empty for a region."`
	Kind          string            `json:"kind" doc:"async, sync or native."`
	ArgumentTypes []string          `json:"argument_types"`
	ResultTypes   []string          `json:"result_types"`
}

func (s *Signature) fill(f *bef.File, fn *bef.Function) {
	*s = Signature{
		fn.Index, fn.Name.Text, fn.Kind.String(),
		typeNames(s.ArgumentTypes[:0], f, fn.Arguments), typeNames(s.ResultTypes[:0], f, fn.Results),
	}
}

// InfoFunction is a function in brief.
type InfoFunction struct {
	Signature
	KernelCount int `json:"kernel_count" doc:"Without the pseudo kernel."`
}

// NewInfo says what a file is.
func NewInfo(f *bef.File) *Info {
	info := &Info{newOverview(f), make([]InfoFunction, len(f.Functions)), f}
	for i := range f.Functions {
		info.Functions[i].fill(f, &f.Functions[i])
		info.Functions[i].KernelCount = f.Functions[i].KernelCount()
	}
	return info
}

// View implements doc.Report.
func (r *Info) View(p doc.Page) {
	r.view(p)
	p.Table(doc.Columns[InfoFunction]{
		doc.Int("#", func(fn *InfoFunction) int { return int(fn.Index) }),
		doc.Cell("function", func(t *doc.Text, fn *InfoFunction) { writeFunction(t, r.file, fn.Index) }),
		doc.Words("kind", doc.Plain, func(fn *InfoFunction) string { return fn.Kind }),
		doc.Int("kernels", func(fn *InfoFunction) int { return fn.KernelCount }),
		doc.Cell("signature", func(t *doc.Text, fn *InfoFunction) {
			writeSignature(t, r.file, r.file.Function(fn.Index))
		}),
	}.Table(doc.ListOf(r.Functions)))
}
