// Package specialize works out the values of a module's constants as a driver
// does when it builds a pipeline: each specialization constant has its default
// or the value that was set for it, and the expressions over them are folded.
package specialize

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Constants are the values of a module's constants. They may be read from many
// goroutines.
type Constants struct {
	// Parameters are the constants that have a SpecId, by that and then by id.
	Parameters []Parameter

	m *spirv.Module
	// specialized has the places of the specialization constants in values, whose
	// first is the zero Value. Ordinary constants are read from the module when asked for.
	specialized map[spirv.ID]int32
	values      []Value
	sizeBuiltIn spirv.ID                         // the constant that is decorated WorkgroupSize
	sizeModes   map[spirv.ID]spirv.ExecutionMode // by function, which many entry points may share
	partsLeft   int                              // of maxParts
}

// Parameter is a constant that the application can set.
type Parameter struct {
	ID             spirv.ID
	SpecID         uint32
	Default, Value Value
	Set            bool // a Setting gave the Value
}

// Defaults evaluates a module with every specialization constant at its default.
func Defaults(m *spirv.Module) *Constants { return evaluate(m, nil) }

var (
	spareValues     spare.Pool[Value]
	spareParameters spare.Pool[Parameter]
)

// evaluate goes through the declarations in order. An operand that is declared
// later is then unknown, so nothing recurses and no cycle can form.
func evaluate(m *spirv.Module, set map[uint32]uint64) *Constants {
	var declarations []spirv.Pos
	scalars := 0
	for in := range m.Instructions(m.Preamble()) {
		switch in.Op() {
		case grammar.OpSpecConstant, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse:
			scalars++
			fallthrough
		case grammar.OpSpecConstantComposite, grammar.OpSpecConstantCompositeReplicateEXT, grammar.OpSpecConstantOp:
			declarations = append(declarations, in.Pos)
		}
	}
	c := &Constants{
		Parameters: spareParameters.Make(m.Loans, scalars)[:0], m: m, partsLeft: maxParts,
		specialized: make(map[spirv.ID]int32, len(declarations)),
		values:      spareValues.Make(m.Loans, 1+len(declarations))[:1],
	}
	for _, pos := range declarations {
		if in := m.At(pos); m.DefPos(in.Result()) == pos {
			c.values = append(c.values, c.evaluateOne(in, set))
			c.specialized[in.Result()] = int32(len(c.values) - 1)
		}
	}
	slices.SortFunc(c.Parameters, func(a, b Parameter) int {
		return cmp.Or(cmp.Compare(a.SpecID, b.SpecID), cmp.Compare(a.ID, b.ID))
	})
	c.findWorkgroupSizes()
	return c
}

func (c *Constants) evaluateOne(in spirv.Instruction, set map[uint32]uint64) Value {
	switch in.Op() {
	case grammar.OpSpecConstantOp:
		return c.fold(in)
	case grammar.OpSpecConstantComposite, grammar.OpSpecConstantCompositeReplicateEXT:
		v := c.declared(in)
		for _, part := range v.constituents {
			v.SpecIDs = Union(v.SpecIDs, c.values[c.specialized[part]].SpecIDs)
		}
		return v
	}
	return c.parameter(in, set)
}

func (c *Constants) parameter(in spirv.Instruction, set map[uint32]uint64) Value {
	v := c.declared(in)
	d, ok := c.m.Decoration(in.Result(), grammar.DecorationSpecId)
	if !ok {
		return v
	}
	v.SpecIDs, v.IsParameter = []uint32{d.Value()}, true
	p := Parameter{ID: in.Result(), SpecID: d.Value(), Default: v, Value: v}
	if bits, ok := set[p.SpecID]; ok {
		p.Value, p.Set = v.withBits(bits), true
	}
	c.Parameters = append(c.Parameters, p)
	return p.Value
}

// Value returns the value of an id. It is not Known if the id is no constant, or
// if its value is undefined or comes from an operation that is not folded.
func (c *Constants) Value(id spirv.ID) Value {
	switch in := c.m.Def(id); in.Op() {
	case grammar.OpConstant, grammar.OpConstantTrue, grammar.OpConstantFalse, grammar.OpConstantNull,
		grammar.OpConstantComposite, grammar.OpConstantCompositeReplicateEXT:
		return c.declared(in)
	}
	if i, ok := c.specialized[id]; ok {
		return c.values[i]
	}
	return Value{Type: c.m.TypeOf(id)}
}

// Uint returns the value of an integer that is not negative, such as a length.
func (c *Constants) Uint(id spirv.ID) (uint64, bool) { return c.Value(id).Uint() }

// declared reads a constant as it is written.
func (c *Constants) declared(in spirv.Instruction) Value {
	v := Value{Type: c.m.Type(in.Type())}
	switch in.Op() {
	case grammar.OpConstantTrue, grammar.OpSpecConstantTrue:
		return v.withBits(1)
	case grammar.OpConstantFalse, grammar.OpSpecConstantFalse:
		return v.withBits(0)
	case grammar.OpConstant, grammar.OpSpecConstant:
		return v.withBits(spirv.LiteralBits(in.Literal()))
	case grammar.OpConstantNull:
		v.null = true
		return v.withBits(0)
	case grammar.OpConstantCompositeReplicateEXT, grammar.OpSpecConstantCompositeReplicateEXT:
		v.constituents, v.replicated = []spirv.ID{in.Value()}, true
	default:
		v.constituents = in.Constituents()
	}
	return v
}

// Part returns a component, a column, an element or a member of a composite.
func (c *Constants) Part(v Value, i uint32) Value {
	typ := v.Type.Element()
	if v.Type.Op() == grammar.OpTypeStruct {
		typ = v.Type.Member(int(i))
	}
	switch {
	case v.null:
		return Value{Type: typ, SpecIDs: v.SpecIDs, null: true}.withBits(0)
	case v.replicated:
		return c.Value(v.constituents[0])
	case uint64(i) < uint64(len(v.constituents)):
		return c.Value(v.constituents[i])
	case uint64(i) < uint64(len(v.parts)):
		return v.parts[i]
	}
	return Value{Type: typ, SpecIDs: v.SpecIDs}
}
