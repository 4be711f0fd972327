package input

import (
	"errors"
	"os"
	"slices"
)

// HoldsModules reports whether a regular file has a module in any form, even a
// damaged one, or is a container that may have some inside.
func HoldsModules(path string) bool {
	info, err := os.Stat(path)
	if path == Stdin || err != nil || !info.Mode().IsRegular() {
		return false
	}
	modules, err := anyModules(path)
	if cause, ok := errors.AsType[*Error](err); ok {
		return slices.Contains([]Kind{Container, TextMangled, TooLarge, Malformed}, cause.Kind)
	}
	return len(modules) > 0
}

// anyModules asks as much evidence of text as a directory search does, since that is
// usually an earlier report. Unlike a search, it does not pass over a broken array.
func anyModules(path string) ([]Module, error) {
	s, err := open(Path{Name: path}, nil)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if !isText(decodeText(s.data)) {
		return load(s, true)
	}
	expected := Path{Name: path, Found: true}.expected()
	if err := s.fill(foundReach); err != nil {
		return nil, err
	}
	modules, fault := parseText(decodeText(s.data), expected)
	if fault != nil {
		return nil, fault
	}
	return modules, nil
}
