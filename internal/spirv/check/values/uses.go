package values

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var resultNotType = rule.Declare(rule.Operands, finding.Rule{
	Name: "result-not-type", Severity: finding.Error,
	Summary: "An instruction's result type is an id that is not a type.",
	Explanation: `The first operand of an instruction that gives a value is the id of an OpType instruction,
and the second is the new id. This often follows from leaving out the type, or from swapping the two.`,
})

func (w *walker) resultNotType(in spirv.Instruction) {
	if def := w.Def(in.Type()); def.Pos != 0 && !trait.Declares(def.Op()) {
		w.Report(resultNotType, in.Pos, in.Result(), in.Type()).
			Say("the result type of %v is %v, which is an %v and not a type",
				rule.Mention(in), w.ValueName(in.Type()), def.Op())
	}
}

// namesOthers reports whether an opcode may name types and labels, in places that other families know.
func namesOthers(op grammar.Op) bool {
	const classes = 1<<grammar.ClassDebug | 1<<grammar.ClassAnnotation | 1<<grammar.ClassModeSetting |
		1<<grammar.ClassTypeDeclaration | 1<<grammar.ClassControlFlow | 1<<grammar.ClassFunction
	return uint64(classes)>>op.Class()&1 != 0
}

// usesValues checks the operands of an instruction that has no row.
func (w *walker) usesValues(in spirv.Instruction) {
	typedAreValues := !w.ImportsNonSemantic()
	for _, id := range w.Operands {
		if typedAreValues && w.types.Of(id) != nil {
			continue
		}
		if in.Op().Class() == grammar.ClassExtension {
			if set := w.setOf(in); set.IsDebugInfo() || set.IsNonSemantic() {
				return
			}
		}
		if def := w.Def(id); def.Pos != 0 && !w.mayUse(in, def) {
			shape.NotValue(w.Context, in, id)
			return
		}
	}
}

// mayUse reports whether an instruction may refer to what may give no value.
func (w *walker) mayUse(in, def spirv.Instruction) bool {
	switch op := def.Op(); {
	case op.HasType() && op != grammar.OpExtInst:
		return true
	case trait.Declares(op):
		return takesType(in.Op())
	case op == grammar.OpLabel, op == grammar.OpDecorationGroup:
		return false
	}
	return !w.ExtSet(def.Set()).IsNonSemantic()
}

// takesType reports whether an instruction has a type among its operands.
func takesType(op grammar.Op) bool {
	switch op {
	case grammar.OpSizeOf, grammar.OpConstantSizeOfEXT, grammar.OpCooperativeMatrixLengthNV, grammar.OpAbortKHR,
		grammar.OpAsmINTEL,
		grammar.OpUntypedVariableKHR, grammar.OpUntypedAccessChainKHR, grammar.OpUntypedInBoundsAccessChainKHR,
		grammar.OpUntypedPtrAccessChainKHR, grammar.OpUntypedInBoundsPtrAccessChainKHR, grammar.OpUntypedArrayLengthKHR,
		grammar.OpBufferPointerEXT, grammar.OpUntypedImageTexelPointerEXT, grammar.OpTypeForwardPointer,
		grammar.OpTypeStructContinuedINTEL,
		grammar.OpMemberDecorateIdEXT:
		return true
	}
	return trait.Declares(op)
}
