package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/binspect/binspect/internal/pick"
)

// Help lists the commands in the order in which they are added.
func init() { cobra.EnableCommandSorting = false }

func (a *app) rootCommand() *cobra.Command {
	info := a.info()
	info.use = "binspect FILE..."
	info.short = "Inspect SPIR-V and BEF files"
	info.long = `binspect shows what is inside SPIR-V modules and TFRT's BEF programs: what they
compute, need and cost, and what is wrong with them. It reads broken files too.

A FILE is a module (binary, gzipped, in a C header, a hex dump or base64), a
directory to search, or - for standard input. Without a command, binspect
runs info.

The exit code is 0 when the job is done, 1 when the answer is no (an error
found, a change, a limit exceeded), and 2 when it could not be finished.`
	info.example = `  binspect shader.spv
  binspect check --target-env vulkan1.3 shaders/
  binspect spirv code shader.spv -f main
  binspect spirv reflect --json shader.spv | jq '.entry_points[].descriptors'
  binspect bef nodes model.bef`
	info.seeAlso = nil

	root := a.build(info)
	a.addSpecFlag(root)
	root.Args = commandOrFiles
	addVersionFlag(root)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(suggestFlag)
	root.SetUsageFunc(printUsage)
	a.addCommands(root)
	return root
}

// group returns the command that holds the commands for one format.
func group(c command) *cobra.Command {
	cmd := c.described()
	cmd.DisableFlagsInUseLine = true
	cmd.FParseErrWhitelist.UnknownFlags = true // They are those of the command that was meant.
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		if err := suggestCommand(cmd, args[0]); err != nil {
			return err
		}
		names := pick.Alternatives(commandNames(cmd))
		return usageError{fmt.Errorf("%q is not a command; use %s", args[0], names)}
	}
	return cmd
}

// commandOrFiles takes a first argument that is no file, and close to the name
// of a command, for a slip.
func commandOrFiles(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return pflag.ErrHelp
	}
	_, err := os.Lstat(args[0])
	looksLikePath := strings.ContainsAny(args[0], `./\`)
	if errors.Is(err, os.ErrNotExist) && !looksLikePath {
		return suggestCommand(root, args[0])
	}
	return nil
}

// suggestCommand returns an error that offers the commands of that name anywhere,
// or else those below cmd that are near it, if there are any.
func suggestCommand(cmd *cobra.Command, typed string) error {
	near := commandsBelow(cmd.Root(), func(names []string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return name != typed })
	})
	if len(near) == 0 {
		near = commandsBelow(cmd, func(names []string) []string { return pick.Near(typed, names) })
	}
	if len(near) == 0 {
		return nil
	}
	return fmt.Errorf("%q is not a command; did you mean %s?", typed, pick.Alternatives(near))
}

// commandsBelow quotes the children and grandchildren that are chosen by name.
func commandsBelow(cmd *cobra.Command, choose func(names []string) []string) []string {
	var quoted []string
	for _, parent := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
		for _, name := range choose(commandNames(parent)) {
			quoted = append(quoted, "`"+parent.CommandPath()+" "+name+"`")
		}
	}
	return quoted
}

func commandNames(cmd *cobra.Command) []string {
	var names []string
	for _, c := range cmd.Commands() {
		if c.IsAvailableCommand() {
			names = append(names, c.Name())
		}
	}
	return names
}

func suggestFlag(cmd *cobra.Command, err error) error {
	// A flag that is unknown here may follow a mistyped command.
	if args := cmd.Flags().Args(); !cmd.HasParent() && len(args) > 0 {
		if slip := commandOrFiles(cmd, args); slip != nil {
			return slip
		}
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near := pick.Near(unknown.GetSpecifiedName(), names); len(near) > 0 {
			err = fmt.Errorf("%w; did you mean --%s?", err, near[0])
		}
	}
	return usageError{err}
}
