package stage

import (
	"strings"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

func (r *reader) storageModels(class grammar.StorageClass) Models {
	switch class {
	case grammar.StorageClassRayPayloadKHR,
		grammar.StorageClassHitObjectAttributeNV, grammar.StorageClassHitObjectAttributeEXT:
		return RayGeneration | ClosestHit | Miss
	case grammar.StorageClassCallableDataKHR:
		return RayGeneration | ClosestHit | Miss | Callable
	case grammar.StorageClassIncomingCallableDataKHR:
		return Callable
	case grammar.StorageClassIncomingRayPayloadKHR:
		return AnyHit | ClosestHit | Miss
	case grammar.StorageClassHitAttributeKHR:
		return Intersection | AnyHit | ClosestHit
	case grammar.StorageClassShaderRecordBufferKHR:
		return rayTracing
	case grammar.StorageClassTaskPayloadWorkgroupEXT:
		return TaskEXT | MeshEXT
	}
	switch {
	case r.vulkan && class == grammar.StorageClassOutput:
		return AnyModel &^ (GLCompute | rayTracing)
	case r.vulkan && class == grammar.StorageClassWorkgroup:
		return workgroups
	case r.vulkan && class == grammar.StorageClassTileImageEXT:
		return Fragment
	}
	return AnyModel
}

// IsDerivative reports whether an instruction needs the values of the other invocations of its quad.
func IsDerivative(op grammar.Op) bool {
	switch op {
	case grammar.OpImageSampleImplicitLod, grammar.OpImageSampleDrefImplicitLod,
		grammar.OpImageSampleProjImplicitLod, grammar.OpImageSampleProjDrefImplicitLod,
		grammar.OpImageSparseSampleImplicitLod, grammar.OpImageSparseSampleDrefImplicitLod,
		grammar.OpImageSparseSampleProjImplicitLod, grammar.OpImageSparseSampleProjDrefImplicitLod,
		grammar.OpImageQueryLod:
		return true
	}
	return op >= grammar.OpDPdx && op <= grammar.OpFwidthCoarse
}

// opcodeModels covers the instructions that restrict whatever their operands are.
func opcodeModels(op grammar.Op) Models {
	switch op {
	case grammar.OpKill, grammar.OpTerminateInvocation, grammar.OpDemoteToHelperInvocation,
		grammar.OpIsHelperInvocationEXT,
		grammar.OpColorAttachmentReadEXT, grammar.OpDepthAttachmentReadEXT, grammar.OpStencilAttachmentReadEXT:
		return Fragment
	case grammar.OpEmitVertex, grammar.OpEndPrimitive, grammar.OpEmitStreamVertex, grammar.OpEndStreamPrimitive:
		return Geometry
	case grammar.OpIgnoreIntersectionKHR, grammar.OpTerminateRayKHR:
		return AnyHit
	case grammar.OpReportIntersectionKHR:
		return Intersection
	case grammar.OpReorderThreadWithHintNV, grammar.OpReorderThreadWithHintEXT,
		grammar.OpReorderThreadWithHitObjectNV, grammar.OpReorderThreadWithHitObjectEXT,
		grammar.OpHitObjectReorderExecuteShaderEXT, grammar.OpHitObjectTraceReorderExecuteEXT,
		grammar.OpHitObjectTraceMotionReorderExecuteEXT:
		return RayGeneration
	case grammar.OpTraceRayKHR:
		return RayGeneration | ClosestHit | Miss
	case grammar.OpExecuteCallableKHR:
		return RayGeneration | ClosestHit | Miss | Callable
	case grammar.OpEmitMeshTasksEXT:
		return TaskEXT
	case grammar.OpHitObjectRecordHitMotionNV, grammar.OpHitObjectRecordHitWithIndexMotionNV,
		grammar.OpHitObjectRecordMissMotionNV:
		return AnyModel // the validator overlooks these
	}
	if op.Class() == grammar.ClassReserved && strings.HasPrefix(op.String(), "OpHitObject") {
		return RayGeneration | ClosestHit | Miss
	}
	return AnyModel
}
