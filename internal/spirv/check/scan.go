package check

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// cursor is where a scan stands.
type cursor struct {
	block      spirv.BlockIndex // the open block, or NoBlock
	lastBlock  spirv.BlockIndex // the last one that was opened, or NoBlock
	blockStart spirv.Pos
	always     spirv.Span // the parameters and the entry block, whose ids are available in every block
	runEnd     spirv.Pos  // of the instruction that ended the block's opening phis or variables
	parameters int        // seen so far
	strayed    bool       // in a run of misplaced instructions that has been reported
	inGraph    bool       // between OpGraphARM and OpGraphEndARM
}

// scanOutsideFunctions checks the instructions before, between or after functions.
func (p *pass) scanOutsideFunctions(span spirv.Span) {
	p.cursor = cursor{block: spirv.NoBlock, lastBlock: spirv.NoBlock}
	for in := range p.m.Instructions(span) {
		if !p.decode(in) {
			return
		}
		p.placeOutsideFunctions(in)
		p.uses(in)
		switch in.Op() {
		case grammar.OpTypeFunction:
			p.parameterCount(in)
		case grammar.OpTypeForwardPointer:
			p.forwardPointers[in.ID(1)] = true
		}
	}
}

// scanFunction checks each instruction of the function, as far as they can be trusted.
func (p *pass) scanFunction() {
	p.cursor = cursor{block: spirv.NoBlock, lastBlock: spirv.NoBlock}
	if !p.f.IsDeclaration() {
		p.always = spirv.Span{Start: p.f.Start + 1, End: p.f.Blocks[0].End}
	}
	for in := range p.m.Instructions(p.f.Span) {
		if !p.decode(in) || p.garbled {
			p.garbled = true
			return
		}
		if in.Op() == grammar.OpLabel {
			p.lastBlock++
			p.block, p.blockStart, p.runEnd, p.strayed = p.lastBlock, in.Pos, 0, false
		}
		if p.block == spirv.NoBlock {
			p.betweenBlocks(in)
		} else {
			p.inBlock(in)
		}
	}
}

// decode finds the ids of an instruction, and checks its result id. It reports
// false if the word count is wrong, and all that follows is in doubt.
func (p *pass) decode(in spirv.Instruction) bool {
	var s shape
	if op := in.Op(); int(op) < len(p.shapes) {
		s = p.shapes[op]
	}
	switch {
	case s.fits(in.Words):
		p.idEnd = min(len(in.Words), int(s.idEnd))
	case in.Op() == grammar.OpConstant && len(in.Words) == 3+p.m.Number(in.ID(1)).Words():
		p.idEnd = 3
	case in.Op() == grammar.OpPhi && len(in.Words) >= 3 && len(in.Words)%2 == 1:
		p.idEnd = len(in.Words)
	default:
		if p.idEnd = 0; !p.split(in) {
			return false
		}
	}
	if word := in.Op().ResultWord(); word != 0 {
		id := in.ID(word)
		if id == 0 || uint32(id) >= p.m.Bound {
			p.outOfBound(in)
		}
		if len(p.m.Redefinitions) > 0 && id != 0 && p.m.DefPos(id) != in.Pos {
			p.redefinition(in)
		}
	}
	return true
}

// split is decode's general way.
func (p *pass) split(in spirv.Instruction) bool {
	var fit spirv.Fit
	p.operands, fit = p.m.AppendOperands(p.operands[:0], in)
	if fit == spirv.FitUnknown {
		p.unknown(in)
	} else if p.miscounted(in, fit) {
		p.wrongWordCount(in, fit)
		return false
	}
	return true
}

func (p *pass) betweenBlocks(in spirv.Instruction) {
	p.placeBetweenBlocks(in)
	p.uses(in)
	switch in.Op() {
	case grammar.OpFunction:
		p.functionTypes()
	case grammar.OpFunctionParameter:
		p.parameter(in)
	}
}

func (p *pass) inBlock(in spirv.Instruction) {
	if p.runEnd == 0 || in.Op() == grammar.OpPhi || isVariable(in) {
		p.placeInBlock(in)
	}
	p.uses(in)
	switch in.Op() {
	case grammar.OpPhi:
		p.phiValues(in)
	case grammar.OpSelectionMerge:
		p.selectionMerge(in)
	case grammar.OpLoopMerge:
		p.loopMerge(in)
	case grammar.OpBranch:
		p.targets(in)
	case grammar.OpBranchConditional:
		p.conditional(in)
	case grammar.OpSwitch:
		p.multiway(in)
	case grammar.OpReturn:
		p.returnNothing(in)
	case grammar.OpReturnValue:
		p.returnValue(in)
	case grammar.OpFunctionCall:
		p.call(in)
	case grammar.OpFunctionParameter:
		p.parameter(in)
	case grammar.OpCooperativeMatrixPerElementOpNV:
		p.perElement(in)
	case grammar.OpLifetimeStart, grammar.OpLifetimeStop:
		p.lifetime(in)
	}
	if block := &p.f.Blocks[p.block]; in.End() == block.End {
		if block.Terminator == 0 {
			p.unterminatedBlock(in)
		}
		p.block = spirv.NoBlock
	}
}
