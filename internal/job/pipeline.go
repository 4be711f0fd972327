package job

import (
	"errors"
	"os"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/resource/match"
	"github.com/binspect/binspect/internal/spirv/resource/report"
)

// Pipeline matches the entry points of some files as the stages of one pipeline.
// The answer is no if they do not fit.
type Pipeline struct {
	Judging
	Spec *run.Specialization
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
