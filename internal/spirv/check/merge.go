package check

import (
	"math/bits"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func (p *pass) selectionMerge(in spirv.Instruction) {
	p.mergePlace(in, grammar.OpBranchConditional, grammar.OpSwitch)
	p.claim(in, p.resolve(in, 1, "merge block"))
}

var (
	loopMergeIsHeader = finding.Rule{
		Name: "loop-merge-is-header", Severity: finding.Error,
		Summary: "A loop names its own header as its merge block.",
		Explanation: `The merge block is where control goes on after the loop. A loop that never ends still
needs one, which may hold only OpUnreachable. It is the continue target, the second operand, that
may be the header.`,
	}
	loopMergeIsContinue = finding.Rule{
		Name: "loop-merge-is-continue", Severity: finding.Error,
		Summary: "A loop's merge block is also its continue target.",
		Explanation: `A branch to that block would mean both break and continue. Even a loop that never
repeats needs a continue target of its own, which branches back to the header.`,
	}
)

func (p *pass) loopMerge(in spirv.Instruction) {
	header := p.label(p.block)
	p.mergePlace(in, grammar.OpBranch, grammar.OpBranchConditional)
	p.loopControls(in)
	switch merge, next := p.resolve(in, 1, "merge block"), p.resolve(in, 2, "continue target"); {
	case merge == p.block:
		p.reportHeader(&loopMergeIsHeader, p.block, "loop %v is its own merge block", header).
			note("name the block that follows the loop")
	case merge == next && merge != spirv.NoBlock:
		p.reportHeader(&loopMergeIsContinue, p.block, "loop %v names %v as both its merge block and its continue target", header, in.ID(1)).
			note("the merge block follows the loop; the continue target leads back to %v", header)
	default:
		p.claim(in, merge)
		if next == spirv.NoBlock {
			p.mark(p.block, unsound)
		}
	}
}

var mergeMisplaced = finding.Rule{
	Name: "merge-misplaced", Severity: finding.Error,
	Summary: "A merge instruction is not directly followed by a branch of the right kind.",
	Explanation: `OpSelectionMerge stands just before OpBranchConditional or OpSwitch, and OpLoopMerge just
before OpBranch or OpBranchConditional. Not even OpLine may come between. A pass that folds a
conditional branch must remove its OpSelectionMerge too.`,
}

func (p *pass) mergePlace(in spirv.Instruction, one, other grammar.Op) {
	block := &p.f.Blocks[p.block]
	if block.Terminator == 0 {
		return
	}
	next, last := p.m.At(in.End()).Op(), p.m.At(block.Terminator).Op()
	if next == one || next == other {
		return
	}
	fault := p.report(&mergeMisplaced, in.Pos, "the %v of block %v is followed by %v, not by %v or %v", in.Op(), block.Label, next, one, other)
	switch {
	case in.Pos != block.Merge:
		fault.note("a block has at most one merge instruction")
	case last == one || last == other:
		fault.note("move it down to just before the %v at %#x", last, block.Terminator.Offset())
	default:
		fault.note("it cannot describe the %v that ends this block", last)
		p.mark(p.block, unsound)
	}
}

var mergeReused = finding.Rule{
	Name: "merge-reused", Severity: finding.Error,
	Summary: "Two headers name the same merge block.",
	Explanation: `Each construct has a merge block of its own, even where two end at the same place in the
source. Give the inner one a new block that only branches to the outer one's.`,
}

// claim records that the current block names a merge block.
func (p *pass) claim(in spirv.Instruction, merge spirv.BlockIndex) {
	if merge == spirv.NoBlock {
		p.mark(p.block, unsound)
		return
	}
	switch earlier := p.blocks[merge].header.block(); {
	case in.Pos != p.f.Blocks[p.block].Merge:
	case earlier == spirv.NoBlock:
		p.blocks[merge].header = some(p.block)
	default:
		p.reportHeader(&mergeReused, p.block, "%v names %v as its merge block, but so does %v", p.label(p.block), in.ID(1), p.label(earlier)).
			note("give the inner construct a merge block of its own, which may just branch to %v", in.ID(1))
		p.mark(earlier, unsound) // either may be the wrong one
	}
}

var loopControl = finding.Rule{
	Name: "loop-control", Severity: finding.Error,
	Summary: "A loop's controls contradict each other, or its IterationMultiple is 0.",
	Explanation: `DontUnroll excludes Unroll, PeelCount and PartialCount, which all ask for some unrolling.
IterationMultiple promises that the trip count is a multiple of its operand, so that is at least 1.`,
}

func (p *pass) loopControls(in spirv.Instruction) {
	const (
		unrolling = grammar.LoopControlUnroll | grammar.LoopControlPeelCount | grammar.LoopControlPartialCount
		// Their operands come before that of IterationMultiple.
		earlier = grammar.LoopControlDependencyLength | grammar.LoopControlMinIterations | grammar.LoopControlMaxIterations
	)
	header, controls := p.label(p.block), grammar.LoopControl(in.Word(3))
	if controls&grammar.LoopControlDontUnroll != 0 && controls&unrolling != 0 {
		p.report(&loopControl, in.Pos, "loop %v asks for both DontUnroll and %v", header, controls&unrolling)
	}
	if controls&grammar.LoopControlIterationMultiple != 0 && in.Word(4+bits.OnesCount32(uint32(controls&earlier))) == 0 {
		p.report(&loopControl, in.Pos, "loop %v has an IterationMultiple of 0", header).note("it must be at least 1")
	}
}
