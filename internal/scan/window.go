package scan

import (
	"errors"
	"io"
)

// A window shows one chunk of the input at a time. It remembers the first
// failure to read, which looks like the end of the input until then.
type window struct {
	r     io.ReaderAt
	start int64
	data  []byte
	atEnd bool // the input ends where data does
	err   error
}

// from returns the input from an offset on: at least n bytes, if there are so
// many. They are good until the next call.
func (w *window) from(offset int64, n int) []byte {
	if !w.holds(offset, n) {
		if w.data == nil {
			w.data = chunks.Get().(*chunk)[:]
		}
		w.start, w.data = offset, w.read(w.data[:chunkSize], offset)
		w.atEnd = len(w.data) < chunkSize
	}
	return w.data[min(offset-w.start, int64(len(w.data))):]
}

// peek returns n bytes from an offset, or as many as there are. It does not
// move the window, so a jump to a far place costs only the bytes asked for.
func (w *window) peek(offset int64, n int) []byte {
	if !w.holds(offset, n) {
		return w.read(make([]byte, n), offset)
	}
	rest := w.from(offset, n)
	return rest[:min(n, len(rest))]
}

func (w *window) holds(offset int64, n int) bool {
	reaches := w.atEnd || offset+int64(n) <= w.start+int64(len(w.data))
	return offset >= w.start && reaches
}

func (w *window) read(buf []byte, offset int64) []byte {
	n, err := w.r.ReadAt(buf, offset)
	if w.err == nil && !errors.Is(err, io.EOF) {
		w.err = err
	}
	return buf[:n]
}

// close hands the window's memory on to the scan of the next file.
func (w *window) close() {
	if w.data != nil {
		chunks.Put((*chunk)(w.data[:chunkSize]))
	}
}
