package grammar

import "strings"

// ExtSet is an extended instruction set. The zero set, ExtUnknown, is one that
// the grammar does not describe; ExtNonSemantic is such a set whose name starts
// with "NonSemantic.", so that all its operands are known to be ids.
type ExtSet uint8

type extEntry struct {
	name         string        // ends in a dot if a version follows
	instructions []Instruction // indexed by number
}

const nonSemanticPrefix = "NonSemantic."

// LookupExtSet finds the set that OpExtInstImport names.
func LookupExtSet(name string) ExtSet {
	// Backwards, so that the bare non-semantic prefix is tried last.
	for set := ExtSet(len(extSets) - 1); set != ExtUnknown; set-- {
		known := extSets[set].name
		if name == known || strings.HasSuffix(known, ".") && strings.HasPrefix(name, known) {
			return set
		}
	}
	return ExtUnknown
}

// String returns the import name, less the version for a set that has several.
func (s ExtSet) String() string { return strings.TrimSuffix(extSets[s].name, ".") }

// Instruction describes an instruction of the set. It is nil if unknown.
func (s ExtSet) Instruction(number uint32) *Instruction {
	list := extSets[s].instructions
	if uint64(number) >= uint64(len(list)) || list[number].Name == "" {
		return nil
	}
	return &list[number]
}

// IsNonSemantic reports whether the set's instructions can be removed without
// changing what the module does.
func (s ExtSet) IsNonSemantic() bool { return strings.HasPrefix(extSets[s].name, nonSemanticPrefix) }

// IsDebugInfo reports whether the set is one of the three that describe source code.
func (s ExtSet) IsDebugInfo() bool {
	return s == ExtShaderDebugInfo || s == ExtOpenCLDebugInfo || s == ExtDebugInfo
}
