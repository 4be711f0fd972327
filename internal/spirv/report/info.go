package report

import (
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/resource"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// Info is the report of the info command.
type Info struct {
	Size             int                      `json:"size" doc:"The size of the module in bytes."`
	Version          string                   `json:"spirv_version" doc:"As in 1.3."`
	BigEndian        bool                     `json:"big_endian"`
	Generator        string                   `json:"generator"`
	GeneratorVersion int                      `json:"generator_version"`
	Bound            uint32                   `json:"bound" doc:"The id bound that the header claims."`
	InstructionCount int                      `json:"instruction_count" doc:"Without the debug instructions."`
	DebugCount       int                      `json:"debug_instruction_count"`
	FunctionCount    int                      `json:"function_count"`
	AddressingModel  doc.Maybe[string]        `json:"addressing_model"`
	MemoryModel      doc.Maybe[string]        `json:"memory_model"`
	SourceLanguage   doc.Maybe[string]        `json:"source_language" doc:"From the first OpSource, as in GLSL 450."`
	Capabilities     []string                 `json:"capabilities" doc:"As declared, without those that they imply."`
	Extensions       []string                 `json:"extensions"`
	Imports          []string                 `json:"imports" doc:"The extended instruction sets."`
	Resources        resource.Counts          `json:"resources" doc:"Those that the module declares."`
	EntryPoints      doc.List[InfoEntryPoint] `json:"entry_points"`
	Functions        doc.List[InfoFunction]   `json:"functions"`

	speller *speller
}

// InfoEntryPoint is one entry point.
type InfoEntryPoint struct {
	Name     string   `json:"name"`
	Model    string   `json:"model"`
	Function spirv.ID `json:"function"`
	Modes    []string `json:"modes" doc:"Its execution modes, as in LocalSize 8 8 1; at most 64."`
	resource.Workgroup
}

// InfoFunction is a function in brief.
type InfoFunction struct {
	Identity
	Size       int `json:"size"`
	BlockCount int `json:"block_count"`
	Traits
}

const (
	// maxModes bounds what many entry points of one function would repeat.
	maxModes = 64
	// maxInfoFunctions keeps the header of a large library on the screen.
	maxInfoFunctions = 30
)

// NewInfo says what a module is.
func NewInfo(m *spirv.Module, constants *specialize.Constants) *Info {
	r := &Info{
		Size: m.Size, Version: m.Version.String(), BigEndian: m.BigEndian, Bound: m.Bound, Extensions: m.Extensions,
		Generator: m.Generator.Name(), GeneratorVersion: m.Generator.Version(), FunctionCount: len(m.Functions),
	}
	if m.MemoryPos != 0 {
		r.AddressingModel, r.MemoryModel = doc.Some(m.Addressing.String()), doc.Some(m.Memory.String())
	}
	for _, c := range m.Capabilities {
		r.Capabilities = append(r.Capabilities, c.String())
	}
	r.speller = spellerOf(m)
	r.read(m)
	r.Resources = resource.Count(m, constants)
	entries := entryModelsOf(m)
	r.Functions = doc.List[InfoFunction]{Len: len(m.Functions), Fill: func(row *InfoFunction, i int) {
		f := &m.Functions[i]
		*row = InfoFunction{identityOf(f), f.Size(), len(f.Blocks), entries.traitsOf(f)}
	}}
	modes := map[spirv.ID][]string{} // many entry points may share a function
	for _, e := range m.EntryPoints {
		if _, known := modes[e.Function]; !known {
			modes[e.Function] = modesOf(m, asm.Raw(m), e.Function)
		}
	}
	r.EntryPoints = doc.List[InfoEntryPoint]{Len: len(m.EntryPoints), Fill: func(row *InfoEntryPoint, i int) {
		e := &m.EntryPoints[i]
		*row = InfoEntryPoint{e.Name, e.Model.String(), e.Function, modes[e.Function], resource.WorkgroupOf(constants, *e)}
	}}
	return r
}

func (r *Info) read(m *spirv.Module) {
	for in := range m.Instructions(m.All()) {
		if m.IsDebug(in) {
			r.DebugCount++
		} else {
			r.InstructionCount++
		}
		switch op := in.Op(); {
		case op == grammar.OpExtInstImport:
			r.Imports = append(r.Imports, in.Name())
		case op == grammar.OpSource && !r.SourceLanguage.Present:
			r.SourceLanguage = doc.Some(in.SourceLanguage().String() + " " + strconv.Itoa(int(in.Version())))
		}
	}
}

func modesOf(m *spirv.Module, printer *asm.Printer, function spirv.ID) []string {
	var spelled []string
	modes := m.Modes(function)
	for _, mode := range modes[:min(len(modes), maxModes)] {
		var t doc.Text
		in := m.At(mode.Pos)
		operands, _ := m.AppendOperands(nil, in)
		for _, o := range operands[min(len(operands), 1):min(len(operands), maxListed)] {
			printer.Operand(t.Sep(" "), in, o)
		}
		spelled = append(spelled, string(t.Buf))
	}
	return spelled
}

// View implements doc.Report.
func (r *Info) View(p doc.Page) {
	t := p.Heading().Plain("SPIR-V "+r.Version).Dot().Size(r.Size).Dot().Count(r.FunctionCount, "function")
	t.Dot().Count(r.InstructionCount, "instruction")
	if r.DebugCount > 0 {
		t.Plain(" and ").Int(doc.Plain, r.DebugCount).Plain(" for debugging")
	}
	if r.BigEndian {
		t.Dot().Plain("big-endian")
	}
	p.Fact("generator").Plain(r.Generator).Plain(", version ").Int(doc.Plain, r.GeneratorVersion)
	p.Fact("id bound").Int(doc.Plain, int(r.Bound))
	fact := func(label string, values ...string) {
		if text := strings.Join(values, ", "); strings.Trim(text, ", ") != "" {
			p.Fact(label).Plain(text)
		}
	}
	fact("source", r.SourceLanguage.Value)
	fact("memory model", r.AddressingModel.Value, r.MemoryModel.Value)
	fact("capabilities", r.Capabilities...)
	fact("extensions", r.Extensions...)
	fact("imports", r.Imports...)
	fact("resources", spellCounts(r.Resources)...)

	p.Gap()
	p.Table(doc.Columns[InfoEntryPoint]{
		doc.Words("entry point", doc.Name, func(e *InfoEntryPoint) string { return prose.Demangle(e.Name) }),
		doc.Words("model", doc.Good, func(e *InfoEntryPoint) string { return e.Model }),
		doc.Cell("function", func(t *doc.Text, e *InfoEntryPoint) { r.speller.writeID(t, e.Function) }),
		doc.Words("workgroup", doc.Plain, func(e *InfoEntryPoint) string { return e.SpellSize() }),
		doc.Cell("modes", r.writeOtherModes),
	}.Table(r.EntryPoints))

	shown := r.Functions
	shown.Len = min(shown.Len, maxInfoFunctions)
	p.Table(doc.Columns[InfoFunction]{
		doc.Cell("function", func(t *doc.Text, f *InfoFunction) { f.Identity.write(t) }),
		doc.Int("size", func(f *InfoFunction) int { return f.Size }),
		doc.Int("blocks", func(f *InfoFunction) int { return f.BlockCount }),
		doc.Cell("notes", func(t *doc.Text, f *InfoFunction) { f.Traits.write(t, ", ") }),
	}.Table(shown))
	if more := r.FunctionCount - shown.Len; more > 0 {
		p.Line().Plain("… and ").Count(more, "more function").Plain(": `binspect spirv functions` lists them all")
	}
}

// writeOtherModes names the ids in an entry point's modes. It leaves out the
// declared size, which need not be the real one.
func (r *Info) writeOtherModes(t *doc.Text, e *InfoEntryPoint) {
	modes := e.Modes
	if strings.Contains(strings.Join(modes, ""), "%") {
		modes = modesOf(r.speller.m, r.speller.names.Printer(), e.Function)
	}
	for _, mode := range modes {
		name, _, _ := strings.Cut(mode, " ")
		isSize := name == grammar.ExecutionModeLocalSize.String() || name == grammar.ExecutionModeLocalSizeId.String()
		if !isSize || !e.Size.Present {
			t.Sep(", ").Plain(mode)
		}
	}
}

func spellCounts(c resource.Counts) []string {
	var counts []string
	add := func(n int, noun string) {
		if n > 0 {
			counts = append(counts, prose.Count(n, noun))
		}
	}
	add(c.Descriptors, "descriptor")
	add(c.PushConstants, "push constant block")
	add(c.Inputs, "input")
	add(c.Outputs, "output")
	add(c.SpecConstants, "specialization constant")
	return counts
}
