package pseudo

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// exits says which blocks can be reached without a goto.
type exits struct {
	next                flow.Block // by running off the end
	breakTo, continueTo flow.Block
	loop                *Stmt
	depth               int
	opened              bool // the region's first block is the header of that loop
}

// region emits a block and all that is placed under it. It recurses only where statements nest.
func (b *Builder) region(first flow.Block, outer exits) {
	todo := append(make([]flow.Block, 0, 8), first)
	push := func(list flow.Block) {
		start := len(todo)
		for ; list != none; list = b.plan[list].sibling {
			todo = append(todo, list)
		}
		slices.Reverse(todo[start:])
	}
	within := func() exits {
		x := outer
		if len(todo) > 0 {
			x.next = todo[len(todo)-1]
		}
		return x
	}
	for len(todo) > 0 {
		block := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		p, opened := &b.plan[block], outer.opened
		outer.opened = false
		if !opened {
			b.enter(block)
		}
		if p.loop && !opened {
			push(p.afterLoop)
			if outer.depth < maxNesting {
				b.loop(block, within())
				continue
			}
			if p.step != block {
				todo = append(todo, p.step)
			}
		}
		push(p.followers)
		b.code(block)
		if then := b.branch(block, within()); then != none {
			todo = append(todo, then)
		}
	}
}

// enter starts a block that may be jumped to.
func (b *Builder) enter(block flow.Block) {
	p, label := &b.plan[block], b.cfg.Label(block)
	b.block = block
	if p.joined || p.inline && !p.loop && p.waiting == 0 {
		return
	}
	b.newRun()
	if p.waiting > 0 || b.labeled[label] {
		b.emit(Stmt{Kind: Label, Label: label})
	}
}

func (b *Builder) loop(header flow.Block, x exits) {
	if merge := b.cfg.Function.Blocks[header].Merge; b.cfg.Header(header).Kind == flow.Loop {
		b.at = append(b.at, merge)
	}
	s, step := b.emit(Stmt{Kind: Loop}), b.plan[header].step
	start := len(b.out)
	b.region(header, exits{next: step, breakTo: x.next, continueTo: step, loop: s, depth: x.depth + 1, opened: true})
	s.Body = b.closeList(start)
	if step != header {
		b.region(step, exits{next: header, breakTo: x.next, continueTo: none, depth: x.depth + 1})
		s.Else = b.closeList(start)
	}
}

// branch emits a block's terminator. It returns the block whose code must come next, if any.
func (b *Builder) branch(block flow.Block, x exits) flow.Block {
	in := b.terminator(block)
	b.clock++
	switch op := in.Op(); {
	case op == grammar.OpBranch:
		return b.jump(block, in.TargetLabel(), x)
	case op == grammar.OpBranchConditional:
		return b.conditional(block, in, x)
	case op == grammar.OpSwitch:
		b.multiway(block, in, x)
	case in.Pos == 0:
		b.emit(Stmt{Kind: Stop, Value: b.node(Call, NoSign, "missingTerminator")})
	default:
		s := Stmt{Kind: Stop}
		b.choose(in)
		switch op {
		case grammar.OpReturn:
			s.Kind = Return
		case grammar.OpReturnValue:
			s.Kind, s.Value = Return, b.spell(in.Value())
		case grammar.OpKill:
			s.Value = b.word("discard")
		default:
			s.Value = b.translate(in)
		}
		b.at = append(b.at, in.Pos)
		b.emit(s)
	}
	return none
}

// jump emits an edge. It returns the target if its code is to follow.
func (b *Builder) jump(from flow.Block, label spirv.ID, x exits) flow.Block {
	to := b.m.Block(b.cfg.Function, label)
	b.block = from
	s := Stmt{Kind: Goto, Label: label}
	if to != none {
		b.assignPhis(from, to)
		p := &b.plan[to]
		p.waiting--
		switch {
		case p.inline && x.depth <= maxNesting && p.ways == 1:
			p.ways = 0 // it has been placed, should its own loop come back to it
			return to
		case p.inline && p.ways == 1:
			p.ways, b.deferred = 0, append(b.deferred, to)
		case to == x.next:
			return none
		case to == x.continueTo:
			s.Kind, x.loop.continued = Continue, true
		case to == x.breakTo:
			s.Kind = Break
		}
	}
	if s.Kind == Goto {
		b.labeled[label] = true
	}
	if in := b.terminator(from); in.Op() == grammar.OpBranch {
		b.at = append(b.at, in.Pos)
	}
	b.emit(s)
	return none
}

// arm returns the statements of one edge of a branch.
func (b *Builder) arm(from flow.Block, label spirv.ID, x exits) []*Stmt {
	start := len(b.out)
	x.depth++
	b.newRun()
	if to := b.jump(from, label, x); to != none {
		b.region(to, x)
	}
	return b.closeList(start)
}

// test spells the operand on which a terminator decides.
func (b *Builder) test(block flow.Block, in spirv.Instruction, operand spirv.ID) *Expr {
	b.choose(in)
	e := b.spell(operand)
	if kind := b.cfg.Header(block).Kind; kind == flow.If || kind == flow.Switch {
		b.at = append(b.at, b.cfg.Function.Blocks[block].Merge)
	}
	b.at = append(b.at, in.Pos)
	return e
}

func (b *Builder) conditional(block flow.Block, in spirv.Instruction, x exits) flow.Block {
	condition := b.test(block, in, in.Condition())
	does, run := b.doing, b.run
	s := b.emit(Stmt{Kind: If, Value: condition})
	yes, no := in.TrueLabel(), in.FalseLabel()
	if yes == no {
		return b.jump(block, yes, x)
	}
	// An arm that leaves needs no else, and so a chain of tests stays flat.
	if yesLeaves, noLeaves := b.leavesBy(yes, x), b.leavesBy(no, x); max(yesLeaves, noLeaves) > 0 {
		if noLeaves > yesLeaves {
			s.Value, yes, no = b.not(condition), no, yes
		}
		closed := x
		closed.next = none
		s.Body = b.arm(block, yes, closed)
		b.newRun()
		return b.jump(block, no, x)
	}
	s.Body = b.arm(block, yes, x)
	arms := [2]conduct{b.lastMove(s.Body)}
	s.Else = b.arm(block, no, x)
	arms[1] = b.lastMove(s.Else)
	b.block = block
	if x.next == b.plan[block].followers && b.collapse(s, does, arms, x.next, run) {
		return none
	}
	if len(s.Body) == 0 && len(s.Else) > 0 {
		s.Value, s.Body, s.Else = b.not(condition), s.Else, nil
	}
	return none
}

// leavesBy rates how plainly an edge leads elsewhere than to what comes next: 2 for
// a mere jump, 1 for one block before it, and 0 if it does not, or not plainly.
func (b *Builder) leavesBy(label spirv.ID, x exits) int {
	to := b.m.Block(b.cfg.Function, label)
	if to == none {
		return 2
	}
	if p := &b.plan[to]; !p.inline || p.ways != 1 {
		if to == x.next {
			return 0
		}
		return 2
	}
	after := b.cfg.Successors.Of(to)
	jumpsAway := b.terminator(to).Op() == grammar.OpBranch && len(after) == 1 && after[0] != x.next &&
		!b.plan[after[0]].inline
	if !b.plan[to].loop && (len(after) == 0 || jumpsAway) {
		return 1
	}
	return 0
}

func (b *Builder) multiway(block flow.Block, in spirv.Instruction, x exits) {
	selector := b.test(block, in, in.Selector())
	s, typ := b.emit(Stmt{Kind: Switch, Value: selector}), b.m.TypeOf(in.Selector())
	sign := b.signOf(typ.ID)
	edges := b.cfg.AppendEdges(nil, block)
	isCase := func(e flow.Edge) bool {
		return e.To != none && b.plan[e.To].isCase && b.cfg.StructuralDominators().Parent(e.To) == block
	}
	// Compilers write cases in the order in which they fall through. Mere jumps go last.
	place := func(e flow.Edge) flow.Block {
		if isCase(e) {
			return e.To
		}
		return flow.Block(b.cfg.Len())
	}
	slices.SortStableFunc(edges, func(e, f flow.Edge) int { return cmp.Compare(place(e), place(f)) })
	x.breakTo, x.depth = x.next, x.depth+1
	for i, e := range edges {
		b.block = block
		c, start := b.make(Stmt{Kind: Case}), len(b.out)
		for _, literal := range e.Values {
			c.Labels = append(c.Labels, b.leaf(Integer, sign, spellInteger(spirv.LiteralBits(literal), typ.Width(), sign), 0))
		}
		if e.Kind == flow.Default {
			c.Labels = append(c.Labels, nil)
		}
		b.newRun()
		x.next = none
		if !isCase(e) || x.depth > maxNesting {
			if isCase(e) {
				b.deferred = append(b.deferred, e.To)
			}
			if to := b.jump(block, e.Label, x); to != none {
				b.region(to, x)
			}
		} else {
			// Falling into a case would also run the assignments of its own edge.
			if i+1 < len(edges) && isCase(edges[i+1]) && len(b.transfersOn(block, edges[i+1].To)) == 0 {
				x.next = edges[i+1].To
			}
			b.assignPhis(block, e.To)
			b.plan[e.To].waiting--
			b.region(e.To, x)
		}
		c.Body = b.closeList(start)
		idle := e.Kind == flow.Default && !isCase(e) && len(c.Body) == 1 && c.Body[0].Kind == Break
		if !idle {
			s.Body = append(s.Body, c)
		}
	}
}
