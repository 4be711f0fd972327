package report

import (
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/lint"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/uniformity"
	"github.com/binspect/binspect/internal/spirv/uniformity/explain"
)

// divergence returns the narrowest scope in which a block's branch, or the loop that it starts, diverges.
func (b *body) divergence(block flow.Block) uniformity.Scope {
	isLoop := b.Opens(block) == flow.Loop
	if !isLoop && len(b.Successors.Of(block)) < 2 {
		return uniformity.Nowhere
	}
	u := b.analyses.Uniformity()
	scope := u.Branch(b.Function, block).Narrowest()
	if isLoop {
		scope = min(scope, u.Loop(b.Function, block).Narrowest())
	}
	return scope
}

func scopeName(s uniformity.Scope) doc.Maybe[string] {
	return doc.Maybe[string]{Value: s.String(), Present: s != uniformity.Nowhere}
}

// divergenceMark tells apart what splits no subgroup, since that costs no time.
func divergenceMark(s uniformity.Scope) string {
	switch s {
	case uniformity.Nowhere:
		return ""
	case uniformity.Workgroup:
		return "divergent between subgroups"
	}
	return "divergent"
}

// writeDivergence appends a block's mark, if it has one, after a dot.
func (b *body) writeDivergence(t *doc.Text, block flow.Block) {
	if block == spirv.NoBlock {
		return
	}
	if mark := divergenceMark(b.divergence(block)); mark != "" {
		t.Dot().Add(doc.Warning, mark)
	}
}

// writeHazard names the lint rule that some of a line's instructions break by diverging.
func (b *body) writeHazard(t *doc.Text, line []spirv.Pos) {
	for _, pos := range line {
		if broken := lint.Hazard(b.analyses, b.Module.At(pos)); broken != nil {
			t.Dot().Add(doc.Warning, "✗ "+broken.Name)
			return
		}
	}
}

// Divergence says among which invocations a value differs, or a block runs without the others.
type Divergence struct {
	Scope  doc.Maybe[string] `json:"scope" doc:"The narrowest in which it diverges: quad, subgroup or workgroup; null if it is uniform."`
	Reason doc.Maybe[string] `json:"reason" doc:"The chain back to the cause."`
}

// divergenceOf returns nil for an id that is no value or block of an analyzed function.
func divergenceOf(m *analysis.Module, explainer *explain.Explainer, id spirv.ID) *Divergence {
	def := m.Def(id)
	f, block := m.Owner(id)
	isBlock := def.Op() == grammar.OpLabel && block != spirv.NoBlock
	isValue := def.Type() != 0 && !m.Type(def.Type()).IsVoid() && !def.Op().IsVariable()
	if !isBlock && !isValue || !m.Uniformity().Covers(f) {
		return nil
	}
	fact := m.Uniformity().Value(id)
	if isBlock {
		fact = m.Uniformity().Block(f, block)
	}
	scope := fact.Narrowest()
	return &Divergence{scopeName(scope), doc.NonZero(explainer.Why(fact, scope, def.Pos))}
}

func (d *Divergence) view(p doc.Page) {
	switch {
	case d == nil:
	case d.Scope.Present:
		p.Fact("divergent").Add(doc.Warning, "within a "+d.Scope.Value).Plain(": ").Plain(d.Reason.Value)
	default:
		p.Fact("uniform").Plain("in every quad, subgroup and workgroup")
	}
}
