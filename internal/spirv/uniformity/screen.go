package uniformity

import (
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Screen shows, in under half the time of an Analysis, that all invocations reach
// an instruction together. It has the same nodes for control, but no graph of data:
// it searches back from the instruction, over ids, for anything that may diverge.
// It takes every store to reach every load, tells neither calls nor components
// apart, and gives up at what is unusual. One goroutine may use it.
type Screen struct {
	*builder
	causes graph.Graph[node]
	failed bool // for good, since what was searched is no longer known to be uniform

	nodes   worklist[node]
	values  worklist[spirv.ID] // by slot
	aliases worklist[spirv.ID] // likewise: pointers, for all that is written through them
	states  worklist[site]     // by node for control: blocks in which a variable gets a new state

	frontiers map[*function]graph.Graph[flow.Block]
	callsOf   [][]spirv.Pos            // by callee
	handlers  map[spirv.ID][]spirv.Pos // made on first use: see findHandlers
	room      spirv.IDRoom
}

// NewScreen does not ask the source for its Dataflow or its Constants.
func NewScreen(m *spirv.Module, source Source) *Screen {
	s := &Screen{
		builder: newBuilder(newAnalysis(m, source), source, 0), callsOf: make([][]spirv.Pos, len(m.Functions)),
		frontiers: map[*function]graph.Graph[flow.Block]{},
	}
	s.root = s.baseOf
	s.failed = s.hasVolatile
	for i := range m.Functions {
		f := &m.Functions[i]
		if !s.Covers(f) {
			continue
		}
		s.addFunction(f)
		s.failIf(s.functions[i].fatal || s.functions[i].shape == nil)
		for _, call := range m.CallSites(f) {
			if in := m.At(call); s.isFollowed(in) {
				callee := m.Function(in.Callee()).Index
				s.callsOf[callee] = append(s.callsOf[callee], call)
			}
		}
	}
	for i, e := range s.edges {
		s.edges[i] = graph.Edge[node]{From: e.To, To: e.From}
	}
	s.causes = s.finish()
	s.nodes.seen, s.states.seen = make([]bool, len(s.points)), make([]bool, len(s.points))
	s.values.seen, s.aliases.seen = make([]bool, m.SlotCount()), make([]bool, m.SlotCount())
	return s
}

// Clears reports whether Control surely diverges in no scope at an instruction.
// If it does not, only an Analysis can tell.
func (s *Screen) Clears(at spirv.Pos) bool {
	if s.hasNodes(s.module.FunctionAt(at)) {
		s.needControl(at)
	}
	for !s.failed {
		switch {
		case len(s.nodes.items) > 0:
			s.searchNode(s.nodes.pop())
		case len(s.values.items) > 0:
			s.searchValue(s.values.pop())
		case len(s.aliases.items) > 0:
			s.searchAlias(s.aliases.pop())
		case len(s.states.items) > 0:
			s.searchState(s.states.pop())
		default:
			return true
		}
	}
	return false
}

// worklist is a stack that takes each item once.
type worklist[T any] struct {
	items []T
	seen  []bool
}

// push ignores an item whose index is negative.
func (w *worklist[T]) push(index int, item T) {
	if index >= 0 && !w.seen[index] {
		w.seen[index], w.items = true, append(w.items, item)
	}
}

func (w *worklist[T]) pop() T {
	last := w.items[len(w.items)-1]
	w.items = w.items[:len(w.items)-1]
	return last
}

func (s *Screen) failIf(doubt bool) { s.failed = s.failed || doubt }

func (s *Screen) needNode(n node)       { s.nodes.push(int(n), n) }
func (s *Screen) needValue(id spirv.ID) { s.values.push(s.module.Slot(id), id) }
func (s *Screen) needAlias(id spirv.ID) { s.aliases.push(s.module.Slot(id), id) }

func (s *Screen) needState(at site) {
	if !s.failed {
		s.states.push(int(at.function.control(at.block)), at)
	}
}

// needControl returns where the instruction stands, unless the screen fails.
func (s *Screen) needControl(pos spirv.Pos) site {
	f := s.module.FunctionAt(pos)
	if !s.hasNodes(f) || f.BlockAt(pos) == spirv.NoBlock {
		s.failed = true
		return site{}
	}
	at := site{function: s.functions[f.Index], block: f.BlockAt(pos)}
	s.needNode(at.function.control(at.block))
	return at
}

func (s *Screen) searchNode(n node) {
	for _, cause := range s.causes.Of(n) {
		s.needNode(cause)
	}
	switch p := &s.points[n]; {
	case p.role == branch:
		end := s.module.At(p.pos)
		s.needValue(max(end.Condition(), end.Selector()))
	case p.role == control && s.module.At(p.pos).Op() == grammar.OpFunction:
		for _, call := range s.callers(s.module.FunctionAt(p.pos)) {
			s.needControl(call)
		}
	}
}

// callers gives up at a function that runs without a call that we can see.
func (s *Screen) callers(f *spirv.Function) []spirv.Pos {
	s.failIf(len(s.callsOf[f.Index]) == 0 && !s.isEntry[f.Index])
	return s.callsOf[f.Index]
}

// searchValue takes a pointer into an invocation's own memory to diverge with what lies there.
func (s *Screen) searchValue(id spirv.ID) {
	m := s.module
	in := m.Def(id)
	f, block := m.Owner(id)
	op, isOwn := in.Op(), s.isOwnPointer(id)
	switch {
	case op == grammar.OpVariable:
		if isOwn {
			s.needAlias(id)
			s.needValue(in.Initializer())
		}
	case f == nil, op == grammar.OpLabel:
		s.failIf(isOwn)
	case !s.hasNodes(f):
		s.failed = true
	case op == grammar.OpFunctionParameter:
		s.searchParameter(f, id)
	case block == spirv.NoBlock, op == grammar.OpFunctionCall, isOwn && !isChain(op):
		s.failed = true
	default:
		s.searchInstruction(s.functions[f.Index], block, in)
	}
}

func (s *Screen) searchParameter(f *spirv.Function, id spirv.ID) {
	i := slices.Index(f.Parameters, id)
	if i < 0 || !s.budget.Spend(i) {
		s.failed = true
		return
	}
	for _, call := range s.callers(f) {
		s.needValue(s.module.At(call).Arguments()[i])
	}
	if s.isOwnPointer(id) {
		s.needAlias(id)
	}
}

func (s *Screen) searchInstruction(f *function, block flow.Block, in spirv.Instruction) {
	m, op := s.module, in.Op()
	s.failIf(s.natureOf(dataflow.Value, in, whole).from != Nowhere)
	if op == grammar.OpLoad && m.TypeOf(in.Pointer()).PointsInto(grammar.StorageClassInput) {
		s.failIf(m.Def(s.baseOf(in.Pointer())).Op() != grammar.OpVariable)
	}
	operands, _ := m.OperandIDs(in, &s.room)
	for _, id := range operands {
		s.failIf(op != grammar.OpLoad && !isChain(op) && m.TypeOf(id).IsPointer())
		s.needValue(id)
	}
	if op == grammar.OpPhi {
		s.needNode(f.join(block))
	}
	s.needLoops(f, block)
}

// needLoops is for what is defined in a block, and may be used after any loop around it.
func (s *Screen) needLoops(f *function, block flow.Block) {
	for l := f.shape.loopOf[block]; l != nil && !s.failed; l = l.parent {
		s.needNode(f.join(l.out))
		s.failIf(!s.budget.Spend(1))
	}
}

func (s *Screen) searchAlias(pointer spirv.ID) {
	m := s.module
	if s.handlers == nil {
		s.findHandlers()
	}
	for _, pos := range s.handlers[pointer] {
		switch in := m.At(pos); {
		case isChain(in.Op()):
			s.needAlias(in.Result())
		case in.Op() == grammar.OpStore && in.Object() != pointer:
			s.needValue(pointer)
			s.needValue(in.Object())
			s.needState(s.needControl(pos))
		case s.isFollowed(in) && s.budget.Spend(len(in.Words)):
			for i, argument := range in.Arguments() {
				if argument == pointer {
					s.needValue(m.Function(in.Callee()).Parameters[i])
				}
			}
		default:
			s.failed = true
		}
	}
}

// searchState asks for each place where a state may be merged with another.
func (s *Screen) searchState(at site) {
	f := at.function
	frontiers, made := s.frontiers[f]
	if !made {
		var fits bool
		c := s.source.CFG(f.Function)
		if frontiers, fits = c.Dominators().Frontiers(c.Predecessors, s.budget.Rest()); !fits {
			s.failed = true
			return
		}
		s.budget.Spend(frontiers.EdgeCount())
		s.frontiers[f] = frontiers
		for _, call := range s.callsOf[f.Index] {
			s.needNode(f.join(f.shape.returns))
			s.needState(s.needControl(call))
		}
	}
	s.needLoops(f, at.block)
	for _, merge := range frontiers.Of(at.block) {
		s.needNode(f.join(merge))
		s.needState(site{function: f, block: merge})
	}
}

// findHandlers lists, for each pointer into an invocation's own memory, the instructions
// that do more with it than load.
func (s *Screen) findHandlers() {
	m := s.module
	s.handlers = map[spirv.ID][]spirv.Pos{}
	for i := range m.Functions {
		for in := range m.Instructions(m.Functions[i].Span) {
			if op := in.Op(); op == grammar.OpLoad || op.Class() == grammar.ClassArithmetic || m.IsDebug(in) {
				continue
			}
			operands, _ := m.OperandIDs(in, &s.room)
			for _, id := range operands {
				if s.isOwnPointer(id) {
					s.handlers[id] = append(s.handlers[id], in.Pos)
				}
			}
		}
	}
}

func (s *Screen) isOwnPointer(id spirv.ID) bool {
	t := s.module.TypeOf(id)
	return t.IsPointer() && natureOfClass(t.StorageClass()) == pure
}

// baseOf sees through one access chain.
func (s *Screen) baseOf(pointer spirv.ID) spirv.ID {
	if chain := s.module.Def(pointer); isChain(chain.Op()) {
		return chain.Base()
	}
	return pointer
}
