package calls

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnCode(call, grammar.OpFunctionCall) }

var (
	callNotFunction = rule.Declare(rule.Calls, finding.Rule{
		Name: "call-not-function", Severity: finding.Error,
		Summary:     "The callee of an OpFunctionCall is not a function.",
		Explanation: `Calls are direct: the callee is the result id of an OpFunction, never a value or a type.`,
	})
	callResultType = rule.Declare(rule.Calls, finding.Rule{
		Name: "call-result-type", Severity: finding.Error,
		Summary: "A call's result type is not the one that the callee returns.",
		Explanation: `The two must be the same id, even if the result is not used. A call of a void function
has the result type void.`,
	})
	callArgumentCount = rule.Declare(rule.Calls, finding.Rule{
		Name: "call-argument-count", Severity: finding.Error,
		Summary: "A call has more or fewer arguments than the callee has parameters.",
		Explanation: `There are no default or variable arguments. A pass that changes a function's parameters
must change all its calls.`,
	})
	callArgumentType = rule.Declare(rule.Calls, finding.Rule{
		Name: "call-argument-type", Severity: finding.Error,
		Summary: "An argument's type is not that of its parameter.",
		Explanation: `Types are compared by id, so pointers into different storage classes differ, as do two
structures that are declared alike. Code from an HLSL front end may break this rule until "spirv-opt
--legalize-hlsl" has run.`,
	})
)

func call(c *rule.Context, in spirv.Instruction) {
	id, callee := in.Result(), c.Function(in.Callee())
	if callee == nil {
		if def := c.Def(in.Callee()); def.Pos != 0 {
			c.Report(callNotFunction, in.Pos, id, in.Callee()).
				Say("the call %v names %v, which is an %v and not a function", id, in.Callee(), def.Op())
		}
		return
	}
	if c.Differ(in.Type(), callee.ResultType) && !returnsInDoubt(c, callee) {
		c.Report(callResultType, in.Pos, id, callee.ID).Say("the call %v has type %v, but %v returns %v",
			id, c.TypeName(in.Type()), c.FunctionName(callee.ID), c.TypeName(callee.ResultType))
	} else {
		pointerResult(c, in)
	}
	if signature, ok := signatureOf(c, callee); ok {
		arguments(c, in, signature.ParameterTypes())
	}
}

func arguments(c *rule.Context, in spirv.Instruction, parameters []spirv.ID) {
	id, callee, passed := in.Result(), in.Callee(), in.Arguments()
	if len(passed) != len(parameters) {
		c.Report(callArgumentCount, in.Pos, id, callee).Say("the call %v passes %s, but %v takes %d",
			id, prose.Count(len(passed), "argument"), c.FunctionName(callee), len(parameters))
		return
	}
	for i, argument := range passed {
		typ := c.Type(parameters[i])
		if c.Mistyped(argument, typ.ID) && !legalizes(c, c.TypeOf(argument), typ) {
			c.Report(callArgumentType, in.Pos, id, argument, callee).
				Say("argument %d of the call %v is %v, which %v, but %v takes %v",
					i+1, id, argument, c.Nature(argument), c.FunctionName(callee), c.TypeName(typ.ID))
		} else if isLogicalPointer(c, typ) {
			pointerArgument(c, in, c.Def(argument), typ.StorageClass())
		}
	}
}

var (
	callPointerResult = rule.Declare(rule.Calls, finding.Rule{
		Name: "call-pointer-result", Severity: finding.Error,
		Summary: "A call yields a logical pointer that may not be returned.",
		Explanation: `Without physical addressing, a function may return only a StorageBuffer pointer, given
VariablePointersStorageBuffer, or a Workgroup pointer, given VariablePointers. Inline the function,
or return the value instead.`,
	})
	callPointerStorage = rule.Declare(rule.Calls, finding.Rule{
		Name: "call-pointer-storage", Severity: finding.Error,
		Summary: "A logical pointer argument is of a storage class that may not be passed.",
		Explanation: `Without physical addressing, an argument may point into UniformConstant, Function,
Private, Workgroup, AtomicCounter, TileImageEXT or ShaderRecordBufferKHR storage and, given variable
pointers, into StorageBuffer. Copy anything else into a Function variable, or inline the callee.`,
	})
	callPointerSource = rule.Declare(rule.Calls, finding.Rule{
		Name: "call-pointer-source", Severity: finding.Error,
		Summary: "A logical pointer argument is not itself a variable or a parameter.",
		Explanation: `Without physical addressing, a pointer to part of a variable cannot be passed. Copy the
part into a Function variable, pass that, and copy it back. UniformConstant pointers are exempt, as
are StorageBuffer and Workgroup pointers given the matching variable-pointers capability.`,
	})
)

func pointerResult(c *rule.Context, in spirv.Instruction) {
	if typ := c.Type(in.Type()); isLogicalPointer(c, typ) && !c.MayVary(typ.StorageClass()) {
		c.Report(callPointerResult, in.Pos, in.Result(), in.Callee()).
			Say("the call %v of %v yields a %v pointer under %v addressing",
				in.Result(), c.FunctionName(in.Callee()), typ.StorageClass(), c.Addressing).
			Note("only StorageBuffer and Workgroup pointers may be returned, " +
				"given a variable-pointers capability for them")
	}
}

func pointerArgument(c *rule.Context, in, argument spirv.Instruction, class grammar.StorageClass) {
	const copyIt = "copy the value into a Function variable, and pass that"
	id, pointer := in.Result(), argument.Result()
	switch {
	case argument.Pos == 0 || class == grammar.StorageClassUniformConstant || c.MayVary(class):
	case !mayBePassed(class):
		fault := c.Report(callPointerStorage, in.Pos, id, pointer, in.Callee()).
			Say("the call %v passes the %v pointer %v to %v", id, class, pointer, c.FunctionName(in.Callee()))
		if class == grammar.StorageClassStorageBuffer {
			fault.Note("that needs the capability VariablePointersStorageBuffer")
		} else {
			fault.Note(copyIt)
		}
	case !argument.Op().IsVariable() && argument.Op() != grammar.OpFunctionParameter:
		c.Report(callPointerSource, in.Pos, id, pointer).
			Say("the call %v passes the pointer %v, which is an %v and not a variable or a parameter",
				id, pointer, argument.Op()).
			Note(copyIt)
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

// isLogicalPointer reports whether a type is a pointer that has no address, and
// is held to the rules for those.
func isLogicalPointer(c *rule.Context, typ spirv.Type) bool {
	return typ.IsPointer() && !c.Options.RelaxLogicalPointer &&
		typ.StorageClass() != grammar.StorageClassPhysicalStorageBuffer &&
		(c.Addresses(grammar.AddressingModelLogical) || c.Addresses(grammar.AddressingModelPhysicalStorageBuffer64))
}
