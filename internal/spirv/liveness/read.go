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

// brief is a value that is used only later in its own block, as most are. It
// needs no solving: it is live after one place, and up to another.
type brief struct {
	id            spirv.ID
	size          int32
	defined, last spirv.Pos
}

// code is a function as liveness sees it.
type code struct {
	cfg    *flow.CFG
	briefs []brief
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
	ids      []meaning // by the place of the definition within the function
	values   []value
	changes  []int               // by place: what an instruction adds to the size of all that is live
	recorded []graph.Edge[event] // from an item
	room     spirv.IDRoom
	solver   solver
}

// scratches spare a run over many shaders over 30 bytes of garbage for each word.
var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) reset(words int) {
	s.ids, s.changes = append(s.ids[:0], make([]meaning, words)...), append(s.changes[:0], make([]int, words)...)
	s.recorded, s.values = s.recorded[:0], s.values[:0]
}

// meaning holds an id's place in values, and the item of the variable into which it points. Both count from 1.
type meaning struct{ value, variable int32 }

// value is a brief until some use needs an item for it.
type value struct {
	brief
	blockEnd spirv.Pos // or 0 outside the blocks
	item     int32     // counted from 1
}

func read(c *flow.CFG, sizes *Sizes, s *scratch) *code {
	m, f := c.Module, c.Function
	s.reset(int(f.End - f.Start))
	const wordsPerItem = 16 // or more, in most functions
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
	r.briefs = make([]brief, 0, len(r.values))
	for _, v := range r.values {
		if v.item != 0 && v.blockEnd != 0 {
			r.record(v.item, v.defined, replace)
			r.record(v.item, v.last, use)
		} else if v.last != 0 && v.size > 0 {
			r.briefs = append(r.briefs, v.brief)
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
		v := value{brief: brief{id: in.Result(), size: int32(sizes.Of(in.Type())), defined: in.Pos}}
		if f, b := r.m.Owner(v.id); b != spirv.NoBlock {
			v.blockEnd = f.Blocks[b].End
		}
		r.values = append(r.values, v)
		own.value = int32(len(r.values))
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

func (r *reader) useValue(operand meaning, at spirv.Pos) {
	if operand.value == 0 || at == 0 {
		return
	}
	v := &r.values[operand.value-1]
	if v.defined < at && at < v.blockEnd {
		v.last = max(v.last, at)
		return
	}
	if v.item == 0 {
		r.items = append(r.items, item{id: v.id, size: v.size})
		v.item = int32(len(r.items))
	}
	r.record(v.item, at, use)
}

func (r *reader) readInstruction(in spirv.Instruction) {
	f := r.cfg.Function
	own := r.ids[in.Pos-f.Start]
	if in.Op().IsVariable() && in.Initializer() != 0 {
		r.record(own.variable, in.Pos, replace)
	}
	if in.Op() == grammar.OpPhi {
		for value, parent := range in.PhiPairs() {
			operand := r.meaningOf(value)
			if b := r.m.Block(f, parent); b != spirv.NoBlock {
				r.useValue(operand, f.Blocks[b].Terminator)
			}
			if operand.variable != 0 {
				r.items[operand.variable-1].escaped = true
			}
		}
		return
	}
	ids, _ := r.m.OperandIDs(in, &r.room)
	for _, id := range ids {
		operand := r.meaningOf(id)
		r.useValue(operand, in.Pos)
		if operand.variable != 0 && operand.variable != own.variable {
			r.access(in, id, operand)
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
