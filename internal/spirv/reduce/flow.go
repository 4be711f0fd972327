package reduce

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// eachBlock lists the moves that at returns. It returns nil where it has none.
func eachBlock(at func(g *flow.CFG, b flow.Block) move) func(*edit.Base) []move {
	return func(m *edit.Base) []move {
		var moves []move
		for i := range m.Functions {
			g := flow.NewCFG(m.Module, &m.Functions[i])
			for b := range flow.Block(g.Len()) {
				if found := at(g, b); found != nil {
					moves = append(moves, found)
				}
			}
		}
		return moves
	}
}

func branch(g *flow.CFG, to flow.Block) edit.Code {
	return edit.Instruction(grammar.OpBranch, g.Label(to))
}

// skipConstruct goes from a header straight to its merge block.
func skipConstruct(g *flow.CFG, b flow.Block) move {
	header, block := g.Header(b), &g.Function.Blocks[b]
	if header.Merge == spirv.NoBlock {
		return nil
	}
	return func(p *edit.Patch) {
		p.Remove(block.Merge)
		p.End(block, branch(g, header.Merge))
	}
}

// unwrapLoop leaves a loop's body, to be run once.
func unwrapLoop(g *flow.CFG, b flow.Block) move {
	loop, blocks := g.Header(b), g.Function.Blocks
	if loop.Kind != flow.Loop || loop.Merge == spirv.NoBlock || loop.Continue == spirv.NoBlock {
		return nil
	}
	return func(p *edit.Patch) {
		p.Remove(blocks[b].Merge)
		// Without the loop there is no conditional continue or break.
		for _, exit := range []flow.Block{loop.Continue, loop.Merge} {
			for _, from := range g.Predecessors.Of(exit) {
				ways := g.Successors.Of(from)
				if len(ways) == 2 && (from == b || g.Header(from).Kind == flow.NotHeader) {
					p.End(&blocks[from], branch(g, ways[1-slices.Index(ways, exit)]))
				}
			}
		}
		for _, from := range g.Predecessors.Of(b) {
			if g.IsBackEdge(from, b) {
				p.End(&blocks[from], branch(g, loop.Merge))
			}
		}
	}
}

func foldToFirst(g *flow.CFG, b flow.Block) move { return fold(g, b, 0) }

func foldToLast(g *flow.CFG, b flow.Block) move {
	return fold(g, b, len(g.Successors.Of(b))-1)
}

func fold(g *flow.CFG, b flow.Block, way int) move {
	ways := g.Successors.Of(b)
	if len(ways) == 0 || g.Module.At(g.Function.Blocks[b].Terminator).Op() == grammar.OpBranch {
		return nil
	}
	return func(p *edit.Patch) { p.Fold(g, b, g.Label(ways[way])) }
}

// joinNext makes one block of two that follow each other, in the file and in the flow.
func joinNext(g *flow.CFG, b flow.Block) move {
	block, next := &g.Function.Blocks[b], b+1
	goesOn := g.Module.At(block.Terminator).Op() == grammar.OpBranch && slices.Contains(g.Successors.Of(b), next)
	if !goesOn || block.Merge != 0 || len(g.Predecessors.Of(next)) != 1 {
		return nil
	}
	return func(p *edit.Patch) {
		p.Remove(block.Terminator)
		p.Substitute(g.Label(next), block.Label)
		for in := range g.Module.Instructions(g.Function.Blocks[next].Span) {
			if in.Op() == grammar.OpPhi && len(in.Incoming()) > 0 {
				p.Substitute(in.Result(), in.Incoming()[0])
			}
		}
	}
}

// returnEarly ends the function at a block.
func returnEarly(g *flow.CFG, b flow.Block) move {
	if len(g.Successors.Of(b)) == 0 {
		return nil
	}
	return func(p *edit.Patch) {
		block, typ := &g.Function.Blocks[b], g.Function.ResultType
		p.Remove(block.Merge)
		if g.Module.Type(typ).IsVoid() {
			p.End(block, edit.Instruction[uint32](grammar.OpReturn))
		} else {
			p.End(block, edit.Instruction(grammar.OpReturnValue, p.Zero(typ)))
		}
	}
}

func removeIfDead(g *flow.CFG, b flow.Block) move {
	if !g.Dead(b) {
		return nil
	}
	return func(p *edit.Patch) { p.RemoveBlock(&g.Function.Blocks[b]) }
}

// cases lists the removal of each case of a switch.
func cases(m *edit.Base) []move {
	var moves []move
	for in := range m.Instructions(m.All()) {
		for _, target := range m.AppendTargets(nil, in) {
			if target.Literal != nil {
				moves = append(moves, func(p *edit.Patch) { p.Cut(in, target.Word-len(target.Literal), target.Word+1) })
			}
		}
	}
	return moves
}
