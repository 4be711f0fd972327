package debuginfo

import (
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// kind is a set of the things that an operand can name.
type kind uint64

const (
	text kind = 1 << iota
	constant
	intConstant
	wideConstant // an integer of 32 or 64 bits
	number       // a 32-bit unsigned constant
	wideSpecConstant
	specNumber
	anyConstant
	integer // any value of a scalar integer type
	void
	variable
	parameter
	function

	none
	unit
	source
	basicType
	vectorType
	functionType
	compositeType
	otherType
	member
	inheritance
	templateParameter
	debugFunction
	declaration
	block
	inlinedAt
	localVariable
	globalVariable
	operation
	expression

	kernel
	argumentInfo

	anyType = basicType | vectorType | functionType | compositeType | member | inheritance | otherType
	scope   = unit | debugFunction | block | compositeType
)

// debugKinds gives the kind of each debug instruction that can be an operand.
var debugKinds = [...]kind{
	grammar.DebugInfoNone: none, grammar.DebugCompilationUnit: unit, grammar.DebugSource: source,
	grammar.DebugTypeBasic: basicType, grammar.DebugTypeVector: vectorType, grammar.DebugTypeFunction: functionType,
	grammar.DebugTypeComposite: compositeType, grammar.DebugTypeMember: member,
	grammar.DebugTypeInheritance: inheritance,
	grammar.DebugTypePointer:     otherType, grammar.DebugTypeQualifier: otherType, grammar.DebugTypeArray: otherType,
	grammar.DebugTypedef: otherType, grammar.DebugTypeEnum: otherType, grammar.DebugTypePtrToMember: otherType,
	grammar.DebugTypeTemplate: otherType, grammar.DebugTypeMatrix: otherType, grammar.DebugTypeVectorIdEXT: otherType,
	grammar.DebugTypeCooperativeMatrixKHR:      otherType,
	grammar.DebugTypeTemplateParameter:         templateParameter,
	grammar.DebugTypeTemplateTemplateParameter: templateParameter,
	grammar.DebugFunction:                      debugFunction, grammar.DebugFunctionDeclaration: declaration,
	grammar.DebugLexicalBlock: block, grammar.DebugInlinedAt: inlinedAt,
	grammar.DebugLocalVariable: localVariable, grammar.DebugGlobalVariable: globalVariable,
	grammar.DebugOperation: operation, grammar.DebugExpression: expression,
}

// kindOf returns all that an operand of some instruction can pass for.
func kindOf(c *rule.Context, user, def spirv.Instruction) kind {
	var k kind
	switch op := def.Op(); op {
	case grammar.OpString:
		return text
	case grammar.OpTypeVoid:
		return void
	case grammar.OpFunction:
		return function
	case grammar.OpVariable, grammar.OpUntypedVariableKHR:
		return variable
	case grammar.OpFunctionParameter:
		k = parameter
	case grammar.OpExtInst, grammar.OpExtInstWithForwardRefsKHR:
		switch set, n := c.ExtSet(def.Set()), def.Number(); {
		case set.IsDebugInfo() && set != grammar.ExtDebugInfo && n < uint32(len(debugKinds)):
			return debugKinds[n]
		case set != grammar.ExtClspvReflection || def.Set() != user.Set():
		case n == reflectKernel:
			return kernel
		case n == reflectArgumentInfo:
			return argumentInfo
		}
	}
	return k | kindOfValue(c, def)
}

func kindOfValue(c *rule.Context, def spirv.Instruction) (k kind) {
	op, typ := def.Op(), c.Type(def.Type())
	if op.IsConstant() {
		k |= anyConstant
	}
	if op == grammar.OpConstant {
		k |= constant
	}
	if !typ.IsInt() {
		return k
	}
	k |= integer
	wide, unsigned := wideConstant, number
	switch {
	case op == grammar.OpConstant:
		k |= intConstant
	case op.IsSpecConstant():
		wide, unsigned = wideSpecConstant, specNumber
	default:
		return k
	}
	width := typ.Width()
	if width == 32 || width == 64 {
		k |= wide
	}
	if width == 32 && !typ.IsSigned() {
		k |= unsigned
	}
	return k
}

// kindNames has the unions before their parts.
var kindNames = []struct {
	kind kind
	name string
}{
	{anyType, "a debug type"},
	{scope, "a DebugCompilationUnit, DebugFunction, DebugLexicalBlock or DebugTypeComposite"},
	{text, "an OpString"}, {constant, "an OpConstant"}, {intConstant, "an integer OpConstant"},
	{wideConstant, "an integer OpConstant of 32 or 64 bits"}, {number, "a 32-bit unsigned OpConstant"},
	{wideSpecConstant | specNumber, "a specialization constant of such a type"},
	{anyConstant, "a constant"}, {integer, "a scalar integer"}, {void, "OpTypeVoid"},
	{variable, "an OpVariable"}, {parameter, "an OpFunctionParameter"}, {function, "an OpFunction"},
	{unit, "a DebugCompilationUnit"}, {source, "a DebugSource"}, {basicType, "a DebugTypeBasic"},
	{vectorType, "a DebugTypeVector"}, {functionType, "a DebugTypeFunction"}, {compositeType, "a DebugTypeComposite"},
	{member, "a DebugTypeMember"}, {inheritance, "a DebugTypeInheritance"}, {templateParameter, "a template parameter"},
	{debugFunction, "a DebugFunction"}, {declaration, "a DebugFunctionDeclaration"}, {inlinedAt, "a DebugInlinedAt"},
	{localVariable, "a DebugLocalVariable"}, {globalVariable, "a DebugGlobalVariable"},
	{operation, "a DebugOperation"}, {expression, "a DebugExpression"}, {none, "DebugInfoNone"},
	{kernel, "a Kernel of the same import"}, {argumentInfo, "an ArgumentInfo of the same import"},
}

func (k kind) String() string {
	var names []string
	for _, known := range kindNames {
		isUnion := known.kind == anyType || known.kind == scope
		if k&known.kind == known.kind || !isUnion && k&known.kind != 0 {
			names, k = append(names, known.name), k&^known.kind
		}
	}
	return prose.Series(names, "or")
}
