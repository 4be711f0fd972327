package report

import (
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/render/doc"
)

// Disassembly is the report of bef dis: the program as MLIR. The preamble and
// the text of each function, one after the other, make up the listing.
type Disassembly struct {
	Preamble  string                    `json:"preamble" doc:"Comments, aliases for large shared values, and compiled modules."`
	Functions doc.List[FunctionListing] `json:"functions" doc:"Regions are inside the text of their functions."`

	file        *bef.File
	locations   bool
	top         []*bef.Function                       // those that get a func.func
	owners      flow.Owners                           // nil if regions cannot be nested
	madeUp      []int32                               // see madeUpSymbols
	types       []string                              // safe to print
	kernelNames []string                              // quoted
	registers   map[bef.FunctionIndex][]bef.TypeIndex // of the functions that take several pieces
	values      *valueTexts                           // an alias is kept in place of its value
}

// FunctionListing is one func.func.
type FunctionListing struct {
	Index bef.FunctionIndex `json:"index"`
	Name  string            `json:"name"`
	Text  doc.Chars         `json:"text"`
}

// NewDisassembly lists some functions, with their regions. If the regions of
// the file cannot be nested, it lists them as functions and also returns why.
func NewDisassembly(f *bef.File, functions []*bef.Function, locations bool) (*Disassembly, error) {
	d := &Disassembly{file: f, locations: locations, madeUp: madeUpSymbols(f), types: listedTypes(f)}
	var err error
	if owners, fault := flow.OwnersOf(f); fault == nil {
		d.owners = owners
	} else {
		err = fault
	}
	for _, name := range f.KernelNames {
		d.kernelNames = append(d.kernelNames, string(mlir.AppendString(nil, name.Text)))
	}
	listed := d.choose(functions)
	d.registers = map[bef.FunctionIndex][]bef.TypeIndex{}
	for _, fn := range d.top {
		if len(fn.Kernels) > kernelsInPart {
			d.registers[fn.Index] = fn.RegisterTypes()
		}
	}
	d.values = newValueTexts(f, false, func(dst []byte, a *bef.Attribute) []byte { return appendListedValue(dst, f, a) })
	d.writePreamble(listed)
	d.Functions = doc.List[FunctionListing]{Len: len(d.top), Fill: func(row *FunctionListing, i int) {
		fn, t := d.top[i], doc.Text{Buf: row.Text[:0]}
		d.write(&t, piece{fn, 0, len(fn.Kernels)})
		*row = FunctionListing{fn.Index, fn.Name.Text, t.Buf}
	}}
	return d, err
}

// choose sets top to the functions that are not inside another of them, and
// returns them with all their regions.
func (d *Disassembly) choose(functions []*bef.Function) (listed []*bef.Function) {
	chosen := make([]bool, len(d.file.Functions))
	for _, fn := range functions {
		chosen[fn.Index] = true
	}
	for i := range d.file.Functions {
		fn, inside := &d.file.Functions[i], false
		for outer := fn.Index; d.owners.Owned(outer) && !inside; {
			outer = d.owners[outer].Function
			inside = chosen[outer]
		}
		if chosen[i] && !inside {
			d.top = append(d.top, fn)
		}
		if chosen[i] || inside {
			listed = append(listed, fn)
		}
	}
	return listed
}

// madeUpSymbols names each function that has no name, or the same as an earlier
// function, which MLIR would refuse. It returns how many underscores follow the
// number in such a name, as in function_7_, or -1 if the function keeps its own.
func madeUpSymbols(f *bef.File) []int32 {
	taken := map[string]bool{}
	for i := range f.Functions {
		if name := f.Functions[i].Name.Text; strings.HasPrefix(name, madeUpPrefix) {
			taken[name] = true
		}
	}
	underscores := make([]int32, len(f.Functions))
	for i, first := range f.FirstOfNames() {
		if f.Functions[i].Name.Text != "" && int(first) == i {
			underscores[i] = -1
			continue
		}
		for taken[madeUpName(i, underscores[i])] {
			underscores[i]++
		}
	}
	return underscores
}

const madeUpPrefix = "function_"

func madeUpName(function int, underscores int32) string {
	return madeUpPrefix + strconv.Itoa(function) + strings.Repeat("_", int(underscores))
}

// writeSymbol writes the name of a function that exists, with the @.
func (d *Disassembly) writeSymbol(t *doc.Text, index bef.FunctionIndex) {
	name, from := d.file.Functions[index].Name.Text, len(t.Buf)
	if d.madeUp[index] >= 0 {
		name = madeUpName(int(index), d.madeUp[index])
	}
	t.Buf = mlir.AppendSymbol(t.Buf, name)
	t.Paint(doc.Name, from)
}

// unknownType stands for a type that the file does not give.
const unknownType = "!bef.unknown"

// listedTypes returns the types as they are stored, since that is MLIR already.
// Text that could spill into the code around it is not, and is quoted.
func listedTypes(f *bef.File) []string {
	types := make([]string, len(f.Types))
	for i, name := range f.Types {
		types[i] = name.Text
		if !mlir.IsOneType(name.Text) {
			types[i] = string(append(mlir.AppendString([]byte(unknownType+"<"), name.Text), '>'))
		}
	}
	return types
}

// appendListedValue wraps what is not certain in an attribute of our own, which
// MLIR accepts and nobody can take for the value.
func appendListedValue(dst []byte, f *bef.File, a *bef.Attribute) []byte {
	switch {
	case a.Certain():
		return mlir.AppendValue(dst, f.Value(a))
	case a.Evidence == bef.Guessed:
		dst = append(mlir.AppendValue(append(dst, "#bef.guess<"...), f.Value(a)), ", "...)
	default:
		dst = append(dst, "#bef.unreadable<"...)
	}
	return append(mlir.AppendHex(append(dst, `bytes = "0x`...), f.Bytes(a.Span)), `">`...)
}

const kernelsInPart = 256

// A piece is some of the kernels of a function. The first piece opens the
// function, and the last closes it.
type piece struct {
	fn       *bef.Function
	from, to int
}

// View implements doc.Report.
func (d *Disassembly) View(p doc.Page) {
	parts, room := [][]piece{nil}, 0 // the first is the preamble
	for _, fn := range d.top {
		for from := 0; from == 0 || from < len(fn.Kernels); from += kernelsInPart {
			if room <= 0 {
				parts, room = append(parts, nil), kernelsInPart
			}
			next := piece{fn, from, min(from+kernelsInPart, len(fn.Kernels))}
			parts[len(parts)-1] = append(parts[len(parts)-1], next)
			room -= next.to - next.from + 1
		}
	}
	p.Listing(doc.Listing{Parts: len(parts), Verbatim: true, Write: func(t *doc.Text, part int) {
		if part == 0 {
			d.copyPreamble(t)
		}
		for _, next := range parts[part] {
			d.write(t, next)
		}
	}})
}
