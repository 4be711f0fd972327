package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/jsonl"
	"github.com/binspect/binspect/internal/run"
)

func (a *app) schemaCommand() *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:   "schema [COMMAND...]",
		Short: "Print the JSON Schema of a command's --json",
		Long: `Print the JSON Schema of one line of a command's --json output. Without a
command, print a schema that has each command's as an alternative.`,
		Example: `  binspect schema spirv cfg
  binspect schema check -o check.schema.json`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			parent, _, _ := cmd.Root().Find(args)
			return commandNames(parent), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			schema, err := a.schema(cmd.Root(), strings.Join(args, " "))
			if err != nil {
				return err
			}
			write := func(w io.Writer) error {
				encoder := json.NewEncoder(w)
				encoder.SetIndent("", "  ")
				encoder.SetEscapeHTML(false)
				return encoder.Encode(schema)
			}
			if path == "" || path == "-" {
				return write(a.stdout)
			}
			return run.WriteReport(path, write)
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "write to `FILE`")
	cmd.Flags().Bool("json", false, "accepted as for every command; a schema is always JSON")
	return cmd
}

// schema returns the schema of the command with a name, or of all that are
// below it.
func (a *app) schema(root *cobra.Command, name string) (*jsonl.Schema, error) {
	var (
		describer jsonl.Describer
		names     []string
		all       = &jsonl.Schema{Title: strings.TrimSpace("binspect " + name)}
	)
	for _, cmd := range a.reporting(root) {
		own := nameOf(cmd)
		names = append(names, own)
		if name == "" || strings.HasPrefix(own+" ", name+" ") {
			schema := run.Schema(&describer, a.reports[cmd])
			schema.Title, schema.Description = cmd.CommandPath(), cmd.Short
			all.AnyOf = append(all.AnyOf, schema)
		}
	}
	switch len(all.AnyOf) {
	case 0:
		if near := pick.Near(name, names); len(near) > 0 {
			names = near
		}
		return nil, fmt.Errorf("%q is not a command with JSON output; use %s", name, pick.Alternatives(names))
	case 1:
		all = all.AnyOf[0]
	}
	all.Dialect = jsonl.Dialect
	return all, nil
}

// reporting returns the commands below one that print reports.
func (a *app) reporting(parent *cobra.Command) []*cobra.Command {
	var commands []*cobra.Command
	for _, cmd := range parent.Commands() {
		if len(a.reports[cmd]) > 0 {
			commands = append(commands, cmd)
		}
		commands = append(commands, a.reporting(cmd)...)
	}
	return commands
}
