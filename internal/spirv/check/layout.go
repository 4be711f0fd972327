package check

import (
	"sort"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	functionNested = finding.Rule{
		Name: "function-nested", Severity: finding.Error,
		Summary: "An OpFunction occurs inside another function.",
		Explanation: `Functions do not nest. Either the first one lacks its OpFunctionEnd, or the second was
emitted while the first was still being written, and belongs after it.`,
	}
	functionUnterminated = finding.Rule{
		Name: "function-unterminated", Severity: finding.Error,
		Summary: "The module ends inside a function.",
		Explanation: `Every function ends with OpFunctionEnd. Either the producer left it out, or the file
was cut short between two instructions.`,
	}
)

func (p *pass) unterminatedFunction() {
	f, functions := p.f, p.m.Functions
	switch next := int(f.Index) + 1; {
	case next < len(functions):
		p.report(&functionNested, f.End, "%v starts inside %v", p.function(functions[next].ID), p.function(f.ID)).
			note("%v needs an OpFunctionEnd before this", p.function(f.ID))
	case p.damage == nil:
		p.report(&functionUnterminated, f.Start, "the module ends inside %v", p.function(f.ID)).
			note("there is no OpFunctionEnd at %#x; if the file was cut short, more is missing", f.End.Offset())
	}
}

var blockUnterminated = finding.Rule{
	Name: "block-unterminated", Severity: finding.Error,
	Summary: "A block has no terminator.",
	Explanation: `Control never falls from one block into the next. Each block ends with a branch, a
switch, a return, or an instruction that ends the invocation. OpDemoteToHelperInvocation is not one
of those; a block that cannot be reached may end with OpUnreachable.`,
}

// unterminatedBlock is given the block's last instruction.
func (p *pass) unterminatedBlock(last spirv.Instruction) {
	p.unlinked = true
	if !last.Op().Known() || last.End() == p.f.End {
		return // it may be a new terminator, or else the function's end is missing too
	}
	label := p.label(p.block)
	if next := p.m.At(last.End()); next.Op() == grammar.OpLabel {
		p.report(&blockUnterminated, last.Pos, "block %v runs into block %v without a terminator", label, next.ID(1)).
			note("to go on there, end it with OpBranch %v", next.ID(1))
		return
	}
	p.report(&blockUnterminated, last.Pos, "block %v runs into OpFunctionEnd without a terminator", label).
		note("end it with a return, a branch or OpUnreachable")
}

var (
	outsideFunction = finding.Rule{
		Name: "outside-function", Severity: finding.Error,
		Summary: "A label, parameter, call or OpFunctionEnd is in no function.",
		Explanation: `These stand between an OpFunction and its OpFunctionEnd. Look for a missing
OpFunction, or an OpFunctionEnd that came too early. A run of such instructions is reported once.`,
	}
	outsideBlock = finding.Rule{
		Name: "outside-block", Severity: finding.Error,
		Summary: "An instruction of a function's body is in no block.",
		Explanation: `Code stands between an OpLabel and that block's terminator; only line and scope
information may stand between blocks. The usual cause is code emitted after a return or a branch,
without opening a new block for it.`,
	}
	parameterMisplaced = finding.Rule{
		Name: "parameter-misplaced", Severity: finding.Error,
		Summary:     "An OpFunctionParameter follows a label.",
		Explanation: `All the parameters come directly after OpFunction, before the first block.`,
	}
)

// placeOutsideFunctions judges an instruction that is in no function.
func (p *pass) placeOutsideFunctions(in spirv.Instruction) {
	switch op := in.Op(); {
	case op == grammar.OpGraphARM || op == grammar.OpGraphEndARM:
		p.inGraph = op == grammar.OpGraphARM
	case p.inGraph || p.strayed:
	case op.Class() == grammar.ClassFunction || op == grammar.OpLabel:
		p.strayed = true
		if !p.followsNested(in.Pos) {
			p.report(&outsideFunction, in.Pos, "%v is in no function", instruction(in))
		}
	case isLocalVariable(in):
		p.report(&variableMisplaced, in.Pos, "the Function variable %v is in no function", in.Result()).
			note("move it to the start of a function's first block, or make it Private")
	case p.needsBlock(in):
		p.strayed = true
		if !p.followsNested(in.Pos) {
			p.report(&outsideBlock, in.Pos, "%v is in no block, and in no function", instruction(in))
		}
	}
}

// followsNested reports whether a place follows a function that started inside
// another, so that what stands there is the rest of the outer one.
func (c *Checker) followsNested(at spirv.Pos) bool {
	functions := c.m.Functions
	before := sort.Search(len(functions), func(i int) bool { return functions[i].Start > at })
	return before >= 2 && !functions[before-2].Terminated
}

// needsBlock reports whether an instruction is certainly code, not a declaration.
func (c *Checker) needsBlock(in spirv.Instruction) bool {
	switch in.Op().Class() {
	case grammar.ClassArithmetic, grammar.ClassAtomic, grammar.ClassBarrier, grammar.ClassBit, grammar.ClassComposite,
		grammar.ClassControlFlow, grammar.ClassConversion, grammar.ClassDerivative, grammar.ClassImage,
		grammar.ClassNonUniform, grammar.ClassPrimitive, grammar.ClassRelationalAndLogical:
		return true
	case grammar.ClassMemory:
		return !isVariable(in)
	}
	set, _, extended := c.m.ExtInst(in)
	return extended && set != grammar.ExtUnknown && !set.IsNonSemantic() && !set.IsDebugInfo()
}

// placeBetweenBlocks judges an instruction that is in a function but in no block.
func (p *pass) placeBetweenBlocks(in spirv.Instruction) {
	set, _, _ := p.m.ExtInst(in)
	switch op := in.Op(); {
	case op == grammar.OpFunction, op == grammar.OpFunctionParameter, op == grammar.OpFunctionEnd:
	case op == grammar.OpLine, op == grammar.OpNoLine, set.IsDebugInfo(), !op.Known():
	default:
		// A stray terminator shows that a block has lost its label.
		p.unlinked = p.unlinked || op.IsTerminator()
		if p.strayed {
			return
		}
		p.strayed = true
		fault := p.report(&outsideBlock, in.Pos, "%v is in no block", instruction(in)).about(p.f.ID)
		if p.lastBlock == spirv.NoBlock {
			fault.note("a function's body starts with an OpLabel")
		} else {
			ended := p.m.At(p.f.Blocks[p.lastBlock].Terminator)
			fault.note("block %v ended with the %v at %#x, and no OpLabel has followed", p.label(p.lastBlock), ended.Op(), ended.Offset())
		}
	}
}

var (
	variableMisplaced = finding.Rule{
		Name: "variable-misplaced", Severity: finding.Error,
		Summary: "A Function variable is not at the start of its function's first block.",
		Explanation: `All of a function's variables come first in its entry block, whatever their scope in the
source. Only OpLine, OpNoLine and the older debug-info sets may stand among them: an instruction of
NonSemantic.Shader.DebugInfo.100 may not. After inlining, hoist the callee's variables.`,
	}
	phiMisplaced = finding.Rule{
		Name: "phi-misplaced", Severity: finding.Error,
		Summary: "An OpPhi is not at the start of its block, or is in the entry block.",
		Explanation: `Phis take their values on the way into a block, so they come before all else in it but
OpLine, OpNoLine and the older debug-info sets. No edge leads to the entry block, so it has none.`,
	}
)

// placeInBlock judges an instruction against the run of phis or variables that
// opens its block.
func (p *pass) placeInBlock(in spirv.Instruction) {
	switch op := in.Op(); {
	case op == grammar.OpPhi && p.block == 0:
		p.report(&phiMisplaced, in.Pos, "OpPhi %v is in the entry block %v, which has no predecessors", in.Result(), p.label(0))
	case isLocalVariable(in) && p.block != 0:
		p.report(&variableMisplaced, in.Pos, "the variable %v is declared in block %v, not in the entry block", in.Result(), p.label(p.block)).
			note("move it to the start of block %v", p.label(0))
	case op == grammar.OpPhi:
		p.inOpeningRun(&phiMisplaced, in)
	case isLocalVariable(in):
		p.inOpeningRun(&variableMisplaced, in)
	case p.runEnd == 0 && p.endsRun(in):
		p.runEnd = in.Pos
	}
}

func (p *pass) inOpeningRun(rule *finding.Rule, in spirv.Instruction) {
	if p.runEnd == 0 {
		return
	}
	p.report(rule, in.Pos, "%v is not at the start of block %v", instruction(in), p.label(p.block)).
		note("it must come before the %v at %#x", instruction(p.m.At(p.runEnd)), p.runEnd.Offset())
	p.runEnd = 0 // those that follow it directly are late for the same reason
}

func (c *Checker) endsRun(in spirv.Instruction) bool {
	switch op := in.Op(); op {
	case grammar.OpLabel, grammar.OpLine, grammar.OpNoLine, grammar.OpVariable, grammar.OpUntypedVariableKHR, grammar.OpFunctionParameter:
		return false
	default:
		set, _, _ := c.m.ExtInst(in)
		return op.Known() && set != grammar.ExtDebugInfo && set != grammar.ExtOpenCLDebugInfo
	}
}

func isVariable(in spirv.Instruction) bool {
	return in.Op() == grammar.OpVariable || in.Op() == grammar.OpUntypedVariableKHR
}

func isLocalVariable(in spirv.Instruction) bool {
	return isVariable(in) && grammar.StorageClass(in.Word(3)) == grammar.StorageClassFunction
}
