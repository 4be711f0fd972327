package input

import (
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/binspect/binspect/internal/heap"
	"github.com/binspect/binspect/internal/spare"
)

// A source holds as much of an input as has been needed so far.
type source struct {
	r    io.Reader
	size int64  // of the whole input, or 0 if only reading will tell
	data []byte // the start of the input
	done bool   // data is all of it

	file   *os.File // nil for standard input
	packed bool     // r inflates the file
	loans  *spare.Loans
}

// open reads the head of a path, from inside gzip if that is how it starts.
func open(p Path, stdin io.Reader) (*source, error) {
	s := &source{r: stdin, loans: p.Loans}
	if p.Name != Stdin {
		f, err := openFile(p)
		if err != nil {
			return nil, err
		}
		s.r, s.file = f, f
	}
	if f, ok := s.r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			s.size = info.Size()
		}
	}
	err := s.fill(headSize)
	if err == nil && hasPrefix(s.data, magicGzip) {
		err = s.inflate()
		if err != nil && !p.expected() {
			err = ErrSkipped
		}
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func openFile(p Path) (*os.File, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	if p.special {
		return nil, ErrSkipped
	}
	flags := os.O_RDONLY
	if p.Found {
		// The file may have been replaced by a pipe since it was listed.
		flags |= syscall.O_NONBLOCK
	}
	f, err := os.OpenFile(p.Name, flags, 0)
	return f, withoutPath(err)
}

func (s *source) close() {
	if s.file != nil {
		_ = s.file.Close() // Nothing was written.
	}
}

// allocate returns room for n bytes that is aligned for 64-bit loads, as the
// allocator aligns every size that is a multiple of 8.
func allocate(n int64) []byte { return make([]byte, 0, (n+7)&^7) }

var spareBytes spare.Pool[byte]

// borrow is allocate for memory that may be on loan.
func (s *source) borrow(n int64) []byte { return spareBytes.Make(s.loans, int((n+7)&^7))[:0] }

// fill reads until data has n bytes or is the whole input.
func (s *source) fill(n int64) error {
	pieces, err := s.gather(n)
	s.join(pieces)
	return err
}

// fillAll reads the whole input, unless it is longer than limit.
func (s *source) fillAll(limit int64) error {
	if s.size <= limit {
		pieces, err := s.gather(limit + 1)
		if err != nil {
			return err
		}
		if s.done {
			s.join(pieces)
			return nil
		}
	}
	return newError(TooLarge, formatOf(s.data), -1,
		"too large: the limit is %d GiB for SPIR-V, %d GiB for BEF and %d GiB for text; "+
			"if this is a binary with modules inside, use `binspect scan`",
		(MaxSPIRV+1)>>30, (MaxBEF+1)>>30, (maxText+1)>>30)
}

// gather returns the first n bytes of the input or more. A file is read into
// one piece. A stream takes several, to be joined if it proves short enough: a
// buffer that doubled would hold three times a large input.
func (s *source) gather(n int64) ([][]byte, error) {
	total := int64(len(s.data))
	needsMore := total < n && !s.done
	if s.size > 0 && needsMore {
		n = min(n, s.size)
		if err := s.checkRoom(n, "it has %d MiB", s.size); err != nil {
			return [][]byte{s.data}, err
		}
		data := append(s.borrow(n), s.data...)
		count, err := s.read(data[total:n])
		s.done = s.done || n == s.size
		return [][]byte{data[:len(data)+count]}, err
	}
	pieces := [][]byte{s.data}
	for total < n && !s.done {
		piece := make([]byte, min(n-total, max(total/4, headSize)))
		count, err := s.read(piece)
		if err != nil {
			return pieces, err
		}
		pieces, total = append(pieces, piece[:count]), total+int64(count)
		const aboutSize = "it has %d MiB or more, and takes twice that through a pipe or gzip"
		if err := s.checkRoom(2*total, aboutSize, total); err != nil {
			return [][]byte{s.data}, err
		}
	}
	return pieces, nil
}

// checkRoom refuses an input that cannot be read without more memory than the
// process may have. Go would end the program at such an allocation, or the system would.
func (s *source) checkRoom(need int64, aboutSize string, size int64) error {
	if need < surelyFits {
		return nil
	}
	room := heap.Room()
	if need <= room.Bytes {
		return nil
	}
	return newError(TooLarge, formatOf(s.data), -1, "too large for the memory at hand: "+aboutSize+
		", but %s leaves room for %d MiB", size>>20, room.Name, room.Bytes>>20)
}

func (s *source) join(pieces [][]byte) {
	if len(pieces) == 1 {
		s.data = pieces[0]
		return
	}
	var total int64
	for _, piece := range pieces {
		total += int64(len(piece))
	}
	s.data = allocate(total)
	for _, piece := range pieces {
		s.data = append(s.data, piece...)
	}
}

func (s *source) read(buf []byte) (int, error) {
	count, err := io.ReadFull(s.r, buf)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		s.done = true
		return count, nil
	}
	return count, withoutPath(err)
}
