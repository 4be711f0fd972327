package declarations

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnModule(variableLimits) }

var (
	structLimit = rule.Declare(rule.Limits, finding.Rule{
		Name: "struct-limit", Severity: finding.Error,
		Summary: "A struct has more than 16,383 members, or structs are nested more than 255 deep.",
		Explanation: `Consumers need accept no more. If yours does, say so with --max-struct-members or
--max-struct-depth.`,
	})
	variableLimit = rule.Declare(rule.Limits, finding.Rule{
		Name: "variable-limit", Severity: finding.Error,
		Summary: "The module has more than 65,535 global variables, or more than 524,287 local ones.",
		Explanation: `Consumers need accept no more. As in spirv-val, the locals of all functions count together.
If your consumer accepts more, say so with --max-global-variables or --max-local-variables.`,
	})
)

func structLimits(c *rule.Context, in spirv.Instruction, depth uint) {
	id, limits := in.Result(), &c.Options.Limits
	switch members := uint(len(in.MemberTypes())); {
	case members > limits.StructMembers:
		c.Report(structLimit, in.Pos, id).
			Say("the struct %v has %d members, over the limit of %d", id, members, limits.StructMembers)
	case depth == limits.StructDepth+1: // any deeper one holds such a struct
		c.Report(structLimit, in.Pos, id).
			Say("the struct %v nests structs %d deep, over the limit of %d", id, depth, limits.StructDepth)
	}
}

func variableLimits(c *rule.Context) {
	countVariables(c, c.Preamble(), "global", c.Options.Limits.GlobalVariables)
	countVariables(c, spirv.Span{Start: c.Preamble().End, End: c.All().End}, "local", c.Options.Limits.LocalVariables)
}

func countVariables(c *rule.Context, span spirv.Span, kind string, limit uint) {
	const leastWords = 4 // of a variable
	if uint(span.End-span.Start)/leastWords <= limit || uint(c.SlotCount()) <= limit {
		return
	}
	var count uint
	for in := range c.Instructions(span) {
		if in.Op() != grammar.OpVariable {
			continue
		}
		if count++; count > limit {
			c.Report(variableLimit, in.Pos, in.Result()).
				Say("%v is %s variable number %d, over the limit of %d", c.ValueName(in.Result()), kind, count, limit)
			return
		}
	}
}
