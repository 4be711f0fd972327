// Package modes is the family of rules for how a module says that it is to be
// run: its memory model, its entry points and their execution modes.
package modes

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/stage"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.On(memoryModel, grammar.OpMemoryModel)
	Family.OnModule(samplerAddressing)
	Family.OnModule(entryPoints)
}

var memoryModelInvalid = rule.Declare(rule.EntryPoints, finding.Rule{
	Name: "memory-model-invalid", Severity: finding.Error,
	Summary: "There are two OpMemoryModels, or the models do not suit the environment or the capabilities.",
	Explanation: `Vulkan addresses memory as Logical or PhysicalStorageBuffer64. OpenCL needs Physical32 or
Physical64, and the OpenCL memory model. The capability VulkanMemoryModel goes with the Vulkan memory
model, and BindlessTextureNV with one OpSamplerImageAddressingModeNV of 32 or 64 bits.`,
})

func memoryModel(c *rule.Context, in spirv.Instruction) {
	addressing, memory := in.AddressingModel(), in.MemoryModel()
	physical := addressing == grammar.AddressingModelPhysical32 || addressing == grammar.AddressingModelPhysical64
	switch {
	case in.Pos != c.MemoryPos:
		c.Report(memoryModelInvalid, c.MemoryPos).OncePer(0).Say("the module has a second OpMemoryModel").
			Note("the first is at %#x", in.Offset())
	case grammar.KindAddressingModel.Enumerant(uint32(addressing)) == nil:
	case grammar.KindMemoryModel.Enumerant(uint32(memory)) == nil:
	case memory != grammar.MemoryModelVulkan && c.Has(grammar.CapabilityVulkanMemoryModel):
		c.Report(memoryModelInvalid, in.Pos).
			Say("the memory model is %v, but the module has the capability VulkanMemoryModel", memory).
			Note("use the memory model Vulkan, or remove the capability")
	case c.Env.IsVulkan() && physical:
		c.Report(memoryModelInvalid, in.Pos).VUID("VUID-StandaloneSpirv-None-04635").
			Say("Vulkan does not have %v addressing", addressing).Note("use Logical or PhysicalStorageBuffer64")
	case c.Env.IsOpenCL() && !physical:
		c.Report(memoryModelInvalid, in.Pos).
			Say("OpenCL does not have %v addressing", addressing).Note("use Physical32 or Physical64")
	case c.Env.IsOpenCL() && memory != grammar.MemoryModelOpenCL:
		c.Report(memoryModelInvalid, in.Pos).Say("OpenCL does not have the memory model %v", memory).Note("use OpenCL")
	}
}

func samplerAddressing(c *rule.Context) {
	if !c.Has(grammar.CapabilityBindlessTextureNV) {
		return
	}
	stated := false
	for in := range c.Instructions(c.Preamble()) {
		switch {
		case in.Op() != grammar.OpSamplerImageAddressingModeNV:
			continue
		case stated:
			c.Report(memoryModelInvalid, in.Pos).Say("the module has a second %v", in.Op())
		case in.BitWidth() != 32 && in.BitWidth() != 64:
			c.Report(memoryModelInvalid, in.Pos).Say("%v has the width %d, not 32 or 64", in.Op(), in.BitWidth())
		}
		stated = true
	}
	if !stated && c.MemoryPos != 0 && c.Whole() {
		c.Report(memoryModelInvalid, c.MemoryPos).
			Say("the module has the capability BindlessTextureNV, but no OpSamplerImageAddressingModeNV")
	}
}

var (
	entryPointSignature = rule.Declare(rule.EntryPoints, finding.Rule{
		Name: "entry-point-signature", Severity: finding.Error,
		Summary: "An entry point returns a value or, unless it is a kernel, has parameters.",
		Explanation: `Nothing calls a shader, so it has nobody to take arguments from or to return to. It reads
Input variables and resources, and writes Output variables.`,
	})
	entryPointClash = rule.Declare(rule.EntryPoints, finding.Rule{
		Name: "entry-point-clash", Severity: finding.Error,
		Summary: "Two entry points cannot be in one module.",
		Explanation: `A pipeline picks an entry point by its stage and its name, so no two may share both. The
mesh and task stages of the NV extension cannot be mixed with those of the EXT one.`,
	})
)

func entryPoints(c *rule.Context) {
	type identity struct {
		model grammar.ExecutionModel
		name  string
	}
	first := map[identity]*spirv.EntryPoint{}
	var meshNV, meshEXT *spirv.EntryPoint
	for i := range c.EntryPoints {
		entry := &c.EntryPoints[i]
		signature(c, entry)
		switch entry.Model {
		case grammar.ExecutionModelMeshNV, grammar.ExecutionModelTaskNV:
			meshNV = entry
		case grammar.ExecutionModelMeshEXT, grammar.ExecutionModelTaskEXT:
			meshEXT = entry
		}
		switch key := (identity{entry.Model, entry.Name}); {
		case c.At(entry.Pos).Op() != grammar.OpEntryPoint: // conditional ones may be alternatives
		case first[key] == nil:
			first[key] = entry
		default:
			c.Report(entryPointClash, entry.Pos, entry.Function, first[key].Function).
				Say("%v is declared twice", rule.EntryName(entry)).
				Note("the first is at %#x; give one of them another name", first[key].Pos.Offset())
		}
	}
	if meshNV != nil && meshEXT != nil {
		c.Report(entryPointClash, max(meshNV.Pos, meshEXT.Pos), meshNV.Function, meshEXT.Function).
			VUID("VUID-StandaloneSpirv-MeshEXT-07102").
			Say("%v is in one module with %v", rule.EntryName(meshNV), rule.EntryName(meshEXT))
	}
}

func signature(c *rule.Context, entry *spirv.EntryPoint) {
	const vuid = "VUID-StandaloneSpirv-None-04633"
	f := c.Function(entry.Function)
	if f == nil {
		return
	}
	typ, result := c.Type(f.Type), c.Type(f.ResultType)
	switch parameters := len(typ.ParameterTypes()); {
	case typ.ReturnType() != f.ResultType: // which is the function's own fault
	case result.Op().IsType() && !result.IsVoid():
		c.Report(entryPointSignature, entry.Pos, f.ID).VUID(vuid).
			Say("%v returns %v", rule.EntryName(entry), c.TypeName(result.ID)).Note("an entry point returns void")
	case parameters > 0 && entry.Model != grammar.ExecutionModelKernel && stage.ModelsOf(entry.Model) != 0:
		c.Report(entryPointSignature, entry.Pos, f.ID).VUID(vuid).
			Say("%v has %s", rule.EntryName(entry), prose.Count(parameters, "parameter")).
			Note("only a kernel has any; a shader reads Input variables")
	}
}
