// Package reduce shrinks a SPIR-V module for as long as it stays interesting.
//
// A pass lists moves, such as the removal of each function. The search tries
// them all at once, then by halves and so on down to one at a time, as in Zeller
// and Hildebrandt's delta debugging. Moves may be careless about validity, since
// package check screens every candidate before the costly test sees it.
package reduce

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/edit"
)

// A Reducer says what has to stay true of a module.
type Reducer struct {
	Screen *Screen
	// Test reports whether a candidate is interesting; if nil, all are. Up to Jobs
	// calls run at once. The context ends when the answer is no longer needed.
	Test func(ctx context.Context, candidate []byte) (bool, error)
	Jobs int
	// Progress is called after each trial. Improved is nil if it gained nothing.
	Progress func(pass string, improved []byte) error
}

// Run returns a module that no one move makes smaller. If the test's answer
// depends only on the candidate, the result is the same at any Jobs.
func (r *Reducer) Run(m *spirv.Module) (*spirv.Module, error) {
	s := r.start(m)
	err := s.runAll()
	if err == nil {
		err = s.runInOrder()
	}
	return s.best.Module, err
}

// Emptied returns what is left of a module if every candidate is interesting: for a
// shader, an entry point that does nothing. It returns nil if a fault is left too,
// since a test may rightly be looking for that.
func Emptied(m *spirv.Module, screen *Screen) []byte {
	r := Reducer{Screen: screen, Progress: func(string, []byte) error { return nil }}
	s := r.start(m)
	_ = s.runAll() // Only a test or Progress can fail.
	if len(s.faults.rules()) > 0 {
		return nil
	}
	return s.best.Patch().Bytes()
}

func (r *Reducer) start(m *spirv.Module) *search {
	return &search{Reducer: r, best: edit.NewBase(m), faults: r.Screen.input, dull: map[digest]bool{}}
}

type digest [sha256.Size]byte

type search struct {
	*Reducer
	best   *edit.Base
	faults census          // those of best
	dull   map[digest]bool // the candidates that the test has turned down
}

// A candidate is the best module after a run of moves.
type candidate struct {
	data   []byte
	digest digest
	module *spirv.Module
	faults census
	after  cursor // where the search goes on if this is taken
}

// A cursor names the next run of moves: the size of them that stand before end.
// It goes backwards, since users come after definitions, and since taking a
// candidate then leaves the places of the moves yet to be tried as they were.
type cursor struct{ size, end int }

// next returns the next run of some moves, or nil.
func (c *cursor) next(moves []move) []move {
	c.end = min(c.end, len(moves))
	if c.end == 0 && c.size > 1 {
		c.size, c.end = (min(c.size, len(moves))+1)/2, len(moves)
	}
	if c.end == 0 {
		return nil
	}
	run := moves[max(c.end-c.size, 0):c.end]
	c.end -= len(run)
	return run
}

func (s *search) runAll() error {
	for i, idle := 0, 0; idle < len(passes); i = (i + 1) % len(passes) {
		before := s.best
		if err := s.run(passes[i]); err != nil {
			return err
		}
		idle++
		if s.best != before {
			idle = 0
		}
	}
	return nil
}

// runInOrder goes on with the blocks in their natural order, if they are not. In a
// shuffled module, such as a fuzzer makes, many can be neither folded nor joined.
func (s *search) runInOrder() error {
	c := s.admitted(inOrder(s.best.Module))
	if c == nil {
		return nil
	}
	if taken, err := s.try("block order", []*candidate{c}); taken == nil || err != nil {
		return err
	}
	return s.runAll()
}

// inOrder returns nil if no block moves, or the module is too broken to say.
func inOrder(decoded *spirv.Module) []byte {
	m, err := edit.Open(decoded)
	if err != nil {
		return nil
	}
	if change, err := m.ReorderBlocks(); err != nil || change.Moved == nil {
		return nil
	}
	return m.Bytes()
}

func (s *search) run(p pass) error {
	moves := p.list(s.best)
	at := cursor{len(moves), len(moves)}
	for {
		// Each of a batch is what would be tried next if those before it failed.
		var batch []*candidate
		for len(batch) < max(s.Jobs, 1) {
			run := at.next(moves)
			if run == nil {
				break
			}
			if c := s.screened(p, run); c != nil {
				c.after, batch = at, append(batch, c)
			}
		}
		if batch == nil {
			return nil
		}
		taken, err := s.try(p.name, batch)
		if err != nil {
			return err
		}
		if taken != nil {
			at, moves = taken.after, p.list(s.best)
		}
	}
}

// try makes the first interesting candidate the best, and returns it.
func (s *search) try(pass string, batch []*candidate) (*candidate, error) {
	taken, err := s.firstInteresting(batch)
	switch {
	case err != nil:
		return nil, err
	case taken == nil:
		return nil, s.Progress(pass, nil)
	}
	s.best, s.faults = edit.NewBase(taken.module), taken.faults
	return taken, s.Progress(pass, taken.data)
}

// screened makes a candidate, or returns nil if it is not worth a test.
func (s *search) screened(p pass, moves []move) *candidate {
	patch := s.best.Patch()
	for _, apply := range moves {
		apply(patch)
	}
	data := patch.Bytes()
	if p.tidies {
		data = withoutOrphans(s.best, data)
	}
	if len(data) >= s.best.All().End.Offset() {
		return nil
	}
	return s.admitted(data)
}

func (s *search) admitted(data []byte) *candidate {
	c := &candidate{data: data, digest: sha256.Sum256(data)}
	if data == nil || s.dull[c.digest] {
		return nil
	}
	var err error
	if c.module, err = spirv.Decode(data); err != nil {
		return nil
	}
	if c.faults = s.Screen.admit(c.module, s.faults); c.faults == nil {
		return nil
	}
	return c
}

// firstInteresting tests a batch side by side. The earliest wins, not the quickest.
func (s *search) firstInteresting(batch []*candidate) (*candidate, error) {
	if s.Test == nil {
		return batch[0], nil
	}
	type answer struct {
		interesting bool
		err         error
	}
	var tests sync.WaitGroup
	defer tests.Wait()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	answers := make([]chan answer, len(batch))
	for i, c := range batch {
		answers[i] = make(chan answer, 1)
		tests.Go(func() {
			interesting, err := s.Test(ctx, c.data)
			answers[i] <- answer{interesting, err}
		})
	}
	for i, c := range batch {
		if a := <-answers[i]; a.interesting || a.err != nil {
			return c, a.err
		}
		s.dull[c.digest] = true
	}
	return nil, nil
}
