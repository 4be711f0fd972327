// Package scan finds the SPIR-V modules and BEF files that lie inside other
// files, at any alignment, and works out where each one ends. Neither format
// records its own length.
//
// The input is read in chunks, so it may be larger than memory. A SPIR-V module
// is walked no further than the start of the next one, and a BEF file is
// measured from at most eleven section headers, so the time is linear whatever
// the input holds.
package scan

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
)

// An Extent is a stretch of the input in one format.
type Extent struct {
	Format input.Format `json:"format" doc:"bef or spirv."`
	Offset int64        `json:"offset"`
	Size   int64        `json:"size"`
}

func (e Extent) end() int64 { return e.Offset + e.Size }

// A Module is a whole SPIR-V module or BEF file.
type Module struct {
	Extent
	Symbol      doc.Maybe[string] `json:"symbol" doc:"The ELF symbol that holds it, with +0xN if it starts inside."`
	EntryPoints []EntryPoint      `json:"entry_points" doc:"For BEF, the functions that have a name and a body."`
	Path        string            `json:"path,omitzero" doc:"Where --extract wrote it."`
}

// An EntryPoint is a function that a module offers to run.
type EntryPoint struct {
	Name     string `json:"name"`
	Model    string `json:"model" doc:"The SPIR-V execution model or, for BEF, async or sync."`
	Function uint32 `json:"function" doc:"A SPIR-V id or a BEF index."`
}

// Scan reports what r holds, in order of offset. If each is not nil, it is
// called for every module with a reader of its bytes, and may change the module.
// On an error, the report has what was found before.
//
// If r is an *io.SectionReader, it is read at will, and may be an ELF file with
// symbols. Any other reader is read once, and one module at a time is held.
func Scan(r io.Reader, each func(m *Module, data io.Reader) error) (*Report, error) {
	s := newScanner(r)
	defer s.close()
	for s.err() == nil {
		s.tape.release(s.unread())
		if len(s.queue) == 0 {
			if !s.search() {
				break
			}
			continue
		}
		m, ok := s.next()
		if !ok {
			continue
		}
		m.Symbol = doc.NonZero(s.symbols.at(m.Offset))
		var err error
		if each != nil {
			err = each(&m, io.NewSectionReader(s.ahead.r, m.Offset, m.Size))
		}
		s.report.Modules = append(s.report.Modules, m)
		if err != nil {
			return s.report, err
		}
	}
	return s.report, s.err()
}

type scanner struct {
	ahead   window // searches for openings
	behind  window // walks the module at the front of the queue
	tape    *tape  // nil for a file
	symbols symbols

	searched int64     // no opening before here is unknown
	queue    []opening // in order of offset
	befBytes int64     // the sum of the sizes of the BEF files so far
	report   *Report
}

// An opening is a place where a module starts. A BEF file is measured when it
// is found, since nothing less tells it from chance.
type opening struct {
	Module
	cut bool
}

func newScanner(r io.Reader) *scanner {
	s := &scanner{report: &Report{}}
	if file, ok := r.(*io.SectionReader); ok {
		s.ahead.r, s.symbols.file = file, file
	} else {
		s.tape = &tape{r: r}
		s.ahead.r = s.tape
	}
	s.behind.r = s.ahead.r
	return s
}

func (s *scanner) close() {
	s.ahead.close()
	s.behind.close()
	s.tape.release(math.MaxInt64)
}

func (s *scanner) err() error { return cmp.Or(s.ahead.err, s.behind.err) }

// unread returns the first offset that may still be needed.
func (s *scanner) unread() int64 {
	if len(s.queue) > 0 {
		return s.queue[0].Offset
	}
	return s.searched
}

// next takes the first opening from the queue, and returns the module there
// if it is whole.
func (s *scanner) next() (Module, bool) {
	first := s.queue[0]
	s.queue = s.queue[1:]
	switch {
	case first.Format == input.SPIRV:
		return s.measureSPIRV(first.Offset)
	case first.cut:
		s.report.Fragments = append(s.report.Fragments, first.Extent)
	}
	return first.Module, !first.cut
}

// clearTo returns an offset before which no further module starts: at least
// want, unless one does start before that or the input ends.
func (s *scanner) clearTo(want int64) int64 {
	for len(s.queue) == 0 && s.searched < want {
		if !s.search() {
			break
		}
	}
	return s.unread()
}

// search queues the openings in the next chunk. It reports false at the end.
func (s *scanner) search() bool {
	data := s.ahead.from(s.searched, chunkSize)
	starts := len(data)
	if starts == chunkSize {
		starts -= input.OpeningSize // These are seen whole in the next chunk.
	}
	known := len(s.queue)
	spirv := func(i int) {
		if input.Convincing(data[i:]) {
			extent := Extent{Format: input.SPIRV, Offset: s.searched + int64(i)}
			s.queue = append(s.queue, opening{Module: Module{Extent: extent}})
		}
	}
	find(data, starts, input.MagicSPIRV, '#', spirv)
	find(data, starts, input.MagicSPIRVBigEndian, '#', spirv)
	find(data, starts, input.OpeningBEF, 0xef, func(i int) {
		if found, ok := s.measureBEF(s.searched + int64(i)); ok {
			s.queue = append(s.queue, found)
		}
	})
	slices.SortFunc(s.queue[known:], func(a, b opening) int { return cmp.Compare(a.Offset, b.Offset) })
	s.searched += int64(starts)
	return starts > 0
}

// find calls found for each index below starts at which data has a magic
// number. It looks for the rarest byte, since SPIR-V is full of the others and
// bytes.Index would fall back to a loop that is ten times as slow.
func find(data []byte, starts int, magic string, rare byte, found func(i int)) {
	lead := bytes.IndexByte([]byte(magic), rare)
	starts = min(starts, len(data)-len(magic)+1)
	for i := 0; i < starts; i++ {
		if data[i+lead] != rare {
			skip := bytes.IndexByte(data[i+lead:starts+lead], rare)
			if skip < 0 {
				return
			}
			i += skip
		}
		if data[i] == magic[0] && string(data[i:i+len(magic)]) == magic {
			found(i)
		}
	}
}
