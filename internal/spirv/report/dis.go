package report

import (
	"slices"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// DisOptions says what a disassembly holds and how it is laid out.
type DisOptions struct {
	// Functions limits it to some functions, in module order. Nil is the whole module.
	Functions []*spirv.Function

	RawID, Offsets, NoHeader, NoIndent                  bool // as in spirv-dis
	Comment, NestedIndent, ReorderBlocks, HandleUnknown bool // likewise
	Nested, Source, NoDebug                             bool
}

// Disassembly is a module as assembly text.
type Disassembly struct {
	Header       doc.Maybe[DisHeader]     `json:"header" doc:"The module's first five words, or null if the file ends inside them."`
	Instructions doc.List[DisInstruction] `json:"instructions"`

	m        *analysis.Module
	options  DisOptions
	printer  *asm.Printer
	shown    []spirv.Pos
	starts   []int             // of each part of the listing in shown, and then the end
	arranged []asm.Arrangement // by function, if an option needs it
}

// DisHeader is what spirv-dis writes in its opening comment.
type DisHeader struct {
	Version          string `json:"spirv_version"`
	Generator        string `json:"generator"`
	GeneratorVersion int    `json:"generator_version"`
	Bound            uint32 `json:"bound"`
	Schema           uint32 `json:"instruction_schema"`
}

// DisInstruction is one instruction.
type DisInstruction struct {
	Offset   int                   `json:"offset"`
	Size     int                   `json:"size"`
	Opcode   grammar.Op            `json:"opcode"`
	Name     doc.Maybe[string]     `json:"name" doc:"The opcode's name, or null if it is unknown."`
	ID       doc.Maybe[spirv.ID]   `json:"id" doc:"The id that it defines."`
	Type     doc.Maybe[spirv.ID]   `json:"type" doc:"The id of its result type."`
	Operands []DisOperand          `json:"operands" doc:"The operands after the result type and the result."`
	Function doc.Maybe[spirv.ID]   `json:"function"`
	Block    doc.Maybe[spirv.ID]   `json:"block"`
	Source   doc.Maybe[doc.Source] `json:"source"`
	Text     doc.Chars             `json:"text" doc:"The instruction as assembly."`

	text     doc.Text // holds Text, and that of the operands
	operands []spirv.Operand
}

// DisOperand is one operand.
type DisOperand struct {
	Kind string              `json:"kind" doc:"The operand kind in the Khronos grammar, or Raw for a word that it does not explain."`
	Text doc.Chars           `json:"text"`
	ID   doc.Maybe[spirv.ID] `json:"id" doc:"The id that it uses, or null for a literal or an enumerant."`
}

// NewDisassembly returns the disassembly of a module.
func NewDisassembly(m *analysis.Module, options DisOptions) *Disassembly {
	d := &Disassembly{m: m, options: options, printer: asm.Raw(m.Module)}
	if len(m.Words) > 0 {
		d.Header = doc.Some(DisHeader{m.Version.String(), m.Generator.Name(), m.Generator.Version(), m.Bound, m.Schema})
	}
	parallel.For(2, func(i int) {
		if i == 1 {
			d.choose()
			d.divide()
		} else if !options.RawID {
			d.printer = asm.Friendly(m.Module)
		}
	})
	if options.NestedIndent || options.ReorderBlocks {
		d.arranged = make([]asm.Arrangement, len(m.Functions))
		parallel.For(len(d.arranged), func(i int) { d.arranged[i] = asm.Arrange(m.Module, &m.Functions[i]) })
	}
	if options.ReorderBlocks {
		d.reorder()
	}
	d.Instructions = doc.List[DisInstruction]{Len: len(d.shown), Fill: d.fill}
	return d
}

// choose finds the instructions to show.
func (d *Disassembly) choose() {
	spans := []spirv.Span{d.m.All()}
	if d.options.Functions != nil {
		spans = nil
		for _, f := range d.options.Functions {
			spans = append(spans, f.Span)
		}
	}
	var shown []spirv.Pos
	for _, span := range spans {
		const usualSize = 12 // of an instruction, or a little less
		shown = slices.Grow(shown, span.Size()/usualSize)
		for in := range d.m.Instructions(span) {
			shown = append(shown, in.Pos)
		}
	}
	if d.options.NoDebug {
		needed := printedStrings(d.m.Module)
		shown = slices.DeleteFunc(shown, func(pos spirv.Pos) bool {
			in := d.m.At(pos)
			return d.m.IsDebug(in) && !needed[in.Result()]
		})
	}
	d.shown = shown
}

// disPartWords is how much of the module one goroutine takes at a time.
const disPartWords = 2 << 10

func (d *Disassembly) divide() {
	d.starts = []int{0}
	for start := 0; start < len(d.shown); {
		start, _ = slices.BinarySearch(d.shown, d.shown[start]+disPartWords)
		d.starts = append(d.starts, start)
	}
	if len(d.shown) == 0 { // the header still needs a part
		d.starts = append(d.starts, 0)
	}
}

// reorder moves the instructions of each block to where its Arrangement has it.
func (d *Disassembly) reorder() {
	ascending := slices.Clone(d.shown)
	place := func(pos spirv.Pos) int {
		i, _ := slices.BinarySearch(ascending, pos)
		return i
	}
	parallel.For(len(d.arranged), func(i int) {
		f := &d.m.Functions[i]
		if f.IsDeclaration() {
			return
		}
		next := place(f.Blocks[0].Start)
		for _, b := range d.arranged[i].Order {
			span := asm.Stretch(f, b)
			next += copy(d.shown[next:], ascending[place(span.Start):place(span.End)])
		}
	})
}

// printedStrings returns the strings that are more than debug information, such
// as the format of a DebugPrintf.
func printedStrings(m *spirv.Module) map[spirv.ID]bool {
	used := map[spirv.ID]bool{}
	for in := range m.Instructions(m.All()) {
		if set, _, _ := m.ExtInst(in); set.IsNonSemantic() && !set.IsDebugInfo() {
			for _, id := range in.Arguments() {
				if m.Def(id).Op() == grammar.OpString {
					used[id] = true
				}
			}
		}
	}
	return used
}

func (d *Disassembly) fill(row *DisInstruction, i int) {
	in, t := d.m.At(d.shown[i]), &row.text
	row.Offset, row.Size, row.Opcode, row.Name = in.Offset(), 4*len(in.Words), in.Op(), doc.NonZero(in.Op().Info().Name)
	row.ID, row.Type = doc.NonZero(in.Result()), doc.NonZero(in.Type())

	var function, label spirv.ID
	if f := d.m.FunctionAt(in.Pos); f != nil {
		function = f.ID
		if b := f.BlockAt(in.Pos); b != spirv.NoBlock {
			label = f.Blocks[b].Label
		}
	}
	row.Function, row.Block = doc.NonZero(function), doc.NonZero(label)
	row.Source = sourceOf(d.m.SourceAt(in.Pos))

	t.Reset()
	d.printer.Instruction(t, in)
	row.Text, row.Operands = t.Buf, row.Operands[:0]
	row.operands, _ = d.m.AppendOperands(row.operands[:0], in)
	for _, o := range row.operands {
		if o.Kind != grammar.KindIDResult && o.Kind != grammar.KindIDResultType {
			from := len(t.Buf)
			d.printer.Operand(t, in, o)
			id := doc.Maybe[spirv.ID]{Value: in.ID(int(o.Start)), Present: o.Kind.IsID()}
			row.Operands = append(row.Operands, DisOperand{o.Kind.String(), t.Buf[from:], id})
		}
	}
}
