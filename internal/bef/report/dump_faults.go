package report

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
)

// findErrors leaves the warnings to the check command.
func findErrors(f *bef.File) check.Faults {
	return slices.DeleteFunc(check.Find(f), func(fault check.Fault) bool {
		return fault.Rule.Severity != finding.Error
	})
}

func findingsOf(faults check.Faults) doc.List[finding.Finding] {
	fill := func(row *finding.Finding, i int) { *row = faults[i].Finding() }
	return doc.List[finding.Finding]{Len: len(faults), Fill: fill}
}

// marks says which rows of a function's tables are faulty.
type marks struct {
	kernels   map[bef.KernelIndex]bool
	registers map[bef.RegisterIndex]bool
}

func marksOf(faults check.Faults) marks {
	if len(faults) == 0 {
		return marks{}
	}
	m := marks{map[bef.KernelIndex]bool{}, map[bef.RegisterIndex]bool{}}
	for _, fault := range faults {
		m.kernels[fault.Kernel], m.registers[fault.Register] = true, true
	}
	return m
}

// markFault follows the name of a row, so that the names stay in line.
func markFault(t *doc.Text, faulty bool) {
	if faulty {
		t.Add(doc.Error, " ✗")
	}
}

// viewFaults spells out what the marks mean.
func viewFaults(p doc.Page, faults check.Faults) {
	const most = 10
	for _, fault := range findingsOf(faults[:min(len(faults), most)]).Slice() {
		p.Line().Add(doc.Error, "✗ "+fault.Rule).Plain(" at ").Offset(fault.Offset).Plain(": ").Plain(fault.Message)
	}
	if len(faults) > most {
		p.Line().Add(doc.Error, "✗ ").Int(doc.Plain, len(faults)-most).Plain(" more, which `binspect check` lists")
	}
}
