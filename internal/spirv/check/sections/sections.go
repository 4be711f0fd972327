// Package sections is the family of rules for the order of a module's sections,
// and for what may stand only inside functions or only outside them.
package sections

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.OnModule(order)
	Family.OnModule(samplerAddressing)
}

var sectionOrder = rule.Declare(rule.Sections, finding.Rule{
	Name: "section-order", Severity: finding.Error,
	Summary: "An instruction is outside its section of the module.",
	Explanation: `The sections are: capabilities, extensions, imports, the memory model, entry points, execution
modes, strings and source text, names, OpModuleProcessed, decorations, then types, constants and global
variables, and last the functions. Debug instructions that describe code, such as DebugScope and DebugLine,
stand in a function. The fewest instructions that explain the disorder are blamed, and a run of them is
reported once.`,
})

var sectionNames = [...]string{
	spirv.SectionCapabilities:   "the capabilities",
	spirv.SectionExtensions:     "the extensions",
	spirv.SectionImports:        "the imports",
	spirv.SectionMemoryModel:    "the memory model",
	spirv.SectionEntryPoints:    "the entry points",
	spirv.SectionExecutionModes: "the execution modes",
	spirv.SectionStrings:        "the strings and source text",
	spirv.SectionNames:          "the names",
	spirv.SectionProcesses:      "the OpModuleProcessed instructions",
	spirv.SectionAnnotations:    "the decorations",
	spirv.SectionDeclarations:   "the types, constants and global variables",
}

func order(c *rule.Context) {
	reached := spirv.SectionCapabilities
	for in := range c.Instructions(c.Preamble()) {
		section := spirv.SectionOf(in.Op())
		if section < reached {
			disorder(c)
			return
		}
		if section > reached && isDeclaration(c, in) {
			reached = section
		}
	}
}

// isDeclaration leaves out code and unknown opcodes, which have no section.
func isDeclaration(c *rule.Context, in spirv.Instruction) bool {
	op := in.Op()
	set, _, _ := c.ExtInst(in)
	return spirv.IsGlobal(op) || op.IsVariable() || op.IsLine() || op == grammar.OpUndef ||
		set.IsNonSemantic() || set.IsDebugInfo()
}

// run is a stretch of instructions that belong in the same section.
type run struct {
	section spirv.Section
	first   spirv.Instruction
	length  int
	inPlace bool
}

func disorder(c *rule.Context) {
	if c.Survey().LastMiscount != 0 {
		return // what seems out of place may be no instruction at all
	}
	var runs []run
	for in := range c.Instructions(c.Preamble()) {
		if !isDeclaration(c, in) {
			continue
		}
		if section := spirv.SectionOf(in.Op()); len(runs) == 0 || runs[len(runs)-1].section != section {
			runs = append(runs, run{section: section, first: in})
		}
		runs[len(runs)-1].length++
	}
	keepMost(runs)
	var starts [len(sectionNames)]spirv.Instruction // of the runs that are in place
	for _, r := range slices.Backward(runs) {
		if r.inPlace {
			starts[r.section] = r.first
		}
	}
	for _, r := range runs {
		if !r.inPlace {
			misplacedRun(c, r, starts[r.section+1:])
		}
	}
}

// keepMost marks the runs that are in order and hold the most instructions.
// Between equals, the earlier ones are kept.
func keepMost(runs []run) {
	type chain struct{ length, last int } // last counts from 1
	var best [len(sectionNames)]chain     // among the runs so far, up to each section
	previous := make([]int, len(runs))
	for i, r := range runs {
		longer := chain{best[r.section].length + r.length, i + 1}
		previous[i] = best[r.section].last
		for s := int(r.section); s < len(best) && best[s].length < longer.length; s++ {
			best[s] = longer
		}
	}
	for last := best[len(best)-1].last; last != 0; last = previous[last-1] {
		runs[last-1].inPlace = true
	}
}

// misplacedRun is given the starts of the sections that should follow the run.
func misplacedRun(c *rule.Context, r run, later []spirv.Instruction) {
	fault := c.Report(sectionOrder, r.first.Pos, r.first.Result())
	next := slices.IndexFunc(later, func(in spirv.Instruction) bool { return in.Pos != 0 })
	when := "early"
	if next >= 0 && later[next].Pos < r.first.Pos {
		when = "late"
	}
	fault.Say("%v comes too %s: it belongs with %s", rule.Mention(r.first), when, sectionNames[r.section])
	if next >= 0 {
		fault.Note("move it just before the %v at %#x", rule.Mention(later[next]), later[next].Offset())
	} else {
		fault.Note("move it after all the sections that come before its own")
	}
	if r.length > 1 {
		fault.Note("the same goes for the %s after it", prose.Count(r.length-1, "instruction"))
	}
}

// samplerAddressing judges the one instruction that has a section to itself,
// directly after the memory model.
func samplerAddressing(c *rule.Context) {
	if !c.Has(grammar.CapabilityBindlessTextureNV) || c.MemoryPos == 0 {
		return
	}
	for in := range c.Instructions(spirv.Span{Start: spirv.HeaderWords, End: c.MemoryPos}) {
		if in.Op() == grammar.OpSamplerImageAddressingModeNV {
			c.Report(sectionOrder, in.Pos).Say("%v comes too early: it follows the memory model", in.Op())
		}
	}
}
