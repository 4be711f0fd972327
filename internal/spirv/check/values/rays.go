package values

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

var (
	scene     = shape.Is(trait.AccelerationStructure)
	query     = shape.PointerTo(shape.Is(trait.RayQuery))
	hitObject = shape.PointerTo(shape.Is(trait.HitObject))
	transform = shape.Is(floatMatrix | trait.Bits32 | trait.Count4)
	triangle  = shape.Is(trait.Float | trait.Array | trait.Bits32 | trait.Count3)

	payload    = variableIn(grammar.StorageClassRayPayloadKHR, grammar.StorageClassIncomingRayPayloadKHR)
	attributes = variableIn(grammar.StorageClassHitObjectAttributeEXT)

	// Runs of operands.
	ray      = shape.Needs{vec3, f32, vec3, f32}                      // origin, least T, direction, greatest T
	hitTrace = shape.Needs{hitObject, scene, i32, u32, u32, u32, u32} // flags, mask, SBT offset, stride, miss index
	hint     = shape.Needs{i32, i32}                                  // a hint, and how many of its bits count
)

func variableIn(classes ...grammar.StorageClass) shape.Need {
	return shape.PointerTo(value, classes...).Variable()
}

var rayRows = []shape.Row{
	{
		Ops:      shape.Ops{grammar.OpTraceRayKHR},
		Operands: slices.Concat(shape.Needs{scene, i32, i32, i32, i32, i32}, ray, shape.Needs{payload}),
	},
	{Ops: shape.Ops{grammar.OpReportIntersectionKHR}, Result: boolean, Operands: shape.Needs{f32, u32}},
	{
		Ops: shape.Ops{grammar.OpExecuteCallableKHR},
		Operands: shape.Needs{
			u32, variableIn(grammar.StorageClassCallableDataKHR, grammar.StorageClassIncomingCallableDataKHR),
		},
	},

	{
		Ops:      shape.Ops{grammar.OpRayQueryInitializeKHR},
		Operands: slices.Concat(shape.Needs{query, scene, i32, i32}, ray),
	},
	{
		Ops: shape.Ops{
			grammar.OpRayQueryTerminateKHR, grammar.OpRayQueryConfirmIntersectionKHR,
			grammar.OpRayQueryGenerateIntersectionKHR,
		},
		Operands: shape.Needs{query, f32},
	},
	askQuery(boolean, grammar.OpRayQueryProceedKHR, grammar.OpRayQueryGetIntersectionFrontFaceKHR,
		grammar.OpRayQueryGetIntersectionCandidateAABBOpaqueKHR),
	askQuery(f32, grammar.OpRayQueryGetRayTMinKHR, grammar.OpRayQueryGetIntersectionTKHR),
	askQuery(i32, grammar.OpRayQueryGetRayFlagsKHR, grammar.OpRayQueryGetIntersectionTypeKHR,
		grammar.OpRayQueryGetIntersectionInstanceCustomIndexKHR, grammar.OpRayQueryGetIntersectionInstanceIdKHR,
		grammar.OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
		grammar.OpRayQueryGetIntersectionGeometryIndexKHR, grammar.OpRayQueryGetIntersectionPrimitiveIndexKHR),
	askQuery(vec2, grammar.OpRayQueryGetIntersectionBarycentricsKHR),
	askQuery(vec3, grammar.OpRayQueryGetWorldRayOriginKHR, grammar.OpRayQueryGetWorldRayDirectionKHR,
		grammar.OpRayQueryGetIntersectionObjectRayOriginKHR, grammar.OpRayQueryGetIntersectionObjectRayDirectionKHR),
	ofVec3(askQuery(transform,
		grammar.OpRayQueryGetIntersectionObjectToWorldKHR, grammar.OpRayQueryGetIntersectionWorldToObjectKHR)),
	ofVec3(askQuery(triangle, grammar.OpRayQueryGetIntersectionTriangleVertexPositionsKHR)),

	askHit(boolean, grammar.OpHitObjectIsEmptyEXT, grammar.OpHitObjectIsHitEXT, grammar.OpHitObjectIsMissEXT),
	askHit(f32, grammar.OpHitObjectGetCurrentTimeEXT, grammar.OpHitObjectGetRayTMinEXT,
		grammar.OpHitObjectGetRayTMaxEXT),
	askHit(i32, grammar.OpHitObjectGetHitKindEXT, grammar.OpHitObjectGetRayFlagsEXT,
		grammar.OpHitObjectGetPrimitiveIndexEXT, grammar.OpHitObjectGetGeometryIndexEXT,
		grammar.OpHitObjectGetInstanceIdEXT, grammar.OpHitObjectGetInstanceCustomIndexEXT,
		grammar.OpHitObjectGetShaderBindingTableRecordIndexEXT),
	askHit(ivec2, grammar.OpHitObjectGetShaderRecordBufferHandleEXT),
	askHit(vec3, grammar.OpHitObjectGetObjectRayOriginEXT, grammar.OpHitObjectGetObjectRayDirectionEXT,
		grammar.OpHitObjectGetWorldRayOriginEXT, grammar.OpHitObjectGetWorldRayDirectionEXT),
	ofVec3(askHit(transform, grammar.OpHitObjectGetObjectToWorldEXT, grammar.OpHitObjectGetWorldToObjectEXT)),
	ofVec3(askHit(triangle, grammar.OpHitObjectGetIntersectionTriangleVertexPositionsEXT)),

	{
		Ops:      shape.Ops{grammar.OpHitObjectRecordEmptyEXT, grammar.OpHitObjectSetShaderBindingTableRecordIndexEXT},
		Operands: shape.Needs{hitObject, i32},
	},
	{Ops: shape.Ops{grammar.OpHitObjectGetAttributesEXT}, Operands: shape.Needs{hitObject, attributes}},
	{Ops: shape.Ops{grammar.OpHitObjectRecordFromQueryEXT}, Operands: shape.Needs{hitObject, query, i32, attributes}},
	{
		Ops:      shape.Ops{grammar.OpHitObjectRecordMissEXT, grammar.OpHitObjectRecordMissMotionEXT},
		Operands: slices.Concat(shape.Needs{hitObject, i32, u32}, ray, shape.Needs{f32}),
	},
	hinted(shape.Ops{grammar.OpReorderThreadWithHintEXT}),
	hinted(shape.Ops{grammar.OpReorderThreadWithHitObjectEXT}, shape.Needs{hitObject}),
	hinted(shape.Ops{grammar.OpHitObjectExecuteShaderEXT, grammar.OpHitObjectReorderExecuteShaderEXT},
		shape.Needs{hitObject, payload}),
	hinted(shape.Ops{grammar.OpHitObjectTraceRayEXT, grammar.OpHitObjectTraceReorderExecuteEXT},
		hitTrace, ray, shape.Needs{payload}),
	hinted(shape.Ops{grammar.OpHitObjectTraceRayMotionEXT, grammar.OpHitObjectTraceMotionReorderExecuteEXT},
		hitTrace, ray, shape.Needs{f32, payload}),
}

// askQuery is for instructions that read a ray query. Some also say of which
// intersection, the candidate or the committed one.
func askQuery(result shape.Need, ops ...grammar.Op) shape.Row {
	return shape.Row{Ops: ops, Result: result, Operands: shape.Needs{query, i32.Constant()}}
}

func askHit(result shape.Need, ops ...grammar.Op) shape.Row {
	return shape.Row{Ops: ops, Result: result, Operands: shape.Needs{hitObject}}
}

// ofVec3 adds that the result's columns or elements are vectors of three.
func ofVec3(row shape.Row) shape.Row {
	row.Then = func(c *rule.Context, in spirv.Instruction) {
		if !summary(c, resultOf(c, in).Element()).Is(trait.Vector | trait.Count3) {
			wrongResult(c, rule.ResultType, in).Note("it must consist of vectors of 3 components")
		}
	}
	return row
}

// hinted is for instructions whose operands may end in a hint for reordering.
func hinted(ops shape.Ops, runs ...shape.Needs) shape.Row {
	return shape.Row{Ops: ops, Operands: append(slices.Concat(runs...), hint...), Then: wholeHint}
}

func wholeHint(c *rule.Context, in spirv.Instruction) {
	if in.Hint() != 0 && in.Bits() == 0 {
		c.Report(operandCount, in.Pos, in.Hint()).
			Say("%v has a hint, but does not say how many bits of it count", in.Op()).
			Note("give both Hint and Bits, or neither")
	}
}
