package pseudo

import (
	"sync"
	"sync/atomic"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Speller names the ids of one module and spells their values. Goroutines may share it.
type Speller struct {
	m        *analysis.Module
	names    map[spirv.ID]string // of the ids that are called more than their number
	taken    map[scopedName]bool
	members  map[spirv.ID][]string // of structures: "" for one without a name
	globals  []global              // the first stands for any other id
	globalAt []int32               // by slot: the place in globals

	debugNames    map[spirv.ID]string // of functions
	functionNames lazy.Value[map[spirv.ID]string]
	valuePlaces   lazy.Value[[]atomic.Int32] // see Builder.places
	sketchers     sync.Pool
	keepers       sync.Pool // of translators that are never reset
}

// NewSpeller returns the Speller of a module. Making it takes one pass over
// what lies outside the functions.
func NewSpeller(m *analysis.Module) *Speller {
	s := &Speller{m: m, members: map[spirv.ID][]string{}}
	s.sketchers.New = func() any {
		k := &sketcher{translator: translator{Speller: s}}
		k.operand = k.expand
		return k
	}
	s.keepers.New = func() any { return s.newTranslator() }
	s.placeGlobals()
	s.findNames()
	s.spellGlobals()
	s.findVolatile()
	return s
}

// Name returns what pseudo-code calls any id, as in "color", "vec3", "set0_binding1" or "_42".
func (s *Speller) Name(id spirv.ID) string {
	if name := s.globalOf(id).typeName; name != "" {
		return name
	}
	if name, ok := s.names[id]; ok {
		return name
	}
	prefix := "_"
	switch def := s.m.Def(id); def.Op() {
	case grammar.OpLabel:
		prefix = "L"
	case grammar.OpFunction:
		if name := s.functionNames.Get(s.nameFunctions)[id]; name != "" {
			return name
		}
		return defaultName(id)
	case grammar.OpTypeStruct:
		prefix = "struct_"
	case grammar.OpLoad:
		prefix = s.loadedName(def) + "_"
	}
	name := withNumber(prefix, id)
	if len(s.taken) > 0 && prefix != "_" {
		return s.unused(s.scopeOf(id), name)
	}
	return name
}

// Find returns the id that has a name, or 0 if none or several do.
func (s *Speller) Find(name string) (found spirv.ID) {
	for in := range s.m.Instructions(s.m.All()) {
		if id := in.Result(); id != 0 && id != found && s.Name(id) == name {
			if found != 0 {
				return 0
			}
			found = id
		}
	}
	return found
}

// Value appends a short expression for a value, as in "x < push.width". It says
// how the value was computed: memory may have changed since. A value that has no
// short expression, such as a phi, is given by name. The cost is constant.
func (s *Speller) Value(t *doc.Text, id spirv.ID) {
	s.sketch(t, func(k *sketcher) *Expr { return k.expand(id) })
}

// Definition is like Value, but spells the instruction that defines the id even
// where Value would give a name. An id that is no value is given by name.
func (s *Speller) Definition(t *doc.Text, id spirv.ID) {
	def := s.m.Def(id)
	if def.Type() == 0 || def.Op().IsVariable() || def.Op().Class() == grammar.ClassFunction && def.Callee() == 0 {
		t.Plain(s.Name(id))
		return
	}
	s.sketch(t, func(k *sketcher) *Expr { return k.translate(def) })
}

// The bounds of a short expression.
const (
	sketchDepth = 6
	sketchSize  = 24 // instructions
	sketchWords = 12 // of one instruction
	sketchWidth = 60
	sketchItems = 8 // of a list that is too long
)

// sketcher spells operands by their definitions, down to some depth.
type sketcher struct {
	translator
	depth, budget int
}

// sketch writes the deepest expression that is short enough.
func (s *Speller) sketch(t *doc.Text, spell func(k *sketcher) *Expr) {
	k := s.sketchers.Get().(*sketcher)
	defer s.sketchers.Put(k)
	var e *Expr
	for depth := sketchDepth; depth > 0 && (e == nil || e.width > sketchWidth); depth-- {
		k.reset()
		k.depth, k.budget = depth, sketchSize
		e = spell(k)
	}
	if len(e.Args) > sketchItems {
		e = k.node(e.Kind, e.Sign, e.Text, append(e.Args[:sketchItems:sketchItems], k.word(prose.Ellipsis))...)
	}
	(&exprWriter{t: t}).expr(e)
}

func (k *sketcher) expand(id spirv.ID) *Expr {
	def := k.m.Def(id)
	op := def.Op()
	hasExpression := def.Type() != 0 && !k.globalOf(id).isValue && op != grammar.OpPhi &&
		op != grammar.OpFunction && op != grammar.OpFunctionParameter && !op.IsVariable()
	// A load and its access chain read as one name, so they do not count as depth.
	step := 1
	if op == grammar.OpLoad || isChain(op) {
		step = 0
	}
	if !hasExpression || len(def.Words) > sketchWords || k.depth < step || k.budget == 0 {
		return k.reference(id)
	}
	k.budget--
	k.depth -= step
	e := k.translate(def)
	k.depth += step
	return e
}

// reference returns what stands for an id where its definition is not spelled out.
func (x *translator) reference(id spirv.ID) *Expr {
	if x.globalOf(id).isValue {
		return x.useOf(id)
	}
	return x.byName(id)
}

func (x *translator) byName(id spirv.ID) *Expr {
	def := x.m.Def(id)
	switch {
	case def.Op() == grammar.OpString:
		return x.quoted(def.ContentsWords())
	case def.Op() == grammar.OpUndef:
		return undefExpr
	case def.Op().IsVariable():
		return x.address(x.leaf(Name, x.signOf(x.stored(def)), x.Name(id), id))
	}
	return x.leaf(Name, x.signOf(def.Type()), x.Name(id), id)
}

// stored returns the type of what a variable holds.
func (s *Speller) stored(variable spirv.Instruction) spirv.ID {
	return max(variable.DataType(), s.m.Type(variable.Type()).Pointee())
}

func (s *Speller) signOf(typ spirv.ID) Sign { return s.globalOf(typ).sign }
