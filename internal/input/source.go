package input

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
)

// A source holds as much of an input as has been needed so far.
type source struct {
	r    io.Reader
	size int64  // of the whole input, or 0 if only reading will tell
	data []byte // the start of the input
	done bool   // data is all of it
}

func newSource(r io.Reader) *source {
	s := &source{r: r}
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			s.size = info.Size()
		}
	}
	return s
}

// allocate returns room for n bytes that is aligned for 64-bit loads, as the
// allocator aligns every size that is a multiple of 8.
func allocate(n int64) []byte { return make([]byte, 0, (n+7)&^7) }

// fill reads until data has n bytes or is the whole input.
func (s *source) fill(n int64) error {
	if s.done || int64(len(s.data)) >= n {
		return nil
	}
	if s.size == 0 {
		return s.fillStream(n)
	}
	n = min(n, s.size)
	data := append(allocate(n), s.data...)
	count, err := s.read(data[len(data):n])
	s.data, s.done = data[:len(data)+count], s.done || n == s.size
	return err
}

// fillStream gathers pieces and joins them once: a buffer that doubled would
// hold three times a large input.
func (s *source) fillStream(n int64) error {
	pieces, total := [][]byte{s.data}, int64(len(s.data))
	for total < n && !s.done {
		piece := make([]byte, min(n-total, max(total/4, headSize)))
		count, err := s.read(piece)
		if err != nil {
			return err
		}
		pieces, total = append(pieces, piece[:count]), total+int64(count)
	}
	if total > MaxSize {
		return errTooLarge()
	}
	s.data = allocate(total)
	for _, piece := range pieces {
		s.data = append(s.data, piece...)
	}
	return nil
}

func (s *source) read(buf []byte) (int, error) {
	count, err := io.ReadFull(s.r, buf)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		s.done = true
		return count, nil
	}
	return count, withoutPath(err)
}

// fillAll reads the whole input, unless it is longer than limit.
func (s *source) fillAll(limit int64) error {
	if s.size > limit {
		return errTooLarge()
	}
	if err := s.fill(limit + 1); err != nil {
		return err
	}
	if !s.done {
		return errTooLarge()
	}
	return nil
}

func errTooLarge() error {
	return newError(TooLarge, "", -1, "too large: the limits are %d GiB for a module and %d GiB for text; "+
		"`binspect scan` finds the modules in a binary file of any size", (MaxSize+1)>>30, maxText>>30)
}

// inflate returns the source that a gzip stream holds.
func (s *source) inflate() (*source, error) {
	packed := &io.LimitedReader{R: io.MultiReader(bytes.NewReader(s.data), s.r), N: MaxSize}
	r, err := gzip.NewReader(packed)
	if err != nil {
		return nil, errGzip(err)
	}
	return &source{r: &inflater{r: r, packed: packed}}, nil
}

// An inflater reads a gzip stream, and stops one that swells too fast.
type inflater struct {
	r        *gzip.Reader
	packed   *io.LimitedReader // counts down from MaxSize
	inflated int64
}

func (z *inflater) Read(buf []byte) (int, error) {
	if z.inflated > max(freeInflation, maxInflation*(MaxSize-z.packed.N)) {
		return 0, newError(TooLarge, "", -1, "the gzip data inflates past %d MiB and to over %d times its size; "+
			"if that is as it should be, unpack it with gunzip first", freeInflation>>20, maxInflation)
	}
	count, err := z.r.Read(buf[:min(len(buf), headSize)])
	z.inflated += int64(count)
	switch {
	case err == nil:
		return count, nil
	case errors.Is(err, io.EOF), errors.Is(err, gzip.ErrHeader):
		// Like gunzip, ignore what follows the last member.
		return count, io.EOF
	}
	return count, errGzip(err)
}

func errGzip(err error) error {
	return newError(Malformed, "", -1, "the gzip data is damaged or cut short (%v); fetch the file again", withoutPath(err))
}
