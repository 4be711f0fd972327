package search

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/find"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// A Query is a find.Query that has been held against the grammar.
type Query struct {
	// Terms has names in place of numbers and aliases.
	Terms find.Query

	// These spare nearly every instruction a look-up by name.
	passedOver    [1 << 16]bool // by opcode
	wantsExtended bool
}

// Compile refuses an opcode or a capability that the grammar does not have, since
// it could match in no file. One that is newer than the grammar goes by its number.
func Compile(terms find.Query) (*Query, error) {
	q := &Query{Terms: slices.Clone(terms)}
	for i, term := range terms {
		if name, ok := usualName(term); ok {
			q.Terms[i].Pattern = name
			continue
		}
		known := vocabulary(term.What)
		matches := slices.DeleteFunc(slices.Clone(known), func(thing find.Thing) bool { return !term.Matches(thing) })
		if known != nil && len(matches) == 0 {
			return nil, fmt.Errorf("SPIR-V has no %s %q%s", term.What, term.Pattern, term.Suggest(known))
		}
		isExtended := func(thing find.Thing) bool { return thing.Set != "" }
		q.wantsExtended = q.wantsExtended || slices.ContainsFunc(matches, isExtended)
	}
	for op := range grammar.Ops() {
		q.passedOver[op] = !slices.ContainsFunc(q.Terms, func(t find.Term) bool { return t.Matches(opcode(op)) })
	}
	return q, nil
}

// usualName reads an alias or a number: "252", or "Op31420" as an unknown opcode is shown.
func usualName(term find.Term) (string, bool) {
	var aliases []grammar.Alias
	switch term.What {
	case find.Opcode:
		if n, err := strconv.ParseUint(strings.TrimPrefix(term.Pattern, "Op"), 10, 16); err == nil {
			return opcode(grammar.Op(n)).Name, true
		}
		aliases = grammar.OpAliases
	case find.Capability:
		if n, err := strconv.ParseUint(term.Pattern, 10, 32); err == nil {
			return capability(grammar.Capability(n)).Name, true
		}
		aliases = grammar.CapabilityAliases
	}
	for _, alias := range aliases {
		// A glob takes in no aliases, or "*KHR" would list names that do not fit it.
		if !pick.IsGlob(term.Pattern) && term.Matches(find.Thing{What: term.What, Name: alias.Name}) {
			return alias.For, true
		}
	}
	return "", false
}

// vocabulary returns all the things of a kind, or nil if a file may make up its own.
func vocabulary(what find.What) []find.Thing {
	var things []find.Thing
	switch what {
	case find.Capability:
		for _, e := range grammar.KindCapability.Enumerants() {
			things = append(things, capability(grammar.Capability(e.Value)))
		}
	case find.Opcode:
		for op := range grammar.Ops() {
			things = append(things, opcode(op))
		}
		for set, in := range grammar.ExtInstructions() {
			things = append(things, extended(set, in))
		}
	}
	return things
}

// Extensions returns those that bring a capability, with repeats.
func Extensions() []find.Thing {
	var things []find.Thing
	for _, e := range grammar.KindCapability.Enumerants() {
		for _, name := range e.Requires.Extensions {
			things = append(things, find.Thing{What: find.Extension, Name: name})
		}
	}
	return things
}

func opcode(op grammar.Op) find.Thing { return find.Thing{What: find.Opcode, Name: op.String()} }

func extended(set grammar.ExtSet, in *grammar.Instruction) find.Thing {
	return find.Thing{What: find.Opcode, Name: in.Name, Set: set.String()}
}

func capability(c grammar.Capability) find.Thing {
	return find.Thing{What: find.Capability, Name: grammar.KindCapability.Format(uint32(c))}
}
