package check

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

var locationOffset = doc.Rule{
	Name:     "location-offset",
	Severity: doc.SeverityError,
	Summary:  "A location offset points into the middle of a record.",
	Explanation: `TFRT decodes a location only to report an error, so the program runs until it
fails and then names the wrong place, or crashes. An offset past the end of the
section is legal: the writer uses it for a location that it cannot encode.`,
}

var locationRecord = doc.Rule{
	Name:     "location-record",
	Severity: doc.SeverityError,
	Summary:  "A location record is malformed.",
	Explanation: `A record has a tag from 0 to 4, names that are in LocationStrings, and ends
before the next record begins. TFRT decodes one only to report an error, so
the program runs until it fails and then names the wrong place, or crashes.`,
}

// A site is a function or a kernel, as the owner of a location.
type site struct {
	fn     *bef.Function
	kernel bef.KernelIndex
}

func (s site) location() (offset bef.LocationOffset, field int) {
	if s.kernel == bef.NoKernel {
		return s.fn.Location, s.fn.Spans.Location.Start
	}
	k := &s.fn.Kernels[s.kernel]
	return k.Location(), k.Record().Start + wordSize
}

// sites yields the owners of locations in the order that the writer gives them
// their records.
func (c *checker) sites(yield func(site) bool) {
	for i := range c.file.Functions {
		fn := &c.file.Functions[i]
		for k := 0; k < len(fn.Kernels) && !c.broken[i]; k++ {
			s := site{fn, bef.KernelIndex(k)}
			if k == 0 { // the pseudo kernel has no location
				s.kernel = bef.NoKernel
			}
			if !yield(s) {
				return
			}
		}
	}
}

// What is known of a byte of the Locations section.
const (
	starts = 1 << iota // a site points at it
	inside             // it is in a well-formed record that a site points at, and not its first
)

func (c *checker) checkLocations() {
	f, section := c.file, c.file.Section(bef.SectionLocations)
	if section == nil {
		return
	}
	marks := make([]byte, section.Payload.Len()+1)
	marks[len(marks)-1] = starts
	for s := range c.sites {
		if offset, _ := s.location(); int(offset) < len(marks) {
			marks[offset] = starts
		}
	}
	malformed := map[site]*bef.Error{}
	for _, err := range f.Faults {
		if err.Kind == bef.FaultLocationRecord {
			malformed[site{f.Function(err.Function), err.Kernel}] = err
		}
	}
	if c.markRecords(marks) || len(malformed) > 0 {
		c.reportLocations(marks, malformed)
	}
}

// markRecords marks the insides of records, and reports whether any holds the
// start of another.
func (c *checker) markRecords(marks []byte) (overlap bool) {
	var nodes bef.Location
	for s := range c.sites {
		offset, _ := s.location()
		nodes = c.file.Location(nodes, offset)
		for at := int(offset) + 1; at < int(offset)+nodes.Span().Len(); at++ {
			overlap = overlap || marks[at]&starts != 0
			marks[at] |= inside
		}
	}
	return overlap
}

// reportLocations decides between the two records of an overlap. The writer
// leaves no gaps, so the one that ends where another starts is the real one.
func (c *checker) reportLocations(marks []byte, malformed map[site]*bef.Error) {
	var nodes bef.Location
	var overrun bef.Span // of the last record that was blamed for running on
	reported := map[int]bool{}
	for s := range c.sites {
		offset, field := s.location()
		if int(offset) >= len(marks)-1 {
			continue
		}
		nodes = c.file.Location(nodes, offset)
		start, end := int(offset), int(offset)+nodes.Span().Len()
		switch err := malformed[s]; {
		case marks[start]&inside != 0 && (start < overrun.Start || start >= overrun.End):
			c.addIn(s.fn, s.kernel, &locationOffset, field, "the location of %s is at offset %d, in the middle of another record", c.owner(s), offset).
				note("an error here would be reported at the wrong place").Source = doc.Maybe[doc.Source]{}
		case err != nil && !reported[err.Offset]:
			reported[err.Offset] = true
			c.adopt(err).note("it is the location of %s, which TFRT would misread when it reports an error", c.owner(s))
		case end > start && marks[end]&starts == 0 && !reported[nodes.Span().Start] && slices.Contains(marks[start+1:end], starts|inside):
			reported[nodes.Span().Start], overrun = true, bef.Span{Start: start, End: end}
			c.addIn(s.fn, s.kernel, &locationRecord, nodes.Span().Start, "the location of %s runs on into the next record", c.owner(s)).
				note("its tag, a count or the last byte of one of its numbers is wrong")
		}
	}
}

func (c *checker) owner(s site) string {
	if s.kernel == bef.NoKernel {
		return s.fn.Describe()
	}
	return c.kernel(s.fn, s.kernel)
}
