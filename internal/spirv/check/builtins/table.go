package builtins

import (
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/stage"
)

// builtIn is what Vulkan asks of one built-in. A VUID is given by its number, or 0.
type builtIn struct {
	id      grammar.BuiltIn
	typ     *pattern
	in, out stage.Models // where it may be an input, and an output
	form    form
	mode    *requiredMode
	vuids   vuids
	// The VUIDs for the wrong direction in a stage that has the built-in.
	notInput, notOutput uint16
	mesh                meshVUIDs
}

type vuids struct{ model, storage, typ uint16 }

type requiredMode struct {
	mode grammar.ExecutionMode
	vuid uint16
}

// meshVUIDs are for the built-ins that MeshEXT writes for each primitive.
type meshVUIDs struct{ typ, length, blockLength, decoration uint16 }

// form is how a built-in may be declared, beyond its type.
type form uint8

const (
	neverMember form = iota + 1
	perPatch

	// The type of the rest depends on the stage, and so is judged where they are used.

	whereUsed
	eachVertex    // a variable may be an array of them, in a stage that sees several vertices
	eachPrimitive // a variable may be an array of them
)

const (
	vertex, tessControl, tessEvaluation = stage.Vertex, stage.TessellationControl, stage.TessellationEvaluation
	geometry, fragment, compute         = stage.Geometry, stage.Fragment, stage.GLCompute
	anyHit, closestHit, meshEXT         = stage.AnyHit, stage.ClosestHit, stage.MeshEXT

	every            = stage.AnyModel
	task             = stage.TaskNV | stage.TaskEXT
	mesh             = stage.MeshNV | meshEXT
	workgroups       = compute | task | mesh
	vertexInputs     = tessControl | tessEvaluation | geometry
	vertexOutputs    = vertex | vertexInputs | mesh
	lastBeforeRaster = vertexOutputs &^ tessControl
	objectHit        = stage.Intersection | anyHit | closestHit
	traversal        = objectHit | stage.Miss
	rayTracing       = traversal | stage.RayGeneration | stage.Callable
)

// lookUp returns nil for a built-in of which nothing is asked.
func lookUp(id grammar.BuiltIn) *builtIn {
	for i := range table {
		if table[i].id == id {
			return &table[i]
		}
	}
	return nil
}

var table = [...]builtIn{
	{
		id: grammar.BuiltInPosition, typ: &vec4, in: vertexInputs, out: vertexOutputs, form: eachVertex,
		vuids: vuids{4318, 4320, 4321}, notInput: 4319,
	},
	{
		id: grammar.BuiltInPointSize, typ: &float, in: vertexInputs | mesh, out: vertexOutputs, form: eachVertex,
		vuids: vuids{4314, 4316, 4317}, notInput: 4315,
	},
	{
		id: grammar.BuiltInClipDistance, typ: &floats, in: vertexInputs | fragment, out: vertexOutputs, form: eachVertex,
		vuids: vuids{4187, 4190, 4191}, notInput: 4188, notOutput: 4189,
	},
	{
		id: grammar.BuiltInCullDistance, typ: &floats, in: vertexInputs | fragment, out: vertexOutputs, form: eachVertex,
		vuids: vuids{4196, 4199, 4200}, notInput: 4197, notOutput: 4198,
	},
	{id: grammar.BuiltInVertexIndex, typ: &integer, in: vertex, vuids: vuids{4398, 4399, 4400}},
	{id: grammar.BuiltInInstanceIndex, typ: &integer, in: vertex, vuids: vuids{4263, 4264, 4265}},
	{id: grammar.BuiltInBaseVertex, typ: &integer, in: vertex, vuids: vuids{4184, 4185, 4186}},
	{id: grammar.BuiltInBaseInstance, typ: &integer, in: vertex, vuids: vuids{4181, 4182, 4183}},
	{id: grammar.BuiltInDrawIndex, typ: &integer, in: vertex | task | mesh, vuids: vuids{4207, 4208, 4209}},
	{id: grammar.BuiltInInvocationId, typ: &integer, in: tessControl | geometry, vuids: vuids{4257, 4258, 4259}},
	{id: grammar.BuiltInPatchVertices, typ: &integer, in: tessControl | tessEvaluation, vuids: vuids{4308, 4309, 4310}},
	{id: grammar.BuiltInTessCoord, typ: &vec3, in: tessEvaluation, vuids: vuids{4387, 4388, 4389}},
	{
		id: grammar.BuiltInTessLevelOuter, typ: &fourFloats, in: tessEvaluation, out: tessControl, form: perPatch,
		vuids: vuids{4390, 0, 4393}, notInput: 4391, notOutput: 4392,
	},
	{
		id: grammar.BuiltInTessLevelInner, typ: &twoFloats, in: tessEvaluation, out: tessControl, form: perPatch,
		vuids: vuids{4394, 0, 4397}, notInput: 4395, notOutput: 4396,
	},
	{
		id: grammar.BuiltInPrimitiveId, typ: &integer, in: vertexInputs | fragment | mesh | objectHit, out: geometry | mesh, form: eachPrimitive,
		vuids: vuids{4330, 0, 4337}, notOutput: 4334, mesh: meshVUIDs{10595, 10596, 10597, 7040},
	},
	{
		id: grammar.BuiltInLayer, typ: &integer, in: fragment, out: lastBeforeRaster, form: eachPrimitive,
		vuids: vuids{4272, 0, 4276}, notInput: 4274, notOutput: 4275, mesh: meshVUIDs{10592, 10593, 10594, 7039},
	},
	{
		id: grammar.BuiltInViewportIndex, typ: &integer, in: fragment, out: lastBeforeRaster, form: eachPrimitive,
		vuids: vuids{4404, 0, 4408}, notInput: 4406, notOutput: 4407, mesh: meshVUIDs{10601, 10602, 10603, 7060},
	},
	{
		id: grammar.BuiltInPrimitiveShadingRateKHR, typ: &integer, out: vertex | geometry | mesh, form: whereUsed,
		vuids: vuids{4484, 4485, 4486}, mesh: meshVUIDs{10598, 10599, 10600, 7059},
	},
	{
		id: grammar.BuiltInCullPrimitiveEXT, typ: &boolean, out: meshEXT, form: whereUsed,
		vuids: vuids{7034, 7035, 7036}, mesh: meshVUIDs{7036, 10589, 10590, 7038},
	},
	{
		id: grammar.BuiltInPrimitivePointIndicesEXT, typ: &integers, out: meshEXT,
		vuids: vuids{7041, 7043, 7044}, mode: &requiredMode{grammar.ExecutionModeOutputPoints, 7042},
		mesh: meshVUIDs{length: 7046},
	},
	{
		id: grammar.BuiltInPrimitiveLineIndicesEXT, typ: &ivec2s, out: meshEXT,
		vuids: vuids{7047, 7049, 7050}, mode: &requiredMode{grammar.ExecutionModeOutputLinesEXT, 7048},
		mesh: meshVUIDs{length: 7052},
	},
	{
		id: grammar.BuiltInPrimitiveTriangleIndicesEXT, typ: &ivec3s, out: meshEXT,
		vuids: vuids{7053, 7055, 7056}, mode: &requiredMode{grammar.ExecutionModeOutputTrianglesEXT, 7054},
		mesh: meshVUIDs{length: 7058},
	},
	{id: grammar.BuiltInFragCoord, typ: &vec4, in: fragment, vuids: vuids{4210, 4211, 4212}},
	{
		id: grammar.BuiltInFragDepth, typ: &float, out: fragment,
		vuids: vuids{4213, 4214, 4215}, mode: &requiredMode{grammar.ExecutionModeDepthReplacing, 4216},
	},
	{id: grammar.BuiltInFragStencilRefEXT, typ: &anyInteger, out: fragment, vuids: vuids{4223, 4224, 4225}},
	{id: grammar.BuiltInFrontFacing, typ: &boolean, in: fragment, vuids: vuids{4229, 4230, 4231}},
	{id: grammar.BuiltInHelperInvocation, typ: &boolean, in: fragment, vuids: vuids{4239, 4240, 4241}},
	{id: grammar.BuiltInFullyCoveredEXT, typ: &boolean, in: fragment, vuids: vuids{4232, 4233, 4234}},
	{id: grammar.BuiltInPointCoord, typ: &vec2, in: fragment, vuids: vuids{4311, 4312, 4313}},
	{id: grammar.BuiltInSampleId, typ: &integer, in: fragment, vuids: vuids{4354, 4355, 4356}},
	{id: grammar.BuiltInSampleMask, typ: &integers, in: fragment, out: fragment, vuids: vuids{4357, 4358, 4359}},
	{id: grammar.BuiltInSamplePosition, typ: &vec2, in: fragment, vuids: vuids{4360, 4361, 4362}},
	{id: grammar.BuiltInBaryCoordKHR, typ: &vec3, in: fragment, vuids: vuids{4154, 4155, 4156}},
	{id: grammar.BuiltInBaryCoordNoPerspKHR, typ: &vec3, in: fragment, vuids: vuids{4160, 4161, 4162}},
	{id: grammar.BuiltInFragInvocationCountEXT, typ: &integer, in: fragment, vuids: vuids{4217, 4218, 4219}},
	{id: grammar.BuiltInFragSizeEXT, typ: &ivec2, in: fragment, vuids: vuids{4220, 4221, 4222}},
	{id: grammar.BuiltInShadingRateKHR, typ: &integer, in: fragment, vuids: vuids{4490, 4491, 4492}},
	{id: grammar.BuiltInGlobalInvocationId, typ: &ivec3, in: workgroups, vuids: vuids{4236, 4237, 4238}},
	{id: grammar.BuiltInLocalInvocationId, typ: &ivec3, in: workgroups, vuids: vuids{4281, 4282, 4283}},
	{id: grammar.BuiltInLocalInvocationIndex, typ: &integer, in: workgroups, vuids: vuids{4284, 4285, 4286}},
	{id: grammar.BuiltInNumWorkgroups, typ: &ivec3, in: workgroups, vuids: vuids{4296, 4297, 4298}},
	{id: grammar.BuiltInWorkgroupId, typ: &ivec3, in: workgroups, vuids: vuids{4422, 4423, 4424}},
	{id: grammar.BuiltInNumSubgroups, typ: &integer, in: workgroups, form: neverMember, vuids: vuids{4293, 4294, 4295}},
	{id: grammar.BuiltInSubgroupId, typ: &integer, in: workgroups, form: neverMember, vuids: vuids{4367, 4368, 4369}},
	{id: grammar.BuiltInSubgroupSize, typ: &integer, in: every, form: neverMember, vuids: vuids{0, 4382, 4383}},
	{
		id: grammar.BuiltInSubgroupLocalInvocationId, typ: &integer, in: every, form: neverMember,
		vuids: vuids{0, 4380, 4381},
	},
	{id: grammar.BuiltInSubgroupEqMask, typ: &ivec4, in: every, form: neverMember, vuids: vuids{0, 4370, 4371}},
	{id: grammar.BuiltInSubgroupGeMask, typ: &ivec4, in: every, form: neverMember, vuids: vuids{0, 4372, 4373}},
	{id: grammar.BuiltInSubgroupGtMask, typ: &ivec4, in: every, form: neverMember, vuids: vuids{0, 4374, 4375}},
	{id: grammar.BuiltInSubgroupLeMask, typ: &ivec4, in: every, form: neverMember, vuids: vuids{0, 4376, 4377}},
	{id: grammar.BuiltInSubgroupLtMask, typ: &ivec4, in: every, form: neverMember, vuids: vuids{0, 4378, 4379}},
	{id: grammar.BuiltInDeviceIndex, typ: &integer, in: every, vuids: vuids{0, 4205, 4206}},
	{id: grammar.BuiltInViewIndex, typ: &integer, in: every &^ compute, vuids: vuids{4401, 4402, 4403}},
	{id: grammar.BuiltInLaunchIdKHR, typ: &ivec3, in: rayTracing, vuids: vuids{4266, 4267, 4268}},
	{id: grammar.BuiltInLaunchSizeKHR, typ: &ivec3, in: rayTracing, vuids: vuids{4269, 4270, 4271}},
	{id: grammar.BuiltInWorldRayOriginKHR, typ: &vec3, in: traversal, vuids: vuids{4431, 4432, 4433}},
	{id: grammar.BuiltInWorldRayDirectionKHR, typ: &vec3, in: traversal, vuids: vuids{4428, 4429, 4430}},
	{id: grammar.BuiltInRayTminKHR, typ: &float, in: traversal, vuids: vuids{4351, 4352, 4353}},
	{id: grammar.BuiltInRayTmaxKHR, typ: &float, in: traversal, vuids: vuids{4348, 4349, 4350}},
	{id: grammar.BuiltInIncomingRayFlagsKHR, typ: &integer, in: traversal, vuids: vuids{4248, 4249, 4250}},
	{id: grammar.BuiltInCullMaskKHR, typ: &integer, in: traversal, vuids: vuids{6735, 6736, 6737}},
	{id: grammar.BuiltInObjectRayOriginKHR, typ: &vec3, in: objectHit, vuids: vuids{4302, 4303, 4304}},
	{id: grammar.BuiltInObjectRayDirectionKHR, typ: &vec3, in: objectHit, vuids: vuids{4299, 4300, 4301}},
	{id: grammar.BuiltInObjectToWorldKHR, typ: &mat4x3, in: objectHit, vuids: vuids{4305, 4306, 4307}},
	{id: grammar.BuiltInWorldToObjectKHR, typ: &mat4x3, in: objectHit, vuids: vuids{4434, 4435, 4436}},
	{id: grammar.BuiltInInstanceId, typ: &integer, in: objectHit, vuids: vuids{4254, 4255, 4256}},
	{id: grammar.BuiltInInstanceCustomIndexKHR, typ: &integer, in: objectHit, vuids: vuids{4251, 4252, 4253}},
	{id: grammar.BuiltInRayGeometryIndexKHR, typ: &integer, in: objectHit, vuids: vuids{4345, 4346, 4347}},
	{id: grammar.BuiltInHitKindKHR, typ: &integer, in: anyHit | closestHit, vuids: vuids{4242, 4243, 4244}},
	{id: grammar.BuiltInHitTNV, typ: &float, in: anyHit | closestHit, vuids: vuids{4245, 4246, 4247}},
	{
		id: grammar.BuiltInHitTriangleVertexPositionsKHR, typ: &threeVec3s, in: anyHit | closestHit,
		vuids: vuids{8747, 8748, 8749},
	},
	{id: grammar.BuiltInCoreIDARM, typ: &integer, in: every},
	{id: grammar.BuiltInCoreCountARM, typ: &integer, in: every},
	{id: grammar.BuiltInCoreMaxIDARM, typ: &integer, in: every},
	{id: grammar.BuiltInWarpIDARM, typ: &integer, in: every},
	{id: grammar.BuiltInWarpMaxIDARM, typ: &integer, in: every},
	{id: grammar.BuiltInWarpsPerSMNV, typ: &integer, in: every},
	{id: grammar.BuiltInSMCountNV, typ: &integer, in: every},
	{id: grammar.BuiltInWarpIDNV, typ: &integer, in: every},
	{id: grammar.BuiltInSMIDNV, typ: &integer, in: every},
}
