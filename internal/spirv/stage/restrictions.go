package stage

import (
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/target"
)

// Restriction is an instruction that only some execution models may run.
type Restriction struct {
	Pos    spirv.Pos
	Models Models
	// Cause names the instruction, and says what matters about it if the opcode
	// does not, as in "OpLoad of Workgroup storage".
	Cause string
}

// reader finds what the instructions of a module ask of an entry point.
type reader struct {
	m            *spirv.Module
	vulkan, mesh bool
	// storage holds, by slot, the class of each pointer type and variable that
	// restricts a function by being mentioned. It is nil if there are none.
	storage []grammar.StorageClass
}

// noStorage is UniformConstant, which restricts nothing.
const noStorage grammar.StorageClass = 0

func newReader(m *spirv.Module, env target.Env) *reader {
	r := &reader{m: m, vulkan: env.IsVulkan(), mesh: m.Has(grammar.CapabilityMeshShadingEXT)}
	if !m.IsShader() || len(m.Functions) == 0 {
		return r
	}
	// Types, and variables of these classes, come before the functions.
	for in := range m.Instructions(m.Preamble()) {
		if in.Op() != grammar.OpTypePointer && in.Op() != grammar.OpVariable {
			continue
		}
		class := in.StorageClass()
		if slot := m.Slot(in.Result()); slot >= 0 && r.storageModels(class) != AnyModel {
			if r.storage == nil {
				r.storage = make([]grammar.StorageClass, m.SlotCount())
			}
			r.storage[slot] = class
		}
	}
	return r
}

// demands is what one function's own instructions ask.
type demands struct {
	models       Models
	restrictions []Restriction // those that narrowed models
	needs        []Need
}

func (d *demands) restrict(in spirv.Instruction, models Models, detail ...string) {
	if d.models&^models != 0 {
		d.models &= models
		cause := in.Op().String() + strings.Join(detail, "")
		d.restrictions = append(d.restrictions, Restriction{in.Pos, models, cause})
	}
}

func (r *reader) function(f *spirv.Function, operands *[]spirv.Operand) demands {
	d := demands{models: AnyModel}
	for in := range r.m.Instructions(f.Span) {
		if r.mayRestrict(in.Op()) {
			r.opcode(&d, in)
		}
		if r.storage != nil && in.Pos != f.Start || r.vulkan {
			*operands, _ = r.m.AppendOperands((*operands)[:0], in)
			for _, o := range *operands {
				r.operand(&d, in, o)
			}
		}
	}
	return d
}

// mayRestrict quickly sets aside the instructions that most code consists of.
func (r *reader) mayRestrict(op grammar.Op) bool {
	switch op.Class() {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassComposite, grammar.ClassConversion,
		grammar.ClassRelationalAndLogical:
		return false
	case grammar.ClassMemory:
		return r.mesh || r.storage != nil
	case grammar.ClassControlFlow:
		return op >= grammar.OpKill
	}
	return true
}

func (r *reader) opcode(d *demands, in spirv.Instruction) {
	m := r.m
	switch op := in.Op(); op {
	case grammar.OpLoad:
		if r.mesh && m.TypeOf(in.Pointer()).PointsInto(grammar.StorageClassOutput) {
			d.restrict(in, AnyModel&^meshEXT, " from Output storage")
		}
	case grammar.OpStore:
		if r.storage != nil && m.TypeOf(in.Pointer()).PointsInto(grammar.StorageClassHitAttributeKHR) {
			d.restrict(in, AnyModel&^(anyHit|closestHit), " to HitAttributeKHR storage")
		}
	case grammar.OpExtInst:
		set, n, _ := m.ExtInst(in)
		if set == grammar.ExtGLSL && n >= grammar.GLSLInterpolateAtCentroid && n <= grammar.GLSLInterpolateAtOffset {
			d.restrict(in, fragment, " ", set.Instruction(n).Name)
		}
	case grammar.OpImageRead:
		if m.TypeOf(in.Image()).Dim() == grammar.DimSubpassData {
			d.restrict(in, fragment, " of a SubpassData image")
		}
	case grammar.OpControlBarrier:
		if m.Version < grammar.MakeVersion(1, 3) {
			d.restrict(in, tessellationControl|glCompute|kernel|taskNV|meshNV, " before SPIR-V 1.3")
		}
	case grammar.OpBeginInvocationInterlockEXT, grammar.OpEndInvocationInterlockEXT:
		d.restrict(in, fragment)
		d.need(Need{in.Pos, NeedInterlock, 0})
	case grammar.OpSetMeshOutputsEXT:
		d.restrict(in, meshEXT)
		if count, constant := m.IntConstant(in.VertexCount()); constant {
			d.need(Need{in.Pos, NeedVertices, count})
		}
		if count, constant := m.IntConstant(in.PrimitiveCount()); constant {
			d.need(Need{in.Pos, NeedPrimitives, count})
		}
	default:
		if isDerivative(op) {
			d.restrict(in, fragment|glCompute|taskEXT|meshEXT)
			d.need(Need{in.Pos, NeedDerivativeGroup, 0})
		} else {
			d.restrict(in, opcodeModels(op))
		}
	}
}

func (r *reader) operand(d *demands, in spirv.Instruction, o spirv.Operand) {
	id := in.ID(int(o.Start))
	switch {
	case o.Kind == grammar.KindIDScope && r.vulkan:
		if scope, constant := r.m.IntConstant(id); constant {
			r.scope(d, in, o.Name, grammar.Scope(scope))
		}
	case o.Kind.IsID() && o.Kind != grammar.KindIDResult && r.storage != nil && in.Op() != grammar.OpFunction:
		if slot := r.m.Slot(id); slot >= 0 && r.storage[slot] != noStorage {
			d.restrict(in, r.storageModels(r.storage[slot]), " with ", r.storage[slot].String(), " storage")
		}
	}
}

// scope takes an unnamed operand for the parameter of a mask: those make memory
// available or visible, and so are memory scopes.
func (r *reader) scope(d *demands, in spirv.Instruction, operand string, scope grammar.Scope) {
	memory := operand == "Memory" || operand == ""
	switch {
	case scope == grammar.ScopeWorkgroup && operand == "Execution" && in.Op() == grammar.OpControlBarrier:
		d.restrict(in, workgroups|tessellationControl, " with the execution scope Workgroup")
	case scope == grammar.ScopeWorkgroup && memory && r.m.Memory == grammar.MemoryModelGLSL450:
		d.restrict(in, workgroups, " with the memory scope Workgroup")
	case scope == grammar.ScopeWorkgroup && memory:
		d.restrict(in, workgroups|tessellationControl, " with the memory scope Workgroup")
	case scope == grammar.ScopeShaderCallKHR && memory:
		d.restrict(in, rayTracing, " with the memory scope ShaderCallKHR")
	}
}

func (r *reader) storageModels(class grammar.StorageClass) Models {
	switch class {
	case grammar.StorageClassRayPayloadKHR,
		grammar.StorageClassHitObjectAttributeNV, grammar.StorageClassHitObjectAttributeEXT:
		return rayGeneration | closestHit | miss
	case grammar.StorageClassCallableDataKHR:
		return rayGeneration | closestHit | miss | callable
	case grammar.StorageClassIncomingCallableDataKHR:
		return callable
	case grammar.StorageClassIncomingRayPayloadKHR:
		return anyHit | closestHit | miss
	case grammar.StorageClassHitAttributeKHR:
		return intersection | anyHit | closestHit
	case grammar.StorageClassShaderRecordBufferKHR:
		return rayTracing
	case grammar.StorageClassTaskPayloadWorkgroupEXT:
		return taskEXT | meshEXT
	}
	switch {
	case r.vulkan && class == grammar.StorageClassOutput:
		return AnyModel &^ (glCompute | rayTracing)
	case r.vulkan && class == grammar.StorageClassWorkgroup:
		return workgroups
	case r.vulkan && class == grammar.StorageClassTileImageEXT:
		return fragment
	}
	return AnyModel
}

func isDerivative(op grammar.Op) bool {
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
		return fragment
	case grammar.OpEmitVertex, grammar.OpEndPrimitive, grammar.OpEmitStreamVertex, grammar.OpEndStreamPrimitive:
		return geometry
	case grammar.OpIgnoreIntersectionKHR, grammar.OpTerminateRayKHR:
		return anyHit
	case grammar.OpReportIntersectionKHR:
		return intersection
	case grammar.OpReorderThreadWithHintNV, grammar.OpReorderThreadWithHintEXT,
		grammar.OpReorderThreadWithHitObjectNV, grammar.OpReorderThreadWithHitObjectEXT,
		grammar.OpHitObjectReorderExecuteShaderEXT, grammar.OpHitObjectTraceReorderExecuteEXT,
		grammar.OpHitObjectTraceMotionReorderExecuteEXT:
		return rayGeneration
	case grammar.OpTraceRayKHR:
		return rayGeneration | closestHit | miss
	case grammar.OpExecuteCallableKHR:
		return rayGeneration | closestHit | miss | callable
	case grammar.OpEmitMeshTasksEXT:
		return taskEXT
	case grammar.OpHitObjectRecordHitMotionNV, grammar.OpHitObjectRecordHitWithIndexMotionNV,
		grammar.OpHitObjectRecordMissMotionNV:
		return AnyModel // the validator overlooks these
	}
	if op.Class() == grammar.ClassReserved && strings.HasPrefix(op.String(), "OpHitObject") {
		return rayGeneration | closestHit | miss
	}
	return AnyModel
}
