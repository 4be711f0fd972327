package bef

import "math"

// Input past one of these limits is refused with a FaultLimit.
const (
	// MaxFileSize is what the format's 32-bit offsets can address.
	MaxFileSize = math.MaxUint32

	// MaxSections is far more than the 11 that the format defines.
	MaxSections = 1024

	// MaxAggregateDepth bounds lists within lists. TensorFlow nests them 4 deep.
	MaxAggregateDepth = 256

	// MaxLocationDepth bounds locations within locations. A stack trace takes
	// one level for each frame.
	MaxLocationDepth = 2048

	// MaxRegionDepth bounds regions within regions.
	MaxRegionDepth = 256

	// MaxRank bounds the dimensions of a tensor. TensorFlow allows 254.
	MaxRank = 256
)

// A file can name the same bytes many times over, and so describe a program
// that is quadratically larger than itself. TFRT's writer shares only strings
// and whole attribute values. Past these factors a file is refused with a
// FaultSharing.
const (
	// MaxBodyExpansion bounds all function bodies and kernel records together,
	// as a multiple of the Functions section.
	MaxBodyExpansion = 4

	// MaxLocationExpansion bounds the location records of all kernels and
	// functions together, as a multiple of the file.
	MaxLocationExpansion = 16

	// MaxNameExpansion bounds all names, each counted once for every use, as a
	// multiple of the file.
	MaxNameExpansion = 256

	// expansionSlack is allowed on top of each, so that small files always pass.
	expansionSlack = 1 << 20
)
