package flow

import (
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/target"
)

// Limit is an instruction that only some execution models may run.
type Limit struct {
	Pos    spirv.Pos
	Models Models
	// Cause names the instruction, and says what matters about it if the opcode
	// does not, as in "OpLoad of Workgroup storage".
	Cause string
}

// limiter finds what the instructions of a module ask of an entry point.
type limiter struct {
	m            *spirv.Module
	vulkan, mesh bool
	// storage holds, by slot, the class of each pointer type and variable that
	// limits a function by being mentioned. It is nil if there are none.
	storage []grammar.StorageClass
}

// noStorage is UniformConstant, which limits nothing.
const noStorage grammar.StorageClass = 0

func newLimiter(m *spirv.Module, env target.Env) *limiter {
	l := &limiter{m: m, vulkan: env.IsVulkan(), mesh: m.Has(grammar.CapabilityMeshShadingEXT)}
	if !m.IsShader() || len(m.Functions) == 0 {
		return l
	}
	// Types, and variables of these classes, come before the functions.
	for in := range m.Instructions(spirv.Span{Start: m.All().Start, End: m.Functions[0].Start}) {
		var class grammar.StorageClass
		switch in.Op() {
		case grammar.OpTypePointer:
			class = grammar.StorageClass(in.Word(2))
		case grammar.OpVariable:
			class = grammar.StorageClass(in.Word(3))
		default:
			continue
		}
		if slot := m.Slot(in.Result()); slot >= 0 && l.storageModels(class) != AnyModel {
			if l.storage == nil {
				l.storage = make([]grammar.StorageClass, m.SlotCount())
			}
			l.storage[slot] = class
		}
	}
	return l
}

// demands is what one function's own instructions ask.
type demands struct {
	models Models
	limits []Limit // those that narrowed models
	needs  []Need
}

func (d *demands) limit(in spirv.Instruction, models Models, detail ...string) {
	if d.models&^models != 0 {
		d.models &= models
		d.limits = append(d.limits, Limit{in.Pos, models, in.Op().String() + strings.Join(detail, "")})
	}
}

func (l *limiter) function(f *spirv.Function, operands *[]spirv.Operand) demands {
	d := demands{models: AnyModel}
	for in := range l.m.Instructions(f.Span) {
		if l.mayLimit(in.Op()) {
			l.opcode(&d, in)
		}
		if l.storage != nil && in.Pos != f.Start || l.vulkan {
			*operands, _ = l.m.AppendOperands((*operands)[:0], in)
			for _, o := range *operands {
				l.operand(&d, in, o)
			}
		}
	}
	return d
}

// mayLimit quickly sets aside the instructions that most code consists of.
func (l *limiter) mayLimit(op grammar.Op) bool {
	switch op.Class() {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassComposite, grammar.ClassConversion, grammar.ClassRelationalAndLogical:
		return false
	case grammar.ClassMemory:
		return l.mesh || l.storage != nil
	case grammar.ClassControlFlow:
		return op >= grammar.OpKill
	}
	return true
}

func (l *limiter) opcode(d *demands, in spirv.Instruction) {
	m := l.m
	switch op := in.Op(); op {
	case grammar.OpLoad:
		if l.mesh && l.pointerClass(in.ID(3)) == grammar.StorageClassOutput {
			d.limit(in, AnyModel&^meshEXT, " from Output storage")
		}
	case grammar.OpStore:
		if l.storage != nil && l.pointerClass(in.ID(1)) == grammar.StorageClassHitAttributeKHR {
			d.limit(in, AnyModel&^(anyHit|closestHit), " to HitAttributeKHR storage")
		}
	case grammar.OpExtInst:
		set, n, _ := m.ExtInst(in)
		if set == grammar.ExtGLSL && n >= grammar.GLSLInterpolateAtCentroid && n <= grammar.GLSLInterpolateAtOffset {
			d.limit(in, fragment, " ", set.Instruction(n).Name)
		}
	case grammar.OpImageRead:
		if image := m.Def(m.TypeOf(in.ID(3))); image.Op() == grammar.OpTypeImage && grammar.Dim(image.Word(3)) == grammar.DimSubpassData {
			d.limit(in, fragment, " of a SubpassData image")
		}
	case grammar.OpControlBarrier:
		if m.Version < spirv.MakeVersion(1, 3) {
			d.limit(in, tessellationControl|glCompute|kernel|taskNV|meshNV, " before SPIR-V 1.3")
		}
	case grammar.OpBeginInvocationInterlockEXT, grammar.OpEndInvocationInterlockEXT:
		d.limit(in, fragment)
		d.need(Need{in.Pos, NeedInterlock, 0})
	case grammar.OpSetMeshOutputsEXT:
		d.limit(in, meshEXT)
		for i, kind := range [...]NeedKind{NeedVertices, NeedPrimitives} {
			if count, constant := m.Constant(in.ID(1 + i)); constant {
				d.need(Need{in.Pos, kind, count})
			}
		}
	default:
		if isDerivative(op) {
			d.limit(in, fragment|glCompute|taskEXT|meshEXT)
			d.need(Need{in.Pos, NeedDerivativeGroup, 0})
		} else {
			d.limit(in, opcodeModels(op))
		}
	}
}

func (l *limiter) pointerClass(value spirv.ID) grammar.StorageClass {
	if t := l.m.Def(l.m.TypeOf(value)); t.Op() == grammar.OpTypePointer || t.Op() == grammar.OpTypeUntypedPointerKHR {
		return grammar.StorageClass(t.Word(2))
	}
	return noStorage
}

func (l *limiter) operand(d *demands, in spirv.Instruction, o spirv.Operand) {
	id := in.ID(int(o.Start))
	switch {
	case o.Kind == grammar.KindIDScope && l.vulkan:
		if scope, constant := l.m.Constant(id); constant {
			l.scope(d, in, o.Name, grammar.Scope(scope))
		}
	case o.Kind.IsID() && o.Kind != grammar.KindIDResult && l.storage != nil && in.Op() != grammar.OpFunction:
		if slot := l.m.Slot(id); slot >= 0 && l.storage[slot] != noStorage {
			d.limit(in, l.storageModels(l.storage[slot]), " with ", l.storage[slot].String(), " storage")
		}
	}
}

// scope takes an unnamed operand for the parameter of a mask: those make memory
// available or visible, and so are memory scopes.
func (l *limiter) scope(d *demands, in spirv.Instruction, operand string, scope grammar.Scope) {
	memory := operand == "Memory" || operand == ""
	switch {
	case scope == grammar.ScopeWorkgroup && operand == "Execution" && in.Op() == grammar.OpControlBarrier:
		d.limit(in, workgroups|tessellationControl, " with the execution scope Workgroup")
	case scope == grammar.ScopeWorkgroup && memory && l.m.Memory == grammar.MemoryModelGLSL450:
		d.limit(in, workgroups, " with the memory scope Workgroup")
	case scope == grammar.ScopeWorkgroup && memory:
		d.limit(in, workgroups|tessellationControl, " with the memory scope Workgroup")
	case scope == grammar.ScopeShaderCallKHR && memory:
		d.limit(in, rayTracing, " with the memory scope ShaderCallKHR")
	}
}

func (l *limiter) storageModels(class grammar.StorageClass) Models {
	switch class {
	case grammar.StorageClassRayPayloadKHR, grammar.StorageClassHitObjectAttributeNV, grammar.StorageClassHitObjectAttributeEXT:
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
	case l.vulkan && class == grammar.StorageClassOutput:
		return AnyModel &^ (glCompute | rayTracing)
	case l.vulkan && class == grammar.StorageClassWorkgroup:
		return workgroups
	case l.vulkan && class == grammar.StorageClassTileImageEXT:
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

// opcodeModels covers the instructions that limit whatever their operands are.
func opcodeModels(op grammar.Op) Models {
	switch op {
	case grammar.OpKill, grammar.OpTerminateInvocation, grammar.OpDemoteToHelperInvocation, grammar.OpIsHelperInvocationEXT,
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
	case grammar.OpHitObjectRecordHitMotionNV, grammar.OpHitObjectRecordHitWithIndexMotionNV, grammar.OpHitObjectRecordMissMotionNV:
		return AnyModel // the validator overlooks these
	}
	if op.Class() == grammar.ClassReserved && strings.HasPrefix(op.String(), "OpHitObject") {
		return rayGeneration | closestHit | miss
	}
	return AnyModel
}
