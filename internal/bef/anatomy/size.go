package anatomy

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/render/doc"
)

// largeValue is the size from which any attribute gets an item of its own.
const largeValue = 1024

// A sizer builds a size tree.
type sizer struct {
	model
	root *bytemap.Item
}

func newSizer(f *bef.File) *sizer {
	return &sizer{model{File: f, parts: partsOf(f), users: firstUsers(f)}, &bytemap.Item{Name: "BEF"}}
}

// ByPart returns a file's bytes by section, and within those by function and by
// attribute.
func ByPart(f *bef.File) *bytemap.Item {
	s := newSizer(f)
	functions := make([]*bytemap.Item, len(f.Functions))
	for i := range s.parts {
		p := &s.parts[i]
		size := p.span().Len()
		switch p.kind {
		case bodyStart, bodyEnd, kernelEntry, kernelRecord:
			if functions[p.function] == nil {
				functions[p.function] = s.functionItem(p)
			}
			functions[p.function].Size += size
		case attribute:
			s.attributeItem(p).Add(size)
		default:
			s.addPlain(p)
		}
	}
	return s.tree()
}

// addPlain counts a part under its section. A section's header counts as
// overhead of the file, so that a section is as large as its header says.
func (s *sizer) addPlain(p *part) {
	size := p.span().Len()
	switch {
	case p.kind == fileHeader || p.kind == sectionHeader:
		s.root.Child("headers").Size += size
	case p.section < 0:
		s.root.Child(partNames[p.kind]).Size += size
	case p.kind == padding || p.kind == unclaimed || p.kind == undecoded:
		s.sectionItem(p).Child(partNames[p.kind]).Size += size
	default:
		s.sectionItem(p).Child(bytemap.Contents).Size += size
	}
}

func (s *sizer) sectionItem(p *part) *bytemap.Item {
	return s.root.Child(s.Sections[p.section].ID.String())
}

// tree folds each item that has nothing but its contents.
func (s *sizer) tree() *bytemap.Item {
	for _, item := range s.root.Children {
		if len(item.Children) == 1 && item.Children[0].Name == bytemap.Contents {
			item.Size, item.Children = item.Children[0].Size, nil
		}
	}
	return s.root
}

func (s *sizer) functionItem(p *part) *bytemap.Item {
	fn := &s.Functions[p.function]
	name := fn.Name.Text
	if name == "" {
		name = string(s.writeFunction(new(doc.Text), fn.Index).Buf)
	}
	item := s.sectionItem(p).Append(name)
	item.Count, item.Function, item.Offset = fn.KernelCount(), doc.Some(uint32(fn.Index)), doc.Some(fn.Spans.Body().Start)
	return item
}

// attributeItem returns an item of its own for a weight, a compiled unit or
// any large value, and a shared one for the small values of a kind.
func (s *sizer) attributeItem(p *part) *bytemap.Item {
	a := &s.Attributes[p.index]
	var t doc.Text
	switch tensor := largestTensor(s.Value(a)); {
	case tensor.Type == bef.TypeDense:
		t.Buf = mlir.AppendTensorType(t.Buf, tensor)
	case a.Type == bef.TypeUnit || a.Span.Len() >= largeValue:
		s.writeEvidence(&t, a)
	case a.Evidence >= bef.Recovered:
		return s.sectionItem(p).Child(pluralKinds[a.Type.Kind()])
	default:
		return s.sectionItem(p).Child("untyped values")
	}
	s.writeUser(t.Dot(), s.users[p.index])
	item := s.sectionItem(p).Append(string(t.Buf))
	item.Offset = doc.Some(a.Span.Start)
	return item
}

var pluralKinds = [...]string{
	bef.KindScalar: "scalars", bef.KindString: "strings", bef.KindType: "types",
	bef.KindShape: "shapes", bef.KindAggregate: "aggregates", bef.KindArray: "arrays",
}

// largestTensor looks inside aggregates too, which is where TensorFlow puts the
// value of a constant op. It returns the zero Value if there is no tensor.
func largestTensor(v bef.Value) (largest bef.Value) {
	if v.Type == bef.TypeDense {
		return v
	}
	for i := 0; v.Type == bef.TypeAggregate && i < v.Len(); i++ {
		if tensor := largestTensor(v.Element(i)); len(tensor.Bytes) > len(largest.Bytes) {
			largest = tensor
		}
	}
	return largest
}

// ByKernel returns a file's bytes by kernel name: the records, table entries and
// locations of its uses, and the attributes that it is the first to use. What
// belongs to no kernel stays under its section.
func ByKernel(f *bef.File) *bytemap.Item {
	names := model{File: f}
	return byOwner(f, func(root *bytemap.Item, s tensorflow.Site) *bytemap.Item {
		return root.Child(names.kernelName(s.Function, s.Index))
	})
}

// byOwner counts the bytes of each kernel in the item that it is given under a root.
func byOwner(f *bef.File, itemOf func(root *bytemap.Item, s tensorflow.Site) *bytemap.Item) *bytemap.Item {
	s := newSizer(f)
	kernels := &bytemap.Item{} // apart from the sections, whose names a kernel may have
	items := make([][]*bytemap.Item, len(f.Functions))
	for i := range s.parts {
		p := &s.parts[i]
		var owner user
		switch {
		case p.ofKernel():
			owner = user{&f.Functions[p.function], bef.KernelIndex(p.index)}
		case p.kind == attribute:
			owner = s.users[p.index]
		}
		if owner.function == nil {
			s.addPlain(p)
			continue
		}
		if items[owner.function.Index] == nil {
			items[owner.function.Index] = make([]*bytemap.Item, len(owner.function.Kernels))
		}
		item := &items[owner.function.Index][owner.kernel]
		if *item == nil {
			*item = itemOf(kernels, tensorflow.Site{Function: owner.function, Index: owner.kernel})
		}
		(*item).Size += p.span().Len()
		if p.kind == kernelRecord {
			(*item).Count++
		}
	}
	kernels.Name = s.root.Name
	kernels.Append("outside the kernels").Children = s.tree().Children
	return kernels
}
