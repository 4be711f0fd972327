package pseudo

import (
	"math"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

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
		return x.with(x.operand(in.Composite()), x.path(hole, x.m.Type(typ), in.IndexesLiterals()), in.Object(), sign)
	case grammar.OpVectorInsertDynamic:
		return x.with(x.operand(in.Vector()), x.node(Index, sign, "", hole, x.operand(in.Index())), in.Component(), sign)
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
func (x *translator) with(whole, path *Expr, part spirv.ID, sign Sign) *Expr {
	if whole != undefExpr {
		sign = whole.Sign
	}
	change := x.node(Designator, NoSign, "", path, x.operand(part))
	if whole.is(Call, "with") {
		return x.node(Call, sign, "with", append(slices.Clip(whole.Args), change)...)
	}
	return x.node(Call, sign, "with", whole, change)
}

const undefinedComponent = math.MaxUint32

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
		if component == undefinedComponent && len(swizzles) > 0 {
			swizzles[len(swizzles)-1] += "_"
			continue
		}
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
