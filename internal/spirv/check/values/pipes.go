package values

import (
	"slices"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var (
	pipe        = shape.Is(trait.Pipe)
	reservation = shape.Is(trait.ReserveID)
	packet      = shape.PointerTo(value, grammar.StorageClassGeneric)
)

// The two integers that end most rows are a packet's size and alignment.
var pipeRows = slices.Concat(
	readAndWrite(grammar.OpReadPipe, grammar.OpWritePipe, i32, pipe, packet, i32, i32),
	readAndWrite(grammar.OpReservedReadPipe, grammar.OpReservedWritePipe, i32, pipe, reservation, i32, packet, i32,
		i32),
	readAndWrite(grammar.OpReserveReadPipePackets, grammar.OpReserveWritePipePackets, reservation, pipe, i32, i32, i32),
	readAndWrite(grammar.OpGroupReserveReadPipePackets, grammar.OpGroupReserveWritePipePackets,
		reservation, value, pipe, i32, i32, i32),
	readAndWrite(grammar.OpCommitReadPipe, grammar.OpCommitWritePipe, skip, pipe, reservation, i32, i32),
	readAndWrite(grammar.OpGroupCommitReadPipe, grammar.OpGroupCommitWritePipe, skip, value, pipe, reservation, i32,
		i32),
	[]shape.Row{
		{
			Ops: shape.Ops{grammar.OpGetNumPipePackets, grammar.OpGetMaxPipePackets}, Result: i32,
			Operands: shape.Needs{pipe, i32, i32},
			Then:     pipeAccess(grammar.AccessQualifierReadOnly, grammar.AccessQualifierWriteOnly),
		},
		{Ops: shape.Ops{grammar.OpIsValidReserveId}, Result: boolean, Operands: shape.Needs{reservation}},
		{Ops: shape.Ops{grammar.OpCreatePipeFromPipeStorage}, Result: pipe, Operands: shape.Needs{value}},
		{Ops: shape.Ops{grammar.OpConstantPipeStorage}, Then: pipeStorage},
	},
)

func readAndWrite(read, write grammar.Op, result shape.Need, operands ...shape.Need) []shape.Row {
	return []shape.Row{
		{Ops: shape.Ops{read}, Result: result, Operands: operands, Then: pipeAccess(grammar.AccessQualifierReadOnly)},
		{Ops: shape.Ops{write}, Result: result, Operands: operands, Then: pipeAccess(grammar.AccessQualifierWriteOnly)},
	}
}

func pipeAccess(allowed ...grammar.AccessQualifier) func(*rule.Context, spirv.Instruction) {
	return func(c *rule.Context, in spirv.Instruction) {
		access := c.TypeOf(in.Pipe()).Qualifier()
		if slices.Contains(allowed, access) {
			return
		}
		names := make([]string, len(allowed))
		for i, qualifier := range allowed {
			names[i] = qualifier.String()
		}
		c.Report(rule.OperandType, in.Pos, in.Result(), in.Pipe()).
			Say("the pipe %v of %v is %v", c.ValueName(in.Pipe()), rule.Mention(in), access).
			Note("it must be %s", prose.Series(names, "or"))
	}
}

func pipeStorage(c *rule.Context, in spirv.Instruction) {
	if c.Type(in.Type()).Op() != grammar.OpTypePipeStorage {
		wrongResult(c, rule.ResultType, in).Note("it must be an OpTypePipeStorage")
	}
}
