package interfaces

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var workgroupBlock = rule.Declare(rule.Interfaces, finding.Rule{
	Name: "workgroup-block", Severity: finding.Error,
	Summary: "An entry point's Workgroup variables do not follow the rules for blocks there.",
	Explanation: `A Block in Workgroup storage needs the capability WorkgroupMemoryExplicitLayoutKHR. Such blocks
all start at the same address, so if one variable is a block then all are, and if there are several then
each is decorated Aliased. An untyped Workgroup variable in a shader is always a block.`,
})

func (k *checker) checkWorkgroup(entry *spirv.EntryPoint, variables []spirv.Instruction) {
	var blocks, plain []spirv.Instruction
	for _, v := range variables {
		if v.StorageClass() != grammar.StorageClassWorkgroup {
			continue
		}
		if k.HasDecoration(k.HeldBy(v).ID, grammar.DecorationBlock) {
			blocks = append(blocks, v)
			continue
		}
		plain = append(plain, v)
		if v.Op() == grammar.OpUntypedVariableKHR && k.IsShader() {
			k.reportAt(workgroupBlock, v).
				Say("the untyped Workgroup variable %v does not hold a Block", k.ValueName(v.Result()))
		}
	}
	switch {
	case len(blocks) == 0:
	case !k.Has(grammar.CapabilityWorkgroupMemoryExplicitLayoutKHR):
		k.reportAt(workgroupBlock, blocks[0]).Say("the Workgroup variable %v is a Block", k.ValueName(blocks[0].Result())).
			Note("declare the capability WorkgroupMemoryExplicitLayoutKHR")
	case k.Has(grammar.CapabilityUntypedPointersKHR):
	case len(plain) > 0:
		k.reportAt(workgroupBlock, plain[0]).
			Say("of the Workgroup variables of %v, %v is a Block but %v is not",
				rule.EntryName(entry), k.ValueName(blocks[0].Result()), k.ValueName(plain[0].Result()))
	case len(blocks) > 1:
		i := slices.IndexFunc(blocks, func(v spirv.Instruction) bool {
			return !k.HasDecoration(v.Result(), grammar.DecorationAliased)
		})
		if i >= 0 {
			k.ReportLack(workgroupBlock, blocks[i].Pos, blocks[i].Result(), grammar.DecorationAliased).
				Say("%v is one of %d Workgroup blocks of %v, but is not decorated Aliased",
					k.ValueName(blocks[i].Result()), len(blocks), rule.EntryName(entry))
		}
	}
}

func (k *checker) reportAt(r *finding.Rule, variable spirv.Instruction) *rule.Fault {
	return k.Report(r, variable.Pos, variable.Result())
}
