package parallel

import (
	"io"
	"sync"
	"sync/atomic"
)

// maxHeld bounds the output that one unfinished item holds back, and the total
// of the finished items that wait for an earlier one.
const maxHeld = 1 << 19

// Ordered calls write for each index below n, several at a time, and passes on
// what they write to w in the order of the indexes. The earliest unfinished
// item writes straight through; later ones are held back, and paused when that
// would take much memory. It stops at the first error of w, and returns it.
func Ordered(w io.Writer, n int, write func(w io.Writer, i int)) error {
	return OrderedThen(w, n, write, func(int) {})
}

// OrderedThen is like Ordered, and calls then when all of an item's output has
// reached w and none of the next one's has.
func OrderedThen(w io.Writer, n int, write func(w io.Writer, i int), then func(i int)) error {
	q := &queue{w: w, then: then, finished: map[int]*item{}}
	q.moved.L = &q.mu
	For(n, func(i int) {
		if q.failed.Load() {
			return
		}
		it := items.Get().(*item)
		it.queue, it.index = q, i
		write(it, i)
		q.finish(it)
	})
	return q.err
}

// queue hands the output to one item after the other. Only the item whose turn
// it is touches w and err.
type queue struct {
	w      io.Writer
	then   func(i int)
	err    error
	failed atomic.Bool
	turn   atomic.Int64

	mu       sync.Mutex
	moved    sync.Cond // the turn has moved on, or w has failed
	finished map[int]*item
	held     int // the bytes in finished
}

// item is the writer of one index.
type item struct {
	queue *queue
	index int
	held  []byte
}

var items = sync.Pool{New: func() any { return new(item) }}

func (it *item) hasTurn() bool { return it.queue.turn.Load() == int64(it.index) }

// mustWait reports whether the item's turn is yet to come.
func (it *item) mustWait() bool { return !it.hasTurn() && !it.queue.failed.Load() }

// AwaitTurn waits until all earlier items are done, or the output has failed, and
// reports whether they are done. The writer is one that [Ordered] handed out.
func AwaitTurn(w io.Writer) bool {
	it := w.(*item)
	it.queue.mu.Lock()
	defer it.queue.mu.Unlock()
	for it.mustWait() {
		it.queue.moved.Wait()
	}
	return it.hasTurn()
}

func (it *item) Write(p []byte) (int, error) {
	q := it.queue
	if !it.hasTurn() {
		if len(it.held)+len(p) <= maxHeld {
			it.held = append(it.held, p...)
			return len(p), nil
		}
		AwaitTurn(it)
	}
	if !q.failed.Load() {
		it.release()
		q.send(p)
	}
	if q.failed.Load() {
		return 0, q.err
	}
	return len(p), nil
}

// release writes what the item held back.
func (it *item) release() {
	it.queue.send(it.held)
	it.held = it.held[:0]
}

func (q *queue) send(p []byte) {
	if len(p) == 0 || q.err != nil {
		return
	}
	_, q.err = q.w.Write(p)
	if q.err != nil {
		q.mu.Lock()
		q.failed.Store(true)
		q.moved.Broadcast()
		q.mu.Unlock()
	}
}

// finish parks an item until its turn or, if that has come, writes it and the
// parked ones behind it.
func (q *queue) finish(it *item) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.held > maxHeld && it.mustWait() {
		q.moved.Wait()
	}
	q.finished[it.index] = it
	q.held += len(it.held)
	for it != nil && it.hasTurn() {
		index := it.index
		delete(q.finished, index)
		q.held -= len(it.held)

		q.mu.Unlock()
		it.release()
		if q.err == nil {
			q.then(index)
		}
		it.queue = nil
		items.Put(it)
		q.mu.Lock()

		q.turn.Add(1)
		it = q.finished[index+1]
	}
	q.moved.Broadcast()
}
