package layout

import "github.com/binspect/binspect/internal/spirv"

// Size returns the bytes that a type takes if it is packed by some rules,
// whatever offsets and strides it declares. That is how to estimate memory that
// has no explicit layout. A bool takes 4 bytes, a runtime array and an opaque
// type none, and arrays and structures include the padding at their end.
func (ts *Types) Size(id spirv.ID, r Rules) uint64 {
	return ts.sizes[r].Get(func() []uint64 { return ts.packAll(r) })[ts.indexOf(id)]
}

func (ts *Types) packAll(r Rules) []uint64 {
	sizes := make([]uint64, len(ts.shapes))
	for i := range ts.shapes {
		s := &ts.shapes[i]
		alignment := ts.alignment(s, matrixForm{}, r)
		switch {
		case s.kind == structure:
			sizes[i] = RoundUp(ts.packMembers(s, sizes, r), alignment)
		case s.kind == array && ts.m.Def(s.id).Length() == 0: // a runtime array
		case s.kind == array || s.kind == matrix:
			sizes[i] = Multiply(s.count, RoundUp(sizes[s.element], alignment))
		default:
			sizes[i] = s.extent
		}
	}
	return sizes
}

// packMembers returns where a structure's last member would end.
func (ts *Types) packMembers(s *shape, sizes []uint64, r Rules) (end uint64) {
	declared := make([]int32, len(s.members))
	for _, mem := range s.members {
		declared[mem.index] = mem.shape
	}
	for _, i := range declared {
		end = Add(ts.firstFit(&ts.shapes[i], matrixForm{}, end, 0, r), sizes[i])
	}
	return end
}
