package layout

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// judge returns the first breach of the nth member, in the order of offsets, of
// a structure that lies at start. Members inside that member are not looked at.
func (ts *Types) judge(parent *shape, n int, start uint64, r Rules) (Breach, bool) {
	mem := &parent.members[n]
	s := &ts.shapes[mem.shape]
	b := Breach{Member: mem.index, Other: spirv.Whole, Has: mem.offset, Alignment: ts.offsetAlignment(s, mem.form, r)}

	var end, free uint64 // of the member before, without and with its padding
	afterRuntimeArray := false
	if n > 0 && parent.members[n-1].placed {
		previous := &parent.members[n-1]
		before := &ts.shapes[previous.shape]
		end = r.wrap(Add(previous.offset, ts.extent(before, previous.form, r)))
		b.Other, free = previous.index, end
		if before.kind >= array && !r.has(Scalar) {
			free = r.wrap(RoundUp(end, ts.alignment(before, previous.form, r)))
		}
		afterRuntimeArray = before.open && ts.m.Def(before.id).Op() == grammar.OpTypeRuntimeArray
	}

	b.Fits = ts.firstFit(s, mem.form, max(mem.offset, free), start, r)
	switch {
	case !mem.placed:
		b.Problem = NoOffset
	case afterRuntimeArray:
		b.Problem = AfterRuntimeArray
	case mem.offset%b.Alignment != 0:
		b.Problem = Misaligned
	case mem.offset < end:
		b.Problem = Overlaps
	case mem.offset < free:
		b.Problem = InPadding
	case straddling(s, r).has(start + mem.offset):
		b.Problem = Straddles
	default:
		return ts.judgeStrides(mem, r)
	}
	return b, true
}

// judgeBare judges a type that is no member, such as an array behind a pointer.
func (ts *Types) judgeBare(i int32, r Rules) (Breach, bool) {
	return ts.judgeStrides(&member{index: spirv.Whole, shape: i}, r)
}

func (ts *Types) judgeStrides(mem *member, r Rules) (Breach, bool) {
	s := &ts.shapes[mem.shape]
	b := Breach{Member: mem.index, Other: spirv.Whole, Alignment: ts.alignment(s, mem.form, r)}
	if mem.form.stride%b.Alignment != 0 {
		b.Problem, b.Has, b.Fits = MatrixStrideMisaligned, mem.form.stride, RoundUp(mem.form.stride, b.Alignment)
		return b, true
	}
	if s.kind != array {
		return Breach{}, false
	}
	for _, i := range [...]int32{s.oddest, s.tightest} {
		culprit := &ts.shapes[i]
		needed := ts.extent(&ts.shapes[culprit.element], mem.form, r)
		if culprit.hasStride {
			needed = max(needed, 1)
		}
		b.Array, b.Has, b.Fits = culprit.id, culprit.stride, RoundUp(max(culprit.stride, needed), b.Alignment)
		switch {
		case culprit.stride%b.Alignment != 0:
			b.Problem = ArrayStrideMisaligned
			return b, true
		case culprit.stride < needed:
			b.Problem = ArrayStrideTooSmall
			return b, true
		}
	}
	return Breach{}, false
}

func relaxes(s *shape, r Rules) bool { return s.kind == vector && r.has(Relaxed) && !r.has(Scalar) }

func (ts *Types) offsetAlignment(s *shape, form matrixForm, r Rules) uint64 {
	if relaxes(s, r) {
		return s.scalarAlign
	}
	return ts.alignment(s, form, r)
}

// straddling returns the starts at which a vector crosses a boundary that it need not.
func straddling(s *shape, r Rules) phases {
	if !relaxes(s, r) {
		return 0
	}
	return always << (17 - min(s.extent, 16))
}

// firstFit returns the first offset, from a given one on, at which a type may
// lie in a structure that lies at start.
func (ts *Types) firstFit(s *shape, form matrixForm, from, start uint64, r Rules) uint64 {
	offset := RoundUp(from, ts.offsetAlignment(s, form, r))
	if straddling(s, r).has(start + offset) {
		return Add(offset, 16-(start+offset)%16)
	}
	return offset
}
