package run

import "github.com/binspect/binspect/internal/render/doc"

// A Summary makes something of all the results together: a total, a merged
// list, a ranking.
type Summary interface {
	// Take is called concurrently, with each result before it is printed. It
	// must leave the summary alone: that is for the share's Add to change.
	Take(r *Result) Share
	// Finish prints the summary, after the last Add.
	Finish(s *Stream)
}

// A Share is what a summary wants of one result. The zero Share is nothing.
type Share struct {
	// Add is called in the order of the inputs, one call at a time. What it
	// refers to stays in memory until then, so it should refer to little.
	Add  func()
	Fate Fate
}

// A Fate says what becomes of a result once a summary has taken its share.
type Fate int

const (
	// Printed leaves the result to be printed as usual.
	Printed Fate = iota
	// Absorbed drops the report, which the summary stands for. The result's
	// messages and status are as usual.
	Absorbed
	// Deferred gives the result to the summary. Nothing of it is printed, nor
	// does its status count, until Finish passes it to [Stream.Print].
	Deferred
)

// A Total is the Summary of the reports of type R that ends a run for people.
type Total[R doc.Report] struct {
	Add  func(report R) // called as a share's Add is
	View func(p doc.Page)
	// Alone prints the total in place of the reports, and not after them.
	Alone bool
}

// Take implements Summary.
func (t Total[R]) Take(r *Result) Share {
	report, ok := r.Report.(R)
	if !ok {
		return Share{}
	}
	share := Share{Add: func() { t.Add(report) }}
	if t.Alone {
		share.Fate = Absorbed
	}
	return share
}

// Finish implements Summary.
func (t Total[R]) Finish(s *Stream) { s.View(t.View) }
