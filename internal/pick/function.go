// Package pick chooses what the user asked for: functions by name or number,
// and rows by rank or by limit. It serves both formats.
package pick

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Function is what a function can be called by.
type Function struct {
	Number uint32   // its SPIR-V id or BEF index
	Label  string   // how messages show it, as in "main %4"
	Names  []string // its name, and those of its entry points and its linkage
}

// NoMatchError says that a pattern matches no function.
type NoMatchError struct {
	Pattern string
	Near    []string
}

func (e *NoMatchError) Error() string {
	message := fmt.Sprintf("no function matches %q", e.Pattern)
	if len(e.Near) > 0 {
		message += "; did you mean " + Alternatives(e.Near) + "?"
	}
	return message
}

// Functions returns the positions of the functions that match any of the
// patterns, in ascending order. A pattern that matches nothing is an error,
// which comes with the matches of the others.
func Functions(functions []Function, patterns []string) (picked []int, err error) {
	for _, pattern := range patterns {
		matches := match(functions, pattern)
		if len(matches) == 0 && err == nil {
			err = &NoMatchError{pattern, Near(pattern, plainNames(functions))}
		}
		picked = append(picked, matches...)
	}
	slices.Sort(picked)
	return slices.Compact(picked), err
}

// One returns the position of the only function that matches a pattern.
func One(functions []Function, pattern string) (int, error) {
	picked, err := Functions(functions, []string{pattern})
	if err != nil {
		return 0, err
	}
	if len(picked) == 1 {
		return picked[0], nil
	}
	const most = 10
	var labels []string
	for _, i := range picked[:min(len(picked), most)] {
		labels = append(labels, functions[i].Label)
	}
	if len(picked) > most {
		labels = append(labels, "…")
	}
	return 0, fmt.Errorf("%q matches %d functions; pick one by its number: %s", pattern, len(picked), strings.Join(labels, ", "))
}

// match takes the first reading of a pattern that finds anything: a number, a
// whole name, a name as the source spelled it, a glob.
func match(functions []Function, pattern string) []int {
	number, err := strconv.ParseUint(strings.TrimPrefix(pattern, "%"), 10, 32)
	named := func(test func(name string) bool) func(*Function) bool {
		return func(f *Function) bool { return slices.ContainsFunc(f.Names, test) }
	}
	for _, test := range []func(*Function) bool{
		func(f *Function) bool { return err == nil && f.Number == uint32(number) },
		named(func(name string) bool { return name == pattern }),
		named(func(name string) bool { return plainName(name) == pattern }),
		named(func(name string) bool { return glob(pattern, name) || glob(pattern, plainName(name)) }),
	} {
		var matches []int
		for i := range functions {
			if test(&functions[i]) {
				matches = append(matches, i)
			}
		}
		if matches != nil {
			return matches
		}
	}
	return nil
}

// glob is path.Match with no special meaning for '/', which names may hold.
func glob(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched
}

// plainName drops the parameter types that compilers add to a name: glslang's
// "edge(f1;" is edge, and the Itanium ABI's "_Z3cosf" is cos.
func plainName(name string) string {
	if rest, mangled := strings.CutPrefix(name, "_Z"); mangled {
		letters := strings.TrimLeft(rest, "0123456789")
		if n, err := strconv.Atoi(rest[:len(rest)-len(letters)]); err == nil && n <= len(letters) {
			return letters[:n]
		}
	}
	plain, _, _ := strings.Cut(name, "(")
	return plain
}

// plainNames returns the names by which the functions are easiest to ask for.
func plainNames(functions []Function) []string {
	var names []string
	for _, f := range functions {
		for _, name := range f.Names {
			if plain := plainName(name); plain != "" {
				names = append(names, plain)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Completions returns the names to offer for a pattern that is being typed.
func Completions(functions []Function, typed string) []string {
	return slices.DeleteFunc(plainNames(functions), func(name string) bool { return !strings.HasPrefix(name, typed) })
}
