package spirv

import (
	"slices"

	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// indexer fills in a module's tables in one pass over its instructions.
type indexer struct {
	*Module
	function   *Function // the open one, or nil
	block      *Block    // the open one, or nil
	owner      owner     // of an id defined now
	parameters []ID      // of all functions
	linked     bool      // something has a LinkageAttributes decoration
}

var (
	spareBlocks spare.Pool[Block]
	sparePlaces spare.Pool[Pos]
)

// usualPlaces is room for the annotations, or the declarations, of most shaders.
const usualPlaces = 256

func (m *Module) index(c census) {
	m.ids = newIDTable(m.Bound, c.instructions, m.Loans)
	m.Functions = make([]Function, 0, c.functions)
	m.EntryPoints = slices.Grow(m.EntryPoints, c.entryPoints)
	m.blocks = spareBlocks.Make(m.Loans, c.labels)[:0]
	m.annotations = sparePlaces.Make(m.Loans, min(c.instructions, usualPlaces))[:0]
	m.declarations = sparePlaces.Make(m.Loans, min(c.instructions, usualPlaces))[:0]
	m.imports = map[ID]grammar.ExtSet{}
	m.modes = map[ID][]ExecutionMode{}
	x := indexer{Module: m, parameters: make([]ID, 0, c.parameters)}

	for in := range m.Instructions(m.All()) {
		op := in.Op()
		switch op.Class() {
		case grammar.ClassControlFlow, grammar.ClassReserved:
			x.controlFlow(in)
		case grammar.ClassFunction:
			x.functionPart(in)
		case grammar.ClassModeSetting, grammar.ClassExtension, grammar.ClassDebug:
			x.declaration(in.Unconditional())
		case grammar.ClassTypeDeclaration:
			m.typeCount++
		case grammar.ClassAnnotation:
			x.annotations = append(x.annotations, in.Pos)
			x.linked = x.linked || in.Decoration() == grammar.DecorationLinkageAttributes
		}
		if x.function == nil && mayDeclare(op) {
			m.declarations = append(m.declarations, in.Pos)
		}
		if mayCall(op) {
			m.calls = append(m.calls, in.Pos)
		}
		if i := op.ResultWord(); i != 0 && !m.ids.define(in.ID(i), definition{in.Pos, x.owner}) {
			m.Redefinitions = append(m.Redefinitions, in.Pos)
		}
	}
	x.closeFunction(c.end)
	m.sumUpDeclarations()
	m.nameFunctions(x.linked)
}

func mayDeclare(op grammar.Op) bool {
	return op.ResultWord() == 1 || op.IsVariable() || op == grammar.OpTypeForwardPointer
}

func mayCall(op grammar.Op) bool {
	return op == grammar.OpFunctionCall ||
		op >= grammar.OpCooperativeMatrixReduceNV && op <= grammar.OpCooperativeMatrixPerElementOpNV
}

func (x *indexer) controlFlow(in Instruction) {
	switch op := in.Op(); {
	case op == grammar.OpLabel && x.function != nil:
		x.closeBlock(in.Pos)
		x.openBlock(in)
	case x.block == nil:
	case op == grammar.OpSelectionMerge || op == grammar.OpLoopMerge:
		x.block.Merge = in.Pos
	case op.IsTerminator():
		x.block.Terminator = in.Pos
		x.closeBlock(in.End())
	}
}

func (x *indexer) functionPart(in Instruction) {
	switch op := in.Op(); {
	case op == grammar.OpFunction:
		x.closeFunction(in.Pos)
		x.openFunction(in)
	case x.function == nil:
	case op == grammar.OpFunctionParameter:
		x.parameters = append(x.parameters, in.Result())
		x.function.Parameters = extend(x.function.Parameters, x.parameters)
	case op == grammar.OpFunctionEnd:
		x.function.Terminated = true
		x.closeBlock(in.Pos)
		x.closeFunction(in.End())
	}
}

// extend grows a function's part of a module-wide list by the newest element.
func extend[T any](part, all []T) []T { return all[len(all)-len(part)-1 : len(all) : len(all)] }

func (x *indexer) openFunction(in Instruction) {
	index := FunctionIndex(len(x.Functions))
	x.Functions = append(x.Functions, Function{
		Span:       Span{Start: in.Pos},
		Index:      index,
		ID:         in.Result(),
		ResultType: in.Type(),
		Control:    in.FunctionControl(),
		Type:       in.FunctionType(),
		firstBlock: int32(len(x.blocks)),
	})
	x.function, x.owner = &x.Functions[index], functionOwner(index)
}

func (x *indexer) closeFunction(end Pos) {
	if x.function != nil {
		x.closeBlock(end)
		x.function.End = end
		x.function, x.owner = nil, 0
	}
}

func (x *indexer) openBlock(in Instruction) {
	index := len(x.blocks)
	x.blocks = append(x.blocks, Block{Span: Span{Start: in.Pos}, Label: in.Result(), function: x.function.Index})
	x.function.Blocks = extend(x.function.Blocks, x.blocks)
	x.block, x.owner = &x.blocks[index], blockOwner(index)
}

func (x *indexer) closeBlock(end Pos) {
	if x.block != nil {
		x.block.End = end
		x.block, x.owner = nil, functionOwner(x.function.Index)
	}
}

// declaration notes what an instruction says about the module as a whole,
// whether or not it stands in its proper section.
func (x *indexer) declaration(in Instruction) {
	switch in.Op() {
	case grammar.OpCapability:
		if len(in.Words) > 1 {
			x.Capabilities = append(x.Capabilities, in.Capability())
			x.enable(in.Capability())
		}
	case grammar.OpExtension:
		x.Extensions = append(x.Extensions, in.Name())
	case grammar.OpExtInstImport:
		set := grammar.LookupExtSet(in.Name())
		x.imports[in.Result()] = set
		x.hasLines = x.hasLines || set == grammar.ExtShaderDebugInfo
	case grammar.OpMemoryModel:
		x.Addressing, x.Memory, x.MemoryPos = in.AddressingModel(), in.MemoryModel(), in.Pos
	case grammar.OpEntryPoint:
		entry := EntryPoint{in.Pos, in.ExecutionModel(), in.EntryPoint(), in.Name(), asIDs(afterText(in.NameWords()))}
		x.EntryPoints = append(x.EntryPoints, entry)
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		mode := ExecutionMode{in.Pos, in.Mode(), in.ModeParameters()}
		x.modes[in.EntryPoint()] = append(x.modes[in.EntryPoint()], mode)
	case grammar.OpName:
		x.namePos = append(x.namePos, in.Pos)
	case grammar.OpLine:
		x.hasLines = true
	}
}
