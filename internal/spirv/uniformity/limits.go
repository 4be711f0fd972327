package uniformity

// What some work takes of a dataflow.Budget, beside one step of a search.
const (
	exitCost     = 4  // an edge that leaves one loop
	partCost     = 16 // a node for a part of a value
	movesPerStep = 64 // of a sorted list
)

// maxInvariantDepth is the longest chain of instructions that is seen to be the same in each iteration.
const maxInvariantDepth = 64
