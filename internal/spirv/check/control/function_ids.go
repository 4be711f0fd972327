package control

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var functionIDMisuse = rule.Declare(rule.Functions, finding.Rule{
	Name: "function-id-misuse", Severity: finding.Error,
	Summary: "A function's id is used as if it were a value.",
	Explanation: `A function may be called, named, decorated, made an entry point, enqueued, or given to
an instruction that takes a callback. Its id is not its result: that is the id of an OpFunctionCall.`,
})

func (d *definitions) misusedFunction(in spirv.Instruction, id spirv.ID) {
	d.Report(functionIDMisuse, in.Pos, in.Result(), id).
		Say("%v uses %v as a value", rule.Mention(in), d.FunctionName(id)).
		Note("to use what it returns, call it with OpFunctionCall")
}

func (d *definitions) mayNameFunction(in spirv.Instruction) bool {
	switch op := in.Op(); {
	case op == grammar.OpFunctionCall, op == grammar.OpName, takesFunction(op):
		return true
	case op.Class() == grammar.ClassAnnotation, op.Class() == grammar.ClassModeSetting:
		return true
	}
	set, _, _ := d.ExtInst(in)
	return set.IsDebugInfo() || set.IsNonSemantic()
}

// takesFunction reports whether an instruction other than a call has a
// function among its operands.
func takesFunction(op grammar.Op) bool {
	switch op {
	case grammar.OpEnqueueKernel, grammar.OpGetKernelNDrangeSubGroupCount, grammar.OpGetKernelNDrangeMaxSubGroupSize,
		grammar.OpGetKernelWorkGroupSize, grammar.OpGetKernelPreferredWorkGroupSizeMultiple,
		grammar.OpGetKernelLocalSizeForSubgroupCount, grammar.OpGetKernelMaxNumSubgroups,
		grammar.OpConstantFunctionPointerINTEL, grammar.OpCooperativeMatrixPerElementOpNV,
		grammar.OpCooperativeMatrixReduceNV, grammar.OpCooperativeMatrixLoadTensorNV:
		return true
	}
	return false
}
