package run

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/report"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// A Subject is one decoded module, with the result that is being made of it.
type Subject struct {
	*Result
	Data  []byte
	SPIRV *analysis.Module // one of these two is set
	BEF   *bef.File
	// Damage is what stopped the decoder. The model holds what came before it.
	Damage error
	// Picked holds the positions of the functions that a Selection chose. It is
	// nil if none were asked for, which means all.
	Picked []int

	specialized *specialize.Constants // nil if no constant was set
	// Turn is for a [Reporter] that extracts files.
	Turn Turn
}

// Decode makes a subject of a module in a file.
func Decode(path input.Path, module input.Module) *Subject {
	s := &Subject{
		Result: &Result{File: path.Name, Module: module.Name, Format: module.Format, Form: module.Form},
		Data:   module.Data,
	}
	if module.Format == input.BEF {
		s.BEF, s.Damage = bef.Decode(module.Data)
		return s
	}
	decoded, damage := spirv.DecodeOnLoan(module.Data, path.Loans)
	s.SPIRV, s.Damage = analysis.Of(decoded), damage
	if s.Damage == nil {
		s.Notes = report.Notes(decoded)
	}
	return s
}

// Candidates returns what each function of the subject can be called by.
func (s *Subject) Candidates() []pick.Function {
	if s.BEF != nil {
		return pick.InBEF(s.BEF)
	}
	return pick.InSPIRV(s.SPIRV.Module)
}

// SPIRVFunctions returns the functions that were picked, or all.
func (s *Subject) SPIRVFunctions() []*spirv.Function { return chosen(s.SPIRV.Functions, s.Picked) }

// BEFFunctions returns the functions that were picked, or all.
func (s *Subject) BEFFunctions() []*bef.Function { return chosen(s.BEF.Functions, s.Picked) }

func chosen[F any](all []F, picked []int) []*F {
	functions := make([]*F, 0, len(all))
	for i := range all {
		if _, found := slices.BinarySearch(picked, i); found || picked == nil {
			functions = append(functions, &all[i])
		}
	}
	return functions
}
