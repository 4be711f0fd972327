package pseudo

import (
	"slices"
	"sync/atomic"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Builder makes the trees of functions, one at a time.
//
// Each instruction first becomes a statement of its own. When the only use of
// its result comes, that statement is folded into the user if it may move there:
// within one run of straight code, and past no write to what it reads.
type Builder struct {
	translator
	cfg *flow.CFG

	// places gives the place in values, by slot. All Builders of a module share it, since
	// an id has one function. Invalid code may still ask for the id of another.
	places    []atomic.Int32
	values    []value
	transfers []transfer
	moves     []move // of the edge in hand
	plan      []placement
	deferred  []flow.Block
	labeled   map[spirv.ID]bool // some Goto names it

	out        []*Stmt // the open lists of statements, the innermost last
	block      flow.Block
	run, runs  int32 // the run in hand, and how many there have been
	clock      int32 // counts instructions
	written    [64]int32
	at         []spirv.Pos // what the statement in hand stands for
	doing      conduct     // and what it does
	uses       []spirv.Use
	stmts      slab[Stmt]
	parts      slab[Parts]
	stmtLists  slab[*Stmt]
	positions  slab[spirv.Pos]
	scopes     []int32
	scopeCount int32
}

// NewBuilder returns a Builder for one goroutine.
func (s *Speller) NewBuilder() *Builder {
	b := &Builder{translator: translator{Speller: s}}
	b.places = s.valuePlaces.Get(func() []atomic.Int32 { return make([]atomic.Int32, s.m.SlotCount()) })
	b.operand, b.labeled = b.spell, map[spirv.ID]bool{}
	return b
}

// Build returns the tree of a function. It is good until the next call.
func (b *Builder) Build(cfg *flow.CFG) Function {
	b.reset()
	b.stmts.reset()
	b.parts.reset()
	b.stmtLists.reset()
	b.positions.reset()
	clear(b.labeled)
	b.cfg, b.out, b.deferred, b.block = cfg, b.out[:0], b.deferred[:0], spirv.NoBlock
	b.survey()
	b.place()
	b.strays(cfg.Function.Start, 0)
	for block := range flow.Block(cfg.Len()) {
		if block == 0 || !b.plan[block].live {
			b.root(block)
		}
	}
	for i, block := range cfg.Function.Blocks {
		b.strays(block.End, i+1)
	}
	body := b.tidy(b.closeList(0))
	return Function{cfg.Function, b.declare(body)}
}

// root emits a block that nothing falls into, and all that had to be put off on the way.
func (b *Builder) root(block flow.Block) {
	if block != 0 {
		b.emit(Stmt{Kind: Comment, Text: "unreachable"})
	}
	b.deferred = append(b.deferred[:0], block)
	for len(b.deferred) > 0 {
		block, b.deferred = b.deferred[0], b.deferred[1:]
		b.plan[block].inline = false
		b.region(block, exits{next: none, breakTo: none, continueTo: none})
	}
}

// strays emits what an invalid function has outside any block, from some place up to a block.
func (b *Builder) strays(from spirv.Pos, next int) {
	f := b.cfg.Function
	span := spirv.Span{Start: from, End: f.End}
	if next < len(f.Blocks) {
		span.End = f.Blocks[next].Start
	}
	announced := false
	for in := range b.m.Instructions(span) {
		if op := in.Op(); op.Class() == grammar.ClassFunction && op != grammar.OpFunctionCall || b.m.IsDebug(in) {
			continue
		}
		if !announced {
			b.block, announced = none, true
			b.newRun()
			b.emit(Stmt{Kind: Comment, Text: "in no block"})
		}
		b.instruction(in)
	}
}

func (b *Builder) newRun() {
	b.runs++
	b.run = b.runs
}

// emit adds a statement that stands for all that has been folded since the last.
func (b *Builder) emit(s Stmt) *Stmt {
	stmt := b.make(s)
	b.out = append(b.out, stmt)
	return stmt
}

func (b *Builder) make(s Stmt) *Stmt {
	s.At, s.Block = b.positions.clone(b.at), b.cfg.Label(b.block)
	b.at, b.doing = b.at[:0], conduct{}
	s.Parts = &noParts
	if s.nests() {
		s.Parts = b.parts.one(Parts{})
	}
	return b.stmts.one(s)
}

// closeList takes the statements from some place on off the stack.
func (b *Builder) closeList(start int) []*Stmt {
	list := b.stmtLists.clone(slices.DeleteFunc(b.out[start:], func(s *Stmt) bool { return s.folded }))
	b.out = b.out[:start]
	return list
}

// code emits all of a block but its terminator.
func (b *Builder) code(block flow.Block) {
	b.block = block
	own := &b.cfg.Function.Blocks[block]
	for in := range b.m.Instructions(own.Span) {
		switch in.Op() {
		case grammar.OpLabel, grammar.OpPhi, grammar.OpSelectionMerge, grammar.OpLoopMerge, grammar.OpUndef,
			grammar.OpNop, grammar.OpFunctionEnd:
		default:
			if in.Pos != own.Terminator && !b.m.IsDebug(in) {
				b.instruction(in)
			}
		}
	}
}

func (b *Builder) instruction(in spirv.Instruction) {
	b.clock++
	v := b.valueOf(in.Result())
	switch {
	case in.Op().IsVariable() && v != nil:
		if in.Initializer() != 0 {
			b.at = append(b.at, in.Pos)
			b.emit(Stmt{Kind: Assign, Target: b.nameOf(v), Value: b.spell(in.Initializer())})
		}
		return
	case in.Op() == grammar.OpStore && isPlainAccess(in) && b.fits(in):
		b.store(in)
		return
	}
	own := b.conductOf(in)
	repeats := v != nil && (v.uses > 1 || v.far) && !v.pinned && (isChain(in.Op()) || b.recastsCounter(in))
	if !repeats {
		b.choose(in)
	}
	e := b.translate(in)
	b.at = append(b.at, in.Pos)
	if own.effect {
		b.write(sharedMemory)
	}
	own.add(b.doing)
	unused := v == nil || v.uses == 0 && own.effect || b.m.Type(in.Type()).IsVoid()
	switch {
	case v == nil && in.Result() != 0 && !b.m.Type(in.Type()).IsVoid():
		b.emit(Stmt{Kind: Assign, Target: b.leaf(Name, e.Sign, b.Name(in.Result()), in.Result()), Value: e})
	case unused:
		b.emit(Stmt{Kind: Evaluate, Value: e})
	default:
		b.define(v, e, own)
		v.repeated = repeats && e.width <= maxRepeated && len(v.definition.At) <= maxFolded/4
		v.definition.folded = v.repeated
	}
}

// recastsCounter reports whether an instruction only changes the sign of a loop's counter.
// A line for it would come before the loop's test, and keep that out of the for.
func (b *Builder) recastsCounter(in spirv.Instruction) bool {
	if in.Op() != grammar.OpBitcast {
		return false
	}
	v := b.valueOf(in.Operand())
	return v != nil && v.counter && b.m.Type(in.Type()).IsInt()
}

// define emits the statement that gives a value its name. The name is made only if it stays.
func (b *Builder) define(v *value, e *Expr, does conduct) {
	v.definition = b.emit(Stmt{Kind: Assign, Value: e, Label: v.id})
	v.conduct, v.run, v.time = does, b.run, b.clock
}

func (b *Builder) nameOf(v *value) *Expr {
	if v.name == nil {
		v.name = b.leaf(Name, b.signOf(b.typeOf(v)), b.Name(v.id), v.id)
	}
	return v.name
}

// typeOf returns the type of what a value's name stands for.
func (b *Builder) typeOf(v *value) spirv.ID {
	if v.variable != 0 {
		return b.stored(b.m.Def(v.id))
	}
	return b.m.Def(v.id).Type()
}

func (b *Builder) store(in spirv.Instruction) {
	b.choose(in)
	place := b.pointee(b.spell(in.Pointer()), NoSign)
	s := b.assignment(place, b.spell(in.Object()))
	// In "a[i] += x" the chain serves a load and a store, but is spelled once. Its indexes can fold after all.
	if chain := b.valueOf(in.Pointer()); s.Text != "" && chain != nil && chain.repeated && chain.uses == 2 &&
		chain.run == b.run && b.loadsFrom(in.Object(), chain.id) && !b.doing.effect && s.Value.width < maxRepeated {
		b.choose(b.m.Def(chain.id))
		s.Target = b.pointee(b.translate(b.m.Def(chain.id)), NoSign)
	}
	b.at = append(b.at, in.Pos)
	b.emit(s)
	b.write(b.memoryAt(in.Pointer()))
	if b.isVolatile(in.Pointer()) {
		b.write(sharedMemory)
	}
}

func (b *Builder) loadsFrom(sum, pointer spirv.ID) bool {
	const left = 3 // the word of a binary operator's first operand
	load := b.m.Def(b.m.Def(sum).ID(left))
	return load.Op() == grammar.OpLoad && load.Pointer() == pointer
}

// assignment makes "x += y" of "x = x + y".
func (b *Builder) assignment(target, e *Expr) Stmt {
	if e.Kind == Binary && e.Args[0].equal(target) && !b.doing.effect {
		switch e.Text {
		case "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>":
			return Stmt{Kind: Assign, Target: e.Args[0], Text: e.Text, Value: e.Args[1]}
		}
	}
	return Stmt{Kind: Assign, Target: target, Value: e}
}
