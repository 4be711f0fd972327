package memory

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/trait"
)

func init() {
	Family.On(checkVariable, grammar.OpVariable, grammar.OpUntypedVariableKHR)
	Family.OnModule(checkInvariants)
}

var (
	variableStorage = rule.Declare(rule.Memory, finding.Rule{
		Name: "variable-storage", Severity: finding.Error,
		Summary: "A variable cannot have this storage class.",
		Explanation: `A variable repeats the storage class of its pointer type. That is Function inside a function,
and only there. Generic and PhysicalStorageBuffer pointers lead to memory that is allocated elsewhere.`,
	})
	variableInitializer = rule.Declare(rule.Memory, finding.Rule{
		Name: "variable-initializer", Severity: finding.Error,
		Summary: "A variable has an initializer that it cannot have.",
		Explanation: `An initializer is a constant or a global variable, of the type that the variable holds.
Storage that the pipeline fills has none. Vulkan allows one in Output, Private and Function storage,
and OpConstantNull in Workgroup storage.`,
	})
)

// variable is an OpVariable or an OpUntypedVariableKHR that is being checked.
type variable struct {
	*rule.Context
	in    spirv.Instruction
	class grammar.StorageClass
	data  spirv.Type // undefined if an untyped variable gives none
}

// report starts a message with the variable's storage class and name.
func (v *variable) report(r *finding.Rule, format string, args ...any) *rule.Fault {
	return v.Report(r, v.in.Pos, v.in.Result()).
		Say("the %v variable %v %v", v.class, v.ValueName(v.in.Result()), rule.Phrase(format, args...))
}

// isPlainLocal is the quick test that most variables pass: they hold a number or a vector.
func isPlainLocal(c *rule.Context, in spirv.Instruction) bool {
	const local = grammar.StorageClassFunction
	types := c.Traits()
	pointer := types.Type(in.Type())
	if pointer == nil || pointer.Class() != local || in.StorageClass() != local || in.Initializer() != 0 {
		return false
	}
	data := types.Type(pointer.Pointee())
	return in.Op() == grammar.OpVariable && data != nil && data.Has(plainValues) && data.Narrow == 0
}

func checkVariable(c *rule.Context, in spirv.Instruction) {
	if isPlainLocal(c, in) {
		return
	}
	untyped := in.Op() == grammar.OpUntypedVariableKHR
	pointer, ok := pointerResult(c, in, untyped)
	if !ok {
		return
	}
	v := variable{c, in, in.StorageClass(), c.Type(dataType(c, in))}
	if !v.checkStorage(pointer) {
		return
	}
	if in.Initializer() != 0 {
		v.checkInitializer()
	}
	if untyped {
		v.checkDataType()
	}
	if v.data.Defined() {
		v.checkContents()
	}
}

func (v *variable) checkStorage(pointer spirv.Type) bool {
	switch {
	case v.class != pointer.StorageClass():
		v.report(variableStorage, "has the type %v", v.TypeName(pointer.ID)).
			Note("the variable and its pointer type must have the same storage class")
	case v.In.Function != nil && v.class != grammar.StorageClassFunction:
		v.report(variableStorage, "is declared in a function").
			Note("give it Function storage, or move it before the functions")
	case v.class == grammar.StorageClassGeneric || v.class == grammar.StorageClassPhysicalStorageBuffer:
		v.report(variableStorage, "cannot be allocated").Note("only pointers have that storage class")
	default:
		return true
	}
	return false
}

func (v *variable) checkInitializer() {
	id := v.in.Initializer()
	def := v.Def(id)
	global := def.Op().IsVariable() && def.StorageClass() != grammar.StorageClassFunction
	if !global && !def.Op().IsConstant() {
		v.report(variableInitializer, "is initialized with %v", rule.Mention(def)).About(id).
			Note("use a constant or a global variable, or store the value with OpStore")
		return
	}
	if def.Type() != v.data.ID {
		v.report(variableInitializer, "holds %v, but its initializer %v %v", v.TypeName(v.data.ID), id, v.Nature(id)).
			About(id)
		return
	}
	switch v.class {
	case grammar.StorageClassOutput, grammar.StorageClassPrivate, grammar.StorageClassFunction:
	case grammar.StorageClassWorkgroup:
		if v.Env.IsVulkan() && def.Op() != grammar.OpConstantNull {
			v.report(variableInitializer, "is initialized with %v", rule.Mention(def)).About(id).
				Note("Vulkan allows only OpConstantNull there").VUID("VUID-StandaloneSpirv-OpVariable-04734")
		}
	case grammar.StorageClassInput, grammar.StorageClassTaskPayloadWorkgroupEXT,
		grammar.StorageClassHitObjectAttributeNV, grammar.StorageClassHitObjectAttributeEXT:
		v.report(variableInitializer, "has an initializer").Note("that storage class allows none").
			VUID("VUID-StandaloneSpirv-OpVariable-04651")
	default:
		if v.Env.IsVulkan() {
			v.report(variableInitializer, "has an initializer").
				Note("Vulkan allows one only in Output, Private, Function and Workgroup storage").
				VUID("VUID-StandaloneSpirv-OpVariable-04651")
		}
	}
}

// checkDataType is for untyped variables, which may leave out what they hold.
func (v *variable) checkDataType() {
	allocated := v.class == grammar.StorageClassFunction || v.class == grammar.StorageClassPrivate ||
		v.class == grammar.StorageClassWorkgroup
	switch {
	case v.data.ID != 0:
		if !trait.Declares(v.data.Op()) {
			v.report(variableContents, "has %v as its data type, which is no type", rule.Mention(v.data.Instruction))
		}
	case allocated:
		v.report(variableContents, "has no data type").Note("its size must be known to allocate it")
	case !v.Env.IsVulkan():
	case v.class != grammar.StorageClassUniformConstant:
		v.report(variableContents, "has no data type").Note("in Vulkan only a descriptor heap may leave it out").
			VUID("VUID-StandaloneSpirv-OpUntypedVariableKHR-11167")
	case heapOf(v.Context, v.in) == noHeap:
		v.report(variableContents, "has no data type").
			Note("give it one, or make it the built-in ResourceHeapEXT or SamplerHeapEXT").
			VUID("VUID-StandaloneSpirv-OpUntypedVariableKHR-11347")
	}
}

func checkInvariants(c *rule.Context) {
	if !c.Env.IsVulkan() {
		return
	}
	invariant := map[spirv.ID]bool{} // variables, and structures with such a member
	for id := range c.Decorated(grammar.DecorationInvariant) {
		invariant[id] = true
	}
	if len(invariant) == 0 {
		return
	}
	for in := range c.Instructions(c.All()) {
		class := in.StorageClass()
		if !in.Op().IsVariable() || class == grammar.StorageClassInput || class == grammar.StorageClassOutput {
			continue
		}
		if invariant[in.Result()] || invariant[dataType(c, in)] {
			v := variable{Context: c, in: in, class: class}
			v.report(variableStorage, "is Invariant, or has a member that is").
				Note("that is only for Input and Output storage").VUID("VUID-StandaloneSpirv-Invariant-04677")
		}
	}
}
