package layout

import "github.com/binspect/binspect/internal/spirv"

// Search describes a type to look for inside others.
type Search struct {
	Is func(spirv.Type) bool
	// Enters says whose members, elements or pointee are searched too. If it is
	// nil, those of all types but pointers are.
	Enters func(spirv.Type) bool
}

// Find searches all types at once. The function that it returns gives the first
// match that a type is or holds, or 0.
func (ts *Types) Find(search Search) func(spirv.ID) spirv.ID {
	enters := search.Enters
	if enters == nil {
		enters = func(t spirv.Type) bool { return !t.IsPointer() }
	}
	found := make([]spirv.ID, len(ts.shapes))
	for i := 1; i < len(found); i++ {
		s := &ts.shapes[i]
		switch t := ts.m.Type(s.id); {
		case search.Is(t):
			found[i] = s.id
		case !enters(t):
		case t.IsPointer():
			found[i] = found[ts.indexOf(t.Pointee())]
		default:
			found[i] = found[s.element]
			for n := 0; n < len(s.members) && found[i] == 0; n++ {
				found[i] = found[s.members[n].shape]
			}
		}
	}
	return func(id spirv.ID) spirv.ID { return found[ts.indexOf(id)] }
}
