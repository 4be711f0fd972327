package arrangement

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var blockUnterminated = rule.Declare(rule.Arrangement, finding.Rule{
	Name: "block-unterminated", Severity: finding.Error,
	Summary: "A block has no terminator.",
	Explanation: `Control never falls from one block into the next. Each block ends with a branch, a
switch, a return, or an instruction that ends the invocation. OpDemoteToHelperInvocation is not one
of those; a block that cannot be reached may end with OpUnreachable.`,
})

func (w *walker) unterminatedBlock(block *spirv.Block) {
	if block.End > w.In.Unread {
		return
	}
	var last spirv.Instruction
	for in := range w.Instructions(block.Span) {
		last = in
	}
	if !last.Op().Known() || block.End == w.In.Function.End {
		return // it may be a new terminator, or else the function's end is missing too
	}
	label := block.Label
	fault := w.Report(blockUnterminated, last.Pos, label)
	if next := w.At(last.End()); next.Op() == grammar.OpLabel {
		fault.About(next.Result()).Say("block %v runs into block %v without a terminator", label, next.Result()).
			Note("to go on there, end it with OpBranch %v", next.Result())
		return
	}
	fault.Say("block %v runs into OpFunctionEnd without a terminator", label).
		Note("end it with a return, a branch or OpUnreachable")
}

var outsideBlock = rule.Declare(rule.Arrangement, finding.Rule{
	Name: "outside-block", Severity: finding.Error,
	Summary: "An instruction of a function's body is in no block.",
	Explanation: `Code stands between an OpLabel and that block's terminator; only line and scope
information may stand between blocks. The usual cause is code emitted after a return or a branch,
without opening a new block for it.`,
})

// betweenBlocks judges an instruction that is in a function but in no block.
func (w *walker) betweenBlocks(in spirv.Instruction) {
	set, _, _ := w.ExtInst(in)
	switch op := in.Op(); {
	case op == grammar.OpFunctionParameter && w.In.LastBlock != spirv.NoBlock:
		w.lateParameter(in)
	case op == grammar.OpFunction, op == grammar.OpFunctionParameter, op == grammar.OpFunctionEnd:
	case op.IsLine(), set.IsDebugInfo(), !op.Known():
	case !w.strayed:
		w.strayed = true
		w.stray(in)
	}
}

func (w *walker) stray(in spirv.Instruction) {
	f := w.In.Function
	fault := w.Report(outsideBlock, in.Pos, in.Result(), f.ID).Say("%v is in no block", rule.Mention(in))
	if w.In.LastBlock == spirv.NoBlock {
		fault.Note("a function's body starts with an OpLabel")
		return
	}
	last := &f.Blocks[w.In.LastBlock]
	ended := w.At(last.Terminator)
	fault.Note("block %v ended with the %v at %#x, and no OpLabel has followed", last.Label, ended.Op(), ended.Offset())
}
