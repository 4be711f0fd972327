package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/find"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/search"
)

func (a *app) findCommand() *cobra.Command {
	var (
		f     job.Find
		terms = newTermFlags()
		rows  rowFlags[find.Match]
	)
	cmd := a.build(command{
		use:   "find FILE... --KIND PATTERN",
		short: "List the files that use an opcode, a kernel or a name",
		long: `List the files and functions that use something, and how often. KIND is opcode,
capability, extension, kernel, op or name, and PATTERN a name or a glob. Each
may be repeated, and a file matches only if it has something for every one of
them, in any of its functions.

An opcode may go without its Op, and a TensorFlow op without its "tf.". An
extended instruction is Sqrt, or with its set GLSL.std.450.Sqrt. Opcodes and
capabilities may also be numbers, or aliases such as OpSDotKHR.

Exit 0 if any file matches and 1 if none does, as grep does.`,
		example: `  binspect find shaders/ --opcode OpKill
  binspect find shaders/ --capability Float16 --opcode 'OpGroupNonUniform*' -l
  binspect find shaders/ --opcode Fma --sort count --top 10
  binspect find models/ --op Conv2D --name 'encoder/*'
  binspect find models/ --kernel tfrt.while --json`,
		seeAlso: []string{"scan", "diff", "bef kernels"},
		reports: []doc.Report{&find.Report{}},
		run: func(args []string) error {
			query, err := terms.query()
			if err != nil {
				return usageError{err}
			}
			ranks := rows.sort != "" || rows.top > 0
			if f.OnlyPaths && (ranks || !a.format.ForPeople()) {
				return usageError{errors.New("-l lists only paths, so it cannot go with --json, --sort or --top")}
			}
			f.Query, err = search.Compile(query)
			if err != nil {
				return err
			}
			f.Rows, err = rows.rows(a)
			if err != nil {
				return err
			}
			return a.finish(f.Run(a.runner(), args))
		},
	})
	terms.add(cmd)
	cmd.Flags().BoolVarP(&f.OnlyPaths, "files-with-matches", "l", false, "list only the paths of the files that match")
	addFunctionFlag(cmd, &f.Functions)
	redefine(cmd, "function", "search only the function `F`: a name, a glob, or a number (repeatable)")
	rows.add(cmd)
	return cmd
}

// termFlags are the flags that make up a query.
type termFlags []struct {
	what     find.What
	usage    string
	patterns []string
}

func newTermFlags() termFlags {
	return termFlags{
		{what: find.Opcode, usage: "a SPIR-V instruction, core or extended"},
		{what: find.Capability, usage: "a capability that a SPIR-V module declares"},
		{what: find.Extension, usage: "an extension that a SPIR-V module declares"},
		{what: find.Kernel, usage: "a BEF kernel"},
		{what: find.Op, usage: "a TensorFlow op"},
		{what: find.Name, usage: "the name of a function, an entry point, an id, a member or a TensorFlow node"},
	}
}

func (flags termFlags) add(cmd *cobra.Command) {
	for i, flag := range flags {
		cmd.Flags().StringArrayVar(&flags[i].patterns, string(flag.what), nil, "`PATTERN` for "+flag.usage)
		completeWith(cmd, string(flag.what), func() []string { return knownNames(flag.what) })
	}
}

// knownNames returns the names of a kind that the grammar has, for the shell to offer.
func knownNames(what find.What) []string {
	var names []string
	switch what {
	case find.Opcode:
		for op := range grammar.Ops() {
			names = append(names, op.String())
		}
	case find.Capability:
		for _, capability := range grammar.KindCapability.Enumerants() {
			names = append(names, capability.Name)
		}
	case find.Extension:
		for _, extension := range search.Extensions() {
			names = append(names, extension.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (flags termFlags) query() (find.Query, error) {
	var query find.Query
	var names []string
	for _, flag := range flags {
		names = append(names, "--"+string(flag.what))
		for _, pattern := range flag.patterns {
			if pattern == "" {
				return nil, fmt.Errorf("--%s needs a name or a glob", flag.what)
			}
			query = append(query, find.Term{What: flag.what, Pattern: pattern})
		}
	}
	if len(query) == 0 {
		return nil, errors.New("say what to find, with " + pick.Alternatives(names))
	}
	return query, nil
}
