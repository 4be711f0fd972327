package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

const (
	spirvHeaderSize = 20
	boundWord       = 3
)

// words is a stretch of a SPIR-V module, at any alignment.
type words struct {
	data    []byte
	swapped bool
}

func (w words) len() int { return len(w.data) / 4 }

// at returns a word, or 0 past the end: no id is 0.
func (w words) at(i int) uint32 {
	if 4*i+4 > len(w.data) {
		return 0
	}
	word := binary.LittleEndian.Uint32(w.data[4*i:])
	if w.swapped {
		return bits.ReverseBytes32(word)
	}
	return word
}

// text returns the string literal that starts at a word.
func (w words) text(i int) string {
	var text []byte
	for ; i < w.len(); i++ {
		text = binary.LittleEndian.AppendUint32(text, w.at(i))
		if last := len(text) - 4; bytes.IndexByte(text[last:], 0) >= 0 {
			break
		}
	}
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}

// measureSPIRV walks the instructions after a header for as long as they can
// be part of its module, and notes what is left of a module that was cut.
func (s *scanner) measureSPIRV(start int64) (Module, bool) {
	header := s.behind.from(start, spirvHeaderSize)
	swapped := bytes.HasPrefix(header, []byte(input.MagicSPIRVBigEndian))
	f := follower{bound: words{header, swapped}.at(boundWord), size: spirvHeaderSize}
	for need := 4; need > 0; {
		offset := start + f.size
		room := min(s.clearTo(offset+int64(need)), start+input.MaxSPIRV) - offset
		data := s.behind.from(offset, need)
		data = data[:max(0, min(int64(len(data)), room))]
		if len(data) < need {
			break
		}
		need = f.walk(words{data, swapped})
	}
	whole, cut := f.result()
	if cut > whole {
		s.report.Fragments = append(s.report.Fragments, Extent{input.SPIRV, start + whole, cut - whole})
	}
	return Module{Extent: Extent{input.SPIRV, start, whole}, EntryPoints: f.entryPoints}, whole > 0
}

// walk takes the instructions in a stretch. It returns how many bytes the next
// one needs, or 0 if the module is over.
func (f *follower) walk(w words) int {
	for len(w.data) >= 4 {
		first := w.at(0)
		op, size := grammar.Op(first), 4*int(first>>16)
		switch {
		case size == 0, size > 4*maxUnknownWords && !op.Known():
			return 0
		case size > len(w.data):
			return size
		case f.inFunction && !shapesFunctions(op):
			f.size += int64(size)
		case !f.take(op, words{w.data[:size], w.swapped}):
			return 0
		}
		w.data = w.data[size:]
	}
	return 4
}
