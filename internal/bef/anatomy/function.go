package anatomy

import (
	"encoding/binary"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/render/doc"
)

func (d describer) ofFunction(p *part) {
	fn := &d.Functions[p.function]
	d.Function = doc.Some(uint32(fn.Index))
	if p.ofKernel() {
		d.Kernel = doc.Some(p.index)
	}
	switch p.kind {
	case indexEntry:
		d.indexEntry(fn)
	case bodyStart:
		d.locationOffset(d.vbr(bytemap.Reference, "location"))
		d.number(bytemap.Count, "register count")
		for r := range fn.PseudoResult() {
			t, users := d.vbr(bytemap.Count, "user count")
			t.Ref(doc.Plain, "r", uint32(r)).Ref(doc.Plain, ": ", users)
		}
		if fn.Spans.Kernels().Len() > 0 {
			d.number(bytemap.Count, "kernel count")
		}
	case kernelEntry:
		t, offset := d.vbr(bytemap.Reference, "kernel offset")
		t.Ref(doc.Plain, "k", p.index).Ref(doc.Plain, ": ", offset)
		d.number(bytemap.Count, "num_operands")
		d.number(bytemap.Number, "stream")
	case bodyEnd:
		for range fn.ResultRegisters {
			t, r := d.vbr(bytemap.Reference, "returns")
			writeRegister(t, fn, r)
		}
		d.Field(d.End(), bytemap.Padding, "padding")
	case kernelRecord:
		d.kernelRecord(fn, bef.KernelIndex(p.index))
	case location:
		d.location(d.locationOf(p))
	case attributeNames:
		d.attributeNames(fn)
	case registerTypes:
		for r := range d.length("register count") {
			t, index := d.vbr(bytemap.Type, "register type")
			d.typeIndex(t.Ref(doc.Plain, "r", uint32(r)).Plain(": "), index)
		}
	}
}

func (d describer) indexEntry(fn *bef.Function) {
	d.Field(d.Offset()+1, bytemap.Tag, "function").Ref(doc.Plain, "#", uint32(fn.Index)).
		Plain(", ").Plain(fn.Kind.String())
	d.number(bytemap.Reference, "body offset")
	t, name := d.vbr(bytemap.Reference, "name")
	writeString(t, &d.Strings, name)
	for range d.length("argument count") {
		d.typeIndex(d.vbr(bytemap.Type, "argument type"))
	}
	for range d.length("result count") {
		d.typeIndex(d.vbr(bytemap.Type, "result type"))
	}
}

func (d describer) typeIndex(t *doc.Text, index uint32) {
	if int(index) < len(d.Types) {
		bytemap.Brief(t, d.Types[index].Text)
	} else {
		t.Int(doc.Plain, int(index)).Plain(outOfRange)
	}
}

func writeRegister(t *doc.Text, fn *bef.Function, r uint32) {
	t.Ref(doc.Plain, "r", r)
	if !fn.HasRegister(bef.RegisterIndex(r)) {
		t.Plain(outOfRange)
	}
}

func (d describer) attributeNames(fn *bef.Function) {
	d.number(bytemap.Count, "kernel count")
	for k := range fn.Kernels {
		for range fn.Kernels[k].Attributes().Len() {
			t, name := d.vbr(bytemap.Reference, "attribute name")
			writeString(t.Ref(doc.Plain, "k", uint32(k)).Plain(": "), &d.Strings, name)
		}
	}
}

// word claims a 32-bit integer, and returns its text and its value.
func (d describer) word(kind bytemap.Kind, name string) (*doc.Text, uint32) {
	value := binary.LittleEndian.Uint32(d.Data[d.Offset():])
	return d.Field(d.Offset()+4, kind, name), value
}

// count claims a 32-bit integer that means itself.
func (d describer) count(kind bytemap.Kind, name string) {
	t, n := d.word(kind, name)
	t.Int(doc.Plain, int(n))
}

func (d describer) kernelRecord(fn *bef.Function, index bef.KernelIndex) {
	k := &fn.Kernels[index]
	d.kernelCode(d.word(bytemap.Tag, "kernel code"))
	d.locationOffset(d.word(bytemap.Reference, "location"))
	for _, name := range [...]string{"argument count", "attribute count", "function count", "result count"} {
		d.count(bytemap.Count, name)
	}
	for _, r := range k.Results().All {
		t, n := d.word(bytemap.Count, "used-by count")
		t.Ref(doc.Plain, "r", uint32(r)).Ref(doc.Plain, ": ", n)
	}
	for range k.Arguments().Len() {
		t, r := d.word(bytemap.Reference, "argument")
		writeRegister(t, fn, r)
	}
	for range k.Attributes().Len() {
		d.attributeOffset(d.word(bytemap.Reference, "attribute"))
	}
	for range k.Functions().Len() {
		t, callee := d.word(bytemap.Reference, "function")
		d.writeFunction(t, bef.FunctionIndex(callee))
	}
	for i := range k.Results().Len() {
		t, r := d.word(bytemap.Reference, "result")
		if index == 0 && i == 0 {
			t.Ref(doc.Plain, "r", r).Plain(", the pseudo result")
		} else {
			writeRegister(t, fn, r)
		}
	}
	for i, users := range k.UsedBy {
		for range users.Len() {
			t, user := d.word(bytemap.Reference, "used by")
			t.Ref(doc.Plain, "r", uint32(k.Results().At(i))).Ref(doc.Plain, ": k", user)
			if int(user) >= len(fn.Kernels) {
				t.Plain(outOfRange)
			}
		}
	}
}

func (d describer) kernelCode(t *doc.Text, code uint32) {
	switch {
	case bef.KernelCode(code) == bef.PseudoCode:
		t.Plain("pseudo kernel")
	case int(code) < len(d.KernelNames):
		bytemap.Brief(t.Int(doc.Plain, int(code)).Plain(" "), d.KernelNames[code].Text)
	default:
		t.Int(doc.Plain, int(code)).Plain(outOfRange)
	}
}

func (d describer) locationOffset(t *doc.Text, offset uint32) {
	if s := d.Section(bef.SectionLocations); s == nil || int(offset) >= s.Size {
		t.Plain("none")
		return
	}
	t.Ref(doc.Plain, "@", offset)
	if source := d.sourceAt(bef.LocationOffset(offset)); source.Present {
		bytemap.Brief(t.Plain(" "), source.Value.File).Plain(":").Int(doc.Plain, source.Value.Line)
	}
}

var locationKinds = [...]string{"unknown", "file, line and column", "name", "call site", "fused"}

func (d describer) location(offset bef.LocationOffset) {
	for l := d.Location(offset); l.More(); {
		node := l.Next()
		d.Field(node.Start+1, bytemap.Tag, "location").Plain(locationKinds[node.Kind])
		if node.HasName() {
			t, name := d.vbr(bytemap.Reference, "name")
			writeString(t, &d.LocationStrings, name)
		}
		switch node.Kind {
		case bef.LocationFile:
			d.number(bytemap.Number, "line")
			d.number(bytemap.Number, "column")
		case bef.LocationFused:
			d.number(bytemap.Count, "count")
		}
	}
}
