package pseudo

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// move is the assignment of one phi on an edge.
type move struct {
	phi     *value
	stmt    *Stmt
	readers int // the other moves, not yet emitted, that read the phi
	done    bool
}

func (b *Builder) transfersOn(from, to flow.Block) []transfer {
	edge := transfer{from: from, to: to}
	start, _ := slices.BinarySearchFunc(b.transfers, edge, transfer.compare)
	end := start
	for end < len(b.transfers) && b.transfers[end].compare(edge) == 0 {
		end++
	}
	return b.transfers[start:end]
}

// assignPhis emits the assignments of an edge in an order in which none spoils
// what another reads. Where they go in a circle, one value waits in a temporary.
func (b *Builder) assignPhis(from, to flow.Block) {
	moves := b.movesOn(from, to)
	if len(moves) == 0 {
		return
	}
	eachRead := func(m *move, visit func(read *move)) {
		m.stmt.Value.eachName(func(name *Expr) {
			if v := b.valueOf(name.ID); v != nil && v.move != 0 && v != m.phi {
				visit(&moves[v.move-1])
			}
		})
	}
	for i := range moves {
		eachRead(&moves[i], func(read *move) { read.readers++ })
	}
	var ready []*move
	var late []*Stmt
	release := func(m *move) {
		m.done = true
		b.out = append(b.out, m.stmt)
		eachRead(m, func(read *move) {
			if read.readers--; read.readers == 0 {
				ready = append(ready, read)
			}
		})
	}
	for i := range moves {
		if moves[i].readers == 0 {
			ready = append(ready, &moves[i])
		}
	}
	for i := range moves {
		for ; len(ready) > 0; ready = ready[1:] {
			if m := ready[0]; !m.done {
				release(m)
				short := b.assignment(m.stmt.Target, m.stmt.Value)
				m.stmt.Text, m.stmt.Value = short.Text, short.Value
			}
		}
		if m := &moves[i]; !m.done {
			name := m.stmt.Target
			next := b.leaf(Name, name.Sign, b.unused(b.cfg.Function, name.Text+"_next"), 0)
			late = append(late, b.make(Stmt{Kind: Assign, Target: name, Value: next}))
			m.stmt.Type, m.stmt.Target = b.Name(b.typeOf(m.phi)), next
			release(m)
		}
		moves[i].done = true
	}
	b.out = append(b.out, late...)
	for i := range moves {
		moves[i].phi.move = 0
	}
}

// movesOn puts counters last, where a for loop can take them up.
func (b *Builder) movesOn(from, to flow.Block) []move {
	moves := b.moves[:0]
	transfers := b.transfersOn(from, to)
	for _, counters := range []bool{false, true} {
		for _, t := range transfers {
			phi := b.valueOf(t.phi)
			if phi.counter != counters || phi.move != 0 || t.value == t.phi || b.m.Def(t.value).Op() == grammar.OpUndef {
				continue
			}
			e := t.known
			v := b.valueOf(t.value)
			if e == nil && b.movable(v) && (!v.effect || len(transfers) == 1 && b.isLatest(v.definition)) {
				b.fold(v)
			}
			if e == nil {
				e = b.spell(t.value)
			}
			b.at = append(b.at, b.m.DefPos(t.phi))
			phi.conduct = b.doing
			moves = append(moves, move{phi: phi, stmt: b.make(Stmt{Kind: Assign, Target: b.nameOf(phi), Value: e})})
			phi.move = int32(len(moves))
		}
	}
	b.moves = moves
	return moves
}

// collapse makes an expression of an If that only gives one phi its value, and
// reports whether it did. The run of code from before the If then goes on.
func (b *Builder) collapse(s *Stmt, condition conduct, arms [2]conduct, merge flow.Block, run int32) bool {
	if len(s.Body) != 1 || len(s.Else) != 1 || merge == none || b.plan[merge].loop ||
		len(b.cfg.Predecessors.Of(merge)) != 2 || b.plan[merge].waiting != 0 || b.labeled[b.cfg.Label(merge)] {
		return false
	}
	yes, no := s.Body[0], s.Else[0]
	if yes.Kind != Assign || no.Kind != Assign || yes.Target == nil || yes.Target != no.Target || yes.Text+no.Text != "" {
		return false
	}
	phi := b.valueOf(yes.Target.ID)
	if phi == nil || phi.block != merge || b.m.Def(phi.id).Op() != grammar.OpPhi || condition.effect ||
		s.Value.width+yes.Value.width+no.Value.width > maxWidth || len(s.At)+len(yes.At)+len(no.At) > 2*maxFolded {
		return false
	}
	s.folded, b.run = true, run
	b.at = append(append(append(b.at, s.At...), yes.At...), no.At...)
	condition.add(arms[0])
	condition.add(arms[1])
	b.define(phi, b.choice(s.Value, yes.Value, no.Value, b.typeOf(phi)), condition)
	b.plan[merge].joined = true
	return true
}

// lastMove returns what the last statement does, if it assigns a phi.
func (b *Builder) lastMove(list []*Stmt) conduct {
	if len(list) == 1 && list[0].Target != nil {
		if phi := b.valueOf(list[0].Target.ID); phi != nil {
			return phi.conduct
		}
	}
	return conduct{}
}
