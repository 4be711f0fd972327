package liveness

import (
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// item is something that can be live.
type item struct {
	id       spirv.ID
	size     int32
	variable bool
	escaped  bool // a pointer to the variable goes where it is not followed
}

// event is what an instruction does to an item. Its bits are the place within
// the function and the action, so that sorting numbers puts events in order.
type event int32

type action uint8

const (
	use     action = iota
	update         // writes a part of a variable
	replace        // defines a value, or writes a whole variable
)

func (e event) place() spirv.Pos { return spirv.Pos(uint32(e) >> 2) }
func (e event) action() action   { return action(e & 3) }

// code is a function as liveness sees it.
type code struct {
	cfg    *flow.CFG
	items  []item
	events graph.Graph[event] // by item, sorted
}

// reader makes a code.
type reader struct {
	*code
	*scratch
	m *spirv.Module
}

// scratch is the room that a function takes only while it is analyzed.
type scratch struct {
	ids      []meaning           // by the place of the definition within the function
	changes  []int               // by place: what an instruction adds to the size of all that is live
	recorded []graph.Edge[event] // from an item
	uses     []spirv.Use
	solver   solver
}

// scratches spare a run over many shaders over 30 bytes of garbage for each word.
var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) reset(words int) {
	s.ids, s.changes = append(s.ids[:0], make([]meaning, words)...), append(s.changes[:0], make([]int, words)...)
	s.recorded = slices.Grow(s.recorded[:0], words)
}

// meaning holds an id's own item and that of the variable into which it points, both counted from 1.
type meaning struct{ value, variable int32 }

func read(c *flow.CFG, sizes *Sizes, s *scratch) *code {
	m, f := c.Module, c.Function
	s.reset(int(f.End - f.Start))
	const wordsPerItem = 5 // or more, in most functions
	r := reader{&code{cfg: c, items: make([]item, 0, (f.End-f.Start)/wordsPerItem)}, s, m}
	for in := range m.Instructions(f.Span) {
		if in.Type() != 0 && m.DefPos(in.Result()) == in.Pos && !m.IsDebug(in) {
			r.declare(in, sizes)
		}
	}
	for _, block := range f.Blocks {
		for in := range m.Instructions(block.Span) {
			if !m.IsDebug(in) {
				r.readInstruction(in)
			}
		}
	}
	r.events = graph.FromEdges(len(r.items), r.recorded)
	for i := range event(len(r.items)) {
		slices.Sort(r.events.Of(i))
	}
	return r.code
}

func (r *reader) declare(in spirv.Instruction, sizes *Sizes) {
	own := &r.ids[in.Pos-r.cfg.Function.Start]
	switch op := in.Op(); {
	case op == grammar.OpFunction, op == grammar.OpUndef:
	case op.IsVariable():
		r.items = append(r.items, item{id: in.Result(), size: int32(sizes.Of(r.m.HeldType(in).ID)), variable: true})
		own.variable = int32(len(r.items))
	default:
		r.items = append(r.items, item{id: in.Result(), size: int32(sizes.Of(in.Type()))})
		own.value = int32(len(r.items))
		own.variable = r.meaningOf(dataflow.BaseOf(r.m, in)).variable
	}
}

func (r *reader) meaningOf(id spirv.ID) meaning {
	if f, pos := r.cfg.Function, r.m.DefPos(id); f.Contains(pos) {
		return r.ids[pos-f.Start]
	}
	return meaning{}
}

func (r *reader) record(item int32, at spirv.Pos, a action) {
	if item != 0 && at != 0 {
		e := event(at-r.cfg.Function.Start)<<2 | event(a)
		r.recorded = append(r.recorded, graph.Edge[event]{From: event(item - 1), To: e})
	}
}

func (r *reader) readInstruction(in spirv.Instruction) {
	f := r.cfg.Function
	own := r.ids[in.Pos-f.Start]
	r.record(own.value, in.Pos, replace)
	if in.Op().IsVariable() && in.Initializer() != 0 {
		r.record(own.variable, in.Pos, replace)
	}
	if in.Op() == grammar.OpPhi {
		for value, parent := range in.PhiPairs() {
			operand := r.meaningOf(value)
			if b := r.m.Block(f, parent); b != spirv.NoBlock {
				r.record(operand.value, f.Blocks[b].Terminator, use)
			}
			if operand.variable != 0 {
				r.items[operand.variable-1].escaped = true
			}
		}
		return
	}
	r.uses, _ = r.m.AppendUses(r.uses[:0], in)
	for _, u := range r.uses {
		operand := r.meaningOf(u.ID)
		r.record(operand.value, in.Pos, use)
		if operand.variable != 0 && operand.variable != own.variable {
			r.access(in, u.ID, operand)
		}
	}
}

// access records what an instruction does to the variable behind a pointer.
func (r *reader) access(in spirv.Instruction, pointer spirv.ID, to meaning) {
	op, isWhole := in.Op(), to.value == 0
	overwrites := op == grammar.OpStore && pointer == in.Pointer() ||
		op == grammar.OpCopyMemory && pointer != in.Source()
	switch {
	case op == grammar.OpLoad, pointer == in.Source():
		r.record(to.variable, in.Pos, use)
	case overwrites && isWhole:
		r.record(to.variable, in.Pos, replace)
	case overwrites, op == grammar.OpCopyMemorySized:
		r.record(to.variable, in.Pos, update)
	case op == grammar.OpLifetimeStart, op == grammar.OpLifetimeStop:
	case op == grammar.OpStore, op == grammar.OpSelect, op == grammar.OpConvertPtrToU,
		op.Class() == grammar.ClassComposite:
		r.items[to.variable-1].escaped = true
	default:
		r.record(to.variable, in.Pos, use)
		r.record(to.variable, in.Pos, update)
	}
}
