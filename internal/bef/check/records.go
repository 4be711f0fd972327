package check

import (
	"encoding/binary"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
)

var kernelRecord = catalog.Add(aboutBodies, finding.Rule{
	Name:     "kernel-record",
	Severity: finding.Error,
	Summary:  "A kernel record is not where, or not as long as, the file says.",
	Explanation: `The kernel table gives the offset of each record, and the counts in the record
give its length. TFRT checks neither, and takes whatever words it finds for
registers, attributes and kernels. The rest of the function is not checked.`,
})

const wordSize = 4

// The words of a kernel record that count something.
const (
	argumentCount = 2 + iota
	attributeCount
	functionCount
	resultCount
	usedByCounts // one for each result
)

// startOf returns where the kernel table puts a record.
func (b *body) startOf(k bef.KernelIndex) int { return b.fn.RecordStart(&b.fn.Kernels[k]) }

// endFor returns where the writer would have ended a record: at the next one,
// the next body or the end of the section.
func (b *body) endFor(k bef.KernelIndex) int {
	section := b.file.Section(bef.SectionFunctions).Payload
	switch next := b.file.Function(b.fn.Index + 1); {
	case int(k)+1 < len(b.fn.Kernels):
		return min(b.startOf(k+1), section.End)
	case next != nil:
		return min(section.Start+int(next.Offset), section.End)
	default:
		return section.End
	}
}

// recordsOverlap reports whether a record runs into the next of its function.
func (b *body) recordsOverlap() bool {
	for k := range bef.KernelIndex(len(b.fn.Kernels) - 1) {
		if record, next := b.fn.Kernels[k].Record(), b.startOf(k+1); record.Start < next && next < record.End {
			return true
		}
	}
	return false
}

// blameRecordBounds looks for the first record that does not end where the next one
// starts. That alone is legal, but in a function that has faults it is their
// likely cause, and replaces them. It reports whether it found one.
func (b *body) blameRecordBounds() bool {
	kernels, next := b.fn.Kernels, b.fn.Spans.Padding().End
	for k := range bef.KernelIndex(len(kernels)) {
		switch record := kernels[k].Record(); {
		case b.startOf(k) != next:
			offsetIsRight := record.End == b.endFor(k) || b.endFor(k)-next < bef.KernelHeaderSize
			if k > 0 && offsetIsRight {
				return b.blameCounts(k - 1)
			}
			b.faults = nil
			b.on(k, kernelRecord, kernels[k].Entry().Start,
				"the kernel table puts kernel %d at offset %d, where no record starts", k, kernels[k].Offset).
				note("it should be %d, where the records before it end", next-b.fn.Spans.Padding().End)
			return true
		case kernels[k].Damaged() || int(k) == len(kernels)-1 && record.End != b.endFor(k):
			return b.blameCounts(k)
		default:
			next = record.End
		}
	}
	return false
}

// blameCounts reports a record whose counts do not add up to the room that it has.
func (b *body) blameCounts(k bef.KernelIndex) bool {
	kernel, room := &b.fn.Kernels[k], bef.Span{Start: b.startOf(k), End: b.endFor(k)}
	// A count that is too low shows in the kernel's own lists, or loses a result.
	shows := func(f Fault) bool { return f.Kernel == k || f.Rule == registerUndefined }
	holdsRecord := room.Len() >= bef.KernelHeaderSize && room.Len()%wordSize == 0
	harmlessGap := !kernel.Damaged() && kernel.Record().End < room.End && !slices.ContainsFunc(b.faults, shows)
	explained := k == 0 && len(b.faults) > 0 && b.faults[0].Rule == pseudoKernel
	if !holdsRecord || harmlessGap || explained {
		return false
	}
	b.faults = nil
	words := make([]int, room.Len()/wordSize)
	for i := range words {
		words[i] = int(binary.LittleEndian.Uint32(b.file.Data[room.Start+i*wordSize:]))
	}
	fault := b.on(k, kernelRecord, room.Start+argumentCount*wordSize,
		"the counts in the record of %s do not add up to the %d bytes that it has",
		b.name(k), room.Len())
	fault.note("TFRT would take the wrong words for its registers, attributes and users")
	if i, right, found := b.wrongCount(k, words); found {
		names := [...]string{
			argumentCount: "argument", attributeCount: "attribute", functionCount: "function", resultCount: "result",
			usedByCounts: "used-by",
		}
		fault.Offset = room.Start + i*wordSize
		fault.note("the %s count is %d, and should be %d", names[min(i, usedByCounts)], words[i], right)
	}
	return true
}

// wrongCount looks for the one count that, put right, makes a record fill its
// words and agree with the tables of its function.
func (b *body) wrongCount(k bef.KernelIndex, words []int) (position, right int, found bool) {
	const mostResults = 64 // keeps the search linear
	// The result count moves the most words, so it is the least likely to fit by chance.
	suspects := []int{resultCount, argumentCount, attributeCount, functionCount}
	for i := range min(words[resultCount], mostResults, len(words)-usedByCounts) {
		suspects = append(suspects, usedByCounts+i)
	}
	for _, i := range suspects {
		stored := words[i]
		first, last := 0, mostResults
		if i != resultCount {
			first = stored + len(words) - recordLength(words)
			last = first
		}
		for count := max(first, 0); count <= last; count++ {
			words[i] = count
			if recordLength(words) == len(words) && b.agrees(k, words) {
				words[i] = stored
				return i, count, true
			}
		}
		words[i] = stored
	}
	return 0, 0, false
}

// recordLength returns how many words a record's counts call for.
func recordLength(words []int) int {
	n := usedByCounts + words[argumentCount] + words[attributeCount] + words[functionCount] + 2*words[resultCount]
	for _, users := range words[usedByCounts:min(usedByCounts+words[resultCount], len(words))] {
		n += users
	}
	return n
}

// agrees reports whether the words of a record make sense in their function.
func (b *body) agrees(k bef.KernelIndex, words []int) bool {
	functions := usedByCounts + words[resultCount] + words[argumentCount] + words[attributeCount]
	results := functions + words[functionCount]
	if words[argumentCount] != int(b.fn.Kernels[k].NumOperands) ||
		slices.ContainsFunc(words[functions:results], func(index int) bool { return index >= len(b.file.Functions) }) {
		return false
	}
	for i, r := range words[results : results+words[resultCount]] {
		if k == 0 && i == 0 {
			continue // the pseudo result has no user count
		}
		if r >= len(b.fn.Registers) {
			return false
		}
		returns := int(b.fn.Registers[r].UserCount) - words[usedByCounts+i]
		if returns < 0 || returns > len(b.fn.ResultRegisters) {
			return false
		}
	}
	return true
}
