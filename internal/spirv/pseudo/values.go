package pseudo

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// value is what is known of an id that the function defines.
type value struct {
	id       spirv.ID
	root     spirv.ID // of a pointer: see rootOf
	block    flow.Block
	uses     int32
	variable int32 // counts the function's variables from 1
	escapes  bool  // a pointer that is used for more than loads, stores and access chains
	computed bool  // a pointer that is not a constant path into a variable
	far      bool  // it is used in another block
	pinned   bool  // it must have a name
	counter  bool  // a phi that a loop steps

	// What follows is set when its instruction is translated.
	conduct
	name       *Expr // what refers to it
	definition *Stmt
	run, time  int32
	chosen     bool // it is folded into the instruction in hand
	repeated   bool // an access chain or a cast that is spelled at each use

	spread bool   // later statements of its home's list mention it too
	move   int32  // while the phis of an edge are ordered: one more than its place among them
	home   *Stmt  // the first statement that mentions it, in the innermost list that holds all mentions
	before *value // what is declared before it, at the same statement
}

// transfer is the value that a phi takes on one edge.
type transfer struct {
	from, to   flow.Block
	phi, value spirv.ID
	known      *Expr // the value is the condition of the branch, and so is this constant
}

func (t transfer) compare(u transfer) int {
	return cmp.Or(cmp.Compare(t.from, u.from), cmp.Compare(t.to, u.to))
}

func (b *Builder) valueOf(id spirv.ID) *value {
	if i := int(b.places[b.m.AnySlot(id)].Load()); i < len(b.values) && b.values[i].id == id {
		return &b.values[i]
	}
	return nil
}

// survey lists the function's values and counts their uses.
func (b *Builder) survey() {
	b.makeRoom()
	var variables int32
	b.eachInstruction(func(in spirv.Instruction, block flow.Block) {
		id := in.Result()
		if v := b.valueOf(id); v != nil {
			v.pinned = true // it is defined twice
		}
		if in.Type() == 0 || b.m.DefPos(id) != in.Pos || in.Op() == grammar.OpFunction || in.Op() == grammar.OpUndef {
			return
		}
		v := value{id: id, root: id, block: block, computed: true, pinned: block == spirv.NoBlock}
		if in.Op().IsVariable() {
			variables++
			v.variable, v.computed, v.pinned = variables, false, true
		} else if isChain(in.Op()) {
			base := b.valueOf(in.Base())
			v.root = b.rootOf(in.Base())
			v.computed = base != nil && base.computed || in.Element() != 0 ||
				slices.ContainsFunc(in.Indexes(), func(id spirv.ID) bool { return b.valueOf(id) != nil })
		}
		b.places[b.m.Slot(id)].Store(int32(len(b.values)))
		b.values = append(b.values, v)
	})
	b.eachInstruction(b.countUses)
	slices.SortStableFunc(b.transfers, transfer.compare)
}

// makeRoom counts first. Growing the lists of a large function would leave four times their size as garbage.
func (b *Builder) makeRoom() {
	values, transfers := 0, 0
	for in := range b.m.Instructions(b.cfg.Function.Span) {
		if in.Op().HasType() {
			values++
		}
		if in.Op() == grammar.OpPhi {
			transfers += len(in.Incoming()) / 2
		}
	}
	b.values, b.transfers = slices.Grow(b.values[:0], values), slices.Grow(b.transfers[:0], transfers)
}

// eachInstruction leaves out debug instructions, so that they change nothing but names.
func (b *Builder) eachInstruction(visit func(in spirv.Instruction, block flow.Block)) {
	blocks, next := b.cfg.Function.Blocks, 0
	for in := range b.m.Instructions(b.cfg.Function.Span) {
		for next < len(blocks) && blocks[next].End <= in.Pos {
			next++
		}
		switch {
		case b.m.IsDebug(in):
		case next < len(blocks) && blocks[next].Contains(in.Pos):
			visit(in, flow.Block(next))
		default:
			visit(in, spirv.NoBlock)
		}
	}
}

func (b *Builder) countUses(in spirv.Instruction, block flow.Block) {
	if in.Op() == grammar.OpPhi && block != spirv.NoBlock {
		b.surveyPhi(in, block)
		return
	}
	var fit spirv.Fit
	b.uses, fit = b.m.AppendUses(b.uses[:0], in)
	if fit != spirv.FitExact { // any word may be an id
		for _, word := range in.From(1) {
			if v := b.use(spirv.ID(word), block, true); v != nil {
				v.pinned = true
			}
		}
		return
	}
	uses := b.uses
	if in.Op() == grammar.OpVectorShuffle && in.Vector1() == in.Vector2() && b.isSwizzle(in) || isSplat(b.m.Module, in) {
		uses = uses[:2] // the type, and the one operand that is spelled
	}
	for _, use := range uses {
		op := in.Op()
		accessed := op == grammar.OpLoad && isPlainAccess(in) ||
			op == grammar.OpStore && isPlainAccess(in) && use.ID != in.Object() ||
			isChain(op) && b.m.DefPos(use.ID) < in.Pos
		b.use(use.ID, block, !accessed)
	}
}

func (b *Builder) isSwizzle(in spirv.Instruction) bool {
	count := b.m.TypeOf(in.Vector1()).ComponentCount()
	return count <= 4 && len(in.Components()) <= 4 &&
		!slices.ContainsFunc(in.Components(), func(c uint32) bool { return c >= 2*count })
}

func (b *Builder) use(id spirv.ID, block flow.Block, escapes bool) *value {
	v := b.valueOf(id)
	if v == nil {
		return nil
	}
	v.uses++
	v.far = v.far || v.block != block
	if root := b.valueOf(v.root); escapes && root != nil {
		root.escapes = true
	}
	return v
}

func (b *Builder) surveyPhi(phi spirv.Instruction, block flow.Block) {
	v := b.valueOf(phi.Result())
	if v == nil {
		return
	}
	for incoming, parent := range phi.PhiPairs() {
		t := transfer{from: b.m.Block(b.cfg.Function, parent), to: block, phi: v.id, value: incoming}
		if t.from == spirv.NoBlock {
			continue
		}
		if t.known = b.knownOnEdge(t); t.known == nil {
			b.use(incoming, t.from, true)
		}
		step := b.m.Def(incoming)
		if step.Op() == grammar.OpIAdd || step.Op() == grammar.OpISub {
			v.counter = v.counter || step.Operand1() == v.id && b.valueOf(step.Operand2()) == nil
		}
		b.transfers = append(b.transfers, t)
	}
}

// knownOnEdge sees through the phi that compilers make of && and ||.
func (b *Builder) knownOnEdge(t transfer) *Expr {
	branch := b.m.At(b.cfg.Function.Blocks[t.from].Terminator)
	if branch.Op() != grammar.OpBranchConditional || branch.TrueLabel() == branch.FalseLabel() {
		return nil
	}
	holds := branch.TrueLabel() == b.cfg.Label(t.to)
	if condition := b.m.Def(branch.Condition()); condition.Op() == grammar.OpLogicalNot && condition.Operand() == t.value {
		holds = !holds
	} else if branch.Condition() != t.value {
		return nil
	}
	if holds {
		return trueExpr
	}
	return falseExpr
}
