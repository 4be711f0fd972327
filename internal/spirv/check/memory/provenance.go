package memory

import (
	"cmp"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// provenance is what is known of where a logical pointer may point. Each fact
// only ever grows, and at most twice, so spreading them takes linear time.
type provenance struct {
	buffer     spirv.ID // a StorageBuffer or Workgroup variable that it may point into
	other      spirv.ID // a second one
	varies     bool
	inMatrix   bool
	blockArray bool // it may be an array of blocks as a whole
}

// link says how a pointer passes its provenance to another.
type link struct {
	to      spirv.ID
	indexed bool // by an access chain
	stored  bool // into a variable, which does not vary for holding it
}

// absorb adds what comes along a link, and reports whether that was news.
func (p *provenance) absorb(from provenance, l link) bool {
	before := *p
	for _, buffer := range [...]spirv.ID{from.buffer, from.other} {
		if p.buffer == 0 {
			p.buffer = buffer
		} else if p.other == 0 && buffer != p.buffer {
			p.other = buffer
		}
	}
	p.varies = p.varies || from.varies && !l.stored
	p.inMatrix = p.inMatrix || from.inMatrix
	p.blockArray = p.blockArray || from.blockArray && !l.indexed
	return *p != before
}

// tracer follows the logical pointers of a module. A function's id stands for
// the pointers that it returns.
type tracer struct {
	*rule.Context
	facts      []provenance            // by slot
	links      [][]link                // by slot
	parameters map[spirv.ID][]spirv.ID // by function
	work       []spirv.ID
	uses       []spirv.Use
}

func trace(c *rule.Context) *tracer {
	t := &tracer{
		Context: c, facts: make([]provenance, c.SlotCount()),
		links: make([][]link, c.SlotCount()), parameters: map[spirv.ID][]spirv.ID{},
	}
	var function spirv.ID
	var calls []spirv.Instruction
	for in := range c.Instructions(c.All()) {
		switch in.Op() {
		case grammar.OpFunction:
			function = in.Result()
		case grammar.OpFunctionParameter:
			t.parameters[function] = append(t.parameters[function], in.Result())
		case grammar.OpFunctionCall:
			calls = append(calls, in)
		case grammar.OpReturnValue:
			t.link(in.Value(), link{to: function})
		case grammar.OpStore:
			if t.isTraced(in.Object()) {
				t.link(in.Object(), link{to: origin(c, in.Pointer()).Result(), stored: true})
			}
		}
		if in.Op() != grammar.OpFunction && t.isTraced(in.Result()) {
			t.define(in)
		}
	}
	for _, call := range calls {
		arguments, parameters := call.Arguments(), t.parameters[call.Callee()]
		for i := range min(len(arguments), len(parameters)) {
			t.link(arguments[i], link{to: parameters[i]})
		}
	}
	t.spread()
	return t
}

// of returns the provenance of any id.
func (t *tracer) of(id spirv.ID) provenance {
	if slot := t.Slot(id); slot >= 0 {
		return t.facts[slot]
	}
	return provenance{}
}

func (t *tracer) isTraced(id spirv.ID) bool {
	typ := t.TypeOf(id)
	return typ.IsPointer() && typ.StorageClass() != grammar.StorageClassPhysicalStorageBuffer
}

func (t *tracer) link(from spirv.ID, l link) {
	if t.isTraced(from) && t.Slot(l.to) >= 0 {
		slot := t.Slot(from)
		t.links[slot] = append(t.links[slot], l)
	}
}

// define records what a pointer's own instruction says of it.
func (t *tracer) define(in spirv.Instruction) {
	id, own := in.Result(), provenance{varies: varies(in.Op())}
	switch in.Op() {
	case grammar.OpVariable, grammar.OpUntypedVariableKHR:
		class := in.StorageClass()
		if class == grammar.StorageClassStorageBuffer || class == grammar.StorageClassWorkgroup {
			own.buffer = id
		}
		own.blockArray = isBlockArray(t.Context, t.Type(dataType(t.Context, in)))
		t.link(in.Initializer(), link{to: id, stored: true})
	case grammar.OpSelect, grammar.OpPhi, grammar.OpFunctionCall, grammar.OpLoad, grammar.OpCopyObject:
		t.uses, _ = t.AppendUses(t.uses[:0], in)
		for _, use := range t.uses {
			if in.Op() != grammar.OpFunctionCall || use.ID == in.Callee() {
				t.link(use.ID, link{to: id})
			}
		}
	default:
		t.link(parent(in), link{to: id, indexed: true})
		own.inMatrix = t.meetsMatrix(in)
	}
	if own != (provenance{}) {
		t.facts[t.Slot(id)], t.work = own, append(t.work, id)
	}
}

// meetsMatrix reports whether an access chain starts at, passes or ends at a matrix.
func (t *tracer) meetsMatrix(chain spirv.Instruction) bool {
	typ := t.Type(cmp.Or(chain.BaseType(), t.TypeOf(chain.Base()).Pointee()))
	for _, index := range chain.Indexes() {
		switch typ.Op() {
		case grammar.OpTypeMatrix:
			return true
		case grammar.OpTypeStruct:
			member, _ := t.IntConstant(index)
			typ = typ.Member(int(member))
		default:
			typ = typ.Element()
		}
	}
	return typ.Op() == grammar.OpTypeMatrix
}

func (t *tracer) spread() {
	for ; len(t.work) > 0; t.work = t.work[1:] {
		from := t.Slot(t.work[0])
		for _, l := range t.links[from] {
			if t.facts[t.Slot(l.to)].absorb(t.facts[from], l) {
				t.work = append(t.work, l.to)
			}
		}
	}
}
