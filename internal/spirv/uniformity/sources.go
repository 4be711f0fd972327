package uniformity

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// nature is what an instruction does to uniformity; see point.
type nature struct {
	from, floor Scope
	// byAddress says that it reads memory that the invocations share. Unless they
	// race, those that read one address together get one value, whoever wrote it.
	byAddress bool
}

var (
	pure    = nature{from: Nowhere}
	varying = nature{from: Quad}
	shared  = nature{from: Nowhere, byAddress: true}
)

// natureOf takes what it does not know to diverge.
func (b *builder) natureOf(kind dataflow.Kind, in spirv.Instruction, index int64) nature {
	if kind != dataflow.Value && kind != dataflow.Store {
		return pure
	}
	m := b.module
	switch op := in.Op(); op {
	case grammar.OpLoad:
		return b.natureOfRead(in.Pointer(), index, in.MemoryAccess())
	case grammar.OpCopyMemory, grammar.OpCopyMemorySized:
		return b.natureOfRead(in.Source(), whole, 0)
	case grammar.OpImageRead, grammar.OpImageSparseRead:
		if m.TypeOf(in.Image()).Dim() == grammar.DimSubpassData {
			return varying
		}
		return shared
	case grammar.OpFunctionCall:
		if callee := m.Function(in.Callee()); !b.Covers(callee) || len(callee.Parameters) != len(in.Arguments()) {
			return varying
		}
		return pure
	case grammar.OpExtInst:
		set, number, _ := m.ExtInst(in)
		interpolates := number >= grammar.GLSLInterpolateAtCentroid && number <= grammar.GLSLInterpolateAtOffset
		if set == grammar.ExtGLSL && !interpolates || set == grammar.ExtOpenCL {
			return pure
		}
		return varying
	case grammar.OpCooperativeMatrixLoadKHR, grammar.OpCooperativeMatrixLoadTensorNV,
		grammar.OpCooperativeMatrixMulAddKHR: // each invocation holds other elements
		return varying
	case grammar.OpPhi, grammar.OpLabel, grammar.OpUndef, grammar.OpSizeOf, grammar.OpExpectKHR,
		grammar.OpCooperativeMatrixLengthKHR, grammar.OpCooperativeMatrixLengthNV,
		grammar.OpConvertUToAccelerationStructureKHR:
		return pure
	}
	switch in.Op().Class() {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassComposite, grammar.ClassConversion,
		grammar.ClassRelationalAndLogical, grammar.ClassMemory, grammar.ClassImage, grammar.ClassDerivative,
		grammar.ClassFunction, grammar.ClassConstantCreation:
		return pure
	}
	return b.natureOfGroupOperation(in)
}

func (b *builder) natureOfGroupOperation(in spirv.Instruction) nature {
	beyond := b.beyond(in.ExecutionScope())
	switch op := in.Op(); op {
	case grammar.OpGroupNonUniformAll, grammar.OpGroupNonUniformAny, grammar.OpGroupNonUniformAllEqual,
		grammar.OpGroupNonUniformBroadcast, grammar.OpGroupNonUniformBroadcastFirst,
		grammar.OpGroupAll, grammar.OpGroupAny, grammar.OpGroupBroadcast:
		return nature{from: Nowhere, floor: beyond}
	case grammar.OpSubgroupAllKHR, grammar.OpSubgroupAnyKHR, grammar.OpSubgroupAllEqualKHR,
		grammar.OpSubgroupFirstInvocationKHR, grammar.OpSubgroupReadInvocationKHR:
		return nature{from: Nowhere, floor: Workgroup}
	case grammar.OpGroupNonUniformQuadBroadcast, grammar.OpGroupNonUniformQuadAllKHR,
		grammar.OpGroupNonUniformQuadAnyKHR:
		return nature{from: Nowhere, floor: Subgroup}
	case grammar.OpGroupNonUniformBallot:
		return nature{from: beyond, floor: beyond}
	case grammar.OpSubgroupBallotKHR:
		return nature{from: Workgroup, floor: Workgroup}
	case grammar.OpGroupNonUniformShuffle:
		if b.module.Def(in.InvocationId()).Op().IsConstant() {
			return nature{from: Nowhere, floor: beyond}
		}
		return pure
	case grammar.OpGroupNonUniformShuffleXor, grammar.OpGroupNonUniformShuffleUp, grammar.OpGroupNonUniformShuffleDown,
		grammar.OpGroupNonUniformRotateKHR, grammar.OpGroupNonUniformQuadSwap,
		grammar.OpGroupNonUniformBallotBitExtract, grammar.OpGroupNonUniformBallotFindLSB,
		grammar.OpGroupNonUniformBallotFindMSB:
		return pure
	default:
		if in.Operation() != grammar.GroupOperationReduce {
			return varying
		}
		return reduction(op, beyond)
	}
}

func reduction(op grammar.Op, beyond Scope) nature {
	switch {
	case op == grammar.OpGroupNonUniformBallotBitCount:
		return pure
	case op >= grammar.OpGroupNonUniformSMin && op <= grammar.OpGroupNonUniformBitwiseOr,
		op == grammar.OpGroupNonUniformLogicalAnd, op == grammar.OpGroupNonUniformLogicalOr,
		op >= grammar.OpGroupFMin && op <= grammar.OpGroupSMax:
		return nature{from: Nowhere, floor: beyond}
	case op >= grammar.OpGroupNonUniformIAdd && op <= grammar.OpGroupNonUniformLogicalXor,
		op == grammar.OpGroupIAdd, op == grammar.OpGroupFAdd,
		op >= grammar.OpGroupIMulKHR && op <= grammar.OpGroupLogicalXorKHR:
		return nature{from: beyond, floor: beyond} // even a uniform operand counts once for each invocation
	}
	return varying
}

// beyond returns the narrowest scope that is wider than the one that an id names.
func (b *builder) beyond(scope spirv.ID) Scope {
	switch value, constant := b.module.IntConstant(scope); {
	case !constant, grammar.Scope(value) == grammar.ScopeInvocation:
		return Quad
	case grammar.Scope(value) == grammar.ScopeSubgroup:
		return Workgroup
	}
	return Nowhere
}

func (b *builder) natureOfRead(pointer spirv.ID, index int64, access grammar.MemoryAccess) nature {
	switch b.module.TypeOf(pointer).StorageClass() {
	case grammar.StorageClassFunction, grammar.StorageClassPrivate, grammar.StorageClassOutput:
		return pure
	case grammar.StorageClassInput:
		_, component := b.partAt(pointer, index)
		return nature{from: b.inputs.scopeOf(b.module, b.data.Root(pointer), component)}
	case grammar.StorageClassUniformConstant, grammar.StorageClassPushConstant:
		return shared
	case grammar.StorageClassUniform, grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer,
		grammar.StorageClassWorkgroup, grammar.StorageClassCrossWorkgroup, grammar.StorageClassTaskPayloadWorkgroupEXT:
		_, volatile := b.module.Decoration(b.data.Root(pointer), grammar.DecorationVolatile)
		if !volatile && access&grammar.MemoryAccessVolatile == 0 {
			return shared
		}
	}
	return varying
}

// inputs is what all the entry points of a module say about its input variables.
type inputs struct {
	flat      [3]bool // the workgroups are one invocation thick in x, y and z, however specialized
	patches   bool    // all are tessellation control shaders, whose workgroup is a patch
	fragments bool
}

func readInputs(m *spirv.Module, constants *specialize.Constants) inputs {
	all := inputs{[3]bool{true, true, true}, true, false}
	for _, entry := range m.EntryPoints {
		all.patches = all.patches && entry.Model == grammar.ExecutionModelTessellationControl
		all.fragments = all.fragments || entry.Model == grammar.ExecutionModelFragment
		if !specialize.HasWorkgroups(entry.Model) {
			continue
		}
		size, stated := constants.WorkgroupSize(entry)
		for i, axis := range size {
			all.flat[i] = all.flat[i] && stated && axis.Known && axis.Size == 1 && len(axis.SpecIDs) == 0
		}
	}
	return all
}

// scopeOf returns the narrowest scope in which an input, or a component of it, diverges.
func (all inputs) scopeOf(m *spirv.Module, variable spirv.ID, component int64) Scope {
	if builtIn, is := m.Decoration(variable, grammar.DecorationBuiltIn); is {
		return all.scopeOfBuiltIn(grammar.BuiltIn(builtIn.Value()), component)
	}
	_, flat := m.Decoration(variable, grammar.DecorationFlat)
	_, perPrimitive := m.Decoration(variable, grammar.DecorationPerPrimitiveEXT)
	_, perVertex := m.Decoration(variable, grammar.DecorationPerVertexKHR)
	_, flatMember := m.MemberDecoration(m.HeldType(m.Def(variable)).ID, spirv.Member(component), grammar.DecorationFlat)
	switch {
	case all.patches:
		return Nowhere
	case all.fragments && (flat || flatMember || perPrimitive || perVertex): // a quad lies in one primitive
		return Subgroup
	}
	return Quad
}

func (all inputs) scopeOfBuiltIn(builtIn grammar.BuiltIn, component int64) Scope {
	single := all.flat == [3]bool{true, true, true}
	switch builtIn {
	case grammar.BuiltInLocalInvocationId, grammar.BuiltInGlobalInvocationId:
		if single || component >= 0 && component < 3 && all.flat[component] {
			return Nowhere
		}
	case grammar.BuiltInLocalInvocationIndex, grammar.BuiltInGlobalLinearId:
		if single {
			return Nowhere
		}
	case grammar.BuiltInNumWorkgroups, grammar.BuiltInWorkgroupSize, grammar.BuiltInWorkgroupId, grammar.BuiltInWorkDim,
		grammar.BuiltInGlobalSize, grammar.BuiltInEnqueuedWorkgroupSize, grammar.BuiltInGlobalOffset,
		grammar.BuiltInSubgroupMaxSize, grammar.BuiltInNumSubgroups, grammar.BuiltInNumEnqueuedSubgroups,
		grammar.BuiltInSubgroupSize, grammar.BuiltInBaseVertex, grammar.BuiltInBaseInstance, grammar.BuiltInDrawIndex,
		grammar.BuiltInDeviceIndex, grammar.BuiltInPatchVertices, grammar.BuiltInLaunchSizeKHR,
		grammar.BuiltInWarpsPerSMNV, grammar.BuiltInSMCountNV, grammar.BuiltInCoreCountARM,
		grammar.BuiltInCoreMaxIDARM, grammar.BuiltInWarpMaxIDARM, grammar.BuiltInViewIndex:
		return Nowhere
	case grammar.BuiltInSubgroupId, grammar.BuiltInWarpIDNV, grammar.BuiltInSMIDNV, grammar.BuiltInCoreIDARM,
		grammar.BuiltInWarpIDARM:
		return Workgroup
	case grammar.BuiltInPrimitiveId:
		if all.patches {
			return Nowhere
		}
		return Subgroup
	case grammar.BuiltInFrontFacing, grammar.BuiltInLayer, grammar.BuiltInViewportIndex, grammar.BuiltInShadingRateKHR,
		grammar.BuiltInFragSizeEXT:
		return Subgroup
	}
	return Quad
}
