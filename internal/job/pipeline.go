package job

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/resource"
	"github.com/binspect/binspect/internal/spirv/resource/match"
	"github.com/binspect/binspect/internal/spirv/resource/report"
)

// Pipeline matches the entry points of some files as the stages of one pipeline.
// The answer is no if they do not fit.
type Pipeline struct {
	Judging
	Spec *run.Specialization
}

// PipelineRules returns the rules by which stages are matched.
func PipelineRules() []finding.ListedRule {
	var all []finding.ListedRule
	for _, rule := range match.Rules() {
		all = append(all, finding.ListedRule{Rule: rule, AppliesTo: string(input.SPIRV)})
	}
	return all
}

// Run takes arguments of the form FILE or FILE:ENTRY. There is no verdict unless
// all of them can be read, since the stages around a lost one would seem to meet.
func (p Pipeline) Run(r *run.Runner, arguments []string) (run.Status, error) {
	r.Rules = PipelineRules
	names, entries := make([]string, len(arguments)), make([]string, len(arguments))
	for i, argument := range arguments {
		names[i], entries[i] = splitEntry(argument)
	}
	return r.Print(names, func(s *run.Stream) {
		s.Untitled = true
		g := stageReader{runner: r, spec: p.Spec, several: run.Several(names), loaded: map[string][]input.Module{}}
		for i := range names {
			for path := range input.Walk(names[i : i+1]) {
				g.readFile(path, entries[i])
			}
		}
		unmatched := p.Spec.Unmatched()
		switch {
		case len(g.failures) > 0:
			s.Print(g.failures...)
		case len(g.stages) == 0:
			s.Print(&run.Result{File: names[0], Err: errors.New("there is no SPIR-V module in it")})
		case unmatched != nil:
			s.Fail(unmatched)
		default:
			s.Print(p.judge(&g))
		}
	})
}

func (p Pipeline) judge(g *stageReader) *run.Result {
	result := &run.Result{File: g.files[0], Format: input.SPIRV, Form: g.form}
	matched, err := match.Match(g.stages, p.Ignore)
	if err != nil {
		result.Err = err
		return result
	}
	verdict := report.NewPipeline(g.files, matched, p.Full)
	result.Report, result.No = verdict, p.fails(&verdict.Report)
	return result
}

// splitEntry reads FILE:ENTRY. Both may hold colons, so the file is the longest
// start that names one.
func splitEntry(argument string) (file, entry string) {
	for end := len(argument); end > 0; end-- {
		if end < len(argument) && argument[end] != ':' {
			continue
		}
		if _, err := os.Stat(argument[:end]); err == nil || argument[:end] == input.Stdin {
			return argument[:end], argument[min(end+1, len(argument)):]
		}
	}
	return argument, ""
}

// stageReader gathers the stages of a pipeline.
type stageReader struct {
	runner  *run.Runner
	spec    *run.Specialization
	several bool
	loaded  map[string][]input.Module // a pipe may be named for each of its entry points, but is read once

	files    []string
	form     string // the first that is no plain binary
	stages   []*match.Stage
	failures []*run.Result
}

func (g *stageReader) readFile(path input.Path, entry string) {
	modules, loaded := g.loaded[path.Name]
	if !loaded {
		var err error
		if modules, err = input.Load(path, g.runner.Stdin); err != nil {
			if !errors.Is(err, input.ErrSkipped) {
				g.failures = append(g.failures, run.Unreadable(path, err))
			}
			return
		}
		g.loaded[path.Name] = modules
	}
	// In a header that holds several modules, ENTRY may be the name of an array.
	if i := slices.IndexFunc(modules, func(m input.Module) bool { return m.Name == entry }); i >= 0 && entry != "" {
		modules, entry = modules[i:i+1], ""
	}
	for _, module := range modules {
		if module.Format != input.SPIRV && path.Found {
			continue
		}
		s := run.Decode(path, module)
		if s.Err = g.readModule(s, entry); s.Err != nil {
			g.failures = append(g.failures, s.Result)
		} else if !slices.Contains(g.files, path.Name) {
			g.files, g.form = append(g.files, path.Name), cmp.Or(g.form, s.Form)
		}
	}
}

func (g *stageReader) readModule(s *run.Subject, entry string) error {
	if s.SPIRV == nil {
		return g.runner.WrongFormat(s.Format)
	}
	if err := cmp.Or(s.Damage, g.spec.Apply(s, g.several || s.Module != "")); err != nil {
		return err
	}
	entries, err := pickEntryPoints(s.SPIRV.EntryPoints, entry)
	switch {
	case err != nil:
		return err
	case len(entries) == 0:
		return pick.ErrNoEntryPoint
	case s.SPIRV.CutShort():
		return errors.New("the module is cut short, so what its code uses is not known")
	case s.SPIRV.NamedButUndefined() != 0:
		return fmt.Errorf("the module never defines %v; it may have been cut short", s.SPIRV.NamedButUndefined())
	}
	reflected, err := resource.Reflect(s.SPIRV, s.Constants(), entries)
	for i := range reflected {
		g.stages = append(g.stages, &match.Stage{File: s.File, EntryPoint: &reflected[i]})
	}
	return err
}
