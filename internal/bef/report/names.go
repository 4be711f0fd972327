// Package report makes what each command shows of a BEF file.
//
// Views call a register r3, a kernel k3 and a function without a name #3.
package report

import (
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

func writeRegister(t *doc.Text, r bef.RegisterIndex) { t.Ref(doc.ID, "r", uint32(r)) }

func writeKernel(t *doc.Text, k bef.KernelIndex) { t.Ref(doc.Plain, "k", uint32(k)) }

// writeKernels writes a list of kernels, with runs shortened as in "k1 k4-k9".
func writeKernels(t *doc.Text, kernels []bef.KernelIndex) {
	for i := 0; i < len(kernels); i++ {
		if i > 0 {
			t.Plain(" ")
		}
		writeKernel(t, kernels[i])
		last := i
		for last+1 < len(kernels) && kernels[last+1] == kernels[last]+1 {
			last++
		}
		if last > i+1 {
			writeKernel(t.Plain("-"), kernels[last])
			i = last
		}
	}
}

// writeKernelName writes what a kernel is a use of.
func writeKernelName(t *doc.Text, f *bef.File, k *bef.Kernel) {
	switch name := f.KernelName(k.Code()); {
	case name != "":
		t.Add(doc.Keyword, name)
	case k.Damaged():
		t.Add(doc.Error, "unreadable record")
	case k.Code() == bef.PseudoCode:
		t.Add(doc.Dim, "pseudo kernel")
	default:
		t.Ref(doc.Error, "unnamed code ", uint32(k.Code()))
	}
}

// writeBriefKernelName leaves out the dialect of a long name.
func writeBriefKernelName(t *doc.Text, f *bef.File, k *bef.Kernel) {
	if name := f.KernelName(k.Code()); len(name) > briefName {
		t.Add(doc.Keyword, name[strings.IndexByte(name, '.')+1:])
	} else {
		writeKernelName(t, f, k)
	}
}

// writeFunction writes a function's name, or its index if it has none.
func writeFunction(t *doc.Text, f *bef.File, index bef.FunctionIndex) {
	switch fn := f.Function(index); {
	case fn == nil:
		t.Ref(doc.Error, "missing #", uint32(index))
	case fn.IsRegion():
		t.Ref(doc.Name, "region #", uint32(index))
	case fn.Name.Text == "":
		t.Ref(doc.Name, "#", uint32(index))
	default:
		t.Add(doc.Name, fn.Name.Text)
	}
}

func writeCallees(t *doc.Text, f *bef.File, k *bef.Kernel) {
	for i, callee := range k.Functions().All {
		if i == 0 {
			t.Add(doc.Dim, " calls ")
		} else {
			t.Plain(", ")
		}
		writeFunction(t, f, callee)
	}
}

// functionHeading starts the heading of a function, as in "main #2 · async".
func functionHeading(p doc.Page, f *bef.File, fn *bef.Function) *doc.Text {
	t := p.Heading()
	writeFunction(t, f, fn.Index)
	if fn.Name.Text != "" {
		t.Ref(doc.Dim, " #", uint32(fn.Index))
	}
	return t.Dot().Plain(fn.Kind.String())
}

func writeType(t *doc.Text, f *bef.File, index bef.TypeIndex) {
	if name := f.TypeName(index); name != "" || index == bef.NoType {
		t.Add(doc.Type, name)
	} else {
		t.Ref(doc.Error, "unnamed type ", uint32(index))
	}
}

func writeSignature(t *doc.Text, f *bef.File, fn *bef.Function) {
	list := func(types []bef.TypeIndex) {
		t.Plain("(")
		for i, index := range types {
			if i > 0 {
				t.Plain(", ")
			}
			writeType(t, f, index)
		}
		t.Plain(")")
	}
	list(fn.Arguments)
	t.Plain(" -> ")
	list(fn.Results)
}

func typeNames(dst []string, f *bef.File, types []bef.TypeIndex) []string {
	for _, index := range types {
		dst = append(dst, f.TypeName(index))
	}
	return dst
}

// useSite is one attribute of one kernel.
type useSite struct {
	function  *bef.Function
	kernel    bef.KernelIndex
	position  int
	attribute bef.AttributeIndex
}

// attributeUses yields each use of an attribute that exists by some functions.
func attributeUses(f *bef.File, functions []*bef.Function) func(func(useSite) bool) {
	return func(yield func(useSite) bool) {
		for _, fn := range functions {
			for k := range fn.Kernels {
				for position, offset := range fn.Kernels[k].Attributes().All {
					index, ok := f.AttributeIndex(offset)
					if ok && !yield(useSite{fn, bef.KernelIndex(k), position, index}) {
						return
					}
				}
			}
		}
	}
}
