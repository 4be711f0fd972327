package check

import (
	"math"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// uses checks each id that the current instruction uses.
func (p *pass) uses(in spirv.Instruction) {
	result := in.Op().ResultWord()
	for word := 1; word < p.idEnd; word++ {
		if word != result && !p.atHand(p.m.DefPos(spirv.ID(in.Words[word])), in.Pos) {
			p.use(in, word)
		}
	}
	if p.idEnd != 0 {
		return
	}
	for i := range p.operands {
		word := int(p.operands[i].Start)
		if p.operands[i].Kind.IsID() && word != result && !p.atHand(p.m.DefPos(spirv.ID(in.Words[word])), in.Pos) {
			p.use(in, word)
		}
	}
}

// atHand reports whether a definition is global, in the entry block or earlier
// in the same block, as nearly all are. Such an id needs no more thought.
func (p *pass) atHand(def, user spirv.Pos) bool {
	return def != 0 && def < user && (def < p.code || p.always.Contains(def) || def > p.blockStart && p.block != spirv.NoBlock)
}

// use checks the id in a word of an instruction.
func (p *pass) use(in spirv.Instruction, word int) {
	id := in.ID(word)
	if namesBlock(in.Op(), word) && p.m.DefPos(id) != 0 {
		return
	}
	def := p.m.Def(id)
	owner, block := p.m.Owner(id)
	switch {
	case def.Pos == 0:
		p.neverDefined(in, id)
	case def.Op() == grammar.OpFunction && !p.mayNameFunction(in):
		p.misusedFunction(in, id)
	case def.Pos >= in.Pos && !p.mayLookAhead(in, word, id):
		p.usedEarly(in, def)
	case owner == nil || p.f == nil || def.Op() == grammar.OpFunction:
	case block == spirv.NoBlock || def.Op() == grammar.OpLabel:
		if owner != p.f {
			p.foreign(in, def, owner)
		}
	case in.Op() != grammar.OpPhi && p.block != spirv.NoBlock:
		p.needDominance(demand{user: in.Pos, id: id, at: p.block})
	}
}

// namesBlock reports whether an operand must be a label, which the rules for
// branches and phis see to.
func namesBlock(op grammar.Op, word int) bool {
	switch op {
	case grammar.OpBranch, grammar.OpSelectionMerge, grammar.OpLoopMerge:
		return true
	case grammar.OpBranchConditional, grammar.OpSwitch:
		return word > 1
	case grammar.OpPhi:
		return word > 3 && word%2 == 0
	}
	return false
}

// mayLookAhead reports whether an operand may be an id that is defined later.
// Section 2.4 of the specification lists the cases.
func (p *pass) mayLookAhead(in spirv.Instruction, word int, id spirv.ID) bool {
	switch op := in.Op(); op {
	case grammar.OpName, grammar.OpMemberName, grammar.OpTypeForwardPointer, grammar.OpGraphEntryPointARM,
		grammar.OpExtInstWithForwardRefsKHR, grammar.OpConditionalExtensionINTEL:
		return true
	case grammar.OpGroupDecorate, grammar.OpGroupMemberDecorate, grammar.OpPhi:
		return word > 1
	case grammar.OpFunctionCall:
		return word == 3
	case grammar.OpExtInst:
		set, number, _ := p.m.ExtInst(in)
		return set.IsDebugInfo() && !set.IsNonSemantic() && (number == grammar.DebugFunction || number == grammar.DebugTypeComposite)
	default:
		return op.Class() == grammar.ClassAnnotation || op.Class() == grammar.ClassModeSetting ||
			takesFunction(op) && p.m.Function(id) != nil ||
			p.forwardPointers[id] && strings.HasPrefix(op.String(), "OpType")
	}
}

var idUndefined = finding.Rule{
	Name: "id-undefined", Severity: finding.Error,
	Summary: "An id is never defined, or is used before its definition.",
	Explanation: `A definition comes before its uses in the file. Only labels, callees, the operands of
phis, and the targets of names, decorations and entry points may be defined later. An id that is
never defined was most often removed by a pass that missed one of its uses. Each id is reported once.`,
}

func (p *pass) neverDefined(in spirv.Instruction, id spirv.ID) {
	if !p.first(&idUndefined, uint32(id)) || !p.whole() || p.survey().maybe[id] {
		return
	}
	switch op := in.Op(); {
	case op.Class() == grammar.ClassAnnotation || op == grammar.OpName || op == grammar.OpMemberName:
		p.dangling = append(p.dangling, demand{user: in.Pos, id: id})
	case id != 0 && id == functionNamedBy(in):
		// A file that is cut between two functions lacks all those after the cut.
		fault := p.report(&idUndefined, in.Pos, "%v names the function %v, which is never defined", instruction(in), id).oncePer(math.MaxUint32)
		if lost := p.survey().lost; len(lost) > 1 {
			fault.about(lost.shown()...).note("the functions that are missing are %v", lost)
		}
		fault.note("either it was removed while still in use, or the file was cut short after a function")
	default:
		fault := p.report(&idUndefined, in.Pos, "%v uses %v, which is never defined", instruction(in), id).oncePer(uint32(id))
		if p.block != spirv.NoBlock {
			fault.about(p.label(p.block)).note("its first use is in block %v", p.label(p.block))
		}
	}
}

// danglingNames reports, as one fault, the names and decorations of what the
// module lacks. Removing one function leaves many of them behind.
func (p *pass) danglingNames() {
	if len(p.dangling) == 0 || len(p.survey().lost) > 0 {
		return
	}
	var ids idList
	var at spirv.Instruction
	used := map[uint64]bool{}
	for _, fault := range p.faults {
		used[fault.cause] = used[fault.cause] || fault.Rule == idUndefined.Name
	}
	for _, d := range p.dangling {
		if !used[causeOf(uint32(d.id))] {
			if ids = append(ids, d.id); len(ids) == 1 {
				at = p.m.At(d.user)
			}
		}
	}
	switch len(ids) {
	case 0:
	case 1:
		p.report(&idUndefined, at.Pos, "%v refers to %v, which is never defined", at.Op(), ids)
	default:
		p.report(&idUndefined, at.Pos, "names and decorations refer to %d ids that are never defined: %v", len(ids), ids).
			note("either they outlived what they described, or the file was cut short after a function")
	}
}

func (p *pass) usedEarly(in, def spirv.Instruction) {
	id := def.Result()
	owner, block := p.m.Owner(id)
	if owner != nil && owner == p.f && p.block != spirv.NoBlock && block != spirv.NoBlock && block != p.block {
		// The order of the blocks may be at fault, or a branch: that is known later.
		p.needDominance(demand{user: in.Pos, id: id, at: p.block, early: true})
		return
	}
	p.reportEarly(in, def)
}

func (p *pass) reportEarly(in, def spirv.Instruction) {
	switch id := def.Result(); {
	case !p.first(&idUndefined, uint32(id)):
	case def.Pos == in.Pos:
		p.report(&idUndefined, in.Pos, "%v uses its own result", instruction(in)).note("only an OpPhi may do that")
	default:
		p.report(&idUndefined, in.Pos, "%v uses %v before its definition", instruction(in), id).oncePer(uint32(id)).
			note("%v is defined by the %v at %#x", id, def.Op(), def.Offset())
	}
}

var idForeignFunction = finding.Rule{
	Name: "id-foreign-function", Severity: finding.Error,
	Summary: "A parameter or a label is used inside another function.",
	Explanation: `Ids are unique in the module, but those of a function mean nothing outside it. This
usually follows from inlining, cloning or outlining without mapping every id.`,
}

func (p *pass) foreign(in, def spirv.Instruction, owner *spirv.Function) {
	if id := def.Result(); p.first(&idForeignFunction, uint32(id)) {
		p.report(&idForeignFunction, in.Pos, "%v uses %v, which is an %v of %v", instruction(in), id, def.Op(), p.function(owner.ID)).
			about(p.f.ID).note("pass the value to %v as an argument", p.function(p.f.ID))
	}
}

var functionIDMisuse = finding.Rule{
	Name: "function-id-misuse", Severity: finding.Error,
	Summary: "A function's id is used as if it were a value.",
	Explanation: `A function may be called, named, decorated, made an entry point, enqueued, or given to
an instruction that takes a callback. Its id is not its result: that is the id of an OpFunctionCall.`,
}

func (p *pass) misusedFunction(in spirv.Instruction, id spirv.ID) {
	p.report(&functionIDMisuse, in.Pos, "%v uses %v as a value", instruction(in), p.function(id)).
		note("to use what it returns, call it with OpFunctionCall")
}

func (c *Checker) mayNameFunction(in spirv.Instruction) bool {
	switch op := in.Op(); {
	case op == grammar.OpFunctionCall, op == grammar.OpName, takesFunction(op):
		return true
	case op.Class() == grammar.ClassAnnotation, op.Class() == grammar.ClassModeSetting:
		return true
	}
	set, _, _ := c.m.ExtInst(in)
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
