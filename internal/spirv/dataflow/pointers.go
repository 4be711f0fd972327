package dataflow

import (
	"github.com/binspect/binspect/internal/graph"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// region is where a pointer points: into some scalars of a variable, or if it
// is exact to all of those. An image counts as a pointer to its texels.
type region struct {
	variable variableIndex
	exact    bool
	from, to int64
}

func (g *Graph) regionOf(pointer spirv.ID) region {
	if n := g.Node(pointer); n != graph.None {
		return g.regions[g.regionAt[n]]
	}
	return region{}
}

func (b *builder) setRegion(pointer spirv.ID, r region) {
	b.regionAt[b.Node(pointer)], b.regions = int32(len(b.regions)), append(b.regions, r)
}

// BaseOf returns the pointer from which an instruction derives its own, or 0.
func BaseOf(m *spirv.Module, in spirv.Instruction) spirv.ID {
	base := in.Base()
	switch in.Op() {
	case grammar.OpCopyObject, grammar.OpBitcast:
		base = in.Operand()
	case grammar.OpPtrCastToGeneric, grammar.OpGenericCastToPtr, grammar.OpGenericCastToPtrExplicit:
		base = in.Pointer()
	case grammar.OpImageTexelPointer, grammar.OpUntypedImageTexelPointerEXT:
		base = in.Image()
	}
	if base == 0 || traitsOfType(m, in.Type()) == 0 {
		return 0
	}
	return base
}

// findRegions works out where a function's pointers point. A pointer that is
// chosen among several, or kept in a local variable, is taken to point into the
// same variable as the first of them. Where that proves wrong, all escape.
func (b *builder) findRegions(handlers []spirv.Pos) {
	m := b.Module
	for _, pos := range handlers {
		in := m.At(pos)
		if m.DefPos(in.Result()) == pos {
			b.findRegion(in)
		}
		if in.Op() == grammar.OpStore && b.has(in.Object(), isHandle) {
			holder := &b.variables[b.regionOf(in.Pointer()).variable]
			if holder.held == elsewhere && !holder.global && !holder.parameter {
				holder.held = b.regionOf(in.Object()).variable
			}
		}
	}
	for _, pos := range handlers {
		b.findEscapes(m.At(pos))
	}
}

func (b *builder) findRegion(in spirv.Instruction) {
	m, op := b.Module, in.Op()
	if op.IsVariable() {
		b.declareVariable(in)
		return
	}
	if !b.has(in.Result(), isHandle) {
		return
	}
	if op == grammar.OpFunctionParameter {
		t := m.Type(in.Type())
		v := b.declare(in.Result(), in.Pos, b.sizeOf(t.Pointee()))
		v.parameter = true
		v.shared = !t.PointsInto(grammar.StorageClassFunction) && !t.PointsInto(grammar.StorageClassPrivate)
		return
	}
	r := b.regionOf(BaseOf(m, in))
	switch op {
	case grammar.OpCopyObject:
	case grammar.OpAccessChain, grammar.OpInBoundsAccessChain:
		r = b.narrow(r, m.Type(m.TypeOf(in.Base()).Pointee()), in.Indexes())
	case grammar.OpLoad:
		holder := b.regionOf(in.Pointer()).variable
		if b.has(in.Result(), isPointer) || b.variables[holder].held != elsewhere {
			holder = b.variables[holder].held
		}
		r = b.within(holder)
	case grammar.OpSelect:
		r = b.within(b.regionOf(in.Object1()).variable)
	case grammar.OpPhi:
		for value := range in.PhiPairs() {
			if r.variable == elsewhere {
				r = b.within(b.regionOf(value).variable)
			}
		}
	default:
		r = b.within(r.variable)
	}
	b.setRegion(in.Result(), r)
	b.cut(r)
}

// within returns the region of a pointer to somewhere in a variable.
func (b *builder) within(v variableIndex) region {
	r := b.whole(v)
	r.exact = false
	return r
}

// narrow follows indexes for as long as they are constant.
func (b *builder) narrow(r region, t spirv.Type, indexes []spirv.ID) region {
	for _, id := range indexes {
		index, constant := b.Module.IntConstant(id)
		if !r.exact || !constant {
			r.exact = false
			break
		}
		part, offset := t.Element(), int64(0)
		if members := t.MemberTypes(); index < uint64(len(members)) && b.budget.Spend(int(index)/16) {
			part = t.Member(int(index))
			for _, member := range members[:index] {
				offset += b.sizeOf(member)
			}
		} else {
			size := b.sizeOf(part.ID)
			offset = int64(min(index, uint64((r.to-r.from)/size))) * size
		}
		from, to := r.from+offset, r.from+offset+b.sizeOf(part.ID)
		if !part.Defined() || to > r.to {
			r.exact = false
			break
		}
		r.from, r.to, t = from, to, part
	}
	return r
}

func (b *builder) findEscapes(in spirv.Instruction) {
	m := b.Module
	// mustBe lets a pointer's variable escape unless it is the one that was assumed.
	mustBe := func(assumed variableIndex, pointer spirv.ID) {
		actual, op := b.regionOf(pointer).variable, m.Def(pointer).Op()
		isNothing := op == grammar.OpConstantNull || op == grammar.OpUndef
		if actual != assumed && !isNothing && b.has(pointer, isHandle) {
			b.escape(actual)
			b.escape(assumed)
		}
	}
	switch in.Op() {
	case grammar.OpStore:
		mustBe(b.variables[b.regionOf(in.Pointer()).variable].held, in.Object())
	case grammar.OpCopyMemory, grammar.OpCopyMemorySized:
		b.escape(b.variables[b.regionOf(in.Source()).variable].held)
		b.escape(b.variables[b.regionOf(in.Target()).variable].held)
	case grammar.OpFunctionCall:
		callee := b.callee(in)
		for i, argument := range in.Arguments() {
			v := b.regionOf(argument).variable
			b.escape(b.variables[v].held)
			if callee != nil && b.variables[b.regionOf(callee.Parameters[i]).variable].escaped {
				b.escape(v)
			}
		}
	case grammar.OpPhi, grammar.OpSelect, grammar.OpBitcast, grammar.OpConvertPtrToU, grammar.OpReturnValue,
		grammar.OpCompositeConstruct, grammar.OpCompositeInsert:
		for _, id := range b.operands(in) {
			mustBe(b.regionOf(in.Result()).variable, id)
		}
	}
}

func (b *builder) escape(v variableIndex) {
	for ; v != elsewhere && !b.variables[v].escaped; v = b.variables[v].held {
		b.variables[v].escaped = true
	}
}
