// Package scope judges Scope operands, for all the families whose instructions
// have them. Which stages may use a scope is the business of package stage.
package scope

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var scopeInvalid = rule.Declare(rule.Synchronization, finding.Rule{
	Name: "scope-invalid", Severity: finding.Error,
	Summary: "A scope is not a constant that names a scope, or is one that cannot be used there.",
	Explanation: `A scope is the id of a 32-bit integer, in a shader an OpConstant. Non-uniform group
operations execute on a Subgroup or a Workgroup, and from Vulkan 1.1 only on a Subgroup; Vulkan has no other
execution scopes. Of the memory scopes it lacks CrossDevice, and QueueFamily belongs to the Vulkan memory
model, in which Device needs a capability of its own.`,
})

// Constant returns the value of a scope or of memory semantics, if it is fixed.
// It reports an id that cannot serve as either, under the given rule and noun.
func Constant(c *rule.Context, in spirv.Instruction, id spirv.ID, r *finding.Rule, noun string) (uint32, bool) {
	if typ := c.TypeOf(id); !typ.IsInt() || typ.Width() != 32 {
		c.Report(r, in.Pos, id).Say("the %s %v of %v %v, but must be a 32-bit integer",
			noun, id, rule.Mention(in), c.Nature(id))
		return 0, false
	}
	if value, fixed := c.IntConstant(id); fixed {
		return uint32(value), true
	}
	op := c.Def(id).Op()
	specializable := op.IsConstant() && c.Has(grammar.CapabilityCooperativeMatrixNV)
	if c.IsShader() && !specializable {
		c.Report(r, in.Pos, id).Say("the %s %v of %v is an %v", noun, id, rule.Mention(in), op).
			Note("in a shader it must be an OpConstant")
	}
	return 0, false
}

// value checks what holds for every scope, and returns it if it is fixed and sound.
func value(c *rule.Context, in spirv.Instruction, id spirv.ID) (grammar.Scope, bool) {
	n, fixed := Constant(c, in, id, scopeInvalid, "scope")
	if fixed && grammar.Scope(n) > grammar.ScopeShaderCallKHR {
		c.Report(scopeInvalid, in.Pos, id).
			Say("the scope %v of %v is %d, which names no scope", id, rule.Mention(in), n).
			Note("scopes run from 0 (CrossDevice) to 6 (ShaderCallKHR)")
		return 0, false
	}
	return grammar.Scope(n), fixed
}

// Execution checks an execution scope.
func Execution(c *rule.Context, in spirv.Instruction, id spirv.ID) {
	scope, fixed := value(c, in, id)
	if !fixed || scope == grammar.ScopeSubgroup {
		return
	}
	refuse := func(allowed string) *rule.Fault {
		return c.Report(scopeInvalid, in.Pos, id).
			Say("%v has the execution scope %v", rule.Mention(in), scope).Note("%s", allowed)
	}
	nonUniform := isNonUniform(in.Op())
	switch {
	case nonUniform && c.Env.IsVulkan() && c.Env.AtLeast(1, 1):
		refuse("Vulkan allows it only Subgroup").VUID("VUID-StandaloneSpirv-None-04642")
	case scope != grammar.ScopeWorkgroup && (nonUniform || c.Env.IsVulkan()):
		refuse("use Workgroup or Subgroup").VUID("VUID-StandaloneSpirv-None-04636")
	}
}

// isNonUniform reports whether an opcode is a non-uniform group operation with a scope.
func isNonUniform(op grammar.Op) bool {
	return op >= grammar.OpGroupNonUniformElect && op <= grammar.OpGroupNonUniformQuadSwap ||
		op == grammar.OpGroupNonUniformRotateKHR
}

// Clock checks the scope of OpReadClockKHR.
func Clock(c *rule.Context, in spirv.Instruction, id spirv.ID) {
	scope, fixed := value(c, in, id)
	if !fixed || scope == grammar.ScopeDevice || scope == grammar.ScopeSubgroup {
		return
	}
	if c.Env.IsVulkan() || c.Env.IsOpenCL() && scope != grammar.ScopeWorkgroup {
		c.Report(scopeInvalid, in.Pos, id).
			Say("%v reads the clock of the scope %v, which has none", rule.Mention(in), scope).
			Note("use Device or Subgroup").VUID("VUID-StandaloneSpirv-OpReadClockKHR-04652")
	}
}

// Memory checks a memory scope.
func Memory(c *rule.Context, in spirv.Instruction, id spirv.ID) {
	scope, fixed := value(c, in, id)
	if !fixed {
		return
	}
	refuse := func(remedy string) *rule.Fault {
		return c.Report(scopeInvalid, in.Pos, id).
			Say("%v has the memory scope %v", rule.Mention(in), scope).Note("%s", remedy).
			OncePer(uint32(scope)) // the remedy is the same for every use
	}
	switch scope {
	case grammar.ScopeQueueFamily:
		if !c.Has(grammar.CapabilityVulkanMemoryModel) {
			refuse("that needs the capability VulkanMemoryModel; without it, use Device")
		}
	case grammar.ScopeDevice:
		if c.Has(grammar.CapabilityVulkanMemoryModel) && !c.Has(grammar.CapabilityVulkanMemoryModelDeviceScope) {
			refuse("in the Vulkan memory model, use QueueFamily or declare VulkanMemoryModelDeviceScope")
		}
	case grammar.ScopeCrossDevice:
		if c.Env.IsVulkan() {
			refuse("the widest scope in Vulkan is Device").VUID("VUID-StandaloneSpirv-None-04638")
		}
	case grammar.ScopeSubgroup:
		extended := c.Has(grammar.CapabilitySubgroupBallotKHR) || c.Has(grammar.CapabilitySubgroupVoteKHR)
		if c.Env.IsVulkan() && !c.Env.AtLeast(1, 1) && !extended {
			refuse("in Vulkan 1.0 that needs the capability SubgroupBallotKHR or SubgroupVoteKHR").
				VUID("VUID-StandaloneSpirv-SubgroupVoteKHR-07951")
		}
	}
}
