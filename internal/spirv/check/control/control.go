// Package control is the family of rules for control flow: branches, merge
// instructions, phis, constructs, and where an id is available.
//
// These rules alone depend on each other, since one wrong label breaks many of
// them at once. blame.go and fold.go say how that comes to one finding.
package control

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() { Family.Walk(newWalker) }

// block is a block's index in its function.
type block = flow.Block

const noBlock = spirv.NoBlock

// walker judges what one instruction shows as it passes, and the graph at the end.
type walker struct {
	function
	definitions definitions
	dominance   dominance
	structure   structure

	phis     []spirv.Pos
	labels   []spirv.Target // of the latest branch
	unlinked bool           // the graph lacks edges that were meant to be there
}

func newWalker(c *rule.Context) rule.Walker {
	w := &walker{function: function{Context: c, shader: c.IsShader()}}
	w.dominance.function, w.structure.function = &w.function, &w.function
	w.definitions = definitions{Context: c, dominance: &w.dominance, code: c.Preamble().End}
	return w
}

func (w *walker) Begin() {
	w.begin()
	w.definitions.begin()
	w.dominance.begin()
	w.phis, w.labels, w.unlinked = w.phis[:0], w.labels[:0], false
}

func (w *walker) Instruction(in spirv.Instruction) rule.Interest {
	w.definitions.check(in)
	if w.In.Block == noBlock {
		// A stray terminator shows that a block has lost its label.
		w.unlinked = w.unlinked || in.Op().IsTerminator()
		return rule.More
	}
	switch in.Op() {
	case grammar.OpLabel:
		w.unlinked = w.unlinked || w.f.Blocks[w.In.Block].Terminator == 0
	case grammar.OpPhi:
		w.phiValues(in)
	case grammar.OpSelectionMerge:
		w.selectionMerge(in)
	case grammar.OpLoopMerge:
		w.loopMerge(in)
	case grammar.OpBranch:
		w.targets(in)
	case grammar.OpBranchConditional:
		w.conditional(in)
	case grammar.OpSwitch:
		w.multiway(in)
	}
	return rule.More
}

func (w *walker) End() {
	switch {
	case w.f == nil:
		w.definitions.danglingNames()
	case w.In.Garbled || !w.f.Terminated || w.unlinked: // there is no graph to trust
	case !w.f.IsDeclaration() && !w.isTrivial():
		w.checkGraph()
	}
}

// isTrivial reports whether the function is one block that no rule of the graph
// can fault. Libraries are full of those.
func (w *walker) isTrivial() bool {
	return len(w.f.Blocks) == 1 && w.f.Blocks[0].Merge == 0 && len(w.labels) == 0 && len(w.dominance.unmet) == 0
}

// maxReusedBlocks is the size past which a function's working memory is freed as
// soon as its errors are known, instead of being kept for the next function.
const maxReusedBlocks = 1 << 14

// checkGraph runs the rules from the most direct to the least.
func (w *walker) checkGraph() {
	w.g = w.Graph()
	if w.shader {
		w.structure.check()
	}
	if w.Reconverges(w.f) {
		w.reconvergence()
	}
	w.phiEdges()
	w.dominance.check()
	w.fold()
	// A wrong label also strands blocks and closes cycles.
	warns := !w.ErrorsOnly && len(w.blamed) == 0 && len(w.faults) == 0 && !w.anyUnsound()
	if w.g.Len() > maxReusedBlocks {
		w.blocks, w.blamed, w.faults, w.structure.constructs = nil, nil, nil, nil
	}
	if warns {
		w.deadBlocks()
		w.infiniteLoops()
	}
}
