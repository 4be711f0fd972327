package edit

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// isLine reports whether an instruction only sets the source line of the next ones.
func (m *Module) isLine(in spirv.Instruction) bool {
	return in.Op().IsLine() || m.isDebug(in, grammar.DebugLine) || m.isDebug(in, grammar.DebugNoLine)
}

// isDebug reports whether an instruction is this one of a debug-info set. The
// three sets share their numbers.
func (m *Module) isDebug(in spirv.Instruction, number uint32) bool {
	set, n, _ := m.decoded.ExtInst(in)
	return n == number && set.IsDebugInfo()
}

// isRemark reports whether an instruction is an extended one without effect:
// debug information, reflection, or of any other non-semantic set.
func (m *Module) isRemark(in spirv.Instruction) bool {
	set, _, ok := m.decoded.ExtInst(in)
	return ok && (set.IsDebugInfo() || set.IsNonSemantic())
}

func (m *Module) isClspv(in spirv.Instruction, number uint32) bool {
	set, n, _ := m.decoded.ExtInst(in)
	return n == number && set == grammar.ExtClspvReflection
}

// linkage encodes a LinkageAttributes decoration.
func linkage(target spirv.ID, name string, kind grammar.LinkageType) Code {
	decorate := Instruction(grammar.OpDecorate, target).with(uint32(grammar.DecorationLinkageAttributes))
	return decorate.withText(name).with(uint32(kind))
}

// linkedAs returns what a linker knows by this name in the decoded module.
func (m *Module) linkedAs(name string) []spirv.ID {
	var ids []spirv.ID
	for id, d := range m.decoded.Decorated(grammar.DecorationLinkageAttributes) {
		if d.Member == spirv.Whole && d.Text() == name {
			ids = append(ids, id)
		}
	}
	return ids
}
