package edit

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// End gives a block another terminator. The blocks that only the old one led to
// will be removed, and phis will follow the edges; a new edge brings zero.
func (p *Patch) End(b *spirv.Block, terminator Code) {
	if b.Terminator != 0 {
		p.Replace(b.Terminator, terminator)
		p.rewire(b.Start)
	}
}

// RemoveBlock removes a block that no other needs.
func (p *Patch) RemoveBlock(b *spirv.Block) {
	for in := range p.Instructions(b.Span) {
		p.Remove(in.Pos)
	}
	p.rewire(b.Start)
}

func (p *Patch) rewire(at spirv.Pos) {
	if f := p.FunctionAt(at); f != nil && !f.IsDeclaration() {
		p.rewired[f.Index] = true
	}
}

// Fold has a conditional branch or a switch always go to one of its targets. It
// reports whether it became a plain branch, which the structure may forbid.
func (p *Patch) Fold(g *flow.CFG, from flow.Block, to spirv.ID) (plain bool) {
	b, header, target := &g.Function.Blocks[from], g.Header(from), p.Block(g.Function, to)
	branch := p.At(b.Terminator)
	isSelection := header.Kind == flow.If || header.Kind == flow.Switch
	losesBackEdge := p.IsShader() && slices.ContainsFunc(g.Successors.Of(from), func(other flow.Block) bool {
		return other != target && g.Header(other).Kind == flow.Loop && g.IsBackEdge(from, other)
	})
	needed := losesBackEdge || isSelection && leavesEarly(g, from, target)
	switch {
	case !needed:
		if isSelection {
			p.Remove(b.Merge)
		}
		p.End(b, Instruction(grammar.OpBranch, to))
	case branch.Op() == grammar.OpSwitch:
		p.End(b, Instruction(grammar.OpSwitch, branch.Selector(), to))
	default:
		value := grammar.OpConstantFalse
		if to == branch.TrueLabel() {
			value = grammar.OpConstantTrue
		}
		condition := p.Declare(Instruction(value, p.Declare(Instruction(grammar.OpTypeBool, spirv.ID(0))), 0))
		p.End(b, Instruction(grammar.OpBranchConditional, condition, branch.TrueLabel(), branch.FalseLabel()))
	}
	return !needed
}

// leavesEarly reports whether the way through a selection that begins at start
// has a branch to the merge block which is legal only as an exit from it.
func leavesEarly(g *flow.CFG, header, start flow.Block) bool {
	h := g.Header(header)
	if h.Merge == spirv.NoBlock || start == spirv.NoBlock || start == h.Merge {
		return false
	}
	return slices.ContainsFunc(g.Predecessors.Of(h.Merge), func(from flow.Block) bool {
		onTheWay := h.Kind == flow.Switch || g.StructuralDominators().Dominates(start, from) // cases may fall through
		isPlain := g.Around(from) == header && len(g.Successors.Of(from)) == 1
		return from != header && onTheWay && !isPlain
	})
}

// mendFlow removes the blocks of a function that the patch has cut off, and
// brings the phis of the others up to date.
func (p *Patch) mendFlow(f *spirv.Function) {
	g := flow.NewCFG(p.Module, f)
	_, predecessors := g.Structural()
	w := patchWalk{Patch: p, g: g, kept: make([]bool, g.Len()), parents: make([][]spirv.ID, g.Len())}
	w.keepFrom(0)

	// Blocks that were dead before stay, unless they lead into what is cut off.
	var doomed []flow.Block
	for b := range flow.Block(g.Len()) {
		if !w.kept[b] && !g.Dead(b) {
			doomed = append(doomed, b)
		}
	}
	for ; len(doomed) > 0; doomed = doomed[1:] {
		if b := doomed[0]; !w.kept[b] && !p.removed[f.Blocks[b].Start] {
			p.RemoveBlock(&f.Blocks[b])
			doomed = append(doomed, predecessors.Of(b)...)
		}
	}
	for b := range flow.Block(g.Len()) {
		w.keepFrom(b)
	}
	for b := range flow.Block(g.Len()) {
		p.mendPhis(g, b, slices.Compact(w.parents[b]))
	}
}

// A patchWalk follows the edges of a function as a patch has left them.
type patchWalk struct {
	*Patch
	g       *flow.CFG
	kept    []bool
	parents [][]spirv.ID
}

// keepFrom keeps a block, with all that its branch and its merge instruction name.
func (w *patchWalk) keepFrom(start flow.Block) {
	f := w.g.Function
	for work := []flow.Block{start}; len(work) > 0; work = work[1:] {
		b := work[0]
		if b == spirv.NoBlock || w.kept[b] || w.removed[f.Blocks[b].Start] {
			continue
		}
		w.kept[b] = true
		if !w.removed[f.Blocks[b].Merge] {
			work = append(work, w.g.Header(b).Merge, w.g.Header(b).Continue)
		}
		for _, target := range w.AppendTargets(nil, w.current(w.At(f.Blocks[b].Terminator))) {
			if to := w.Block(f, target.Label); to != spirv.NoBlock {
				work, w.parents[to] = append(work, to), append(w.parents[to], w.g.Label(b))
			}
		}
	}
}

// mendPhis changes only the operands of edges that came or went, so that a phi
// that was wrong stays wrong in the same way.
func (p *Patch) mendPhis(g *flow.CFG, b flow.Block, parents []spirv.ID) {
	lost := map[spirv.ID]bool{}
	for _, from := range g.Predecessors.Of(b) {
		lost[g.Label(from)] = true
	}
	gained := slices.DeleteFunc(parents, func(parent spirv.ID) bool {
		had := lost[parent]
		delete(lost, parent)
		return had
	})
	if len(lost)+len(gained) == 0 {
		return
	}
	for in := range p.Instructions(g.Function.Blocks[b].Span) {
		if in.Op() != grammar.OpPhi || p.removed[in.Pos] {
			continue
		}
		var pairs []spirv.ID
		for value, parent := range in.PhiPairs() {
			if !lost[parent] {
				pairs = append(pairs, value, parent)
			}
		}
		for _, parent := range gained {
			pairs = append(pairs, p.Zero(in.Type()), parent)
		}
		if len(pairs) == 0 {
			p.Remove(in.Pos)
		}
		p.Replace(in.Pos, Instruction(grammar.OpPhi, append([]spirv.ID{in.Type(), in.Result()}, pairs...)...))
	}
}
