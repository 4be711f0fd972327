package layout

import (
	"math/bits"

	"github.com/binspect/binspect/internal/spirv"
)

// Problem is a way to break the rules.
type Problem uint8

// The problems, and what Breach.Has is for each.
const (
	NoOffset               Problem = iota
	Misaligned                     // the offset
	Straddles                      // the offset of a vector that crosses a 16-byte boundary
	Overlaps                       // the offset, which is inside Breach.Other
	InPadding                      // the offset, which is in the padding that ends Breach.Other
	AfterRuntimeArray              // the offset, which is past the start of Breach.Other
	MatrixStrideMisaligned         // the stride
	ArrayStrideMisaligned          // the stride of Breach.Array
	ArrayStrideTooSmall            // the stride of Breach.Array, or 0 if it has none
)

// Breach is a member that breaks the rules.
type Breach struct {
	Problem   Problem
	Block     spirv.ID     // the first of the types asked about that holds the member
	Struct    spirv.ID     // Block, or a structure inside it
	Member    spirv.Member // Whole if Block is no structure, and is itself at fault
	Other     spirv.Member // the member that lies before it
	Array     spirv.ID
	Has       uint64 // the offset within Struct, or the stride
	Fits      uint64 // the nearest larger one that would do
	Alignment uint64 // what the rules ask of it
}

// phases is a set of offsets modulo 16. Whether a vector straddles depends on
// where the structure around it starts, and on nothing more than this of it.
type phases uint16

const always = ^phases(0)

func (p phases) has(offset uint64) bool { return p>>(offset%16)&1 != 0 }

// after moves each phase on by an offset, and before moves it back.
func (p phases) after(offset uint64) phases {
	return phases(bits.RotateLeft16(uint16(p), int(offset%16)))
}
func (p phases) before(offset uint64) phases { return p.after(16 - offset%16) }

// Meets reports whether a type, and all that it holds, follows some rules.
// Pointers are not followed.
func (ts *Types) Meets(id spirv.ID, r Rules) bool {
	i := ts.indexOf(id)
	_, breached := ts.judgeBare(i, r)
	return !breached && !ts.brokenAt(r)[i].has(0)
}

// brokenAt returns, for each shape, the starts at which a member inside it breaks the rules.
func (ts *Types) brokenAt(r Rules) []phases {
	return ts.broken[r].Get(func() []phases {
		broken := make([]phases, len(ts.shapes))
		for i := range ts.shapes {
			s := &ts.shapes[i]
			if s.kind == array && broken[s.element] != 0 {
				for n := range ts.distinctElements(s, r) {
					broken[i] |= broken[s.element].before(n * s.stride)
				}
			}
			for n, mem := range s.members {
				if _, breached := ts.judge(s, n, 0, r); breached {
					broken[i] = always
				}
				broken[i] |= (broken[mem.shape] | straddling(&ts.shapes[mem.shape], r)).before(mem.offset)
			}
		}
		return broken
	})
}

// distinctElements returns how many of an array's elements can differ in phase.
func (ts *Types) distinctElements(s *shape, r Rules) uint64 {
	if r.has(Lenient) && ts.shapes[s.element].kind == array {
		return 1
	}
	return min(s.count, 16)
}

// Breaches returns how some types break the rules, with at most one breach for
// each member, however many of the types hold it.
func (ts *Types) Breaches(r Rules, blocks ...spirv.ID) []Breach {
	type visit struct {
		shape int32
		start uint64
	}
	var breaches []Breach
	broken := ts.brokenAt(r)
	visited, reported := map[int32]phases{}, map[*member]bool{}
	for _, block := range blocks {
		if b, breached := ts.judgeBare(ts.indexOf(block), r); breached {
			b.Block, b.Struct = block, block
			breaches = append(breaches, b)
		}
		for queue := []visit{{ts.indexOf(block), 0}}; len(queue) > 0; queue = queue[1:] {
			at, s := queue[0], &ts.shapes[queue[0].shape]
			if !broken[at.shape].has(at.start) || visited[at.shape].has(at.start) {
				continue
			}
			visited[at.shape] |= phases(1).after(at.start)
			if s.kind == array {
				for n := range ts.distinctElements(s, r) {
					queue = append(queue, visit{s.element, at.start + n*s.stride})
				}
			}
			for n := range s.members {
				mem := &s.members[n]
				b, breached := ts.judge(s, n, at.start, r)
				if breached && !reported[mem] {
					b.Block, b.Struct, reported[mem] = block, s.id, true
					breaches = append(breaches, b)
				}
				start := at.start + mem.offset
				if b.Problem == Misaligned { // which would make straddlers of vectors that are not at fault
					start = at.start + b.Fits
				}
				queue = append(queue, visit{mem.shape, start})
			}
		}
	}
	return breaches
}
