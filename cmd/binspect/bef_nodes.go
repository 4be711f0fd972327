package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

func (a *app) befNodesCommand() *cobra.Command {
	var (
		functions run.Selection
		ends      report.Ends
		full      bool
	)
	cmd := a.build(command{
		use:   "nodes FILE...",
		short: "List the TensorFlow graph: each node's name, op and inputs",
		long: `List the TensorFlow graph that the program was compiled from, by function: each
node's name, op, inputs, device and attributes, and the value of each constant.

An input is the name of a node, with :1, :2... for its later outputs. A weight
that is fetched as a resource has the name of the node that made it. arg1 is
argument 1 of the function, k5 a kernel without a node name, and resource3 a
resource that another file sets. Chains are left out; bef flow shows them.

` + traceHelp,
		example: `  binspect bef nodes model.bef -f serving_default
  binspect bef nodes model.bef --to dense/BiasAdd -o dense.svg
  binspect bef nodes model.bef --json | jq -r '.nodes[].op' | sort -u`,
		seeAlso: []string{"bef attrs", "bef flow", "bef dump", "explore"},
		formats: graphFormats,
		reports: []doc.Report{&report.Nodes{}},
		run: func(args []string) error {
			options := a.dumpOptions(full)
			reporter := func(s *run.Subject) (doc.Report, error) {
				model := tensorflow.Of(s.BEF)
				trace, err := ends.Trace(model, s.BEFFunctions())
				if err != nil {
					return nil, err
				}
				return report.NewNodes(model, s.BEFFunctions(), trace, options)
			}
			return a.inspect(args, run.Job{BEF: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	addTraceFlags(cmd, &ends)
	cmd.Flags().BoolVar(&full, "full", false, "show every value whole")
	return cmd
}
