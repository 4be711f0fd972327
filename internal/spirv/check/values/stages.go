package values

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// stageRows are for instructions that speak to the pipeline or to the device.
// Package stage knows where each can run.
var stageRows = []shape.Row{
	{
		Ops:      shape.Ops{grammar.OpEmitStreamVertex, grammar.OpEndStreamPrimitive},
		Operands: shape.Needs{integer.Constant()},
	},
	{
		Ops:      shape.Ops{grammar.OpEmitMeshTasksEXT, grammar.OpSetMeshOutputsEXT},
		Operands: shape.Needs{u32, u32, u32, variableIn(grammar.StorageClassTaskPayloadWorkgroupEXT)},
	},
	{Ops: shape.Ops{grammar.OpIsHelperInvocationEXT}, Result: boolean},
	{Ops: shape.Ops{grammar.OpReadClockKHR}, Operands: shape.Needs{value}, Then: clock},
	{Ops: shape.Ops{grammar.OpAbortKHR}, Operands: shape.Needs{skip, value}, Then: abort},
}

func clock(c *rule.Context, in spirv.Instruction) {
	if !isHandle(resultOf(c, in)) {
		wrongResult(c, rule.ResultType, in).Note(handleNote)
	}
}

func abort(c *rule.Context, in spirv.Instruction) {
	if !c.Traits().Alike(typeOf(c, in.Message()).ID(), in.MessageType()) {
		wrongOperand(c, rule.OperandType, in, in.Message()).
			Note("it must have type %v, or differ from that only in decorations", c.TypeName(in.MessageType()))
	}
}
