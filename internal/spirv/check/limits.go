package check

// The universal limits, from section 2.17 of the SPIR-V specification.
const (
	maxBound       = 4_194_303
	maxParameters  = 255
	maxSwitchPairs = 16_383
	maxNesting     = 1023
)

// What one finding repeats from the module is limited, so that the output
// stays in proportion to the number of findings.
const (
	maxListed    = 6   // ids in a list, and links in a chain of constructs or calls
	maxFolded    = 3   // faults named in the note of the one that is their likely cause
	maxNameBytes = 200 // of a function's or an entry point's name
)

// maxSteps is how far up a tree of dominators the cause of a fault is sought,
// so that the time stays in proportion to the number of findings.
const maxSteps = 32
