// Package debuginfo is the family of rules for what describes a module and does
// not change its meaning: names, lines, the debug-info sets, and the other
// non-semantic sets.
package debuginfo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.On(memberName, grammar.OpMemberName)
	Family.On(line, grammar.OpLine)
	Family.On(importVersion, grammar.OpExtInstImport)
	Family.On(extended, grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR)
	Family.On(forwardReferences, grammar.OpExtInstWithForwardRefsKHR)
}

var debugOperand = rule.Declare(rule.DebugInfo, finding.Rule{
	Name: "debug-operand", Severity: finding.Error,
	Summary: "An operand of a debug or reflection instruction is of the wrong kind, or describes what cannot be.",
	Explanation: `Names and files are OpStrings, and the numbers of a non-semantic set are 32-bit unsigned
OpConstants. Types, scopes and sources are other debug instructions, each with the result type void. A vector
has 1 to 4 parts, DebugFunctionDefinition stands in the first block of its function, and a reflected Kernel is
a compute entry point of that name. If the information is not needed, "spirv-opt --strip-debug
--strip-nonsemantic" removes it.`,
})

func memberName(c *rule.Context, in spirv.Instruction) {
	typ := c.Type(in.Target())
	switch members := len(typ.MemberTypes()); {
	case !typ.Defined():
	case typ.Op() != grammar.OpTypeStruct:
		c.Report(debugOperand, in.Pos, typ.ID).OncePer(uint32(typ.Pos)).
			Say("OpMemberName names a member of %v, which is an %v and not a struct", typ.ID, typ.Op())
	case uint64(in.Member()) >= uint64(members) && !c.Has(grammar.CapabilityLongCompositesINTEL):
		c.Report(debugOperand, in.Pos, typ.ID).OncePer(uint32(typ.Pos)).
			Say("OpMemberName names member %d of %v, which has %s",
				in.Member(), c.TypeName(typ.ID), prose.Count(members, "member"))
	}
}

func line(c *rule.Context, in spirv.Instruction) {
	if file := c.Def(in.File()); file.Op() != grammar.OpString && file.Pos != 0 {
		c.Report(debugOperand, in.Pos, in.File()).OncePer(uint32(file.Pos)).
			Say("the file of OpLine is %v, which is an %v and not an OpString", in.File(), file.Op())
	}
}

var (
	extendedSet = rule.Declare(rule.DebugInfo, finding.Rule{
		Name: "extended-set-misuse", Severity: finding.Error,
		Summary: "An extended instruction's set is not imported or is too old, or it claims forward references wrongly.",
		Explanation: `The set of an OpExtInst is the result of an OpExtInstImport. The names of
NonSemantic.Shader.DebugInfo and NonSemantic.ClspvReflection end in a version, which must have each
instruction that the module uses. OpExtInstWithForwardRefsKHR is only for a non-semantic instruction that
refers to a later one.`,
	})
	nonSemanticUse = rule.Declare(rule.DebugInfo, finding.Rule{
		Name: "non-semantic-use", Severity: finding.Error,
		Summary: "The result of a non-semantic instruction is used by one that has meaning.",
		Explanation: `A consumer may drop every instruction of a NonSemantic set, so only other such
instructions can use their results.`,
	})
)

// versionOf returns the number at the end of an import's name, or 0.
func versionOf(c *rule.Context, set spirv.ID) uint64 {
	const longest = 16 // words; no set with a version has a longer name
	words := c.Def(set).NameWords()
	name := string(spirv.AppendText(nil, words[:min(len(words), longest)]))
	version, _ := strconv.ParseUint(strings.TrimPrefix(name, c.ExtSet(set).String()+"."), 10, 32)
	return version
}

func importVersion(c *rule.Context, in spirv.Instruction) {
	const firstDebugInfo = 100
	if id := in.Result(); c.ExtSet(id) == grammar.ExtShaderDebugInfo && versionOf(c, id) < firstDebugInfo {
		c.Report(extendedSet, in.Pos, id).
			Say("the name of the import %v does not end in a version of %v", id, c.ExtSet(id)).
			Note("the first version is %d", firstDebugInfo)
	}
}

func extended(c *rule.Context, in spirv.Instruction) {
	if def := c.Def(in.Set()); def.Op() != grammar.OpExtInstImport {
		if def.Pos != 0 {
			c.Report(extendedSet, in.Pos, in.Result(), in.Set()).
				Say("the set of %v is %v, which is an %v and not an OpExtInstImport",
					rule.Mention(in), in.Set(), def.Op())
		}
		return
	}
	if !c.ImportsNonSemantic() && !c.ImportsDebugInfo() {
		return
	}
	switch set := c.ExtSet(in.Set()); {
	case set == grammar.ExtShaderDebugInfo || set == grammar.ExtOpenCLDebugInfo || set == grammar.ExtClspvReflection:
		describe(c, in, set)
	case set.IsNonSemantic() && !c.Type(in.Type()).IsVoid() && c.First(nonSemanticUse, 0):
		nonSemanticUses(c) // a void result can be no operand anyway
	}
}

func isNonSemantic(c *rule.Context, in spirv.Instruction) bool {
	set, _, _ := c.ExtInst(in)
	return set.IsNonSemantic()
}

// nonSemanticUses reports the uses of what the part in hand defines.
func nonSemanticUses(c *rule.Context) {
	span := c.All()
	if f := c.In.Function; f != nil {
		span = f.Span
	}
	var uses []spirv.Use
	for in := range c.Instructions(span) {
		if isNonSemantic(c, in) {
			continue
		}
		uses, _ = c.AppendUses(uses[:0], in)
		for _, use := range uses {
			def := c.Def(use.ID)
			if owner, _ := c.Owner(use.ID); owner == c.In.Function && def.Pos < in.Pos && isNonSemantic(c, def) {
				c.Report(nonSemanticUse, in.Pos, in.Result(), use.ID).
					Say("%v uses %v, the result of a non-semantic instruction", rule.Mention(in), use.ID)
			}
		}
	}
}

func forwardReferences(c *rule.Context, in spirv.Instruction) {
	ahead := func(id spirv.ID) bool { return c.DefPos(id) == 0 || c.DefPos(id) >= in.Pos }
	switch {
	case !isNonSemantic(c, in):
		c.Report(extendedSet, in.Pos, in.Result(), in.Set()).
			Say("%v is of the set %v, which is not non-semantic", rule.Mention(in), in.Set()).Note("use OpExtInst")
	case !ahead(in.Type()) && !slices.ContainsFunc(c.Operands, ahead):
		c.Report(extendedSet, in.Pos, in.Result()).
			Say("%v refers to nothing that is defined after it", rule.Mention(in)).Note("use OpExtInst")
	}
}
