package report

import (
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/render/doc"
)

// A lister writes the body of one function or region.
type lister struct {
	*Disassembly
	t         *doc.Text
	fn        *bef.Function
	registers []bef.TypeIndex
	depth     int    // of its kernels
	prefix    string // of its SSA names
}

func (d *Disassembly) lister(t *doc.Text, fn *bef.Function, depth int, prefix string) lister {
	registers, known := d.registers[fn.Index]
	if !known {
		registers = fn.RegisterTypes()
	}
	return lister{d, t, fn, registers, depth, prefix}
}

func (d *Disassembly) write(t *doc.Text, p piece) {
	l := d.lister(t, p.fn, 1, "%r")
	if p.from == 0 {
		l.open()
	}
	if p.fn.HasBody() {
		l.kernels(p.from, p.to)
		if p.to == len(p.fn.Kernels) {
			l.terminator()
			t.Plain("}")
			l.endAt(p.fn.Location)
		}
	}
}

func (l *lister) open() {
	t, fn := l.t.End(), l.fn
	t.Add(doc.Keyword, "func.func ")
	if !fn.HasBody() {
		t.Plain("private ")
	}
	l.writeSymbol(t, fn.Index)
	l.arguments()
	if len(fn.Results) > 0 {
		l.resultTypes(len(fn.Results), func(i int) string { return l.typeName(fn.Results[i]) })
	}
	switch fn.Kind {
	case bef.Native:
		t.Plain(" attributes {tfrt.native}").End()
	case bef.Sync:
		t.Plain(" attributes {tfrt.sync} {").End()
	default:
		t.Plain(" {").End()
	}
}

// arguments writes the arguments, which are the first registers, with their types.
func (l *lister) arguments() {
	l.t.Plain("(")
	for i, index := range l.fn.Arguments {
		l.comma(i)
		if l.fn.HasBody() {
			l.register(bef.RegisterIndex(i))
			l.t.Plain(": ")
		}
		l.t.Add(doc.Type, l.typeName(index))
	}
	l.t.Plain(")")
}

func (l *lister) comma(position int) {
	if position > 0 {
		l.t.Plain(", ")
	}
}

func (l *lister) register(r bef.RegisterIndex) { l.t.Ref(doc.ID, l.prefix, uint32(r)) }

func (l *lister) typeName(index bef.TypeIndex) string {
	if int(index) >= len(l.types) {
		return unknownType
	}
	return l.types[index]
}

func (l *lister) registerType(r bef.RegisterIndex) string {
	if !l.fn.HasRegister(r) {
		return unknownType
	}
	return l.typeName(l.registers[r])
}

func (l *lister) typeList(n int, name func(i int) string) {
	l.t.Plain("(")
	for i := range n {
		l.comma(i)
		l.t.Add(doc.Type, name(i))
	}
	l.t.Plain(")")
}

// resultTypes leaves out the parentheses around one type, unless it is a
// function type, which starts with its own.
func (l *lister) resultTypes(n int, name func(i int) string) {
	l.t.Plain(" -> ")
	if n == 1 && !strings.HasPrefix(name(0), "(") {
		l.t.Add(doc.Type, name(0))
	} else {
		l.typeList(n, name)
	}
}

// endAt ends a line with its location.
func (l *lister) endAt(offset bef.LocationOffset) {
	t := l.t
	if l.locations && l.file.HasLocation(offset) {
		from := len(t.Buf)
		t.Buf = mlir.AppendLocation(append(t.Buf, ' '), l.file, offset)
		t.Paint(doc.Dim, from)
	}
	t.End()
}

func (l *lister) kernels(from, to int) {
	for i := max(from, 1); i < to; i++ {
		if k := &l.fn.Kernels[i]; !k.Damaged() {
			l.kernel(k)
		}
	}
}

func (l *lister) kernel(k *bef.Kernel) {
	t, operands, results := indent(l.t, l.depth), k.Arguments(), k.Results()
	for i, r := range results.All {
		l.comma(i)
		l.register(r)
	}
	if results.Len() > 0 {
		t.Plain(" = ")
	}
	name := l.file.KernelName(k.Code())
	if name == "" {
		t.Ref(doc.Keyword, `"bef.unknown_kernel_`, uint32(k.Code())).Add(doc.Keyword, `"`)
	} else {
		t.Add(doc.Keyword, l.kernelNames[k.Code()])
	}
	t.Plain("(")
	for i, r := range operands.All {
		l.comma(i)
		l.register(r)
	}
	t.Plain(")")
	l.dictionary(k, name, l.regions(k))
	t.Plain(" : ")
	l.typeList(operands.Len(), func(i int) string { return l.registerType(operands.At(i)) })
	l.resultTypes(results.Len(), func(i int) string { return l.registerType(results.At(i)) })
	l.endAt(k.Location())
}

// regions writes a kernel's regions, and returns the other functions that it
// refers to. The depth of the recursion is within bef.MaxRegionDepth.
func (l *lister) regions(k *bef.Kernel) (references []bef.FunctionIndex) {
	opening := " ({"
	for _, index := range k.Functions().All {
		if !l.owners.Owned(index) {
			references = append(references, index)
			continue
		}
		l.t.Plain(opening).End()
		opening = ", {"
		// MLIR does not let a region reuse a name from around it.
		region := l.lister(l.t, l.file.Function(index), l.depth+1, "%f"+strconv.Itoa(int(index))+"_r")
		if len(region.fn.Arguments) > 0 {
			indent(l.t, l.depth).Plain("^bb0")
			region.arguments()
			l.t.Plain(":").End()
		}
		region.kernels(0, len(region.fn.Kernels))
		region.terminator()
		indent(l.t, l.depth).Plain("}")
	}
	if len(references) < k.Functions().Len() {
		l.t.Plain(")")
	}
	return references
}

// terminator writes the return, which the file keeps only as a list of registers.
func (l *lister) terminator() {
	t, results := l.t, l.fn.ResultRegisters
	if damage := l.fn.Damage; damage != nil {
		from := len(indent(t, l.depth).Buf)
		t.Buf = mlir.AppendString(append(t.Buf, "// incomplete: "...), damage.Cause)
		t.Paint(doc.Error, from).End()
	}
	indent(t, l.depth).Add(doc.Keyword, `"tfrt.return"`).Plain("(")
	for i, r := range results {
		l.comma(i)
		l.register(r)
	}
	t.Plain(") : ")
	l.typeList(len(results), func(i int) string { return l.registerType(results[i]) })
	t.Plain(" -> ()").End()
}
