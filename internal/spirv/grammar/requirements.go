package grammar

import "strconv"

// Requirements says what a module must have to use an instruction or an enumerant.
type Requirements struct {
	// Capabilities are those of which one is needed. For a capability, they are
	// those that it declares implicitly.
	Capabilities []Capability
	// Extensions are those of which one is needed before the version Since.
	Extensions []string
	// Since is the first version whose core has it, and Until the last. Each is
	// 0 if there is no such bound.
	Since, Until Version
}

// NoVersion is the Since of what no version has in its core.
const NoVersion = ^Version(0)

// Version is a header's version word.
type Version uint32

// MakeVersion returns the word for a version of SPIR-V.
func MakeVersion(major, minor uint8) Version { return Version(major)<<16 | Version(minor)<<8 }

// String returns the version as in "1.3".
func (v Version) String() string {
	return strconv.Itoa(int(uint8(v>>16))) + "." + strconv.Itoa(int(uint8(v>>8)))
}
