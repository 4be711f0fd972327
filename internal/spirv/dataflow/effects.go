package dataflow

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// access is what an instruction does with the memory behind an operand.
type access uint8

const (
	reads access = 1 << iota
	writes
	replaces // it writes all that the pointer points to
)

// accessOf returns what an instruction does with an operand, unless it calls a
// function with a body. Of an instruction that it does not know, it assumes much.
func (b *builder) accessOf(in spirv.Instruction, operand spirv.ID) access {
	m, op := b.Module, in.Op()
	if !b.has(operand, isPointer) {
		readsImage := op == grammar.OpImageRead || op == grammar.OpImageSparseRead
		return only(b.has(operand, isImage), only(readsImage, reads)|only(op == grammar.OpImageWrite, writes))
	}
	switch op {
	case grammar.OpLoad, grammar.OpAtomicLoad:
		return reads
	case grammar.OpStore:
		return only(operand == in.Pointer(), writes|replaces)
	case grammar.OpCopyMemory:
		return only(operand == in.Source(), reads) | only(operand == in.Target(), writes|replaces)
	case grammar.OpCopyMemorySized, grammar.OpGroupAsyncCopy, grammar.OpUntypedGroupAsyncCopyKHR:
		return only(operand == in.Source(), reads) | only(operand == max(in.Target(), in.Destination()), writes)
	case grammar.OpPhi, grammar.OpSelect, grammar.OpReturnValue, grammar.OpLifetimeStart, grammar.OpLifetimeStop,
		grammar.OpArrayLength, grammar.OpUntypedArrayLengthKHR, grammar.OpPtrEqual, grammar.OpPtrNotEqual,
		grammar.OpPtrDiff, grammar.OpEmitMeshTasksEXT:
		return 0
	}
	class := op.Class()
	if op.IsVariable() || BaseOf(m, in) != 0 || class == grammar.ClassConversion || class == grammar.ClassComposite {
		return 0
	}
	switch t := m.TypeOf(operand); {
	case t.PointsInto(grammar.StorageClassInput), t.PointsInto(grammar.StorageClassUniformConstant):
		return reads
	case !op.HasResult() && operand == in.Pointer():
		return writes
	case !op.HasResult(), class == grammar.ClassAtomic, op == grammar.OpFunctionCall,
		op == grammar.OpRayQueryProceedKHR, op == grammar.OpReadPipe, op == grammar.OpReservedReadPipe:
		return reads | writes
	}
	return extendedAccess(m, in)
}

func extendedAccess(m *spirv.Module, in spirv.Instruction) access {
	set, number, extended := m.ExtInst(in)
	known := set.Instruction(number)
	switch {
	case !extended, set.IsNonSemantic():
		return reads
	case known == nil:
		return reads | writes
	case strings.HasPrefix(known.Name, "vload"), known.Name == "printf", known.Name == "prefetch":
		return reads
	case strings.HasPrefix(known.Name, "vstore"):
		return writes
	}
	return writes | replaces // the second result of modf, frexp, sincos and the like
}

func only[T access | traits](condition bool, flags T) T {
	if condition {
		return flags
	}
	return 0
}

// callee returns the function of a call whose ports can be matched, or nil.
func (b *builder) callee(in spirv.Instruction) *spirv.Function {
	if in.Op() != grammar.OpFunctionCall {
		return nil
	}
	f := b.Module.Function(in.Callee())
	if f == nil || f.IsDeclaration() || len(f.Parameters) != len(in.Arguments()) {
		return nil
	}
	return f
}

// effects are the module-level variables that a function may touch, and those
// of them that it may write.
type effects struct{ touched, written []variableIndex }

// findEffects marks the variables that a function writes, and lists its own effects.
func (b *builder) findEffects(own *effects, handlers []spirv.Pos) {
	m := b.Module
	for _, pos := range handlers {
		in := m.At(pos)
		if in.Op() == grammar.OpFunction || m.IsDebug(in) {
			continue
		}
		callee := b.callee(in)
		if callee != nil {
			for i, argument := range in.Arguments() {
				b.noteAccess(own, argument, b.accessThrough(callee, i))
			}
			continue
		}
		for _, id := range b.operands(in) {
			if b.has(id, isHandle) {
				b.noteAccess(own, id, b.accessOf(in, id))
			}
		}
	}
}

// accessThrough returns what a function does with the memory behind a parameter.
func (b *builder) accessThrough(f *spirv.Function, parameter int) access {
	id := f.Parameters[parameter]
	if !b.has(id, isHandle) {
		return 0
	}
	v := &b.variables[b.regionOf(id).variable]
	if v.escaped { // and with it the argument
		return 0
	}
	return reads | only(v.written || b.calls.Recursive(f.Index), writes)
}

func (b *builder) noteAccess(own *effects, pointer spirv.ID, a access) {
	if a == 0 {
		return
	}
	index := b.regionOf(pointer).variable
	v := &b.variables[index]
	v.written = v.written || a&writes != 0
	own.touched = append(own.touched, index)
	if a&writes != 0 {
		own.written = append(own.written, index)
		b.variables[b.home(index)].written = true
	}
}

// shareEffects adds to each function's effects those of its callees. If that
// takes too many ports, or goes in a circle, it pools the variables instead.
func (b *builder) shareEffects() {
	for i := range b.variables {
		if v := &b.variables[i]; v.escaped && (v.written || !v.global) {
			b.variables[elsewhere].written = true
		}
	}
	left := b.budget
	for _, f := range b.Order {
		own := &b.effects[f]
		for _, call := range b.calls.Calls(f) {
			callee := b.callee(b.Module.At(call.Pos))
			if callee == nil {
				continue
			}
			theirs := b.effects[callee.Index]
			for _, v := range theirs.touched {
				left.Spend(portCost * len(b.variables[v].cuts))
			}
			if left < 0 || b.calls.Recursive(f) {
				b.pooled, b.Coarse = true, true
				clear(b.effects)
				return
			}
			own.touched, own.written = append(own.touched, theirs.touched...), append(own.written, theirs.written...)
		}
		own.touched, own.written = b.changingGlobals(own.touched), b.changingGlobals(own.written)
	}
}

// portCost weighs a cell that passes through a call against one step of a search.
const portCost = 4

func (b *builder) changingGlobals(list []variableIndex) []variableIndex {
	for i, v := range list {
		list[i] = b.home(v)
	}
	list = slices.DeleteFunc(list, func(v variableIndex) bool { return !b.variables[v].global || !b.variables[v].written })
	slices.Sort(list)
	return slices.Clone(slices.Compact(list))
}
