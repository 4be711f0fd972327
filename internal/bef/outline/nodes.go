package outline

import (
	"fmt"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/diff"
)

// opKey says whether a kernel's op_key only ties it to others of the file. Keys
// count through the whole file, so one new op shifts all the later ones, and
// their numbers matter only to another file. It returns the key's position.
func (s *source) opKey(site tensorflow.Site) (position int, key tensorflow.Entry, local bool) {
	m := s.model
	role := m.Role(site)
	if s.exactKeys || role != tensorflow.Executes && role != tensorflow.Creates {
		return 0, key, false
	}
	key, ok := m.Entry(site)
	if !ok || m.Tables().Creators[key] == nil || len(m.Tables().Executors) == 0 {
		return 0, key, false
	}
	for m.Form(site).Attributes[position].Name != "op_key" {
		position++
	}
	return position, key, true
}

// misfitOps counts the kernels that create or execute an op, but fit no known form.
func (s *source) misfitOps() (n int) {
	for site := range s.model.Playing(tensorflow.Executes, tensorflow.Creates) {
		if s.model.Form(site) == nil {
			n++
		}
	}
	return n
}

// addOpKey stands in for the number of a key with what it leads to, as far as
// the kernel does not say the same itself.
func (b *builder) addOpKey(site tensorflow.Site, key tensorflow.Entry) {
	m := b.model
	creator := m.Tables().Creators[key][0]
	if m.Role(site) == tensorflow.Creates {
		b.shape = b.shape.Flag(site == creator)
		return
	}
	for _, part := range append(tensorflow.OpParts(), "node_def") {
		created := b.f.AttributeNamed(creator.Function, creator.Kernel(), part)
		if created != nil && created != b.f.AttributeNamed(site.Function, site.Kernel(), part) {
			index, _ := b.f.AttributeIndex(created.Offset)
			b.refs = append(b.refs, diff.ToItem(len(b.f.Functions)+int(index)))
		}
	}
}

// A nodeSlot is an attribute of a node, by names that hold in both files.
type nodeSlot struct{ function, node, kernel, attribute string }

// nodeSlots yields the attribute, as an item, in each slot of the named nodes.
func (s *source) nodeSlots(yield func(nodeUse) bool) {
	m := s.model
	for site := range m.Sites {
		label := m.Label(site)
		if label.Name == "" {
			continue
		}
		for position, offset := range site.Kernel().Attributes().All {
			name, named := s.f.AttributeName(site.Function, site.Kernel(), position)
			index, exists := s.f.AttributeIndex(offset)
			slot := nodeSlot{site.Function.Name.Text, label.Name, m.KernelName(site), name}
			if named && exists && name != "op_key" && !yield(nodeUse{slot, label, len(s.f.Functions) + int(index)}) {
				return
			}
		}
	}
}

type nodeUse struct {
	slot  nodeSlot
	label tensorflow.Label
	item  int
}

// maxContrastExpansion bounds the bytes of the values that nodeEdits names, as a
// multiple of both files, since one large value may give way to many.
const maxContrastExpansion = 16

// nodeEdits names each pair of an old and a new attribute after the node in which
// one took the other's place. Other nodes may share either, so the first user will not do.
func nodeEdits(older, newer *source) map[[2]int]string {
	if !older.model.Present || !newer.model.Present {
		return nil
	}
	olds := map[nodeSlot][]nodeUse{}
	for u := range older.nodeSlots {
		olds[u.slot] = append(olds[u.slot], u)
	}
	names, others := map[[2]int]string{}, map[[2]int]int{}
	budget := maxContrastExpansion * (len(older.f.Data) + len(newer.f.Data))
	for u := range newer.nodeSlots {
		if len(olds[u.slot]) == 0 {
			continue
		}
		was := olds[u.slot][0]
		olds[u.slot] = olds[u.slot][1:]
		pair := [2]int{was.item, u.item}
		if names[pair] != "" {
			others[pair]++
			continue
		}
		budget -= older.attribute(was.item).Span.Len() + newer.attribute(u.item).Span.Len()
		if budget >= 0 {
			names[pair] = u.slot.attribute + " of " + nodeName(was.label)
		}
	}
	for pair, n := range others {
		names[pair] += fmt.Sprintf(" and %d more", n)
	}
	return names
}

func nodeName(label tensorflow.Label) string {
	name := diff.Shorten(label.Name, longestName)
	if label.Op == "" {
		return name
	}
	return name + " (" + diff.Shorten(label.Op, longestName) + ")"
}

// hidden reports whether a kernel's line leaves out an attribute that would say nothing.
func (s *source) hidden(site tensorflow.Site, label tensorflow.Label, name string, a *bef.Attribute) bool {
	if !s.model.Present || a == nil || !a.Certain() {
		return false
	}
	switch name {
	case "op_key":
		_, _, local := s.opKey(site)
		return local
	case "op_name":
		return label.Name != "" && a.Type == bef.TypeString && a.Span.Len() <= longestName
	case "op_func_attrs":
		return a.Type == bef.TypeEmptyList && s.f.Value(a).Len() == 0
	case "device":
		return a.Type == bef.TypeString && s.oneDevice()
	}
	return false
}

// haveOneDevice reports whether all the kernels that name a device name the same.
func haveOneDevice(sources ...*source) bool {
	devices := map[string]bool{}
	for _, s := range sources {
		for site := range s.model.Sites {
			if s.model.Value(site, "device").Type == bef.TypeString {
				devices[s.model.Text(site, "device")] = true
			}
		}
	}
	return len(devices) == 1
}
