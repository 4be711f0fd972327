package report

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

func (v *functionView) writeLine(t *doc.Text, l *kernelLine) {
	attributes := min(int(l.to), l.kernel.Attributes().Len())
	switch {
	case l.node:
		writeFormula(t.Plain(detailIndent), v.graph, v.graph.Node(l.index))
	case l.part.Start > 0:
		v.attributes(t.Plain(partIndent), l, attributes)
	case l.below:
		v.attributes(t.Plain(detailIndent), l, attributes)
	default:
		v.call(t, l)
		if attributes > 0 {
			v.attributes(t.Plain(" {"), l, attributes)
			t.Plain("}")
		}
	}
	if int(l.to) > attributes {
		if !l.below || int(l.from) < attributes {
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
	writeCallees(t, v.file, k)
}

// writeStarted writes the kernels that wait for nothing but the pseudo result.
func writeStarted(t *doc.Text, pseudo *bef.Kernel) {
	for i, users := range pseudo.UsedBy {
		if i == 0 && users.Len() > 0 {
			writeKernels(t.Add(doc.Dim, ", starts "), users.AppendTo(nil))
		}
	}
}

// attributes names each by its offset if it has no other name.
func (v *functionView) attributes(t *doc.Text, l *kernelLine, end int) {
	f, offsets := v.file, l.kernel.Attributes()
	for i := int(l.from); i < end; i++ {
		if i > int(l.from) {
			t.Plain(", ")
		}
		index, exists := f.AttributeIndex(offsets.At(i))
		switch name, named := f.AttributeName(v.fn, l.kernel, i); {
		case l.part.Start > 0:
		case named:
			from := len(t.Buf)
			t.Plain(name).Plain("=").Paint(doc.Dim, from)
		case exists:
			t.Offset(f.Attributes[index].Span.Start).Add(doc.Dim, "=")
		}
		if !exists {
			t.Ref(doc.Error, "nothing at offset ", uint32(offsets.At(i)))
			continue
		}
		if l.part.End > 0 {
			t.Bytes(attributeStyle(&f.Attributes[index]), v.values.kept[index][l.part.Start:l.part.End])
		} else {
			v.values.write(t, index)
		}
	}
}
