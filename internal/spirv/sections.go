package spirv

import (
	"iter"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Section is a part of a module. The sections are in the order that section 2.4
// of the specification prescribes.
type Section uint8

// The sections.
const (
	SectionCapabilities Section = iota
	SectionExtensions
	SectionImports
	SectionMemoryModel
	SectionEntryPoints
	SectionExecutionModes
	SectionStrings // and the source text
	SectionNames
	SectionProcesses
	SectionAnnotations
	SectionDeclarations // types, constants and variables, and whatever else has no earlier place
)

// SectionOf returns where an instruction belongs, if it is outside the functions.
func SectionOf(op grammar.Op) Section {
	switch op {
	case grammar.OpCapability, grammar.OpConditionalCapabilityINTEL:
		return SectionCapabilities
	case grammar.OpExtension, grammar.OpConditionalExtensionINTEL:
		return SectionExtensions
	case grammar.OpExtInstImport:
		return SectionImports
	case grammar.OpMemoryModel, grammar.OpSamplerImageAddressingModeNV:
		return SectionMemoryModel
	case grammar.OpEntryPoint, grammar.OpConditionalEntryPointINTEL:
		return SectionEntryPoints
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		return SectionExecutionModes
	case grammar.OpString, grammar.OpSource, grammar.OpSourceContinued, grammar.OpSourceExtension:
		return SectionStrings
	case grammar.OpName, grammar.OpMemberName:
		return SectionNames
	case grammar.OpModuleProcessed:
		return SectionProcesses
	case grammar.OpAliasDomainDeclINTEL, grammar.OpAliasScopeDeclINTEL, grammar.OpAliasScopeListDeclINTEL:
		return SectionAnnotations
	}
	if op.Class() == grammar.ClassAnnotation {
		return SectionAnnotations
	}
	return SectionDeclarations
}

// IsGlobal reports whether an instruction can stand only before the functions.
func IsGlobal(op grammar.Op) bool {
	if op == grammar.OpConstantPipeStorage { // spirv-val takes it only in a block
		return false
	}
	return op.IsType() || op.IsConstant() || op == grammar.OpTypeForwardPointer || IsContinuation(op) ||
		SectionOf(op) != SectionDeclarations
}

// IsContinuation reports whether an instruction outside the functions carries on
// the one before it, which had no room for more.
func IsContinuation(op grammar.Op) bool {
	switch op {
	case grammar.OpSourceContinued, grammar.OpTypeStructContinuedINTEL,
		grammar.OpConstantCompositeContinuedINTEL, grammar.OpSpecConstantCompositeContinuedINTEL:
		return true
	}
	return false
}

// Preamble returns the span of the instructions before the first function.
func (m *Module) Preamble() Span {
	span := m.All()
	if len(m.Functions) > 0 {
		span.End = m.Functions[0].Start
	}
	return span
}

// OutsideFunctions yields the preamble, and the spans between and after the
// functions that hold anything.
func (m *Module) OutsideFunctions() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		gap := m.All()
		for i := range m.Functions {
			f := &m.Functions[i]
			if gap.Start < f.Start && !yield(Span{gap.Start, f.Start}) {
				return
			}
			gap.Start = f.End
		}
		if gap.Start < gap.End {
			yield(gap)
		}
	}
}

// TypeCount returns about how many types are declared, for sizing a table of them.
func (m *Module) TypeCount() int { return m.typeCount }

// Declarations yields the types, forward pointers and variables that are in a span
// and in no function, among the few other results there that have no type. It
// spares a search the names, decorations and constants, which are far more.
func (m *Module) Declarations(s Span) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for _, p := range m.declarations {
			if s.Contains(p) && !yield(m.At(p)) {
				return
			}
		}
	}
}
