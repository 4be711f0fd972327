package control

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	phiOperandPairs = rule.Declare(rule.Values, finding.Rule{
		Name: "phi-operand-pairs", Severity: finding.Error,
		Summary:     "The operands of an OpPhi do not pair up.",
		Explanation: `After its result come pairs: a value, and then the predecessor from which that value arrives.`,
	})
	phiResultType = rule.Declare(rule.Values, finding.Rule{
		Name: "phi-result-type", Severity: finding.Error,
		Summary: "An OpPhi has a type that cannot be chosen at run time.",
		Explanation: `A phi cannot be void. Under Logical addressing it cannot be a pointer without a
variable-pointers capability. Without BindlessTextureNV it cannot be a sampled image nor, in a shader,
an image or a sampler. Move the load or the sampling into the predecessors, and join its results.`,
	})
	phiValueType = rule.Declare(rule.Values, finding.Rule{
		Name: "phi-value-type", Severity: finding.Error,
		Summary:     "A value of an OpPhi does not have the phi's type.",
		Explanation: `A phi converts nothing. Convert the value in the predecessor from which it arrives.`,
	})
)

// phiValues checks what can be said of a phi without the graph.
func (w *walker) phiValues(in spirv.Instruction) {
	phi, incoming := in.Result(), in.Incoming()
	if len(incoming)%2 != 0 {
		w.Report(phiOperandPairs, in.Pos, phi).
			Say("OpPhi %v has %s, so the last value has no parent", phi, prose.Count(len(incoming), "operand"))
		return
	}
	w.phis = append(w.phis, in.Pos)
	if objection := w.objectionToPhi(w.Type(in.Type())); objection != "" {
		w.Report(phiResultType, in.Pos, phi).Say("OpPhi %v has type %v", phi, w.TypeName(in.Type())).
			Note("%s", objection)
	}
	for value, parent := range in.PhiPairs() {
		if w.Mistyped(value, in.Type()) && w.Function(value) == nil {
			w.Report(phiValueType, in.Pos, phi, value, parent).
				Say("OpPhi %v has type %v, but its value %v from %v %v",
					phi, w.TypeName(in.Type()), value, parent, w.Nature(value))
			return
		}
	}
}

func (w *walker) objectionToPhi(typ spirv.Type) string {
	op := typ.Op()
	isHandle := op == grammar.OpTypeSampledImage ||
		w.shader && (op == grammar.OpTypeImage || op == grammar.OpTypeSampler)
	switch {
	case typ.IsVoid():
		return "void has no values to choose from"
	case w.NeedsVariablePointers(typ):
		return "under Logical addressing that needs the capability VariablePointers or VariablePointersStorageBuffer"
	case isHandle && !w.Options.BeforeHLSLLegalization && !w.Has(grammar.CapabilityBindlessTextureNV):
		return "use the image or sampler in each predecessor, and join the results instead"
	}
	return ""
}

var (
	phiParentCount = rule.Declare(rule.Values, finding.Rule{
		Name: "phi-parent-count", Severity: finding.Error,
		Summary: "An OpPhi has more or fewer pairs than its block has predecessors.",
		Explanation: `A phi has exactly one pair for each block that branches to its own. Blocks that cannot be
reached count too, and a block with several edges here, as a switch may have, counts once. A pass
that adds or removes an edge must update the phis of its target.`,
	})
	phiParentInvalid = rule.Declare(rule.Values, finding.Rule{
		Name: "phi-parent-invalid", Severity: finding.Error,
		Summary: "A parent of an OpPhi is not a predecessor of its block.",
		Explanation: `A parent is the block whose terminator branches here, not the block that computes the
value. After a block is split, or an edge is redirected, the phis must name the new predecessor.`,
	})
	phiParentRepeated = rule.Declare(rule.Values, finding.Rule{
		Name: "phi-parent-repeated", Severity: finding.Error,
		Summary: "An OpPhi names the same parent twice.",
		Explanation: `Unlike in LLVM, each predecessor has one pair, however many of its edges lead to the
phi's block.`,
	})
	phiValueNotDominated = rule.Declare(rule.Values, finding.Rule{
		Name: "phi-value-not-dominated", Severity: finding.Error,
		Summary: "A value of an OpPhi may not have been defined by the end of its parent.",
		Explanation: `Each value is read on the edge from its parent, so its definition must dominate that
parent. Look for values and parents that are paired wrongly. A path with no value to give may give
an OpUndef.`,
	})
)

// mismatch is how the parents of a phi differ from the predecessors of its block.
type mismatch struct {
	strangers, repeated, missing rule.IDs
}

// phiEdges checks each phi against the edges into its block.
func (w *walker) phiEdges() {
	// A stamp of `expected` marks the predecessors. Each phi stamps them anew
	// as it names them, so that one comparison tells a stranger from a repeat.
	var expected uint32
	b := block(0) // a phi there is misplaced, which says it all
	for _, phi := range w.phis {
		if phi >= w.f.Blocks[b].End {
			for phi >= w.f.Blocks[b].End {
				b++
			}
			expected = w.newStamp()
			for _, from := range w.g.Predecessors.Of(b) {
				w.blocks[from].stamp = expected
			}
		}
		if b != 0 {
			w.phiParents(w.At(phi), b, expected)
		}
	}
}

func (w *walker) phiParents(in spirv.Instruction, b block, expected uint32) {
	var wrong mismatch
	named, matched := w.newStamp(), 0
	for value, label := range in.PhiPairs() {
		switch parent := w.Block(w.f, label); {
		case parent == noBlock || w.blocks[parent].stamp < expected:
			wrong.strangers = append(wrong.strangers, label)
		case w.blocks[parent].stamp == named:
			wrong.repeated = append(wrong.repeated, label)
		default:
			w.blocks[parent].stamp = named
			matched++
			if !w.Mistyped(value, in.Type()) {
				w.dominance.need(demand{user: in.Pos, id: value, at: parent})
			}
		}
	}
	if predecessors := w.g.Predecessors.Of(b); matched < len(predecessors) {
		wrong.missing = w.labelsOf(predecessors, func(from block) bool { return w.blocks[from].stamp != named })
	}
	if len(wrong.strangers)+len(wrong.repeated)+len(wrong.missing) > 0 && w.blameParents(wrong, b) {
		w.reportParents(in, b, wrong)
	}
}

// blameParents blames the edges on which a phi and the graph disagree, and
// reports whether any of that is news.
func (fn *function) blameParents(wrong mismatch, b block) (news bool) {
	for _, label := range slices.Concat(wrong.strangers, wrong.repeated) {
		if fn.DefPos(label) == 0 {
			return false // which is reported already, and explains a missing parent
		}
		parent := fn.Block(fn.f, label)
		if parent == noBlock {
			news = news || fn.First(phiParentInvalid, uint32(label))
			continue
		}
		news = news || !fn.is(parent, badBranch)
		// An edge that the phi expects may have been turned elsewhere.
		if len(wrong.missing) == 0 && !fn.is(parent, badBranch) {
			for _, to := range fn.g.Successors.Of(parent) {
				fn.blame(parent, to)
			}
		}
		fn.blame(parent, b)
	}
	for _, label := range wrong.missing {
		parent := fn.Block(fn.f, label)
		news = news || !fn.is(parent, badBranch)
		fn.blame(parent, b)
	}
	return news
}

func (fn *function) reportParents(in spirv.Instruction, b block, wrong mismatch) {
	phi, label := in.Result(), fn.Label(b)
	pairs, predecessors := len(in.Incoming())/2, fn.g.Predecessors.Of(b)
	var f *fault
	report := func(broken *finding.Rule, labels ...spirv.ID) *fault {
		f = fn.reportGraph(broken, in.Pos)
		f.About(phi)
		fn.involveNamed(f, labels...)
		return f
	}
	note := func(labels rule.IDs, format string) {
		if len(labels) > 0 {
			fn.involveNamed(f, labels.Shown()...)
			f.Note(format, labels)
		}
	}
	switch {
	case pairs != len(predecessors):
		report(phiParentCount, label).Say("OpPhi %v has %s, but block %v has %s",
			phi, prose.Count(pairs, "pair"), label, prose.Count(len(predecessors), "predecessor"))
		note(wrong.strangers, "no edge leads here from %v")
		note(wrong.repeated, "it repeats %v; a predecessor has one pair, however many edges it has")
	case len(wrong.strangers) == 0:
		report(phiParentRepeated, label, wrong.repeated[0]).
			Say("OpPhi %v in block %v names the parent %v twice", phi, label, wrong.repeated[0])
	case fn.Def(wrong.strangers[0]).Op() != grammar.OpLabel:
		stranger := wrong.strangers[0]
		f = fn.reportGraph(phiParentInvalid, in.Pos)
		f.About(stranger, phi).
			Say("the parent %v of OpPhi %v is an %v, not a label", stranger, phi, fn.Def(stranger).Op())
	default:
		report(phiParentInvalid, wrong.strangers[0], label).
			Say("OpPhi %v names the parent %v, which does not branch to %v", phi, wrong.strangers[0], label)
	}
	note(wrong.missing, "it has no value for the edge from %v")
	if len(wrong.missing) > 0 && !fn.g.Dominators().Has(fn.Block(fn.f, wrong.missing[0])) {
		f.Note("%v cannot be reached, but it still needs a pair; an OpUndef will do", wrong.missing[0])
	}
	if len(predecessors) > 0 {
		f.Note("%v is entered from %v", label, fn.labelsOf(predecessors, nil))
	}
}
