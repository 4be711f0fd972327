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
	for in := range m.Declarations(m.Preamble()) {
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

// scratch is the memory that one goroutine keeps from instruction to instruction.
type scratch struct {
	uses     []spirv.Use
	operands []spirv.Operand
}

func (r *reader) function(f *spirv.Function, s *scratch) demands {
	d := demands{models: AnyModel}
	for in := range r.m.Instructions(f.Span) {
		if r.mayRestrict(in.Op()) {
			r.opcode(&d, in)
		}
		if r.storage != nil && in.Op() != grammar.OpFunction {
			s.uses, _ = r.m.AppendUses(s.uses[:0], in)
			r.mentions(&d, in, s.uses)
		}
		if r.vulkan && mayHaveScope(in) {
			s.operands, _ = r.m.AppendOperands(s.operands[:0], in)
			r.scopes(&d, in, s.operands)
		}
	}
	return d
}

// mayHaveScope spares most instructions the walk through their grammar.
func mayHaveScope(in spirv.Instruction) bool {
	switch in.Op() {
	case grammar.OpLoad, grammar.OpStore:
		return in.MemoryAccess() != 0
	case grammar.OpAccessChain, grammar.OpVariable, grammar.OpExtInst:
		return false
	}
	switch in.Op().Class() {
	case grammar.ClassArithmetic, grammar.ClassBit, grammar.ClassComposite, grammar.ClassConversion,
		grammar.ClassRelationalAndLogical, grammar.ClassControlFlow, grammar.ClassFunction:
		return false
	}
	return true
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
			d.restrict(in, AnyModel&^MeshEXT, " from Output storage")
		}
	case grammar.OpStore:
		if r.storage != nil && m.TypeOf(in.Pointer()).PointsInto(grammar.StorageClassHitAttributeKHR) {
			d.restrict(in, AnyModel&^(AnyHit|ClosestHit), " to HitAttributeKHR storage")
		}
	case grammar.OpExtInst:
		set, n, _ := m.ExtInst(in)
		if set == grammar.ExtGLSL && n >= grammar.GLSLInterpolateAtCentroid && n <= grammar.GLSLInterpolateAtOffset {
			d.restrict(in, Fragment, " ", set.Instruction(n).Name)
		}
	case grammar.OpImageRead:
		if m.TypeOf(in.Image()).Dim() == grammar.DimSubpassData {
			d.restrict(in, Fragment, " of a SubpassData image")
		}
	case grammar.OpControlBarrier:
		if m.Version < grammar.MakeVersion(1, 3) {
			d.restrict(in, TessellationControl|GLCompute|Kernel|TaskNV|MeshNV, " before SPIR-V 1.3")
		}
	case grammar.OpBeginInvocationInterlockEXT, grammar.OpEndInvocationInterlockEXT:
		d.restrict(in, Fragment)
		d.need(Need{in.Pos, NeedInterlock, 0})
	case grammar.OpSetMeshOutputsEXT:
		d.restrict(in, MeshEXT)
		if count, constant := m.IntConstant(in.VertexCount()); constant {
			d.need(Need{in.Pos, NeedVertices, count})
		}
		if count, constant := m.IntConstant(in.PrimitiveCount()); constant {
			d.need(Need{in.Pos, NeedPrimitives, count})
		}
	default:
		if IsDerivative(op) {
			d.restrict(in, Fragment|GLCompute|TaskEXT|MeshEXT)
			d.need(Need{in.Pos, NeedDerivativeGroup, 0})
		} else {
			d.restrict(in, opcodeModels(op))
		}
	}
}

// mentions looks for the variables and pointer types whose storage only some models have.
func (r *reader) mentions(d *demands, in spirv.Instruction, uses []spirv.Use) {
	for _, use := range uses {
		if slot := r.m.Slot(use.ID); slot >= 0 && r.storage[slot] != noStorage {
			class := r.storage[slot]
			if models := r.storageModels(class); d.models&^models != 0 {
				d.restrict(in, models, " with ", class.String(), " storage")
			}
		}
	}
}

func (r *reader) scopes(d *demands, in spirv.Instruction, operands []spirv.Operand) {
	for _, o := range operands {
		if o.Kind != grammar.KindIDScope {
			continue
		}
		if scope, constant := r.m.IntConstant(in.ID(int(o.Start))); constant {
			r.scope(d, in, o.Name, grammar.Scope(scope))
		}
	}
}

// scope takes an unnamed operand for the parameter of a mask: those make memory
// available or visible, and so are memory scopes.
func (r *reader) scope(d *demands, in spirv.Instruction, operand string, scope grammar.Scope) {
	memory := operand == "Memory" || operand == ""
	switch {
	case scope == grammar.ScopeWorkgroup && operand == "Execution" && in.Op() == grammar.OpControlBarrier:
		d.restrict(in, workgroups|TessellationControl, " with the execution scope Workgroup")
	case scope == grammar.ScopeWorkgroup && memory && r.m.Memory == grammar.MemoryModelGLSL450:
		d.restrict(in, workgroups, " with the memory scope Workgroup")
	case scope == grammar.ScopeWorkgroup && memory:
		d.restrict(in, workgroups|TessellationControl, " with the memory scope Workgroup")
	case scope == grammar.ScopeShaderCallKHR && memory:
		d.restrict(in, rayTracing, " with the memory scope ShaderCallKHR")
	}
}
