package pseudo

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// NameFunctions does in advance what Name would do when it is first asked about a function.
func (s *Speller) NameFunctions() { s.functionNames.Get(s.nameFunctions) }

// nameFunctions runs when the first function's name is needed, since a library has
// thousands of symbols to demangle. So in a clash it is the function that gets its id
// added, as does one that would read as an instruction, such as the module's own "max".
// Those that go by their default name are left out.
func (s *Speller) nameFunctions() map[spirv.ID]string {
	named := 0
	for i := range s.m.Functions {
		if s.m.Functions[i].Named {
			named++
		}
	}
	names, taken, operations := make(map[spirv.ID]string, named), make(map[string]bool, named), operationNames()
	for other := range s.taken {
		taken[other.name] = true
	}
	for i := range s.m.Functions {
		f := &s.m.Functions[i]
		if s.m.Function(f.ID) != f {
			continue
		}
		isTaken := func(name string) bool {
			if taken[name] || operations[name] {
				return true
			}
			id, _ := numberIn(name)
			other := s.m.Function(id)
			return other != nil && other.Index < f.Index && names[other.ID] == "" && name == defaultName(other.ID)
		}
		name, _, _ := strings.Cut(f.ShortName(), "(") // glslang adds the parameters' types
		name = identifier(cmp.Or(prose.DemangleBare(name), s.debugNames[f.ID]))
		if name == "" && !taken[defaultName(f.ID)] {
			continue
		}
		if name == "" || isTaken(name) || len(name) >= maxName || isReserved(name) || s.isNumbered(name) {
			name = numbered(cmp.Or(name, "function"), f.ID)
		}
		for isTaken(name) {
			name += "_"
		}
		names[f.ID], taken[name] = name, true
	}
	return names
}

// isNumbered reports whether a name is made from the id of something other than a function, as "L42" is.
func (s *Speller) isNumbered(name string) bool {
	id, ok := numberIn(name)
	return ok && s.m.Def(id).Op() != grammar.OpFunction && s.Name(id) == name
}

// numberIn returns the id in which a name ends.
func numberIn(name string) (id spirv.ID, ok bool) {
	start := len(name)
	for start > 0 && '0' <= name[start-1] && name[start-1] <= '9' {
		start--
	}
	if start == len(name) {
		return 0, false
	}
	number, err := strconv.ParseUint(name[start:], 10, 32)
	return spirv.ID(number), err == nil
}

func defaultName(function spirv.ID) string { return withNumber("function_", function) }
