package edit

import (
	"strings"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
)

// describe names a function for people, as in "main %4". Unlike MentionFunction
// it never cuts the name short, since an edit says it only once.
func describe(f *spirv.Function) string {
	if f.Name == "" {
		return "function " + f.ID.String()
	}
	return prose.Demangle(f.Name) + " " + f.ID.String()
}

// few lists the first items of a list that may be long.
func few[T any](items []T, name func(T) string) string {
	const most = 5
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, name(item))
	}
	if len(items) > most {
		names = append(names, prose.Ellipsis)
	}
	return strings.Join(names, ", ")
}
