package scan

import (
	"errors"
	"io"
	"sync"
)

type chunk [chunkSize]byte

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// A tape lets a stream be read at any offset that has not been released. It
// holds the module that is being measured, and little else.
type tape struct {
	r          io.Reader
	chunks     []*chunk
	start, end int64 // of what the chunks hold
	err        error // why there is nothing after end
}

// ReadAt implements io.ReaderAt.
func (t *tape) ReadAt(buf []byte, offset int64) (int, error) {
	for t.err == nil && t.end < offset+int64(len(buf)) {
		t.extend()
	}
	n := 0
	for n < len(buf) && offset < t.end {
		at := offset - t.start
		rest := t.chunks[at/chunkSize][at%chunkSize:]
		copied := copy(buf[n:], rest[:min(int64(len(rest)), t.end-offset)])
		n, offset = n+copied, offset+int64(copied)
	}
	if n < len(buf) {
		return n, t.err
	}
	return n, nil
}

func (t *tape) extend() {
	c := chunks.Get().(*chunk)
	n, err := io.ReadFull(t.r, c[:])
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	t.chunks, t.end, t.err = append(t.chunks, c), t.end+int64(n), err
}

// release says that nothing before an offset will be read again. A nil tape
// stands for a file, which needs no such care.
func (t *tape) release(offset int64) {
	for t != nil && len(t.chunks) > 0 && t.start+chunkSize <= offset {
		chunks.Put(t.chunks[0])
		t.chunks[0] = nil
		t.chunks, t.start = t.chunks[1:], t.start+chunkSize
	}
}
