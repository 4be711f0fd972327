package sections

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() {
	for op := range grammar.Ops() {
		if spirv.IsGlobal(op) {
			Family.On(global, op)
		}
	}
	Family.On(variable, grammar.OpVariable, grammar.OpUntypedVariableKHR)
	Family.On(beforeFunctions, grammar.OpUndef)
	Family.On(debugInfo, grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR)
}

var globalInFunction = rule.Declare(rule.Sections, finding.Rule{
	Name: "global-in-function", Severity: finding.Error,
	Summary: "A type, a constant, a global variable or another part of the module's preamble is in a function.",
	Explanation: `A function holds only its parameters, its Function variables and its code. A producer that
makes types and constants as it needs them must still write them before the first function.`,
})

func global(c *rule.Context, in spirv.Instruction) {
	if c.In.Function == nil {
		beforeFunctions(c, in)
	} else if c.In.Block != spirv.NoBlock { // between blocks, outside-block has said it
		inFunction(c, in, rule.Mention(in))
	}
}

func inFunction(c *rule.Context, in spirv.Instruction, what rule.Words) {
	f := c.In.Function
	where := c.FunctionName(f.ID)
	if c.In.Block != spirv.NoBlock {
		where = rule.Phrase("block %v of %v", c.Label(c.In.Block), where)
	}
	c.Report(globalInFunction, in.Pos, in.Result(), f.ID).Say("%v is in %v", what, where).
		Note("it belongs before the first function, with %s", sectionNames[spirv.SectionOf(in.Op())])
}

// beforeFunctions judges an instruction that may not stand between or after the functions.
func beforeFunctions(c *rule.Context, in spirv.Instruction) {
	if c.In.Function != nil || len(c.Functions) == 0 || in.Pos < c.Functions[0].Start {
		return
	}
	section := spirv.SectionOf(in.Op())
	if c.First(sectionOrder, uint32(section)) {
		c.Report(sectionOrder, in.Pos, in.Result()).Say("%v comes after a function", rule.Mention(in)).
			Note("it belongs with %s, before %#x", sectionNames[section], c.Functions[0].Start.Offset())
	}
}

func variable(c *rule.Context, in spirv.Instruction) {
	switch class := in.StorageClass(); {
	case class == grammar.StorageClassFunction || grammar.KindStorageClass.Enumerant(uint32(class)) == nil:
	case c.In.Function == nil:
		beforeFunctions(c, in)
	case c.In.Block != spirv.NoBlock:
		inFunction(c, in, rule.Phrase("the %v variable %v", class, c.ValueName(in.Result())))
	}
}

func debugInfo(c *rule.Context, in spirv.Instruction) {
	if c.In.Function != nil && !c.ImportsDebugInfo() {
		return
	}
	set, number, _ := c.ExtInst(in)
	known := set.Instruction(number)
	if known == nil || !set.IsDebugInfo() {
		return
	}
	switch local := describesCode(number); {
	case local && c.In.Function == nil:
		c.Report(sectionOrder, in.Pos, in.Result()).Say("%s %v is in no function", known.Name, in.Result())
	case local:
	case c.In.Function == nil:
		beforeFunctions(c, in)
	default:
		inFunction(c, in, rule.Phrase("%s %v", known.Name, in.Result()))
	}
}

func describesCode(number uint32) bool {
	switch number {
	case grammar.DebugScope, grammar.DebugNoScope, grammar.DebugDeclare, grammar.DebugValue,
		grammar.DebugLine, grammar.DebugNoLine, grammar.DebugFunctionDefinition:
		return true
	}
	return false
}
