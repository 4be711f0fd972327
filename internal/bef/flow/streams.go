package flow

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/bef"
)

// A Stream is the kernels that are meant to run on one thread.
type Stream struct {
	ID      uint32
	Kernels []bef.KernelIndex // ascending; the root stream has the pseudo kernel
}

// StreamsOf returns a function's streams in order of id.
func StreamsOf(fn *bef.Function) []Stream {
	order := make([]bef.KernelIndex, len(fn.Kernels))
	for k := range order {
		order[k] = bef.KernelIndex(k)
	}
	slices.SortFunc(order, func(a, b bef.KernelIndex) int {
		return cmp.Or(cmp.Compare(fn.Kernels[a].Stream, fn.Kernels[b].Stream), cmp.Compare(a, b))
	})
	var streams []Stream
	for len(order) > 0 {
		id, n := fn.Kernels[order[0]].Stream, 1
		for n < len(order) && fn.Kernels[order[n]].Stream == id {
			n++
		}
		streams, order = append(streams, Stream{id, order[:n:n]}), order[n:]
	}
	return streams
}

// Crossings returns the edges from one stream to another, at each of which the
// executor may hand work to another thread.
func Crossings(fn *bef.Function, uses *Uses) []Edge {
	var edges []Edge
	for k := range fn.Kernels {
		edges = uses.AppendEdges(edges, bef.KernelIndex(k))
	}
	return slices.DeleteFunc(edges, func(e Edge) bool { return fn.Kernels[e.From].Stream == fn.Kernels[e.To].Stream })
}

// StreamCount returns how many streams a function has, and is quicker than StreamsOf.
func StreamCount(fn *bef.Function) int {
	ids := make([]uint32, len(fn.Kernels))
	for k := range ids {
		ids[k] = fn.Kernels[k].Stream
	}
	slices.Sort(ids)
	return len(slices.Compact(ids))
}
