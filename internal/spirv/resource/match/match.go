// Package match puts entry points together as the stages of one Vulkan pipeline.
// It finds where they do not fit, and the one layout that serves them all.
package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/resource"
)

// Stage is an entry point in a pipeline.
type Stage struct {
	File string
	*resource.EntryPoint
}

// Pipeline is some stages, matched.
type Pipeline struct {
	Stages        []*Stage // in the order in which they run
	Links         []Link
	Bindings      []Binding
	PushConstants []Range
	Faults        []finding.Fault

	ignore     []string
	mergesLeft int
}

// Mark is a fault in brief, for the row of a table that it is about.
type Mark struct {
	Rule *finding.Rule
	Text string
}

// Match puts stages together, leaving out the faults of the rules to ignore. An
// error says that the stages are too large to match.
func Match(stages []*Stage, ignore []string) (*Pipeline, error) {
	p := &Pipeline{Stages: slices.Clone(stages), ignore: ignore, mergesLeft: maxMerges}
	slices.SortStableFunc(p.Stages, func(a, b *Stage) int { return cmp.Compare(a.role(), b.role()) })
	p.mergeLayout()
	if p.mergesLeft < 0 {
		return nil, fmt.Errorf("the blocks that share bindings take over %d steps to merge, which is the limit", maxMerges)
	}
	if !p.checkStageSet() {
		return p, nil
	}
	p.checkLayout()
	for i := 1; i < len(p.Stages) && p.Stages[i].role() <= fragment; i++ {
		from, to := p.Stages[i-1], p.Stages[i]
		if from.role() == task { // it hands on a payload, not locations
			continue
		}
		if err := p.link(from, to); err != nil {
			return nil, err
		}
		p.checkBuiltInBlocks(from, to)
		if from.role() == control {
			p.checkTessellation(from, to)
		}
	}
	return p, nil
}

// role is the place of a stage in a pipeline.
type role uint8

const (
	vertex role = iota
	control
	evaluation
	geometry
	task
	mesh
	fragment
	compute
	rayTracing // or a model that is not known: nothing is assumed of it
)

func (s *Stage) role() role {
	switch s.Declared.Model {
	case grammar.ExecutionModelVertex:
		return vertex
	case grammar.ExecutionModelTessellationControl:
		return control
	case grammar.ExecutionModelTessellationEvaluation:
		return evaluation
	case grammar.ExecutionModelGeometry:
		return geometry
	case grammar.ExecutionModelTaskNV, grammar.ExecutionModelTaskEXT:
		return task
	case grammar.ExecutionModelMeshNV, grammar.ExecutionModelMeshEXT:
		return mesh
	case grammar.ExecutionModelFragment:
		return fragment
	case grammar.ExecutionModelGLCompute, grammar.ExecutionModelKernel:
		return compute
	}
	return rayTracing
}

// IsGraphics reports whether the stage has locations.
func (s *Stage) IsGraphics() bool { return s.role() <= fragment }

func (s *Stage) mention() string { return s.Model + " " + clip(s.Name) + " in " + s.File }

func clip(name string) string { return prose.Clip(name, spirv.MaxSpokenName) }

// wording is a finding in one stage.
type wording struct {
	stage   *Stage
	id      spirv.ID // of the variable, or 0
	message string
	notes   []string
}

// Word implements finding.Wording.
func (w wording) Word(f *finding.Finding) {
	f.File, f.Message, f.Notes = w.stage.File, w.message, w.notes
	f.Function, f.FunctionName = doc.Some(uint32(w.stage.Function)), doc.Some(clip(w.stage.Name))
	if w.id != 0 {
		f.IDs = []uint32{uint32(w.id)}
	}
	if f.Rule == outputWider.Name {
		f.Needs = doc.Some("maintenance4")
	}
}

// report records a fault of a variable or, for the zero Variable, of the entry
// point. It returns false if the rule is ignored.
func (p *Pipeline) report(rule *finding.Rule, s *Stage, v resource.Variable, message string, notes ...string) bool {
	if slices.Contains(p.ignore, rule.Name) {
		return false
	}
	offset := cmp.Or(v.Pos, s.Declared.Pos).Offset()
	p.Faults = append(p.Faults, finding.Fault{Rule: rule, Offset: offset, Wording: wording{s, v.ID, message, notes}})
	return true
}

var stageSet = declare("stage-set", finding.Error, "The stages cannot form one pipeline.",
	`A graphics pipeline has each stage at most once: vertex, tessellation control and
evaluation, geometry and fragment; or task, mesh and fragment. The two tessellation
stages come together, and a compute shader stands alone. Stages at either end may be
left out here. Nothing else is checked once this rule is broken.

If a file has several entry points, pick one with FILE:ENTRY.`)

// checkStageSet returns false if it reports a fault.
func (p *Pipeline) checkStageSet() bool {
	for i := 1; i < len(p.Stages); i++ {
		before, s := p.Stages[i-1], p.Stages[i]
		a, b, cause := before.role(), s.role(), ""
		switch {
		case a == compute || b == compute:
			cause = "a compute shader stands alone"
		case a == b && a != rayTracing:
			cause = "a pipeline has each stage once"
		case a < task && (b == task || b == mesh):
			cause = "task and mesh shaders take the place of the stages before fragment"
		case (a == control) != (b == evaluation):
			cause = "tessellation control must be followed by evaluation, and only it may be"
		default:
			continue
		}
		notes := []string{fmt.Sprintf("the other stage is %s", before.mention())}
		if before.File == s.File {
			notes = append(notes, fmt.Sprintf("to pick one entry point, write %s:%s:%s", s.File, clip(s.Name), s.Model))
		}
		message := fmt.Sprintf("%s cannot follow %s: %s", s.Model, before.Model, cause)
		if p.report(stageSet, s, resource.Variable{}, message, notes...) {
			return false
		}
	}
	return true
}
