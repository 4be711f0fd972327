// Package find holds a query, and tallies what a module has that matches it. Each
// format's package search goes through the module.
package find

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/pick"
)

// What is a kind of thing to look for.
type What string

// The kinds, spelled as their flags are.
const (
	Opcode     What = "opcode"
	Capability What = "capability"
	Extension  What = "extension"
	Kernel     What = "kernel"
	Op         What = "op"
	Name       What = "name"
)

// A Term asks for the things of one kind that have a name, or fit a glob.
type Term struct {
	What    What
	Pattern string
}

func (t Term) String() string { return fmt.Sprintf("--%s %q", t.What, t.Pattern) }

// A Query matches a module that has something for each of its terms.
type Query []Term

// Asks reports whether some term is of a kind.
func (q Query) Asks(what What) bool {
	return slices.ContainsFunc(q, func(t Term) bool { return t.What == what })
}

// A Thing is something that a module uses.
type Thing struct {
	What What   `json:"what" doc:"opcode, capability, extension, kernel, op or name."`
	Name string `json:"name"`
	Set  string `json:"set,omitzero" doc:"That of an extended instruction, as in GLSL.std.450."`
}

// Spellings returns the ways to ask for a thing, of which the first is the usual one.
func (t Thing) Spellings() []string {
	switch {
	case t.Set != "":
		return []string{t.Name, t.Set + "." + t.Name}
	case t.What == Opcode:
		return []string{t.Name, strings.TrimPrefix(t.Name, "Op")}
	case t.What == Op:
		return []string{t.Name, strings.TrimPrefix(t.Name, "tf.")}
	case t.What == Name:
		return pick.Spellings(t.Name)
	}
	return []string{t.Name}
}

// Matches reports whether the term asks for a thing.
func (t Term) Matches(thing Thing) bool {
	if t.What != thing.What {
		return false
	}
	pattern, spellings := t.Pattern, thing.Spellings()
	if thing.Set != "" && !strings.Contains(pattern, ".") {
		spellings = spellings[:1] // or "Op*" would find all of OpenCL.std
	}
	// The specification's own words differ by more than case, but for the likes of Sqrt and sqrt.
	ignoresCase := t.What == Opcode || t.What == Capability || t.What == Extension
	return slices.ContainsFunc(spellings, func(name string) bool {
		if ignoresCase {
			return pick.Matches(strings.ToLower(pattern), strings.ToLower(name))
		}
		return pick.Matches(pattern, name)
	})
}

// Suggest returns the end of a message that offers the things near a term, or "".
func (t Term) Suggest(things []Thing) string {
	usual := map[string]string{} // by any spelling, so that no thing is offered twice
	for _, thing := range things {
		spellings := thing.Spellings()
		for _, word := range spellings {
			usual[word] = cmp.Or(min(usual[word], spellings[0]), spellings[0])
		}
	}
	var near []string
	for _, word := range pick.Near(strings.Trim(t.Pattern, "*"), slices.Sorted(maps.Keys(usual))) {
		if !slices.Contains(near, usual[word]) {
			near = append(near, usual[word])
		}
	}
	if len(near) == 0 {
		return ""
	}
	return "; did you mean " + pick.Alternatives(near) + "?"
}
