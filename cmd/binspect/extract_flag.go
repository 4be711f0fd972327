package main

import (
	"errors"

	"github.com/spf13/cobra"
)

// addExtractFlag adds --extract, which leaves dir empty only if it is not given.
func addExtractFlag(cmd *cobra.Command, dir *string, usage string) {
	cmd.Flags().Var(directoryValue{(*pathValue)(dir)}, "extract", usage)
	_ = cmd.MarkFlagDirname("extract") // It fails only for a flag that does not exist.
}

// A directoryValue refuses the empty name that an unset shell variable gives.
type directoryValue struct{ *pathValue }

func (d directoryValue) Set(s string) error {
	if s == "" {
		return errors.New("it needs the name of a directory")
	}
	return d.pathValue.Set(s)
}
