package report

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

// A kernelLine is a row of the kernel table: a kernel with its attributes, or
// some of its details on a line below it.
type kernelLine struct {
	index  bef.KernelIndex
	kernel *bef.Kernel
	// The details are the attributes and then, if it has no column, the location.
	from, to int
	below    bool
	indented bool
}

func (v *functionView) kernelTable() doc.Table {
	fn := v.fn
	lines, locationColumn := doc.List[kernelLine]{Len: len(fn.Kernels), Fill: v.wholeKernel}, true
	if v.options.Spread {
		spread, fits := v.spread(narrowKernel, false)
		if locationColumn = fits; !fits {
			spread, _ = v.spread(wideKernel, true)
		}
		lines = doc.ListOf(spread)
	}
	return doc.Columns[kernelLine]{
		doc.Cell("#", func(t *doc.Text, l *kernelLine) {
			if !l.below {
				markFault(t, v.findings, l.kernel.Entry, l.kernel.Record())
				writeKernel(t, l.index)
			}
		}),
		doc.Figure("offset", func(t *doc.Text, l *kernelLine) {
			if !l.below {
				t.Offset(fn.Spans.Padding.End + int(l.kernel.Offset))
			}
		}),
		doc.Cell("location", func(t *doc.Text, l *kernelLine) {
			if !l.below && locationColumn {
				writeLocation(t, v.file, l.kernel.Location(), v.options.Full)
			}
		}),
		doc.Figure("stream", func(t *doc.Text, l *kernelLine) { l.writeField(t, l.kernel.Stream) }),
		doc.Figure("args", func(t *doc.Text, l *kernelLine) { l.writeField(t, l.kernel.NumOperands) }),
		doc.Cell("results = kernel(operands) {attributes}", v.writeLine),
	}.Table(lines)
}

func (l *kernelLine) writeField(t *doc.Text, n uint32) {
	if !l.below {
		t.Int(doc.Plain, int(n))
	}
}

func (v *functionView) wholeKernel(line *kernelLine, i int) {
	k := &v.fn.Kernels[i]
	*line = kernelLine{index: bef.KernelIndex(i), kernel: k, to: k.Attributes().Len()}
}

// spread lays the kernels out in lines of a width, with as many details on each
// as fit. It also reports whether that kept nearly all lines within the width.
func (v *functionView) spread(width int, locations bool) (lines []kernelLine, ok bool) {
	var scratch doc.Text
	fits := func(line kernelLine) bool {
		scratch.Reset()
		v.writeLine(&scratch, &line)
		return len(scratch.Buf) <= width
	}
	overlong := 0
	for i := range v.fn.Kernels {
		var line kernelLine
		if v.wholeKernel(&line, i); locations && hasSource(v.file, line.kernel.Location()) {
			line.to++
		}
		details := line.to
		if !fits(line) {
			line.to = 0
		}
		for {
			// The renderer wraps what is too long, and would leave the indent behind.
			if line.indented = line.below; !fits(line) {
				line.indented, overlong = false, overlong+1
			}
			if lines = append(lines, line); line.to == details {
				break
			}
			line.from, line.to, line.below = line.to, line.to+1, true
			for line.to < details && fits(kernelLine{line.index, line.kernel, line.from, line.to + 1, true, true}) {
				line.to++
			}
		}
	}
	return lines, overlong <= len(lines)/10
}

func (v *functionView) writeLine(t *doc.Text, l *kernelLine) {
	attributes := min(l.to, l.kernel.Attributes().Len())
	switch {
	case l.indented:
		v.attributes(t.Plain("  "), l, attributes)
	case l.below:
		v.attributes(t, l, attributes)
	default:
		if v.call(t, l); attributes > 0 {
			v.attributes(t.Plain(" {"), l, attributes)
			t.Plain("}")
		}
	}
	if l.to > attributes {
		if !l.below || l.from < attributes {
			t.Plain(" ")
		}
		writeLocation(t.Add(doc.Dim, "at "), v.file, l.kernel.Location(), v.options.Full)
	}
}

// call writes a kernel as MLIR users expect to read it.
func (v *functionView) call(t *doc.Text, l *kernelLine) {
	k, pseudo := l.kernel, l.index == 0
	for i, r := range k.Results().All {
		if !pseudo || i > 0 { // the pseudo result is no register
			v.register(t.Sep(" "), r)
		}
	}
	writeKernelName(t.Sep(" = "), v.file, k)
	if pseudo || k.Damaged() {
		writeStarted(t, k)
		return
	}
	t.Plain("(")
	for i, r := range k.Arguments().All {
		if i > 0 {
			t.Plain(", ")
		}
		v.register(t, r)
	}
	t.Plain(")")
	for i, callee := range k.Functions().All {
		if i == 0 {
			t.Add(doc.Dim, " calls ")
		} else {
			t.Plain(", ")
		}
		writeFunction(t, v.file, callee)
	}
}

// writeStarted writes the kernels that wait for nothing but the pseudo result.
func writeStarted(t *doc.Text, pseudo *bef.Kernel) {
	for i, users := range pseudo.UsedBy {
		if i == 0 && users.Len() > 0 {
			writeKernels(t.Add(doc.Dim, ", starts "), users.AppendTo(nil))
		}
	}
}

// attributes names each by its offset if the file is stripped.
func (v *functionView) attributes(t *doc.Text, l *kernelLine, end int) {
	f, offsets := v.file, l.kernel.Attributes()
	for i := l.from; i < end; i++ {
		if i > l.from {
			t.Plain(", ")
		}
		index, exists := f.AttributeIndex(offsets.At(i))
		if name, named := f.AttributeName(v.fn, l.kernel, i); named {
			t.Add(doc.Dim, name).Add(doc.Dim, "=")
		} else if exists {
			t.Offset(f.Attributes[index].Span.Start).Add(doc.Dim, "=")
		}
		if exists {
			t.Bytes(attributeStyle(&f.Attributes[index]), v.values[index])
		} else {
			t.Ref(doc.Error, "nothing at offset ", uint32(offsets.At(i)))
		}
	}
}
