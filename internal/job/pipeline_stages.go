package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/resource"
	"github.com/binspect/binspect/internal/spirv/resource/match"
)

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
