package run

import (
	"io"
	"time"
)

// Meter shows how far work has read through r, if r is the run's only input. The
// reader that work gets is an *io.SectionReader if r is one.
func (s *Stream) Meter(r io.Reader, work func(r io.Reader)) {
	if s.several || !s.runner.ShowProgress {
		work(r)
		return
	}
	p := &progress{started: time.Now()}
	var size int64 // stays 0 for a pipe
	if file, ok := r.(*io.SectionReader); ok {
		size = file.Size()
		r = io.NewSectionReader(meteredFile{file, p}, 0, size)
	} else {
		r = io.TeeReader(r, byteCounter{p})
	}
	p.timer = time.AfterFunc(progressDelay, func() { p.show(s.runner.Stderr, size, bytesLabel(size)) })
	defer p.stop()
	work(r)
}

type byteCounter struct{ progress *progress }

func (c byteCounter) Write(data []byte) (int, error) {
	c.progress.update(func(done int64) int64 { return done + int64(len(data)) })
	return len(data), nil
}

// A meteredFile counts the bytes up to the first that has not been read, so that
// a look at a symbol table at the end does not fill the bar.
type meteredFile struct {
	file     io.ReaderAt
	progress *progress
}

func (m meteredFile) ReadAt(data []byte, offset int64) (int, error) {
	n, err := m.file.ReadAt(data, offset)
	m.progress.update(func(done int64) int64 {
		if offset > done {
			return done
		}
		return max(done, offset+int64(n))
	})
	return n, err
}
