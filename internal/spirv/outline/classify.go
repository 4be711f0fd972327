package outline

import (
	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// classify says what an item is, and what it is known by.
func (c *contents) classify(item int) diff.Item {
	in := c.m.At(c.parts[item].head).Unconditional()
	switch in.Op() {
	case grammar.OpCapability:
		return diff.Item{What: "capability", Key: declaredName(in)}
	case grammar.OpExtension:
		// This one only allows instruction sets, which are compared themselves.
		name := declaredName(in)
		return diff.Item{What: "extension", Key: name, Quiet: !c.debug && name == "SPV_KHR_non_semantic_info"}
	case grammar.OpExtInstImport:
		return diff.Item{What: "instruction set", Key: declaredName(in)}
	case grammar.OpMemoryModel:
		return diff.Item{What: "memory model", Key: in.Op().String()}
	case grammar.OpEntryPoint:
		return diff.Item{What: "entry point", Key: entryKey(in), Name: declaredName(in)}
	}
	it := declaration(c.m, in)
	if in.Result() == 0 {
		it.Key, it.Value = in.Op().String(), false
		return it
	}
	if entry := c.entries[in.Result()]; entry != nil {
		it.Key = entryKey(c.m.At(entry.Pos).Unconditional())
	}
	for _, line := range c.linesOf(item) {
		if remark := c.m.At(line.pos); remark.Op() == grammar.OpDecorate && remark.Target() == in.Result() {
			switch remark.Decoration() {
			case grammar.DecorationLinkageAttributes:
				linkage := spirv.Decoration{Parameters: remark.DecorationParameters()}
				it.Key, it.Value = linkage.Text(), false
			case grammar.DecorationBuiltIn: // WorkgroupSize has its effect without being used
				it.Value = false
			}
		}
	}
	if it.Value {
		it.Quiet = c.facts(in.Result()).debugged || !c.debug && in.Op() == grammar.OpString
	} else {
		it.Name = c.m.Name(in.Result())
	}
	return it
}

// declaration tells values from things with an identity. Two structures with
// the same members are different types, and two specialization constants with
// the same default may be given different values.
func declaration(m *spirv.Module, in spirv.Instruction) diff.Item {
	what, value := "instruction", false
	switch op := in.Op(); {
	case op == grammar.OpFunction:
		return diff.Item{What: "function", Tier: diff.Code}
	case op == grammar.OpGraphARM:
		what = "graph"
	case op.IsVariable():
		what = "variable"
	case op == grammar.OpSpecConstant || op == grammar.OpSpecConstantTrue || op == grammar.OpSpecConstantFalse:
		what = "specialization constant"
	case op.Class() == grammar.ClassConstantCreation || op == grammar.OpUndef:
		what, value = "constant", true
	case op.Class() == grammar.ClassTypeDeclaration:
		what, value = "type", op != grammar.OpTypeStruct
	case op == grammar.OpDecorationGroup:
		what, value = "decoration group", true
	case op == grammar.OpString:
		what, value = "string", true
	case m.IsDebug(in):
		what = "debug information"
	}
	return diff.Item{What: what, Tier: diff.Declaration, Value: value}
}

func entryKey(in spirv.Instruction) string {
	return in.Name() + ":" + in.ExecutionModel().String()
}

// declaredName returns what an instruction of the module's interface declares,
// or "" for any other.
func declaredName(in spirv.Instruction) string {
	in = in.Unconditional()
	switch in.Op() {
	case grammar.OpCapability:
		return in.Capability().String()
	case grammar.OpExtension, grammar.OpExtInstImport, grammar.OpEntryPoint:
		return in.Name()
	}
	return ""
}
