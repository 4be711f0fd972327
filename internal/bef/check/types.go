package check

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
)

var registerType = catalog.Add(aboutTypes, finding.Rule{
	Name:     "register-type",
	Severity: finding.Error,
	Summary:  "The type of an argument or result register differs from the signature.",
	Explanation: `The function index and the RegisterTypes section both give these types. Callers
go by the first, and tools that print the program by the second.`,
})

// checkRegisterTypes needs the arguments and the results to be the right registers.
func (b *body) checkRegisterTypes() {
	var (
		fields   []int // the offsets of the count, and then of each register's type
		reported map[bef.RegisterIndex]bool
	)
	compare := func(r bef.RegisterIndex, declared bef.TypeIndex, role string, position int) {
		stored, signature := b.file.TypeName(b.fn.Registers[r].Type), b.file.TypeName(declared)
		if stored == signature || stored == "" || signature == "" || reported[r] {
			return
		}
		if fields == nil {
			fields = b.fields(b.fn.Spans.RegisterTypes())
		}
		fault := b.on(bef.NoKernel, registerType, fields[1+r],
			"r%d has type %.80s, but as %s %d of the function it has type %.80s", r, stored, role, position, signature)
		fault.involving(r).note("one of the two is wrong; the signature is at %#x", b.fn.Spans.Arguments().Start)
		fault.Register = r
		set(&reported, r, true)
	}
	for i, declared := range b.fn.Arguments {
		compare(b.fn.Kernels[0].Results().At(1+i), declared, "argument", i)
	}
	for i, r := range b.fn.ResultRegisters {
		compare(r, b.fn.Results[i], "result", i)
	}
}
