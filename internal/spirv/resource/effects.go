package resource

import (
	"fmt"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

// place is a resource, or a member of a structure in one. All the elements of an
// array are one place. The zero place is none, and nothing is ever done to it.
type place int32

// step leads from a place to one of its members.
type step struct {
	from   place
	member uint32
}

// effect is an operation on a place.
type effect struct {
	at       place
	do       operations
	previous int32 // the one before it on the same place, or 0
}

// effects is what the code of a module does to its resources.
type effects struct {
	roots   map[spirv.ID]place // of variables and kernel arguments
	members map[step]place
	places  []placeFacts
	all     []effect               // the first is none
	reached map[spirv.ID]graph.Set // of indexes in all, by the function of an entry point
}

type placeFacts struct {
	parent place
	holds  spirv.ID // its type, without arrays
	latest int32    // the last effect on it, or 0
}

// footprint is what one entry point does to each place.
type footprint map[place]struct {
	whole    operations // to all of it at once
	anywhere operations // to it, or to any part
}

func (e *effects) of(entry spirv.EntryPoint) footprint {
	done := make(footprint, min(len(e.places), usualPlaces))
	for i := range e.reached[entry.Function].All() {
		at, do := e.all[i].at, e.all[i].do
		own := done[at]
		own.whole |= do
		done[at] = own
		for ; at != 0 && done[at].anywhere&do != do; at = e.places[at].parent {
			around := done[at]
			around.anywhere |= do
			done[at] = around
		}
	}
	return done
}

// spareSteps is how many more steps than the module has words tracing may take.
// Real code takes one for each use of a pointer.
const spareSteps = 1 << 20

// usualPlaces is room enough for most shaders, whose tables then need not grow.
const usualPlaces = 48

// tracer carries each place along the links of the values that may point to it.
// It heeds neither the order of instructions nor which call passed a value, so
// it may find more than any run does, but never less.
type tracer struct {
	effects
	m         *analysis.Module
	layout    *layout.Types
	links     *links
	first     []place // by node, the first place that came to it; few get a second
	others    map[arrival]bool
	pending   []arrival
	doers     [][]spirv.FunctionIndex // like all
	stepsLeft int
}

type arrival struct {
	node node
	at   place
}

func traceEffects(m *analysis.Module, types *layout.Types) (*effects, error) {
	limit := spareSteps + len(m.Words)
	t := &tracer{
		effects: effects{
			roots: map[spirv.ID]place{}, members: make(map[step]place, usualPlaces),
			places: make([]placeFacts, 1, usualPlaces), all: make([]effect, 1, usualPlaces),
		},
		m: m, layout: types, links: findLinks(m),
		others: map[arrival]bool{}, doers: make([][]spirv.FunctionIndex, 1, usualPlaces), stepsLeft: limit,
	}
	defer t.links.release()
	t.first = make([]place, len(t.links.latest))
	for _, id := range t.links.roots {
		held := m.HeldType(m.Def(id))
		t.roots[id] = t.newPlace(0, held.ID)
		t.arrive(arrival{t.links.nodeOf(id), t.roots[id]})
	}
	for len(t.pending) > 0 {
		if t.stepsLeft < 0 {
			return nil, fmt.Errorf("following the pointers to resources takes over %d steps, "+
				"the limit for a module of this size", limit)
		}
		next := t.pending[len(t.pending)-1]
		t.pending = t.pending[:len(t.pending)-1]
		for l := range t.links.from(next.node) {
			t.follow(l, next.at)
		}
	}
	t.reached = m.GatherForEntryPoints(t.doers)
	found := t.effects
	return &found, nil
}

func (t *tracer) newPlace(parent place, typ spirv.ID) place {
	t.places = append(t.places, placeFacts{parent: parent, holds: t.layout.Innermost(typ).ID})
	return place(len(t.places) - 1)
}

func (t *tracer) arrive(a arrival) {
	switch {
	case t.first[a.node] == 0:
		t.first[a.node] = a.at
	case t.first[a.node] == a.at || t.others[a]:
		return
	default:
		t.others[a] = true
	}
	t.pending = append(t.pending, a)
}

func (t *tracer) follow(l *link, at place) {
	t.stepsLeft--
	if l.selects != 0 {
		at = t.descend(at, t.m.At(l.selects))
	}
	if l.to != 0 {
		t.arrive(arrival{l.to, at})
		return
	}
	number := t.effect(at, l.do)
	if doers := t.doers[number]; len(doers) == 0 || doers[len(doers)-1] != l.function {
		t.doers[number] = append(doers, l.function)
	}
}

// effect returns the index in all of an effect, which it adds if need be.
func (t *tracer) effect(at place, do operations) int32 {
	latest := &t.places[at].latest
	for i := *latest; i != 0; i = t.all[i].previous {
		if t.all[i].do == do {
			return i
		}
	}
	t.all, t.doers = append(t.all, effect{at, do, *latest}), append(t.doers, nil)
	*latest = int32(len(t.all) - 1)
	return *latest
}

// descend returns the place that an access chain or an OpArrayLength selects.
// Where the pointer was cast to another type, that is all of the place so far.
func (t *tracer) descend(at place, in spirv.Instruction) place {
	typ := t.m.Type(t.m.TypeOf(max(in.Base(), in.Structure())).Pointee()) // an opcode has only one of these
	switch {
	case in.Op() == grammar.OpUntypedArrayLengthKHR:
		return t.member(at, t.m.Type(in.Structure()), in.ArrayMember())
	case in.Op() == grammar.OpArrayLength:
		return t.member(at, typ, in.ArrayMember())
	case in.BaseType() != 0:
		typ = t.m.Type(in.BaseType())
	}
	indexes := in.Indexes()
	t.stepsLeft -= len(indexes) / 4
	for _, index := range indexes {
		if isArray(typ) {
			typ = typ.Element()
			continue
		}
		if typ.Op() != grammar.OpTypeStruct {
			break
		}
		i, known := t.m.IntConstant(index)
		if !known || t.places[at].holds != typ.ID {
			break
		}
		at, typ = t.member(at, typ, uint32(i)), typ.Member(int(i))
	}
	return at
}

func (t *tracer) member(at place, structure spirv.Type, i uint32) place {
	if t.places[at].holds != structure.ID || uint64(i) >= uint64(len(structure.MemberTypes())) {
		return at
	}
	found, known := t.members[step{at, i}]
	if !known {
		found = t.newPlace(at, structure.Member(int(i)).ID)
		t.members[step{at, i}] = found
	}
	return found
}
