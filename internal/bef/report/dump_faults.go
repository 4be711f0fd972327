package report

import (
	"cmp"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

// faults is the errors of a file, each list in order of offset.
type faults struct {
	outside    []doc.Finding
	byFunction [][]doc.Finding
}

func findFaults(f *bef.File) *faults {
	var findings []doc.Finding
	for _, e := range f.Faults {
		findings = append(findings, doc.Finding{Severity: doc.SeverityError, Message: e.Cause, Offset: e.Offset,
			Function: doc.Maybe[uint32]{Value: uint32(e.Function), Present: e.Function != bef.NoFunction}})
	}
	slices.SortStableFunc(findings, func(a, b doc.Finding) int { return cmp.Compare(a.Offset, b.Offset) })
	found := &faults{byFunction: make([][]doc.Finding, len(f.Functions))}
	for _, finding := range findings {
		switch fn := finding.Function; {
		case finding.Severity != doc.SeverityError:
		case fn.Present && f.Function(bef.FunctionIndex(fn.Value)) != nil:
			found.byFunction[fn.Value] = append(found.byFunction[fn.Value], finding)
		default:
			found.outside = append(found.outside, finding)
		}
	}
	return found
}

func (fs *faults) in(fn *bef.Function) []doc.Finding { return fs.byFunction[fn.Index] }

// markFault writes a mark if one of the findings lies in one of the spans.
func markFault(t *doc.Text, findings []doc.Finding, spans ...bef.Span) {
	for _, span := range spans {
		i, _ := slices.BinarySearchFunc(findings, span.Start, func(f doc.Finding, offset int) int { return cmp.Compare(f.Offset, offset) })
		if i < len(findings) && findings[i].Offset < span.End {
			t.Add(doc.Error, "✗ ")
			return
		}
	}
}

// viewFaults spells out what the marks mean.
func viewFaults(p doc.Page, findings []doc.Finding) {
	const most = 10
	for _, finding := range findings[:min(len(findings), most)] {
		p.Line().Add(doc.Error, "✗ ").Offset(finding.Offset).Plain(" ").Add(doc.Error, finding.Message).Add(doc.Dim, " ["+finding.Rule+"]")
	}
	if len(findings) > most {
		p.Line().Add(doc.Error, "✗ ").Int(doc.Plain, len(findings)-most).Plain(" more, which `binspect check` lists")
	}
}
