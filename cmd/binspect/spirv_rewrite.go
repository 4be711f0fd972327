package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/edit"
	"github.com/binspect/binspect/internal/spirv/report"
)

func (a *app) spirvRewriteCommand() *cobra.Command {
	var e editor
	cmd := a.build(command{
		use:   "rewrite FILE [--EDIT...] -o OUT",
		short: "Reorder, move, split, clone, stub or prune, and stay valid",
		long: `Write the module with its blocks or functions rearranged. Edits are applied in
the order given, each to the result of the one before, and may be repeated.
Without any, the output is the same module. Ids keep their meaning.

Blocks are named by id, as in %12 or 12, and functions by name, glob or id.

The result is checked, and is not written if it breaks a rule that the input
did not. A module with unknown opcodes or undefined ids is refused.`,
		example: `  binspect spirv rewrite kernel.spv --reorder-blocks -o kernel.spv
  binspect spirv rewrite shader.spv --stub shade --prune -o smaller.spv
  binspect spirv rewrite shader.spv --split-edge 36:55 --move-block 54:36 -o new.spv
  binspect spirv rewrite lib.spv --clone-function blend:blend_old --stub blend -o new.spv`,
		reports: []doc.Report{&report.Edited{}},
		run:     func(args []string) error { return e.run(a, args) },
	})
	e.addSwitch(cmd, "reorder-blocks", "put blocks in structured order, or in a kernel in dominance order", (*edit.Module).ReorderBlocks)
	e.addEdit(cmd, "move-block", "", "for `B:AFTER`, put the block B right after the block AFTER", onBlocks((*edit.Module).MoveBlock))
	e.addEdit(cmd, "split-edge", "", "put a new block on the edge `A:B`, and update the phis", onBlocks((*edit.Module).SplitEdge))
	e.addEdit(cmd, "clone-function", "", "for `F:NAME`, add a copy of the function F that has fresh ids", cloneFunction)
	e.addEdit(cmd, "stub", "", "replace the body of the function `F` with a return, of zero if it has a result", stubFunction)
	e.addSwitch(cmd, "prune", "remove dead blocks, and functions that no entry point or export reaches", (*edit.Module).Prune)
	e.addFlags(cmd)
	completeFunctions(cmd, "clone-function")
	completeFunctions(cmd, "stub")
	return cmd
}

// addSwitch is addEdit for an edit that takes no argument.
func (e *editor) addSwitch(cmd *cobra.Command, name, usage string, apply func(*edit.Module) (edit.Change, error)) {
	cmd.Flags().BoolFunc(name, usage, func(value string) error {
		on, err := strconv.ParseBool(value)
		if on {
			e.steps = append(e.steps, editStep{flag: name, apply: func(m editing, _ string) (edit.Change, error) { return apply(m.Module) }})
		}
		return err
	})
}

func onBlocks(apply func(m *edit.Module, a, b spirv.ID) (edit.Change, error)) editFunc {
	return func(m editing, argument string) (edit.Change, error) {
		first, second, _ := strings.Cut(argument, ":")
		a, errA := strconv.ParseUint(strings.TrimPrefix(first, "%"), 10, 32)
		b, errB := strconv.ParseUint(strings.TrimPrefix(second, "%"), 10, 32)
		if errA != nil || errB != nil {
			return edit.Change{}, fmt.Errorf("%q is not two block ids, as in 12:15", argument)
		}
		return apply(m.Module, spirv.ID(a), spirv.ID(b))
	}
}

// cloneFunction reads F:NAME. Both may hold colons, so F is the longest part
// before a colon that names one function.
func cloneFunction(m editing, argument string) (edit.Change, error) {
	err := errors.New("the copy needs a name, as in " + argument + ":copy")
	for i := strings.LastIndex(argument, ":"); i >= 0; i = strings.LastIndex(argument[:i], ":") {
		var id spirv.ID
		if id, err = m.function(argument[:i]); err == nil {
			return m.CloneFunction(id, argument[i+1:])
		}
	}
	return edit.Change{}, err
}

func stubFunction(m editing, pattern string) (edit.Change, error) {
	id, err := m.function(pattern)
	if err != nil {
		return edit.Change{}, err
	}
	return m.Stub(id)
}
