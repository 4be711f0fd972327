package arrangement

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	functionNested = rule.Declare(rule.Arrangement, finding.Rule{
		Name: "function-nested", Severity: finding.Error,
		Summary: "An OpFunction occurs inside another function.",
		Explanation: `Functions do not nest. Either the first one lacks its OpFunctionEnd, or the second was
emitted while the first was still being written, and belongs after it.`,
	})
	functionUnterminated = rule.Declare(rule.Arrangement, finding.Rule{
		Name: "function-unterminated", Severity: finding.Error,
		Summary: "The module ends inside a function.",
		Explanation: `Every function ends with OpFunctionEnd. Either the producer left it out, or the file
was cut short between two instructions.`,
	})
)

func (w *walker) unterminatedFunction(f *spirv.Function) {
	name := w.FunctionName(f.ID)
	if next := int(f.Index) + 1; next < len(w.Functions) {
		inner := w.Functions[next].ID
		w.Report(functionNested, f.End, inner, f.ID).Say("%v starts inside %v", w.FunctionName(inner), name).
			Note("%v needs an OpFunctionEnd before this", name)
	} else if w.Damage == nil {
		w.Report(functionUnterminated, f.Start, f.ID).Say("the module ends inside %v", name).
			Note("there is no OpFunctionEnd at %#x; if the file was cut short, more is missing", f.End.Offset())
	}
}

var outsideFunction = rule.Declare(rule.Arrangement, finding.Rule{
	Name: "outside-function", Severity: finding.Error,
	Summary: "A label, parameter, call or OpFunctionEnd is in no function.",
	Explanation: `These stand between an OpFunction and its OpFunctionEnd. Look for a missing
OpFunction, or an OpFunctionEnd that came too early. A run of such instructions is reported once.`,
})

// outsideFunctions judges an instruction that is in no function.
func (w *walker) outsideFunctions(in spirv.Instruction) rule.Interest {
	if spirv.IsGlobal(in.Op()) {
		return rule.Enough
	}
	for ; w.ahead < len(w.Functions) && w.Functions[w.ahead].Start < in.Pos; w.ahead++ {
		w.strayed, w.inGraph = false, false // a function lies between
	}
	switch op := in.Op(); {
	case op == grammar.OpGraphARM || op == grammar.OpGraphEndARM:
		w.inGraph = op == grammar.OpGraphARM
	case w.inGraph || w.strayed:
	case op.Class() == grammar.ClassFunction || op == grammar.OpLabel:
		w.strayed = true
		if !w.followsNested() {
			w.Report(outsideFunction, in.Pos, in.Result()).Say("%v is in no function", rule.Mention(in))
		}
	case isLocalVariable(in):
		w.Report(variableMisplaced, in.Pos, in.Result()).
			Say("the Function variable %v is in no function", in.Result()).
			Note("move it to the start of a function's first block, or make it Private")
	case w.needsBlock(in):
		w.strayed = true
		if !w.followsNested() {
			w.Report(outsideBlock, in.Pos, in.Result()).Say("%v is in no block, and in no function", rule.Mention(in))
		}
	}
	return rule.More
}

// followsNested reports whether the place in hand follows a function that started inside
// another, so that what stands there is the rest of the outer one.
func (w *walker) followsNested() bool { return w.ahead >= 2 && !w.Functions[w.ahead-2].Terminated }

// needsBlock reports whether an instruction is certainly code, not a declaration.
func (w *walker) needsBlock(in spirv.Instruction) bool {
	op := in.Op()
	if set, _, extended := w.ExtInst(in); extended {
		return w.Def(in.Set()).Op() == grammar.OpExtInstImport && !set.IsNonSemantic() && !set.IsDebugInfo()
	}
	standsAnywhere := op.IsVariable() || op.IsLine() || op == grammar.OpUndef || op == grammar.OpConstantPipeStorage
	return op.Known() && !standsAnywhere && op.Class() != grammar.ClassGraph
}

var parameterMisplaced = rule.Declare(rule.Arrangement, finding.Rule{
	Name: "parameter-misplaced", Severity: finding.Error,
	Summary:     "An OpFunctionParameter follows a label.",
	Explanation: `All the parameters come directly after OpFunction, before the first block.`,
})

func (w *walker) lateParameter(in spirv.Instruction) {
	function := w.In.Function.ID
	w.Report(parameterMisplaced, in.Pos, in.Result(), function).
		Say("the parameter %v comes after the first label of %v", in.Result(), w.FunctionName(function)).
		Note("move it before block %v", w.Label(0))
}
