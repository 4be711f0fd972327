package report

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/stage"
	"github.com/binspect/binspect/internal/spirv/target"
)

// CFG is the report of spirv cfg.
type CFG struct {
	Functions doc.List[CFGFunction] `json:"functions"`

	// The table and the graphs show fewer keys than JSON has, so they start
	// from the analysis and pay only for what they show.
	bodies    doc.List[body]
	functions []*spirv.Function
	options   CFGOptions
}

// CFGOptions shapes the table and the drawings.
type CFGOptions struct {
	GraphOptions
	Excerpt
}

// GraphOptions says what a drawing of blocks has besides them.
type GraphOptions struct {
	Augmented    bool // the pseudo entry and exit
	Instructions bool // the code of each block
}

// CFGFunction is one function's control flow.
type CFGFunction struct {
	Identity
	Offset int `json:"offset"`
	Traits
	Source             doc.Maybe[doc.Source] `json:"source" doc:"The line of its first instruction that has one."`
	Parameters         []spirv.ID            `json:"parameters"`
	Variables          []spirv.ID            `json:"variables"`
	Calls              []spirv.ID            `json:"calls" doc:"The callees of its OpFunctionCalls, ascending."`
	Recursive          bool                  `json:"recursive" doc:"It reaches itself over calls and callbacks."`
	CalledFromContinue bool                  `json:"called_from_continue" doc:"A call in a loop's continue construct leads to it."`
	ExecutionModels    doc.Maybe[[]string]   `json:"execution_models" doc:"The models that its own instructions allow; null if nothing limits it."`
	Structured         bool                  `json:"structured" doc:"The module has the Shader capability. If not, the keys about constructs are empty."`
	Blocks             doc.List[BlockRow]    `json:"blocks" doc:"In module order."`
	UndefinedBlocks    []spirv.ID            `json:"undefined_blocks" doc:"Ids used as blocks that are none of this function."`
	Constructs         doc.List[Construct]   `json:"constructs" doc:"By entry, then kind, then exit."`
	PseudoEntries      []spirv.ID            `json:"pseudo_entry_successors"`
	PseudoExits        []spirv.ID            `json:"pseudo_exit_predecessors"`
	Findings           []finding.Finding     `json:"findings" doc:"The errors that check finds in this function's own code."`
}

// Construct is one of the validator's constructs.
type Construct struct {
	Kind   string                `json:"kind" doc:"selection, loop or continue."`
	Entry  spirv.ID              `json:"entry" doc:"The header, or the continue target."`
	Exit   Ref                   `json:"exit" doc:"The merge block, or the back-edge block."`
	Blocks doc.Maybe[[]spirv.ID] `json:"blocks" doc:"Ascending, with those of the constructs inside it; null in a function nested over 2048 deep."`

	members []flow.Block
}

// NewCFG describes the control flow of some of a module's functions.
func NewCFG(m *analysis.Module, functions []*spirv.Function, env target.Env, options CFGOptions) (*CFG, error) {
	if options.Block.Present {
		f, _, err := blockOf(m.Module, options.Block.Value)
		if err != nil {
			return nil, err
		}
		functions = []*spirv.Function{f}
	}
	r := &CFG{bodies: bodiesOf(m, functions), functions: functions, options: options}
	r.Functions = doc.List[CFGFunction]{Len: len(functions), Fill: func(row *CFGFunction, i int) {
		b := new(body)
		r.bodies.Fill(b, i)
		row.fill(b, m.Stages(env))
	}}
	return r, nil
}

// prepareNames makes the names of ids and those for conditions side by side. In a
// library each takes long, and all goroutines would wait for one and then for the other.
func (r *CFG) prepareNames() {
	const library = 256 // functions
	if len(r.functions) < library {
		return
	}
	var first body
	r.bodies.Fill(&first, 0)
	tests := func(b spirv.Block) bool { return first.Module.At(b.Terminator).Condition() != 0 }
	if slices.ContainsFunc(r.functions, func(f *spirv.Function) bool { return slices.ContainsFunc(f.Blocks, tests) }) {
		parallel.Do(func() { first.names.Spell(first.Function.ID) }, func() { first.code() })
	}
}

func (r *CFGFunction) fill(b *body, stages *stage.Stages) {
	m, f := b.Module, b.Function
	var constructs doc.List[Construct]
	b.wordsAll = true
	b.check(func() {
		b.StructuralPostDominators()
		b.PostDominators()
		constructs = constructsOf(b.CFG)
	})
	fillBlock := func(row *BlockRow, i int) { row.fill(b, flow.Block(i)) }
	*r = CFGFunction{
		Identity: identityOf(f), Offset: f.Start.Offset(), Traits: b.traits, Source: sourceOf(m.SourceIn(f.Span)),
		Parameters: f.Parameters, Variables: m.Variables(f), Calls: calleesOf(b.calls, f),
		Recursive: b.calls.Recursive(f.Index), CalledFromContinue: b.calls.CalledFromContinue(f.Index),
		ExecutionModels: modelNames(stages.Own(f.Index)), Structured: b.Structured(),
		Blocks:          doc.List[BlockRow]{Len: b.Len(), Fill: fillBlock},
		UndefinedBlocks: b.Undefined, Constructs: constructs,
		PseudoEntries: sortedLabels(r.PseudoEntries, b.CFG, b.PseudoEntries()),
		PseudoExits:   sortedLabels(r.PseudoExits, b.CFG, b.PseudoExits()),
		Findings:      b.findings(),
	}
}

func calleesOf(calls *flow.CallGraph, f *spirv.Function) []spirv.ID {
	var ids []spirv.ID
	for _, call := range calls.Calls(f.Index) {
		if !call.Callback {
			ids = append(ids, call.Callee)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func modelNames(models stage.Models) doc.Maybe[[]string] {
	if models == stage.AnyModel {
		return doc.Maybe[[]string]{}
	}
	return doc.Some(models.Names())
}

// maxListedDepth is twice the validator's limit on nesting. Each block is listed
// for every construct around it, so without a bound the output is quadratic.
const maxListedDepth = 2048

func constructsOf(c *flow.CFG) doc.List[Construct] {
	all := c.Constructs()
	listed := len(all) <= maxListedDepth || shapeOf(c).MaxDepth <= maxListedDepth
	slices.SortFunc(all, func(a, b flow.Construct) int {
		return cmp.Or(
			cmp.Compare(c.Label(a.Entry), c.Label(b.Entry)),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(c.Label(a.Exit), c.Label(b.Exit)),
		)
	})
	return doc.List[Construct]{Len: len(all), Fill: func(row *Construct, i int) {
		k := all[i]
		row.Kind, row.Entry, row.Exit = k.Kind.String(), c.Label(k.Entry), refTo(c, k.Exit)
		if listed {
			row.members = c.AppendBlocks(row.members[:0], k)
			row.Blocks = doc.Some(sortedLabels(row.Blocks.Value, c, row.members))
		}
	}}
}
