package pseudo

import (
	"cmp"
	"maps"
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
func (s *Speller) nameFunctions() map[spirv.ID]string {
	names, taken := make(map[spirv.ID]string, len(s.m.Functions)), maps.Clone(operationNames())
	for other := range s.taken {
		taken[other.name] = true
	}
	for i := range s.m.Functions {
		f := &s.m.Functions[i]
		if names[f.ID] != "" {
			continue
		}
		name, _, _ := strings.Cut(f.ShortName(), "(") // glslang adds the parameters' types
		name = identifier(cmp.Or(prose.DemangleBare(name), s.debugNames[f.ID]))
		if name == "" || taken[name] || len(name) >= maxName || isReserved(name) || s.isNumbered(name) {
			name = numbered(cmp.Or(name, "function"), f.ID)
		}
		for taken[name] {
			name += "_"
		}
		names[f.ID], taken[name] = name, true
	}
	return names
}

// isNumbered reports whether a name is made from the id of something other than a function, as "L42" is.
func (s *Speller) isNumbered(name string) bool {
	number, err := strconv.ParseUint(name[len(strings.TrimRight(name, "0123456789")):], 10, 32)
	return err == nil && s.m.Def(spirv.ID(number)).Op() != grammar.OpFunction && s.Name(spirv.ID(number)) == name
}
