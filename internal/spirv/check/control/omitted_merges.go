package control

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	switchUnstructured = rule.Declare(rule.Structure, finding.Rule{
		Name: "switch-unstructured", Severity: finding.Error,
		Summary:     "An OpSwitch has no OpSelectionMerge.",
		Explanation: `In a shader every switch declares, with OpSelectionMerge, the block where its cases meet again.`,
	})
	selectionUnstructured = rule.Declare(rule.Structure, finding.Rule{
		Name: "selection-unstructured", Severity: finding.Error,
		Summary: "A conditional branch opens two new paths without an OpSelectionMerge.",
		Explanation: `In a shader, invocations that diverge must be told where they meet again. A conditional
branch may go without an OpSelectionMerge only if one of its targets is a break, a continue or some
other block that the structure around it has already named. An OpLoopMerge does not count: put the
if in a block of its own after the loop header.`,
	})
)

func (s *structure) bareSwitches() {
	for _, b := range s.sdom.Preorder {
		here := &s.f.Blocks[b]
		if here.Merge != 0 || s.At(here.Terminator).Op() != grammar.OpSwitch {
			continue
		}
		f := s.reportGraph(switchUnstructured, here.Terminator, b).spreads()
		f.Say("the switch that ends block %v has no OpSelectionMerge", here.Label)
		s.adviseMerge(f, b)
		if targets := s.g.Successors.Of(b); len(targets) > 0 {
			s.involve(f, slices.Max(targets))
		}
	}
}

// selections goes through the blocks in structured order, and notes the blocks
// that merge instructions and branches have named so far.
func (s *structure) selections() {
	for _, b := range slices.Backward(s.g.LivePostorder()) {
		h, targets := s.g.Header(b), s.g.Successors.Of(b)
		s.mark(h.Merge, noted)
		s.mark(h.Continue, noted)
		switch op := s.At(s.f.Blocks[b].Terminator).Op(); {
		case op == grammar.OpBranch:
			continue
		case op == grammar.OpSwitch || h.Kind == flow.If || len(targets) != 2 || s.is(b, badBranch) || !s.judged(b):
		case !s.is(targets[0], noted) && !s.is(targets[1], noted):
			s.unstructuredSelection(b, targets[0], targets[1])
		}
		for _, to := range targets {
			s.mark(to, noted)
		}
	}
}

func (s *structure) unstructuredSelection(b, one, other block) {
	f := s.reportGraph(selectionUnstructured, s.f.Blocks[b].Terminator, b, one, other)
	f.Say("block %v branches to %v or %v without an OpSelectionMerge", s.Label(b), s.Label(one), s.Label(other))
	s.blame(b, noBlock)
	if s.isLoop(b) {
		f.Note("neither is the loop's merge block or continue target; move the if into a block of its own")
	} else {
		s.adviseMerge(f, b)
	}
}

// adviseMerge names the block that a branch's paths all lead to, if it could
// serve as their merge block.
func (s *structure) adviseMerge(f *fault, b block) {
	join := s.g.PostDominators().Parent(b)
	if join != noBlock && s.sdom.Parent(join) == b && s.blocks[join].header.block() == noBlock {
		f.Note("its paths meet at %v: name that in an OpSelectionMerge just before the branch", s.Label(join))
	} else {
		f.Note("add a block where its paths meet, and name it in an OpSelectionMerge just before the branch")
	}
}
