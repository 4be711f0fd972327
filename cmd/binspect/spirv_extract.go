package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) spirvExtractCommand() *cobra.Command {
	var e editor
	cmd := a.build(command{
		use:   "extract FILE --entry-point NAME[:MODEL] -o OUT",
		short: "Cut out one entry point or function, with only what it needs",
		long: `Write a module that holds one entry point, the functions that it reaches, and
only the types, constants, variables, decorations and debug information that
they need. Ids, capabilities and the entry point's interface stay as they are.

With --function the result is a library that exports that function and has no
entry point. It declares the Linkage capability, which Vulkan does not allow.

The result is checked, and is not written if it breaks a rule that the input
did not. A module with unknown opcodes or undefined ids is refused.`,
		example: `  binspect spirv extract kernels.spv --entry-point reduce -o reduce.spv
  binspect spirv extract effect.spv --entry-point main:Fragment -o frag.spv
  binspect spirv extract libclc.spv --function _Z3cosf -o - | spirv-dis`,
		reports: []doc.Report{&report.Edited{}},
		run: func(args []string) error {
			if len(e.steps) != 1 {
				return usageError{errors.New("give one --entry-point or one --function")}
			}
			return e.run(a, args)
		},
	})
	e.addEdit(cmd, "entry-point", "", "the entry point, as `NAME[:MODEL]`; the model tells equal names apart", extractEntryPoint)
	e.addEdit(cmd, "function", "f", "the function `F`: a name, a glob, or a number", extractFunction)
	e.addFlags(cmd)
	completeFunctions(cmd, "entry-point")
	completeFunctions(cmd, "function")
	return cmd
}

func extractFunction(m editing, pattern string) (edit.Change, error) {
	id, err := m.function(pattern)
	if err != nil {
		return edit.Change{}, err
	}
	return m.ExtractFunction(id)
}

func extractEntryPoint(m editing, argument string) (edit.Change, error) {
	all := m.Decoded().EntryPoints
	matches := matchEntryPoints(all, argument)
	switch {
	case len(matches) == 1:
		return m.ExtractEntryPoint(matches[0])
	case len(matches) > 1:
		return edit.Change{}, fmt.Errorf("%q names %d entry points; use %s", argument, len(matches), listEntryPoints(matches))
	case len(all) == 0:
		return edit.Change{}, errors.New("the module has no entry point; use --function")
	}
	names := make([]string, len(all))
	for i := range all {
		names[i] = all[i].Name
	}
	if near := slices.Compact(pick.Near(argument, names)); len(near) > 0 {
		return edit.Change{}, fmt.Errorf("no entry point is %q; did you mean %s?", argument, pick.Alternatives(near))
	}
	return edit.Change{}, fmt.Errorf("no entry point is %q; use %s", argument, listEntryPoints(all))
}

// matchEntryPoints reads NAME[:MODEL]. Names may hold colons, so only a known
// model is split off, and only if that finds something.
func matchEntryPoints(all []spirv.EntryPoint, argument string) []spirv.EntryPoint {
	var withModel, byName []spirv.EntryPoint
	for _, entry := range all {
		switch rest, ok := strings.CutPrefix(argument, entry.Name); {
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
	return pick.Alternatives(names)
}
