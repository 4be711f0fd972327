package report

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Edited is the summary of extract and rewrite.
type Edited struct {
	Output  string       `json:"output" doc:"The path of the new module, or - for standard output."`
	Written bool         `json:"written" doc:"False if the result was refused, or could not be written."`
	Edits   []Edit       `json:"edits" doc:"In the order in which they were applied."`
	Before  Contents     `json:"before"`
	After   Contents     `json:"after"`
	Broken  []BrokenRule `json:"broken_rules" doc:"The rules of check that the result breaks, and the input did not."`
	Kept    []string     `json:"still_broken_rules" doc:"The rules that both break."`
	Fixed   []string     `json:"fixed_rules" doc:"The rules that the input broke, and the result does not."`
}

// Edit is what one edit did.
type Edit struct {
	Edit     string            `json:"edit" doc:"The flag that asked for it, without its dashes."`
	Argument doc.Maybe[string] `json:"argument" doc:"The value of that flag."`
	Summary  string            `json:"summary"`
	Added    []spirv.ID        `json:"added" doc:"Functions and blocks. The blocks of a function that came or went as a whole are not listed."`
	Removed  []spirv.ID        `json:"removed"`
	Moved    []spirv.ID        `json:"moved"`
}

// Contents counts what a module holds.
type Contents struct {
	Size        int `json:"size"`
	EntryPoints int `json:"entry_point_count"`
	Functions   int `json:"function_count"`
	Blocks      int `json:"block_count"`
	Types       int `json:"type_count"`
	Constants   int `json:"constant_count"`
	Variables   int `json:"variable_count" doc:"Those outside the functions."`
}

// BrokenRule is a rule that an edit broke, with the first place where.
type BrokenRule struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// NewEdited compares a module and its findings with those of the result.
func NewEdited(edits []Edit, before, after *spirv.Module, foundBefore, foundAfter []finding.Fault) *Edited {
	r := &Edited{Edits: edits, Before: contentsOf(before), After: contentsOf(after)}
	for _, old := range brokenRules(foundBefore) {
		r.Fixed = append(r.Fixed, old.Rule)
	}
	for _, broken := range brokenRules(foundAfter) {
		if i := slices.Index(r.Fixed, broken.Rule); i >= 0 {
			r.Kept, r.Fixed = append(r.Kept, broken.Rule), slices.Delete(r.Fixed, i, i+1)
		} else {
			r.Broken = append(r.Broken, broken)
		}
	}
	return r
}

func brokenRules(found []finding.Fault) []BrokenRule {
	var rules []BrokenRule
	for _, f := range found {
		same := func(r BrokenRule) bool { return r.Rule == f.Rule.Name }
		if f.Rule.Severity == finding.Error && !slices.ContainsFunc(rules, same) {
			rules = append(rules, BrokenRule{f.Rule.Name, f.Finding().Message})
		}
	}
	return rules
}

func contentsOf(m *spirv.Module) Contents {
	c := Contents{Size: m.Size, EntryPoints: len(m.EntryPoints), Functions: len(m.Functions)}
	for i := range m.Functions {
		c.Blocks += len(m.Functions[i].Blocks)
	}
	for in := range m.Instructions(m.Preamble()) {
		switch op := in.Op(); {
		case !op.HasResult():
		case op.Class() == grammar.ClassTypeDeclaration:
			c.Types++
		case op.Class() == grammar.ClassConstantCreation:
			c.Constants++
		case op.IsVariable():
			c.Variables++
		}
	}
	return c
}

// View implements doc.Report.
func (r *Edited) View(p doc.Page) {
	for _, e := range r.Edits {
		p.Fact(e.Edit).Plain(e.Summary)
	}
	for _, rule := range r.Fixed {
		p.Fact("fixes").Add(doc.Good, rule)
	}
	for _, rule := range r.Kept {
		p.Fact("still breaks").Add(doc.Warning, rule)
	}
	for _, broken := range r.Broken {
		p.Fact("breaks").Add(doc.Error, broken.Rule).Plain(": ").Plain(broken.Message)
	}
	if r.Written {
		viewResult(p, r.Output, r.Before, r.After)
	}
}

// viewResult gives the size, and each count that has changed.
func viewResult(p doc.Page, output string, old, now Contents) {
	t := p.Fact("wrote").Add(doc.Name, output).Plain(": ")
	if old.Size != now.Size {
		t.Size(old.Size).Plain(" → ")
	}
	t.Size(now.Size)
	figure := func(noun string, before, after int) {
		if before != after {
			t.Dot().Int(doc.Plain, before).Plain(" → ").Count(after, noun)
		}
	}
	figure("entry point", old.EntryPoints, now.EntryPoints)
	figure("function", old.Functions, now.Functions)
	figure("block", old.Blocks, now.Blocks)
	figure("type", old.Types, now.Types)
	figure("constant", old.Constants, now.Constants)
	figure("variable", old.Variables, now.Variables)
}
