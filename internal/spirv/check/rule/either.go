package rule

import (
	"fmt"

	"github.com/binspect/binspect/internal/prose"
)

// Either spells alternatives as in "Int8, Int16 or Int64".
func Either[T fmt.Stringer](alternatives []T) Words {
	return func() string {
		var names []string
		for _, alternative := range alternatives {
			names = append(names, alternative.String())
		}
		return prose.Series(names, "or")
	}
}
