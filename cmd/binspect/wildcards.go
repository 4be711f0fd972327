package main

import (
	"path/filepath"
	"strings"
)

// expand replaces * and ? in the arguments by the paths that match, where the
// shell leaves that to the program. An argument that matches nothing stays.
func (a *app) expand(args []string) []string {
	if !a.expandsWildcards {
		return args
	}
	var expanded []string
	for _, arg := range args {
		var matches []string
		if strings.ContainsAny(arg, "*?") {
			// On Windows a bracket is part of a name. With those quoted, no pattern is malformed.
			matches, _ = filepath.Glob(strings.ReplaceAll(arg, "[", "[[]"))
		}
		if len(matches) == 0 {
			matches = []string{arg}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}
