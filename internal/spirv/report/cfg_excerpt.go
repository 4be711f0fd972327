package report

import (
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// Excerpt chooses how much of a function its table or its drawing shows.
type Excerpt struct {
	// Block narrows it to the construct that this id's block starts or lies in.
	Block Ref
	// Depth folds each construct that is this many levels down into its header.
	Depth doc.Maybe[int]
}

// excerpt is the part of a function that is shown.
type excerpt struct {
	rows  []placed // in the order of the outline
	folds map[flow.Block]*fold
	// shownAs is by block: itself, the header into which it is folded, or spirv.NoBlock.
	shownAs []flow.Block
}

// fold is a construct that is shown as one block.
type fold struct {
	blocks       []placed // its header first
	instructions int
	calls        []flow.Call
	exits        []flow.Edge  // one for each block outside to which it leads
	exitFrom     []flow.Block // by exit
}

func (b *body) excerpt(options Excerpt) *excerpt {
	rows := b.outline()
	if _, block := b.Module.Owner(options.Block.Value); block != spirv.NoBlock {
		if b.Opens(block) == flow.NotHeader {
			block = b.Around(block)
		}
		if i := slices.IndexFunc(rows, func(p placed) bool { return p.block == block }); i >= 0 {
			rows = subtree(rows[i:])
		}
	}
	e := &excerpt{rows: rows[:0], shownAs: slices.Repeat([]flow.Block{spirv.NoBlock}, b.Len())}
	if len(rows) == 0 {
		return e
	}
	for top := rows[0].depth; len(rows) > 0; {
		row, covered := placed{rows[0].block, rows[0].depth - top}, rows[:1]
		if options.Depth.Present && int(row.depth) == options.Depth.Value {
			covered = subtree(rows)
		}
		for _, p := range covered {
			e.shownAs[p.block] = row.block
		}
		if len(covered) > 1 {
			e.fold(b, slices.Clone(covered))
		}
		e.rows, rows = append(e.rows, row), rows[len(covered):]
	}
	return e
}

// subtree returns the first row of an outline, and the rows under it.
func subtree(rows []placed) []placed {
	end := 1
	for end < len(rows) && rows[end].depth > rows[0].depth {
		end++
	}
	return rows[:end]
}

func (e *excerpt) fold(b *body, blocks []placed) {
	header, f, seen := blocks[0].block, &fold{blocks: blocks}, map[spirv.ID]bool{}
	var edges []flow.Edge
	for _, p := range blocks {
		f.instructions += b.instructionCount(p.block)
		f.calls = append(f.calls, b.callsOf(p.block)...)
		edges = b.AppendEdges(edges[:0], p.block)
		for _, edge := range edges {
			if seen[edge.Label] || edge.To != spirv.NoBlock && e.shownAs[edge.To] == header {
				continue
			}
			seen[edge.Label] = true
			edge.Kind, edge.Values = flow.Branch, nil
			if edge.To == b.Header(header).Merge { // seen from outside, it merely ends
				edge.Role = flow.NoRole
			}
			f.exits, f.exitFrom = append(f.exits, edge), append(f.exitFrom, p.block)
		}
	}
	if e.folds == nil {
		e.folds = map[flow.Block]*fold{}
	}
	e.folds[header] = f
}

// fill describes a shown block or, if it is a fold, all that it stands for.
func (e *excerpt) fill(r *BlockFlow, b *body, block flow.Block) {
	r.fill(b, block)
	r.fold = e.folds[block]
	if r.fold == nil {
		return
	}
	r.InstructionCount, r.edges, r.Edges = r.fold.instructions, append(r.edges[:0], r.fold.exits...), r.Edges[:0]
	for _, edge := range r.edges {
		r.Edges = append(r.Edges, Edge{To: edge.Label, Kind: edge.Kind.String(), Role: doc.NonZero(edge.Role.String())})
	}
}

// calls returns the calls in a row's block or fold.
func (r *BlockFlow) calls(b *body) []flow.Call {
	if r.fold != nil {
		return r.fold.calls
	}
	return b.callsOf(r.block)
}

// from returns the block that one of a row's edges leaves.
func (r *BlockFlow) from(edge int) flow.Block {
	if r.fold != nil {
		return r.fold.exitFrom[edge]
	}
	return r.block
}

// hidesFault reports whether a row is a fold with an error in it.
func (r *BlockFlow) hidesFault(b *body) bool {
	return r.fold != nil && slices.ContainsFunc(r.fold.blocks, func(p placed) bool { return len(b.faultsOf(p.block)) > 0 })
}
