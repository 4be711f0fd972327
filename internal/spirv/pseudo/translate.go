package pseudo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// translator turns one instruction into an expression. Each operand that is not
// a leaf appears in it exactly once, so no work is lost or shown twice.
type translator struct {
	*Speller
	nodes
	// operand spells an id: as a name, or as what defines it.
	operand func(id spirv.ID) *Expr

	scratch []spirv.Use
	open    []spirv.Operand // of the calls that are being spelled, the innermost last
}

// newTranslator returns one that spells operands by reference.
func (s *Speller) newTranslator() *translator {
	x := &translator{Speller: s}
	x.operand = x.reference
	return x
}

func (x *translator) translate(in spirv.Instruction) *Expr {
	if in.Op() == grammar.OpSpecConstantOp && len(in.OpcodeParameters()) > 0 {
		head := []uint32{in.Opcode(), uint32(in.Type()), uint32(in.Result())}
		in.Words = slices.Concat(head, in.OpcodeParameters())
	}
	if x.fits(in) {
		if e := x.special(in); e != nil {
			return e
		}
	}
	return x.call(in)
}

func (x *translator) fits(in spirv.Instruction) bool {
	if _, plain := in.Op().PlainForm(len(in.Words)); plain {
		return true
	}
	var fit spirv.Fit
	x.scratch, fit = x.m.AppendUses(x.scratch[:0], in)
	return fit == spirv.FitExact
}

// special returns nil for an instruction that has no spelling of its own.
func (x *translator) special(in spirv.Instruction) *Expr {
	op, typ := in.Op(), in.Type()
	if int(op) < len(operators) && operators[op].text != "" {
		return x.operator(in, operators[op])
	}
	switch op {
	case grammar.OpConstant, grammar.OpSpecConstant:
		return x.number(in)
	case grammar.OpConstantTrue, grammar.OpSpecConstantTrue:
		return trueExpr
	case grammar.OpConstantFalse, grammar.OpSpecConstantFalse:
		return falseExpr
	case grammar.OpConstantNull:
		return x.null(in)
	case grammar.OpUndef:
		return undefExpr
	case grammar.OpLoad:
		if isPlainAccess(in) {
			return x.pointee(x.operand(in.Pointer()), x.signOf(typ))
		}
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain,
		grammar.OpPtrAccessChain, grammar.OpInBoundsPtrAccessChain:
		return x.chain(in)
	case grammar.OpArrayLength:
		structure := x.m.Type(x.m.TypeOf(in.Structure()).Pointee())
		array, _ := x.part(x.pointee(x.operand(in.Structure()), NoSign), structure, in.ArrayMember())
		return x.node(Call, x.signOf(typ), "arrayLength", array)
	case grammar.OpCopyObject:
		if _, ok := x.m.Decoration(in.Result(), grammar.DecorationNonUniform); ok {
			return x.node(Call, x.signOf(typ), "nonuniformEXT", x.operand(in.Operand()))
		}
		return x.operand(in.Operand())
	case grammar.OpSelect:
		return x.choice(x.operand(in.Condition()), x.operand(in.Object1()), x.operand(in.Object2()), typ)
	case grammar.OpFunctionCall:
		return x.node(Call, x.signOf(typ), x.Name(in.Callee()), x.operands(in.Arguments())...)
	case grammar.OpExtInst:
		return x.extended(in)
	case grammar.OpControlBarrier:
		return x.barrier(in)
	}
	switch op.Class() {
	case grammar.ClassConversion:
		return x.conversion(in)
	case grammar.ClassComposite, grammar.ClassConstantCreation:
		return x.composite(in)
	}
	return nil
}

func (x *translator) operands(ids []spirv.ID) []*Expr {
	list := x.lists.take(len(ids))
	for i, id := range ids {
		list[i] = x.operand(id)
	}
	return list
}

// isPlainAccess reports whether a load or a store has only hints for memory operands.
func isPlainAccess(in spirv.Instruction) bool {
	const hints = grammar.MemoryAccessAligned | grammar.MemoryAccessNontemporal | grammar.MemoryAccessNonPrivatePointer
	return in.MemoryAccess()&^hints == 0
}

func isChain(op grammar.Op) bool {
	return op == grammar.OpAccessChain || op == grammar.OpInBoundsAccessChain ||
		op == grammar.OpPtrAccessChain || op == grammar.OpInBoundsPtrAccessChain
}

// maxIndexes is the specification's limit. A longer path reads as a call, and so does not nest.
const maxIndexes = 255

func (x *translator) chain(in spirv.Instruction) *Expr {
	if len(in.Indexes()) > maxIndexes {
		return nil
	}
	typ := x.m.Type(x.m.TypeOf(in.Base()).Pointee())
	base := x.operand(in.Base())
	place := x.pointee(base, x.signOf(typ.ID))
	if in.Element() != 0 {
		if element := x.index(in.Element()); !element.is(Integer, "0") || len(in.Indexes()) == 0 {
			place = x.node(Index, x.signOf(typ.ID), "", base, element)
		}
	}
	for _, id := range in.Indexes() {
		index := x.index(id)
		if n, ok := x.m.IntConstant(id); ok && n < 1<<31 && index.isLeaf() {
			place, typ = x.part(place, typ, uint32(n))
		} else {
			typ = typ.Element()
			place = x.node(Index, x.signOf(typ.ID), "", place, index)
		}
	}
	return x.address(place)
}

// index spells a constant as signed, which is how an access chain takes it whatever its type.
func (x *translator) index(id spirv.ID) *Expr {
	e := x.operand(id)
	if e.Kind == Integer && e.Sign == Unsigned && e.ID != 0 {
		return x.integer(e.ID, Signed)
	}
	return e
}

const componentNames = "xyzw"

// part returns a member, a component or an element, and its type.
func (x *translator) part(whole *Expr, typ spirv.Type, index uint32) (*Expr, spirv.Type) {
	if typ.Op() == grammar.OpTypeStruct {
		member, name := typ.Member(int(index)), x.memberName(typ.ID, index)
		if whole.Kind == Name && strings.HasPrefix(name, "gl_") && x.isLoneBlock(whole.ID) {
			return x.leaf(Name, x.signOf(member.ID), name, 0), member
		}
		return x.node(Member, x.signOf(member.ID), name, whole), member
	}
	element := typ.Element()
	sign := cmp.Or(whole.Sign, x.signOf(element.ID)) // a component reads as its vector does
	switch {
	case typ.Op() != grammar.OpTypeVector:
	case whole.Kind == Name && x.isWorkItemFunction(whole.ID):
		return x.node(Call, sign, whole.Text, x.small(index)), element
	case index < 4 && typ.ComponentCount() <= 4:
		return x.node(Member, sign, componentNames[index:index+1], whole), element
	}
	return x.node(Index, sign, "", whole, x.small(index)), element
}

// isLoneBlock reports whether a variable is an output block, whose built-in members GLSL names alone.
func (x *translator) isLoneBlock(id spirv.ID) bool {
	def := x.m.Def(id)
	return def.Op().IsVariable() && def.StorageClass() == grammar.StorageClassOutput
}

func (x *translator) isWorkItemFunction(id spirv.ID) bool {
	if !x.globalOf(id).isValue || x.m.IsShader() {
		return false
	}
	_, builtIn := x.m.Decoration(id, grammar.DecorationBuiltIn)
	return builtIn
}

func (x *translator) path(whole *Expr, typ spirv.Type, indexes []uint32) *Expr {
	for _, index := range indexes {
		whole, typ = x.part(whole, typ, index)
	}
	return whole
}
