package control

import (
	"math"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// definitions checks that each id is defined, before its use and within reach.
// What only the graph can decide, it hands to dominance.
type definitions struct {
	*rule.Context
	dominance *dominance
	code      spirv.Pos // where the first function starts

	blockStart      spirv.Pos  // of the block in hand or, outside the blocks, of the instruction
	always          spirv.Span // the parameters and the entry block, whose ids are available in every block
	forwardPointers map[spirv.ID]bool
	dangling        []demand // the names and decorations of ids that are never defined
}

func (d *definitions) begin() {
	d.always, d.forwardPointers, d.dangling = spirv.Span{}, nil, nil
	if f := d.In.Function; f == nil {
		d.forwardPointers = map[spirv.ID]bool{}
	} else if !f.IsDeclaration() {
		d.always = spirv.Span{Start: f.Start + 1, End: f.Blocks[0].End}
	}
}

func (d *definitions) check(in spirv.Instruction) {
	op := in.Op()
	if d.In.Block == noBlock || op == grammar.OpLabel {
		d.blockStart = in.Pos
	}
	if op.HasType() && !d.atHand(d.DefPos(in.ID(1)), in.Pos) {
		d.checkUse(in, use{in.ID(1), resultType})
	}
	for i, id := range d.Operands {
		if def := d.DefPos(id); !d.atHand(def, in.Pos) && (def == 0 || !namesBlock(op, i)) {
			d.checkUse(in, use{id, i})
		}
	}
	if op == grammar.OpTypeForwardPointer && d.In.Function == nil {
		d.forwardPointers[in.PointerType()] = true
	}
}

// atHand reports whether a definition is global, in the entry block, or earlier in
// the same block as its user. Nearly all are, and those need no more thought.
func (d *definitions) atHand(def, user spirv.Pos) bool {
	return def != 0 && def < user && (def < d.code || def > d.blockStart || d.always.Contains(def))
}

// use is an id that an instruction refers to.
type use struct {
	ID      spirv.ID
	operand int // its index in Operands, or resultType
}

const resultType = -1

func (d *definitions) checkUse(in spirv.Instruction, use use) {
	def := d.Def(use.ID)
	owner, home := d.Owner(use.ID)
	switch {
	case def.Pos == 0:
		d.neverDefined(in, use.ID)
	case def.Op() == grammar.OpFunction && !d.mayNameFunction(in):
		d.misusedFunction(in, use.ID)
	case def.Pos >= in.Pos && !d.mayLookAhead(in, use):
		d.usedEarly(in, use.ID)
	case owner == nil || d.In.Function == nil || def.Op() == grammar.OpFunction:
	case home == noBlock || def.Op() == grammar.OpLabel:
		if owner != d.In.Function {
			d.foreign(in, def, owner)
		}
	case in.Op() != grammar.OpPhi && d.In.Block != noBlock:
		d.dominance.need(demand{user: in.Pos, id: use.ID, at: d.In.Block})
	}
}

// namesBlock reports whether an operand must be a label, which the rules for
// branches and phis see to.
func namesBlock(op grammar.Op, operand int) bool {
	switch op {
	case grammar.OpBranch, grammar.OpSelectionMerge, grammar.OpLoopMerge:
		return true
	case grammar.OpBranchConditional, grammar.OpSwitch:
		return operand != 0
	case grammar.OpPhi:
		return operand%2 == 1
	}
	return false
}

// mayLookAhead reports whether an operand may be an id that is defined later.
// Section 2.4 of the specification lists the cases.
func (d *definitions) mayLookAhead(in spirv.Instruction, use use) bool {
	switch op := in.Op(); op {
	case grammar.OpName, grammar.OpMemberName, grammar.OpTypeForwardPointer, grammar.OpGraphEntryPointARM,
		grammar.OpExtInstWithForwardRefsKHR, grammar.OpConditionalExtensionINTEL:
		return true
	case grammar.OpGroupDecorate, grammar.OpGroupMemberDecorate:
		return use.operand != 0 // which is the group
	case grammar.OpPhi:
		return use.operand != resultType
	case grammar.OpFunctionCall:
		return use.operand == 0
	case grammar.OpExtInst:
		set, number, _ := d.ExtInst(in)
		isOlderDebugInfo := set.IsDebugInfo() && !set.IsNonSemantic()
		return isOlderDebugInfo && (number == grammar.DebugFunction || number == grammar.DebugTypeComposite)
	default:
		return op.Class() == grammar.ClassAnnotation || op.Class() == grammar.ClassModeSetting ||
			takesFunction(op) && d.Function(use.ID) != nil ||
			d.forwardPointers[use.ID] && strings.HasPrefix(op.String(), "OpType")
	}
}

var idUndefined = rule.Declare(rule.Values, finding.Rule{
	Name: "id-undefined", Severity: finding.Error,
	Summary: "An id is never defined, or is used before its definition.",
	Explanation: `A definition comes before its uses in the file. Only labels, callees, the operands of
phis, and the targets of names, decorations and entry points may be defined later. An id that is
never defined was most often removed by a pass that missed one of its uses. Each id is reported once,
unless a wrong result id or a lost label, which has a finding of its own, accounts for it.`,
})

// lostFunction is the one cause that all missing functions share.
const lostFunction = math.MaxUint32

func (d *definitions) neverDefined(in spirv.Instruction, id spirv.ID) {
	// The names of what is missing go unreported once a function is lost, so one of
	// them must not stand in for the instruction that lacks the function.
	isFunction := id != 0 && id == analysis.FunctionNamedBy(in)
	fresh := d.First(idUndefined, uint32(id)) || isFunction && d.In.Function == nil
	if !fresh || !d.Whole() || d.Survey().MaybeDefined[id] {
		return
	}
	switch {
	case describes(in.Op()):
		d.dangling = append(d.dangling, demand{user: in.Pos, id: id})
	case isFunction:
		// A file that is cut between two functions lacks all those after the cut.
		f := d.Report(idUndefined, in.Pos, in.Result(), id).OncePer(lostFunction).
			Say("%v names the function %v, which is never defined", rule.Mention(in), id)
		if lost := rule.IDs(d.Survey().LostFunctions); len(lost) > 1 {
			f.About(lost.Shown()...).Note("the functions that are missing are %v", lost)
		}
		f.Note("either it was removed while still in use, or the file was cut short after a function")
	default:
		f := d.Report(idUndefined, in.Pos, in.Result(), id).OncePer(uint32(id)).
			Say("%v uses %v, which is never defined", rule.Mention(in), id)
		if d.In.Block != noBlock {
			f.About(d.Label(d.In.Block)).Note("its first use is in block %v", d.Label(d.In.Block))
		}
	}
}

// describes reports whether an instruction only names or decorates other ids.
func describes(op grammar.Op) bool {
	section := spirv.SectionOf(op)
	return section == spirv.SectionNames || section == spirv.SectionAnnotations
}

// danglingNames reports, as one fault, the names and decorations of what the
// module lacks. Removing one function leaves many of them behind.
func (d *definitions) danglingNames() {
	if len(d.dangling) == 0 || len(d.Survey().LostFunctions) > 0 {
		return
	}
	used := d.undefinedInCode()
	dangling := slices.DeleteFunc(d.dangling, func(name demand) bool { return used[name.id] })
	if len(dangling) == 0 {
		return
	}
	ids := make(rule.IDs, len(dangling))
	for i, name := range dangling {
		ids[i] = name.id
	}
	first := d.At(dangling[0].user)
	f := d.Report(idUndefined, first.Pos, ids.Shown()...)
	if len(ids) == 1 {
		f.Say("%v refers to %v, which is never defined", first.Op(), ids)
		return
	}
	f.Say("names and decorations refer to %d ids that are never defined: %v", len(ids), ids).
		Note("either they outlived what they described, or the file was cut short after a function")
}

// undefinedInCode returns the undefined ids that are reported where a function uses them.
func (d *definitions) undefinedInCode() map[spirv.ID]bool {
	undefined := map[spirv.ID]bool{}
	var uses []spirv.Use
	for i := range d.Functions {
		for in := range d.Instructions(d.Functions[i].Span) {
			uses, _ = d.AppendUses(uses[:0], in)
			for _, use := range uses {
				if d.DefPos(use.ID) == 0 && !describes(in.Op()) {
					undefined[use.ID] = true
				}
			}
		}
	}
	return undefined
}

func (d *definitions) usedEarly(in spirv.Instruction, id spirv.ID) {
	owner, home := d.Owner(id)
	inOtherBlock := owner == d.In.Function && home != noBlock && d.In.Block != noBlock && home != d.In.Block
	if inOtherBlock {
		// The order of the blocks may be at fault, or a branch: that is known later.
		d.dominance.need(demand{user: in.Pos, id: id, at: d.In.Block, early: true})
	} else if d.First(idUndefined, uint32(id)) {
		sayEarly(d.Report(idUndefined, in.Pos), in, d.Def(id))
	}
}

func sayEarly(f *rule.Fault, in, def spirv.Instruction) {
	id := def.Result()
	f.About(in.Result(), id)
	if def.Pos == in.Pos {
		f.Say("%v uses its own result", rule.Mention(in)).Note("only an OpPhi may do that")
		return
	}
	f.OncePer(uint32(id)).Say("%v uses %v before its definition", rule.Mention(in), id).
		Note("%v is defined by the %v at %#x", id, def.Op(), def.Offset())
}

var idForeignFunction = rule.Declare(rule.Values, finding.Rule{
	Name: "id-foreign-function", Severity: finding.Error,
	Summary: "A parameter or a label is used inside another function.",
	Explanation: `Ids are unique in the module, but those of a function mean nothing outside it. This
usually follows from inlining, cloning or outlining without mapping every id.`,
})

func (d *definitions) foreign(in, def spirv.Instruction, owner *spirv.Function) {
	id, user := def.Result(), d.In.Function.ID
	if d.First(idForeignFunction, uint32(id)) {
		d.Report(idForeignFunction, in.Pos, in.Result(), id, owner.ID, user).
			Say("%v uses %v, which is an %v of %v", rule.Mention(in), id, def.Op(), d.FunctionName(owner.ID)).
			Note("pass the value to %v as an argument", d.FunctionName(user))
	}
}
