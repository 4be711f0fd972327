package run

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"slices"

	"github.com/binspect/binspect/internal/heap"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
)

// A Stream prints results in the chosen format, and their messages after them.
// It is for the goroutine that [Runner.Print] gives it to. Its methods report no
// failed write: the stream remembers the first, and Runner.Print returns it.
type Stream struct {
	// Untitled leaves out the heading that names each of several inputs, for
	// reports that name their file themselves.
	Untitled bool

	runner  *Runner
	inputs  []string
	several bool

	w        *bufio.Writer
	messages io.Writer
	printer  printer
	progress *progress

	tally      tally
	reported   bool // some result had a report
	status     Status
	closedPipe error // met by a job that writes a module itself
}

func (s *Stream) write(w io.Writer, body func(s *Stream)) error {
	r := s.runner
	if s.several && r.ShowProgress {
		s.progress = startProgress(r.Stderr, s.inputs)
		s.messages = s.progress.above(r.Stderr)
		if r.Medium.Terminal {
			w = s.progress.above(w)
		}
	}
	s.w = bufio.NewWriterSize(render.TrimStart(w), 64<<10)
	s.printer = newPrinter(s)
	body(s)
	s.printer.close(s.w)
	err := cmp.Or(s.w.Flush(), s.closedPipe)
	took := s.progress.stop()
	if err != nil {
		return err
	}
	if took > 0 || slices.ContainsFunc(s.inputs, input.IsDirectory) {
		Say(r.Stderr, r.ColorMessages, doc.Dim, "done", s.tally.describe(took))
	}
	if !s.reported && s.status == Failed {
		return errNothingToWrite
	}
	return nil
}

const (
	// batchFiles is how many inputs are taken from a directory search at a time.
	batchFiles = 512
	// manyFiles is how many repay a larger heap.
	manyFiles = 128
)

// Each calls work for several files at a time, and prints their results in order.
// A file without results counts as skipped. The summary may be nil; finishing it
// is left to the caller.
func Each[File any](s *Stream, files iter.Seq[File], summary Summary, work func(File) []*Result) {
	EachWithTurn(s, files, summary, func(file File, _ Turn) []*Result { return work(file) })
}

// EachWithTurn is [Each] for work of which a part must be done in order.
func EachWithTurn[File any](s *Stream, files iter.Seq[File], summary Summary, work func(File, Turn) []*Result) {
	var batch []File
	printBatch := func() error {
		if len(batch) >= manyFiles {
			heap.ExpectMany()
		}
		workOn := func(i int, turn Turn) []*Result { return work(batch[i], turn) }
		return s.printInOrder(len(batch), summary, workOn, s.countFile)
	}
	for file := range files {
		batch = append(batch, file)
		if len(batch) < batchFiles {
			continue
		}
		if printBatch() != nil {
			return
		}
		batch = batch[:0]
	}
	_ = printBatch()
}

// Print prints results that are ready. They do not count as files.
func (s *Stream) Print(results ...*Result) {
	ready := func(i int, _ Turn) []*Result { return results[i : i+1] }
	_ = s.printInOrder(len(results), nil, ready, func([]waiting) {})
}

// waiting is a result that has been through the concurrent steps, and what is
// left to do for it in its turn.
type waiting struct {
	*Result
	reported bool
	share    Share
	print    func() // the printer's remaining step, or nil
}

func (s *Stream) printInOrder(n int, summary Summary, work func(int, Turn) []*Result, done func([]waiting)) error {
	queue := make([][]waiting, n)
	start := func(w io.Writer, i int) {
		for _, r := range work(i, Turn{w}) {
			queue[i] = append(queue[i], s.start(w, r, summary))
		}
	}
	conclude := func(i int) {
		for _, r := range queue[i] {
			s.conclude(r)
		}
		done(queue[i])
		queue[i] = nil
	}
	return parallel.OrderedThen(s.w, n, start, conclude)
}

// start does what need not wait for earlier inputs. It drops the report, so that
// its memory is free while the result waits.
func (s *Stream) start(w io.Writer, r *Result, summary Summary) waiting {
	next := waiting{Result: r, reported: r.Report != nil}
	if summary != nil {
		next.share = summary.Take(r)
	}
	switch next.share.Fate {
	case Printed:
		next.print = s.printer.print(w, r)
		r.Report = nil
	case Absorbed:
		r.Report = nil
		if r.Err != nil { // JSON and SARIF record failures too
			next.print = s.printer.print(w, r)
		}
	}
	if r.Report == nil && next.print == nil && next.share.Fate != Deferred {
		r.loans.Return()
	}
	r.loans = nil
	return next
}

// conclude does what must happen in the order of the inputs.
func (s *Stream) conclude(r waiting) {
	if r.share.Add != nil {
		r.share.Add()
	}
	if r.print != nil {
		r.print()
	}
	s.reported = s.reported || r.reported
	if r.share.Fate == Deferred {
		return
	}
	if output.IsClosedPipe(r.Err) {
		s.closedPipe = r.Err
		return
	}
	for _, note := range r.Notes {
		s.message(doc.Dim, "note", r.Origin()+": "+note)
	}
	for _, o := range r.overruns {
		s.message(doc.Error, "over limit", r.Origin()+": "+o.words)
	}
	for _, message := range r.Failures() {
		s.message(doc.Error, "error", message)
	}
	s.status = max(s.status, r.status())
	if s.runner.Medium.Terminal {
		_ = s.w.Flush()
	}
}

func (s *Stream) countFile(results []waiting) {
	s.progress.advance()
	if len(results) == 0 {
		s.tally.skipped++
		return
	}
	s.tally.files++
	if slices.ContainsFunc(results, func(r waiting) bool { return r.Err != nil }) {
		s.tally.failed++
	}
}

// message writes to standard error, after the output so far. Once the output
// has failed, that failure is the only thing left to report.
func (s *Stream) message(style doc.Style, label, text string) {
	if s.w.Flush() == nil {
		Say(s.messages, s.runner.ColorMessages, style, label, text)
	}
}

// note tells of something about the whole output, unless the text is empty.
func (s *Stream) note(text string) {
	if text != "" {
		s.message(doc.Dim, "note", text)
	}
}

// Fail reports an error that belongs to no one input.
func (s *Stream) Fail(err error) {
	s.message(doc.Error, "error", err.Error())
	s.status = Failed
}

// Hint gives advice on standard error, if the format is for people.
func (s *Stream) Hint(text string) {
	if s.runner.Format.ForPeople() {
		s.message(doc.Dim, "hint", text)
	}
}

// AnswerNo says that the answer is no, though it is for no one input.
func (s *Stream) AnswerNo() { s.status = max(s.status, No) }

// View prints something that spans the inputs, if the format is for people.
func (s *Stream) View(view func(doc.Page)) {
	if s.runner.Format.ForPeople() {
		_ = render.View(s.w, s.runner.Medium, view)
	}
}
