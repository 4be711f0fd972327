package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/edit"
)

// OnModule makes a Func of an edit that takes no argument.
func OnModule(apply func(m *edit.Module) (edit.Change, error)) Func {
	return func(m *edit.Module, _ string) (edit.Change, error) { return apply(m) }
}

// OnFunction makes a Func of an edit to the one function that a pattern matches.
func OnFunction(apply func(m *edit.Module, function spirv.ID) (edit.Change, error)) Func {
	return func(m *edit.Module, pattern string) (edit.Change, error) {
		id, err := findFunction(m.Decoded(), pattern)
		if err != nil {
			return edit.Change{}, err
		}
		return apply(m, id)
	}
}

// Stub is the Func for one function, or for all that a glob matches.
func Stub(m *edit.Module, pattern string) (edit.Change, error) {
	if !pick.IsGlob(pattern) {
		id, err := findFunction(m.Decoded(), pattern)
		if err != nil {
			return edit.Change{}, err
		}
		return m.Stub(id)
	}
	matches, err := pick.Functions(pick.InSPIRV(m.Decoded()), pattern)
	if err != nil {
		return edit.Change{}, err
	}
	var defined []spirv.ID
	for _, i := range matches {
		if f := &m.Decoded().Functions[i]; !f.IsDeclaration() {
			defined = append(defined, f.ID)
		}
	}
	if defined == nil {
		return edit.Change{}, fmt.Errorf("all that %q matches is imported, and has no body to replace", pattern)
	}
	return m.Stub(defined...)
}

// OnBlocks makes a Func of an edit to two blocks, which are given as A:B.
func OnBlocks(apply func(m *edit.Module, a, b spirv.ID) (edit.Change, error)) Func {
	return func(m *edit.Module, argument string) (edit.Change, error) {
		first, second, _ := strings.Cut(argument, ":")
		a, errA := pick.ID(m.Decoded(), first)
		b, errB := pick.ID(m.Decoded(), second)
		switch err := cmp.Or(errA, errB); {
		case first == "" || second == "":
			return edit.Change{}, fmt.Errorf("%q is not two block ids, as in 12:15", argument)
		case err != nil:
			return edit.Change{}, err
		}
		return apply(m, a, b)
	}
}

// FoldBranch is the Func for B:WAY.
func FoldBranch(m *edit.Module, argument string) (edit.Change, error) {
	block, way, _ := strings.Cut(argument, ":")
	if block == "" || way == "" {
		return edit.Change{}, fmt.Errorf("%q is not a block and a way, as in 12:true or 12:3", argument)
	}
	label, err := pick.ID(m.Decoded(), block)
	if err != nil {
		return edit.Change{}, err
	}
	return m.FoldBranch(label, way)
}

// CloneFunction is the Func for F:NAME. Both may hold colons, so F is the longest
// part before a colon that names one function.
func CloneFunction(m *edit.Module, argument string) (edit.Change, error) {
	err := errors.New("the copy needs a name, as in " + argument + ":copy")
	for i := strings.LastIndex(argument, ":"); i >= 0; i = strings.LastIndex(argument[:i], ":") {
		var id spirv.ID
		id, err = findFunction(m.Decoded(), argument[:i])
		if err == nil {
			return m.CloneFunction(id, argument[i+1:])
		}
	}
	return edit.Change{}, err
}

// findFunction returns the id of the only function that matches a pattern.
func findFunction(m *spirv.Module, pattern string) (spirv.ID, error) {
	i, err := pick.One(pick.InSPIRV(m), pattern)
	if err != nil {
		return 0, err
	}
	return m.Functions[i].ID, nil
}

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
