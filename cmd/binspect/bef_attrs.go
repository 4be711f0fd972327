package main

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/output"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

func (a *app) befAttrsCommand() *cobra.Command {
	var (
		functions run.Selection
		rows      rowFlags[report.AttributeRow]
		full      bool
		directory output.Directory
	)
	cmd := a.build(command{
		use:   "attrs FILE...",
		short: "List the weights and other attributes, or extract them",
		long: `List every attribute value, with its type, its size and the kernels that use it.

A stripped file gives no types. Tensors, ranked shapes, aggregates and compiled
units are recovered exactly, and so are the values of TFRT's and TensorFlow's
own kernels. The rest are shown as bytes, with a guess(...).

--extract writes each tensor, also a TensorProto and those inside aggregates, as
a NumPy .npy file (bf16 and float8 are widened to f32), and each compiled unit
as a .mlir file. The names hold the offset, and no existing file is replaced.
--function limits what is written, but --top does not.`,
		example: `  binspect bef attrs model.bef --sort size --top 10
  binspect bef attrs model.bef -f predict --extract weights/
  binspect bef attrs model.bef --json | jq '.attributes[].tensor.nan_count'`,
		seeAlso: []string{"bef nodes", "size"},
		reports: []doc.Report{&report.Attributes{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				r := report.NewAttributes(s.BEF, s.BEFFunctions(), full)
				if directory.Path == "" {
					return r, nil
				}
				err := r.Extract(s.BEF, saverInto(&directory, s))
				if err == nil && len(r.Extracted) == 0 {
					s.Notes = append(s.Notes, "there is no tensor or compiled unit to extract")
				}
				return r, err
			}
			return rows.inspect(a, args, run.Job{BEF: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	rows.add(cmd)
	cmd.Flags().BoolVar(&full, "full", false, "show every value whole")
	addExtractFlag(cmd, &directory.Path, "write tensors as .npy and compiled units as .mlir files into `DIR`")
	return cmd
}

// saverInto starts each name with that of the input, to tell several apart.
func saverInto(directory *output.Directory, s *run.Subject) report.Saver {
	stem := strings.TrimSuffix(filepath.Base(s.File), ".bef")
	if s.File == input.Stdin {
		stem = "stdin"
	}
	return func(name string, write func(io.Writer) error) (string, error) {
		return s.Turn.WriteNew(directory, stem+"."+name, write)
	}
}
