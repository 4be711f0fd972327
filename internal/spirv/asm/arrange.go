package asm

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Arrangement is where spirv-dis puts the blocks of a function. It is not the
// nesting of constructs: it also indents the arms of an unstructured branch, and
// it sees no edges in a block that a debug line follows.
type Arrangement struct {
	// Order is for --reorder-blocks: reverse postorder, then the blocks not reached.
	Order []spirv.BlockIndex
	// Levels is for --nested-indent, by block.
	Levels []int32
}

// link leads to a block, which lies some levels deeper if nothing placed it before.
type link struct {
	to     spirv.BlockIndex
	deeper int32
}

// Arrange walks a function depth first.
func Arrange(m *spirv.Module, f *spirv.Function) Arrangement {
	if f.IsDeclaration() {
		return Arrangement{}
	}
	a := Arrangement{make([]spirv.BlockIndex, 0, len(f.Blocks)), make([]int32, len(f.Blocks))}
	placed, entered := make([]bool, len(f.Blocks)), make([]bool, len(f.Blocks))
	type frame struct {
		block spirv.BlockIndex
		first int // of its links in pending
	}
	var (
		path    []frame
		pending []link
	)
	enter := func(b spirv.BlockIndex) {
		entered[b], placed[b], path = true, true, append(path, frame{b, len(pending)})
		pending = appendLinks(pending, m, f, b)
		for _, l := range slices.Backward(pending[path[len(path)-1].first:]) {
			if !placed[l.to] {
				placed[l.to], a.Levels[l.to] = true, min(a.Levels[b]+l.deeper, maxLevel)
			}
		}
	}
	for enter(0); len(path) > 0; {
		top := path[len(path)-1]
		if len(pending) == top.first {
			a.Order, path = append(a.Order, top.block), path[:len(path)-1]
			continue
		}
		next := pending[len(pending)-1].to
		pending = pending[:len(pending)-1]
		if !entered[next] {
			enter(next)
		}
	}
	slices.Reverse(a.Order)
	for b := range spirv.BlockIndex(len(f.Blocks)) {
		if !entered[b] {
			a.Order = append(a.Order, b)
		}
	}
	return a
}

// Stretch returns a block with whatever stands between it and the next.
func Stretch(f *spirv.Function, b spirv.BlockIndex) spirv.Span {
	span := spirv.Span{Start: f.Blocks[b].Start, End: f.End}
	if int(b)+1 < len(f.Blocks) {
		span.End = f.Blocks[b+1].Start
	} else if f.Terminated {
		span.End-- // OpFunctionEnd is one word
	}
	return span
}

// appendLinks appends what a block leads to, in the order of reading.
func appendLinks(dst []link, m *spirv.Module, f *spirv.Function, b spirv.BlockIndex) []link {
	block := &f.Blocks[b]
	if block.Terminator == 0 || block.End != Stretch(f, b).End {
		return dst
	}
	add := func(label spirv.ID, deeper int32) {
		if to := m.Block(f, label); to != spirv.NoBlock {
			dst = append(dst, link{to, deeper})
		}
	}
	const sameLevel, continueLevel, armLevel = 0, 1, 2
	merge, branch := m.At(block.Merge), m.At(block.Terminator)
	isHeader := block.Merge != 0 && merge.End() == branch.Pos
	if branch.Op() == grammar.OpBranch && !isHeader {
		add(branch.TargetLabel(), sameLevel)
		return dst
	}
	var few [8]spirv.Use
	uses, _ := m.AppendUses(few[:0], branch)
	for _, use := range uses {
		add(use.ID, armLevel) // a condition or a selector is no block
	}
	if isHeader {
		add(merge.ContinueTarget(), continueLevel)
		add(merge.MergeBlock(), sameLevel)
	}
	return dst
}
