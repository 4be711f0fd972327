package control

import (
	"math/bits"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func (w *walker) selectionMerge(in spirv.Instruction) {
	w.mergePlace(in, grammar.OpBranchConditional, grammar.OpSwitch)
	w.claim(in, w.resolve(in, in.MergeBlock(), "merge block"))
}

var mergeMisplaced = rule.Declare(rule.Arrangement, finding.Rule{
	Name: "merge-misplaced", Severity: finding.Error,
	Summary: "A merge instruction is not directly followed by a branch of the right kind.",
	Explanation: `OpSelectionMerge stands just before OpBranchConditional or OpSwitch, and OpLoopMerge just
before OpBranch or OpBranchConditional. Not even OpLine may come between. A pass that folds a
conditional branch must remove its OpSelectionMerge too.`,
})

func (w *walker) mergePlace(in spirv.Instruction, one, other grammar.Op) {
	here := &w.f.Blocks[w.In.Block]
	if here.Terminator == 0 {
		return
	}
	next, last := w.At(in.End()).Op(), w.At(here.Terminator).Op()
	if next == one || next == other {
		return
	}
	f := w.Report(mergeMisplaced, in.Pos, here.Label).
		Say("the %v of block %v is followed by %v, not by %v or %v", in.Op(), here.Label, next, one, other)
	switch {
	case in.Pos != here.Merge:
		f.Note("a block has at most one merge instruction")
	case last == one || last == other:
		f.Note("move it down to just before the %v at %#x", last, here.Terminator.Offset())
	default:
		f.Note("it cannot describe the %v that ends this block", last)
		w.mark(w.In.Block, unsound)
	}
}

var mergeReused = rule.Declare(rule.Branches, finding.Rule{
	Name: "merge-reused", Severity: finding.Error,
	Summary: "Two headers name the same merge block.",
	Explanation: `Each construct has a merge block of its own, even where two end at the same place in the
source. Give the inner one a new block that only branches to the outer one's.`,
})

// claim records that the block in hand names a merge block.
func (w *walker) claim(in spirv.Instruction, merge block) {
	header := w.In.Block
	if merge == noBlock {
		w.mark(header, unsound)
		return
	}
	switch earlier := w.blocks[merge].header.block(); {
	case in.Pos != w.f.Blocks[header].Merge:
	case earlier == noBlock:
		w.blocks[merge].header = some(header)
	default:
		w.reportHeader(mergeReused, header, header, merge, earlier).
			Say("%v names %v as its merge block, but so does %v", w.Label(header), w.Label(merge), w.Label(earlier)).
			Note("give the inner construct a merge block of its own, which may just branch to %v", w.Label(merge))
		w.mark(earlier, unsound) // either may be the wrong one
	}
}

var (
	loopMergeIsHeader = rule.Declare(rule.Branches, finding.Rule{
		Name: "loop-merge-is-header", Severity: finding.Error,
		Summary: "A loop names its own header as its merge block.",
		Explanation: `The merge block is where control goes on after the loop. A loop that never ends still
needs one, which may hold only OpUnreachable. It is the continue target, the second operand, that
may be the header.`,
	})
	loopMergeIsContinue = rule.Declare(rule.Branches, finding.Rule{
		Name: "loop-merge-is-continue", Severity: finding.Error,
		Summary: "A loop's merge block is also its continue target.",
		Explanation: `A branch to that block would mean both break and continue. Even a loop that never
repeats needs a continue target of its own, which branches back to the header.`,
	})
)

func (w *walker) loopMerge(in spirv.Instruction) {
	header, label := w.In.Block, w.Label(w.In.Block)
	w.mergePlace(in, grammar.OpBranch, grammar.OpBranchConditional)
	w.loopControls(in)
	merge := w.resolve(in, in.MergeBlock(), "merge block")
	next := w.resolve(in, in.ContinueTarget(), "continue target")
	switch {
	case merge == header:
		w.reportHeader(loopMergeIsHeader, header, header).Say("loop %v is its own merge block", label).
			Note("name the block that follows the loop")
	case merge == next && merge != noBlock:
		w.reportHeader(loopMergeIsContinue, header, header, merge).
			Say("loop %v names %v as both its merge block and its continue target", label, w.Label(merge)).
			Note("the merge block follows the loop; the continue target leads back to %v", label)
	default:
		w.claim(in, merge)
		if next == noBlock {
			w.mark(header, unsound)
		}
	}
}

var loopControl = rule.Declare(rule.Branches, finding.Rule{
	Name: "loop-control", Severity: finding.Error,
	Summary: "A loop's controls contradict each other, or its IterationMultiple is 0.",
	Explanation: `DontUnroll excludes Unroll, PeelCount and PartialCount, which all ask for some unrolling.
IterationMultiple promises that the trip count is a multiple of its operand, so that is at least 1.`,
})

func (w *walker) loopControls(in spirv.Instruction) {
	const (
		unrolling = grammar.LoopControlUnroll | grammar.LoopControlPeelCount | grammar.LoopControlPartialCount
		// Their parameters come before that of IterationMultiple.
		earlier = grammar.LoopControlDependencyLength | grammar.LoopControlMinIterations |
			grammar.LoopControlMaxIterations
	)
	label, controls := w.Label(w.In.Block), in.LoopControl()
	if controls&grammar.LoopControlDontUnroll != 0 && controls&unrolling != 0 {
		w.Report(loopControl, in.Pos, label).Say("loop %v asks for both DontUnroll and %v", label, controls&unrolling)
	}
	if controls&grammar.LoopControlIterationMultiple == 0 {
		return
	}
	parameters, multiple := in.LoopControlParameters(), bits.OnesCount32(uint32(controls&earlier))
	if multiple >= len(parameters) || parameters[multiple] == 0 {
		w.Report(loopControl, in.Pos, label).Say("loop %v has an IterationMultiple of 0", label).
			Note("it must be at least 1")
	}
}
