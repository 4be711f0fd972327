package rule

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// ReportLack is Report for an id that lacks a decoration, in a check of the whole
// module. The fault is withdrawn if an annotation that may have been meant to
// give it, one of that kind or for that id, is at fault already.
func (c *Context) ReportLack(rule *finding.Rule, at spirv.Pos, id spirv.ID, kinds ...grammar.Decoration) *Fault {
	const maxCauses = 64 // with more, one finding for each mistake is past hoping for
	mislaid := slices.ContainsFunc(c.faults[:min(len(c.faults), maxCauses)], func(f *Fault) bool {
		garbles := f.topic() == Container || f.topic() == Values || f.topic() == Decorations
		if !garbles || f.withdrawn || f.Common().Severity() != finding.Error || !c.Preamble().Contains(f.Pos) {
			return false
		}
		in := c.At(f.Pos)
		return in.Op().Class() == grammar.ClassAnnotation && (in.Target() == id || slices.Contains(kinds, in.Decoration()))
	})
	fault := c.Report(rule, at, id)
	if mislaid {
		fault.Withdraw()
	}
	return fault
}
