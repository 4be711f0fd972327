package report

import (
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/render/doc"
)

// dictionary writes a kernel's attributes, then its references to functions.
func (l *lister) dictionary(k *bef.Kernel, kernel string, references []bef.FunctionIndex) {
	f, t, offsets := l.file, l.t, k.Attributes()
	if offsets.Len()+len(references) == 0 {
		return
	}
	t.Plain(" {")
	// MLIR refuses a name twice. There can be none while the names ascend.
	var first map[string]int
	previous, prefix := "", "attr"
	for i, offset := range offsets.All {
		l.comma(i)
		name, named := f.AttributeName(l.fn, k, i)
		if named && name <= previous && first == nil {
			first, prefix = l.firstPositions(k), l.unusedPrefix(k, prefix)
		}
		previous = name
		firstOfName := first == nil || first[name] == i
		if name != "" && firstOfName {
			t.Buf = mlir.AppendName(t.Buf, name)
		} else {
			l.numbered(prefix, i, offsets.Len())
		}
		t.Plain(" = ")
		if index, ok := f.AttributeIndex(offset); ok {
			l.values.write(t, index)
		} else {
			t.Ref(doc.Error, "#bef.unreadable<offset = ", uint32(offset)).Add(doc.Error, ">")
		}
	}
	if len(references) > 0 {
		l.comma(offsets.Len())
		l.references(k, kernel, references)
	}
	t.Plain("}")
}

// firstPositions says which of a kernel's attributes is the first of each name.
func (l *lister) firstPositions(k *bef.Kernel) map[string]int {
	first := map[string]int{}
	for i := k.Attributes().Len() - 1; i >= 0; i-- {
		name, _ := l.file.AttributeName(l.fn, k, i)
		first[name] = i
	}
	return first
}

// numbered writes a made-up name. The writer stores attributes in order of
// name, so the numbers have leading zeros to keep the order.
func (l *lister) numbered(prefix string, i, n int) {
	l.t.Plain(prefix)
	for width := 10; width < n; width *= 10 {
		if i < width {
			l.t.Plain("0")
		}
	}
	l.t.Int(doc.Plain, i)
}

func (l *lister) references(k *bef.Kernel, kernel string, references []bef.FunctionIndex) {
	t := l.t
	if kernel == "tfrt.case" && !l.hasAttribute(k, "branches") {
		t.Plain("branches = [")
		for i, index := range references {
			l.comma(i)
			l.symbol(index)
		}
		t.Plain("]")
		return
	}
	names, prefix := bef.ReferenceNames(kernel), l.unusedPrefix(k, "fn")
	for _, name := range names {
		if l.hasAttribute(k, name) {
			names = nil
		}
	}
	for i, index := range references {
		l.comma(i)
		if len(names) == len(references) {
			t.Plain(names[i])
		} else {
			l.numbered(prefix, i, len(references))
		}
		t.Plain(" = ")
		l.symbol(index)
	}
}

func (l *lister) hasAttribute(k *bef.Kernel, name string) bool {
	for i := range k.Attributes().Len() {
		if other, _ := l.file.AttributeName(l.fn, k, i); other == name {
			return true
		}
	}
	return false
}

// unusedPrefix adds underscores to a prefix until numbering it cannot give the
// name of one of the kernel's attributes.
func (l *lister) unusedPrefix(k *bef.Kernel, prefix string) string {
	taken := map[int]bool{}
	for i := range k.Attributes().Len() {
		name, _ := l.file.AttributeName(l.fn, k, i)
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			taken[len(rest)-len(strings.TrimLeft(rest, "_"))] = true
		}
	}
	underscores := 0
	for taken[underscores] {
		underscores++
	}
	return prefix + strings.Repeat("_", underscores)
}

func (l *lister) symbol(index bef.FunctionIndex) {
	if l.file.Function(index) == nil {
		l.t.Add(doc.Error, "@missing_function_"+strconv.Itoa(int(index)))
	} else {
		l.writeSymbol(l.t, index)
	}
}
