package container

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	unknownOpcode = rule.Declare(rule.Unknown, finding.Rule{
		Name: "unknown-opcode", Severity: finding.Warning,
		Summary: "An opcode is not in this version's grammar.",
		Explanation: `It may belong to an extension that is newer than the grammar ("binspect --version"
gives its revision), or the file may be damaged. The instruction is skipped, and the ids that it may
define are taken on trust. spirv-val refuses opcodes that it does not know.`,
	})
	unknownOperand = rule.Declare(rule.Unknown, finding.Rule{
		Name: "unknown-operand", Severity: finding.Warning,
		Summary: "A capability, another enumerant or an extended instruction is not in this version's grammar.",
		Explanation: `It may belong to an extension that is newer than the grammar, or the file may be
damaged. The operands after it cannot be told apart, so they are not checked. spirv-val refuses
values that it does not know.`,
	})
)

func init() { Family.On(unknownSet, grammar.OpExtInstImport) }

func unknownSet(c *rule.Context, in spirv.Instruction) {
	if c.ExtSet(in.Result()) == grammar.ExtUnknown {
		c.Report(unknownOperand, in.Pos, in.Result()).
			Say("the extended set %q is unknown", prose.Clip(in.Name(), spirv.MaxSpokenName)).
			Note("its instructions were skipped")
	}
}

// unknown warns of the first use of each value that the grammar lacks.
func unknown(c *rule.Context, in spirv.Instruction) {
	if op := in.Op(); !op.Known() {
		if c.First(unknownOpcode, uint32(op)) {
			c.Report(unknownOpcode, in.Pos).OncePer(uint32(op)).Say("opcode %d is unknown", uint16(op)).
				Note("this instruction of %s was skipped, as were any others with that opcode",
					prose.Count(len(in.Words), "word"))
		}
		return
	}
	if _, number, ok := c.ExtInst(in); ok {
		if c.ExtSet(in.Set()) != grammar.ExtUnknown && c.First(unknownOperand, number) {
			c.Report(unknownOperand, in.Pos, in.Set()).OncePer(number).
				Say("instruction %d of the extended set %v is unknown", number, in.Set())
		}
		return
	}
	operands, _ := c.AppendOperands(nil, in)
	for _, operand := range operands {
		value := in.Word(int(operand.Start))
		if !isUnknown(operand.Kind, value) {
			continue
		}
		if c.First(unknownOperand, value) {
			c.Report(unknownOperand, in.Pos).OncePer(value).
				Say("%v has the unknown %v %s", in.Op(), operand.Kind, operand.Kind.Format(value))
		}
		return
	}
}

func isUnknown(kind grammar.Kind, value uint32) bool {
	switch kind.Category() {
	case grammar.CategoryValueEnum:
		return kind.Enumerant(value) == nil
	case grammar.CategoryBitEnum:
		for ; value != 0; value &= value - 1 {
			if kind.Enumerant(value&-value) == nil {
				return true
			}
		}
	}
	return kind == grammar.KindLiteralSpecConstantOpInteger
}
