package edit

import (
	"iter"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Function is a function that can be changed.
type Function struct {
	Lines                Code // those before its OpFunction
	ID, ResultType, Type spirv.ID
	Control              grammar.FunctionControl
	Parameters           Code     // with any lines among and after them
	Blocks               []*Block // none in a declaration
	Tail                 Code     // lines between the last block and OpFunctionEnd

	module    *Module
	following Code // what stands between it and the next function
}

// Block is a block that can be changed.
type Block struct {
	Lines Code // those before its label, which move with it
	Label spirv.ID
	Body  Code // from after the label up to and including the terminator
}

const functionWords, labelWords = 5, 2

func (m *Module) loadFunction(source *spirv.Function) *Function {
	f := &Function{ID: source.ID, ResultType: source.ResultType, Type: source.Type, Control: source.Control, module: m}
	start, end := source.Start+functionWords, source.End-1
	if source.IsDeclaration() {
		f.Parameters = m.code(start, end)
		return f
	}
	f.Parameters, start = m.code(start, source.Blocks[0].Start), source.Blocks[0].Start
	blocks := make([]Block, len(source.Blocks))
	f.Blocks = make([]*Block, len(blocks))
	for i, b := range source.Blocks {
		blocks[i] = Block{m.code(start, b.Start), b.Label, m.code(b.Start+labelWords, b.End)}
		f.Blocks[i], start = &blocks[i], b.End
	}
	f.Tail = m.code(start, end)
	return f
}

// pieces yields the function's code in order. A piece is good until the next.
func (f *Function) pieces(yield func(Code) bool) {
	made := Instruction(grammar.OpFunction, f.ResultType, f.ID, spirv.ID(f.Control), f.Type)
	if !yield(f.Lines) || !yield(made) || !yield(f.Parameters) {
		return
	}
	for _, b := range f.Blocks {
		made = append(made[:0], labelWords<<16|uint32(grammar.OpLabel), uint32(b.Label))
		if !yield(b.Lines) || !yield(made) || !yield(b.Body) {
			return
		}
	}
	_ = yield(f.Tail) && yield(append(made[:0], 1<<16|uint32(grammar.OpFunctionEnd)))
}

// Walk says which instructions a walk visits.
type Walk bool

// The line instructions are OpLine, OpNoLine, DebugLine and DebugNoLine.
const (
	WithLines    Walk = true
	WithoutLines Walk = false
)

// Instructions yields the function's instructions, through to its
// OpFunctionEnd. Each is good until the next, and its Pos means nothing.
func (f *Function) Instructions(walk Walk) iter.Seq[spirv.Instruction] {
	return func(yield func(spirv.Instruction) bool) {
		for piece := range f.pieces {
			for in := range piece.All() {
				if (walk == WithLines || !f.module.isLine(in)) && !yield(in) {
					return
				}
			}
		}
	}
}

// AddParameter adds a last parameter. If the function's type has no place for
// it, the function gets one that does. Calls are left as they are.
func (f *Function) AddParameter(id, typ spirv.ID) {
	f.Parameters = append(f.Parameters, Instruction(grammar.OpFunctionParameter, typ, id)...)
	signature := Instruction(grammar.OpTypeFunction, 0, f.ResultType)
	for in := range f.Parameters.All() {
		if in.Op() == grammar.OpFunctionParameter {
			signature = append(signature, uint32(in.Type()))
		}
	}
	if len(signature) > len(f.module.decoded.Def(f.Type).Words) {
		f.Type = f.module.intern(signature.with())
	}
}

// FindBlock returns the block with this label, or nil.
func (f *Function) FindBlock(label spirv.ID) *Block {
	for _, b := range f.Blocks {
		if b.Label == label {
			return b
		}
	}
	return nil
}

// AddBlock adds a last block.
func (f *Function) AddBlock(b *Block) { f.Blocks = append(f.Blocks, b) }

// InsertBlockAfter adds b right after one of the function's blocks.
func (f *Function) InsertBlockAfter(b, after *Block) {
	f.Blocks = slices.Insert(f.Blocks, slices.Index(f.Blocks, after)+1, b)
}

// MoveBlockAfter puts one of the function's blocks right after another.
func (f *Function) MoveBlockAfter(b, after *Block) {
	f.RemoveBlocks(func(other *Block) bool { return other == b })
	f.InsertBlockAfter(b, after)
}

// RemoveBlocks removes the blocks for which remove is true.
func (f *Function) RemoveBlocks(remove func(*Block) bool) {
	f.Blocks = slices.DeleteFunc(f.Blocks, remove)
}

// Renaming maps the ids of an original to those of its copy.
type Renaming map[spirv.ID]spirv.ID

// Of returns the copy's id, which for all that was not copied is the same.
func (r Renaming) Of(id spirv.ID) spirv.ID {
	if renamed, ok := r[id]; ok {
		return renamed
	}
	return id
}

// Clone returns a copy in which every id that the function defines is a fresh
// one, and adds those ids to the renaming. The copy is not yet in the module.
func (f *Function) Clone(r Renaming) *Function {
	m := f.module
	for in := range f.Instructions(WithLines) {
		if id := in.Result(); id != 0 && r[id] == 0 {
			r[id] = m.NewID()
		}
	}
	renamed := func(c Code) Code {
		c.rewrite(func(dst Code, in spirv.Instruction) Code { return m.appendRenamed(dst, in, r.Of) })
		return c
	}
	clone := &Function{
		Lines: f.Lines, ID: r[f.ID], ResultType: f.ResultType, Type: f.Type, Control: f.Control,
		Tail: renamed(f.Tail), module: m,
	}
	for in := range f.Parameters.All() {
		if in.Op() == grammar.OpFunctionParameter {
			clone.AddParameter(r[in.Result()], in.Type())
		} else {
			clone.Parameters = m.appendRenamed(clone.Parameters, in, r.Of)
		}
	}
	for _, b := range f.Blocks {
		clone.AddBlock(&Block{renamed(b.Lines), r[b.Label], renamed(b.Body)})
	}
	return clone
}

// replaceParents puts the parents in the block's phis through replace, and drops
// those for which it returns 0.
func (b *Block) replaceParents(replace func(spirv.ID) spirv.ID) {
	b.Body.rewrite(func(dst Code, in spirv.Instruction) Code {
		if in.Op() != grammar.OpPhi {
			return append(dst, in.Words...)
		}
		operands := []spirv.ID{in.Type(), in.Result()}
		for value, old := range in.PhiPairs() {
			if parent := replace(old); parent != 0 {
				operands = append(operands, value, parent)
			}
		}
		return append(dst, Instruction(grammar.OpPhi, operands...)...)
	})
}
