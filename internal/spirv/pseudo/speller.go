package pseudo

import (
	"strconv"
	"strings"
	"sync"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Speller names the ids of one module and spells their values. Goroutines may share it.
type Speller struct {
	m       *analysis.Module
	names   map[spirv.ID]string // of the ids that are called more than their number
	taken   map[scopedName]bool
	members map[memberKey]string
	globals []*global // by slot

	sketchers sync.Pool
}

// global is how a type, a constant or a variable outside the functions is spelled.
type global struct {
	use      *Expr  // what stands for a constant or a variable
	typeName string // of a type
	sign     Sign   // of a type
	declared bool   // it goes by a name, and so needs a declaration
	volatile bool   // a variable that, or some member of which, may change at any time
}

// NewSpeller returns the Speller of a module. Making it takes one pass over
// what lies outside the functions.
func NewSpeller(m *analysis.Module) *Speller {
	s := &Speller{m: m, globals: make([]*global, m.SlotCount())}
	s.findNames()
	x := &translator{Speller: s}
	x.operand = x.reference
	for span := range m.OutsideFunctions() {
		for in := range m.Instructions(span) {
			if m.DefPos(in.Result()) == in.Pos && !m.IsDebug(in) {
				s.globals[m.Slot(in.Result())] = x.global(in)
			}
		}
	}
	s.findVolatile()
	s.sketchers.New = func() any {
		k := &sketcher{translator: translator{Speller: s}}
		k.operand = k.expand
		return k
	}
	return s
}

func (s *Speller) findVolatile() {
	marked := map[spirv.ID]bool{}
	for id := range s.m.Decorated(grammar.DecorationVolatile) {
		marked[id] = true
	}
	for id, d := range s.m.Decorated(grammar.DecorationBuiltIn) {
		marked[id] = marked[id] || grammar.BuiltIn(d.Value()) == grammar.BuiltInHelperInvocation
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
		prefix = "function_"
	case grammar.OpTypeStruct:
		prefix = "struct_"
	case grammar.OpLoad:
		prefix = s.loadedName(def) + "_"
	}
	name := prefix + strconv.FormatUint(uint64(id), 10)
	if len(s.taken) > 0 && prefix != "_" {
		return s.unused(s.scopeOf(id), name)
	}
	return name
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
	hasExpression := def.Type() != 0 && k.globalOf(id).use == nil && op != grammar.OpPhi &&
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
	if use := x.globalOf(id).use; use != nil {
		return use
	}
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

func (x *translator) global(in spirv.Instruction) *global {
	if in.Type() == 0 {
		return x.globalType(x.m.Type(in.Result()))
	}
	_, named := x.names[in.Result()]
	isScalar := in.Op() == grammar.OpConstant || in.Op() == grammar.OpUndef || in.Op() == grammar.OpConstantNull ||
		in.Op() == grammar.OpConstantTrue || in.Op() == grammar.OpConstantFalse
	isComposite := in.Op() == grammar.OpConstantComposite || in.Op() == grammar.OpConstantCompositeReplicateEXT
	if isScalar || isComposite && !named {
		if e := x.translate(in); e.width <= maxRepeated {
			return &global{use: e}
		}
	}
	return &global{use: x.reference(in.Result()), declared: true}
}

func (s *Speller) globalType(t spirv.Type) *global {
	if !strings.HasPrefix(t.Op().String(), "OpType") {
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
		g.typeName, g.declared = s.Name(t.ID), true
	}
	return g
}

var addressSpaces = map[grammar.StorageClass]string{
	grammar.StorageClassFunction: "", grammar.StorageClassCrossWorkgroup: "global ",
	grammar.StorageClassPhysicalStorageBuffer: "", grammar.StorageClassGeneric: "generic ",
}

// spellType differs from spirv.Type.String in being C: it has pointers, and our names.
func (s *Speller) spellType(t spirv.Type) string {
	switch t.Op() {
	case grammar.OpTypePointer:
		return s.storageWord(t.StorageClass()) + s.Name(t.Pointee()) + "*"
	case grammar.OpTypeUntypedPointerKHR:
		return s.storageWord(t.StorageClass()) + "void*"
	case grammar.OpTypeArray, grammar.OpTypeRuntimeArray:
		element, length := s.Name(t.ElementType()), "["+s.count(t.Length())+"]"
		if i := strings.IndexByte(element, '['); i >= 0 && strings.HasSuffix(element, "]") {
			return element[:i] + length + element[i:] // the outermost length comes first
		}
		return element + length
	case grammar.OpTypeCooperativeMatrixKHR:
		parts := []string{s.Name(t.ComponentType()), s.count(t.Rows()), s.count(t.Columns()), s.count(t.Use())}
		if use, ok := s.m.IntConstant(t.Use()); ok && use <= 2 {
			parts[3] = [...]string{"A", "B", "Accumulator"}[use]
		}
		return "coopmat<" + strings.Join(parts, ", ") + ">"
	}
	return t.String()
}

func (s *Speller) count(id spirv.ID) string {
	if use := s.globalOf(id).use; use != nil {
		return use.String()
	}
	if id == 0 {
		return ""
	}
	return s.Name(id)
}

// storageWord returns the qualifier of a storage class, with a space after it if there is one.
func (s *Speller) storageWord(class grammar.StorageClass) string {
	if word, ok := addressSpaces[class]; ok {
		return word
	}
	switch shader := s.m.IsShader(); {
	case class == grammar.StorageClassWorkgroup && shader:
		return "shared "
	case class == grammar.StorageClassWorkgroup:
		return "local "
	case class == grammar.StorageClassUniformConstant && !shader:
		return "constant "
	case class == grammar.StorageClassUniformConstant:
		return "uniform "
	case class == grammar.StorageClassPushConstant:
		return "push_constant "
	case class == grammar.StorageClassInput:
		return "in "
	case class == grammar.StorageClassOutput:
		return "out "
	case class == grammar.StorageClassStorageBuffer:
		return "buffer "
	}
	return lowerFirst(class.String()) + " "
}
