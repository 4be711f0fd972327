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
		if element := x.operand(in.Element()); !element.is(Integer, "0") || len(in.Indexes()) == 0 {
			place = x.node(Index, x.signOf(typ.ID), "", base, element)
		}
	}
	for _, id := range in.Indexes() {
		index := x.operand(id)
		if n, ok := x.m.IntConstant(id); ok && n < 1<<31 && index.isLeaf() {
			place, typ = x.part(place, typ, uint32(n))
		} else {
			typ = typ.Element()
			place = x.node(Index, x.signOf(typ.ID), "", place, index)
		}
	}
	return x.address(place)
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
	if x.globalOf(id).use == nil || x.m.IsShader() {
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

func (x *translator) composite(in spirv.Instruction) *Expr {
	typ, sign := in.Type(), x.signOf(in.Type())
	if len(in.IndexesLiterals()) > maxIndexes {
		return nil
	}
	switch in.Op() {
	case grammar.OpCompositeConstruct, grammar.OpConstantComposite, grammar.OpSpecConstantComposite:
		parts := in.Constituents()
		if isSplat(x.m.Module, in) {
			parts = parts[:1]
		}
		return x.node(Construct, sign, x.Name(typ), x.operands(parts)...)
	case grammar.OpCompositeExtract:
		return x.path(x.operand(in.Composite()), x.m.TypeOf(in.Composite()), in.IndexesLiterals())
	case grammar.OpVectorExtractDynamic:
		vector := x.operand(in.Vector())
		return x.node(Index, vector.Sign, "", vector, x.operand(in.Index()))
	case grammar.OpCompositeInsert:
		return x.with(x.operand(in.Composite()), x.path(hole, x.m.Type(typ), in.IndexesLiterals()), in.Object())
	case grammar.OpVectorInsertDynamic:
		return x.with(x.operand(in.Vector()), x.node(Index, sign, "", hole, x.operand(in.Index())), in.Component())
	case grammar.OpVectorShuffle:
		return x.shuffle(in)
	case grammar.OpCopyLogical:
		return x.node(Construct, sign, x.Name(typ), x.operand(in.Operand()))
	}
	return nil
}

// isSplat reports whether an instruction makes a vector of one scalar.
func isSplat(m *spirv.Module, in spirv.Instruction) bool {
	parts := in.Constituents()
	return len(parts) > 1 && int(m.Type(in.Type()).ComponentCount()) == len(parts) &&
		!slices.ContainsFunc(parts, func(id spirv.ID) bool { return id != parts[0] })
}

// with spells a copy of a composite in which one part is replaced.
func (x *translator) with(whole, path *Expr, part spirv.ID) *Expr {
	change := x.node(Designator, NoSign, "", path, x.operand(part))
	if whole.is(Call, "with") {
		return x.node(Call, whole.Sign, "with", append(slices.Clip(whole.Args), change)...)
	}
	return x.node(Call, whole.Sign, "with", whole, change)
}

// shuffle spells a swizzle, or a vector of swizzles.
func (x *translator) shuffle(in spirv.Instruction) *Expr {
	ids := [2]spirv.ID{in.Vector1(), in.Vector2()}
	firstCount := x.m.TypeOf(ids[0]).ComponentCount()
	if firstCount > 4 || x.m.TypeOf(ids[1]).ComponentCount() > 4 || len(in.Components()) > 4 {
		return nil
	}
	var sources []int
	var swizzles []string
	for _, component := range in.Components() {
		source := 0
		if component >= firstCount {
			component -= firstCount
			if ids[0] != ids[1] {
				source = 1
			}
		}
		if component >= 4 {
			return nil
		}
		if len(sources) == 0 || sources[len(sources)-1] != source {
			sources, swizzles = append(sources, source), append(swizzles, "")
		}
		swizzles[len(swizzles)-1] += componentNames[component : component+1]
	}
	vectors := x.operands(ids[:])
	var parts []*Expr
	var shown [2]int
	for i, source := range sources {
		shown[source]++
		part := vectors[source]
		if swizzles[i] != componentNames[:x.m.TypeOf(ids[source]).ComponentCount()] {
			part = x.node(Member, part.Sign, swizzles[i], part)
		}
		parts = append(parts, part)
	}
	switch {
	case shown[0] != 1 && !vectors[0].isLeaf(), shown[1] != 1 && !vectors[1].isLeaf() && ids[0] != ids[1]:
		return nil
	case len(parts) == 1:
		return parts[0]
	}
	return x.node(Construct, x.signOf(in.Type()), x.Name(in.Type()), parts...)
}
