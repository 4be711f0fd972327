package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"strings"
)

// inflate makes the source stand for what its gzip stream holds.
func (s *source) inflate() error {
	packed := &io.LimitedReader{R: io.MultiReader(bytes.NewReader(s.data), s.r), N: math.MaxInt64}
	buffered := bufio.NewReader(packed)
	r, err := gzip.NewReader(buffered)
	if err != nil {
		return errGzip(err)
	}
	r.Multistream(false)
	*s = source{r: &inflater{r: r, buffered: buffered, packed: packed}, file: s.file, packed: true}
	return s.fill(headSize)
}

// form adds gzip, if it was undone, to the form of what was inside.
func (s *source) form(inner string) string {
	if !s.packed {
		return inner
	}
	return strings.TrimPrefix(inner+" in gzip", " in ")
}

// An inflater reads a gzip stream, and stops one that swells too fast.
type inflater struct {
	r        *gzip.Reader
	packed   *io.LimitedReader // counts down from math.MaxInt64
	buffered *bufio.Reader     // between the two
	inflated int64
}

func (z *inflater) Read(buf []byte) (int, error) {
	if z.inflated > max(freeInflation, maxInflation*(math.MaxInt64-z.packed.N)) {
		return 0, newError(TooLarge, "", -1, "the gzip data inflates past %d MiB and to over %d times its size; "+
			"if that is as it should be, unpack it with gunzip first", freeInflation>>20, maxInflation)
	}
	count, err := z.r.Read(buf[:min(len(buf), headSize)])
	z.inflated += int64(count)
	if errors.Is(err, io.EOF) {
		// Like gunzip, ignore what follows the last member.
		if next, _ := z.buffered.Peek(len(magicGzip)); !hasPrefix(next, magicGzip) {
			return count, io.EOF
		}
		err = z.r.Reset(z.buffered)
		z.r.Multistream(false)
	}
	if err == nil {
		return count, nil
	}
	return count, errGzip(err)
}

func errGzip(err error) error {
	return newError(Malformed, "", -1,
		"the gzip data is damaged or cut short (%v); fetch the file again", withoutPath(err))
}
