// Package anatomy accounts for every byte of a SPIR-V module: what it means, and
// which part of the module it is spent on.
package anatomy

import (
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Records returns the map of a module that was decoded from data: its
// header, each instruction, and whatever follows the last.
func Records(m *spirv.Module, data []byte) *bytemap.Map {
	names := asm.NamesOf(m)
	d := &describer{m: m, names: names, printer: names.Printer()}
	count := 2 // the header and the tail
	for range m.Instructions(m.All()) {
		count++
	}
	d.starts = make([]uint32, 1, count)
	for in := range m.Instructions(m.All()) {
		d.starts = append(d.starts, uint32(in.Offset()))
	}
	if end := 4 * len(m.Words); 0 < end && end < len(data) {
		d.starts = append(d.starts, uint32(end))
	}
	return &bytemap.Map{Data: data, Starts: d.starts, Describe: d.describe, Locate: d.locate}
}

type describer struct {
	m       *spirv.Module
	names   *asm.Names
	printer *asm.Printer
	starts  []uint32

	demangler prose.Demangler // each block repeats its function's name
}

// instruction returns record i, or none if that is the header or the tail.
func (d *describer) instruction(i int) spirv.Instruction {
	if p := spirv.Pos(d.starts[i] / 4); int(p) < len(d.m.Words) {
		return d.m.At(p)
	}
	return spirv.Instruction{}
}

// tail says what the bytes after the last instruction are.
func tail(m *spirv.Module) bytemap.Kind {
	if m.Padding > 0 {
		return bytemap.Padding
	}
	return bytemap.Undecoded
}

func (d *describer) describe(r *bytemap.Record, i int) {
	switch in := d.instruction(i); {
	case in.Pos != 0:
		d.enter(r, in, d.instruction(i-1))
		d.operands(r, in)
	case i == 0 && len(d.m.Words) > 0:
		d.header(r)
	default:
		r.Name = tail(d.m).String()
		r.Heading.Plain(r.Name)
		r.Field(r.End(), tail(d.m), r.Name)
	}
}

func (d *describer) header(r *bytemap.Record) {
	m, order := d.m, "little-endian"
	if m.BigEndian {
		order = "big-endian"
	}
	r.Name = "header"
	r.Heading.Plain(r.Name)
	r.Field(4, bytemap.Tag, "magic").Plain("SPIR-V, ").Plain(order)
	r.Field(8, bytemap.Number, "version").Plain(m.Version.String())
	r.Field(12, bytemap.Number, "generator").Plain(m.Generator.Name()).
		Plain(", version ").Int(doc.Plain, m.Generator.Version())
	r.Field(16, bytemap.Count, "id bound").Int(doc.Plain, int(m.Bound))
	r.Field(20, bytemap.Number, "schema").Int(doc.Plain, int(m.Schema))
}

// enter notes what holds an instruction, with a heading if it is not what held
// the one before.
func (d *describer) enter(r *bytemap.Record, in, before spirv.Instruction) {
	f := d.m.FunctionAt(in.Pos)
	if f == nil {
		heading := headingOf(d.m, in)
		if before.Pos == 0 || before.Op() == grammar.OpFunctionEnd || heading != headingOf(d.m, before) {
			r.Heading.Plain(heading)
		}
		return
	}
	r.Function = doc.Some(uint32(f.ID))
	if b := f.BlockAt(in.Pos); b != spirv.NoBlock {
		r.Block = doc.Some(uint32(f.Blocks[b].Label))
		if f.Blocks[b].Start == in.Pos {
			d.names.Write(d.function(&r.Heading, f).Plain(" > block "), doc.Plain, f.Blocks[b].Label)
		}
	} else if f.Start == in.Pos {
		d.function(&r.Heading, f)
	}
}

// function appends a function for a heading.
func (d *describer) function(t *doc.Text, f *spirv.Function) *doc.Text {
	return writeFunction(t, d.demangler.Demangle(f.Name), f.ID)
}

func writeFunction(t *doc.Text, name string, id spirv.ID) *doc.Text {
	t.Plain("function ")
	if name != "" {
		bytemap.Brief(t, name).Plain(" ")
	}
	return t.Ref(doc.Plain, "%", uint32(id))
}

var scratch = sync.Pool{New: func() any { return new([16]spirv.Operand) }}

func (d *describer) operands(r *bytemap.Record, in spirv.Instruction) {
	few := scratch.Get().(*[16]spirv.Operand)
	defer scratch.Put(few)
	operands, fit := d.m.AppendOperands(slices.Grow(few[:0], len(in.Words)-1), in)
	r.Name = in.Op().String()
	t := r.Field(in.Offset()+4, bytemap.Tag, r.Name)
	t.Plain("opcode ").Int(doc.Plain, int(in.Op())).Plain(", ").Count(len(in.Words), "word")
	if fit == spirv.FitShort {
		t.Plain(", too few for its operands")
	}
	for _, o := range operands {
		kind, name := fieldOf(o)
		d.operand(r.Field(in.Offset()+4*int(o.End), kind, name), in, o)
	}
}

func fieldOf(o spirv.Operand) (bytemap.Kind, string) {
	name := o.Name
	if name == "" {
		name = o.Kind.String()
	}
	switch {
	case o.Kind == grammar.KindIDResultType:
		return bytemap.Type, "Result Type"
	case o.Kind == grammar.KindIDResult:
		return bytemap.Reference, "Result"
	case o.Kind == grammar.KindRaw:
		return bytemap.Undecoded, "unknown operand"
	case o.Kind == grammar.KindLiteralString:
		return bytemap.Text, name
	case o.Kind.IsID():
		return bytemap.Reference, name
	case o.Kind.Category() == grammar.CategoryLiteral && o.Kind != grammar.KindLiteralExtInstInteger:
		return bytemap.Number, name
	default:
		return bytemap.Tag, name
	}
}

func (d *describer) operand(t *doc.Text, in spirv.Instruction, o spirv.Operand) {
	switch word := in.Words[o.Start]; {
	case o.Kind == grammar.KindLiteralString:
		var start [64]byte
		bytemap.Quote(t, spirv.AppendText(start[:0], in.Words[o.Start:min(int(o.End), int(o.Start)+len(start)/4)]))
	case o.Kind == grammar.KindRaw:
		t.Int(doc.Plain, int(word))
	case o.Kind.IsID():
		// The number is what the bytes say, and the name what it stands for.
		number := len(t.Buf)
		name := len(t.Ref(doc.Plain, "%", word).Buf)
		d.printer.ID(t, spirv.ID(word))
		if string(t.Buf[number:name]) == string(t.Buf[name:]) {
			t.Buf = t.Buf[:name]
		} else {
			spelled := t.Buf[name+1:]
			t.Buf = t.Buf[:name]
			bytemap.Brief(t.Plain(" "), spelled)
		}
	default:
		d.printer.Operand(t, in, o)
	}
}

func (d *describer) locate(i int) bytemap.Place {
	var place bytemap.Place
	in := d.instruction(i)
	if in.Pos == 0 {
		return place
	}
	if f := d.m.FunctionAt(in.Pos); f == nil {
		place.Path = []string{headingOf(d.m, in)}
	} else {
		place.Path = []string{string(writeFunction(new(doc.Text), f.Name, f.ID).Buf)}
		if b := f.BlockAt(in.Pos); b != spirv.NoBlock {
			place.Path = append(place.Path, "block "+f.Blocks[b].Label.String())
		}
	}
	const longest = 200
	var t doc.Text
	asm.Raw(d.m).Instruction(&t, in)
	if len(t.Buf) <= longest {
		place.Summary = string(t.Buf)
	}
	if source := d.m.SourceAt(in.Pos); source.Known {
		place.Source = doc.Some(doc.Source{File: source.File, Line: int(source.Line)})
	}
	return place
}
