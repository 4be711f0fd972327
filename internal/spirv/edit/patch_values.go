package edit

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// HasNull reports whether OpConstantNull may have a type.
func (p *Patch) HasNull(typ spirv.ID) bool {
	has, known := p.nullable[typ]
	if !known {
		has = p.m.hasNull(typ)
		p.nullable[typ] = has
	}
	return has
}

// hasStandIn reports whether code may use a value of a type that comes from nowhere.
func (p *Patch) hasStandIn(typ spirv.ID) bool {
	if t := p.Type(typ); t.IsPointer() {
		return p.Has(grammar.CapabilityAddresses) || t.PointsInto(grammar.StorageClassPhysicalStorageBuffer)
	}
	return p.HasNull(typ)
}

// Zero returns a type's null constant or, if it has none, an undefined value.
func (p *Patch) Zero(typ spirv.ID) spirv.ID {
	if p.zeros[typ] == 0 {
		op := grammar.OpUndef
		if p.HasNull(typ) {
			op = grammar.OpConstantNull
		}
		p.zeros[typ] = p.Declare(Instruction(op, typ, 0))
	}
	return p.zeros[typ]
}

// Declare returns the id of a type or constant, which it declares unless the
// module has it. The instruction comes with 0 as its result.
func (p *Patch) Declare(want Code) spirv.ID {
	for in := range p.Instructions(p.Preamble()) {
		if !p.removed[in.Pos] && want.declaresSame(in) {
			return in.Result()
		}
	}
	for in := range p.declared.All() {
		if want.declaresSame(in) {
			return in.Result()
		}
	}
	id := p.m.NewID()
	want[grammar.Op(want[0]).ResultWord()] = uint32(id)
	p.declared = append(p.declared, want...)
	return id
}

// declaresSame reports whether two instructions differ only in their result.
func (c Code) declaresSame(in spirv.Instruction) bool {
	result := in.Op().ResultWord()
	return in.Words[0] == c[0] && slices.Equal(in.Words[:result], c[:result]) &&
		slices.Equal(in.Words[result+1:], c[result+1:])
}

// Localize puts a new variable of a function in the place of a typed pointer.
func (p *Patch) Localize(f *spirv.Function, pointer spirv.ID) {
	const class = spirv.ID(grammar.StorageClassFunction)
	typ := p.Declare(Instruction(grammar.OpTypePointer, 0, class, p.TypeOf(pointer).Pointee()))
	variable, top := p.m.NewID(), p.At(f.Blocks[0].Start).End()
	p.inserted[top] = append(p.inserted[top], Instruction(grammar.OpVariable, typ, variable, class)...)
	p.Substitute(pointer, variable)
}
