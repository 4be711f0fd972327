package pick

import (
	"slices"

	"github.com/binspect/binspect/internal/prose"
)

// Matches reports whether a pattern is a text, or a glob that fits it.
func Matches(pattern, text string) bool {
	return pattern == text || IsGlob(pattern) && glob(pattern, text)
}

// Spellings returns the ways to ask for a name that a compiler may have mangled:
// as in the source, as in a table, and as it is.
func Spellings(name string) []string {
	return slices.Compact([]string{plainName(name), prose.Demangle(name), name})
}
