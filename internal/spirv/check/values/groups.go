package values

import (
	"math/bits"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var groupOperation = rule.Declare(rule.Operands, finding.Rule{
	Name: "group-operation", Severity: finding.Error,
	Summary: "A subgroup instruction has an operation, a cluster size or an index that it cannot take.",
	Explanation: `A cluster's size is a constant power of two. Before SPIR-V 1.5 the invocation of a broadcast
is a constant too; use OpGroupNonUniformShuffle for one that is computed.`,
})

var (
	shared        = shape.Is(numbers | bools) // what invocations can pass to each other
	ballot        = shape.Is(trait.Unsigned | trait.Vector | trait.Count4)
	partition     = shape.Is(trait.Int | trait.Vector | trait.Count4)
	fixedUnsigned = unsigned.Constant()
	event         = shape.Is(trait.Event)
)

// The first operand is the scope, which is another family's.
var groupRows = []shape.Row{
	{
		Ops: shape.Ops{
			grammar.OpGroupAll, grammar.OpGroupAny,
			grammar.OpGroupNonUniformElect, grammar.OpGroupNonUniformAll, grammar.OpGroupNonUniformAny,
		},
		Result: boolean, Operands: shape.Needs{value, boolean},
	},
	{Ops: shape.Ops{grammar.OpGroupNonUniformAllEqual}, Result: boolean, Operands: shape.Needs{value, shared}},
	{
		Ops:    shape.Ops{grammar.OpGroupBroadcast, grammar.OpGroupNonUniformBroadcastFirst},
		Result: shared, Operands: shape.Needs{value, asResult, value},
	},
	{
		Ops: shape.Ops{
			grammar.OpGroupNonUniformShuffle, grammar.OpGroupNonUniformShuffleXor,
			grammar.OpGroupNonUniformShuffleUp, grammar.OpGroupNonUniformShuffleDown,
		},
		Result: shared, Operands: shape.Needs{value, asResult, unsigned},
	},
	{
		Ops:    shape.Ops{grammar.OpGroupNonUniformBroadcast, grammar.OpGroupNonUniformQuadBroadcast},
		Result: shared, Operands: shape.Needs{value, asResult, unsigned}, Then: broadcast,
	},
	{
		Ops: shape.Ops{grammar.OpGroupNonUniformQuadSwap}, Result: shared,
		Operands: shape.Needs{value, asResult, fixedUnsigned},
	},
	{
		Ops:    shape.Ops{grammar.OpGroupNonUniformRotateKHR},
		Result: shared, Operands: shape.Needs{value, asResult, unsigned, fixedUnsigned}, Then: rotation,
	},

	{Ops: shape.Ops{grammar.OpGroupNonUniformBallot}, Result: ballot, Operands: shape.Needs{value, boolean}},
	{
		Ops:    shape.Ops{grammar.OpGroupNonUniformInverseBallot, grammar.OpGroupNonUniformBallotBitExtract},
		Result: boolean, Operands: shape.Needs{value, ballot, unsigned},
	},
	{
		Ops:    shape.Ops{grammar.OpGroupNonUniformBallotFindLSB, grammar.OpGroupNonUniformBallotFindMSB},
		Result: unsigned, Operands: shape.Needs{value, ballot},
	},
	{
		Ops:    shape.Ops{grammar.OpGroupNonUniformBallotBitCount},
		Result: unsigned, Operands: shape.Needs{value, skip, ballot}, Then: ballotCount,
	},

	reduction(floats, grammar.OpGroupFAdd, grammar.OpGroupFMin, grammar.OpGroupFMax,
		grammar.OpGroupNonUniformFAdd, grammar.OpGroupNonUniformFMul,
		grammar.OpGroupNonUniformFMin, grammar.OpGroupNonUniformFMax),
	reduction(integers, grammar.OpGroupIAdd, grammar.OpGroupUMin, grammar.OpGroupSMin, grammar.OpGroupUMax,
		grammar.OpGroupSMax,
		grammar.OpGroupNonUniformIAdd, grammar.OpGroupNonUniformIMul,
		grammar.OpGroupNonUniformSMin, grammar.OpGroupNonUniformSMax,
		grammar.OpGroupNonUniformBitwiseAnd, grammar.OpGroupNonUniformBitwiseOr, grammar.OpGroupNonUniformBitwiseXor),
	reduction(unsigneds, grammar.OpGroupNonUniformUMin, grammar.OpGroupNonUniformUMax),
	reduction(bools,
		grammar.OpGroupNonUniformLogicalAnd, grammar.OpGroupNonUniformLogicalOr, grammar.OpGroupNonUniformLogicalXor),

	{
		Ops: shape.Ops{grammar.OpGroupAsyncCopy}, Result: event, Then: asyncCopy,
		Operands: shape.Needs{
			value, shape.PointerTo(shape.Is(numbers), grammar.StorageClassWorkgroup,
				grammar.StorageClassCrossWorkgroup),
			shape.PointerTo(value.Match(trait.Identity, shape.Second, trait.Pointee)), value, value, event,
		},
	},
	{Ops: shape.Ops{grammar.OpGroupWaitEvents}, Operands: shape.Needs{value, i32, shape.PointerTo(event)}},
}

func reduction(set trait.Set, ops ...grammar.Op) shape.Row {
	return shape.Row{Ops: ops, Result: shape.Is(set), Operands: shape.Needs{value, skip, asResult}, Then: clusters}
}

// clusters checks the last operand, whose meaning the operation decides.
func clusters(c *rule.Context, in spirv.Instruction) {
	operation, id := in.Operation(), in.ClusterSize()
	isPartitioned := operation >= grammar.GroupOperationPartitionedReduceEXT &&
		operation <= grammar.GroupOperationPartitionedExclusiveScanEXT
	role, need := "the cluster size", &fixedUnsigned
	if isPartitioned {
		role, need = "the ballot", &partition
	}
	switch {
	case in.Op().Class() != grammar.ClassNonUniform:
	case id != 0:
		shape.Operand(c, in, groupOperation, role, id, need)
	case isPartitioned || operation == grammar.GroupOperationClusteredReduce:
		c.Report(operandCount, in.Pos, in.Result()).Say("%v lacks %s that %v needs", rule.Mention(in), role, operation)
	}
}

func broadcast(c *rule.Context, in spirv.Instruction) {
	id := max(in.InvocationId(), in.Index())
	if c.Version < grammar.MakeVersion(1, 5) && !c.Def(id).Op().IsConstant() {
		c.Report(groupOperation, in.Pos, in.Result(), id).
			Say("%v broadcasts from the invocation %v, which is not a constant", rule.Mention(in), c.ValueName(id)).
			Note("that needs SPIR-V 1.5")
	}
}

func rotation(c *rule.Context, in spirv.Instruction) {
	if size, fixed := c.IntConstant(in.ClusterSize()); fixed && bits.OnesCount64(size) != 1 {
		c.Report(groupOperation, in.Pos, in.Result(), in.ClusterSize()).
			Say("%v has the cluster size %d", rule.Mention(in), size).Note("it must be a power of two")
	}
}

func ballotCount(c *rule.Context, in spirv.Instruction) {
	if c.Env.IsVulkan() && in.Operation() > grammar.GroupOperationExclusiveScan {
		c.Report(groupOperation, in.Pos, in.Result()).Say("%v has the operation %v", rule.Mention(in), in.Operation()).
			Note("Vulkan allows Reduce, InclusiveScan and ExclusiveScan").
			VUID("VUID-StandaloneSpirv-OpGroupNonUniformBallotBitCount-04685")
	}
}

func asyncCopy(c *rule.Context, in spirv.Instruction) {
	needed := grammar.StorageClassWorkgroup
	if typeOf(c, in.Destination()).Class() == needed {
		needed = grammar.StorageClassCrossWorkgroup
	}
	if typeOf(c, in.Source()).Class() != needed {
		wrongOperand(c, rule.OperandType, in, in.Source()).Note("for that destination it must point into %v", needed)
	} else if needSize(c, in, "the element count", in.NumElements()) {
		needSize(c, in, "the stride", in.Stride())
	}
}

var i64 = shape.Is(trait.Int | trait.Scalar | trait.Bits64)

// needSize holds an operand to OpenCL's size_t, which is as wide as an address.
func needSize(c *rule.Context, in spirv.Instruction, role string, id spirv.ID) bool {
	need := &i32
	if c.Addresses(grammar.AddressingModelPhysical64) {
		need = &i64
	}
	return shape.Operand(c, in, rule.OperandType, role, id, need)
}
