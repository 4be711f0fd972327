package report

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Block is the report of spirv block.
type Block struct {
	Asked        spirv.ID          `json:"asked" doc:"The id that was asked about."`
	Function     spirv.ID          `json:"function"`
	FunctionName doc.Maybe[string] `json:"function_name"`
	BlockRow
	ConditionText doc.Maybe[string]          `json:"condition_text" doc:"The condition as short pseudo-code."`
	Roles         []string                   `json:"roles" doc:"Of entry, header, merge, continue, case, return and exit."`
	MergeOf       []spirv.ID                 `json:"merge_of" doc:"The headers that name it as their merge block."`
	ContinueOf    []spirv.ID                 `json:"continue_of" doc:"The loops that name it as their continue target."`
	Constructs    []Enclosing                `json:"constructs" doc:"The headers around it, outermost first."`
	Dominators    []spirv.ID                 `json:"dominators" doc:"Nearest first, without itself."`
	Exits         []Exit                     `json:"exits" doc:"Where it may go when it leaves its innermost construct."`
	Instructions  doc.List[BlockInstruction] `json:"instructions"`
	SourceText    []SourceLine               `json:"source_text" doc:"Its lines of the embedded source, in order of first use."`
	Findings      []finding.Finding          `json:"findings" doc:"The errors that check finds in it."`

	body *body
}

// Enclosing is a construct around a block.
type Enclosing struct {
	Header spirv.ID `json:"header"`
	BlockHeader
	Source doc.Maybe[doc.Source] `json:"source" doc:"The line of the merge instruction."`
}

// Exit is a legal way out of a construct.
type Exit struct {
	To     spirv.ID          `json:"to"`
	Header spirv.ID          `json:"header" doc:"Of the construct that it ends or continues."`
	Role   doc.Maybe[string] `json:"role" doc:"break, continue, back, or null for the end of an if."`

	kind flow.HeaderKind
}

// BlockInstruction is an instruction of a block.
type BlockInstruction struct {
	Offset int                   `json:"offset"`
	Text   doc.Chars             `json:"text" doc:"In assembly language, with numeric ids."`
	Source doc.Maybe[doc.Source] `json:"source"`

	in spirv.Instruction
}

// SourceLine is a line of embedded source.
type SourceLine struct {
	doc.Source
	Text string `json:"text"`
}

// NewBlock describes the block that has or defines an id. A function and its
// parameters stand for its entry.
func NewBlock(m *analysis.Module, id spirv.ID) (*Block, error) {
	f, block, err := blockOf(m.Module, id)
	if err != nil {
		return nil, err
	}
	r := &Block{Asked: id, Function: f.ID, FunctionName: identityOf(f).Name, body: new(body)}
	bodiesOf(m, []*spirv.Function{f}).Fill(r.body, 0)
	r.body.check(func() { r.fill(r.body, block) })
	var condition doc.Text
	r.body.writeCondition(&condition, &r.BlockFlow)
	r.ConditionText = doc.NonZero(string(condition.Buf))
	r.findRoles()
	r.findSurroundings()
	r.readCode()
	for _, f := range r.body.faultsOf(r.block) {
		r.Findings = append(r.Findings, f.Common().Finding())
	}
	return r, nil
}

// blockOf returns the block for which an id stands.
func blockOf(m *spirv.Module, id spirv.ID) (*spirv.Function, flow.Block, error) {
	f, block := m.Owner(id)
	switch {
	case m.DefPos(id) == 0:
		return nil, 0, fmt.Errorf("%v is not defined", id)
	case f == nil:
		return nil, 0, fmt.Errorf("%v is an %v outside any function", id, m.Def(id).Op())
	case f.IsDeclaration():
		return nil, 0, fmt.Errorf("%v belongs to %s, which has no blocks", id, identityOf(f).Label())
	}
	return f, max(block, 0), nil
}

func (r *Block) findRoles() {
	c := r.body.CFG
	for b := range flow.Block(c.Len()) {
		if c.Header(b).Merge == r.block {
			r.MergeOf = append(r.MergeOf, c.Label(b))
		}
		if c.Header(b).Continue == r.block {
			r.ContinueOf = append(r.ContinueOf, c.Label(b))
		}
	}
	op := c.Module.At(c.Function.Blocks[r.block].Terminator).Op()
	returns := op == grammar.OpReturn || op == grammar.OpReturnValue
	role := func(name string, has bool) {
		if has {
			r.Roles = append(r.Roles, name)
		}
	}
	role("entry", r.block == 0)
	role("header", r.Header != nil)
	role("merge", r.MergeOf != nil)
	role("continue", r.ContinueOf != nil)
	role("case", c.Nesting(r.block).IsCase)
	role("return", returns)
	role("exit", !returns && op.IsTerminator() && len(r.Edges) == 0)
}

func (r *Block) findSurroundings() {
	c := r.body.CFG
	for b := c.Nesting(r.block).Construct; b != spirv.NoBlock; b = c.Nesting(b).Construct {
		source := sourceOf(c.Module.SourceAt(c.Function.Blocks[b].Merge))
		r.Constructs = append(r.Constructs, Enclosing{c.Label(b), headerOf(c, b), source})
	}
	slices.Reverse(r.Constructs)
	for b := c.Dominators().Parent(r.block); b != spirv.NoBlock; b = c.Dominators().Parent(b) {
		r.Dominators = append(r.Dominators, c.Label(b))
	}
	for _, exit := range c.Exits(r.block) {
		role, kind := doc.NonZero(exit.Role.String()), c.Header(exit.Header).Kind
		r.Exits = append(r.Exits, Exit{c.Label(exit.To), c.Label(exit.Header), role, kind})
	}
}

func (r *Block) readCode() {
	m := r.body.Module
	var places []spirv.Pos
	seen := map[spirv.Source]bool{}
	for in := range m.Instructions(r.body.Function.Blocks[r.block].Span) {
		places = append(places, in.Pos)
		if line := m.SourceAt(in.Pos); line.Known && !seen[line] {
			seen[line] = true
			if m.SourceText(line) != "" {
				r.SourceText = append(r.SourceText, SourceLine{sourceOf(line).Value, m.SourceText(line)})
			}
		}
	}
	r.Instructions = doc.List[BlockInstruction]{Len: len(places), Fill: func(row *BlockInstruction, i int) {
		in, text := m.At(places[i]), doc.Text{Buf: row.Text[:0]}
		asm.Raw(m).Instruction(&text, in)
		*row = BlockInstruction{in.Offset(), text.Buf, sourceOf(m.SourceAt(in.Pos)), in}
	}}
}
