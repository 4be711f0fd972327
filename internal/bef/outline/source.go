package outline

import (
	"fmt"
	"sync"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/render/doc"
)

// source implements diff.Source.
type source struct {
	f     *bef.File
	model *tensorflow.Model
	debug bool
	// exactKeys says that each op_key is compared by its number.
	exactKeys bool

	oneDevice func() bool // in both files
	owners    func() flow.Owners
	firstUses func() []use // by attribute
}

// use is a place where a kernel has an attribute.
type use struct {
	fn       *bef.Function
	kernel   bef.KernelIndex
	position int
}

func newSource(f *bef.File, debug bool) *source {
	s := &source{f: f, model: tensorflow.Of(f), debug: debug}
	s.owners = sync.OnceValue(func() flow.Owners {
		owners, _ := flow.OwnersOf(f) // regions are compared one by one, however they nest
		return owners
	})
	s.firstUses = sync.OnceValue(s.findFirstUses)
	return s
}

func (s *source) findFirstUses() []use {
	uses := make([]use, len(s.f.Attributes))
	for i := range s.f.Functions {
		fn := &s.f.Functions[i]
		for k := range fn.Kernels {
			for position, offset := range fn.Kernels[k].Attributes().All {
				if index, ok := s.f.AttributeIndex(offset); ok && uses[index].fn == nil {
					uses[index] = use{fn, bef.KernelIndex(k), position}
				}
			}
		}
	}
	return uses
}

func (s *source) firstKernelItem() int { return len(s.f.Functions) + len(s.f.Attributes) }
func (s *source) versionItem() int     { return s.firstKernelItem() + len(s.f.KernelNames) }

func (s *source) attribute(item int) attribute {
	return attribute{s.model, &s.f.Attributes[item-len(s.f.Functions)]}
}

func (s *source) kernelCount() int {
	n := 0
	for i := range s.f.Functions {
		n += s.f.Functions[i].KernelCount()
	}
	return n
}

func (s *source) Totals() diff.Figures {
	return diff.Figures{
		Functions: doc.Some(len(s.f.Functions)), Kernels: doc.Some(s.kernelCount()),
		Attributes: doc.Some(len(s.f.Attributes)), Size: doc.Some(len(s.f.Data)),
	}
}

func (s *source) Describe(item int) diff.Side {
	switch {
	case item < len(s.f.Functions):
		fn := &s.f.Functions[item]
		figures := diff.Figures{
			Kernels: doc.Some(fn.KernelCount()), Registers: doc.Some(len(fn.Registers)),
			Size: doc.Some(fn.Spans.Body().Len()),
		}
		return diff.Side{
			Name: s.functionName(fn), ID: doc.Some(uint32(item)), Offset: fn.Spans.Entry().Start, Figures: figures,
		}
	case item < s.firstKernelItem():
		span := s.attribute(item).Span
		name, place := s.attributeNames(item)
		return diff.Side{
			Name: name, Place: place, Offset: span.Start, Figures: diff.Figures{Size: doc.Some(span.Len())},
		}
	case item < s.versionItem():
		name := s.f.KernelNames[item-s.firstKernelItem()]
		return diff.Side{Name: name.Text, Offset: name.Span().Start}
	}
	return diff.Side{Name: "BEF", Offset: len(bef.Magic)}
}

// longestName is where a name is cut when it is only part of another.
const longestName = 200

// functionName places a region in the function that it is written in.
func (s *source) functionName(fn *bef.Function) string {
	if fn.Name.Text != "" {
		return fn.Name.Text
	}
	outer, owners := fn, s.owners()
	for depth := 0; owners.Owned(outer.Index) && depth < bef.MaxRegionDepth; depth++ {
		outer = s.f.Function(owners[outer.Index].Function)
	}
	if outer.Name.Text == "" {
		return fmt.Sprintf("region #%d", fn.Index)
	}
	return fmt.Sprintf("region #%d of %s", fn.Index, diff.Shorten(outer.Name.Text, longestName))
}

// attributeNames names an attribute after the first kernel that has it. The name
// holds only what the file stores, since scripts rely on it. The place also draws
// on known kernels and TensorFlow's nodes.
func (s *source) attributeNames(item int) (name, place string) {
	u := s.firstUses()[item-len(s.f.Functions)]
	site := tensorflow.Site{Function: u.fn, Index: u.kernel}
	stored, isStored := s.f.StoredAttributeName(site.Kernel(), u.position)
	if !isStored {
		stored = fmt.Sprintf("attribute %d", u.position)
	}
	known, isKnown := s.f.AttributeName(u.fn, site.Kernel(), u.position)
	if !isKnown {
		known = stored
	}
	kernel := s.model.KernelName(site) + " in " + diff.Shorten(s.functionName(u.fn), longestName)
	owner := kernel
	if label := s.model.Label(site); label.Name != "" {
		owner = nodeName(label)
	}
	return stored + " of " + kernel, known + " of " + owner
}

// Tree returns nothing: a function's kernels do not nest, and its regions are
// items of their own.
func (s *source) Tree(int) []diff.Branch { return nil }

func (s *source) Spell(t *doc.Text, item, line, _ int) {
	switch {
	case item < len(s.f.Functions):
		s.spellFunction(t, &s.f.Functions[item], line)
	case item < s.firstKernelItem():
		s.attribute(item).spell(t)
	case item < s.versionItem():
		t.Plain(s.Describe(item).Name)
	default:
		t.Int(doc.Plain, s.f.Version)
	}
}

func (s *source) spellFunction(t *doc.Text, fn *bef.Function, line int) {
	switch {
	case line == 0:
		t.Plain(fn.Kind.String()).Plain(" ").Plain(fn.Name.Text)
		list(t, "(", fn.Arguments, ")", func(i int, typ bef.TypeIndex) {
			t.Ref(doc.Plain, "r", uint32(i)).Plain(": ").Plain(s.f.TypeName(typ))
		})
		list(t, " -> (", fn.Results, ")", func(_ int, typ bef.TypeIndex) { t.Plain(s.f.TypeName(typ)) })
	case line < len(fn.Kernels):
		s.spellKernel(t, tensorflow.Site{Function: fn, Index: bef.KernelIndex(line)})
	default:
		list(t.Plain("return"), " ", fn.ResultRegisters, "", func(_ int, r bef.RegisterIndex) {
			t.Ref(doc.Plain, "r", uint32(r))
		})
		return
	}
	if location := locationOf(fn, line); s.debug && s.f.HasLocation(location) {
		t.Buf = mlir.AppendLocation(append(t.Buf, ' '), s.f, location)
	}
}

func (s *source) spellKernel(t *doc.Text, site tensorflow.Site) {
	fn, k := site.Function, site.Kernel()
	label := s.model.Label(site)
	if label.Name != "" {
		t.Plain(nodeName(label)).Plain(": ")
	}
	list(t, "", k.Results().AppendTo(nil), " = ", func(_ int, r bef.RegisterIndex) {
		t.Ref(doc.Plain, "r", uint32(r))
		if s.debug && fn.HasRegister(r) && fn.Registers[r].Type != bef.NoType {
			t.Plain(": ").Plain(s.f.TypeName(fn.Registers[r].Type))
		}
	})
	t.Plain(s.f.KernelName(k.Code()))
	list(t, " ", k.Arguments().AppendTo(nil), "", func(_ int, r bef.RegisterIndex) { t.Ref(doc.Plain, "r", uint32(r)) })
	var shown []int
	for position, offset := range k.Attributes().All {
		if name, _ := s.f.AttributeName(fn, k, position); !s.hidden(site, label, name, s.f.Attribute(offset)) {
			shown = append(shown, position)
		}
	}
	list(t, " {", shown, "}", func(_, position int) {
		offset := k.Attributes().At(position)
		if name, ok := s.f.AttributeName(fn, k, position); ok {
			t.Plain(name).Plain(" = ")
		}
		if a := s.f.Attribute(offset); a != nil {
			attribute{s.model, a}.spell(t)
		} else {
			t.Ref(doc.Plain, "bad offset ", uint32(offset))
		}
	})
	list(t, " [", k.Functions().AppendTo(nil), "]", func(_ int, index bef.FunctionIndex) {
		if callee := s.f.Function(index); callee != nil && callee.Name.Text != "" {
			t.Plain("@").Plain(callee.Name.Text)
		} else {
			t.Ref(doc.Plain, "#", uint32(index))
		}
	})
	t.Ref(doc.Plain, "  stream ", k.Stream)
}

// list appends elements with commas between them, and nothing if there are none.
func list[T any](t *doc.Text, before string, elements []T, after string, write func(int, T)) {
	for i, element := range elements {
		t.Plain(before)
		write(i, element)
		before = ", "
	}
	if len(elements) > 0 {
		t.Plain(after)
	}
}
