package pick

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/asm"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// ErrSeveralIDs is why [ID] refuses an OpName that is not unique.
var ErrSeveralIDs = errors.New("several ids are named")

// ID reads an argument that stands for a SPIR-V id: a number, a name as a
// disassembly spells it, or an OpName, each with or without "%". A number need
// not be defined.
//
// Of several ids with one OpName, a disassembly gives that name to the first.
// So "%i" is that one, while a bare "i" is refused with a list of them.
func ID(m *spirv.Module, argument string) (spirv.ID, error) {
	text, hasSigil := strings.CutPrefix(argument, SigilSPIRV)
	if number, err := strconv.ParseUint(text, 10, 32); err == nil {
		return spirv.ID(number), nil
	}
	names, named := asm.NamesOf(m), withOpName(m, text)
	if id, ok := names.Find(text); ok && (hasSigil || len(named) == 0) {
		return id, nil
	}
	switch len(named) {
	case 0:
		return 0, noID(text, names)
	case 1:
		return named[0], nil
	}
	return 0, fmt.Errorf("%w %q: %s", ErrSeveralIDs, text, listIDs(named, names))
}

func withOpName(m *spirv.Module, name string) []spirv.ID {
	var ids []spirv.ID
	for in := range m.Instructions(m.All()) {
		if in.Op() == grammar.OpName && in.Name() == name {
			ids = append(ids, in.Target())
		}
	}
	return slices.Compact(ids)
}

func noID(text string, names *asm.Names) error {
	message := fmt.Sprintf("%q is neither an id, as in %%12, nor the name of one", text)
	if near := Near(text, names.All()); len(near) > 0 {
		return fmt.Errorf("%s; did you mean %s?", message, Alternatives(near))
	}
	return errors.New(message)
}

func listIDs(ids []spirv.ID, names *asm.Names) string {
	const most = 24
	var spelled []string
	for _, id := range ids[:min(len(ids), most)] {
		spelled = append(spelled, names.Spell(id))
	}
	if len(ids) > most {
		spelled = append(spelled, prose.Ellipsis)
	}
	return strings.Join(spelled, " ")
}
