package run

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/input"
)

// The two sides of a comparison, as indexes of a pair.
const (
	Old = 0
	New = 1
)

// A FilePair is an old and a new file. One that a directory lacks has the path
// that it would have.
type FilePair struct {
	Name    string // below the directories
	Paths   [2]input.Path
	Missing [2]bool
}

// EachPair is [Each] for the files of two directories, paired by their paths
// below them. As in diff(1), a file beside a directory is paired with its
// namesake there, and two files are one pair.
func EachPair(s *Stream, older, newer string, summary Summary, work func(FilePair) []*Result) {
	Each(s, slices.Values(pairFiles(older, newer)), summary, func(files FilePair) []*Result {
		if !files.Missing[Old] && !files.Missing[New] {
			s.progress.advance() // the bar counts the files of both directories
		}
		return work(files)
	})
}

func pairFiles(older, newer string) []FilePair {
	if input.IsDirectory(older) && input.IsDirectory(newer) {
		return pairDirectories(older, newer)
	}
	paths := [2]input.Path{namesake(older, newer), namesake(newer, older)}
	return []FilePair{{Name: filepath.Base(newer), Paths: paths}}
}

// namesake returns a file as it is, and for a directory its file that is named
// as the other one is.
func namesake(path, other string) input.Path {
	if input.IsDirectory(path) {
		path = below(path, filepath.Base(other))
	}
	return input.Path{Name: path}
}

func pairDirectories(older, newer string) []FilePair {
	pairs := map[string]*FilePair{}
	for side, root := range [2]string{older, newer} {
		for path := range input.Walk([]string{root}) {
			name := strings.TrimPrefix(path.Name, below(root, ""))
			if pairs[name] == nil {
				pairs[name] = &FilePair{
					Name:    name,
					Paths:   [2]input.Path{{Name: below(older, name)}, {Name: below(newer, name)}},
					Missing: [2]bool{true, true},
				}
			}
			pairs[name].Paths[side], pairs[name].Missing[side] = path, false
		}
	}
	var sorted []FilePair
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

// PairModules pairs the arrays of two headers by name. One that has no partner
// is paired with nil.
func PairModules(older, newer []input.Module) [][2]*input.Module {
	var pairs [][2]*input.Module
	unpaired := map[string][]int{} // the pairs that have only an old module
	for i := range older {
		m := &older[i]
		unpaired[m.Name] = append(unpaired[m.Name], len(pairs))
		pairs = append(pairs, [2]*input.Module{Old: m})
	}
	for i := range newer {
		m := &newer[i]
		if partners := unpaired[m.Name]; len(partners) > 0 {
			pairs[partners[0]][New] = m
			unpaired[m.Name] = partners[1:]
		} else {
			pairs = append(pairs, [2]*input.Module{New: m})
		}
	}
	return pairs
}
