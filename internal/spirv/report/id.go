package report

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/pseudo"
	"github.com/binspect/binspect/internal/spirv/uniformity/explain"
)

// ID is the report of spirv id.
type ID struct {
	ID           spirv.ID              `json:"id"`
	Name         doc.Maybe[string]     `json:"name" doc:"Its OpName."`
	Opcode       string                `json:"opcode"`
	Offset       int                   `json:"offset"`
	Function     Ref                   `json:"function" doc:"The function that defines it, which for a function is itself."`
	Block        Ref                   `json:"block"`
	Source       doc.Maybe[doc.Source] `json:"source"`
	Type         Ref                   `json:"type" doc:"Its result type."`
	Text         doc.Chars             `json:"text" doc:"Its definition in assembly language, with numeric ids."`
	Expression   doc.Chars             `json:"expression" doc:"Its definition as short pseudo-code."`
	Decorations  []IDDecoration        `json:"decorations" doc:"With those of its members and its groups."`
	Users        doc.List[IDUser]      `json:"users" doc:"The instructions that have it as an operand or as their type, but for names, decorations and debug instructions."`
	Sources      []spirv.ID            `json:"sources" doc:"The module-level variables and specialization constants whose data reaches it, ascending."`
	Sinks        []spirv.ID            `json:"sinks" doc:"The module-level variables that its data reaches, ascending."`
	SourceChains []Chain               `json:"source_chains" doc:"One for each source, and for each parameter of a kernel or other uncalled function that is one."`
	SinkChains   []Chain               `json:"sink_chains" doc:"Likewise for the sinks."`
	Divergence   *Divergence           `json:"divergence" doc:"For a value or a block in a function that an entry point reaches."`
	Coarse       bool                  `json:"coarse" doc:"Recursion or a limit was met, so there may be sources and sinks too many."`

	*speller
	code *pseudo.Speller
}

// IDDecoration is a decoration of an id.
type IDDecoration struct {
	Offset int                     `json:"offset"`
	Member doc.Maybe[spirv.Member] `json:"member"`
	Text   doc.Chars               `json:"text" doc:"As in Location 2."`
}

// IDUser is an instruction that uses an id.
type IDUser struct {
	Offset   int                   `json:"offset"`
	Opcode   string                `json:"opcode"`
	Function Ref                   `json:"function"`
	ID       Ref                   `json:"id" doc:"Its result."`
	Source   doc.Maybe[doc.Source] `json:"source"`

	in spirv.Instruction
}

// Chain is a shortest way by which data passes between an id and a source or a sink.
type Chain struct {
	End     Ref         `json:"end" doc:"The source or sink; null for memory behind a pointer that could not be followed."`
	Steps   []ChainStep `json:"steps" doc:"In the direction of the data. Empty past the first 100 chains."`
	Omitted bool        `json:"omitted" doc:"Steps are left out, from the middle of a long chain."`

	gap int // the index of the first step after those left out
}

// ChainStep is an instruction on a chain.
type ChainStep struct {
	IDUser
	Variable Ref `json:"variable" doc:"The variable into which it puts the data."`
}

const (
	maxChains     = 100
	maxChainNodes = 128
)

// NewID describes any id, and traces its data.
func NewID(m *analysis.Module, id spirv.ID) (*ID, error) {
	def, users := m.Def(id), dataflow.Users(m.Module, id)
	if def.Pos == 0 && len(users) > 0 {
		first := m.At(users[0])
		return nil, fmt.Errorf("%v is not defined, though the %v at %#x uses it", id, first.Op(), first.Offset())
	}
	if def.Pos == 0 {
		return nil, fmt.Errorf("%v is not defined", id)
	}
	return describer{m, spellerOf(m.Module), pseudo.NewSpeller(m), explain.New(m)}.describe(def, users), nil
}

// describer holds what the reports of all the ids of a module can share.
type describer struct {
	m         *analysis.Module
	speller   *speller
	code      *pseudo.Speller
	explainer *explain.Explainer
}

func (d describer) describe(def spirv.Instruction, users []spirv.Pos) *ID {
	m, id := d.m, def.Result()
	r := &ID{
		ID: id, Name: doc.NonZero(m.Name(id)), Opcode: def.Op().String(), Offset: def.Offset(),
		Source: sourceOf(m.SourceAt(def.Pos)), Type: doc.NonZero(def.Type()),
		speller: d.speller, code: d.code,
	}
	if f, block := m.Owner(id); f != nil {
		r.Function = doc.Some(f.ID)
		if block != spirv.NoBlock {
			r.Block = doc.Some(f.Blocks[block].Label)
		}
	}
	var text, expression doc.Text
	asm.Raw(m.Module).Instruction(&text, def)
	r.code.Definition(&expression, id)
	r.Text, r.Expression, r.Decorations = text.Buf, expression.Buf, decorationsOf(m.Module, id)
	r.Users = doc.List[IDUser]{Len: len(users), Fill: func(row *IDUser, i int) { *row = r.userAt(users[i]) }}
	r.Divergence = divergenceOf(m, d.explainer, id)
	if def.Type() != 0 {
		r.trace(m.Dataflow())
	}
	return r
}

func (r *ID) userAt(pos spirv.Pos) IDUser {
	in := r.m.At(pos)
	user := IDUser{
		Offset: in.Offset(), Opcode: in.Op().String(), ID: doc.NonZero(in.Result()),
		Source: sourceOf(r.m.SourceAt(pos)), in: in,
	}
	if f := r.m.FunctionAt(pos); f != nil {
		user.Function = doc.Some(f.ID)
	}
	return user
}

// maxDecorations bounds what groups can multiply: each may go to each member.
const maxDecorations = 1 << 16

func decorationsOf(m *spirv.Module, id spirv.ID) []IDDecoration {
	var all []IDDecoration
	for d := range m.Decorations(id) {
		var text doc.Text
		in := m.At(d.Pos)
		operands, _ := m.AppendOperands(nil, in)
		first := slices.IndexFunc(operands, func(o spirv.Operand) bool { return o.Kind == grammar.KindDecoration })
		for _, o := range operands[max(first, 0):] {
			asm.Raw(m).Operand(text.Sep(" "), in, o)
		}
		member := doc.Maybe[spirv.Member]{Value: d.Member, Present: d.Member != spirv.Whole}
		all = append(all, IDDecoration{d.Pos.Offset(), member, text.Buf})
		if len(all) == maxDecorations {
			break
		}
	}
	return all
}

func (r *ID) trace(g *dataflow.Graph) {
	sources, sinks := g.Sources(r.ID), g.Sinks(r.ID)
	r.Sources, r.SourceChains = r.chainsOf(g, sources, false)
	r.Sinks, r.SinkChains = r.chainsOf(g, sinks, true)
	r.Coarse = sources.Coarse
}

// chainsOf returns those ends of a trace that are module-level, and the chains of all.
func (r *ID) chainsOf(g *dataflow.Graph, t *dataflow.Trace, forward bool) (ids []spirv.ID, chains []Chain) {
	for i, end := range t.Ends {
		if owner, _ := r.m.Owner(end.ID); end.ID != 0 && owner == nil {
			ids = append(ids, end.ID)
		}
		chain := Chain{End: doc.NonZero(end.ID), Omitted: i >= maxChains}
		if !chain.Omitted {
			nodes := t.Chain(end)
			if forward {
				slices.Reverse(nodes)
			}
			if len(nodes) > maxChainNodes {
				r.addSteps(&chain, g, nodes[:maxChainNodes/2])
				chain.Omitted, chain.gap, nodes = true, len(chain.Steps), nodes[len(nodes)-maxChainNodes/2:]
			}
			r.addSteps(&chain, g, nodes)
		}
		chains = append(chains, chain)
	}
	return ids, chains
}

// addSteps makes one step of all the nodes of an instruction, and none of those
// that only carry a variable's state along.
func (r *ID) addSteps(chain *Chain, g *dataflow.Graph, nodes []dataflow.Node) {
	for _, node := range nodes {
		info := g.Nodes[node]
		switch info.Kind {
		case dataflow.Merge, dataflow.Update, dataflow.Entry, dataflow.Exit, dataflow.Contents:
			continue
		case dataflow.Argument:
			info.Variable = 0
		}
		if len(chain.Steps) == 0 || chain.Steps[len(chain.Steps)-1].in.Pos != info.Pos {
			chain.Steps = append(chain.Steps, ChainStep{IDUser: r.userAt(info.Pos)})
		}
		if info.Variable != 0 {
			chain.Steps[len(chain.Steps)-1].Variable = doc.Some(info.Variable)
		}
	}
}
