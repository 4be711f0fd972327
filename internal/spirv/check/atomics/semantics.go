package atomics

import (
	"cmp"
	"math/bits"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/scope"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var semanticsInvalid = rule.Declare(rule.Synchronization, finding.Rule{
	Name: "semantics-invalid", Severity: finding.Error,
	Summary: "Memory semantics are not a constant, lack a capability, or contradict themselves or their instruction.",
	Explanation: `They are the id of a 32-bit integer, in a shader an OpConstant, with at most one order. A
load cannot release, a store cannot acquire, and a failed comparison cannot ask for more than one that
succeeds. In Vulkan an order and the storage classes that it covers go together, and none is sequentially
consistent. OutputMemory, MakeAvailable, MakeVisible and Volatile need the capability VulkanMemoryModel.`,
})

const (
	acquire    = grammar.MemorySemanticsAcquire
	release    = grammar.MemorySemanticsRelease
	sequential = grammar.MemorySemanticsSequentiallyConsistent
	acquires   = acquire | grammar.MemorySemanticsAcquireRelease
	releases   = release | grammar.MemorySemanticsAcquireRelease
	orders     = acquires | releases | sequential

	available = grammar.MemorySemanticsMakeAvailable
	visible   = grammar.MemorySemanticsMakeVisible
	volatile  = grammar.MemorySemanticsVolatile

	vulkanStorage = grammar.MemorySemanticsUniformMemory | grammar.MemorySemanticsWorkgroupMemory |
		grammar.MemorySemanticsImageMemory | grammar.MemorySemanticsOutputMemory
	vulkanModelOnly = available | visible | volatile | grammar.MemorySemanticsOutputMemory
)

// objection is why some semantics cannot be. The zero objection is none.
type objection struct{ reason, vuid string }

// checkOrdering judges the memory scope and the semantics of an atomic or a barrier.
func checkOrdering(c *rule.Context, in spirv.Instruction) {
	scope.Memory(c, in, in.MemoryScope())
	semantics, fixed := checkSemantics(c, in, cmp.Or(in.Semantics(), in.Equal()))
	if in.Unequal() == 0 {
		return
	}
	if unequal, known := checkSemantics(c, in, in.Unequal()); known && fixed {
		objectToUnequal(unequal, semantics, followsVulkan(c)).report(c, in, in.Unequal(), unequal)
	}
}

func followsVulkan(c *rule.Context) bool {
	return c.Env.IsVulkan() || c.Memory == grammar.MemoryModelVulkan
}

// checkSemantics returns the semantics, if they are fixed.
func checkSemantics(c *rule.Context, in spirv.Instruction, id spirv.ID) (grammar.MemorySemantics, bool) {
	value, fixed := scope.Constant(c, in, id, semanticsInvalid, "semantics operand")
	if !fixed {
		return 0, false
	}
	s := grammar.MemorySemantics(value)
	needCapability(c, in, s&grammar.MemorySemanticsUniformMemory, grammar.CapabilityShader)
	needCapability(c, in, s&vulkanModelOnly, grammar.CapabilityVulkanMemoryModel)
	o := objectTo(s, in.Op())
	if o.reason == "" && followsVulkan(c) {
		memory, known := c.IntConstant(in.MemoryScope())
		o = objectInVulkan(s, in.Op(), known && grammar.Scope(memory) == grammar.ScopeInvocation)
	}
	o.report(c, in, id, s)
	return s, true
}

func needCapability(c *rule.Context, in spirv.Instruction, used grammar.MemorySemantics, needed grammar.Capability) {
	if used != 0 && !c.Has(needed) {
		c.Report(semanticsInvalid, in.Pos, in.Result()).
			Say("the semantics of %v include %v", rule.Mention(in), used).
			Note("that needs the capability %v", needed).OncePer(uint32(needed))
	}
}

func (o objection) report(c *rule.Context, in spirv.Instruction, id spirv.ID, s grammar.MemorySemantics) {
	if o.reason != "" {
		c.Report(semanticsInvalid, in.Pos, in.Result(), id).Say("%v has the semantics %v", rule.Mention(in), s).
			Note("%s", o.reason).VUID("VUID-StandaloneSpirv-" + o.vuid)
	}
}

func objectTo(s grammar.MemorySemantics, op grammar.Op) objection {
	switch {
	case bits.OnesCount32(uint32(s&orders)) > 1:
		return objection{"give one order; to acquire and release, that is AcquireRelease", "MemorySemantics-10865"}
	case s&acquires != 0 && (op == grammar.OpAtomicStore || op == grammar.OpAtomicFlagClear):
		return objection{"a store cannot acquire; use Release or Relaxed", "MemorySemantics-10867"}
	case s&releases != 0 && op == grammar.OpAtomicLoad:
		return objection{"a load cannot release; use Acquire or Relaxed", "MemorySemantics-10868"}
	case s&available != 0 && s&releases == 0:
		return objection{"MakeAvailable needs Release or AcquireRelease", "MemorySemantics-10872"}
	case s&visible != 0 && s&acquires == 0:
		return objection{"MakeVisible needs Acquire or AcquireRelease", "MemorySemantics-10873"}
	case s&volatile != 0 && op.Class() != grammar.ClassAtomic:
		return objection{"only an atomic instruction can be Volatile", "MemorySemantics-10874"}
	}
	return objection{}
}

func objectInVulkan(s grammar.MemorySemantics, op grammar.Op, oneInvocation bool) objection {
	ordered := s&orders != 0
	switch {
	case s&sequential != 0:
		return objection{"the strongest order in Vulkan is AcquireRelease", "MemorySemantics-10866"}
	case !ordered && op == grammar.OpMemoryBarrier:
		return objection{"a memory barrier needs Acquire, Release or AcquireRelease", "MemorySemantics-10869"}
	case ordered && s&vulkanStorage == 0:
		return objection{
			"say what it orders: UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory", "MemorySemantics-10870",
		}
	case !ordered && s&vulkanStorage != 0:
		return objection{"storage classes need an order: Acquire, Release or AcquireRelease", "MemorySemantics-10871"}
	case ordered && oneInvocation:
		return objection{"at the memory scope Invocation the order must be Relaxed", "None-04641"}
	}
	return objection{}
}

// objectToUnequal judges what a comparison does if it fails, which is only to load.
func objectToUnequal(s, equal grammar.MemorySemantics, vulkan bool) objection {
	extra := s &^ equal
	switch {
	case s&releases != 0:
		return objection{"a comparison that fails stores nothing, and so cannot release", "UnequalMemorySemantics-10875"}
	case extra&sequential != 0 || s&acquire != 0 && equal&orders == 0:
		return objection{"Unequal cannot have a stronger order than Equal", "UnequalMemorySemantics-10876"}
	case vulkan && extra&vulkanStorage != 0:
		return objection{"Unequal cannot have a storage class that Equal lacks", "UnequalMemorySemantics-10877"}
	case vulkan && extra&visible != 0:
		return objection{"Unequal can have MakeVisible only if Equal has it", "UnequalMemorySemantics-10878"}
	case vulkan && (s^equal)&volatile != 0:
		return objection{"Equal and Unequal must agree on Volatile", "UnequalMemorySemantics-10879"}
	}
	return objection{}
}
