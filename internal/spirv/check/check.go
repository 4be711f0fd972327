// Package check finds what is wrong with a SPIR-V module's container, functions
// and control flow. Types, decorations and memory layout are left to spirv-val.
//
// Within that scope a module has an error here exactly if spirv-val rejects it.
// Unlike spirv-val, check goes on after a fault, and so takes care to report
// each cause once: blame.go says how.
package check

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/target"
)

// Run returns all the findings of a module, in file order. The damage is the
// error that spirv.Decode returned with the module, and becomes a finding.
func Run(m *spirv.Module, damage error, env target.Env) []finding.Fault {
	faults := New(m, damage, env).module()
	slices.SortStableFunc(faults, func(a, b *Fault) int { return cmp.Compare(a.Offset, b.Offset) })
	faults = withoutRepeats(faults)
	findings := make([]finding.Fault, len(faults))
	for i := range faults {
		findings[i] = finding.Fault{Rule: faults[i].rule, Offset: faults[i].Offset, Wording: faults[i]}
	}
	return findings
}

// Checker checks the functions of one module. Goroutines may share it.
type Checker struct {
	m      *spirv.Module
	damage *spirv.Error // or nil
	env    target.Env

	shapes          *shapes
	shader          bool
	code            spirv.Pos       // where the first function starts
	firstDefinition *spirv.Function // or nil

	survey       func() *survey
	calls        func() *flow.CallGraph
	reconverging func() []bool // by function; nil if none is
}

// New returns a Checker. It does little until it is used.
func New(m *spirv.Module, damage error, env target.Env) *Checker {
	c := &Checker{m: m, env: env, shapes: sharedShapes(), shader: m.IsShader(), code: m.All().End}
	c.damage, _ = errors.AsType[*spirv.Error](damage)
	if len(m.Functions) > 0 {
		c.code = m.Functions[0].Start
	}
	if i := slices.IndexFunc(m.Functions, func(f spirv.Function) bool { return !f.IsDeclaration() }); i >= 0 {
		c.firstDefinition = &m.Functions[i]
	}
	c.survey = sync.OnceValue(c.takeSurvey)
	c.calls = sync.OnceValue(func() *flow.CallGraph { return flow.NewCallGraph(m) })
	c.reconverging = sync.OnceValue(c.findReconverging)
	return c
}

// Function returns the errors and warnings of the function whose graph is given.
// It leaves out those of the module as a whole: damage, and the rules for entry
// points and their stages.
func (c *Checker) Function(g *flow.CFG) []Fault {
	p := pass{Checker: c}
	p.checkFunction(g.Function, g)
	faults := make([]Fault, len(p.faults))
	for i, fault := range p.faults {
		faults[i] = *fault
	}
	return faults
}

// pass checks one part of a module at a time, and keeps its memory for the next.
type pass struct {
	*Checker
	faults []*Fault
	seen   map[ruleCause]bool // in the part in hand
	cursor
	functionState

	forwardPointers map[spirv.ID]bool
	dangling        []demand // the names and decorations of ids that are never defined

	// The ids of the instruction in hand are its words before idEnd, or else
	// among its operands.
	idEnd    int
	operands []spirv.Operand

	labels     []spirv.Target
	blocks     []blockFacts
	constructs []construct
	phis       []spirv.Pos
	unmet      []demand
	sources    []spirv.BlockIndex
	ways       []edge
}

// functionState starts afresh with each function.
type functionState struct {
	f    *spirv.Function // nil outside functions
	g    *flow.CFG       // until checkGraph, use graph()
	sdom *flow.Tree
	walk *flow.Search[spirv.BlockIndex]

	sifted     int // how many of the unmet demands are known to be so
	firstFault int // its place in faults
	blamed     map[edge]bool
	stamps     uint32
	reach      reach // of the faults reported now
	garbled    bool  // its instructions or ids cannot be trusted any further
	unlinked   bool  // its graph lacks edges that were meant to be there
}

// batchWords is about how much code one goroutine checks at a time.
const batchWords = 1 << 14

func (c *Checker) module() []*Fault {
	whole := pass{Checker: c}
	whole.ending()
	if len(c.m.Words) == 0 {
		return whole.faults // not even the header could be read
	}
	batches := c.batches()
	found := make([][]*Fault, len(batches))
	parallel.ForWith(1+len(batches), func(p *pass, i int) {
		if i == 0 {
			whole.checkAroundFunctions()
			return
		}
		p.Checker, p.faults = c, nil
		for j := range batches[i-1] {
			p.checkFunction(&batches[i-1][j], nil)
		}
		found[i-1] = p.faults
	})
	whole.faults = append(slices.Concat(found...), whole.faults...)
	whole.danglingNames()
	return whole.faults
}

func (c *Checker) batches() (batches [][]spirv.Function) {
	for rest := c.m.Functions; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].End-rest[0].Start < batchWords {
			n++
		}
		batches, rest = append(batches, rest[:n]), rest[n:]
	}
	return batches
}

func (p *pass) checkAroundFunctions() {
	p.header()
	p.bound()
	p.memoryModel()
	p.forwardPointers = map[spirv.ID]bool{}
	gap := p.m.All()
	for i := range p.m.Functions {
		p.scanOutsideFunctions(spirv.Span{Start: gap.Start, End: p.m.Functions[i].Start})
		gap.Start = p.m.Functions[i].End
	}
	p.scanOutsideFunctions(gap)
	p.entryPoints()
	p.deadFunctions()
}

// checkFunction builds the function's graph if it is given none and needs one.
func (p *pass) checkFunction(f *spirv.Function, g *flow.CFG) {
	p.functionState = functionState{f: f, g: g, firstFault: len(p.faults)}
	p.seen, p.labels, p.phis, p.unmet = nil, p.labels[:0], p.phis[:0], p.unmet[:0]
	p.blocks = append(p.blocks[:0], make([]blockFacts, len(f.Blocks))...)
	if len(f.Blocks) > maxNesting {
		// One large function must not leave the other processors idle.
		g := p.graph()
		parallel.Do(p.scanFunction, func() { p.analyze(g) })
	} else {
		p.scanFunction()
	}
	switch {
	case p.garbled:
	case !p.f.Terminated:
		p.unterminatedFunction()
	case p.unlinked || p.f.IsDeclaration() || p.isTrivial():
		p.linkage()
	default:
		p.linkage()
		p.checkGraph()
	}
}

// analyze has a large graph work out what checkGraph will ask of it.
func (c *Checker) analyze(g *flow.CFG) {
	if g.Dominators(); c.shader {
		g.Walk()
		g.StructuralDominators()
		g.Depth(0)
	}
}

// isTrivial reports whether the function is one block that no rule of the graph
// can fault. Libraries are full of those.
func (p *pass) isTrivial() bool {
	return len(p.f.Blocks) == 1 && p.f.Blocks[0].Merge == 0 && len(p.labels) == 0 && len(p.unmet) == 0
}

func (p *pass) graph() *flow.CFG {
	if p.g == nil {
		p.g = flow.NewCFG(p.m, p.f)
	}
	return p.g
}

func (p *pass) checkGraph() {
	p.g, p.reach = p.graph(), local
	if p.shader {
		p.structure()
	}
	if marked := p.reconverging(); marked != nil && marked[p.f.Index] {
		p.reconvergence()
	}
	p.phiEdges()
	p.dominance()
	p.faults = p.faults[:p.firstFault+len(p.fold(p.faults[p.firstFault:]))]
	// A wrong label also strands blocks and closes cycles.
	if len(p.blamed) == 0 && !p.anyUnsound() && !p.graphIsFaulty() {
		p.deadBlocks()
		p.infiniteLoops()
	}
}
