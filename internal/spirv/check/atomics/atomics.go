// Package atomics judges atomic instructions and barriers, with their memory
// semantics, and the scopes of the group operations.
package atomics

import (
	"cmp"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

// Family is the checks of this package.
var Family rule.Family

func init() { atomics.Register(&Family) }

var (
	atomicType = rule.Declare(rule.Synchronization, finding.Rule{
		Name: "atomic-type", Severity: finding.Error,
		Summary: "An atomic instruction is given a type that it cannot work on.",
		Explanation: `The pointer, the values and the result all have one scalar type. Integers of 64 bits need the
capability Int64Atomics, and float arithmetic needs a capability for each operation and width.`,
	})
	atomicStorage = rule.Declare(rule.Synchronization, finding.Rule{
		Name: "atomic-storage", Severity: finding.Error,
		Summary: "An atomic instruction works on a storage class that has no atomics.",
		Explanation: `Atomics are for memory that invocations share and write: buffers, images and Workgroup storage.
Kernels may also use them on Function storage.`,
	})
)

var (
	integer = shape.Is(trait.Int | trait.Scalar)
	number  = shape.Is(trait.Int | trait.Float | trait.Scalar)
	// Vectors get this far for SPV_NV_shader_atomic_fp16_vector.
	floats  = shape.Is(trait.Float | trait.Scalar | trait.Vector)
	numbers = shape.Is(trait.Int | trait.Float | trait.Scalar | trait.Vector)

	toResult = shape.PointerTo(shape.AsResult)
	toFlag   = shape.PointerTo(shape.Is(trait.Int | trait.Scalar | trait.Bits32))
	skip     = shape.Skip
	update   = shape.Needs{toResult, skip, skip, shape.AsResult}
)

var atomics = shape.Table{Result: atomicType, Operand: atomicType, Rows: []shape.Row{{
	Ops: shape.Ops{grammar.OpAtomicLoad}, Result: number, Operands: update, Then: checkAtomic,
}, {
	Ops:      shape.Ops{grammar.OpAtomicStore},
	Operands: shape.Needs{shape.PointerTo(number), skip, skip, number.Match(trait.Identity, shape.First, trait.Pointee)},
	Then:     checkAtomic,
}, {
	Ops: shape.Ops{grammar.OpAtomicExchange}, Result: numbers, Operands: update, Then: checkAtomic,
}, {
	Ops: shape.Ops{grammar.OpAtomicCompareExchange, grammar.OpAtomicCompareExchangeWeak}, Result: integer,
	Operands: shape.Needs{toResult, skip, skip, skip, shape.AsResult, shape.AsResult}, Then: checkAtomic,
}, {
	Ops: shape.Ops{
		grammar.OpAtomicIIncrement, grammar.OpAtomicIDecrement, grammar.OpAtomicIAdd, grammar.OpAtomicISub,
		grammar.OpAtomicSMin, grammar.OpAtomicUMin, grammar.OpAtomicSMax, grammar.OpAtomicUMax,
		grammar.OpAtomicAnd, grammar.OpAtomicOr, grammar.OpAtomicXor,
	},
	Result: integer, Operands: update, Then: checkAtomic,
}, {
	Ops:    shape.Ops{grammar.OpAtomicFAddEXT, grammar.OpAtomicFMinEXT, grammar.OpAtomicFMaxEXT},
	Result: floats, Operands: update, Then: checkAtomic,
}, {
	Ops: shape.Ops{grammar.OpAtomicFlagTestAndSet}, Result: shape.Is(trait.Bool | trait.Scalar),
	Operands: shape.Needs{toFlag}, Then: checkFlag,
}, {
	Ops: shape.Ops{grammar.OpAtomicFlagClear}, Operands: shape.Needs{toFlag}, Then: checkFlag,
}}}

func checkFlag(c *rule.Context, in spirv.Instruction) {
	if c.TypeOf(in.Pointer()).Pointee() == 0 {
		c.Report(atomicType, in.Pos, in.Result(), in.Pointer()).
			Say("%v is given the untyped pointer %v", rule.Mention(in), c.ValueName(in.Pointer())).
			Note("a flag needs a pointer to a 32-bit integer")
	}
	checkAtomic(c, in)
}

func checkAtomic(c *rule.Context, in spirv.Instruction) {
	if data := c.Traits().Type(cmp.Or(in.Type(), c.Def(in.Value()).Type())); data != nil {
		checkData(c, in, data)
	}
	checkStorage(c, in, c.TypeOf(in.Pointer()).StorageClass())
	checkOrdering(c, in)
}

func checkData(c *rule.Context, in spirv.Instruction, data *trait.Type) {
	const halves = trait.Float | trait.Bits16 | trait.Count2 | trait.Count4
	adds := in.Op() == grammar.OpAtomicFAddEXT
	compares := in.Op() == grammar.OpAtomicFMinEXT || in.Op() == grammar.OpAtomicFMaxEXT
	var needed grammar.Capability
	switch {
	case data.Has(trait.Vector) && !data.Is(halves):
		c.Report(atomicType, in.Pos, in.Result()).
			Say("%v works on %v", rule.Mention(in), c.TypeName(data.ID())).Note("it must be a scalar")
	case data.Has(trait.Vector):
		needed = grammar.CapabilityAtomicFloat16VectorNV
	case data.Is(trait.Int | trait.Bits64):
		needed = grammar.CapabilityInt64Atomics
	case (adds || compares) && c.IsShader():
		needed = floatCapability(data.Width(), adds)
	}
	if needed != 0 && !c.Has(needed) {
		c.Report(atomicType, in.Pos, in.Result()).
			Say("%v works on %v", rule.Mention(in), c.TypeName(data.ID())).
			Note("that needs the capability %v", needed).OncePer(uint32(needed))
	}
}

func floatCapability(width uint32, adds bool) grammar.Capability {
	var add, minMax grammar.Capability
	switch width {
	case 16:
		add, minMax = grammar.CapabilityAtomicFloat16AddEXT, grammar.CapabilityAtomicFloat16MinMaxEXT
	case 32:
		add, minMax = grammar.CapabilityAtomicFloat32AddEXT, grammar.CapabilityAtomicFloat32MinMaxEXT
	case 64:
		add, minMax = grammar.CapabilityAtomicFloat64AddEXT, grammar.CapabilityAtomicFloat64MinMaxEXT
	}
	if adds {
		return add
	}
	return minMax
}

func checkStorage(c *rule.Context, in spirv.Instruction, class grammar.StorageClass) {
	vulkan, openCL := c.Env.IsVulkan() && c.IsShader(), c.Env.IsOpenCL()
	var allowed bool
	switch class {
	case grammar.StorageClassWorkgroup:
		allowed = true
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer,
		grammar.StorageClassImage, grammar.StorageClassTaskPayloadWorkgroupEXT:
		allowed = !openCL
	case grammar.StorageClassCrossWorkgroup:
		allowed = !vulkan
	case grammar.StorageClassGeneric:
		allowed = !vulkan && (!openCL || c.Env.AtLeast(2, 0) || c.Env.IsEmbedded())
	case grammar.StorageClassAtomicCounter:
		allowed = !vulkan && !openCL
	case grammar.StorageClassFunction:
		allowed = !c.IsShader()
	}
	if allowed {
		return
	}
	fault := c.Report(atomicStorage, in.Pos, in.Result(), in.Pointer()).
		Say("%v works on %v, which is in %v storage", rule.Mention(in), c.ValueName(in.Pointer()), class)
	if c.IsShader() {
		fault.Note("use a storage buffer, an image or Workgroup storage").VUID("VUID-StandaloneSpirv-None-04686")
	} else {
		fault.Note("use Function, Workgroup, CrossWorkgroup or, from OpenCL 2.0, Generic storage")
	}
}
