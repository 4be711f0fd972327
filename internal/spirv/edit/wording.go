package edit

import (
	"fmt"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
)

// describe names a function for people, as in "main %4".
func describe(f *spirv.Function) string {
	if f.Name == "" {
		return "function " + f.ID.String()
	}
	return f.Name + " " + f.ID.String()
}

// count returns a number and its noun, as in "1 block" or "2 blocks".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// few lists the first items of a list that may be long.
func few[T any](items []T, name func(T) string) string {
	const most = 5
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, name(item))
	}
	if len(items) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}
