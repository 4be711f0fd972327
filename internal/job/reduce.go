package job

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/reduce"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/target"
)

// Reduce shrinks a SPIR-V module while it passes a test, or breaks some rules.
type Reduce struct {
	Destination
	Test      Test // without a Command, the rules alone decide
	KeepRules []string
	Jobs      int
	Target    target.Options
	EnvChosen bool
	Say       func(progress string)
}

// Report is the run.Reporter that reduces.
func (r *Reduce) Report(s *run.Subject) (doc.Report, error) {
	if err := r.admit(s); err != nil {
		return nil, err
	}
	input := s.SPIRV.Module
	screen, err := reduce.NewScreen(input, r.Target, r.EnvChosen, r.KeepRules)
	if err != nil {
		return nil, err
	}
	k := keeper{Reduce: r, best: s.Data, said: time.Now(), rewritable: r.isRewritable()}
	reducer := reduce.Reducer{Screen: screen, Progress: k.progress}
	if len(r.Test.Command) > 0 {
		if err := r.tryTest(s, screen); err != nil {
			return nil, err
		}
		reducer.Test, reducer.Jobs = r.Test.passes, r.Jobs
	}
	if err := k.save(); err != nil {
		return nil, err
	}
	result, err := reducer.Run(input)
	if err == nil && !k.rewritable {
		err = r.write(k.best)
	}
	if err != nil {
		return nil, err
	}
	summary := report.NewReduced(input, result)
	summary.Output, summary.KeptRules, summary.Unchecked = r.Output, r.KeepRules, check.Unchecked(result)
	summary.TestRuns, summary.Timeouts = int(r.Test.runs.Load()), int(r.Test.timeouts.Load())
	return summary, nil
}

// tryTest makes sure that the test can tell the input from nothing at all.
func (r *Reduce) tryTest(s *run.Subject, screen *reduce.Screen) error {
	verdict, err := r.Test.run(context.Background(), s.Data, true)
	switch {
	case err != nil:
		return err
	case verdict.timedOut:
		return fmt.Errorf("the test has not ended on the input after %v; raise --timeout", r.Test.Timeout)
	case verdict.failure != nil:
		return fmt.Errorf("the test must exit 0 on the input, but ends with %w%s", verdict.failure, verdict.lastWords())
	case len(r.KeepRules) > 0:
		return nil
	}
	empty := reduce.Emptied(s.SPIRV.Module, screen)
	if empty == nil {
		return nil
	}
	passes, err := r.Test.passes(context.Background(), empty)
	if passes {
		return errors.New("the test also exits 0 on an empty module, so nothing would be left; " +
			"it must look for the fault in the file that is its last argument")
	}
	return err
}

// quietPeriod is the least time between two lines of progress.
const quietPeriod = time.Second

// A keeper saves the best module so far, and tells how the work is going.
type keeper struct {
	*Reduce
	best       []byte
	rewritable bool
	said       time.Time
}

func (k *keeper) save() error {
	if !k.rewritable {
		return nil
	}
	return k.write(k.best)
}

func (k *keeper) progress(pass string, improved []byte) error {
	if improved != nil {
		k.best = improved
		if err := k.save(); err != nil {
			return err
		}
	}
	if time.Since(k.said) >= quietPeriod {
		var line doc.Text
		line.Size(len(k.best))
		if runs := int(k.Test.runs.Load()); runs > 0 {
			line.Plain(" after " + prose.Count(runs, "test"))
		}
		k.Say(string(line.Buf) + ", working on " + pass)
		k.said = time.Now()
	}
	return nil
}
