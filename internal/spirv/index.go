package spirv

import "github.com/binspect/binspect/internal/spirv/grammar"

// indexer fills in a module's tables in one pass over its instructions.
type indexer struct {
	*Module
	function   *Function // the open one, or nil
	block      *Block    // the open one, or nil
	owner      owner     // of an id defined now
	parameters []ID      // of all functions
	linkages   []Pos
}

func (m *Module) index(c census) {
	m.ids = newIDTable(m.Bound, c.instructions)
	m.Functions = make([]Function, 0, c.functions)
	m.blocks = make([]Block, 0, c.labels)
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
		case grammar.ClassModeSetting, grammar.ClassExtension, grammar.ClassDebug, grammar.ClassAnnotation:
			x.declaration(in)
		}
		if i := op.ResultWord(); i != 0 && !m.ids.define(in.ID(i), definition{in.Pos, x.owner}) {
			m.Redefinitions = append(m.Redefinitions, in.Pos)
		}
	}
	x.closeFunction(c.end)
	m.nameFunctions(x.linkages)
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
		x.parameters = append(x.parameters, in.ID(2))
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
		ID:         in.ID(2),
		ResultType: in.ID(1),
		Control:    grammar.FunctionControl(in.Word(3)),
		Type:       in.ID(4),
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
	x.blocks = append(x.blocks, Block{Span: Span{Start: in.Pos}, Label: in.ID(1), function: x.function.Index})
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
			x.Capabilities = append(x.Capabilities, grammar.Capability(in.Word(1)))
			x.enable(grammar.Capability(in.Word(1)))
		}
	case grammar.OpExtension:
		x.Extensions = append(x.Extensions, in.Text(1))
	case grammar.OpExtInstImport:
		set := grammar.LookupExtSet(in.Text(2))
		x.imports[in.ID(1)] = set
		x.hasLines = x.hasLines || set == grammar.ExtShaderDebugInfo
	case grammar.OpMemoryModel:
		x.Addressing, x.Memory, x.MemoryPos = grammar.AddressingModel(in.Word(1)), grammar.MemoryModel(in.Word(2)), in.Pos
	case grammar.OpEntryPoint:
		n, _ := textWords(in.From(3))
		x.EntryPoints = append(x.EntryPoints, EntryPoint{in.Pos, grammar.ExecutionModel(in.Word(1)), in.ID(2), in.Text(3), in.From(3 + n)})
	case grammar.OpExecutionMode, grammar.OpExecutionModeId:
		x.modes[in.ID(1)] = append(x.modes[in.ID(1)], ExecutionMode{in.Pos, grammar.ExecutionMode(in.Word(2)), in.From(3)})
	case grammar.OpName:
		x.namePos = append(x.namePos, in.Pos)
	case grammar.OpLine:
		x.hasLines = true
	case grammar.OpDecorate:
		if grammar.Decoration(in.Word(2)) == grammar.DecorationLinkageAttributes {
			x.linkages = append(x.linkages, in.Pos)
		}
	case grammar.OpGroupDecorate:
		x.linkages = append(x.linkages, in.Pos)
	}
}
