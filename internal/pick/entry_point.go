package pick

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/spirv"
)

// ErrNoEntryPoint says that a module has none to pick from.
var ErrNoEntryPoint = errors.New("the module has no entry point")

// EntryPoint returns the one entry point that NAME[:MODEL] stands for.
func EntryPoint(all []spirv.EntryPoint, argument string) (spirv.EntryPoint, error) {
	var none spirv.EntryPoint
	matches := matchEntryPoints(all, argument)
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return none, fmt.Errorf("%q names %d entry points; use %s", argument, len(matches), listEntryPoints(matches))
	case len(all) == 0:
		return none, ErrNoEntryPoint
	}
	names := make([]string, len(all))
	for i := range all {
		names[i] = all[i].Name
	}
	if near := slices.Compact(Near(argument, names)); len(near) > 0 {
		return none, fmt.Errorf("no entry point is %q; did you mean %s?", argument, Alternatives(near))
	}
	return none, fmt.Errorf("no entry point is %q; use %s", argument, listEntryPoints(all))
}

// matchEntryPoints reads NAME[:MODEL]. Names may hold colons, so only a known
// model is split off, and only if that finds something.
func matchEntryPoints(all []spirv.EntryPoint, argument string) []spirv.EntryPoint {
	var withModel, byName []spirv.EntryPoint
	for _, entry := range all {
		rest, ok := strings.CutPrefix(argument, entry.Name)
		switch {
		case ok && rest == "":
			byName = append(byName, entry)
		case ok && strings.EqualFold(rest, ":"+entry.Model.String()):
			withModel = append(withModel, entry)
		}
	}
	if withModel != nil {
		return withModel
	}
	return byName
}

func listEntryPoints(entries []spirv.EntryPoint) string {
	const most = 10
	var names []string
	for _, entry := range entries[:min(len(entries), most)] {
		names = append(names, entry.Name+":"+entry.Model.String())
	}
	if len(entries) > most {
		names = append(names, fmt.Sprintf("one of %d more", len(entries)-most))
	}
	return Alternatives(names)
}
