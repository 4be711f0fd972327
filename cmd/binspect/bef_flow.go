package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
)

func (a *app) befFlowCommand() *cobra.Command {
	var (
		functions run.Selection
		ends      report.Ends
		callsOnly bool
	)
	cmd := a.build(command{
		use:   "flow FILE",
		short: "Show the dataflow: stages, streams, critical path and calls",
		long: `Show each function's kernels by stage, then its streams, then the call graph.

A kernel's stage is one more than the latest of those that it waits for, so the
kernels of a stage could run at once. The critical path, marked with *, is a
longest chain of them. A stream is meant for one thread, and a crossing is a
register that goes from one stream to another.

In a drawing streams are frames, the critical path is bold, other crossings are
dashed, and what the function returns is dotted.

` + traceHelp,
		example: `  binspect bef flow model.bef
  binspect bef flow model.bef -f serving_default -o flow.svg
  binspect bef flow model.bef --from dense/BiasAdd --to probabilities
  binspect bef flow model.bef --calls --format mermaid`,
		seeAlso: []string{"bef nodes", "bef dump", "bef functions"},
		formats: graphFormats,
		reports: []doc.Report{&report.Flow{}},
		run: func(args []string) error {
			reporter := func(s *run.Subject) (doc.Report, error) {
				model := tensorflow.Of(s.BEF)
				trace, err := ends.Trace(model, s.BEFFunctions())
				if err != nil {
					return nil, err
				}
				return report.NewFlow(model, s.BEFFunctions(), trace, callsOnly), nil
			}
			return a.inspect(args, run.Job{BEF: reporter, Functions: &functions})
		},
	})
	addFunctionFlag(cmd, &functions)
	addTraceFlags(cmd, &ends)
	cmd.Flags().BoolVar(&callsOnly, "calls", false, "show only the call graph")
	return cmd
}

const traceHelp = `--from X keeps what lies downstream of X, and --to X what lies upstream, through
calls and resources. Together they keep what lies between. X is a node, a scope
of nodes, an op or a kernel name, or within one function a number such as k5 or
r3.`

func addTraceFlags(cmd *cobra.Command, ends *report.Ends) {
	cmd.Flags().StringArrayVar(&ends.From, "from", nil,
		"keep what lies downstream of the node, kernel or register `X` (repeatable)")
	cmd.Flags().StringArrayVar(&ends.To, "to", nil,
		"keep what lies upstream of the node, kernel or register `X` (repeatable)")
}
