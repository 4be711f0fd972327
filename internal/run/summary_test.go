package run

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
)

type word string

func (w word) View(p doc.Page) { p.Line().Plain(string(w)) }

// byFate gives each result the fate that its file is named for.
type byFate struct {
	added    []string
	deferred []*Result
}

func (b *byFate) Take(r *Result) Share {
	fate := map[string]Fate{"absorbed": Absorbed, "deferred": Deferred}[r.File]
	return Share{Fate: fate, Add: func() {
		b.added = append(b.added, r.File)
		if fate == Deferred {
			b.deferred = append(b.deferred, r)
		}
	}}
}

func (b *byFate) Finish(s *Stream) {
	s.View(word("summary").View)
	s.Print(b.deferred...)
}

func TestFatesOfResults(t *testing.T) {
	files := []string{"deferred", "absorbed", "printed"}
	var screen strings.Builder
	var summary byFate
	runner := Runner{Stdout: &screen, Stderr: &screen, Format: Plain}
	status, err := runner.Print(nil, func(s *Stream) {
		Each(s, slices.Values(files), &summary, func(file string) []*Result {
			return []*Result{{File: file, Report: word(file), Err: errors.New("cut short")}}
		})
		summary.Finish(s)
	})
	if status != Failed || err != nil {
		t.Errorf("got the status %d and the error %v, want %d and none", status, err, Failed)
	}
	if !slices.Equal(summary.added, files) {
		t.Errorf("added %v, want %v", summary.added, files)
	}
	const want = `error: absorbed: cut short
printed
error: printed: cut short
summary
deferred
error: deferred: cut short
`
	if screen.String() != want {
		t.Errorf("got\n%swant\n%s", &screen, want)
	}
}
