package job

import (
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/resource/report"
)

// Reflect returns the job that says what one entry point needs, or each for "".
func Reflect(entry string, spec *run.Specialization) run.Job {
	return run.Job{Spec: spec, Transient: true, SPIRV: func(s *run.Subject) (doc.Report, error) {
		entries, err := pickEntryPoints(s.SPIRV.EntryPoints, entry)
		if err != nil {
			return nil, err
		}
		return report.NewReflection(s.SPIRV, s.Constants(), entries)
	}}
}

// pickEntryPoints returns the one that NAME[:MODEL] stands for, or all for "".
func pickEntryPoints(all []spirv.EntryPoint, name string) ([]spirv.EntryPoint, error) {
	if name == "" {
		return all, nil
	}
	entry, err := pick.EntryPoint(all, name)
	return []spirv.EntryPoint{entry}, err
}
