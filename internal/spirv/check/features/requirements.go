package features

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	capabilityMissing = rule.Declare(rule.Features, finding.Rule{
		Name: "capability-missing", Severity: finding.Error,
		Summary: "An instruction, an enumerant or a type needs a capability that is not declared.",
		Explanation: `A module lists all that it asks of the device with OpCapability, so that a driver can
refuse it before compiling it. Each missing capability is reported once, at its first use.`,
	})
	extensionMissing = rule.Declare(rule.Features, finding.Rule{
		Name: "extension-missing", Severity: finding.Error,
		Summary: "The module uses part of an extension that it does not declare.",
		Explanation: `A capability that comes from an extension needs an OpExtension too, unless the module's
version has it in its core. Each missing extension is reported once, at its first use.`,
	})
	notInVersion = rule.Declare(rule.Features, finding.Rule{
		Name: "not-in-version", Severity: finding.Error,
		Summary: "An instruction, an enumerant or an extension is not part of the module's version of SPIR-V.",
		Explanation: `The version in the header counts, not that of the target environment. Most features need
some version or a later one; a few were removed, as BufferBlock was after 1.3, and a few are reserved.`,
	})
)

// opcode reports whether the module may use an instruction's opcode.
func opcode(c *rule.Context, in spirv.Instruction) bool {
	op := in.Op()
	needs := op.Info().Requires
	switch op {
	case grammar.OpImageSparseSampleProjImplicitLod, grammar.OpImageSparseSampleProjExplicitLod,
		grammar.OpImageSparseSampleProjDrefImplicitLod, grammar.OpImageSparseSampleProjDrefExplicitLod:
		needs = grammar.Requirements{Since: grammar.NoVersion}
	case grammar.OpTerminateInvocation: // its capability is older than it is
	default:
		if len(needs.Capabilities) > 0 { // whose own declaration needs the version or the extension
			needs.Since = 0
		}
		if op >= grammar.OpGroupIAddNonUniformAMD && op <= grammar.OpGroupSMaxNonUniformAMD && c.HasExtension(amdBallot) {
			needs.Capabilities = nil
		}
	}
	if meets(c, &needs) {
		return true
	}
	unmet(c, in, op, needs)
	return false
}

const amdBallot = "SPV_AMD_shader_ballot"

// enumerant reports whether the module may use a value, or one bit of a mask.
func enumerant(c *rule.Context, in spirv.Instruction, kind grammar.Kind, value uint32) bool {
	known := kind.Enumerant(value)
	if known == nil || exempt(c, kind, value) {
		return true
	}
	needs := known.Requires
	if needs.Since == grammar.NoVersion && len(needs.Extensions) == 0 { // it comes with its capability
		needs.Since = 0
	}
	switch {
	case kind == grammar.KindCapability: // it implies those that it lists
		needs.Capabilities = nil
	case kind == grammar.KindDecoration && value == uint32(grammar.DecorationFPRoundingMode) && c.Env.IsVulkan():
		needs.Capabilities = storage16
	}
	if meets(c, &needs) {
		return true
	}
	unmet(c, in, rule.Phrase("the %v %s", kind, known.Name), needs)
	return false
}

// exempt reports whether an enumerant is free of what the grammar asks.
func exempt(c *rule.Context, kind grammar.Kind, value uint32) bool {
	switch kind {
	case grammar.KindBuiltIn:
		// Compilers declare all of gl_PerVertex, whatever the shader uses of it.
		builtIn := grammar.BuiltIn(value)
		return builtIn == grammar.BuiltInPointSize || builtIn == grammar.BuiltInClipDistance ||
			builtIn == grammar.BuiltInCullDistance
	case grammar.KindGroupOperation:
		return value <= uint32(grammar.GroupOperationExclusiveScan) && c.HasExtension(amdBallot)
	}
	return false
}

func meets(c *rule.Context, needs *grammar.Requirements) bool {
	return hasAny(c, needs.Capabilities) && (needs.Until == 0 || c.Version <= needs.Until) &&
		(c.Version >= needs.Since || slices.ContainsFunc(needs.Extensions, c.HasExtension))
}

// hasAny reports whether one of some capabilities is declared, or none is asked for.
func hasAny(c *rule.Context, capabilities []grammar.Capability) bool {
	for _, capability := range capabilities {
		if c.Has(capability) {
			return true
		}
	}
	return len(capabilities) == 0
}

// unmet reports the first of some requirements that the module does not meet.
func unmet(c *rule.Context, in spirv.Instruction, what fmt.Stringer, needs grammar.Requirements) {
	switch {
	case !hasAny(c, needs.Capabilities):
		lacksCapability(c, in, what, needs.Capabilities)
	case needs.Until != 0 && c.Version > needs.Until:
		wrongVersion(c, in, what).
			Say("%v was removed after SPIR-V %v, and the module is %v", what, needs.Until, c.Version)
	case len(needs.Extensions) > 0 && headInDoubt(c):
	case len(needs.Extensions) > 0:
		fault := c.Report(extensionMissing, in.Pos, in.Result()).OncePer(causeOf(needs.Extensions[0])).
			Say("%v needs the extension %s", what, prose.Series(needs.Extensions, "or"))
		if needs.Since == grammar.NoVersion {
			fault.Note("add OpExtension %q", needs.Extensions[0])
		} else {
			fault.Note("add OpExtension %q, or compile for SPIR-V %v or later", needs.Extensions[0], needs.Since)
		}
	case needs.Since == grammar.NoVersion:
		wrongVersion(c, in, what).Say("%v is reserved, and no version of SPIR-V has it", what)
	default:
		wrongVersion(c, in, what).Say("%v needs SPIR-V %v, and the module is %v", what, needs.Since, c.Version)
	}
}

// headInDoubt reports whether a capability or an extension may have been lost or misread.
func headInDoubt(c *rule.Context) bool {
	miscount := c.Survey().LastMiscount
	return c.MemoryPos == 0 && !c.Whole() || miscount != 0 && miscount < c.MemoryPos
}

func wrongVersion(c *rule.Context, in spirv.Instruction, what fmt.Stringer) *rule.Fault {
	return c.Report(notInVersion, in.Pos, in.Result()).OncePer(causeOf(what.String()))
}

// causeOf turns a name into a number for OncePer.
func causeOf(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

func lacksCapability(c *rule.Context, in spirv.Instruction, what fmt.Stringer, anyOf []grammar.Capability) {
	// A capability that the grammar lacks may imply the one that is needed.
	if !c.First(capabilityMissing, uint32(anyOf[0])) || c.HasUnknownCapability() || headInDoubt(c) {
		return
	}
	cure := anyOf[0]
	if cure == grammar.CapabilityShader || cure == grammar.CapabilityMatrix {
		cure = stageCapability(c, cure)
	}
	fault := c.Report(capabilityMissing, in.Pos, in.Result()).OncePer(uint32(cure)).
		Say("%v needs the capability %v", what, rule.Either(anyOf))
	source := grammar.KindCapability.Enumerant(uint32(cure)).Requires
	if c.Version >= source.Since || len(source.Extensions) == 0 ||
		slices.ContainsFunc(source.Extensions, c.HasExtension) {
		fault.Note("add OpCapability %v", cure)
	} else {
		fault.Note("add OpCapability %v and OpExtension %q", cure, source.Extensions[0])
	}
	if cure != anyOf[0] {
		fault.Note("the entry point's stage needs that too, and it implies %v", anyOf[0])
	}
}

// stageCapability returns the capability of the first entry point's stage, if
// that is a shader's: each of those implies Shader and Matrix.
func stageCapability(c *rule.Context, otherwise grammar.Capability) grammar.Capability {
	if len(c.EntryPoints) == 0 || c.EntryPoints[0].Model == grammar.ExecutionModelKernel {
		return otherwise
	}
	if model := grammar.KindExecutionModel.Enumerant(uint32(c.EntryPoints[0].Model)); model != nil {
		return model.Requires.Capabilities[0]
	}
	return otherwise
}
