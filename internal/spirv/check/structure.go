package check

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// structure checks the rules of structured control flow, from section 2.11 of
// the specification.
func (p *pass) structure() {
	p.sdom, p.walk = p.g.StructuralDominators(), p.g.Walk()
	p.depth()
	p.backEdges()
	p.bareSwitches()
	flaws := p.findFlaws()
	if p.anyUnsound() {
		p.markUnsoundInsides()
	}
	p.nest()
	for _, b := range p.sdom.Preorder {
		if p.judged(b) {
			p.edgesFrom(b)
			p.nestedMerge(b)
		}
	}
	p.backEdgeHeaders()
	p.switches()
	p.reportFlaws(flaws)
	p.selections()
}

// judged reports whether the constructs around a block are sound enough to
// judge its edges by.
func (p *pass) judged(b spirv.BlockIndex) bool {
	return !p.is(b, unsound|inUnsound)
}

var nestingLimit = finding.Rule{
	Name: "nesting-limit", Severity: finding.Error,
	Summary: "Control flow is nested more than 1023 deep.",
	Explanation: `Consumers need accept no more than 1023 levels. A long chain of else-ifs nests one level
for each test, as does inlining: use a switch, or keep some of the code in a function of its own.`,
}

func (p *pass) depth() {
	if p.g.Len() <= maxNesting {
		return
	}
	for b := range spirv.BlockIndex(p.g.Len()) {
		if depth := p.g.Depth(b); depth > maxNesting {
			p.report(&nestingLimit, p.f.Blocks[b].Start, "block %v is nested %d deep, over the limit of %d", p.label(b), depth, maxNesting)
			return
		}
	}
}

func (p *pass) nestedMerge(b spirv.BlockIndex) {
	if k := p.blocks[b].around; p.isSound(b) && !p.contains(k, p.mergeOf(b)) && !p.is(b, badBranch) {
		p.escapedMerge(b, k)
	}
}

var (
	switchUnstructured = finding.Rule{
		Name: "switch-unstructured", Severity: finding.Error,
		Summary:     "An OpSwitch has no OpSelectionMerge.",
		Explanation: `In a shader every switch declares, with OpSelectionMerge, the block where its cases meet again.`,
	}
	selectionUnstructured = finding.Rule{
		Name: "selection-unstructured", Severity: finding.Error,
		Summary: "A conditional branch opens two new paths without an OpSelectionMerge.",
		Explanation: `In a shader, invocations that diverge must be told where they meet again. A conditional
branch may go without an OpSelectionMerge only if one of its targets is a break, a continue or some
other block that the structure around it has already named. An OpLoopMerge does not count: put the
if in a block of its own after the loop header.`,
	}
)

func (p *pass) bareSwitches() {
	for _, b := range p.sdom.Preorder {
		if block := &p.f.Blocks[b]; block.Merge == 0 && p.m.At(block.Terminator).Op() == grammar.OpSwitch {
			fault := p.report(&switchUnstructured, block.Terminator, "the switch that ends block %v has no OpSelectionMerge", block.Label).
				spreads().note("%s", p.mergeAdvice(b))
			if targets := p.g.Successors.Of(b); len(targets) > 0 {
				fault.about(p.label(slices.Max(targets)))
			}
		}
	}
}

// selections goes through the blocks in structured order, and notes the blocks
// that merge instructions and branches have named so far.
func (p *pass) selections() {
	for _, b := range slices.Backward(p.g.LivePostorder()) {
		h, targets := p.g.Header(b), p.g.Successors.Of(b)
		p.mark(h.Merge, noted)
		p.mark(h.Continue, noted)
		switch op := p.m.At(p.f.Blocks[b].Terminator).Op(); {
		case op == grammar.OpBranch:
			continue
		case op == grammar.OpSwitch || h.Kind == flow.If || len(targets) != 2 || p.is(b, badBranch) || !p.judged(b):
		case !p.is(targets[0], noted) && !p.is(targets[1], noted):
			p.unstructuredSelection(b, targets)
		}
		for _, to := range targets {
			p.mark(to, noted)
		}
	}
}

func (p *pass) unstructuredSelection(b spirv.BlockIndex, targets []spirv.BlockIndex) {
	fault := p.report(&selectionUnstructured, p.f.Blocks[b].Terminator, "block %v branches to %v or %v without an OpSelectionMerge",
		p.label(b), p.label(targets[0]), p.label(targets[1]))
	p.blame(b, spirv.NoBlock)
	if p.isLoop(b) {
		fault.note("neither is the loop's merge block or continue target; move the if into a block of its own")
	} else {
		fault.note("%s", p.mergeAdvice(b))
	}
}

// mergeAdvice names the block that a branch's paths all lead to, if it could
// serve as their merge block.
func (p *pass) mergeAdvice(b spirv.BlockIndex) string {
	join := p.g.PostDominators().Parent(b)
	if join != spirv.NoBlock && p.sdom.Parent(join) == b && p.blocks[join].header.block() == spirv.NoBlock {
		return "its paths meet at " + p.label(join).String() + ": name that in an OpSelectionMerge just before the branch"
	}
	return "add a block where its paths meet, and name it in an OpSelectionMerge just before the branch"
}
