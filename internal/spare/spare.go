// Package spare passes the tables of one small input on to the next.
//
// Fresh memory has left the processor's caches, and must be collected later.
// Over a directory of shaders, that takes about a tenth of the time.
package spare

import (
	"slices"
	"sync"
)

// mostLent is the number of elements that one input may borrow. It bounds what
// the loans keep alive, and what the pools hold.
const mostLent = 1 << 18

// Loans is the memory that one input has borrowed. Any goroutine may use it.
// With a nil Loans, each table is simply allocated.
type Loans struct {
	mutex    sync.Mutex
	latest   loan
	elements int
}

type loan interface {
	// giveBack returns the loan that was made before it, or nil.
	giveBack() loan
}

// Return gives all the tables back. Nothing may use them afterwards. It need not
// be called: the tables are then collected like any others.
func (l *Loans) Return() {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for l.latest != nil {
		l.latest = l.latest.giveBack()
	}
	l.elements = 0
}

// A Pool holds the spare tables of one kind. Its zero value is ready for use.
type Pool[T any] struct{ tables sync.Pool }

type table[T any] struct {
	elements []T // zero while it is spare, so that it keeps no module alive
	home     *Pool[T]
	previous loan
}

// Make is like make([]T, n), for a table that lasts until the loans are returned.
func (p *Pool[T]) Make(l *Loans, n int) []T {
	if l == nil || n == 0 {
		return make([]T, n)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if n > mostLent-l.elements {
		return make([]T, n)
	}
	t, ok := p.tables.Get().(*table[T])
	if !ok {
		t = &table[T]{home: p}
	}
	t.elements = slices.Grow(t.elements[:0], n)[:n]
	t.previous, l.latest = l.latest, t
	l.elements += n
	return t.elements[:n:n]
}

func (t *table[T]) giveBack() loan {
	previous := t.previous
	t.previous = nil
	clear(t.elements)
	t.home.tables.Put(t)
	return previous
}
