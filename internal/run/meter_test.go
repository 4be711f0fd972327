package run

import (
	"bytes"
	"io"
	"testing"
)

func TestMeterCountsUpToTheFirstUnreadByte(t *testing.T) {
	p := new(progress)
	file := meteredFile{bytes.NewReader(make([]byte, 100)), p}
	for _, read := range []struct{ offset, want int64 }{{0, 10}, {90, 10}, {5, 15}, {0, 15}, {15, 25}} {
		if _, err := file.ReadAt(make([]byte, 10), read.offset); err != nil || p.done != read.want {
			t.Errorf("after a read at %d the bar is at %d, want %d (error %v)", read.offset, p.done, read.want, err)
		}
	}
}

func TestMeteredFileCanStillBeReadAtWill(t *testing.T) {
	s := Stream{runner: &Runner{ShowProgress: true, Stderr: io.Discard}}
	s.Meter(io.NewSectionReader(bytes.NewReader(make([]byte, 100)), 0, 100), func(r io.Reader) {
		if file, ok := r.(*io.SectionReader); !ok || file.Size() != 100 {
			t.Errorf("got a %T", r)
		}
	})
}
