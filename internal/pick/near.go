package pick

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/binspect/binspect/internal/prose"
)

// Near returns up to three words that a mistyped one may have meant, the
// likeliest first: those within a few edits of it, then those that contain it.
func Near(typed string, words []string) []string {
	type guess struct {
		word     string
		distance int
	}
	typed = strings.ToLower(typed)
	reach := min(len(typed)/4+1, 3)
	var guesses []guess
	for _, word := range words {
		lower, distance := strings.ToLower(word), reach+2
		if max(len(lower)-len(typed), len(typed)-len(lower)) <= reach {
			distance = levenshtein.ComputeDistance(typed, lower)
		}
		switch {
		case distance <= reach, distance == 2 && sameLetters(typed, lower):
			guesses = append(guesses, guess{word, distance})
		case len(typed) > 2 && strings.Contains(lower, typed):
			guesses = append(guesses, guess{word, reach + len(lower)})
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(a.distance, b.distance) })
	var near []string
	for _, g := range guesses[:min(len(guesses), 3)] {
		near = append(near, g.word)
	}
	return near
}

// sameLetters tells two swapped letters, which count as two edits, in a word
// too short to be allowed two.
func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// Alternatives joins words as in "a, b or c".
func Alternatives(words []string) string { return prose.Series(words, "or") }
