package check

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	callNotFunction = finding.Rule{
		Name: "call-not-function", Severity: finding.Error,
		Summary:     "The callee of an OpFunctionCall is not a function.",
		Explanation: `Calls are direct: the callee is the result id of an OpFunction, never a value or a type.`,
	}
	callResultType = finding.Rule{
		Name: "call-result-type", Severity: finding.Error,
		Summary: "A call's result type is not the one that the callee returns.",
		Explanation: `The two must be the same id, even if the result is not used. A call of a void function
has the result type void.`,
	}
	callArgumentCount = finding.Rule{
		Name: "call-argument-count", Severity: finding.Error,
		Summary: "A call has more or fewer arguments than the callee has parameters.",
		Explanation: `There are no default or variable arguments. A pass that changes a function's parameters
must change all its calls.`,
	}
	callArgumentType = finding.Rule{
		Name: "call-argument-type", Severity: finding.Error,
		Summary: "An argument's type is not that of its parameter.",
		Explanation: `Types are compared by id, so pointers into different storage classes differ, as do two
structures that are declared alike. Code from an HLSL front end may break this rule until "spirv-opt
--legalize-hlsl" has run.`,
	}
)

func (p *pass) call(in spirv.Instruction) {
	call, callee := in.Result(), p.m.Function(in.ID(3))
	if callee == nil {
		if def := p.m.Def(in.ID(3)); def.Pos != 0 {
			p.report(&callNotFunction, in.Pos, "the call %v names %v, which is an %v and not a function", call, in.ID(3), def.Op())
		}
		return
	}
	if p.differ(in.Type(), callee.ResultType) && !p.returnsInDoubt(callee) {
		p.report(&callResultType, in.Pos, "the call %v has type %s, but %v returns %s",
			call, p.typ(in.Type()), p.function(callee.ID), p.typ(callee.ResultType))
	} else {
		p.pointerResult(in)
	}
	if signature, ok := p.signature(callee); ok {
		p.arguments(in, signature.From(3))
	}
}

func (p *pass) arguments(in spirv.Instruction, parameters []uint32) {
	call, callee, arguments := in.Result(), in.ID(3), in.From(4)
	if len(arguments) != len(parameters) {
		p.report(&callArgumentCount, in.Pos, "the call %v passes %s, but %v takes %d",
			call, count(len(arguments), "argument"), p.function(callee), len(parameters))
		return
	}
	for i, word := range arguments {
		argument, typ := spirv.ID(word), spirv.ID(parameters[i])
		if p.mistyped(argument, typ) {
			p.report(&callArgumentType, in.Pos, "argument %d of the call %v is %v, which %s, but %v takes %s",
				i+1, call, argument, p.nature(argument), p.function(callee), p.typ(typ))
		} else if def := p.m.Def(typ); p.isLogicalPointer(def) {
			p.pointerArgument(in, p.m.Def(argument), storageOf(def))
		}
	}
}

var (
	callPointerResult = finding.Rule{
		Name: "call-pointer-result", Severity: finding.Error,
		Summary: "A call yields a logical pointer that may not be returned.",
		Explanation: `Without physical addressing, a function may return only a StorageBuffer pointer, given
VariablePointersStorageBuffer, or a Workgroup pointer, given VariablePointers. Inline the function,
or return the value instead.`,
	}
	callPointerStorage = finding.Rule{
		Name: "call-pointer-storage", Severity: finding.Error,
		Summary: "A logical pointer argument is of a storage class that may not be passed.",
		Explanation: `Without physical addressing, an argument may point into UniformConstant, Function,
Private, Workgroup, AtomicCounter, TileImageEXT or ShaderRecordBufferKHR storage and, given variable
pointers, into StorageBuffer. Copy anything else into a Function variable, or inline the callee.`,
	}
	callPointerSource = finding.Rule{
		Name: "call-pointer-source", Severity: finding.Error,
		Summary: "A logical pointer argument is not itself a variable or a parameter.",
		Explanation: `Without physical addressing, a pointer to part of a variable cannot be passed. Copy the
part into a Function variable, pass that, and copy it back. UniformConstant pointers are exempt, as
are StorageBuffer and Workgroup pointers given the matching variable-pointers capability.`,
	}
)

func (p *pass) pointerResult(in spirv.Instruction) {
	if typ := p.m.Def(in.Type()); p.isLogicalPointer(typ) && !p.mayVary(storageOf(typ)) {
		p.report(&callPointerResult, in.Pos, "the call %v of %v yields a %v pointer under %v addressing",
			in.Result(), p.function(in.ID(3)), storageOf(typ), p.m.Addressing).
			note("only StorageBuffer and Workgroup pointers may be returned, given a variable-pointers capability for them")
	}
}

func (p *pass) pointerArgument(call, argument spirv.Instruction, class grammar.StorageClass) {
	switch {
	case argument.Pos == 0 || class == grammar.StorageClassUniformConstant || p.mayVary(class):
	case !mayBePassed(class):
		fault := p.report(&callPointerStorage, call.Pos, "the call %v passes the %v pointer %v to %v",
			call.Result(), class, argument.Result(), p.function(call.ID(3)))
		if class == grammar.StorageClassStorageBuffer {
			fault.note("that needs the capability VariablePointersStorageBuffer")
		} else {
			fault.note("copy the value into a Function variable, and pass that")
		}
	case !isVariable(argument) && argument.Op() != grammar.OpFunctionParameter:
		p.report(&callPointerSource, call.Pos, "the call %v passes the pointer %v, which is an %v and not a variable or a parameter",
			call.Result(), argument.Result(), argument.Op()).
			note("copy the value into a Function variable, and pass that")
	}
}

func mayBePassed(class grammar.StorageClass) bool {
	switch class {
	case grammar.StorageClassFunction, grammar.StorageClassPrivate, grammar.StorageClassWorkgroup,
		grammar.StorageClassAtomicCounter, grammar.StorageClassTileImageEXT, grammar.StorageClassShaderRecordBufferKHR:
		return true
	}
	return false
}

func isPointer(typ spirv.Instruction) bool {
	return typ.Op() == grammar.OpTypePointer || typ.Op() == grammar.OpTypeUntypedPointerKHR
}

func storageOf(pointer spirv.Instruction) grammar.StorageClass {
	return grammar.StorageClass(pointer.Word(2))
}

// addressing reports whether the module is known to have an addressing model.
func (c *Checker) addressing(model grammar.AddressingModel) bool {
	return c.m.MemoryPos != 0 && c.m.Addressing == model
}

// isLogicalPointer reports whether a type is a pointer that has no address.
func (c *Checker) isLogicalPointer(typ spirv.Instruction) bool {
	return isPointer(typ) && storageOf(typ) != grammar.StorageClassPhysicalStorageBuffer &&
		(c.addressing(grammar.AddressingModelLogical) || c.addressing(grammar.AddressingModelPhysicalStorageBuffer64))
}

// mayVary reports whether pointers into a storage class may be chosen at run time.
func (c *Checker) mayVary(class grammar.StorageClass) bool {
	return class == grammar.StorageClassStorageBuffer && c.m.Has(grammar.CapabilityVariablePointersStorageBuffer) ||
		class == grammar.StorageClassWorkgroup && c.m.Has(grammar.CapabilityVariablePointers)
}

// needsVariablePointers reports whether a type is a pointer, in a module where
// none may be chosen at run time.
func (c *Checker) needsVariablePointers(typ spirv.Instruction) bool {
	return isPointer(typ) && c.addressing(grammar.AddressingModelLogical) && !c.mayVary(grammar.StorageClassStorageBuffer)
}

var perElementCallback = finding.Rule{
	Name: "per-element-callback", Severity: finding.Error,
	Summary: "OpCooperativeMatrixPerElementOpNV has the wrong matrix or callback.",
	Explanation: `The matrix must be a cooperative matrix of the result type. The callback takes a row and
a column, as 32-bit integers, then a component and any further operands, and returns a component.`,
}

func (p *pass) perElement(in spirv.Instruction) {
	matrix, callback := p.m.Def(in.Type()), p.m.Function(in.ID(4))
	switch {
	case matrix.Pos == 0 || p.m.DefPos(in.ID(4)) == 0:
	case matrix.Op() != grammar.OpTypeCooperativeMatrixKHR || p.mistyped(in.ID(3), in.Type()):
		p.report(&perElementCallback, in.Pos, "the operand %v of %v is not a cooperative matrix of the result type %s",
			in.ID(3), instruction(in), p.typ(in.Type()))
	case callback == nil:
		p.report(&perElementCallback, in.Pos, "the callback %v of %v is not a function", in.ID(4), instruction(in))
	case !p.mapsElements(callback, matrix.ID(2)):
		p.report(&perElementCallback, in.Pos, "%v has the wrong type for the callback of %v", p.function(callback.ID), instruction(in)).
			note("it must take two 32-bit integers and a %[1]s, and return a %[1]s", p.typ(matrix.ID(2)))
	}
}

func (c *Checker) mapsElements(f *spirv.Function, component spirv.ID) bool {
	isIndex := func(typ spirv.ID) bool { n := c.m.Number(typ); return n.Width == 32 && !n.Float }
	signature, ok := c.signature(f)
	return !ok || signature.ID(2) == component && isIndex(signature.ID(3)) && isIndex(signature.ID(4)) && signature.ID(5) == component
}

var lifetimeOperand = finding.Rule{
	Name: "lifetime-operand", Severity: finding.Error,
	Summary: "OpLifetimeStart or OpLifetimeStop has the wrong pointer or size.",
	Explanation: `The pointer must be into Function storage, and the size must be 0 unless the module has
the Addresses capability.`,
}

func (p *pass) lifetime(in spirv.Instruction) {
	pointer, label := in.ID(1), p.label(p.block)
	switch typ := p.m.Def(p.m.TypeOf(pointer)); {
	case p.m.DefPos(pointer) == 0:
	case typ.Op() != grammar.OpTypePointer || storageOf(typ) != grammar.StorageClassFunction:
		p.report(&lifetimeOperand, in.Pos, "%v in block %v needs a Function pointer, but %v %s", in.Op(), label, pointer, p.nature(pointer))
	case in.Word(2) != 0 && !p.m.Has(grammar.CapabilityAddresses):
		p.report(&lifetimeOperand, in.Pos, "%v in block %v gives %v the size %d", in.Op(), label, pointer, in.Word(2)).
			note("without the Addresses capability, the size must be 0")
	}
}
