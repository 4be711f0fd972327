package run

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
)

// progressDelay is how long work must last before it gets a bar.
const progressDelay = 500 * time.Millisecond

// progress is a bar of the files or bytes done. A nil progress shows nothing.
type progress struct {
	started time.Time
	timer   *time.Timer

	mu      sync.Mutex
	done    int64
	stopped bool
	screen  *mpb.Progress // nil until the bar appears
	bar     *mpb.Bar
}

func startProgress(terminal io.Writer, inputs []string) *progress {
	p := &progress{started: time.Now()}
	p.timer = time.AfterFunc(progressDelay, func() {
		var total int64
		for range input.Walk(inputs) {
			total++
		}
		p.show(terminal, total, decor.CountersNoUnit("%d of %d files"))
	})
	return p
}

func bytesLabel(total int64) decor.Decorator {
	if total == 0 {
		return decor.CurrentKibiByte("% .1f read")
	}
	return decor.CountersKibiByte("% .1f of % .1f")
}

// show starts the bar. Without a total it is only the label.
func (p *progress) show(terminal io.Writer, total int64, label decor.Decorator) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	p.screen = mpb.New(mpb.WithOutput(terminal), mpb.WithWidth(40))
	if total == 0 {
		p.bar = p.screen.New(0, mpb.NopStyle(), mpb.PrependDecorators(label))
	} else {
		p.bar = p.screen.AddBar(0, mpb.AppendDecorators(label))
	}
	p.bar.SetTotal(total, false)
	p.bar.SetCurrent(p.done)
}

func (p *progress) advance() { p.update(func(done int64) int64 { return done + 1 }) }

func (p *progress) update(next func(done int64) int64) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done = next(p.done)
	if p.bar != nil {
		p.bar.SetCurrent(p.done)
	}
}

// stop removes the bar. If there was one, it returns how long the work took.
func (p *progress) stop() time.Duration {
	if p == nil {
		return 0
	}
	p.timer.Stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	if p.bar == nil {
		return 0
	}
	p.bar.Abort(true)
	p.screen.Wait()
	return time.Since(p.started)
}

// above returns a writer for the bar's terminal that keeps the bar at the
// bottom. It passes on whole lines only, since the bar would erase a part.
func (p *progress) above(w io.Writer) io.Writer { return &aboveBar{progress: p, w: w} }

type aboveBar struct {
	*progress
	w    io.Writer
	part []byte
}

func (a *aboveBar) Write(text []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var err error
	end := bytes.LastIndexByte(text, '\n') + 1
	if end > 0 {
		w := a.w
		if a.screen != nil {
			w = a.screen
		}
		_, err = w.Write(append(a.part, text[:end]...))
		a.part = a.part[:0]
	}
	a.part = append(a.part, text[end:]...)
	return len(text), err
}

// tally counts what became of the files.
type tally struct{ files, skipped, failed int }

// describe returns the line that ends a directory search or other long work.
func (t tally) describe(took time.Duration) string {
	var line doc.Text
	line.Count(t.files, "file")
	if took > 0 {
		line.Plain(fmt.Sprintf(" in %.1f s", took.Seconds()))
	}
	if t.failed > 0 {
		line.Plain(", of which ").Int(doc.Plain, t.failed).Plain(" could not be finished")
	}
	if t.skipped > 0 {
		line.Plain("; ").Count(t.skipped, "other file").Plain(" skipped")
	}
	return string(line.Buf)
}
