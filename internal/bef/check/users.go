package check

import (
	"fmt"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var userCount = catalog.Add(aboutUses, finding.Rule{
	Name:     "user-count",
	Severity: finding.Error,
	Summary:  "A register's user count is not its operand slots plus its returns.",
	Explanation: `TFRT keeps a value alive for that many uses, and does not check the count. One
that is too high leaks the value. One that is too low frees it while it is still
needed. A kernel that reads the register twice counts twice. The extra use that a
sync function gives its arguments and results is added on loading, not stored.`,
})

var wrongResult = catalog.Add(aboutUses, finding.Rule{
	Name:     "wrong-result",
	Severity: finding.Error,
	Summary:  "A function returns one register, but the user counts say another.",
	Explanation: `The returned register has no use left for the caller, who may get a freed value,
while another has one use that nothing takes. A tool that changes what a function
returns must also change two user counts.`,
})

var syncResult = catalog.Add(aboutUses, finding.Rule{
	Name:     "sync-result",
	Severity: finding.Error,
	Summary:  "A sync function returns an argument, or one register twice.",
	Explanation: `A sync function writes each result into a slot that its caller provides, so each
needs a kernel of its own to produce it. TFRT refuses to load the file. Copy the
value with a kernel, or make the function async, where both are legal.`,
})

// excess returns how far a register's stored user count is above the right one.
func (d *dataflow) excess(r bef.RegisterIndex) int {
	if d.unsure[r] {
		return 0
	}
	return int(d.fn.Registers[r].UserCount) - d.uses.UserCount(r) - d.moved[r]
}

// checkUserCounts takes what the decoder found wrong with the result registers,
// and reports whether they are right.
func (d *dataflow) checkUserCounts(decoded []*bef.Error) bool {
	var spare []bef.RegisterIndex
	for r := range d.fn.PseudoResult() {
		if d.excess(r) == 1 {
			spare = append(spare, r)
		}
	}
	before := len(d.faults)
	if len(spare)+len(decoded) > 0 {
		d.checkResults(decoded, spare)
	}
	right := len(d.faults) == before
	for r := range d.fn.PseudoResult() {
		if d.excess(r) != 0 {
			d.reportUserCount(r)
		}
	}
	return right
}

// checkResults matches each result that is out of range, or that its register's
// count leaves out, with a register that has a use to spare.
func (d *dataflow) checkResults(decoded []*bef.Error, spare []bef.RegisterIndex) {
	for i, offset := range d.fields(d.fn.Spans.ResultRegisters()) {
		r := d.fn.ResultRegisters[i]
		misplaced := len(spare) > 0 && (!d.fn.HasRegister(r) || d.excess(r) == -1)
		var fault *Fault
		switch {
		case len(decoded) > 0 && decoded[0].Offset == offset:
			fault, decoded = d.adopt(decoded[0]), decoded[1:]
			if d.fn.Kind == bef.Sync {
				fault.note("TFRT refuses to load the file")
			} else {
				fault.note("TFRT misses this in an async function, and reads past its array of registers")
			}
		case misplaced && (len(decoded) == 0 || len(spare) > len(decoded)):
			fault = d.on(bef.NoKernel, wrongResult, offset,
				"result %d of the function is r%d, but the user counts say r%d", i, r, spare[0]).
				note("the caller could get a value that is already freed, and r%d would leak", spare[0])
		default:
			continue
		}
		fault.involving(r)
		if d.fn.HasRegister(r) {
			fault.Register = r
		}
		if misplaced {
			fault.involving(spare[0]).note("it should be r%d, whose user count has a use that nothing takes", spare[0])
			set(&d.moved, r, d.moved[r]-1)
			set(&d.moved, spare[0], d.moved[spare[0]]+1)
			spare = spare[1:]
		}
	}
}

func (d *dataflow) reportUserCount(r bef.RegisterIndex) {
	fn, uses := d.fn, d.uses
	right := int(fn.Registers[r].UserCount) - d.excess(r)
	fault := d.addLazily(fn, bef.NoKernel, userCount, fn.Registers[r].FileOffset(), func(into *finding.Finding) {
		stored, readers := int(fn.Registers[r].UserCount), uses.Readers(r)
		into.Message = fmt.Sprintf("r%d has %s, but its user count is %d", r, prose.Count(right, "use"), stored)
		into.IDs = []uint32{uint32(r)}
		effect := "the runtime would free the value while it is still needed"
		if stored > right {
			effect = "the runtime would keep the value for a use that never comes, and leak it"
		}
		into.Notes = []string{effect, fmt.Sprintf("it should be %d: %s and %s",
			right, prose.Count(len(readers), "operand"), prose.Count(uses.Returns(r), "return"))}
		if len(readers) > 0 {
			into.Notes = append(into.Notes, "kernels that read it: "+list(readers, ", "))
		}
	})
	fault.Register, fault.source = r, d.definitions[r].kernel
}
