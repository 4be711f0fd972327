package asm

// A name is repeated at each use, and a type's name holds those of its parts,
// so long names could multiply the output without bound. If the long names of a
// module pass either of these limits, their ids are written as numbers instead.
const (
	longName = 256 // bytes

	// longNamesHeld is how many bytes they may take beyond the module's size.
	longNamesHeld = 8 << 20
	// longNamesWritten is how many times that sum their uses may take.
	longNamesWritten = 8
)

// maxNameText keeps places in the text of all names within 32 bits.
const maxNameText = 1 << 31

// maxLevel bounds an Arrangement's indentation, which a long chain of branches
// would make quadratic. A shader that is valid takes two for each of 1,023 constructs.
const maxLevel = 2048
