package main

import (
	"errors"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/pseudo"
)

const idHelp = `ID is a number, an OpName, or a name from "spirv dis", with or without %. It may
also be a name from "spirv code", such as _42, L42 or set0_binding1.`

// idNamed returns the id that an argument names, as idHelp describes.
func idNamed(m *analysis.Module, argument string) (spirv.ID, error) {
	id, err := pick.ID(m.Module, argument)
	if err == nil || errors.Is(err, pick.ErrSeveralIDs) {
		return id, err
	}
	if id := pseudo.NewSpeller(m).Find(argument); id != 0 {
		return id, nil
	}
	return 0, err
}

// aboutID returns the job of a command whose arguments are FILE ID.
func aboutID[R doc.Report](argument string, newReport func(*analysis.Module, spirv.ID) (R, error)) run.Job {
	return run.Job{SPIRV: func(s *run.Subject) (doc.Report, error) {
		id, err := idNamed(s.SPIRV, argument)
		if err != nil {
			return nil, err
		}
		report, err := newReport(s.SPIRV, id)
		if err != nil {
			return nil, err // and not a nil pointer in a Report
		}
		return report, nil
	}}
}
