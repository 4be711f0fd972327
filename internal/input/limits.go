package input

import "github.com/binspect/binspect/internal/spirv"

const (
	// MaxBEF is the most bytes a BEF file may have: twice what the largest models
	// take, and all that the format's offsets reach.
	MaxBEF = 4<<30 - 1

	// MaxSPIRV is the most bytes a SPIR-V module may have. It is the decoder's own
	// limit, so the decoder never refuses a module that was loaded.
	MaxSPIRV = spirv.MaxSize

	// maxText is the most bytes a hex dump or a source file may have.
	maxText = 1<<30 - 1

	// A gzip stream may inflate to freeInflation bytes, and past that to
	// maxInflation times what it has consumed. Deflate reaches 1,000 to 1, so
	// a few megabytes could otherwise take gigabytes before the limits above stop them.
	// The * lines of a dump are held to the same figures.
	freeInflation = 64 << 20
	maxInflation  = 100

	// surelyFits is how much is read without asking the system for its limits.
	surelyFits = 16 << 20

	// headSize is how much is read before anything is known about a file.
	// Most shaders fit, and so take a single read.
	headSize = 64 << 10

	// In a file that does not start with a module, one is looked for this far:
	// briefly when a directory search met the file, further when it was named.
	foundReach = 1 << 20
	namedReach = 64 << 20
)
