package check

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
)

var locationOffset = catalog.Add(aboutLocations, finding.Rule{
	Name:     "location-offset",
	Severity: finding.Error,
	Summary:  "A location offset points into the middle of a record.",
	Explanation: `TFRT decodes a location only to report an error, so the program runs until it
fails and then names the wrong place, or crashes. An offset past the end of the
section is legal: the writer uses it for a location that it cannot encode.`,
})

var locationRecord = catalog.Add(aboutLocations, finding.Rule{
	Name:     "location-record",
	Severity: finding.Error,
	Summary:  "A location record is malformed.",
	Explanation: `A record has a tag from 0 to 4, names that are in LocationStrings, and ends
before the next record begins. TFRT decodes one only to report an error, so
the program runs until it fails and then names the wrong place, or crashes.`,
})

// A site is a function or a kernel, as the owner of a location.
type site struct {
	fn     *bef.Function
	kernel bef.KernelIndex
}

func (s site) location() (offset bef.LocationOffset, field int) {
	if s.kernel == bef.NoKernel {
		return s.fn.Location, s.fn.Spans.Location().Start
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
	if section == nil || section.Truncated() {
		return
	}
	malformed := map[site]*bef.Error{}
	for _, err := range f.Faults {
		if err.Kind == bef.FaultLocationRecord {
			malformed[site{f.Function(err.Function), err.Kernel}] = err
		}
	}
	if f.LocationsAscend && len(malformed) == 0 {
		return
	}
	marks := make([]byte, section.Payload.Len()+1)
	marks[len(marks)-1] = starts
	for s := range c.sites {
		if offset, _ := s.location(); int(offset) < len(marks) {
			marks[offset] = starts
		}
	}
	if c.markRecords(marks) || len(malformed) > 0 {
		c.reportLocations(marks, malformed)
	}
}

// runsOn reports whether a record holds the start of another, and is the likelier
// of the two to be wrong. The writer leaves no gaps, so a real record ends where
// another starts.
func runsOn(marks []byte, offset bef.LocationOffset, record bef.Span) bool {
	end, held := int(offset)+record.Len(), 0
	for at := int(offset) + 1; at < end; at++ {
		held += int(marks[at] & starts)
	}
	return held > 1 || held == 1 && marks[end]&starts == 0
}

// markRecords marks the insides of records, and reports whether any holds the
// start of another.
func (c *checker) markRecords(marks []byte) (overlap bool) {
	for s := range c.sites {
		offset, _ := s.location()
		record := c.file.LocationSpan(offset)
		if runsOn(marks, offset, record) {
			overlap = true
			continue
		}
		for at := int(offset) + 1; at < int(offset)+record.Len(); at++ {
			overlap = overlap || marks[at]&starts != 0
			marks[at] |= inside
		}
	}
	return overlap
}

func (c *checker) reportLocations(marks []byte, malformed map[site]*bef.Error) {
	reported := map[bef.LocationOffset]bool{}
	for s := range c.sites {
		offset, field := s.location()
		if int(offset) >= len(marks)-1 || reported[offset] {
			continue
		}
		record := c.file.LocationSpan(offset)
		var fault *Fault
		switch err := malformed[s]; {
		case marks[offset]&inside != 0:
			fault = c.addIn(s.fn, s.kernel, locationOffset, field,
				"the location of %s is at offset %d, in the middle of another record", c.owner(s), offset)
		case err != nil:
			reported[offset] = true
			fault = c.adopt(err).note("it is the location of %s, whose offset is at %#x", c.owner(s), field)
		case runsOn(marks, offset, record):
			reported[offset] = true
			fault = c.addIn(s.fn, s.kernel, locationRecord, record.Start,
				"the location of %s runs on into the next record", c.owner(s))
		default:
			continue
		}
		fault.note("TFRT would report an error here at the wrong place, or crash")
		fault.source = bef.NoKernel
	}
}

func (c *checker) owner(s site) string {
	if s.kernel == bef.NoKernel {
		return s.fn.Describe()
	}
	return c.kernel(s.fn, s.kernel)
}
