package bef

import "encoding/binary"

// The pseudo kernel defines a function's arguments. It has these in its record.
const (
	PseudoCode     KernelCode     = 0xABABABAB
	PseudoLocation LocationOffset = 0xCDCDCDCD
)

const wordSize = 4

// The words that start a kernel record.
const (
	wordCode = iota
	wordLocation
	wordArguments
	wordAttributes
	wordFunctions
	wordResults
	headerWords
)

// KernelHeaderSize covers a record's code, its location, and its counts of
// arguments, attributes, functions and results.
const KernelHeaderSize = headerWords * wordSize

// unreadRecord stands in for a damaged one: no name, no location, empty lists.
var unreadRecord = []byte{0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, KernelHeaderSize - 1: 0}

// A Kernel is an entry of a function's kernel table, and a view of its record.
// It is kept small, since it is most of the model.
type Kernel struct {
	Offset      KernelOffset
	NumOperands uint32
	Stream      uint32

	names uint32 // one more than the position of its list in File.attributeNames, or 0

	data   *[]byte    // the file, or unreadRecord
	record packedSpan // zero if it is damaged

	entry     uint32
	entrySize uint8
	form      uint8 // in a stripped file, one more than the position of the form that it fits, or 0
}

// Entry returns where Offset, NumOperands and Stream are.
func (k *Kernel) Entry() Span { return between(k.entry, k.entry+uint32(k.entrySize)) }

// Damaged reports whether the record could not be read. Its lists are then empty.
func (k *Kernel) Damaged() bool { return k.record.start == 0 }

// Record returns where the record is: nowhere if it is damaged.
func (k *Kernel) Record() Span { return k.record.unpack() }

func (k *Kernel) word(i int) int {
	at := int(k.record.start) + i*wordSize
	return int(binary.LittleEndian.Uint32((*k.data)[at : at+wordSize]))
}

// Code returns which kernel this is a use of.
func (k *Kernel) Code() KernelCode { return KernelCode(k.word(wordCode)) }

// Location returns where the kernel's location is.
func (k *Kernel) Location() LocationOffset { return LocationOffset(k.word(wordLocation)) }

// UsedByCounts returns the length of each result's used-by list.
func (k *Kernel) UsedByCounts() Words[uint32] {
	return wordsOf[uint32](k, headerWords, k.word(wordResults))
}

// counts returns the four counts of the header, with a single bounds check.
func (k *Kernel) counts() (arguments, attributes, functions, results int) {
	at := int(k.record.start)
	header := (*[KernelHeaderSize]byte)((*k.data)[at : at+KernelHeaderSize])
	return u32(header[:], wordArguments*wordSize), u32(header[:], wordAttributes*wordSize),
		u32(header[:], wordFunctions*wordSize), u32(header[:], wordResults*wordSize)
}

// Arguments returns the registers that the kernel reads.
func (k *Kernel) Arguments() Words[RegisterIndex] {
	arguments, _, _, results := k.counts()
	return wordsOf[RegisterIndex](k, headerWords+results, arguments)
}

// Attributes returns where the kernel's attribute values are.
func (k *Kernel) Attributes() Words[AttributeOffset] {
	arguments, attributes, _, results := k.counts()
	return wordsOf[AttributeOffset](k, headerWords+results+arguments, attributes)
}

// Functions returns the functions that the kernel refers to, then its regions.
func (k *Kernel) Functions() Words[FunctionIndex] {
	arguments, attributes, functions, results := k.counts()
	return wordsOf[FunctionIndex](k, headerWords+results+arguments+attributes, functions)
}

// Results returns the registers that the kernel defines.
func (k *Kernel) Results() Words[RegisterIndex] {
	first, results := k.results()
	return wordsOf[RegisterIndex](k, first, results)
}

// results returns the first word and the length of the list of results.
func (k *Kernel) results() (first, n int) {
	arguments, attributes, functions, results := k.counts()
	return headerWords + results + arguments + attributes + functions, results
}

// UsedBy yields the position of each result with its stored used-by list.
func (k *Kernel) UsedBy(yield func(int, Words[KernelIndex]) bool) {
	first, n := k.results()
	next := first + n
	for i := range n {
		users := k.word(headerWords + i)
		if !yield(i, wordsOf[KernelIndex](k, next, users)) {
			return
		}
		next += users
	}
}

// readRecord finds the kernel's record in the data of the file, and returns how
// many bytes that took reading.
func (k *Kernel) readRecord(c *cursor, data *[]byte, start int, index KernelIndex) int {
	if k.Offset%wordSize != 0 {
		c.kind = FaultAlignment
		c.fail(k.Entry().Start,
			"kernel %d is at offset %d, which breaks the 4-byte alignment of kernel records", index, k.Offset)
		return 0
	}
	c.kind = FaultKernelRecord
	if start+KernelHeaderSize > len(c.data) {
		c.runOut(k.Entry().Start,
			"kernel %d is at offset %d, which leaves no room for its record in %s", index, k.Offset, c.place)
		return 0
	}
	rest, room := Kernel{data: data, record: packedSpan{start: uint32(start)}}, (len(c.data)-start)/wordSize
	first, results := rest.results()
	words, read := first+results, KernelHeaderSize
	if words <= room {
		for i := range results {
			words += rest.word(headerWords + i)
		}
		read += results * wordSize
	}
	if words > room {
		c.runOut(start, "the counts in the record of kernel %d call for %d words, but %s ends after %d",
			index, words, c.place, room)
		return read
	}
	k.data, k.record = data, pack(Span{start, start + words*wordSize})
	return words * wordSize
}

// Words is a view of a list of 32-bit values in a kernel record.
type Words[T ~uint32] struct {
	bytes []byte
	start int
}

func wordsOf[T ~uint32](k *Kernel, first, n int) Words[T] {
	start := int(k.record.start) + first*wordSize
	return Words[T]{(*k.data)[start : start+n*wordSize], start}
}

// Len returns the number of values.
func (w Words[T]) Len() int { return len(w.bytes) / wordSize }

// At returns one value.
func (w Words[T]) At(i int) T { return T(binary.LittleEndian.Uint32(w.bytes[i*wordSize:])) }

// FileOffset returns where one value is.
func (w Words[T]) FileOffset(i int) int { return w.start + i*wordSize }

// Span returns where the list is.
func (w Words[T]) Span() Span { return Span{w.start, w.start + len(w.bytes)} }

// All yields each value with its position.
func (w Words[T]) All(yield func(int, T) bool) {
	for i := range w.Len() {
		if !yield(i, w.At(i)) {
			return
		}
	}
}

// AppendTo appends the values to a slice.
func (w Words[T]) AppendTo(dst []T) []T {
	for i := range w.Len() {
		dst = append(dst, w.At(i))
	}
	return dst
}
