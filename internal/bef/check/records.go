package check

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

var kernelRecord = doc.Rule{
	Name:     "kernel-record",
	Severity: doc.SeverityError,
	Summary:  "A kernel record is not where, or not as long as, the file says.",
	Explanation: `The kernel table gives the offset of each record, and the counts in the record
give its length. TFRT checks neither, and takes whatever words it finds for
registers, attributes and kernels. The rest of the function is not checked.`,
}

const wordSize = 4

// blameLayout looks for the first record that does not end where the next one
// starts. That alone is legal, but in a function that has faults it is their
// likely cause, and replaces them. It reports whether it found one.
func (b *body) blameLayout() bool {
	kernels, next := b.fn.Kernels, b.fn.Spans.Padding.End
	for i := range kernels {
		k, record := bef.KernelIndex(i), kernels[i].Record()
		switch room := b.roomFor(k, next); {
		case b.startOf(k) != next:
			if i > 0 && b.startOf(k)+record.Len() == b.endFor(k) {
				return b.blameCounts(k-1, b.startOf(k)-b.startOf(k-1))
			}
			if room < bef.KernelHeaderSize {
				return false
			}
			b.faults = nil
			b.on(k, &kernelRecord, kernels[i].Entry.Start, "the kernel table puts kernel %d at offset %d, where no record starts", k, kernels[i].Offset).
				note("it should be %d, where the records before it end", next-b.fn.Spans.Padding.End)
			return true
		case kernels[i].Damaged():
			return false
		case i == len(kernels)-1 && record.Len() != room:
			return b.blameCounts(k, room)
		}
		next = record.End
	}
	return false
}

func (b *body) startOf(k bef.KernelIndex) int {
	return b.fn.Spans.Padding.End + int(b.fn.Kernels[k].Offset)
}

func (b *body) roomFor(k bef.KernelIndex, start int) int { return b.endFor(k) - start }

// endFor returns where the writer would have ended a record: at the next one,
// the next body or the end of the section.
func (b *body) endFor(k bef.KernelIndex) int {
	if int(k)+1 < len(b.fn.Kernels) {
		return b.startOf(k + 1)
	}
	section := b.file.Section(bef.SectionFunctions).Payload
	if next := b.file.Function(b.fn.Index + 1); next != nil {
		return section.Start + int(next.Offset)
	}
	return section.End
}

// blameCounts reports a record whose counts do not add up to the room that it has.
func (b *body) blameCounts(k bef.KernelIndex, room int) bool {
	kernel := &b.fn.Kernels[k]
	if room < bef.KernelHeaderSize || k == 0 && b.faults != nil && b.faults[0].Rule == pseudoKernel.Name {
		return false
	}
	// A count that is too low always shows in the kernel's own lists.
	record := kernel.Record()
	if room > record.Len() && !slices.ContainsFunc(b.faults, func(f Fault) bool { return f.Kernel == k }) {
		return false
	}
	b.faults = nil
	fault := b.on(k, &kernelRecord, record.Start+2*wordSize, "the counts in the record of %s add up to %s, but it has room for %d",
		b.name(k), count(record.Len(), "byte"), room)
	if n := kernel.Arguments().Len(); (n-int(kernel.NumOperands))*wordSize == record.Len()-room {
		fault.note("its argument count is %d, and should be %d as in the kernel table", n, kernel.NumOperands)
	}
	fault.note("TFRT would take the wrong words for its registers, attributes and users")
	return true
}
