// Package layout works out where data lies: the alignment and size of types
// under each of Vulkan's rules for blocks, how a block breaks those rules, and
// the locations that a type takes between stages.
//
// A type's parts are declared before it, so every fact is computed in one pass
// in the order of declaration. Nothing recurses, however deep the types nest and
// however often they share a part. Figures that would overflow stop at Huge.
package layout

import (
	"math/bits"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/spare"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Rules is a set of rules for offsets and strides: Std430, Std140 or Scalar,
// which may be joined with the other constants, as in Std140|Relaxed.
type Rules uint8

const (
	// Std140 is Std430 with arrays, structures and matrices aligned to 16 bytes.
	Std140 Rules = 1 << iota
	// Relaxed lets a vector stand at any multiple of its component's size, so
	// long as it crosses no more 16-byte boundaries than it must.
	Relaxed
	// Scalar aligns everything to its widest scalar. It overrides the two above.
	Scalar
	// Lenient overlooks what spirv-val does. It ends a structure with the member
	// that is declared last, keeps only 32 bits of an extent, and seeks straddling
	// vectors only along the innermost of nested arrays.
	Lenient

	// Std430 aligns a vector to its size, three components counting as four, and
	// anything else to its most aligned part.
	Std430 Rules = 0
)

func (r Rules) has(flag Rules) bool { return r&flag != 0 }

func (r Rules) wrap(extent uint64) uint64 {
	if r.has(Lenient) {
		return uint64(uint32(extent))
	}
	return extent
}

// String returns a name such as "std430" or "relaxed std140".
func (r Rules) String() string {
	if r.has(Scalar) {
		return "scalar"
	}
	name := "std430"
	if r.has(Std140) {
		name = "std140"
	}
	if r.has(Relaxed) {
		return "relaxed " + name
	}
	return name
}

// Length returns the value of the constant that gives an array its length. An
// array whose length is not known is taken to have one element, and no extent.
// Module.IntConstant is such a function.
type Length func(constant spirv.ID) (n uint64, known bool)

// Types holds the layout of a module's types. Any goroutine may use it.
type Types struct {
	m      *spirv.Module
	length Length
	index  []int32 // into shapes, by the slot of an id
	shapes []shape // the first stands for whatever is no type

	sizes  [2 * Lenient]lazy.Value[[]uint64] // by rules, then like shapes
	broken [2 * Lenient]lazy.Value[[]phases]
}

var spareShapes spare.Pool[shape]

// New measures all the types of a module.
func New(m *spirv.Module, length Length) *Types {
	ts := &Types{m: m, length: length, index: m.NumbersBySlot()}
	ts.shapes = spareShapes.Make(m.Loans, 1+m.TypeCount())[:1]
	ts.shapes[0] = shape{scalarAlign: 1, baseAlign: 1, count: 1}
	for in := range m.Declarations(m.Preamble()) {
		t := m.Type(0)
		if in.Op() == grammar.OpTypeForwardPointer {
			t = m.Type(in.PointerType())
		} else if in.Op().Class() == grammar.ClassTypeDeclaration {
			t = m.Type(in.Result())
		}
		// A pointer has no parts, so it is measured where it is first announced.
		if ready := t.Pos == in.Pos || t.IsPointer(); ready && ts.indexOf(t.ID) == 0 {
			ts.shapes = append(ts.shapes, ts.measure(t))
			ts.index[m.Slot(t.ID)] = int32(len(ts.shapes) - 1)
		}
	}
	return ts
}

func (ts *Types) indexOf(id spirv.ID) int32 { return ts.index[ts.m.AnySlot(id)] }

func (ts *Types) shapeOf(id spirv.ID) *shape { return &ts.shapes[ts.indexOf(id)] }

// Alignment returns the number of which a type's offset must be a multiple. A
// matrix counts as column-major, unless it lies in a structure that says otherwise.
func (ts *Types) Alignment(id spirv.ID, r Rules) uint64 {
	return ts.alignment(ts.shapeOf(id), matrixForm{}, r)
}

// Extent returns the bytes from a type's start to the end of its last scalar,
// where its own Offset and stride decorations put that.
func (ts *Types) Extent(id spirv.ID) uint64 { return ts.extent(ts.shapeOf(id), matrixForm{}, Std430) }

// Innermost returns what is left of a type when all arrays around it are removed.
func (ts *Types) Innermost(id spirv.ID) spirv.Type {
	if s := ts.shapeOf(id); s.kind == array {
		return ts.m.Type(ts.shapes[s.leaf].id)
	}
	return ts.m.Type(id)
}

// Locations returns how many locations a type takes in a stage's interface.
func (ts *Types) Locations(id spirv.ID) uint64 { return ts.shapeOf(id).locations }

// Components returns how many 32-bit components a scalar, a vector or a pointer
// takes, or each element of an array of them. Past 4 they run on into the next
// location. Other types fill whole locations, and give 0.
func (ts *Types) Components(id spirv.ID) uint64 { return ts.shapeOf(id).components }

// Huge stands for every size or count that is as large or larger.
const Huge = 1 << 62

// Add returns the sum of two sizes, or Huge.
func Add(a, b uint64) uint64 { return min(min(a, Huge)+min(b, Huge), Huge) }

// Multiply returns the product of two sizes, or Huge.
func Multiply(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return min(low, Huge)
	}
	return Huge
}

// RoundUp returns the first multiple of an alignment that is at least n, or Huge.
func RoundUp(n, alignment uint64) uint64 {
	if alignment == 0 || n%alignment == 0 {
		return n
	}
	return Add(n, alignment-n%alignment)
}
