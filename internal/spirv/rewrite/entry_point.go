package rewrite

import (
	"errors"
	"fmt"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv/edit"
)

// ExtractEntryPoint is the Func for NAME[:MODEL].
func ExtractEntryPoint(m *edit.Module, argument string) (edit.Change, error) {
	entry, err := pick.EntryPoint(m.Decoded().EntryPoints, argument)
	if errors.Is(err, pick.ErrNoEntryPoint) {
		err = fmt.Errorf("%w; use --function", err)
	}
	if err != nil {
		return edit.Change{}, err
	}
	return m.ExtractEntryPoint(entry)
}
