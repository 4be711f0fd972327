package dataflow

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// The ids that all random programs share.
const (
	idVoid = iota + 1
	idBool
	idInt
	idPair
	idToInt
	idToPair
	idMainType
	idHelperType
	idTrue
	idZero
	idOne
	firstInput
	inputCount = 6
	idPrivate  = firstInput + inputCount
	firstFree  = idPrivate + 1
)

// taint is a set of the module-level variables, by id.
type taint uint32

// place is a scalar of a variable.
type place struct {
	variable  uint32
	component int
}

// machine is the plain twin: it runs both arms of each branch, and each callee
// anew for each call, on sets of sources.
type machine struct {
	memory  map[place]taint
	pointee place            // of the running function's parameter
	seen    map[uint32]taint // by load, over all its runs
}

type action func(m *machine)

// program writes a random module, and beside each piece of code its action.
type program struct {
	*rand.Rand
	words     []uint32
	next      uint32
	helpers   []uint32
	bodies    map[uint32]action
	parameter uint32
	locals    [2]uint32
}

func (p *program) emit(op grammar.Op, operands ...uint32) {
	p.words = append(append(p.words, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

func (p *program) id() uint32 { p.next++; return p.next }

func (p *program) value(op grammar.Op, typ uint32, operands ...uint32) uint32 {
	id := p.id()
	p.emit(op, append([]uint32{typ, id}, operands...)...)
	return id
}

// pointer picks a scalar. One that is passed on is never module-level, so that nothing is aliased.
func (p *program) pointer(passed bool) (uint32, func(*machine) place) {
	if p.parameter != 0 && p.IntN(3) == 0 {
		return p.parameter, func(m *machine) place { return m.pointee }
	}
	at := place{p.locals[p.IntN(2)], p.IntN(2)}
	if !passed && p.IntN(3) == 0 {
		at.variable = idPrivate
	}
	chain := p.value(grammar.OpAccessChain, idToInt, at.variable, idZero+uint32(at.component))
	return chain, func(*machine) place { return at }
}

func (p *program) operand() (uint32, func(*machine) taint) {
	if p.IntN(3) == 0 {
		input := firstInput + p.Uint32N(inputCount)
		return p.value(grammar.OpLoad, idInt, input), func(*machine) taint { return 1 << input }
	}
	pointer, at := p.pointer(false)
	id := p.value(grammar.OpLoad, idInt, pointer)
	return id, func(m *machine) taint {
		t := m.memory[at(m)]
		if at(m).variable == idPrivate {
			t |= 1 << idPrivate
		}
		m.seen[id] |= t
		return t
	}
}

func (p *program) statement(depth int) action {
	switch choice := p.IntN(8); {
	case choice < 2 && depth > 0:
		return p.branch(depth, choice == 0)
	case choice < 4 && len(p.helpers) > 0:
		callee := p.helpers[p.IntN(len(p.helpers))]
		pointer, at := p.pointer(true)
		p.value(grammar.OpFunctionCall, idVoid, callee, pointer)
		return func(m *machine) {
			outer := m.pointee
			m.pointee = at(m)
			p.bodies[callee](m)
			m.pointee = outer
		}
	}
	a, taintOfA := p.operand()
	b, taintOfB := p.operand()
	sum := p.value(grammar.OpIAdd, idInt, a, b)
	pointer, at := p.pointer(false)
	p.emit(grammar.OpStore, pointer, sum)
	return func(m *machine) { m.memory[at(m)] = taintOfA(m) | taintOfB(m) }
}

// branch writes an if without an else, or a loop.
func (p *program) branch(depth int, isLoop bool) action {
	head, body, end := p.id(), p.id(), p.id()
	p.emit(grammar.OpBranch, head)
	p.emit(grammar.OpLabel, head)
	p.emit(grammar.OpBranchConditional, idTrue, body, end)
	p.emit(grammar.OpLabel, body)
	run := p.statements(depth - 1)
	if isLoop {
		p.emit(grammar.OpBranch, head)
	} else {
		p.emit(grammar.OpBranch, end)
	}
	p.emit(grammar.OpLabel, end)
	return func(m *machine) {
		for again := true; again; {
			before := maps.Clone(m.memory)
			run(m)
			for at, t := range before {
				m.memory[at] |= t
			}
			again = isLoop && !maps.Equal(before, m.memory)
		}
	}
}

func (p *program) statements(depth int) action {
	actions := make([]action, 1+p.IntN(4))
	for i := range actions {
		actions[i] = p.statement(depth)
	}
	return func(m *machine) {
		for _, run := range actions {
			run(m)
		}
	}
}

func (p *program) function(typ uint32) uint32 {
	id := p.value(grammar.OpFunction, idVoid, 0, typ)
	p.parameter = 0
	if typ == idHelperType {
		p.parameter = p.value(grammar.OpFunctionParameter, idToInt)
	}
	p.emit(grammar.OpLabel, p.id())
	for i := range p.locals {
		p.locals[i] = p.value(grammar.OpVariable, idToPair, uint32(grammar.StorageClassFunction))
	}
	locals, run := p.locals, p.statements(2)
	p.emit(grammar.OpReturn)
	p.emit(grammar.OpFunctionEnd)
	p.bodies[id] = func(m *machine) {
		run(m)
		maps.DeleteFunc(m.memory, func(at place, _ taint) bool { return slices.Contains(locals[:], at.variable) })
	}
	return id
}

func randomProgram(seed uint64) (module []byte, main action) {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 0)), next: firstFree, bodies: map[uint32]action{}}
	p.words = []uint32{spirv.Magic, 0x10000, 0, 1 << 16, 0}
	p.emit(grammar.OpTypeVoid, idVoid)
	p.emit(grammar.OpTypeBool, idBool)
	p.emit(grammar.OpTypeInt, idInt, 32, 0)
	p.emit(grammar.OpTypeVector, idPair, idInt, 2)
	p.emit(grammar.OpTypePointer, idToInt, uint32(grammar.StorageClassFunction), idInt)
	p.emit(grammar.OpTypePointer, idToPair, uint32(grammar.StorageClassFunction), idPair)
	p.emit(grammar.OpTypeFunction, idMainType, idVoid)
	p.emit(grammar.OpTypeFunction, idHelperType, idVoid, idToInt)
	p.emit(grammar.OpConstantTrue, idBool, idTrue)
	p.emit(grammar.OpConstant, idInt, idZero, 0)
	p.emit(grammar.OpConstant, idInt, idOne, 1)
	for i := range uint32(inputCount) {
		p.emit(grammar.OpVariable, idToInt, firstInput+i, uint32(grammar.StorageClassInput))
	}
	p.emit(grammar.OpVariable, idToPair, idPrivate, uint32(grammar.StorageClassPrivate))
	for range p.IntN(4) {
		p.helpers = append(p.helpers, p.function(idHelperType))
	}
	main = p.bodies[p.function(idMainType)]
	for _, word := range p.words {
		module = binary.LittleEndian.AppendUint32(module, word)
	}
	return module, main
}

func TestSourcesEqualThoseOfRunningEachCall(t *testing.T) {
	compared := 0
	for seed := range uint64(500) {
		module, main := randomProgram(seed)
		g, twin := graphFrom(t, module), &machine{memory: map[place]taint{}, seen: map[uint32]taint{}}
		main(twin)
		hasDeadFunction := false
		for _, f := range g.Module.Functions[:len(g.Module.Functions)-1] {
			hasDeadFunction = hasDeadFunction || !slices.ContainsFunc(g.Calls, func(c Call) bool { return c.Callee == f.Index })
		}
		if hasDeadFunction { // the twin never runs the calls in it
			continue
		}
		for load, want := range twin.seen {
			var got taint
			for _, source := range endsOf(g.Sources(spirv.ID(load))) {
				got |= 1 << source
			}
			compared++
			if got != want {
				t.Fatalf("seed %d: the sources of %%%d are %b, want %b", seed, load, got, want)
			}
		}
	}
	if compared < 1000 {
		t.Errorf("only %d loads were compared", compared)
	}
}

// Past its budget a graph may find too much, but it must lose nothing.
func TestCoarseGraphsKeepEverySource(t *testing.T) {
	coarse := 0
	for seed := range uint64(200) {
		module, _ := randomProgram(seed)
		exact := graphFrom(t, module)
		cfgOf := func(f *spirv.Function) *flow.CFG { return flow.NewCFG(exact.Module, f) }
		g := build(flow.NewCallGraph(exact.Module, cfgOf), cfgOf, Budget(seed%50), nil)
		if g.Coarse {
			coarse++
		}
		for id := range spirv.ID(min(len(module)/16, 300)) {
			found := endsOf(g.Sources(id))
			for _, source := range endsOf(exact.Sources(id)) {
				if !slices.Contains(found, source) {
					t.Fatalf("seed %d: %v lost its source %v", seed, id, source)
				}
			}
		}
	}
	if coarse < 100 {
		t.Errorf("only %d graphs were coarse", coarse)
	}
}
