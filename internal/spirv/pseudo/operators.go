package pseudo

import (
	"math"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// operator is the spelling of an opcode with one or two operands. A text that
// starts with a letter is a function.
type operator struct {
	text    string
	sign    Sign // as which the operands must read
	negated bool // an unordered comparison is the opposite of an ordered one
}

var operators = [...]operator{
	grammar.OpSNegate: {text: "-"}, grammar.OpFNegate: {text: "-"},
	grammar.OpNot: {text: "~"}, grammar.OpLogicalNot: {text: "!"},

	grammar.OpIAdd: {text: "+"}, grammar.OpFAdd: {text: "+"},
	grammar.OpISub: {text: "-"}, grammar.OpFSub: {text: "-"},
	grammar.OpIMul: {text: "*"}, grammar.OpFMul: {text: "*"},
	grammar.OpVectorTimesScalar: {text: "*"}, grammar.OpMatrixTimesScalar: {text: "*"},
	grammar.OpVectorTimesMatrix: {text: "*"}, grammar.OpMatrixTimesVector: {text: "*"},
	grammar.OpMatrixTimesMatrix: {text: "*"},
	grammar.OpUDiv:              {text: "/", sign: Unsigned}, grammar.OpSDiv: {text: "/", sign: Signed},
	grammar.OpUMod: {text: "%", sign: Unsigned}, grammar.OpSRem: {text: "%", sign: Signed},
	grammar.OpSMod: {text: "smod", sign: Signed},
	grammar.OpFDiv: {text: "/"}, grammar.OpFMod: {text: "mod"}, grammar.OpFRem: {text: "fmod"},

	grammar.OpShiftLeftLogical:     {text: "<<"},
	grammar.OpShiftRightLogical:    {text: ">>", sign: Unsigned},
	grammar.OpShiftRightArithmetic: {text: ">>", sign: Signed},
	grammar.OpBitwiseOr:            {text: "|"}, grammar.OpBitwiseXor: {text: "^"}, grammar.OpBitwiseAnd: {text: "&"},
	grammar.OpLogicalOr: {text: "||"}, grammar.OpLogicalAnd: {text: "&&"},

	grammar.OpLogicalEqual: {text: "=="}, grammar.OpLogicalNotEqual: {text: "!="},
	grammar.OpIEqual: {text: "=="}, grammar.OpINotEqual: {text: "!="},
	grammar.OpPtrEqual: {text: "=="}, grammar.OpPtrNotEqual: {text: "!="},
	grammar.OpULessThan: {text: "<", sign: Unsigned}, grammar.OpULessThanEqual: {text: "<=", sign: Unsigned},
	grammar.OpSLessThan: {text: "<", sign: Signed}, grammar.OpSLessThanEqual: {text: "<=", sign: Signed},
	grammar.OpUGreaterThan: {text: ">", sign: Unsigned}, grammar.OpUGreaterThanEqual: {text: ">=", sign: Unsigned},
	grammar.OpSGreaterThan: {text: ">", sign: Signed}, grammar.OpSGreaterThanEqual: {text: ">=", sign: Signed},

	grammar.OpFOrdEqual: {text: "=="}, grammar.OpFUnordNotEqual: {text: "!="},
	grammar.OpFOrdNotEqual: {text: "islessgreater"}, grammar.OpFUnordEqual: {text: "islessgreater", negated: true},
	grammar.OpFOrdLessThan: {text: "<"}, grammar.OpFUnordGreaterThanEqual: {text: "<", negated: true},
	grammar.OpFOrdGreaterThan: {text: ">"}, grammar.OpFUnordLessThanEqual: {text: ">", negated: true},
	grammar.OpFOrdLessThanEqual: {text: "<="}, grammar.OpFUnordGreaterThan: {text: "<=", negated: true},
	grammar.OpFOrdGreaterThanEqual: {text: ">="}, grammar.OpFUnordLessThan: {text: ">=", negated: true},
}

func (x *translator) operator(in spirv.Instruction, o operator) *Expr {
	const first, second = 3, 4 // words: the grammar has many names for them
	a := x.operandAs(o.sign, in.ID(first))
	if len(in.Words) == second {
		if o.text == "!" {
			return x.not(a)
		}
		a = x.typed(a)
		return x.node(Unary, a.Sign, o.text, a)
	}
	var b *Expr
	var sign Sign
	if o.text == "<<" || o.text == ">>" { // only the left operand gives a shift its type
		a, b = x.typedAs(o.sign, a), x.operand(in.ID(second))
		sign = a.Sign
	} else {
		b = x.operandAs(o.sign, in.ID(second))
		if a.Sign == Either && b.Sign == Either {
			a = x.typedAs(o.sign, a)
		}
		sign = a.Sign.with(b.Sign)
	}
	if x.signOf(in.Type()) == NoSign {
		sign = NoSign
	}
	kind := Binary
	switch {
	case 'a' <= o.text[0] && o.text[0] <= 'z':
		kind = Call
	case o.text == "+" && b.Kind == Integer && b.Sign != Either && a.Sign != Either:
		if n := x.signedValue(b.ID); -math.MaxUint16 <= n && n < 0 {
			return x.node(Binary, a.Sign, "-", a, x.small(uint32(-n)))
		}
	}
	e := x.node(kind, sign, o.text, a, b)
	if o.negated {
		return x.node(Unary, NoSign, "!", e)
	}
	return e
}

// choice spells a selection of one of two values. Between bools it may be && or ||.
func (x *translator) choice(condition, yes, no *Expr, typ spirv.ID) *Expr {
	switch {
	case condition.is(Unary, "!") && no.isLeaf() && condition.Args[0].equal(no):
		return x.node(Binary, NoSign, "||", no, yes)
	case no == falseExpr, no.isLeaf() && condition.equal(no):
		return x.node(Binary, NoSign, "&&", condition, yes)
	case yes == trueExpr, yes.isLeaf() && condition.equal(yes):
		return x.node(Binary, NoSign, "||", condition, no)
	case no == trueExpr:
		return x.node(Binary, NoSign, "||", x.not(condition), yes)
	case yes == falseExpr:
		return x.node(Binary, NoSign, "&&", x.not(condition), no)
	}
	if yes.Sign == Either && no.Sign == Either {
		yes = x.typed(yes)
	}
	if x.signOf(typ) == NoSign {
		return x.node(Choice, NoSign, "", condition, yes, no)
	}
	return x.node(Choice, yes.Sign.with(no.Sign), "", condition, yes, no)
}

// operandAs spells an operand so that it reads with a sign. NoSign asks for nothing.
func (x *translator) operandAs(sign Sign, id spirv.ID) *Expr {
	e := x.operand(id)
	switch {
	case sign == NoSign || e.Sign == sign || e.Sign == Either || e.Sign == NoSign:
		return e
	case e.Kind == Integer && e.ID != 0:
		return x.integer(e.ID, sign)
	}
	return x.node(Construct, sign, x.integerType(x.m.Def(id).Type(), sign), e)
}

// typed gives a literal the type that it has in the module, for where no other operand tells it.
func (x *translator) typed(e *Expr) *Expr { return x.typedAs(NoSign, e) }

func (x *translator) typedAs(sign Sign, e *Expr) *Expr {
	if e.Sign != Either {
		return e
	}
	typ := x.m.TypeOf(e.ID)
	if sign == NoSign {
		sign = x.signOf(typ.ID)
	}
	switch {
	case typ.Width() != 32:
		return x.node(Construct, sign, x.integerType(typ.ID, sign), e)
	case sign == Unsigned:
		return x.leaf(Integer, sign, e.Text+"u", e.ID)
	}
	return x.leaf(Integer, sign, e.Text, e.ID)
}

// integerType names the type that is like another but for its sign.
func (x *translator) integerType(typ spirv.ID, sign Sign) string {
	name := x.Name(typ)
	switch {
	case x.signOf(typ) == sign:
		return name
	case name == "uint":
		return "int"
	case strings.HasPrefix(name, "uint"):
		return name[1:]
	case strings.HasPrefix(name, "int"):
		return "u" + name
	case name[0] == 'u':
		return "i" + name[1:]
	case name[0] == 'i':
		return "u" + name[1:]
	case sign == Signed:
		return "signed"
	}
	return "unsigned"
}

func (x *translator) conversion(in spirv.Instruction) *Expr {
	const operand = 3 // the word: the grammar has many names for it
	from, typ := in.ID(operand), in.Type()
	source, result := NoSign, x.signOf(typ)
	fromType, toType := x.m.TypeOf(from), x.m.Type(typ)
	narrows := scalarWidth(toType) < scalarWidth(fromType)
	switch op := in.Op(); {
	case op == grammar.OpConvertFToS:
		result = Signed
	case op == grammar.OpConvertFToU:
		result = Unsigned
	case op == grammar.OpConvertSToF, op == grammar.OpSConvert && !narrows:
		source = Signed
	case op == grammar.OpConvertUToF, op == grammar.OpUConvert && !narrows:
		source = Unsigned
	case op == grammar.OpFConvert, op == grammar.OpSConvert, op == grammar.OpUConvert:
	case op == grammar.OpBitcast && result != NoSign && x.signOf(fromType.ID) != NoSign &&
		scalarWidth(toType) == scalarWidth(fromType):
	case op == grammar.OpBitcast, op == grammar.OpConvertUToPtr, op == grammar.OpConvertPtrToU,
		op == grammar.OpPtrCastToGeneric, op == grammar.OpGenericCastToPtr:
		return x.node(Construct, result, "bitcast<"+x.Name(typ)+">", x.operand(from))
	default:
		return nil
	}
	name := x.integerType(typ, result)
	if _, ok := x.m.Decoration(in.Result(), grammar.DecorationSaturatedConversion); ok {
		name += "_sat"
	}
	if d, ok := x.m.Decoration(in.Result(), grammar.DecorationFPRoundingMode); ok {
		name += "_" + strings.ToLower(grammar.KindFPRoundingMode.Format(d.Value()))
	}
	return x.node(Construct, result, name, x.operandAs(source, from))
}

func scalarWidth(t spirv.Type) uint32 { return max(t.Width(), t.Element().Width()) }
