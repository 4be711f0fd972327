package anatomy

import (
	"strconv"

	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// headingOf names what an instruction outside the functions is listed under.
func headingOf(m *spirv.Module, in spirv.Instruction) string {
	op := in.Op()
	switch section := spirv.SectionOf(op); {
	case m.IsDebug(in):
		return "debug information"
	case section == spirv.SectionAnnotations:
		return "decorations"
	case section <= spirv.SectionExecutionModes:
		return "capabilities and entry points"
	case op == grammar.OpVariable, op == grammar.OpUntypedVariableKHR, op == grammar.OpUndef,
		op.Class() == grammar.ClassTypeDeclaration, op.Class() == grammar.ClassConstantCreation,
		op.HasResult() && op.Class() != grammar.ClassExtension:
		return "types, constants and globals"
	default:
		return "other instructions"
	}
}

// newTree returns a tree with all but the instructions.
func newTree(m *spirv.Module) *bytemap.Item {
	root, end := &bytemap.Item{Name: "SPIR-V"}, 4*len(m.Words)
	root.Child("header").Size = min(end, 4*spirv.HeaderWords)
	root.Child(tail(m).String()).Size = m.Size - end
	return root
}

// ByPart returns a module's bytes by what they are spent on. The debug
// instructions inside a function count as debug information, not as the function.
func ByPart(m *spirv.Module) *bytemap.Item {
	root, sources := newTree(m), sourceStrings(m)
	add := func(in spirv.Instruction) {
		root.Child(headingOf(m, in)).Child(partOf(m, in, sources)).Add(4 * len(in.Words))
	}
	outside := m.All()
	for i := range m.Functions {
		f := &m.Functions[i]
		for in := range m.Instructions(spirv.Span{Start: outside.Start, End: f.Start}) {
			add(in)
		}
		outside.Start = f.End
		item := root.Child("functions").Append(functionName(f))
		item.Function, item.Offset = doc.Some(uint32(f.ID)), doc.Some(f.Start.Offset())
		for in := range m.Instructions(f.Span) {
			if m.IsDebug(in) {
				add(in)
			} else {
				item.Add(4 * len(in.Words))
			}
		}
	}
	for in := range m.Instructions(outside) {
		add(in)
	}
	return root
}

func functionName(f *spirv.Function) string {
	if f.Name == "" {
		return f.ID.String()
	}
	return f.Name
}

// sourceStrings returns the OpStrings that hold the text of a DebugSource.
func sourceStrings(m *spirv.Module) map[spirv.ID]bool {
	sources := map[spirv.ID]bool{}
	for in := range m.Instructions(m.Preamble()) {
		switch set, number, _ := m.ExtInst(in); {
		case set.IsDebugInfo() && number == grammar.DebugSource,
			set == grammar.ExtShaderDebugInfo && number == grammar.DebugSourceContinued:
			sources[m.ExtOperand(in, "Text")] = true
		}
	}
	return sources
}

// partOf names what an instruction counts as under its heading.
func partOf(m *spirv.Module, in spirv.Instruction, sources map[spirv.ID]bool) string {
	switch op := in.Op(); {
	case m.IsDebug(in):
		return debugPart(m, in, sources)
	case op == grammar.OpDecorate, op == grammar.OpDecorateId, op == grammar.OpDecorateString,
		op == grammar.OpMemberDecorate, op == grammar.OpMemberDecorateString:
		return in.Decoration().String()
	default:
		return op.String()
	}
}

func debugPart(m *spirv.Module, in spirv.Instruction, sources map[spirv.ID]bool) string {
	set, number, extended := m.ExtInst(in)
	switch op := in.Op(); {
	case op == grammar.OpSource && len(in.SourceTextWords()) > 0, op == grammar.OpSourceContinued,
		op == grammar.OpString && sources[in.Result()]:
		return "embedded source"
	case op == grammar.OpName, op == grammar.OpMemberName:
		return "names"
	case op == grammar.OpLine, op == grammar.OpNoLine,
		set == grammar.ExtShaderDebugInfo && (number == grammar.DebugLine || number == grammar.DebugNoLine):
		return "lines"
	case op == grammar.OpString:
		return "strings"
	case extended:
		return "scopes, variables and types"
	default:
		return "language and tools"
	}
}

// ByOpcode returns a module's bytes by opcode, and those of OpExtInst by
// extended instruction.
func ByOpcode(m *spirv.Module) *bytemap.Item {
	root := newTree(m)
	var common [512]*bytemap.Item // spares the core opcodes a look-up by name
	for in := range m.Instructions(m.All()) {
		op := in.Op()
		var item *bytemap.Item
		switch set, number, extended := m.ExtInst(in); {
		case extended:
			item = root.Child(op.String()).Child(extendedName(set, number))
			root.Child(op.String()).Count++
		case int(op) >= len(common):
			item = root.Child(op.String())
		default:
			if common[op] == nil {
				common[op] = root.Child(op.String())
			}
			item = common[op]
		}
		item.Add(4 * len(in.Words))
	}
	return root
}

func extendedName(set grammar.ExtSet, number uint32) string {
	if known := set.Instruction(number); known != nil {
		return known.Name
	}
	return "instruction " + strconv.FormatUint(uint64(number), 10)
}
