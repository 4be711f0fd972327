// Package explain puts into words why something diverges.
package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/lazy"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/pseudo"
	"github.com/binspect/binspect/internal/spirv/uniformity"
)

// Explainer words the chains of one module. Goroutines may share it.
type Explainer struct {
	m       *analysis.Module
	speller lazy.Value[*pseudo.Speller]
	graphs  []lazy.Value[*flow.CFG] // by function: the module keeps none that is large
}

// New returns an Explainer, which does no work until it is used.
func New(m *analysis.Module) *Explainer {
	return &Explainer{m: m, graphs: make([]lazy.Value[*flow.CFG], len(m.Functions))}
}

// A long chain keeps this many steps at its start and at its end.
const firstSteps, lastSteps = 4, 3

// Why words the chain from a fact at some place back to its cause, as in "under
// if at 29, on x < 32, from gl_LocalInvocationID".
func (e *Explainer) Why(fact uniformity.Fact, scope uniformity.Scope, place spirv.Pos) string {
	steps := slices.DeleteFunc(fact.Why(scope), func(s uniformity.Step) bool {
		return s.Kind == uniformity.Stored && e.m.Name(s.ID) == "param" // glslang's copy of an argument
	})
	if len(steps) > firstSteps+lastSteps+1 {
		steps = slices.Replace(steps, firstSteps, len(steps)-lastSteps, uniformity.Step{Kind: uniformity.Omitted})
	}
	words := make([]string, len(steps))
	for i, step := range steps {
		words[i] = e.step(step, place)
		place = step.Pos
	}
	return strings.Join(slices.Compact(words), ", ")
}

// step is given the place of the step before.
func (e *Explainer) step(s uniformity.Step, effect spirv.Pos) string {
	switch s.Kind {
	case uniformity.Under:
		if e.liesOutside(effect, s.Pos) {
			return "after an exit under " + e.branch(s)
		}
		return "under " + e.branch(s)
	case uniformity.ChosenBy:
		return "chosen by " + e.branch(s)
	case uniformity.LeftBy:
		return "left by " + e.branch(s)
	case uniformity.After:
		return "after the loop " + e.At(s.Pos)
	case uniformity.Ended:
		return "after " + e.m.At(s.Pos).Op().String() + " " + e.At(s.Pos)
	case uniformity.Called:
		return "in " + e.Name(s.ID) + "() called " + e.At(s.Pos)
	case uniformity.Passed:
		return "passed to " + e.Name(s.ID) + "() " + e.At(s.Pos)
	case uniformity.Returned:
		return "through " + e.Name(s.ID) + "() " + e.At(s.Pos)
	case uniformity.Survived:
		return "after " + e.Name(s.ID) + "() " + e.At(s.Pos) + " has ended some invocations"
	case uniformity.Stored:
		return "through " + e.Name(s.ID) + " set " + e.At(s.Pos)
	case uniformity.From:
		return "from " + e.source(s)
	}
	return prose.Ellipsis
}

func (e *Explainer) source(s uniformity.Step) string {
	switch def := e.m.Def(s.ID); {
	case def.Op().IsVariable():
		return e.Name(s.ID)
	case def.Op() == grammar.OpFunctionParameter:
		return "the parameter " + e.Name(s.ID)
	}
	return e.m.At(s.Pos).Op().String() + " " + e.At(s.Pos)
}

func (e *Explainer) branch(s uniformity.Step) string {
	c, b := e.blockAt(s.Pos)
	word := "branch"
	switch {
	case e.m.At(s.Pos).Op() == grammar.OpSwitch:
		word = "switch"
	case c.Header(b).Kind == flow.If:
		word = "if"
	case c.Opens(b) == flow.Loop, c.Around(b) != spirv.NoBlock && c.Opens(c.Around(b)) == flow.Loop:
		word = "loop test"
	}
	return word + " " + e.At(s.Pos) + ", on " + e.Value(s.ID)
}

// liesOutside reports whether a place is in the function of an if or a switch, but not in its construct.
func (e *Explainer) liesOutside(place, branch spirv.Pos) bool {
	c, b := e.blockAt(branch)
	header, at := c.Header(b), c.Function.BlockAt(place)
	if at == spirv.NoBlock || !c.Structured() || header.Kind != flow.If && header.Kind != flow.Switch {
		return false
	}
	construct := flow.Construct{Kind: flow.SelectionConstruct, Header: b, Entry: b, Exit: header.Merge}
	return at == b || !c.Contains(construct, at)
}

func (e *Explainer) blockAt(p spirv.Pos) (*flow.CFG, flow.Block) {
	f := e.m.FunctionAt(p)
	return e.graphs[f.Index].Get(func() *flow.CFG { return e.m.CFG(f) }), f.BlockAt(p)
}

// At says where an instruction is: "at 31" for a source line, or else "at 0x1a4".
func (e *Explainer) At(p spirv.Pos) string {
	source := e.m.SourceAt(p)
	if f := e.m.FunctionAt(p); f != nil && !source.Known && f.BlockAt(p) != spirv.NoBlock {
		source = e.m.SourceIn(f.Blocks[f.BlockAt(p)].Span) // labels and branches often have no line
	}
	if source.Known {
		return "at " + strconv.FormatUint(uint64(source.Line), 10)
	}
	return fmt.Sprintf("at %#x", p.Offset())
}

// Name returns what pseudo-code calls an id.
func (e *Explainer) Name(id spirv.ID) string { return e.spell().Name(id) }

// Value returns a short expression for an id.
func (e *Explainer) Value(id spirv.ID) string {
	var t doc.Text
	e.spell().Value(&t, id)
	return string(t.Buf)
}

func (e *Explainer) spell() *pseudo.Speller {
	return e.speller.Get(func() *pseudo.Speller { return pseudo.NewSpeller(e.m) })
}
