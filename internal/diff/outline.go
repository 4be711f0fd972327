// Package diff compares the outlines of two files, and reports what changed.
//
// An outline is a file with its numbering taken out. It is made of items, such
// as functions and types, and an item of lines, such as instructions. A line is
// a hash of what it says, and references to other lines and items. Compare
// pairs the items of two outlines and then the lines of each pair. A reference
// is unchanged if it leads to the partner of what it led to, so that a change
// to a function is not a change to its callers.
package diff

import (
	"encoding/binary"

	"github.com/binspect/binspect/internal/render/doc"
)

// Outline is what is compared of one file.
type Outline struct {
	Source Source

	items []item
	lines []line
	refs  []Ref
}

// Source describes the parts of an outline. It is asked only about those that
// changed, and may be asked from many goroutines.
type Source interface {
	// Totals returns the figures of the whole file.
	Totals() Figures
	// Describe returns an item's name and figures.
	Describe(item int) Side
	// Spell appends a line of an item, given its number there and its offset.
	Spell(t *doc.Text, item, line, offset int)
	// Tree returns the nesting of a function's control flow, in preorder.
	Tree(item int) []Branch
}

// Branch is a row of a function's tree. Rows can be equal if Depth and Kind are.
// Offset is that of the line which starts it.
type Branch struct {
	Depth      int
	Kind, Text string
	Offset     int
}

// Item is a part of a file that can be added, removed or changed.
type Item struct {
	What string // as in "function"; only items of one kind are paired
	// Key is the name that other programs know it by, and Name the one that
	// its author gave it. Either may be empty.
	Key, Name string
	Tier      Tier
	// Value marks an item with no identity beyond what it says, such as a
	// constant. A change to it is a change to the items that use it.
	Value bool
	// Quiet marks an item that is no change when only one file has it.
	Quiet bool
}

// Tier is the part of a report that an item belongs in.
type Tier uint8

// The tiers, in the order of a report.
const (
	Interface   Tier = iota // what the file offers and requires
	Code                    // functions
	Declaration             // what they use
)

type item struct {
	Item
	firstLine int32
	shape     Hash // of its lines, and of how they refer to one another
}

type line struct {
	shape    Hash
	offset   uint32
	firstRef int32
}

// Ref is a reference to an item, or to a line of the same item.
type Ref int32

// ToItem refers to an item by the order of adding. It may be added later.
func ToItem(i int) Ref { return Ref(i) }

// ToLine refers to a line by its number in the item. It may be added later.
func ToLine(i int) Ref { return ^Ref(i) }

func (r Ref) isItem() bool { return r >= 0 }
func (r Ref) line() int    { return int(^r) }

// New returns an outline with room for some items, lines and references.
func New(source Source, items, lines, refs int) *Outline {
	return &Outline{source, make([]item, 0, items), make([]line, 0, lines), make([]Ref, 0, refs)}
}

// AddItem starts an item.
func (o *Outline) AddItem(it Item) {
	o.items = append(o.items, item{Item: it, firstLine: int32(len(o.lines))})
}

// AddLine appends a line to the latest item. The shape stands for all that the
// line says apart from its references.
func (o *Outline) AddLine(offset int, shape Hash, refs ...Ref) {
	it := &o.items[len(o.items)-1]
	kinds := uint64(1) // of the references, as digits in base 3
	for _, r := range refs {
		kinds = 3*kinds + 1
		if !r.isItem() {
			kinds++
			it.shape = it.shape.Add(uint64(r.line()))
		}
	}
	shape = shape.Add(kinds)
	it.shape = it.shape.Add(uint64(shape))
	o.lines = append(o.lines, line{shape, uint32(offset), int32(len(o.refs))})
	o.refs = append(o.refs, refs...)
}

// body is the lines of one item.
type body struct {
	*Outline
	item, first, count int
}

func (o *Outline) body(i int) body {
	first, end := int(o.items[i].firstLine), len(o.lines)
	if i+1 < len(o.items) {
		end = int(o.items[i+1].firstLine)
	}
	return body{o, i, first, end - first}
}

func (b body) shapeOf(line int) Hash { return b.lines[b.first+line].shape }
func (b body) offsetOf(line int) int { return int(b.lines[b.first+line].offset) }
func (b body) refsOf(line int) []Ref { return b.refs[b.firstRef(line):b.firstRef(line+1)] }
func (b body) allRefs() []Ref        { return b.refs[b.firstRef(0):b.firstRef(b.count)] }

func (b body) firstRef(line int) int {
	if b.first+line == len(b.lines) {
		return len(b.refs)
	}
	return int(b.lines[b.first+line].firstRef)
}

func (b body) spell(t *doc.Text, line int) { b.Source.Spell(t, b.item, line, b.offsetOf(line)) }

// Hash stands for a sequence of values, and is 0 for none. Every step is a
// bijection, so sequences that differ in one value never have the same Hash.
type Hash uint64

// Add appends a number to the sequence.
func (h Hash) Add(n uint64) Hash {
	h = ((h + 0x9e3779b97f4a7c15) ^ Hash(n)) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>32) * 0x94d049bb133111eb
	return h ^ h>>29
}

// Flag appends a truth value.
func (h Hash) Flag(set bool) Hash {
	if set {
		return h.Add(1)
	}
	return h.Add(0)
}

// Bytes appends a string of bytes.
func (h Hash) Bytes(b []byte) Hash {
	h = h.Add(uint64(len(b)))
	for ; len(b) >= 8; b = b[8:] {
		h = h.Add(binary.LittleEndian.Uint64(b))
	}
	var last [8]byte
	copy(last[:], b)
	return h.Add(binary.LittleEndian.Uint64(last[:]))
}

// Text appends a string.
func (h Hash) Text(s string) Hash { return h.Bytes([]byte(s)) }
