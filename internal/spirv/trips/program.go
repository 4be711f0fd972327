package trips

import (
	"math"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// term is a value of a program. Operands come before the terms that use them.
type term int32

// unknown is any value that is not made of constants and counters.
const unknown term = 0

const maxArity = 3

// formula says how a term is made. Equal formulas are one term.
type formula struct {
	op       grammar.Op // OpConstant for a constant, and OpPhi for a counter
	arity    uint16
	typ      spirv.ID
	bits     uint64
	operands [maxArity]term
}

// counter is a value that one trip hands to the next.
type counter struct{ term, next term }

// program is what decides when one loop ends.
type program struct {
	formulas []formula
	values   []specialize.Value // in the trip in hand
	counters []counter
	terms    map[formula]term
	specIDs  []uint32
}

func (p *program) reset() {
	clear(p.terms)
	*p = program{formulas: p.formulas[:0], values: p.values[:0], counters: p.counters[:0], terms: p.terms}
}

func (p *program) add(f formula, v specialize.Value) term {
	p.formulas, p.values = append(p.formulas, f), append(p.values, v)
	return term(len(p.values) - 1)
}

func (p *program) intern(f formula, v specialize.Value) term {
	t, made := p.terms[f]
	if !made {
		t = p.add(f, v)
		p.terms[f] = t
	}
	return t
}

func (p *program) constant(v specialize.Value) term {
	if !v.Known {
		return unknown
	}
	p.specIDs, v.SpecIDs = specialize.Union(p.specIDs, v.SpecIDs), nil
	return p.intern(formula{op: grammar.OpConstant, typ: v.Type.ID, bits: v.Bits}, v)
}

func (p *program) isConstant(t term) bool { return p.formulas[t].op == grammar.OpConstant }

// operation returns the term for an instruction on up to three scalars.
func (p *program) operation(op grammar.Op, typ spirv.Type, operands ...term) term {
	f := formula{op: op, typ: typ.ID, arity: uint16(len(operands))}
	copy(f.operands[:], operands)
	needsAll := op != grammar.OpLogicalAnd && op != grammar.OpLogicalOr && op != grammar.OpSelect
	if needsAll && slices.Contains(operands, unknown) {
		return unknown
	}
	v := p.evaluate(&f, typ)
	varies := func(t term) bool { return t != unknown && !p.isConstant(t) }
	if !slices.ContainsFunc(operands, varies) {
		return p.constant(v)
	}
	return p.intern(f, v)
}

// evaluate also knows that false && x is false, whatever x may be.
func (p *program) evaluate(f *formula, typ spirv.Type) specialize.Value {
	var operands [maxArity]specialize.Value
	for i, t := range f.operands[:f.arity] {
		v := &p.values[t]
		decides := f.op == grammar.OpLogicalAnd && v.Bits == 0 || f.op == grammar.OpLogicalOr && v.Bits != 0
		if v.Known && decides {
			return *v
		}
		operands[i] = *v
	}
	v := specialize.Apply(f.op, typ, operands[:f.arity]...)
	v.Type = typ
	return v
}

// step goes on to the next trip, and reports whether any counter has changed.
func (p *program) step(next []specialize.Value) (changed bool) {
	for i, c := range p.counters {
		next[i] = p.values[c.next]
	}
	for i, c := range p.counters {
		old := &p.values[c.term]
		changed = changed || old.Known != next[i].Known || old.Bits != next[i].Bits
		*old = next[i]
	}
	p.update()
	return changed
}

func (p *program) update() {
	for t := range p.formulas {
		if f := &p.formulas[t]; f.arity > 0 {
			p.values[t] = p.evaluate(f, p.values[t].Type)
		}
	}
}

// skip passes over trips in which no exit can change its mind, and returns how
// many. It can if the one counter goes by a fixed stride and is only compared
// with constants: up to the nearest of those, or to where it wraps around.
func (p *program) skip() uint64 {
	if len(p.counters) != 1 {
		return 0
	}
	c := p.counters[0]
	now, next := &p.values[c.term], p.formulas[c.next]
	adds := next.op == grammar.OpIAdd && (p.isConstant(next.operands[0]) || p.isConstant(next.operands[1]))
	subtracts := next.op == grammar.OpISub && p.isConstant(next.operands[1])
	if !adds && !subtracts || !slices.Contains(next.operands[:], c.term) || !now.Known || !now.Type.IsInt() {
		return 0
	}
	all := uint64(math.MaxUint64) >> (64 - now.Type.Width())
	stride := (p.values[c.next].Bits - now.Bits) & all
	size, direction := stride, uint64(1)
	if stride > all/2 {
		size, direction = -stride&all, all
	}
	distanceTo := func(mark uint64) uint64 { return (mark - now.Bits) * direction & all }
	distance := min(distanceTo(0), distanceTo(all/2+1))
	for t, f := range p.formulas {
		switch {
		case f.op == grammar.OpConstant:
			distance = min(distance, distanceTo(p.values[t].Bits&all))
		case f.arity > 0 && term(t) != c.next && !p.values[t].Type.IsBool():
			return 0
		case f.arity == 2 && slices.Contains(f.operands[:], c.term) && slices.Contains(f.operands[:], c.next):
			return 0
		}
	}
	const margin = 2 // so that the next value stays short of the mark too
	if size == 0 || distance/size <= margin {
		return 0
	}
	trips := distance/size - margin
	now.Bits = (now.Bits + trips*stride) & all
	p.update()
	return trips
}

// count runs a loop until an exit is sure to be taken.
func (x *finder) count(c *flow.CFG, s *shape) Count {
	p, conditions := x.extract(c, s)
	next := make([]specialize.Value, len(p.counters))
	least := uint64(math.MaxUint64) // the fewest trips after which it may have been left
	if s.leaky {
		least = 1
	}
	const mostTrips = 1 << 53 // which JSON still holds exactly
	for trip, steps := uint64(0), 0; steps < maxSteps && x.budget > 0 && trip < mostTrips; steps++ {
		x.budget -= len(p.formulas) + len(s.exits)
		for i, e := range s.exits {
			v, trips := &p.values[conditions[i]], trip+1
			if v.Known && (v.Bits != 0) != e.leavesOn {
				continue
			}
			if e.atTop {
				trips = trip
			}
			least = min(least, trips)
			if v.Known && e.sure {
				return Count{Most: trips, Bounded: true, Exact: least == trips, SpecIDs: p.specIDs}
			}
		}
		trip += 1 + p.skip()
		if !p.step(next) || !p.mayEnd(s, conditions) {
			break
		}
	}
	return Count{}
}

// mayEnd reports whether some exit that every trip passes depends on a counter.
func (p *program) mayEnd(s *shape, conditions []term) bool {
	for i, t := range conditions {
		if s.exits[i].sure && t != unknown && !p.isConstant(t) {
			return true
		}
	}
	return false
}
