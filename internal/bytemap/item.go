package bytemap

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/render/doc"
)

// An Item is some of a file's bytes. Its children, if it has any, add up to it.
type Item struct {
	Name     string            `json:"name"`
	Size     int               `json:"size"`
	Count    int               `json:"count,omitzero" doc:"How many instructions, kernels or values it is."`
	Function doc.Maybe[uint32] `json:"function,omitzero" doc:"The SPIR-V id or BEF index, if it is a function."`
	Offset   doc.Maybe[int]    `json:"offset,omitzero" doc:"Where it starts, if it is one function or value."`
	Children []*Item           `json:"children" doc:"Largest first."`

	named map[string]*Item
}

// Child returns the child of a name, which it adds if there is none.
func (it *Item) Child(name string) *Item {
	child := it.named[name]
	if child == nil {
		if it.named == nil {
			it.named = map[string]*Item{}
		}
		child = it.Append(name)
		it.named[name] = child
	}
	return child
}

// Append adds a child that is apart from any others of its name.
func (it *Item) Append(name string) *Item {
	child := &Item{Name: name}
	it.Children = append(it.Children, child)
	return child
}

// Add counts one more thing of a size. Only an item without children takes bytes
// of its own.
func (it *Item) Add(size int) { it.Size, it.Count = it.Size+size, it.Count+1 }

// settle adds up the sizes, drops what is empty and puts the largest first.
func (it *Item) settle() {
	if len(it.Children) == 0 {
		return
	}
	it.Size, it.named = 0, nil
	for _, child := range it.Children {
		child.settle()
		it.Size += child.Size
	}
	it.Children = slices.DeleteFunc(it.Children, func(child *Item) bool { return child.Size == 0 })
	slices.SortStableFunc(it.Children, func(a, b *Item) int { return cmp.Compare(b.Size, a.Size) })
}

// merge adds the children of another item to those of the same names.
func (it *Item) merge(other *Item) {
	it.Count += other.Count
	if len(other.Children) == 0 {
		it.Size += other.Size
	}
	for _, child := range other.Children {
		it.Child(child.Name).merge(child)
	}
}

// KeepOwn gives a child the bytes of each item that has children too, as when it
// had none in only some of the files merged into it.
func (it *Item) KeepOwn() {
	for _, child := range it.Children {
		child.KeepOwn()
	}
	if it.Size > 0 && len(it.Children) > 0 {
		it.Child(Contents).Size += it.Size
	}
}

// Contents names the child that holds what its parent is about, beside others
// for its padding and the like.
const Contents = "contents"

// largest returns the first n of some items, and one more for all the others.
// It does the same to their children, with the usual limit unless one was chosen.
func (o Options) largest(items []*Item, n int) []*Item {
	if len(items) == n+1 { // one other would save no row
		n++
	}
	kept := make([]*Item, min(len(items), n))
	for i := range kept {
		item := *items[i]
		item.Children = o.largest(item.Children, cmp.Or(o.Top, usualChildren))
		kept[i] = &item
	}
	if rest := items[len(kept):]; len(rest) > 0 {
		others := &Item{Name: strconv.Itoa(len(rest)) + " others"}
		for _, item := range rest {
			others.Size, others.Count = others.Size+item.Size, others.Count+item.Count
		}
		kept = append(kept, others)
	}
	return kept
}
