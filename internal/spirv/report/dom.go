package report

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// Dom is the report of spirv dom.
type Dom struct {
	Post       bool                  `json:"post" doc:"The trees are of post-dominators."`
	Structural bool                  `json:"structural" doc:"Headers lead to their merge blocks and continue targets too."`
	Functions  doc.List[DomFunction] `json:"functions"`

	bodies  func() doc.List[body]
	options GraphOptions
	speller *speller
}

// DomOptions chooses the tree, and what a drawing of it shows.
type DomOptions struct {
	Post, Structural bool
	GraphOptions
}

// DomFunction is one function's tree.
type DomFunction struct {
	Identity
	Blocks  doc.List[DomBlock] `json:"blocks" doc:"The tree in preorder."`
	Outside []spirv.ID         `json:"outside" doc:"The blocks that the entry does not reach or, with post, that reach no exit."`

	order []placed
}

// DomBlock is a block in a tree.
type DomBlock struct {
	ID       spirv.ID              `json:"id"`
	Parent   Ref                   `json:"parent" doc:"The immediate dominator or post-dominator; null for a root."`
	Level    int32                 `json:"level" doc:"0 for a root."`
	Frontier doc.Maybe[[]spirv.ID] `json:"frontier" doc:"Its dominance frontier, ascending; with post, the branches that decide whether it runs. null if the function is past the limit on frontiers."`
	Source   doc.Maybe[doc.Source] `json:"source"`

	block flow.Block
}

// The frontiers of a function can grow with the square of its blocks. Together
// they may hold frontierPerBlock for each block. The functions that need more
// share frontierReserve, so that many of them cost no more than one.
const (
	frontierPerBlock = 64
	frontierReserve  = 1 << 22
)

// NewDom finds the trees of some of a module's functions. Beside an error, the
// frontiers of some functions are left out.
func NewDom(m *analysis.Module, functions []*spirv.Function, options DomOptions) (*Dom, error) {
	large, err := largeTrees(m, functions, options)
	fill := func(row *DomFunction, i int) {
		if tree := large[functions[i]]; tree != nil {
			*row = *tree
		} else {
			row.fill(m.CFG(functions[i]), options, frontierReserve)
		}
	}
	return &Dom{
		Post: options.Post, Structural: options.Structural, Functions: doc.List[DomFunction]{Len: len(functions), Fill: fill},
		bodies: func() doc.List[body] { return bodiesOf(m, functions) }, options: options.GraphOptions, speller: spellerOf(m.Module),
	}, err
}

// largeTrees finds in advance the trees whose frontiers may be refused. No frontier holds
// a block twice, so those of a function with few blocks never are.
func largeTrees(m *analysis.Module, all []*spirv.Function, options DomOptions) (map[*spirv.Function]*DomFunction, error) {
	var functions []*spirv.Function
	trees := map[*spirv.Function]*DomFunction{}
	for _, f := range all {
		if len(f.Blocks) > frontierPerBlock {
			functions, trees[f] = append(functions, f), new(DomFunction)
		}
	}
	over := make([]bool, len(functions))
	parallel.For(len(functions), func(i int) {
		f := functions[i]
		_, ok := trees[f].fill(m.CFG(f), options, frontierPerBlock*len(f.Blocks))
		over[i] = !ok
	})
	reserve := frontierReserve
	for i, f := range functions {
		if !over[i] {
			continue
		}
		size, ok := trees[f].fill(m.CFG(f), options, reserve)
		reserve -= size
		if !ok {
			return trees, frontiersRefused(trees[f], slices.Contains(over[i+1:], true))
		}
	}
	return trees, nil
}

func frontiersRefused(first *DomFunction, more bool) error {
	which := first.Label()
	if more {
		which += " and of later functions like it"
	}
	return fmt.Errorf("the frontiers of %s are left out: they hold over %d blocks for each block, "+
		"and such frontiers may hold %d in all", which, frontierPerBlock, frontierReserve)
}

// fill returns the size of the frontiers, or leaves them out if it is over limit.
func (r *DomFunction) fill(c *flow.CFG, options DomOptions, limit int) (size int, ok bool) {
	*r = DomFunction{Identity: identityOf(c.Function)}
	reached, reverse := c.Dominators, c.PostDominators
	successors, predecessors := c.Successors, c.Predecessors
	if options.Structural {
		reached, reverse = c.StructuralDominators, c.StructuralPostDominators
		successors, predecessors = c.Structural()
	}
	live, tree, inward := reached(), reached(), predecessors
	if options.Post {
		tree, inward = reverse(), successors
	}
	levels := make([]int32, c.Len())
	r.order = make([]placed, 0, len(tree.Preorder))
	for _, b := range tree.Preorder {
		if parent := tree.Parent(b); parent != spirv.NoBlock {
			levels[b] = levels[parent] + 1
		}
		if live.Has(b) {
			r.order = append(r.order, placed{b, levels[b]})
		}
	}
	for b := range flow.Block(c.Len()) {
		if !tree.Has(b) || !live.Has(b) {
			r.Outside = append(r.Outside, c.Label(b))
		}
	}
	frontiers, ok := tree.Frontiers(inward, limit)
	r.Blocks = doc.List[DomBlock]{Len: len(r.order), Fill: func(row *DomBlock, i int) {
		b, frontier := r.order[i].block, row.Frontier.Value[:0]
		if ok {
			for _, member := range frontiers.Of(b) {
				if live.Has(member) {
					frontier = append(frontier, c.Label(member))
				}
			}
			slices.Sort(frontier)
		}
		source := sourceOf(c.Module.SourceIn(c.Function.Blocks[b].Span))
		*row = DomBlock{
			ID: c.Label(b), Parent: refTo(c, tree.Parent(b)), Level: r.order[i].depth,
			Frontier: doc.Maybe[[]spirv.ID]{Value: frontier, Present: ok}, Source: source, block: b,
		}
	}}
	return frontiers.EdgeCount(), ok
}

func (r *Dom) title(t *doc.Text, f *DomFunction) *doc.Text {
	f.write(t).Dot()
	if r.Structural {
		t.Plain("structural ")
	}
	if r.Post {
		t.Plain("post-")
	}
	return t.Plain("dominators").Dot().Count(f.Blocks.Len+len(f.Outside), "block")
}

// View implements doc.Report.
func (r *Dom) View(p doc.Page) {
	parent := "idom"
	if r.Post {
		parent = "ipdom"
	}
	columns := doc.Columns[DomBlock]{
		doc.Cell("block", func(t *doc.Text, b *DomBlock) { r.speller.writeID(t, b.ID) }),
		doc.Cell(parent, func(t *doc.Text, b *DomBlock) { r.speller.writeRef(t, b.Parent) }),
		doc.Cell("frontier", func(t *doc.Text, b *DomBlock) { r.speller.writeIDs(t, b.Frontier.Value) }),
		doc.Place("source", func(t *doc.Text, b *DomBlock) { writeSource(t, b.Source) }),
	}
	eachFunction(p, r.Functions, func(p doc.Page, f *DomFunction) {
		r.title(p.Heading(), f)
		p.Table(columns.Tree(f.Blocks, func(i int) int { return int(f.order[i].depth) }))
		if len(f.Outside) > 0 {
			r.speller.writeIDs(p.Fact("not in the tree"), f.Outside)
		}
	})
}

// Graphs implements doc.Drawing. A pseudo block stands above the roots.
func (r *Dom) Graphs() doc.List[doc.Graph] {
	bodies := r.bodies()
	return doc.List[doc.Graph]{Len: r.Functions.Len, Fill: func(g *doc.Graph, i int) {
		f, b := new(DomFunction), new(body)
		r.Functions.Fill(f, i)
		bodies.Fill(b, i)
		var children graph.Graph[int32]
		b.check(func() { children = f.children() })
		nodes := f.Blocks.Len
		if r.options.Augmented || nodes == 0 {
			nodes++
		}
		*g = doc.Graph{Title: string(r.title(new(doc.Text), f).Buf), Nodes: nodes, Node: func(n *doc.Node, node int) {
			switch {
			case f.Blocks.Len == 0:
				bodiless(n)
			case node < f.Blocks.Len:
				f.label(n, node, b, r.options)
			case r.Post:
				pseudoNode(n, "pseudo exit")
			default:
				pseudoNode(n, "pseudo entry")
			}
			for _, child := range children.Of(int32(node)) {
				n.Edges = append(n.Edges, doc.Edge{To: int(child)})
			}
		}}
	}}
}

// children lists the rows under each row, and then the roots.
func (r *DomFunction) children() graph.Graph[int32] {
	edges, path := make([]graph.Edge[int32], len(r.order)), []int32{int32(len(r.order))}
	for row, p := range r.order {
		edges[row] = graph.Edge[int32]{From: path[p.depth], To: int32(row)}
		path = append(path[:p.depth+1], int32(row))
	}
	return graph.FromEdges(len(r.order)+1, edges)
}

func (r *DomFunction) label(n *doc.Node, row int, b *body, options GraphOptions) {
	var (
		own   DomBlock
		block BlockFlow
	)
	r.Blocks.Fill(&own, row)
	block.fill(b, own.block)
	b.labelBlock(n, &block, options.Instructions)
	if len(own.Frontier.Value) > 0 {
		b.writeIDs(n.Label.Plain("frontier "), own.Frontier.Value)
		n.Label.End()
	}
}
