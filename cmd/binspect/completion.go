package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/render/escape"
)

// completeWith offers a fixed list of values for a flag.
func completeWith(cmd *cobra.Command, flag string, values func() []string) {
	complete(cmd, flag, func([]string, string) []string { return values() })
}

// completeKeys offers the keys of a flag whose value is KEY=N.
func completeKeys(cmd *cobra.Command, flag string, keys func() []string) {
	completeWith(cmd, flag, func() []string {
		var starts []string
		for _, key := range keys() {
			starts = append(starts, key+"=")
		}
		return starts
	})
}

// complete offers values for a flag. The shell prints them, so any that would
// not show as plain text are left out.
func complete(cmd *cobra.Command, flag string, values func(args []string, typed string) []string) {
	// cobra keeps these in a global table for good, with all that they refer to.
	// Only a shell's request needs them.
	if len(os.Args) < 2 || !strings.HasPrefix(os.Args[1], cobra.ShellCompRequestCmd) {
		return
	}
	offer := func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		unsafe := func(value string) bool { return escape.String(value) != value }
		return slices.DeleteFunc(slices.Clone(values(args, typed)), unsafe), cobra.ShellCompDirectiveNoFileComp
	}
	_ = cmd.RegisterFlagCompletionFunc(flag, offer) // It fails only for a flag that does not exist.
}
