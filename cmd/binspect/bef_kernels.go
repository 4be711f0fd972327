package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

func (a *app) befKernelsCommand() *cobra.Command {
	var (
		functions run.Selection
		rows      rowFlags[report.KernelRow]
		list      string
	)
	cmd := a.build(command{
		use:   "kernels FILE...",
		short: "List the kernels and ops that a runtime must provide",
		long: `List the kernels and native functions that a runtime must register to load the
file, and how often each kernel is used. The uses of executeop and createop are
also counted by TensorFlow op. Several files end with one merged list.

--provided reads the names that a runtime has from a text file, one to a line,
names what it lacks, and then exits 1. Ops are compared too if the list has any,
spelled as in tf.Relu.`,
		example: `  binspect bef kernels model.bef --sort use_count
  binspect bef kernels models/ --provided registered.txt
  binspect bef kernels models/ --json | jq -r '.kernels[].name' | sort -u
  binspect bef kernels model.bef --json | jq -r '.kernels[].ops[].name'`,
		seeAlso: []string{"bef nodes", "find"},
		reports: []doc.Report{&report.Kernels{}},
		run: func(args []string) error {
			var total report.KernelTotal
			if a.command.Flags().Changed("provided") {
				names, err := readText(list)
				if err != nil {
					return fmt.Errorf("--provided: %w", err)
				}
				total.Provided = report.NewProvided(names)
			}
			merged := run.Several(args) && a.format.ForPeople()
			onlyRows := merged && (rows.sort != "" || rows.top > 0)
			j := run.Job{Functions: &functions, BEF: func(s *run.Subject) (doc.Report, error) {
				r := report.NewKernels(s.BEF, s.BEFFunctions())
				s.No = total.Provided != nil && r.Compare(total.Provided)
				for i := 0; onlyRows && i < len(r.Missing); i++ {
					s.Notes = append(s.Notes, "the runtime lacks "+r.Missing[i].What+" "+r.Missing[i].Name)
				}
				return r, nil
			}}
			if merged {
				j.Summary = run.Total[*report.Kernels]{Add: total.Add, View: total.View}
			}
			return rows.inspect(a, args, j)
		},
	})
	addFunctionFlag(cmd, &functions)
	rows.add(cmd)
	cmd.Flags().StringVar(&list, "provided", "",
		"name the kernels and ops that the file `LIST` lacks, and exit 1")
	return cmd
}

// readText reads a file in UTF-8, or in the encoding that its byte order mark gives.
func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return string(data), err
}
