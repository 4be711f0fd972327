package edit

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// section is a part of a module, in the order that the specification gives
// under "Logical Layout of a Module".
type section uint8

const (
	sectionCapabilities section = iota
	sectionModes                // extensions, imports, the memory model, entry points and their modes
	sectionStrings
	sectionNames
	sectionProcesses
	sectionAnnotations
	sectionDeclarations
)

func sectionOf(op grammar.Op) section {
	switch op {
	case grammar.OpCapability, grammar.OpConditionalCapabilityINTEL:
		return sectionCapabilities
	case grammar.OpSamplerImageAddressingModeNV:
		return sectionModes
	case grammar.OpName, grammar.OpMemberName:
		return sectionNames
	case grammar.OpModuleProcessed:
		return sectionProcesses
	case grammar.OpLine, grammar.OpNoLine, grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		return sectionDeclarations
	}
	switch op.Class() {
	case grammar.ClassExtension, grammar.ClassModeSetting:
		return sectionModes
	case grammar.ClassDebug:
		return sectionStrings
	case grammar.ClassAnnotation:
		return sectionAnnotations
	}
	return sectionDeclarations
}

func isCoreLine(op grammar.Op) bool { return op == grammar.OpLine || op == grammar.OpNoLine }

func isVariable(op grammar.Op) bool {
	return op == grammar.OpVariable || op == grammar.OpUntypedVariableKHR
}

// isContinuation reports whether an instruction outside the functions belongs
// to the one before it, and so stays or goes with it.
func isContinuation(op grammar.Op) bool {
	return op == grammar.OpSourceContinued || op == grammar.OpTypeStructContinuedINTEL ||
		op == grammar.OpConstantCompositeContinuedINTEL || op == grammar.OpSpecConstantCompositeContinuedINTEL
}

// isLine reports whether an instruction only sets the source line of the next ones.
func (m *Module) isLine(in spirv.Instruction) bool {
	return isCoreLine(in.Op()) || m.isDebug(in, grammar.DebugLine) || m.isDebug(in, grammar.DebugNoLine)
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

// The words of extended instructions that the edits look at.
const (
	wordSet          = 3
	wordFirstOperand = 5
	wordLinkageName  = 11 // of DebugFunction
	wordVariable     = 12 // of DebugGlobalVariable
	wordFunction     = 14 // of DebugFunction, in the two OpenCL sets
)

// The instructions of NonSemantic.ClspvReflection that the edits tell apart.
const (
	clspvKernel       = 1
	clspvArgumentInfo = 2
)

func (m *Module) isClspv(in spirv.Instruction, number uint32) bool {
	set, n, _ := m.decoded.ExtInst(in)
	return n == number && set == grammar.ExtClspvReflection
}

// decorated returns the ids that have a decoration for which matches is true,
// directly or through a group. It is given the OpDecorate.
func (m *Module) decorated(matches func(grammar.Decoration, spirv.Instruction) bool) []spirv.ID {
	var ids []spirv.ID
	groups := map[spirv.ID]bool{}
	for in := range m.Globals.All() {
		switch op, target := in.Op(), in.ID(1); {
		case op == grammar.OpGroupDecorate && groups[target]:
			for _, id := range in.From(2) {
				ids = append(ids, spirv.ID(id))
			}
		case op != grammar.OpDecorate || !matches(grammar.Decoration(in.Word(2)), in):
		case m.decoded.Def(target).Op() == grammar.OpDecorationGroup:
			groups[target] = true
		default:
			ids = append(ids, target)
		}
	}
	return ids
}

// linkageOf returns the type in a LinkageAttributes decoration.
func linkageOf(in spirv.Instruction) grammar.LinkageType {
	return grammar.LinkageType(in.Words[len(in.Words)-1])
}

// linkage encodes a LinkageAttributes decoration.
func linkage(target spirv.ID, name string, kind grammar.LinkageType) Code {
	return Instruction(grammar.OpDecorate, target).with(uint32(grammar.DecorationLinkageAttributes)).withText(name).with(uint32(kind))
}

// linkedAs returns what a linker knows by this name.
func (m *Module) linkedAs(name string) []spirv.ID {
	return m.decorated(func(d grammar.Decoration, in spirv.Instruction) bool {
		return d == grammar.DecorationLinkageAttributes && in.Text(3) == name
	})
}
