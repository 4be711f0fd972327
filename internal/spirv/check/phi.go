package check

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	phiOperandPairs = finding.Rule{
		Name: "phi-operand-pairs", Severity: finding.Error,
		Summary:     "The operands of an OpPhi do not pair up.",
		Explanation: `After its result come pairs: a value, and then the predecessor from which that value arrives.`,
	}
	phiResultType = finding.Rule{
		Name: "phi-result-type", Severity: finding.Error,
		Summary: "An OpPhi has a type that cannot be chosen at run time.",
		Explanation: `A phi cannot be void. Under Logical addressing it cannot be a pointer without a
variable-pointers capability. Without BindlessTextureNV it cannot be a sampled image nor, in a shader,
an image or a sampler. Move the load or the sampling into the predecessors, and join its results.`,
	}
	phiValueType = finding.Rule{
		Name: "phi-value-type", Severity: finding.Error,
		Summary:     "A value of an OpPhi does not have the phi's type.",
		Explanation: `A phi converts nothing. Convert the value in the predecessor from which it arrives.`,
	}
)

// phiValues checks what can be said of a phi without the graph.
func (p *pass) phiValues(in spirv.Instruction) {
	phi := in.Result()
	if len(in.Words)%2 == 0 {
		p.report(&phiOperandPairs, in.Pos, "OpPhi %v has %s, so the last value has no parent", phi, count(len(in.Words)-3, "operand"))
		return
	}
	p.phis = append(p.phis, in.Pos)
	if objection := p.objectionToPhi(p.m.Def(in.Type())); objection != "" {
		p.report(&phiResultType, in.Pos, "OpPhi %v has type %s", phi, p.typ(in.Type())).note("%s", objection)
	}
	for i := 3; i < len(in.Words); i += 2 {
		if value := in.ID(i); p.mistyped(value, in.Type()) && p.m.Function(value) == nil {
			p.report(&phiValueType, in.Pos, "OpPhi %v has type %s, but its value %v from %v %s", phi, p.typ(in.Type()), value, in.ID(i+1), p.nature(value))
			return
		}
	}
}

func (c *Checker) objectionToPhi(typ spirv.Instruction) string {
	switch op := typ.Op(); {
	case op == grammar.OpTypeVoid:
		return "void has no values to choose from"
	case c.needsVariablePointers(typ):
		return "under Logical addressing that needs the capability VariablePointers or VariablePointersStorageBuffer"
	case op == grammar.OpTypeSampledImage, (op == grammar.OpTypeImage || op == grammar.OpTypeSampler) && c.shader:
		if !c.m.Has(grammar.CapabilityBindlessTextureNV) {
			return "use the image or sampler in each predecessor, and join the results instead"
		}
	}
	return ""
}

var (
	phiParentCount = finding.Rule{
		Name: "phi-parent-count", Severity: finding.Error,
		Summary: "An OpPhi has more or fewer pairs than its block has predecessors.",
		Explanation: `A phi has exactly one pair for each block that branches to its own. Blocks that cannot be
reached count too, and a block with several edges here, as a switch may have, counts once. A pass
that adds or removes an edge must update the phis of its target.`,
	}
	phiParentInvalid = finding.Rule{
		Name: "phi-parent-invalid", Severity: finding.Error,
		Summary: "A parent of an OpPhi is not a predecessor of its block.",
		Explanation: `A parent is the block whose terminator branches here, not the block that computes the
value. After a block is split, or an edge is redirected, the phis must name the new predecessor.`,
	}
	phiParentRepeated = finding.Rule{
		Name: "phi-parent-repeated", Severity: finding.Error,
		Summary: "An OpPhi names the same parent twice.",
		Explanation: `Unlike in LLVM, each predecessor has one pair, however many of its edges lead to the
phi's block.`,
	}
)

// mismatch is how the parents of a phi differ from the predecessors of its block.
type mismatch struct {
	strangers, repeated, missing idList
}

// phiEdges checks each phi against the edges into its block.
func (p *pass) phiEdges() {
	// A stamp of `expected` marks the predecessors. Each phi stamps them anew
	// as it names them, so that one comparison tells a stranger from a repeat.
	var expected uint32
	block := spirv.BlockIndex(0) // a phi there is misplaced, which says it all
	for _, phi := range p.phis {
		if phi >= p.f.Blocks[block].End {
			for expected = p.newStamp(); phi >= p.f.Blocks[block].End; {
				block++
			}
			for _, from := range p.g.Predecessors.Of(block) {
				p.blocks[from].stamp = expected
			}
		}
		if block != 0 {
			p.phiParents(p.m.At(phi), block, expected)
		}
	}
}

func (p *pass) phiParents(in spirv.Instruction, block spirv.BlockIndex, expected uint32) {
	var wrong mismatch
	named, matched := p.newStamp(), 0
	for i := 4; i < len(in.Words); i += 2 {
		switch parent := p.m.Block(p.f, in.ID(i)); {
		case parent == spirv.NoBlock || p.blocks[parent].stamp < expected:
			wrong.strangers = append(wrong.strangers, in.ID(i))
		case p.blocks[parent].stamp == named:
			wrong.repeated = append(wrong.repeated, in.ID(i))
		default:
			p.blocks[parent].stamp = named
			matched++
			if value := in.ID(i - 1); !p.mistyped(value, in.Type()) {
				p.needDominance(demand{user: in.Pos, id: value, at: parent})
			}
		}
	}
	if predecessors := p.g.Predecessors.Of(block); matched < len(predecessors) {
		wrong.missing = p.labelsOf(predecessors, func(b spirv.BlockIndex) bool { return p.blocks[b].stamp != named })
	}
	if len(wrong.strangers)+len(wrong.repeated)+len(wrong.missing) > 0 && p.blameParents(wrong, block) {
		p.reportParents(in, block, wrong)
	}
}

// blameParents blames the edges on which a phi and the graph disagree, and
// reports whether any of that is news.
func (p *pass) blameParents(wrong mismatch, block spirv.BlockIndex) (news bool) {
	for _, label := range slices.Concat(wrong.strangers, wrong.repeated) {
		parent := p.m.Block(p.f, label)
		if p.m.DefPos(label) == 0 {
			return false // which is reported already, and explains a missing parent
		}
		news = news || !p.is(parent, badBranch) && (parent != spirv.NoBlock || p.first(&phiParentInvalid, uint32(label)))
		if parent == spirv.NoBlock {
			continue
		}
		// An edge that the phi expects may have been turned elsewhere.
		if len(wrong.missing) == 0 && !p.is(parent, badBranch) {
			for _, to := range p.g.Successors.Of(parent) {
				p.blame(parent, to)
			}
		}
		p.blame(parent, block)
	}
	for _, label := range wrong.missing {
		parent := p.m.Block(p.f, label)
		news = news || !p.is(parent, badBranch)
		p.blame(parent, block)
	}
	return news
}

func (p *pass) reportParents(in spirv.Instruction, block spirv.BlockIndex, wrong mismatch) {
	phi, label := in.Result(), p.label(block)
	predecessors := p.g.Predecessors.Of(block)
	var fault *Fault
	switch pairs := (len(in.Words) - 3) / 2; {
	case pairs != len(predecessors):
		fault = p.report(&phiParentCount, in.Pos, "OpPhi %v has %s, but block %v has %s",
			phi, count(pairs, "pair"), label, count(len(predecessors), "predecessor"))
		if len(wrong.strangers) > 0 {
			fault.about(wrong.strangers.shown()...).note("no edge leads here from %v", wrong.strangers)
		}
		if len(wrong.repeated) > 0 {
			fault.about(wrong.repeated.shown()...).note("it repeats %v; a predecessor has one pair, however many edges it has", wrong.repeated)
		}
	case len(wrong.strangers) == 0:
		fault = p.report(&phiParentRepeated, in.Pos, "OpPhi %v in block %v names the parent %v twice", phi, label, wrong.repeated[0])
	case p.m.Def(wrong.strangers[0]).Op() != grammar.OpLabel:
		fault = p.report(&phiParentInvalid, in.Pos, "the parent %v of OpPhi %v is an %v, not a label", wrong.strangers[0], phi, p.m.Def(wrong.strangers[0]).Op())
	default:
		fault = p.report(&phiParentInvalid, in.Pos, "OpPhi %v names the parent %v, which does not branch to %v", phi, wrong.strangers[0], label)
	}
	if len(wrong.missing) > 0 {
		fault.about(wrong.missing.shown()...).note("it has no value for the edge from %v", wrong.missing)
		if !p.g.Dominators().Has(p.m.Block(p.f, wrong.missing[0])) {
			fault.note("%v cannot be reached, but it still needs a pair; an OpUndef will do", wrong.missing[0])
		}
	}
	if len(predecessors) > 0 {
		fault.note("%v is entered from %v", label, p.labelsOf(predecessors, nil))
	}
}
