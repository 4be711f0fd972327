package atomics

import (
	"cmp"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/scope"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	Family.OnCode(checkExecution, grammar.OpControlBarrier, grammar.OpGroupNonUniformRotateKHR)
	for op := grammar.OpGroupNonUniformElect; op <= grammar.OpGroupNonUniformQuadSwap; op++ {
		Family.OnCode(checkExecution, op)
	}
	Family.OnCode(checkOrdering, grammar.OpControlBarrier, grammar.OpMemoryBarrier, grammar.OpMemoryNamedBarrier)
	Family.OnCode(checkNamedBarrier, grammar.OpNamedBarrierInitialize, grammar.OpMemoryNamedBarrier)
	Family.OnCode(checkClock, grammar.OpReadClockKHR)
	Family.On(checkUniformity, grammar.OpDecorateId)
}

var subgroupCount = shape.Is(trait.Int | trait.Scalar | trait.Bits32)

func checkExecution(c *rule.Context, in spirv.Instruction) {
	scope.Execution(c, in, in.ExecutionScope())
}

func checkClock(c *rule.Context, in spirv.Instruction) { scope.Clock(c, in, in.Scope()) }

func checkUniformity(c *rule.Context, in spirv.Instruction) {
	if parameters := in.DecorationParameters(); in.Decoration() == grammar.DecorationUniformId && len(parameters) > 0 {
		scope.Execution(c, in, spirv.ID(parameters[0]))
	}
}

func checkNamedBarrier(c *rule.Context, in spirv.Instruction) {
	if typ := c.Type(cmp.Or(in.Type(), c.Def(in.NamedBarrier()).Type())); typ.Op() != grammar.OpTypeNamedBarrier {
		broken := rule.OperandType
		if in.Op() == grammar.OpNamedBarrierInitialize {
			broken = rule.ResultType
		}
		c.Report(broken, in.Pos, in.Result(), in.NamedBarrier()).
			Say("the barrier of %v has type %v, not an OpTypeNamedBarrier", rule.Mention(in), c.TypeName(typ.ID))
	}
	shape.Operand(c, in, rule.OperandType, "the subgroup count", in.SubgroupCount(), &subgroupCount)
}
