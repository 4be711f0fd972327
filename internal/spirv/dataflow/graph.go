// Package dataflow follows values through a module: over operands and phis,
// through variables, and in and out of calls.
//
// Its Graph is SSA form extended to memory. A variable is divided into cells,
// the parts that constant indexes tell apart, and a load has as inputs the
// stores and merges that reach the cells it reads. What a function reads and
// writes of its caller's memory passes through ports, like its parameters and
// its result (Horwitz, Reps and Binkley, TOPLAS 12, 1990). Control is left
// out: a branch's condition is no input of the merges that it decides.
package dataflow

import (
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Node is a value, or a state of a cell. Those of the ids come first.
type Node int32

// Kind says what a node stands for.
type Kind uint8

// The kinds of node.
const (
	// Value is an id. Its inputs are its operands and the cells that it reads.
	// A function's id stands for what it returns, and a variable's for its address.
	Value Kind = iota
	// Store is what an instruction writes. Its inputs are the data and the indexes.
	Store
	// Update is a cell after a store that may leave some of it as it was. Its
	// inputs are that store and the cell before.
	Update
	// Merge is a phi for a cell, at the label of a block.
	Merge
	// Initial is a local variable before any store. Its input is the initializer, if any.
	Initial
	// Entry and Exit are a cell of the caller's when a function starts, and when it returns.
	Entry
	Exit
	// Argument is a value or a cell that a call passes in, and Effect a cell that it gets back.
	Argument
	Effect
	// Contents is all that a variable is seen to hold: it leaves out the stores
	// that are always overwritten unread.
	Contents
)

// Info describes a node.
type Info struct {
	Kind Kind
	Op   grammar.Op // of the instruction
	// Pos is the instruction, which gives the function and the block.
	Pos spirv.Pos
	// Variable is the variable or pointer parameter whose state the node is. It is
	// 0 for a value, and for the memory behind pointers that could not be followed.
	Variable spirv.ID
}

// Ports are the nodes by which data enters and leaves a function or a call.
type Ports struct {
	// In starts with the parameters. Then come the cells that they point to, and
	// those of module-level variables.
	In []Node
	// Out starts with the result. Then come the cells that may be written.
	Out []Node
}

// Call is a call of a function that has a body. Its ports match those of the
// callee, one for one. Any other call is an ordinary instruction.
type Call struct {
	Ports
	Pos            spirv.Pos
	Caller, Callee flow.Function
}

// Graph is the flow of data in a module.
type Graph struct {
	Module *spirv.Module
	Nodes  []Info
	// Inputs leads from a node to those that it is made from. It does not lead
	// through calls: the ports do.
	Inputs graph.Graph[Node]
	// Order lists the functions with callees before their callers, as far as recursion allows.
	Order     []flow.Function
	Functions []Ports // by function
	Calls     []Call  // by caller, in Order
	// Coarse says that recursion or a limit made the graph ignore the order of
	// some stores. Loads may then have more inputs than can really reach them:
	// one Merge at the function's entry, or the variable's Contents.
	Coarse bool

	nodeOf    []Node   // by slot
	regionAt  []int32  // by the node of an id: its place in regions
	regions   []region // the first is that of what is no pointer
	variables []variable
	limit     Budget
	links     lazy.Value[*links]
}

// Root returns the variable or parameter into which a pointer points, or 0.
func (g *Graph) Root(pointer spirv.ID) spirv.ID {
	return g.variables[g.regionOf(pointer).variable].id
}

// builder makes a Graph.
type builder struct {
	*Graph
	calls *flow.CallGraph
	cfgOf func(*spirv.Function) *flow.CFG
	*scratch
	budget  Budget
	effects []effects // by function
	pooled  bool      // module-level variables do not pass through ports
}

// scratch is the room that a graph takes only while it is built.
type scratch struct {
	edges  []edge
	traits []traits   // by slot
	sizes  []int64    // by the node of a type
	cells  []cellInfo // of all variables
	events []event    // of the function in hand
	room   spirv.IDRoom
}

// scratches spare a run over many shaders that much garbage.
var scratches = sync.Pool{New: func() any { return new(scratch) }}

// operands returns an instruction's ids, which last until the next call.
func (b *builder) operands(in spirv.Instruction) []spirv.ID {
	ids, _ := b.Module.OperandIDs(in, &b.room)
	return ids
}

// New builds the graph of a module. It takes each function's blocks from cfgOf.
func New(calls *flow.CallGraph, cfgOf func(*spirv.Function) *flow.CFG) *Graph {
	return build(calls, cfgOf, BudgetFor(calls.Module), nil)
}

// Part is New for some functions, their callers, and all that those call. The ids of
// other functions have nodes without inputs, and their calls and stores are not seen.
func Part(calls *flow.CallGraph, cfgOf func(*spirv.Function) *flow.CFG, functions []flow.Function) *Graph {
	wanted := make([]bool, len(calls.Module.Functions))
	calls.Callers.Mark(wanted, functions...)
	return build(calls, cfgOf, BudgetFor(calls.Module), wanted)
}

// build reads the wanted functions, or all if that is nil, and those that they call.
func build(calls *flow.CallGraph, cfgOf func(*spirv.Function) *flow.CFG, limit Budget, wanted []bool) *Graph {
	m := calls.Module
	g := &Graph{Module: m, Functions: make([]Ports, len(m.Functions)), regions: []region{{}}, limit: limit}
	const wordsPerEdge = 3 // or more, in most modules
	b := &builder{
		Graph: g, calls: calls, cfgOf: cfgOf, budget: limit,
		effects: make([]effects, len(m.Functions)), scratch: scratches.Get().(*scratch),
	}
	defer scratches.Put(b.scratch)
	b.edges, b.cells = slices.Grow(b.edges[:0], len(m.Words)/wordsPerEdge), b.cells[:0]
	roots := make([]flow.Function, 0, len(m.Functions))
	for f := range flow.Function(len(m.Functions)) {
		if wanted == nil || wanted[f] {
			roots = append(roots, f)
		}
	}
	g.Order = calls.Callees.Search(roots).Postorder

	b.numberIDs()
	b.readDeclarations()
	var handlers []spirv.Pos
	for _, f := range g.Order {
		handlers = b.appendHandlers(handlers[:0], &m.Functions[f])
		b.findRegions(handlers)
		b.findEffects(&b.effects[f], handlers)
	}
	b.divideVariables()
	b.shareEffects()
	for _, f := range g.Order {
		b.makePorts(&m.Functions[f])
	}
	for _, f := range g.Order {
		b.readFunction(&m.Functions[f])
	}
	g.Inputs = graph.FromEdges(len(g.Nodes), b.edges)
	return g
}

func (b *builder) readDeclarations() {
	m := b.Module
	b.declare(0, 0, unbounded)
	for span := range m.OutsideFunctions() {
		for in := range m.Instructions(span) {
			if m.DefPos(in.Result()) != in.Pos {
				continue
			}
			node := b.Node(in.Result())
			switch {
			case in.Type() == 0:
				b.sizes[node] = b.measure(m.Type(in.Result()))
			case in.Op().IsVariable():
				b.declareVariable(in)
			case in.Op() != grammar.OpConstant && !m.IsDebug(in):
				b.linkOperands(node, in)
			}
		}
	}
}

func (b *builder) add(kind Kind, pos spirv.Pos, variable spirv.ID) Node {
	b.Nodes = append(b.Nodes, Info{kind, b.Module.At(pos).Op(), pos, variable})
	return Node(len(b.Nodes) - 1)
}

func (b *builder) link(node, input Node) {
	if node != graph.None && input != graph.None && node != input {
		b.edges = append(b.edges, edge{From: node, To: input})
	}
}

type edge = graph.Edge[Node]
