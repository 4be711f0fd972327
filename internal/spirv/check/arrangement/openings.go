package arrangement

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	variableMisplaced = rule.Declare(rule.Arrangement, finding.Rule{
		Name: "variable-misplaced", Severity: finding.Error,
		Summary: "A Function variable is not at the start of its function's first block.",
		Explanation: `All of a function's variables come first in its entry block, whatever their scope in the
source. Only OpLine, OpNoLine and the older debug-info sets may stand among them: an instruction of
NonSemantic.Shader.DebugInfo.100 may not. After inlining, hoist the callee's variables.`,
	})
	phiMisplaced = rule.Declare(rule.Arrangement, finding.Rule{
		Name: "phi-misplaced", Severity: finding.Error,
		Summary: "An OpPhi is not at the start of its block, or is in the entry block.",
		Explanation: `Phis take their values on the way into a block, so they come before all else in it but
OpLine, OpNoLine and the older debug-info sets. No edge leads to the entry block, so it has none.`,
	})
)

// opening judges an instruction against the run of phis or variables that opens
// its block.
func (w *walker) opening(in spirv.Instruction) {
	id, isPhi, inEntry := in.Result(), in.Op() == grammar.OpPhi, w.In.Block == 0
	switch {
	case isPhi && inEntry:
		w.Report(phiMisplaced, in.Pos, id, w.Label(0)).
			Say("OpPhi %v is in the entry block %v, which has no predecessors", id, w.Label(0))
	case isLocalVariable(in) && !inEntry:
		label := w.Label(w.In.Block)
		w.Report(variableMisplaced, in.Pos, id, label).
			Say("the variable %v is declared in block %v, not in the entry block", id, label).
			Note("move it to the start of block %v", w.Label(0))
	case isPhi:
		w.inOpeningRun(phiMisplaced, in)
	case isLocalVariable(in):
		w.inOpeningRun(variableMisplaced, in)
	}
}

func (w *walker) inOpeningRun(broken *finding.Rule, in spirv.Instruction) {
	for other := range w.Instructions(spirv.Span{Start: w.opened, End: in.Pos}) {
		if w.endsRun(other) {
			label := w.Label(w.In.Block)
			w.Report(broken, in.Pos, in.Result(), label).Say("%v is not at the start of block %v", rule.Mention(in), label).
				Note("it must come before the %v at %#x", rule.Mention(other), other.Offset())
			break
		}
	}
	w.opened = in.End() // if it is late, those that follow it directly are so for the same reason
}

func (w *walker) endsRun(in spirv.Instruction) bool {
	op := in.Op()
	if op == grammar.OpPhi || op == grammar.OpFunctionParameter || op.IsLine() || op.IsVariable() {
		return false
	}
	set, _, _ := w.ExtInst(in)
	return op.Known() && set != grammar.ExtDebugInfo && set != grammar.ExtOpenCLDebugInfo
}

func isLocalVariable(in spirv.Instruction) bool {
	return in.Op().IsVariable() && in.StorageClass() == grammar.StorageClassFunction
}
