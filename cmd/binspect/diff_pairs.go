package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/input"
)

// filePair is an old and a new file. One that a directory lacks has the path
// that it would have.
type filePair struct {
	name    string // below the directories
	paths   [2]input.Path
	missing [2]bool
}

// pairFiles pairs the files of two directories by their paths below them. As
// in diff(1), a file beside a directory is paired with its namesake there.
func pairFiles(older, newer string) []filePair {
	roots := [2]string{older, newer}
	if !isDirectory(older) || !isDirectory(newer) {
		pair := filePair{name: filepath.Base(newer)}
		for i, name := range roots {
			if isDirectory(name) {
				name = below(name, filepath.Base(roots[1-i]))
			}
			pair.paths[i] = input.Path{Name: name}
		}
		return []filePair{pair}
	}
	pairs := map[string]*filePair{}
	for i, root := range roots {
		for path := range input.Walk([]string{root}) {
			name := strings.TrimPrefix(path.Name, below(root, ""))
			if pairs[name] == nil {
				pairs[name] = &filePair{name, [2]input.Path{{Name: below(older, name)}, {Name: below(newer, name)}}, [2]bool{true, true}}
			}
			pairs[name].paths[i], pairs[name].missing[i] = path, false
		}
	}
	var sorted []filePair
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		sorted = append(sorted, *pairs[name])
	}
	return sorted
}

// below joins paths as input.Walk does, without cleaning them.
func below(dir, name string) string {
	if os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(os.PathSeparator) + name
}

// pairModules pairs the arrays of two headers by name. One that has no partner
// is paired with nil.
func pairModules(modules [2][]input.Module) [][2]*input.Module {
	var pairs [][2]*input.Module
	waiting := map[string][]int{} // the pairs that have only an old module
	for i := range modules[0] {
		older := &modules[0][i]
		waiting[older.Name], pairs = append(waiting[older.Name], len(pairs)), append(pairs, [2]*input.Module{older})
	}
	for i := range modules[1] {
		newer := &modules[1][i]
		if olds := waiting[newer.Name]; len(olds) > 0 {
			pairs[olds[0]][1], waiting[newer.Name] = newer, olds[1:]
		} else {
			pairs = append(pairs, [2]*input.Module{nil, newer})
		}
	}
	return pairs
}
