package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/job"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/target"
)

func (a *app) exploreCommand() *cobra.Command {
	var (
		functions run.Selection
		path      string
	)
	explore := job.Explore{Target: target.For(target.Universal)}
	cmd := a.build(command{
		use:   "explore FILE",
		short: "Show all of it, linked, on one web page",
		long: `Write one web page that needs no network, server or Graphviz. What is selected
in one of its panes is selected in all, and its address restores the selection.

For SPIR-V the panes are the source, pseudo-code or assembly, and the control
flow. For BEF they are the registers or attributes, the kernels, and the graph
of nodes or kernels. Findings are marked in place, with those of check --lint.

Without -o, the page opens in a browser ($BROWSER, or else the system's), or
goes to standard output if that is no terminal. It holds the module's code and
embedded source, so share it as you would the module.`,
		example: `  binspect explore shader.spv
  binspect explore shader.spv --target-env vulkan1.3 -o bug.html
  binspect explore model.bef -f serving_default -o model.html`,
		seeAlso: []string{"check", "spirv code", "bef nodes"},
		reports: []doc.Report{&job.Explored{}},
		run: func(args []string) error {
			switch {
			case path == "" && isTerminal(a.stdout):
				explore.Save = browsePage
			case path == "" || path == "-":
				explore.Save = pagePrinter(a.stdout)
				a.stdout = a.stderr // the report makes way for the page
			case input.SameFile(args[0], path):
				return fmt.Errorf("%s is the input, and would be lost if it were also the output", path)
			default:
				explore.Save = func(_ *run.Subject, write func(io.Writer) error) (string, error) {
					return path, run.WriteReport(path, write)
				}
			}
			return a.inspect(args, run.Job{SPIRV: explore.SPIRV, BEF: explore.BEF, Functions: &functions})
		},
	})
	ownOutput(cmd, &path, "write the page to `FILE`")
	addFunctionFlag(cmd, &functions)
	addTargetEnvFlag(cmd, &explore.Target.Env)
	return cmd
}

func pagePrinter(w io.Writer) func(*run.Subject, func(io.Writer) error) (string, error) {
	return func(_ *run.Subject, write func(io.Writer) error) (string, error) { return "-", write(w) }
}

// browsePage leaves the page in a new directory, which other users cannot read. It
// stays there, since the browser reads it after the program has ended.
func browsePage(s *run.Subject, write func(io.Writer) error) (string, error) {
	dir, err := os.MkdirTemp("", "binspect-")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "explore.html")
	if err := run.WriteReport(path, write); err != nil {
		return "", err
	}
	opener := map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS]
	if err := exec.Command(cmp.Or(os.Getenv("BROWSER"), opener, "xdg-open"), path).Start(); err != nil {
		s.Notes = append(s.Notes, "no browser was started, so open the page yourself: "+err.Error())
	}
	return path, nil
}
