package uniformity

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/dataflow"
	"github.com/binspect/binspect/internal/spirv/grammar"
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

// mayDiverge reports whether the code may hold a source. Looking costs far less than the analysis.
func (a *Analysis) mayDiverge() bool {
	m := a.module
	for i := range m.Functions {
		f := &m.Functions[i]
		if !a.reached[i] {
			continue
		}
		if slices.ContainsFunc(m.CallSites(f), func(call spirv.Pos) bool { return !a.isFollowed(m.At(call)) }) {
			return true
		}
		for in := range m.Instructions(f.Span) {
			switch op := in.Op(); {
			case op == grammar.OpLoad:
				own := natureOfClass(m.TypeOf(in.Pointer()).StorageClass())
				if own == varying || own == shared && (a.hasVolatile || isVolatile(in.MemoryAccess())) {
					return true
				}
			case op == grammar.OpCooperativeMatrixMulAddKHR:
				return true
			case computes(op.Class()), op.Class() == grammar.ClassControlFlow:
			case op == grammar.OpStore, op == grammar.OpVariable, op == grammar.OpUndef, isChain(op), m.IsDebug(in):
			default:
				return true
			}
		}
	}
	return false
}

func (a *Analysis) isFollowed(call spirv.Instruction) bool {
	callee := a.module.Function(call.Callee())
	return a.Covers(callee) && len(callee.Parameters) == len(call.Arguments())
}

// computes reports whether the instructions of a class depend on their operands alone.
func computes(class grammar.Class) bool {
	switch class {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassComposite, grammar.ClassConversion,
		grammar.ClassRelationalAndLogical, grammar.ClassDerivative, grammar.ClassFunction, grammar.ClassConstantCreation:
		return true
	}
	return false
}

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
		if !b.isFollowed(in) {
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
	if class := in.Op().Class(); computes(class) || class == grammar.ClassMemory || class == grammar.ClassImage {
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
	class := b.module.TypeOf(pointer).StorageClass()
	switch own := natureOfClass(class); {
	case class == grammar.StorageClassInput:
		_, component := b.partAt(pointer, index)
		return nature{from: b.inputs.scopeOf(b.module, b.root(pointer), component)}
	case own != shared, class == grammar.StorageClassUniformConstant, class == grammar.StorageClassPushConstant:
		return own
	case isVolatile(access):
		return varying
	case b.hasVolatile:
		if _, volatile := b.module.Decoration(b.root(pointer), grammar.DecorationVolatile); volatile {
			return varying
		}
	}
	return shared
}

func isVolatile(access grammar.MemoryAccess) bool { return access&grammar.MemoryAccessVolatile != 0 }

// natureOfClass is that of a read of which only the storage class is known, unless it is volatile.
func natureOfClass(class grammar.StorageClass) nature {
	switch class {
	case grammar.StorageClassFunction, grammar.StorageClassPrivate, grammar.StorageClassOutput:
		return pure
	case grammar.StorageClassUniformConstant, grammar.StorageClassPushConstant,
		grammar.StorageClassUniform, grammar.StorageClassStorageBuffer, grammar.StorageClassPhysicalStorageBuffer,
		grammar.StorageClassWorkgroup, grammar.StorageClassCrossWorkgroup, grammar.StorageClassTaskPayloadWorkgroupEXT:
		return shared
	}
	return varying
}
