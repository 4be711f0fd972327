// Package pick chooses what the user asked for: functions by name or number,
// and rows by rank or by threshold. It serves both formats.
package pick

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
)

// Function is what a function can be called by.
type Function struct {
	Sigil  string   // what may stand before its number: "%" or "#"
	Number uint32   // its SPIR-V id or BEF index
	Names  []string // its own name, then those of its entry points

	spell func(number uint32) string // as a disassembly does; nil in BEF
}

// maxName is the most bytes of a name that a message shows.
const maxName = 200

func (f *Function) String() string {
	name := prose.Clip(prose.Demangle(f.Names[0]), maxName)
	return strings.TrimSpace(fmt.Sprintf("%s %s%d", name, f.Sigil, f.Number))
}

// Functions returns the positions of the functions that match a pattern, in
// ascending order. If there are none, the error suggests near names.
func Functions(functions []Function, pattern string) ([]int, error) {
	if matches := match(functions, pattern); matches != nil {
		return matches, nil
	}
	return nil, &noMatch{pattern, functions}
}

// noMatch looks for near names only if somebody reads it.
type noMatch struct {
	pattern   string
	functions []Function
}

func (e *noMatch) Error() string {
	message := fmt.Sprintf("no function matches %q", e.pattern)
	names := plainNames(e.functions)
	if near := Near(e.pattern, names); len(near) > 0 {
		return message + "; did you mean " + Alternatives(near) + "?"
	}
	all := make([]int, len(e.functions))
	for i := range all {
		all[i] = i
	}
	if len(all) == 0 {
		return message + "; the file has none"
	}
	return message + "; the file has " + list(e.functions, all)
}

// One returns the position of the only function that matches a pattern.
func One(functions []Function, pattern string) (int, error) {
	picked, err := Functions(functions, pattern)
	if err != nil {
		return 0, err
	}
	if len(picked) == 1 {
		return picked[0], nil
	}
	return 0, fmt.Errorf("%q matches %d functions; pick one by its number: %s",
		pattern, len(picked), list(functions, picked))
}

// list names the first few of the functions at some positions.
func list(functions []Function, positions []int) string {
	const most = 10
	var labels []string
	for _, i := range positions[:min(len(positions), most)] {
		labels = append(labels, functions[i].String())
	}
	if len(positions) > most {
		labels = append(labels, fmt.Sprintf("and %d more", len(positions)-most))
	}
	return strings.Join(labels, ", ")
}

// match takes the first reading of a pattern that finds anything: a number, a
// whole name, a name as the source, a table or a disassembly spells it, a glob.
func match(functions []Function, pattern string) []int {
	if len(functions) == 0 {
		return nil
	}
	bare := strings.TrimPrefix(pattern, functions[0].Sigil)
	number, err := strconv.ParseUint(bare, 10, 32)
	named := func(test func(name string) bool) func(*Function) bool {
		return func(f *Function) bool { return slices.ContainsFunc(f.Names, test) }
	}
	for _, test := range []func(*Function) bool{
		func(f *Function) bool { return err == nil && f.Number == uint32(number) },
		named(func(name string) bool { return name == pattern }),
		named(func(name string) bool { return plainName(name) == pattern }),
		named(func(name string) bool { return prose.Demangle(name) == pattern }),
		func(f *Function) bool { return f.spell != nil && f.spell(f.Number) == f.Sigil+bare },
		named(func(name string) bool { return glob(pattern, name) || glob(pattern, plainName(name)) }),
		named(func(name string) bool { return glob(pattern, prose.Demangle(name)) }),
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

// IsGlob reports whether a pattern has a wildcard, and so asks for all its matches.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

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
	return prose.DemangleBare(plain)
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
