package check

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var wordCount = finding.Rule{
	Name: "word-count", Severity: finding.Error,
	Summary: "An instruction's word count is 0, or does not fit its operands.",
	Explanation: `The word count is the only way to find the next instruction, so all that follows a
wrong one may be misread. The rest of the function is therefore not checked. "binspect hex --at
OFFSET" shows the words around it.`,
}

// miscounted reports whether the fit of an instruction shows that its word
// count is wrong, rather than something that another rule covers.
func (c *Checker) miscounted(in spirv.Instruction, fit spirv.Fit) bool {
	switch {
	case fit != spirv.FitShort && fit != spirv.FitLong:
		return false
	case in.Op() == grammar.OpPhi:
		return len(in.Words) < 3
	case in.Op() == grammar.OpSwitch && len(in.Words) >= 3:
		// The width of a case's literal is that of the selector.
		return c.m.Def(c.m.TypeOf(in.ID(1))).Op() == grammar.OpTypeInt
	}
	return true
}

func (p *pass) wrongWordCount(in spirv.Instruction, fit spirv.Fit) {
	if fit == spirv.FitShort {
		p.report(&wordCount, in.Pos, "%v has a word count of %d, too few for its operands", in.Op(), len(in.Words))
		return
	}
	p.report(&wordCount, in.Pos, "%v has a word count of %d, but its operands end after %d", in.Op(), len(in.Words), p.explained(in))
}

// explained returns how many of the current instruction's words the grammar accounts for.
func (p *pass) explained(in spirv.Instruction) int {
	for _, operand := range p.operands {
		if operand.Kind == grammar.KindRaw {
			return int(operand.Start)
		}
	}
	return len(in.Words)
}

var (
	unknownOpcode = finding.Rule{
		Name: "unknown-opcode", Severity: finding.Warning,
		Summary: "An opcode is not in this version's grammar.",
		Explanation: `It may belong to an extension that is newer than the grammar ("binspect --version"
gives its revision), or the file may be damaged. The instruction is skipped, and the ids that it may
define are taken on trust. spirv-val refuses opcodes that it does not know.`,
	}
	unknownOperand = finding.Rule{
		Name: "unknown-operand", Severity: finding.Warning,
		Summary: "A capability, another enumerant or an extended instruction is not in this version's grammar.",
		Explanation: `It may belong to an extension that is newer than the grammar, or the file may be
damaged. The operands after it cannot be told apart, so they are not checked. spirv-val refuses
values that it does not know.`,
	}
)

// unknown warns of the first use of each value that the grammar lacks.
func (p *pass) unknown(in spirv.Instruction) {
	if op := in.Op(); !op.Known() {
		if p.first(&unknownOpcode, uint32(op)) {
			p.report(&unknownOpcode, in.Pos, "opcode %d is unknown", uint16(op)).oncePer(uint32(op)).
				note("this instruction of %s was skipped, as were any others with that opcode", count(len(in.Words), "word"))
		}
		return
	}
	if _, number, ok := p.m.ExtInst(in); ok {
		if set := p.m.Def(in.ID(3)); set.Op() == grammar.OpExtInstImport && p.first(&unknownOperand, number) {
			p.report(&unknownOperand, in.Pos, "instruction %d of the extended set %v is unknown", number, in.ID(3)).oncePer(number)
		}
		return
	}
	for _, operand := range p.operands {
		if value := in.Word(int(operand.Start)); isUnknown(operand.Kind, value) {
			if p.first(&unknownOperand, value) {
				p.report(&unknownOperand, in.Pos, "%v has the unknown %v %s", in.Op(), operand.Kind, operand.Kind.Format(value)).oncePer(value)
			}
			return
		}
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
