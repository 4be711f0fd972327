package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var wrongOperand = catalog.Add(aboutUses, finding.Rule{
	Name:     "wrong-operand",
	Severity: finding.Error,
	Summary:  "A kernel reads one register, but the used-by lists and user counts say another.",
	Explanation: `The executor starts a kernel when the registers that list it are ready, and then
reads the registers in its record. It would read a value that may be missing or
already freed, and leak the one that was meant. A tool that changes an operand
must also change two used-by lists and two user counts.`,
})

var operandCount = catalog.Add(aboutUses, finding.Rule{
	Name:     "operand-count",
	Severity: finding.Error,
	Summary:  "The kernel table's num_operands is not the record's argument count.",
	Explanation: `The executor counts num_operands down as operands arrive, and runs the kernel at
zero. If it is too high the kernel never runs. If it is too low the kernel runs
before its operands are ready. A register that is read twice counts twice.`,
})

var usedByList = catalog.Add(aboutUses, finding.Rule{
	Name:     "used-by-list",
	Severity: finding.Error,
	Summary:  "A register's used-by list is not the kernels that read it.",
	Explanation: `The list is how the executor learns which kernels a result brings closer to
running, and TFRT does not check it. A kernel that is left out never runs, and
one that is listed too often runs early. There is one entry for each operand, in
any order, and none for the return. The pseudo result lists exactly the kernels
that have no operands.`,
})

func (d *dataflow) checkOperandCounts() {
	for i := range d.fn.Kernels {
		k, kernel := bef.KernelIndex(i), &d.fn.Kernels[i]
		n := kernel.Arguments().Len()
		if int(kernel.NumOperands) == n {
			continue
		}
		fault := d.on(k, operandCount, d.fields(kernel.Entry())[1],
			"%s has %s, but its num_operands is %d", d.name(k), prose.Count(n, "operand"), kernel.NumOperands)
		switch {
		case k == 0 || max(kernel.NumOperands, 1) == uint32(max(n, 1)):
		case int(kernel.NumOperands) > n:
			d.effect(fault, "the executor would wait for operands that never come, so the kernel would never run")
		default:
			d.effect(fault, "the executor would run the kernel before all its operands are ready")
		}
		fault.note("it should be %d", n)
	}
}

// A link is an operand or an entry of a used-by list, without its counterpart.
type link struct {
	register bef.RegisterIndex
	kernel   bef.KernelIndex
	offset   int // of the operand or the entry; 0 once it is explained
}

// checkUsedBy compares the operands with the used-by lists. A kernel with an
// operand and an entry left over has a wrong operand, and a register with both
// has a wrong entry.
func (d *dataflow) checkUsedBy(meant map[int]bef.RegisterIndex) {
	operands, entries := d.unmatched(meant)
	if len(operands)+len(entries) == 0 {
		return
	}
	pair(operands, entries, func(l link) uint32 { return uint32(l.kernel) }, d.blameOperand)
	for i, operand := range operands {
		if operand.offset != 0 && operand.register >= d.fn.PseudoResult() && !d.isStart(operand) {
			d.reportOperandRange(operand)
			operands[i].offset = 0
		}
	}
	pair(operands, entries, func(l link) uint32 { return uint32(l.register) }, d.blameEntry)
	for _, operand := range operands {
		if operand.offset != 0 {
			d.reportUnlisted(operand)
		}
	}
	for _, entry := range entries {
		if entry.offset != 0 {
			d.reportStray(entry)
		}
	}
}

// isStart reports whether a link is to a kernel without operands, which the
// pseudo result must list so that it starts.
func (d *dataflow) isStart(operand link) bool {
	return d.fn.Kernels[operand.kernel].Arguments().Len() == 0
}

// unmatched returns the operands that no list has, and the entries that no
// operand answers.
func (d *dataflow) unmatched(meant map[int]bef.RegisterIndex) (operands, entries []link) {
	var starters []bef.KernelIndex
	for k := 1; k < len(d.fn.Kernels); k++ {
		if d.fn.Kernels[k].Arguments().Len() == 0 {
			starters = append(starters, bef.KernelIndex(k))
		}
	}
	m := matcher{owed: make([]int32, len(d.fn.Kernels))}
	for k := range d.fn.Kernels {
		results := d.fn.Kernels[k].Results()
		for i, listed := range d.fn.Kernels[k].UsedBy {
			r, changed := meant[results.FileOffset(i)]
			if !changed {
				r = results.At(i)
			}
			switch {
			case k == 0 && i == 0:
				m.match(r, starters, listed)
			case r != NoRegister && !d.unsure[r]:
				m.match(r, d.uses.Readers(r), listed)
			}
		}
	}
	return d.locate(m.unlisted), m.stray
}

// A matcher compares readers and used-by lists as multisets.
type matcher struct {
	owed     []int32 // by kernel; all zero between calls
	unlisted map[link]int
	stray    []link
}

func (m *matcher) match(r bef.RegisterIndex, readers []bef.KernelIndex, listed bef.Words[bef.KernelIndex]) {
	for _, k := range readers {
		m.owed[k]++
	}
	for i, k := range listed.All {
		if int(k) < len(m.owed) && m.owed[k] > 0 {
			m.owed[k]--
		} else {
			m.stray = append(m.stray, link{r, k, listed.FileOffset(i)})
		}
	}
	for _, k := range readers {
		if m.owed[k] > 0 {
			set(&m.unlisted, link{register: r, kernel: k}, int(m.owed[k]))
			m.owed[k] = 0
		}
	}
}

// locate returns the operands that are unlisted or out of range.
func (d *dataflow) locate(unlisted map[link]int) (operands []link) {
	for i := 1; i < len(d.fn.Kernels); i++ {
		k, arguments := bef.KernelIndex(i), d.fn.Kernels[i].Arguments()
		if start := (link{register: d.fn.PseudoResult(), kernel: k}); unlisted[start] > 0 {
			operands = append(operands, link{start.register, k, d.fn.Kernels[k].Record().Start})
		}
		for position, r := range arguments.All {
			if key := (link{register: r, kernel: k}); unlisted[key] > 0 {
				unlisted[key]--
			} else if d.fn.HasRegister(r) {
				continue
			}
			operands = append(operands, link{r, k, arguments.FileOffset(position)})
		}
	}
	return operands
}

// pair offers operands and entries that have the same key to explain, and
// crosses out those that it accepts.
func pair(operands, entries []link, key func(link) uint32, explain func(operand, entry link) bool) {
	byKey := func(a, b link) int { return cmp.Compare(key(a), key(b)) }
	slices.SortStableFunc(operands, byKey)
	slices.SortStableFunc(entries, byKey)
	for len(operands) > 0 && len(entries) > 0 {
		switch operand, entry := &operands[0], &entries[0]; {
		case entry.offset == 0 || operand.offset != 0 && key(*entry) < key(*operand):
			entries = entries[1:]
		case operand.offset != 0 && key(*entry) == key(*operand) && explain(*operand, *entry):
			operand.offset, entry.offset = 0, 0
		default:
			operands = operands[1:]
		}
	}
}

// blameOperand reports an operand as wrong if a used-by list and a user count
// agree that its kernel reads another register.
func (d *dataflow) blameOperand(operand, entry link) bool {
	k, read, meant := operand.kernel, operand.register, entry.register
	if d.isStart(operand) || !d.fn.HasRegister(meant) || !d.countFollowsList(meant) {
		return false
	}
	var fault *Fault
	if d.fn.HasRegister(read) {
		fault = d.on(k, wrongOperand, operand.offset,
			"%s reads r%d, but the rest of the function has it read r%d", d.name(k), read, meant).
			involving(read).note("it could find r%d missing or already freed, and r%d would leak", read, meant)
		set(&d.wrong, operand.offset, true)
		set(&d.moved, read, d.moved[read]-1)
	} else {
		fault = d.reportOperandRange(operand)
	}
	fault.involving(meant).note("it should be r%d, whose used-by list and user count include this kernel", meant)
	set(&d.moved, meant, d.moved[meant]+1)
	return true
}

func (d *dataflow) countFollowsList(r bef.RegisterIndex) bool {
	return int(d.fn.Registers[r].UserCount) == int(d.definitions[r].listed)+d.uses.Returns(r)
}

func (d *dataflow) reportOperandRange(operand link) *Fault {
	k, r := operand.kernel, operand.register
	reason := "but the function has only " + prose.Count(len(d.fn.Registers), "register")
	if r == d.fn.PseudoResult() {
		reason = "which is the pseudo result and holds no value"
	}
	return d.on(k, registerRange, operand.offset, "%s reads r%d, %s", d.name(k), r, reason).
		involving(r).note("the executor would read past its array of registers")
}

func (d *dataflow) blameEntry(operand, entry link) bool {
	fault := d.onList(entry.register, entry.offset,
		"has %s in place of %s", d.name(entry.kernel), d.name(operand.kernel))
	d.effect(fault, fmt.Sprintf("kernel %d would never run, and %s", operand.kernel, d.strayEffect(entry))).
		note("the entry should be %d", operand.kernel)
	return true
}

func (d *dataflow) reportUnlisted(operand link) {
	why := "reads it"
	if d.isStart(operand) {
		why = "has no operands"
	}
	// The list has no entry to point at, so point at its length.
	result := definition{offset: d.fn.Kernels[0].Results().FileOffset(0)}
	if !d.isStart(operand) {
		result = d.definitions[operand.register]
	}
	definer := &d.fn.Kernels[result.kernel]
	length := definer.UsedByCounts().FileOffset(0) + result.offset - definer.Results().FileOffset(0)
	fault := d.onList(operand.register, length, "lacks %s, which %s", d.name(operand.kernel), why)
	d.effect(fault, fmt.Sprintf("kernel %d would never run", operand.kernel))
	d.noteCount(fault, operand.register)
}

func (d *dataflow) reportStray(entry link) {
	fault := d.onList(entry.register, entry.offset, "has an entry too many, for %s", d.name(entry.kernel))
	d.effect(fault, d.strayEffect(entry))
	d.noteCount(fault, entry.register)
}

func (d *dataflow) strayEffect(entry link) string {
	if entry.kernel == 0 || int(entry.kernel) >= len(d.fn.Kernels) {
		return "the executor would count down a kernel that does not exist"
	}
	return fmt.Sprintf("kernel %d could run before its operands are ready", entry.kernel)
}

// noteCount says what a list should be. A user count that is wrong in the same
// way becomes a note, and is not reported again.
func (d *dataflow) noteCount(fault *Fault, r bef.RegisterIndex) {
	if !d.fn.HasRegister(r) {
		return
	}
	fault.note("the list should be [%s]", list(d.uses.Readers(r), ", "))
	if d.countFollowsList(r) && int(d.fn.Registers[r].UserCount) != d.uses.UserCount(r) {
		fault.note("the user count of r%d agrees with the list, and should be %d", r, d.uses.UserCount(r))
		set(&d.unsure, r, true)
	}
}

// onList records a fault of the kernel that holds a register's used-by list.
func (d *dataflow) onList(r bef.RegisterIndex, offset int, format string, args ...any) *Fault {
	problem := newPhrase(format, args...)
	if !d.fn.HasRegister(r) {
		return d.on(0, usedByList, offset, "the used-by list of the pseudo result %s", problem).involving(r)
	}
	return d.on(d.definitions[r].kernel, usedByList, offset, "the used-by list of r%d %s", r, problem).involving(r)
}
