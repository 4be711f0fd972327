package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/spirv/grammar"
)

// A release sets these when it links. Other builds leave them to Go's own record.
var version, commit string

// addVersionFlag adds --version. Cobra's own takes a template to word it, and a
// program that runs templates is linked with every method of every type.
func addVersionFlag(root *cobra.Command) {
	wanted := root.Flags().BoolP("version", "v", false, "print the version")
	checkArguments, inspect := root.Args, root.RunE
	root.Args = cobra.ArbitraryArgs
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *wanted {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), buildInfo())
			return err
		}
		if err := checkArguments(cmd, args); err != nil {
			return err
		}
		return inspect(cmd, args)
	}
}

type build struct{ version, commit string }

func buildInfo() build {
	b := build{version, commit}
	if info, ok := debug.ReadBuildInfo(); ok {
		b.version = cmp.Or(b.version, strings.TrimPrefix(info.Main.Version, "v"))
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				b.commit = cmp.Or(b.commit, setting.Value)
			}
		}
	}
	return b
}

func (b build) String() string {
	commit := cmp.Or(b.commit, b.commitOfVersion())
	return fmt.Sprintf("binspect %s\ncommit %s\nSPIR-V grammar %s", b.version, commit, grammar.Revision)
}

// commitOfVersion is for `go install`, which records no commit but the module's
// version: a tag, or a pseudo-version that ends in the commit.
func (b build) commitOfVersion() string {
	const hashDigits = 12
	hash := b.version[strings.LastIndexByte(b.version, '-')+1:]
	switch {
	case len(hash) == hashDigits && hash != b.version:
		return hash
	case b.version == "(devel)", b.version == "":
		return "unknown"
	default:
		return "tagged v" + b.version
	}
}
