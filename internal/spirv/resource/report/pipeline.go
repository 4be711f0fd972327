package report

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/resource"
	"github.com/binspect/binspect/internal/spirv/resource/match"
)

// Pipeline is the report of spirv pipeline.
type Pipeline struct {
	Files   []string `json:"files" doc:"In the order given; file is the first."`
	Verdict string   `json:"verdict" doc:"fits, warning or error."`
	finding.Report
	Stages        []PipelineStage `json:"stages" doc:"In the order in which they run."`
	Links         []PipelineLink  `json:"links" doc:"The locations between each stage and the next."`
	Descriptors   []match.Binding `json:"descriptors" doc:"One for each set and binding that a stage uses."`
	PushConstants []match.Range   `json:"push_constants"`

	matched *match.Pipeline
}

// PipelineStage is an entry point in a pipeline.
type PipelineStage struct {
	File     string   `json:"file"`
	Name     string   `json:"name"`
	Model    string   `json:"model"`
	Function spirv.ID `json:"function"`
	resource.Workgroup
}

// PipelineLink is what one stage hands to the next.
type PipelineLink struct {
	From      string             `json:"from" doc:"An execution model."`
	To        string             `json:"to"`
	Locations []PipelineLocation `json:"locations"`
}

// PipelineLocation is an input and the output that it meets.
type PipelineLocation struct {
	Location  uint64              `json:"location" doc:"Of the input, or else of the output."`
	Component uint64              `json:"component"`
	Output    doc.Maybe[spirv.ID] `json:"output" doc:"The variable's id in its stage."`
	Input     doc.Maybe[spirv.ID] `json:"input"`
	Rules     []string            `json:"rules" doc:"Those that it breaks."`
}

// NewPipeline reports on matched stages. Full shows every repeat of a rule.
func NewPipeline(files []string, matched *match.Pipeline, full bool) *Pipeline {
	r := &Pipeline{
		Files: files, Verdict: "fits", Descriptors: matched.Bindings, PushConstants: matched.PushConstants,
		Report: *finding.NewReport(matched.Faults, finding.Options{Sigil: "%", Full: full, Quiet: true}), matched: matched,
	}
	switch {
	case r.ErrorCount > 0:
		r.Verdict = string(finding.Error)
	case r.WarningCount > 0:
		r.Verdict = string(finding.Warning)
	}
	for _, s := range matched.Stages {
		r.Stages = append(r.Stages, PipelineStage{s.File, s.Name, s.Model, s.Function, s.Workgroup})
	}
	for _, l := range matched.Links {
		link := PipelineLink{From: l.From.Model, To: l.To.Model}
		for _, pair := range l.Pairs {
			link.Locations = append(link.Locations, locationOf(pair))
		}
		r.Links = append(r.Links, link)
	}
	return r
}

func locationOf(pair match.Pair) PipelineLocation {
	l := PipelineLocation{Location: pair.Lead().Location.Value, Component: pair.Lead().Component.Value}
	if pair.Output != nil {
		l.Output = doc.Some(pair.Output.ID)
	}
	if pair.Input != nil {
		l.Input = doc.Some(pair.Input.ID)
	}
	for _, mark := range pair.Marks {
		l.Rules = append(l.Rules, mark.Rule.Name)
	}
	return l
}

// View implements doc.Report.
func (r *Pipeline) View(p doc.Page) {
	p.Table(stageColumns.Table(doc.ListOf(r.Stages)))
	r.viewLayout(p)
	graphics := slices.DeleteFunc(slices.Clone(r.matched.Stages), func(s *match.Stage) bool { return !s.IsGraphics() })
	if len(graphics) > 0 {
		viewEnd(p, graphics[0].Model+" input", graphics[0].Inputs)
		for _, link := range r.matched.Links {
			viewLink(p, link)
		}
		last := graphics[len(graphics)-1]
		viewEnd(p, last.Model+" output", last.Outputs)
	}
	r.Report.View(p)
	p.Gap()
	t := p.Line()
	if r.ErrorCount > 0 {
		t.Add(doc.Error, "the stages do not fit")
	} else {
		t.Add(doc.Good, "the stages fit")
	}
	finding.Total(t.Plain(": "), r.ErrorCount, r.WarningCount, nil)
}

var stageColumns = doc.Columns[PipelineStage]{
	doc.Words("stage", doc.Good, func(s *PipelineStage) string { return s.Model }),
	doc.Words("entry point", doc.Name, func(s *PipelineStage) string { return s.Name }),
	doc.Words("file", doc.Plain, func(s *PipelineStage) string { return s.File }),
	doc.Words("workgroup", doc.Plain, func(s *PipelineStage) string { return s.SpellSize() }),
}

// viewEnd shows the locations at one end of the pipeline, which the application serves.
func viewEnd(p doc.Page, title string, variables []resource.Interface) {
	viewInterfaces(p, title, slices.DeleteFunc(slices.Clone(variables), func(v resource.Interface) bool {
		return !v.Location.Present
	}))
}

func (r *Pipeline) viewLayout(p doc.Page) {
	p.Table(bindingColumns.Table(doc.ListOf(r.Descriptors)))
	p.Table(rangeColumns.Table(doc.ListOf(r.PushConstants)))
	for _, b := range r.Descriptors {
		if b.Block != nil {
			viewBlock(p, blockHeading(p, b.Spell(), b.Label, b.Block), b.Block)
		}
	}
	for _, c := range r.PushConstants {
		viewBlock(p, blockHeading(p, r.rangeTitle(c), c.Label, c.Block), c.Block)
	}
}

// rangeTitle names the stages of a range only if there are others to tell it from.
func (r *Pipeline) rangeTitle(c match.Range) string {
	if len(r.PushConstants) == 1 {
		return "push constants"
	}
	return "push constants of " + strings.Join(c.Stages, ", ")
}

var bindingColumns = doc.Columns[match.Binding]{
	doc.Figure("set", func(t *doc.Text, b *match.Binding) { writeMaybe(t, b.Set) }),
	doc.Figure("binding", func(t *doc.Text, b *match.Binding) { writeMaybe(t, b.Binding) }),
	doc.Words("descriptor", doc.Type, func(b *match.Binding) string { return b.DescriptorType.Words() }),
	doc.Cell("name", func(t *doc.Text, b *match.Binding) {
		t.Add(doc.Name, b.Label)
		switch {
		case !b.Count.Present:
			t.Plain("[]")
		case b.Count.Value != 1:
			writeNumber(t.Plain("["), b.Count.Value).Plain("]")
		}
	}),
	doc.Figure("size", func(t *doc.Text, b *match.Binding) {
		if b.Block != nil {
			writeBlockSize(t, b.Block)
		}
	}),
	doc.Words("stages", doc.Plain, func(b *match.Binding) string { return strings.Join(b.Stages, ", ") }),
	doc.Cell("mismatch", func(t *doc.Text, b *match.Binding) { writeMarks(t, b.Marks) }),
	doc.Aside("image", func(t *doc.Text, b *match.Binding) { writeImage(t, b.Descriptors[0]) }),
}

var rangeColumns = doc.Columns[match.Range]{
	doc.Words("push constants", doc.Name, func(r *match.Range) string { return r.Label }),
	doc.Figure("offset", func(t *doc.Text, r *match.Range) { writeNumber(t, r.Offset) }),
	doc.Figure("size", func(t *doc.Text, r *match.Range) { writeNumber(t, r.Size) }),
	doc.Words("stages", doc.Plain, func(r *match.Range) string { return strings.Join(r.Stages, ", ") }),
	doc.Cell("mismatch", func(t *doc.Text, r *match.Range) { writeMarks(t, r.Marks) }),
}

// writeMarks leaves what a fault is to its finding, for these rows have little room.
func writeMarks(t *doc.Text, marks []match.Mark) {
	for _, mark := range marks {
		writeMark(t.Sep(" "), mark)
	}
}

func writeMark(t *doc.Text, mark match.Mark) *doc.Text {
	if mark.Rule.Severity == finding.Error {
		return t.Add(doc.Error, "✗ "+mark.Rule.Name)
	}
	return t.Add(doc.Warning, "! "+mark.Rule.Name)
}
