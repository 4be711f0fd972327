package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/run"
)

// addFunctionFlag adds --function.
func addFunctionFlag(cmd *cobra.Command, functions *run.Selection) {
	cmd.Flags().StringArrayVarP(&functions.Patterns, "function", "f", nil,
		"show only the function `F`: a name, a glob, or a number (repeatable)")
	completeFunctions(cmd, "function")
}

// completeFunctions offers for a flag the functions of the file named so far.
func completeFunctions(cmd *cobra.Command, flag string) {
	completeFromFile(cmd, flag, func(s *run.Subject, typed string) []string {
		return pick.Completions(s.Candidates(), typed)
	})
}

// completeEntryPoints offers the entry points of that file for --entry-point.
func completeEntryPoints(cmd *cobra.Command) {
	completeFromFile(cmd, "entry-point", func(s *run.Subject, _ string) []string {
		if s.SPIRV == nil {
			return nil
		}
		var names []string
		for _, entry := range s.SPIRV.EntryPoints {
			names = append(names, entry.Name)
		}
		return names
	})
}

func completeFromFile(cmd *cobra.Command, flag string, values func(s *run.Subject, typed string) []string) {
	complete(cmd, flag, func(args []string, typed string) []string {
		if len(args) == 0 || args[0] == input.Stdin {
			return nil
		}
		path := input.Path{Name: args[0]}
		modules, err := input.Load(path, nil)
		if err != nil {
			return nil
		}
		return values(run.Decode(path, modules[0]), typed)
	})
}
