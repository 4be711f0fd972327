package report

import (
	"fmt"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/linked"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/liveness"
	"github.com/binspect/binspect/internal/spirv/uniformity"
)

// graph is the drawing of spirv cfg, with places and tints.
func (b *binder) graph(function *body) linked.Graph {
	drawing := newFlowGraph(function, CFGOptions{})
	g := linked.GraphOf("Control flow", drawing.graph())
	f, divergence, live := function.Function, b.module.Uniformity(), liveness.Of(function.CFG, b.sizes)
	g.Tints = []linked.TintTitle{{Title: "Live values"}}
	if divergence.Covers(f) {
		g.Tints = append(g.Tints, linked.TintTitle{Title: "Divergence"})
	}
	for i, block := range drawing.blocks {
		node, span, peak := &g.Nodes[i], f.Blocks[block].Span, live.Peaks[block]
		node.From, node.To, node.Symbol = span.Start.Offset(), span.End.Offset(), function.Label(block).String()
		node.Tints = []linked.Tint{
			{Level: int(100 * float64(peak) / float64(max(live.Peak, 1))), Label: fmt.Sprintf("%d live at most", peak)},
			divergenceTint(divergence, f, block),
		}
		for j := range node.Edges {
			// Frames show where constructs end, so the edges to merges and continue targets only order the boxes.
			if edge := &node.Edges[j]; edge.Style == doc.Dim {
				*edge = linked.Edge{To: edge.To, Stroke: doc.Hidden}
			}
		}
	}
	return g
}

func divergenceTint(a *uniformity.Analysis, f *spirv.Function, block flow.Block) linked.Tint {
	if scope := a.Block(f, block).Narrowest(); scope != uniformity.Nowhere {
		return linked.Tint{Level: 100 - 25*int(scope), Label: "divergent in a " + scope.String()}
	}
	if scope := a.Branch(f, block).Narrowest(); scope != uniformity.Nowhere {
		return linked.Tint{Level: 15, Label: "splits a " + scope.String()}
	}
	return linked.Tint{}
}
