package spirv

import (
	"iter"
	"slices"
	"sort"

	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// FunctionIndex is a function's place in Module.Functions.
type FunctionIndex int32

// BlockIndex is a block's place in its function's Blocks. The entry block is 0.
type BlockIndex int32

// NoBlock stands for none.
const NoBlock BlockIndex = -1

// Function is an OpFunction and what follows it. Its span takes in its
// OpFunctionEnd; without one it runs to the next function or the module's end.
type Function struct {
	Span
	Index      FunctionIndex
	ID         ID
	ResultType ID
	Type       ID
	Control    grammar.FunctionControl
	firstBlock int32 // in Module.blocks

	Name       string // from OpName, or else from its linkage or an entry point
	Parameters []ID
	Blocks     []Block // in module order

	Linkage    grammar.LinkageType // only if Linked
	Linked     bool                // it has a LinkageAttributes decoration
	Named      bool                // it has a name, be that an empty one
	Terminated bool                // it ends in OpFunctionEnd
}

// IsDeclaration reports whether the function has no body.
func (f *Function) IsDeclaration() bool { return len(f.Blocks) == 0 }

// Block is an OpLabel and what follows it. Its span takes in its terminator;
// without one it runs to the next label or the function's end. Instructions
// between a terminator and the next label are in no block.
type Block struct {
	Span
	Label      ID
	Merge      Pos // of its last OpSelectionMerge or OpLoopMerge, or 0
	Terminator Pos // 0 if it has none
	function   FunctionIndex
}

// FunctionAt returns the function whose span holds p, or nil.
func (m *Module) FunctionAt(p Pos) *Function {
	i := sort.Search(len(m.Functions), func(i int) bool { return m.Functions[i].End > p })
	if i == len(m.Functions) || !m.Functions[i].Contains(p) {
		return nil
	}
	return &m.Functions[i]
}

// BlockAt returns the block whose span holds p, or NoBlock.
func (f *Function) BlockAt(p Pos) BlockIndex {
	i := sort.Search(len(f.Blocks), func(i int) bool { return f.Blocks[i].End > p })
	if i == len(f.Blocks) || !f.Blocks[i].Contains(p) {
		return NoBlock
	}
	return BlockIndex(i)
}

// Variables returns the variables that a function declares, in any block.
func (m *Module) Variables(f *Function) []ID {
	var ids []ID
	for in := range m.Instructions(f.Span) {
		if in.Op().IsVariable() {
			ids = append(ids, in.Result())
		}
	}
	return ids
}

// CallSites returns the places of a function's OpFunctionCalls, and of its
// cooperative-matrix instructions that may take a callback.
func (m *Module) CallSites(f *Function) []Pos {
	first, _ := slices.BinarySearch(m.calls, f.Start)
	end, _ := slices.BinarySearch(m.calls, f.End)
	return m.calls[first:end]
}

// Target is a label that a branch or switch names.
type Target struct {
	Label   ID
	Word    int      // where the label stands in the instruction
	Literal []uint32 // of a switch case, low word first; nil for the default
}

// AppendTargets appends the labels of a terminator in operand order, repeats
// included: true before false, and the default before the cases.
func (m *Module) AppendTargets(dst []Target, in Instruction) []Target {
	first, last := 1, 0
	switch in.Op() {
	case grammar.OpBranch:
		first, last = 1, 1
	case grammar.OpBranchConditional:
		first, last = 2, 3
	case grammar.OpSwitch:
		first, last = 2, 2
	}
	for i := first; i <= last && i < len(in.Words); i++ {
		dst = append(dst, Target{Label: in.ID(i), Word: i})
	}
	if in.Op() == grammar.OpSwitch {
		width := m.TypeOf(in.Selector()).LiteralWords()
		dst = slices.Grow(dst, len(in.Words)/(width+1))
		for i := 3 + width; i < len(in.Words); i += width + 1 {
			dst = append(dst, Target{in.ID(i), i, in.Words[i-width : i]})
		}
	}
	return dst
}

// EachFunction calls do for all functions, several at a time. Each goroutine
// has one S, zero at first, that it passes to all its calls.
func EachFunction[S any](m *Module, do func(scratch *S, f *Function)) {
	const batch = 64 // functions that a goroutine takes at once
	parallel.ForWith((len(m.Functions)+batch-1)/batch, func(scratch *S, b int) {
		for i := b * batch; i < min(len(m.Functions), (b+1)*batch); i++ {
			do(scratch, &m.Functions[i])
		}
	})
}

// FirstDefinition returns the first function that has a body, or nil.
func (m *Module) FirstDefinition() *Function {
	if len(m.blocks) == 0 {
		return nil
	}
	return &m.Functions[m.blocks[0].function]
}

// PhiPairs yields each value of an OpPhi with the parent from which it comes.
func (in Instruction) PhiPairs() iter.Seq2[ID, ID] {
	return func(yield func(value, parent ID) bool) {
		for rest := in.Incoming(); len(rest) >= 2; rest = rest[2:] {
			if !yield(rest[0], rest[1]) {
				return
			}
		}
	}
}
