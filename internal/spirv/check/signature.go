package check

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// signature returns the OpTypeFunction of a function, if it has one.
func (c *Checker) signature(f *spirv.Function) (def spirv.Instruction, ok bool) {
	def = c.m.Def(f.Type)
	return def, def.Op() == grammar.OpTypeFunction
}

// differ reports whether two types are known to be different. An id that is
// never defined is another rule's fault.
func (c *Checker) differ(a, b spirv.ID) bool {
	return a != b && c.m.DefPos(a) != 0 && c.m.DefPos(b) != 0
}

// mistyped reports whether an id is known not to be a value of a type.
func (c *Checker) mistyped(id, typ spirv.ID) bool {
	def := c.m.Def(id)
	return def.Pos != 0 && (def.Type() == 0 || c.differ(def.Type(), typ))
}

var (
	functionType = finding.Rule{
		Name: "function-type", Severity: finding.Error,
		Summary: "The type operand of an OpFunction is not an OpTypeFunction.",
		Explanation: `OpFunction names two types: first the type that it returns, and last the
OpTypeFunction that also lists its parameters.`,
	}
	functionResultType = finding.Rule{
		Name: "function-result-type", Severity: finding.Error,
		Summary: "A function's result type is not the return type of its OpTypeFunction.",
		Explanation: `The return type is stated twice, and both must be the same id. Two types that are
declared alike are still different types.`,
	}
)

func (p *pass) functionTypes() {
	f := p.f
	switch signature, ok := p.signature(f); {
	case signature.Pos == 0:
	case !ok:
		p.report(&functionType, f.Start, "the type of %v is %s, not an OpTypeFunction", p.function(f.ID), p.typ(f.Type)).about(f.Type)
	case p.differ(f.ResultType, signature.ID(2)):
		p.report(&functionResultType, f.Start, "%v has the result type %s, but its function type %v returns %s",
			p.function(f.ID), p.typ(f.ResultType), f.Type, p.typ(signature.ID(2)))
	}
}

// returnsInDoubt reports whether a function's two return types disagree, so
// that its returns and its callers cannot be blamed for following either.
func (c *Checker) returnsInDoubt(f *spirv.Function) bool {
	signature, ok := c.signature(f)
	return ok && signature.ID(2) != f.ResultType
}

var (
	parameterExcess = finding.Rule{
		Name: "parameter-excess", Severity: finding.Error,
		Summary: "A function has more parameters than its type lists.",
		Explanation: `Each OpFunctionParameter answers to one parameter of the OpTypeFunction. A pass that
adds a parameter must also give the function a new type.`,
	}
	parameterType = finding.Rule{
		Name: "parameter-type", Severity: finding.Error,
		Summary: "A parameter's type is not the one that the function's type lists.",
		Explanation: `Parameters are matched with the OpTypeFunction by position, and their types by id. Two
types that are declared alike are still different types.`,
	}
	parameterLimit = finding.Rule{
		Name: "parameter-limit", Severity: finding.Error,
		Summary:     "A function type has more than 255 parameters.",
		Explanation: `Consumers need accept no more than 255. Pass a structure, or a pointer to one, instead.`,
	}
)

func (p *pass) parameter(in spirv.Instruction) {
	f, index := p.f, p.parameters
	p.parameters++
	signature, ok := p.signature(f)
	switch listed := signature.From(3); {
	case p.lastBlock != spirv.NoBlock:
		p.report(&parameterMisplaced, in.Pos, "the parameter %v comes after the first label of %v", in.Result(), p.function(f.ID)).
			note("move it before block %v", p.label(0))
	case !ok || index > len(listed):
	case index == len(listed):
		p.report(&parameterExcess, in.Pos, "%v has %s, but its type %v lists %d",
			p.function(f.ID), count(len(f.Parameters), "parameter"), f.Type, len(listed)).
			about(in.Result()).note("%v is the first that is too many", in.Result())
	case p.differ(in.Type(), spirv.ID(listed[index])):
		p.report(&parameterType, in.Pos, "the parameter %v of %v has type %s, but the function's type lists %s",
			in.Result(), p.function(f.ID), p.typ(in.Type()), p.typ(spirv.ID(listed[index])))
	}
}

func (p *pass) parameterCount(signature spirv.Instruction) {
	if n := len(signature.From(3)); n > maxParameters {
		p.report(&parameterLimit, signature.Pos, "the function type %v has %d parameters, over the limit of %d", signature.Result(), n, maxParameters)
	}
}

var (
	declarationOrder = finding.Rule{
		Name: "declaration-order", Severity: finding.Error,
		Summary:     "A function without a body follows one that has a body.",
		Explanation: `The layout of a module puts all function declarations before the first definition.`,
	}
	declarationNotImported = finding.Rule{
		Name: "declaration-not-imported", Severity: finding.Error,
		Summary: "A function has no body and is not imported.",
		Explanation: `A function without blocks must come from another module, which a LinkageAttributes
decoration of type Import says. SPIR-V has no forward declarations and needs none: a call may name a
function that is defined later.`,
	}
	definitionImported = finding.Rule{
		Name: "definition-imported", Severity: finding.Error,
		Summary: "A function has a body and is also imported.",
		Explanation: `An imported function gets its body from another module. Remove the body or the
decoration, or make the linkage Export.`,
	}
)

func (p *pass) linkage() {
	f := p.f
	imported := f.Linked && f.Linkage == grammar.LinkageTypeImport
	switch {
	case !f.IsDeclaration():
		if imported {
			p.report(&definitionImported, f.Start, "%v has a body, but its linkage is Import", p.function(f.ID))
		}
	case !imported:
		if p.whole() {
			p.report(&declarationNotImported, f.Start, "%v has no body, and no Import linkage", p.function(f.ID)).
				note("give it a body, or a LinkageAttributes decoration of type Import")
		}
	case p.firstDefinition != nil && p.firstDefinition.Index < f.Index:
		p.report(&declarationOrder, f.Start, "the declaration of %v follows a definition", p.function(f.ID)).
			note("move it before %v, at %#x", p.function(p.firstDefinition.ID), p.firstDefinition.Start.Offset())
	}
}

var (
	returnWithoutValue = finding.Rule{
		Name: "return-without-value", Severity: finding.Error,
		Summary: "OpReturn occurs in a function that returns a value.",
		Explanation: `Such a function returns with OpReturnValue. Where control cannot arrive, as after an
if whose arms both return, use OpUnreachable; where the source gives no value, return an OpUndef.`,
	}
	returnNotValue = finding.Rule{
		Name: "return-not-value", Severity: finding.Error,
		Summary: "The operand of OpReturnValue has no type, or is void.",
		Explanation: `Types and labels are not values, and neither is the result of calling a void function.
A void function returns with OpReturn.`,
	}
	returnType = finding.Rule{
		Name: "return-type", Severity: finding.Error,
		Summary: "A returned value's type is not the function's result type.",
		Explanation: `Nothing is converted implicitly, not even between signed and unsigned integers. Convert
the value before returning it.`,
	}
	returnPointer = finding.Rule{
		Name: "return-pointer", Severity: finding.Error,
		Summary: "A pointer is returned under Logical addressing, without variable pointers.",
		Explanation: `Under Logical addressing it must be plain from the code which variable a pointer
refers to. Inline the function, return the value instead, or declare VariablePointers or
VariablePointersStorageBuffer.`,
	}
)

func (p *pass) returnNothing(in spirv.Instruction) {
	f := p.f
	if result := p.m.Def(f.ResultType); result.Pos != 0 && result.Op() != grammar.OpTypeVoid && !p.returnsInDoubt(f) {
		p.report(&returnWithoutValue, in.Pos, "block %v returns nothing, but %v returns %s", p.label(p.block), p.function(f.ID), p.typ(f.ResultType)).
			note("use OpReturnValue, or OpUnreachable if control cannot get here")
	}
}

func (p *pass) returnValue(in spirv.Instruction) {
	f, label, value := p.f, p.label(p.block), p.m.Def(in.ID(1))
	switch typ := p.m.Def(value.Type()); {
	case value.Pos == 0:
	case value.Type() == 0 || typ.Op() == grammar.OpTypeVoid:
		p.report(&returnNotValue, in.Pos, "block %v returns %v, which %s and so is not a value", label, in.ID(1), p.nature(in.ID(1)))
	case p.differ(value.Type(), f.ResultType) && !p.returnsInDoubt(f):
		p.report(&returnType, in.Pos, "block %v returns %v of type %s, but %v returns %s",
			label, in.ID(1), p.typ(value.Type()), p.function(f.ID), p.typ(f.ResultType))
	case p.needsVariablePointers(typ):
		p.report(&returnPointer, in.Pos, "block %v of %v returns the pointer %v under Logical addressing", label, p.function(f.ID), in.ID(1)).
			note("that needs the capability VariablePointers or VariablePointersStorageBuffer")
	}
}
