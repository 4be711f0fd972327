package pseudo

import (
	"slices"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// global is how a type, a constant or a variable outside the functions is spelled.
type global struct {
	isValue  bool
	use      lazy.Value[*Expr] // of a value: see useOf
	volatile bool              // a variable that, or some member of which, may change at any time

	typeName string
	sign     Sign
	members  []string // of a structure: "" for one without a name
	declared bool     // the type goes by a name
}

func (s *Speller) findGlobals() {
	m := s.m
	isNested := func(id spirv.ID) bool { return m.Def(id).Op() != grammar.OpConstant }
	var values slab[global]
	for span := range m.OutsideFunctions() {
		for in := range m.Instructions(span) {
			id := in.Result()
			switch {
			case m.DefPos(id) != in.Pos || m.IsDebug(in):
			case in.Type() == 0:
				s.globals[m.Slot(id)] = s.globalType(m.Type(id))
			default:
				g := &values.take(1)[0]
				s.globals[m.Slot(id)] = g
				// A library has thousands of constants, so they wait until they are asked for. But
				// those that nest are spelled in order, which leaves no chain or circle to recurse on.
				isFlat := in.Op() == grammar.OpConstantComposite && !slices.ContainsFunc(in.Constituents(), isNested)
				if in.Op() != grammar.OpConstant && !isFlat {
					s.useOf(id)
				}
				g.isValue = true
			}
		}
	}
}

// useOf returns what stands for a constant or a variable: its value if that is short, or else its name.
func (s *Speller) useOf(id spirv.ID) *Expr {
	return s.globalOf(id).use.Get(func() *Expr {
		x := s.keepers.Get().(*translator)
		defer s.keepers.Put(x)
		in, spelled := s.m.Def(id), false
		switch in.Op() {
		case grammar.OpConstant, grammar.OpUndef, grammar.OpConstantNull, grammar.OpConstantTrue, grammar.OpConstantFalse:
			spelled = true
		case grammar.OpConstantComposite, grammar.OpConstantCompositeReplicateEXT:
			const narrowest = len("0, ") // a table that cannot fit is not tried, which spares its elements
			spelled = s.names[id] == "" && len(in.Constituents())*narrowest <= maxRepeated
		}
		if spelled {
			if e := x.translate(in); e.width <= maxRepeated {
				return e
			}
		}
		return x.byName(id)
	})
}

// needsDeclaration reports whether a global goes by a name.
func (s *Speller) needsDeclaration(in spirv.Instruction) bool {
	g := s.globalOf(in.Result())
	return g.declared || g.isValue && (in.Op().IsVariable() || s.useOf(in.Result()).Kind == Name)
}

func (s *Speller) findVolatile() {
	marked := map[spirv.ID]bool{}
	for id := range s.m.Decorated(grammar.DecorationVolatile) {
		marked[id] = true
	}
	for id, d := range s.m.Decorated(grammar.DecorationBuiltIn) {
		switch grammar.BuiltIn(d.Value()) {
		case grammar.BuiltInHelperInvocation, grammar.BuiltInRayTmaxKHR: // a demotion or a reported hit changes them
			marked[id] = true
		}
	}
	for span := range s.m.OutsideFunctions() {
		for in := range s.m.Instructions(span) {
			if g := s.globalOf(in.Result()); in.Op().IsVariable() && g != &noGlobal {
				typ := s.m.Type(s.stored(in))
				g.volatile = marked[in.Result()] || marked[typ.ID] || marked[typ.ElementType()]
			}
		}
	}
}

var noGlobal global

func (s *Speller) globalOf(id spirv.ID) *global {
	if slot := s.m.Slot(id); slot >= 0 && s.globals[slot] != nil {
		return s.globals[slot]
	}
	return &noGlobal
}

func (s *Speller) globalType(t spirv.Type) *global {
	if !t.Op().IsType() {
		return nil
	}
	g := &global{typeName: s.spellType(t), sign: s.signOf(t.ComponentType())}
	if t.IsInt() {
		g.sign = Unsigned
		if t.IsSigned() {
			g.sign = Signed
		}
	}
	if t.Op() == grammar.OpTypeStruct || len(g.typeName) > maxRepeated {
		g.typeName, g.declared, g.members = s.Name(t.ID), true, s.nameMembers(t)
	}
	return g
}
