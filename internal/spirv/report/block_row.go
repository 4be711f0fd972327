package report

import (
	"slices"
	"strconv"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// BlockRow is all that is known of a block. docs/spirv-terms.md has the exact
// definitions.
type BlockRow struct {
	BlockFlow
	Offset       int               `json:"offset"`
	Terminator   doc.Maybe[string] `json:"terminator" doc:"The opcode that ends it; null if there is none."`
	Successors   []spirv.ID        `json:"successors" doc:"In order of first mention."`
	Predecessors []spirv.ID        `json:"predecessors" doc:"Ascending, unreachable ones too."`

	Reachable             bool              `json:"reachable"`
	StructurallyReachable bool              `json:"structurally_reachable" doc:"Reachable when headers lead to their merge blocks and continue targets too."`
	IPDom                 Ref               `json:"ipdom" doc:"The immediate post-dominator."`
	StructuralIDom        Ref               `json:"structural_idom"`
	StructuralIPDom       Ref               `json:"structural_ipdom"`
	Divergence            doc.Maybe[string] `json:"divergence" doc:"The narrowest scope in which its branch, or the loop that it starts, diverges: quad, subgroup, workgroup or null."`
	Depth                 int               `json:"depth" doc:"As the validator counts for its limit on nesting."`

	Construct           Ref   `json:"construct" doc:"The innermost header around it; a header is outside its own construct."`
	MergeBlock          Ref   `json:"merge_block" doc:"That header's merge block."`
	NestingDepth        int32 `json:"nesting_depth" doc:"The number of headers around it."`
	Loop                Ref   `json:"loop" doc:"The innermost loop header around it."`
	LoopMergeBlock      Ref   `json:"loop_merge_block"`
	LoopContinueBlock   Ref   `json:"loop_continue_block"`
	LoopDepth           int32 `json:"loop_depth"`
	Switch              Ref   `json:"switch" doc:"The innermost switch header around it, unless a loop is closer."`
	SwitchMergeBlock    Ref   `json:"switch_merge_block"`
	IsContinueBlock     bool  `json:"is_continue_block"`
	InLoopContinue      bool  `json:"in_loop_continue"`
	InContinueConstruct bool  `json:"in_continue_construct"`
	IsMergeBlock        bool  `json:"is_merge_block"`
}

// BlockFlow is the keys of a block that the table and the graphs show.
type BlockFlow struct {
	ID          spirv.ID              `json:"id"`
	Source      doc.Maybe[doc.Source] `json:"source" doc:"The line of its first instruction that has one."`
	Header      *BlockHeader          `json:"header" doc:"What its own merge instruction says; null if it has none."`
	Irreducible bool                  `json:"irreducible,omitzero" doc:"In unstructured code: a cycle through it has another way in."`
	Edges       []Edge                `json:"edges" doc:"One for each successor."`
	IDom        Ref                   `json:"idom" doc:"The immediate dominator."`

	Condition        Ref `json:"condition" doc:"The value that its conditional branch or switch tests."`
	InstructionCount int `json:"instruction_count" doc:"From its label to its terminator, without the debug instructions."`

	fold   *fold
	block  flow.Block
	header BlockHeader
	edges  []flow.Edge
}

// BlockHeader is a merge instruction.
type BlockHeader struct {
	Kind     string   `json:"kind" doc:"if, switch or loop."`
	Merge    spirv.ID `json:"merge_block"`
	Continue Ref      `json:"continue_block"`
}

// headerOf takes the ids from the instruction, since they may not be blocks.
func headerOf(c *flow.CFG, b flow.Block) BlockHeader {
	kind, merge := c.Header(b).Kind, c.Module.At(c.Function.Blocks[b].Merge)
	return BlockHeader{kind.String(), merge.MergeBlock(), Ref{Value: merge.ContinueTarget(), Present: kind == flow.Loop}}
}

// Edge is the way to one successor.
type Edge struct {
	To     spirv.ID          `json:"to"`
	Kind   string            `json:"kind" doc:"branch, true, false, case or default."`
	Values []string          `json:"values" doc:"The case values, in decimal."`
	Role   doc.Maybe[string] `json:"role" doc:"break, continue, back, fallthrough or null."`
}

func (r *BlockFlow) fill(b *body, block flow.Block) {
	m, own := b.Module, &b.Function.Blocks[block]
	r.ID, r.block, r.Header = own.Label, block, nil
	r.Source, r.IDom = sourceOf(m.SourceIn(own.Span)), refTo(b.CFG, b.Dominators().Parent(block))
	end := m.At(own.Terminator)
	r.Condition, r.InstructionCount = doc.NonZero(max(end.Condition(), end.Selector())), b.instructionCount(block)
	r.Irreducible = !b.Structured() && b.Cycles().Of(block).Irreducible
	if own.Merge != 0 {
		r.header = headerOf(b.CFG, block)
		r.Header = &r.header
	}
	r.edges = b.AppendEdges(r.edges[:0], block)
	r.Edges = slices.Grow(r.Edges[:0], len(r.edges))
	for _, e := range r.edges {
		values := caseValues(b, block, e.Values)
		r.Edges = append(r.Edges, Edge{e.Label, e.Kind.String(), values, doc.NonZero(e.Role.String())})
	}
}

// caseValues reads case literals as the type of the block's selector says.
func caseValues(b *body, block flow.Block, literals [][]uint32) []string {
	if len(literals) == 0 {
		return nil
	}
	m := b.Module
	number := m.TypeOf(m.At(b.Function.Blocks[block].Terminator).Selector())
	values := make([]string, len(literals))
	for i, words := range literals {
		value := spirv.LiteralBits(words)
		if number.IsSigned() {
			spare := 64 - min(number.Width(), 64)
			values[i] = strconv.FormatInt(int64(value<<spare)>>spare, 10)
		} else {
			values[i] = strconv.FormatUint(value, 10)
		}
	}
	return values
}

func (r *BlockRow) fill(b *body, block flow.Block) {
	c, own, n := b.CFG, &b.Function.Blocks[block], b.Nesting(block)
	r.BlockFlow.fill(b, block)
	r.Offset, r.Depth = own.Start.Offset(), c.Depth(block)
	r.Divergence = scopeName(b.divergence(block))
	r.Terminator = doc.Maybe[string]{Value: b.Module.At(own.Terminator).Op().String(), Present: own.Terminator != 0}
	r.Successors, r.Predecessors = r.Successors[:0], sortedLabels(r.Predecessors, c, c.Predecessors.Of(block))
	for _, e := range r.Edges {
		r.Successors = append(r.Successors, e.To)
	}

	r.Reachable, r.StructurallyReachable = c.Dominators().Has(block), !c.Dead(block)
	r.IPDom, r.StructuralIDom, r.StructuralIPDom = Ref{}, refTo(c, c.StructuralDominators().Parent(block)), Ref{}
	if r.Reachable {
		r.IPDom = refTo(c, c.PostDominators().Parent(block))
	}
	if r.StructurallyReachable {
		r.StructuralIPDom = refTo(c, c.StructuralPostDominators().Parent(block))
	}

	r.Construct, r.MergeBlock, r.NestingDepth = refTo(c, n.Construct), refTo(c, c.Header(n.Construct).Merge), n.Depth
	loop := c.Header(n.Loop)
	r.Loop, r.LoopMergeBlock, r.LoopContinueBlock = refTo(c, n.Loop), refTo(c, loop.Merge), refTo(c, loop.Continue)
	r.Switch, r.SwitchMergeBlock, r.LoopDepth = refTo(c, n.Switch), refTo(c, c.Header(n.Switch).Merge), n.LoopDepth
	r.IsContinueBlock, r.IsMergeBlock = c.IsContinueBlock(block), n.IsMerge
	r.InLoopContinue, r.InContinueConstruct = n.InLoopContinue, n.InContinueConstruct
}
