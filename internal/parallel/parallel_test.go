package parallel

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func useJobs(t *testing.T, n int) {
	SetJobs(n)
	t.Cleanup(func() { SetJobs(0) })
}

func TestNestedLoopsVisitEachIndexOnceWithinTheJobs(t *testing.T) {
	useJobs(t, 4)
	var visits [30 * 30]atomic.Int32
	var running atomic.Int32
	For(30, func(i int) {
		For(30, func(j int) {
			if n := running.Add(1); n > 4 {
				t.Errorf("%d calls run at once", n)
			}
			runtime.Gosched()
			visits[i*30+j].Add(1)
			running.Add(-1)
		})
	})
	for i := range visits {
		if n := visits[i].Load(); n != 1 {
			t.Fatalf("index %d was visited %d times", i, n)
		}
	}
}

func TestOrderedKeepsTheOrderOfNestedAndLargeItems(t *testing.T) {
	useJobs(t, 8)
	piece := func(i, j int) string {
		return strings.Repeat(fmt.Sprint(i, ".", j, " "), 1+(i*j%7/6)*maxHeld/16)
	}
	var got, want bytes.Buffer
	var ends, wantEnds []int
	for i := range 20 {
		for j := range 10 {
			want.WriteString(piece(i, j))
		}
		wantEnds = append(wantEnds, want.Len())
	}
	err := OrderedThen(&got, 20, func(w io.Writer, i int) {
		_ = Ordered(w, 10, func(w io.Writer, j int) {
			runtime.Gosched()
			_, _ = io.WriteString(w, piece(i, j))
		})
	}, func(int) { ends = append(ends, got.Len()) })
	if err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) || !slices.Equal(ends, wantEnds) {
		t.Errorf("error %v, items end at %v, want %v", err, ends, wantEnds)
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("disk full")

func (d *fullDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestOrderedStopsAtAFailedWrite(t *testing.T) {
	useJobs(t, 8)
	var started atomic.Int32
	block := make([]byte, maxHeld/2)
	err := Ordered(&fullDisk{room: 5 * maxHeld}, 10000, func(w io.Writer, _ int) {
		started.Add(1)
		for range 4 {
			_, _ = w.Write(block)
		}
	})
	if !errors.Is(err, errFull) || started.Load() > 50 {
		t.Errorf("error %v after %d items", err, started.Load())
	}
}
