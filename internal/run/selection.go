package run

import (
	"fmt"
	"slices"
	"sync"

	"github.com/binspect/binspect/internal/pick"
)

// A Selection picks functions by pattern, and remembers which patterns have
// matched in some file. One that is nil, or has no patterns, leaves subjects whole.
type Selection struct {
	Patterns []string

	mu      sync.Mutex
	matched map[string]bool // has each pattern that was tried
}

// Pick sets a subject's Picked. A pattern without a match is an error, unless it
// may match in another file instead. Pick may be called concurrently.
func (f *Selection) Pick(s *Subject, mayMatchElsewhere bool) error {
	if f == nil || len(f.Patterns) == 0 {
		return nil
	}
	functions := s.Candidates()
	picked := []int{}
	for _, pattern := range f.Patterns {
		matches, err := pick.Functions(functions, pattern)
		if err != nil && !mayMatchElsewhere {
			return err
		}
		f.record(pattern, err == nil)
		picked = append(picked, matches...)
	}
	slices.Sort(picked)
	s.Picked = slices.Compact(picked)
	return nil
}

func (f *Selection) record(pattern string, matched bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.matched == nil {
		f.matched = map[string]bool{}
	}
	f.matched[pattern] = f.matched[pattern] || matched
}

// Unmatched returns an error if some pattern was tried, and matched in no file.
// It is for after the last Pick.
func (f *Selection) Unmatched() error {
	if f == nil {
		return nil
	}
	for _, pattern := range f.Patterns {
		if matched, tried := f.matched[pattern]; tried && !matched {
			return fmt.Errorf("no function in any of the files matches %q", pattern)
		}
	}
	return nil
}
