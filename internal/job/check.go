package job

import (
	"errors"

	befcheck "github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	spirvcheck "github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/target"
)

// Judging says which findings count, and how they are shown.
type Judging struct {
	Strict bool     // a warning makes the answer no too
	Full   bool     // every repeat of a rule is shown
	Ignore []string // the names of rules to leave out
}

// fails reports whether some findings make the answer no.
func (j Judging) fails(r *finding.Report) bool {
	return r.ErrorCount > 0 || j.Strict && r.WarningCount > 0
}

// Check finds the faults of modules. The answer is no if any is an error.
type Check struct {
	Judging
	Target    target.Options
	EnvChosen bool // or else a shader gets a hint to choose one
	Lint      bool // warn of valid SPIR-V that is probably wrong
}

// Run checks the inputs.
func (c Check) Run(r *run.Runner, inputs []string) (run.Status, error) {
	checker := checker{c, run.Several(inputs), r.Format.ForPeople() && !c.Full}
	job := run.Job{
		SPIRV:         checker.spirv,
		BEF:           checker.bef,
		Unreadable:    checker.unreadable,
		ReportsDamage: true,
		Untitled:      true,
		Transient:     true,
		Summary:       &findingTotal{several: checker.several},
	}
	return r.Inspect(inputs, job)
}

type checker struct {
	Check
	several bool
	brief   bool // only the first findings of each rule are shown
}

func (c checker) spirv(s *run.Subject) (doc.Report, error) {
	var report *finding.Report
	switch options := c.options(s.Result); {
	case c.brief:
		report = finding.NewBrief(spirvcheck.Abridged(s.SPIRV, c.Target, c.Lint), options)
	case c.Lint:
		report = finding.NewReport(spirvcheck.Lint(s.SPIRV, c.Target), options)
	default:
		report = finding.NewReport(spirvcheck.Run(s.SPIRV, c.Target), options)
	}
	c.judge(s.Result, report)
	report.Unchecked = spirvcheck.Unchecked(s.SPIRV.Module)
	report.LacksEnv = !c.EnvChosen && s.SPIRV.IsShader()
	return report, nil
}

func (c checker) bef(s *run.Subject) (doc.Report, error) {
	if err := befcheck.Refusal(s.BEF); err != nil {
		return nil, err
	}
	return c.judge(s.Result, finding.NewReport(befcheck.Run(s.BEF), c.options(s.Result))), nil
}

// textMangled is found before a decoder sees the file, in either format.
var textMangled = finding.Rule{
	Name:     "text-mangled",
	Severity: finding.Error,
	Topic:    "The file",
	Summary:  "The file was converted as if it were text.",
	Explanation: `Something read the binary as text and wrote it back: an editor, a shell's
redirection, or version control set to convert line ends. Bytes were replaced or
inserted, and cannot be recovered. Build the file again, and mark it as binary,
for example with "*.spv binary" in .gitattributes.`,
}

func (c checker) unreadable(r *run.Result) {
	cause, ok := errors.AsType[*input.Error](r.Err)
	if !ok || cause.Kind != input.TextMangled {
		return
	}
	fault := finding.Fault{Rule: &textMangled, Offset: max(cause.Offset, 0), Wording: finding.Message(cause.Message)}
	r.Report, r.Err = c.judge(r, finding.NewReport([]finding.Fault{fault}, c.options(r))), nil
}

func (c checker) options(r *run.Result) finding.Options {
	return finding.Options{
		Origin: r.Origin(), Sigil: sigilOf(r.Format), Ignore: c.Ignore, Full: c.Full, Quiet: c.several,
	}
}

// judge gives the verdict on a module's report, and returns that.
func (c checker) judge(r *run.Result, report *finding.Report) *finding.Report {
	r.No = c.fails(report)
	r.Notes = nil // the findings say the same
	return report
}
