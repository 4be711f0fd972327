package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	befanatomy "github.com/binspect/binspect/internal/bef/anatomy"
	"github.com/binspect/binspect/internal/bytemap"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	spirvanatomy "github.com/binspect/binspect/internal/spirv/anatomy"
)

func sizeGroupings() []string { return []string{"part", "opcode", "kernel", "op", "scope"} }

func (a *app) sizeCommand() *cobra.Command {
	var (
		by      string
		options bytemap.Options
	)
	cmd := a.build(command{
		use:   "size FILE...",
		short: "Show where the bytes go",
		long: `Show where the bytes go, as a tree, largest first. Every byte is counted once,
padding and bytes that nothing claims included. Several files are also summed;
with --top, only their sum is shown.

SPIR-V is divided into debug information, decorations, types and each function.
The debug instructions inside a function count as debug information. BEF is
divided into sections, and those into functions and attributes; a tensor is
named after the first kernel that uses it.

--by opcode and --by kernel mean the same: SPIR-V goes by opcode, and BEF by
kernel name, with the attributes and locations of each. The count column is of
instructions, kernels or values.

--by op and --by scope say which layer makes a TensorFlow model large: by the op
of each node, or by the parts of its name. SPIR-V takes them as --by opcode and
--by part.`,
		example: `  binspect size shader.spv
  binspect size --by opcode --top 5 shaders/
  binspect size --by kernel model.bef
  binspect size --by scope --top 5 model.bef
  binspect size --json model.bef | jq '.items[] | {name, size}'`,
		seeAlso: []string{"hex", "diff", "spirv functions", "bef attrs"},
		reports: []doc.Report{&bytemap.Size{}},
		run: func(args []string) error {
			if !slices.Contains(sizeGroupings(), by) {
				return usageError{fmt.Errorf("--by takes %s, not %q", pick.Alternatives(sizeGroupings()), by)}
			}
			summed := run.Several(args) && a.format.ForPeople()
			return a.inspect(args, sizeJob(by, options, summed))
		},
	})
	cmd.Flags().StringVar(&by, "by", "part", "group the bytes by `KIND`: part, opcode, kernel, op or scope")
	cmd.Flags().IntVar(&options.Top, "top", 0, "keep the largest `N` items at each level, and add up the others")
	cmd.Flags().BoolVar(&options.Full, "full", false, "show every item, as JSON does")
	completeWith(cmd, "by", sizeGroupings)
	return cmd
}

func sizeJob(by string, options bytemap.Options, summed bool) run.Job {
	ofSPIRV, ofBEF := spirvanatomy.ByOpcode, befanatomy.ByKernel
	switch by {
	case "part":
		ofSPIRV, ofBEF = spirvanatomy.ByPart, befanatomy.ByPart
	case "op":
		ofBEF = befanatomy.ByOp
	case "scope":
		ofSPIRV, ofBEF = spirvanatomy.ByPart, befanatomy.ByScope
	}
	j := run.Job{
		SPIRV: func(s *run.Subject) (doc.Report, error) {
			return bytemap.NewSize(ofSPIRV(s.SPIRV.Module), options), nil
		},
		BEF: func(s *run.Subject) (doc.Report, error) { return bytemap.NewSize(ofBEF(s.BEF), options), nil },
	}
	if summed {
		var sum bytemap.Sum
		alone := options.Top > 0
		view := func(p doc.Page) { sum.View(p, options, alone) }
		j.Summary = run.Total[*bytemap.Size]{Add: sum.Add, View: view, Alone: alone}
	}
	return j
}
