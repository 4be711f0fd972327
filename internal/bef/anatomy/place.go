package anatomy

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/render/doc"
)

// A user is the first kernel that has an attribute. The zero value is none.
type user struct {
	function *bef.Function
	kernel   bef.KernelIndex
}

func firstUsers(f *bef.File) []user {
	users := make([]user, len(f.Attributes))
	for i := range f.Functions {
		fn := &f.Functions[i]
		for k := range fn.Kernels {
			for _, offset := range fn.Kernels[k].Attributes().All {
				if a, ok := f.AttributeIndex(offset); ok && users[a].function == nil {
					users[a] = user{fn, bef.KernelIndex(k)}
				}
			}
		}
	}
	return users
}

// writeFunction names a function, as in "main #2" or "region #0".
func (m *model) writeFunction(t *doc.Text, index bef.FunctionIndex) *doc.Text {
	switch fn := m.Function(index); {
	case fn == nil:
		return t.Ref(doc.Plain, "#", uint32(index)).Plain(outOfRange)
	case fn.IsRegion():
		t.Plain("region ")
	case fn.Name.Text != "":
		bytemap.Brief(t, fn.Name.Text).Plain(" ")
	}
	return t.Ref(doc.Plain, "#", uint32(index))
}

// writeHolder names the function or the region that a part is of.
func (m *model) writeHolder(t *doc.Text, p *part) *doc.Text {
	if !m.Functions[p.function].IsRegion() {
		t.Plain("function ")
	}
	return m.writeFunction(t, p.function)
}

func (m *model) kernelName(fn *bef.Function, k bef.KernelIndex) string {
	switch name := m.KernelName(fn.Kernels[k].Code()); {
	case k == 0:
		return "pseudo kernel"
	case fn.Kernels[k].Damaged():
		return "damaged record"
	case name == "":
		return "unnamed kernel"
	default:
		return name
	}
}

// writeKernel names a kernel, as in "k2 tfrt.add.i32".
func (m *model) writeKernel(t *doc.Text, fn *bef.Function, k bef.KernelIndex) *doc.Text {
	return bytemap.Brief(t.Ref(doc.Plain, "k", uint32(k)).Plain(" "), m.kernelName(fn, k))
}

// writeUser names the first use of an attribute, as in "k2 d.const in main #0".
func (m *model) writeUser(t *doc.Text, u user) {
	if u.function == nil {
		t.Plain("unused")
		return
	}
	m.writeKernel(t, u.function, u.kernel)
	if len(m.Functions) > 1 {
		m.writeFunction(t.Plain(" in "), u.function.Index)
	}
}

// heading writes the heading of a part, if it opens something.
func (m *model) heading(t *doc.Text, p *part) {
	switch p.kind {
	case fileHeader:
		t.Plain("header")
	case sectionHeader:
		s := &m.Sections[p.section]
		t.Plain(s.ID.String()).Plain(" section")
		if s.ID.Known() && m.Section(s.ID) != s {
			t.Plain(", which a later one replaces")
		}
	case undecoded:
		t.Plain("undecoded")
	case attribute:
		a := &m.Attributes[p.index]
		m.writeUser(m.writeType(t.Ref(doc.Plain, "attribute @", uint32(a.Offset)).Dot(), a).Dot(), m.users[p.index])
	case bodyStart, attributeNames, registerTypes:
		m.writeHolder(t, p)
	case kernelRecord:
		m.writeKernel(m.writeHolder(t, p).Plain(" > "), &m.Functions[p.function], bef.KernelIndex(p.index))
	}
}

func (m *model) locate(i int) bytemap.Place {
	var place bytemap.Place
	p := &m.parts[i]
	if p.section >= 0 {
		place.Path = append(place.Path, m.Sections[p.section].ID.String()+" section")
	}
	switch {
	case p.kind == attribute:
		var t doc.Text
		m.heading(&t, p)
		place.Path = append(place.Path, string(t.Buf))
		if u := m.users[p.index]; u.function != nil {
			place.Source = m.sourceAt(u.function.Kernels[u.kernel].Location())
		}
	case p.ofFunction():
		place.Path = append(place.Path, string(m.writeHolder(new(doc.Text), p).Buf))
		if p.ofKernel() {
			kernel := m.writeKernel(new(doc.Text), &m.Functions[p.function], bef.KernelIndex(p.index))
			place.Path = append(place.Path, string(kernel.Buf))
		}
		place.Source = m.sourceAt(m.locationOf(p))
	}
	return place
}

// locationOf returns the location of a part's kernel, or else of its function.
func (m *model) locationOf(p *part) bef.LocationOffset {
	fn := &m.Functions[p.function]
	if p.ofKernel() {
		return fn.Kernels[p.index].Location()
	}
	return fn.Location
}

func (m *model) sourceAt(offset bef.LocationOffset) doc.Maybe[doc.Source] {
	node, ok := m.FirstLine(offset, bef.MaxLocationDepth)
	if !ok {
		return doc.Maybe[doc.Source]{}
	}
	file, _ := m.LocationStrings.At(node.Name)
	return doc.Some(doc.Source{File: file, Line: int(node.Line)})
}
