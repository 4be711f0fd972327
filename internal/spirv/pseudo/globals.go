package pseudo

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// global is how a type, a constant or a variable outside the functions is spelled.
type global struct {
	pos      spirv.Pos
	isValue  bool
	volatile bool // a variable that, or some member of which, may change at any time
	declared bool // the type goes by a name
	sign     Sign

	use      lazy.Value[*Expr] // of a value: see useOf
	typeName string
}

// placeGlobals makes room for the types, constants and variables.
func (s *Speller) placeGlobals() {
	var definitions []spirv.Pos
	m, slots := s.m, 0
	for span := range m.OutsideFunctions() {
		for in := range m.Instructions(span) {
			if id := in.Result(); m.DefPos(id) == in.Pos && !m.IsDebug(in) && (in.Type() != 0 || in.Op().IsType()) {
				definitions, slots = append(definitions, in.Pos), max(slots, m.Slot(id)+1)
			}
		}
	}
	s.globals, s.globalAt = make([]global, 1+len(definitions)), make([]int32, slots)
	for i, pos := range definitions {
		s.globalAt[m.Slot(m.At(pos).Result())] = int32(i + 1)
		s.globals[i+1].pos = pos
	}
}

func (s *Speller) spellGlobals() {
	m := s.m
	isNested := func(id spirv.ID) bool { return m.Def(id).Op() != grammar.OpConstant }
	for i := 1; i < len(s.globals); i++ {
		g := &s.globals[i]
		in := m.At(g.pos)
		if in.Type() == 0 {
			s.spellGlobalType(g, m.Type(in.Result()))
			continue
		}
		// A library has thousands of constants, so they wait until they are asked for. But
		// those that nest are spelled in order, which leaves no chain or circle to recurse on.
		isFlat := in.Op() == grammar.OpConstantComposite && !slices.ContainsFunc(in.Constituents(), isNested)
		if in.Op() != grammar.OpConstant && !isFlat {
			s.useOf(in.Result())
		}
		g.isValue = true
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
	for i := 1; i < len(s.globals) && len(marked) > 0; i++ {
		if in := s.m.At(s.globals[i].pos); in.Op().IsVariable() {
			typ := s.m.Type(s.stored(in))
			s.globals[i].volatile = marked[in.Result()] || marked[typ.ID] || marked[typ.ElementType()]
		}
	}
}

// placeOf returns an id's place in globals, or 0.
func (s *Speller) placeOf(id spirv.ID) int32 {
	if slot := s.m.Slot(id); uint(slot) < uint(len(s.globalAt)) {
		return s.globalAt[slot]
	}
	return 0
}

func (s *Speller) globalOf(id spirv.ID) *global { return &s.globals[s.placeOf(id)] }

func (s *Speller) spellGlobalType(g *global, t spirv.Type) {
	name, sign := s.spellType(t), s.signOf(t.ComponentType())
	if t.IsInt() {
		sign = Unsigned
		if t.IsSigned() {
			sign = Signed
		}
	}
	if t.Op() == grammar.OpTypeStruct || len(name) > maxRepeated {
		name, g.declared = s.Name(t.ID), true
		if members := s.nameMembers(t); cmp.Or(members...) != "" {
			s.members[t.ID] = members
		}
	}
	g.typeName, g.sign = name, sign
}
