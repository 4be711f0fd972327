package bef

import "math/bits"

// Evidence says what the file itself shows of the type of an attribute.
type Evidence uint8

// The kinds of evidence, weakest first.
const (
	Unreadable Evidence = iota // there is no value: it is damaged, or nothing fits
	Guessed                    // the likeliest of several readings
	Recovered                  // every redundant field agrees, and the value fills its place
	Declared                   // by the AttributeTypes section
)

func (e Evidence) String() string {
	return [...]string{"unreadable", "guessed", "recovered", "declared"}[e]
}

// An Attribute is a value in the Attributes section. Many kernels may use it.
type Attribute struct {
	Offset   AttributeOffset
	Uses     uint32 // by kernels, counting repeats
	Type     ValueType
	Evidence Evidence

	// Known says that the evidence is weak, but a known kernel has the value and
	// all of that kernel's attributes fit its Form.
	Known bool
	guess ValueType
	size  uint32

	// Span is the value if it is Declared or Recovered. Otherwise it is all the
	// bytes up to the next attribute, padding included.
	Span Span

	Damage *Error // why a value of a declared type is unreadable
	entry  packedSpan
}

// Entry returns where AttributeTypes lists the value. It is empty if it does not.
func (a *Attribute) Entry() Span { return a.entry.unpack() }

// Certain reports whether the value is exactly what was written.
func (a *Attribute) Certain() bool { return a.Evidence >= Recovered || a.Known }

// Value returns an attribute's value, which is of KindNone if it is unreadable
// and only a guess unless the attribute is Certain.
func (f *File) Value(a *Attribute) Value {
	if a.Evidence == Unreadable && !a.Known {
		return Value{Start: a.Span.Start}
	}
	return Value{a.Type, a.Span.Start, f.Bytes(Span{a.Span.Start, a.Span.Start + int(a.size)})}
}

// Guess returns the likeliest reading of an attribute's bytes alone. It is of
// KindNone unless the evidence is Guessed.
func (f *File) Guess(a *Attribute) Value {
	if a.Evidence != Guessed {
		return Value{Start: a.Span.Start}
	}
	slot := f.Bytes(a.Span)
	return Value{a.guess, a.Span.Start, slot[:claimedSize(a.guess, slot)]}
}

// AttributeIndex finds the attribute at an offset. It fails only for an offset
// outside the section, or one that nothing names.
func (f *File) AttributeIndex(offset AttributeOffset) (AttributeIndex, bool) {
	i, ok := f.attributeStarts.rank(offset)
	return AttributeIndex(i), ok
}

// Attribute is like AttributeIndex, but returns the attribute or nil.
func (f *File) Attribute(offset AttributeOffset) *Attribute {
	if i, ok := f.attributeStarts.rank(offset); ok {
		return &f.Attributes[i]
	}
	return nil
}

// readAttributes finds where values start, and then what they are.
func (d *decoder) readAttributes() {
	section := d.payload(SectionAttributes)
	d.attributeStarts = newOffsetSet(section.Len())
	for k := range d.allKernels {
		for _, offset := range k.Attributes().All {
			d.attributeStarts.add(offset)
		}
	}
	d.eachAttributeType(func(offset AttributeOffset, _ ValueType, _ Span) { d.attributeStarts.add(offset) })

	d.Attributes = make([]Attribute, 0, d.attributeStarts.seal())
	for offset := range d.attributeStarts.all {
		start := section.Start + int(offset)
		if n := len(d.Attributes); n > 0 {
			d.Attributes[n-1].Span.End = start
		}
		d.Attributes = append(d.Attributes, Attribute{Offset: offset, Span: Span{start, section.End}})
	}
	c := d.eachAttributeType(d.declareAttribute)
	d.close(&c, SectionAttributeTypes)
	d.readDeclaredValues(section)
	d.countUsesAndInfer(section)
	if d.Section(SectionAttributeTypes) == nil {
		d.fitKnownKernels(section)
	}
}

func (f *File) allKernels(yield func(*Kernel) bool) {
	for i := range f.Functions {
		for k := range f.Functions[i].Kernels {
			if !yield(&f.Functions[i].Kernels[k]) {
				return
			}
		}
	}
}

// eachAttributeType visits the entries of AttributeTypes, and returns the
// cursor that read them.
func (d *decoder) eachAttributeType(visit func(AttributeOffset, ValueType, Span)) cursor {
	if d.Section(SectionAttributeTypes) == nil {
		return cursor{}
	}
	c := d.open(SectionAttributeTypes, FaultTable)
	for range c.count("attribute count", "entries", 2) {
		start := c.at
		offset := AttributeOffset(c.vbr("attribute offset"))
		t := ValueType(c.vbrUpTo(0xFF, "attribute type"))
		if c.err != nil {
			break
		}
		visit(offset, t, c.since(start))
	}
	return c
}

func (d *decoder) declareAttribute(offset AttributeOffset, t ValueType, entry Span) {
	switch a := d.Attribute(offset); {
	case a == nil:
		d.add(violation(FaultAttributeOffset, entry.Start,
			"the AttributeTypes section lists offset %d, but the Attributes section has only %d bytes",
			offset, d.attributeStarts.limit))
	case a.Entry().Len() > 0:
		d.add(violation(FaultAttributeOffset, entry.Start, "the AttributeTypes section lists offset %d twice", offset))
	default:
		a.Type, a.entry = t, pack(entry)
	}
}

// readDeclaredValues gives each value the room up to the next declared one, so
// that values cannot overlap and one stray offset in a kernel spoils none.
func (d *decoder) readDeclaredValues(section Span) {
	for i := range d.Attributes {
		a := &d.Attributes[i]
		if a.Entry().Len() == 0 {
			continue
		}
		room := Span{a.Span.Start, section.End}
		for next := i + 1; next < len(d.Attributes); next++ {
			if d.Attributes[next].Entry().Len() > 0 {
				room.End = d.Attributes[next].Span.Start
				break
			}
		}
		v, err := readValue(a.Type, d.Bytes(room), room.Start, 1)
		a.Damage = err
		if err != nil {
			d.add(err)
			continue
		}
		a.Evidence, a.Span, a.size = Declared, v.Span(), uint32(len(v.Bytes))
	}
}

// countUsesAndInfer works out each undeclared value at its first use, since
// the kernel may hint at the type.
func (d *decoder) countUsesAndInfer(section Span) {
	for k := range d.allKernels {
		for _, offset := range k.Attributes().All {
			a := d.Attribute(offset)
			if a == nil {
				d.DanglingAttributes++
				continue
			}
			a.Uses++
			if a.Uses == 1 && a.Entry().Len() == 0 {
				d.infer(a, d.KernelName(k.Code()), section)
			}
		}
	}
}

// An offsetSet is a bit for each byte of a section. It sorts offsets, drops
// repeats and numbers them, all in constant time for each.
type offsetSet struct {
	limit  int
	words  []uint64
	before []uint32 // how many offsets the earlier words hold
}

func newOffsetSet(limit int) offsetSet {
	return offsetSet{limit: limit, words: make([]uint64, (limit+63)/64)}
}

func (s *offsetSet) add(offset AttributeOffset) {
	if int(offset) < s.limit {
		s.words[offset/64] |= 1 << (offset % 64)
	}
}

// seal ends the adding, and returns how many offsets there are.
func (s *offsetSet) seal() int {
	s.before = make([]uint32, len(s.words))
	n := 0
	for i, word := range s.words {
		s.before[i] = uint32(n)
		n += bits.OnesCount64(word)
	}
	return n
}

// rank returns how many offsets are smaller, and whether this one is in the set.
func (s *offsetSet) rank(offset AttributeOffset) (int, bool) {
	if int(offset) >= s.limit {
		return 0, false
	}
	word, bit := s.words[offset/64], uint64(1)<<(offset%64)
	return int(s.before[offset/64]) + bits.OnesCount64(word&(bit-1)), word&bit != 0
}

func (s *offsetSet) all(yield func(AttributeOffset) bool) {
	for i, word := range s.words {
		for ; word != 0; word &= word - 1 {
			if !yield(AttributeOffset(64*i + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
