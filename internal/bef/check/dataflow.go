package check

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/flow"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var registerRange = catalog.Add(aboutDefinitions, finding.Rule{
	Name:     "register-range",
	Severity: finding.Error,
	Summary:  "An operand or a result is not in the register table.",
	Explanation: `TFRT checks only the results of a sync function. Otherwise it reads or writes
past its array of registers. The pseudo result, one past the end of the table,
holds no value and may not be read either.`,
})

var registerRedefined = catalog.Add(aboutDefinitions, finding.Rule{
	Name:     "register-redefined",
	Severity: finding.Error,
	Summary:  "A register is the result of two kernels.",
	Explanation: `Each register is assigned once. With two writers, what its readers see depends on
which ran first, and its references are counted for only one of the values.`,
})

var registerUndefined = catalog.Add(aboutDefinitions, finding.Rule{
	Name:     "register-undefined",
	Severity: finding.Error,
	Summary:  "A register is neither an argument nor the result of a kernel.",
	Explanation: `A kernel that reads it waits forever in an async function, and reads an empty
value in a sync one. A function that returns it never completes.`,
})

// A dataflow is the state of the checks on one function's registers.
type dataflow struct {
	*body
	uses *flow.Uses

	// definitions is indexed by register, once wrong results are put right.
	definitions []definition
	// moved is how many users each register gains once wrong operands and
	// returns are put right. It is nil while there are none.
	moved map[bef.RegisterIndex]int
	// wrong holds the file offsets of the operands that have been reported.
	wrong map[int]bool
	// unsure holds the registers whose users cannot be told.
	unsure map[bef.RegisterIndex]bool
}

// A definition is a result of a kernel. The zero value is none.
type definition struct {
	offset int // of the register number in the file
	kernel bef.KernelIndex
	listed uint32 // the length of its used-by list
}

func checkDataflow(b *body, decoded []*bef.Error) {
	d := dataflow{body: b, uses: flow.UsesOf(b.fn)}
	d.checkOperandCounts()
	meant := d.checkDefinitions()
	d.checkUsedBy(meant)
	d.checkOrder()
	if d.checkUserCounts(decoded) && meant == nil && d.typed {
		d.checkRegisterTypes()
	}
}

// set stores a value in a map that is made on first use, since a valid function
// needs none.
func set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// effect notes what the executor would do. Sync functions do not use the fields
// that schedule kernels.
func (d *dataflow) effect(f *Fault, async string) *Fault {
	if d.fn.Kind == bef.Sync {
		return f.note("a sync function runs in table order without it, but the same body would fail as async")
	}
	return f.note("%s", async)
}

// fields returns the offset of each integer in a span.
func (r *report) fields(integers bef.Span) []int {
	var offsets []int
	for span := range r.file.VBRs(integers) {
		offsets = append(offsets, span.Start)
	}
	return offsets
}

// results yields each result of each kernel but the pseudo result.
func (d *dataflow) results(yield func(bef.RegisterIndex, definition) bool) {
	for k := range d.fn.Kernels {
		results, listed := d.fn.Kernels[k].Results(), d.fn.Kernels[k].UsedByCounts()
		for i, r := range results.All {
			isPseudo := k == 0 && i == 0
			if !isPseudo && !yield(r, definition{results.FileOffset(i), bef.KernelIndex(k), listed.At(i)}) {
				return
			}
		}
	}
}

// checkDefinitions returns, by the file offset of each wrong result, the
// register that it was meant to be, or NoRegister.
func (d *dataflow) checkDefinitions() (meant map[int]bef.RegisterIndex) {
	d.definitions = make([]definition, len(d.fn.Registers))
	// The writer numbers registers in order of definition. So of two results
	// that name one register, the one in that position has the better claim.
	position, clean := bef.RegisterIndex(0), true
	for r, result := range d.results {
		if d.fn.HasRegister(r) && (d.definitions[r].offset == 0 || r == position) {
			d.definitions[r] = result
		}
		position, clean = position+1, clean && r == position
	}
	if clean && int(position) == len(d.definitions) {
		return nil
	}
	var undefined []bef.RegisterIndex
	for r := range d.definitions {
		if d.definitions[r].offset == 0 {
			undefined = append(undefined, bef.RegisterIndex(r))
		}
	}
	for r, result := range d.results {
		if d.fn.HasRegister(r) && d.definitions[r] == result {
			continue
		}
		fault := d.reportResult(r, result)
		if len(undefined) == 0 {
			set(&meant, result.offset, NoRegister)
			set(&d.unsure, r, true)
			continue
		}
		fault.involving(undefined[0]).note("it should probably be r%d, which nothing defines", undefined[0])
		set(&meant, result.offset, undefined[0])
		d.definitions[undefined[0]], undefined = result, undefined[1:]
	}
	for _, r := range undefined {
		d.reportUndefined(r)
	}
	return meant
}

func (d *dataflow) reportResult(r bef.RegisterIndex, result definition) *Fault {
	k := result.kernel
	if !d.fn.HasRegister(r) {
		return d.on(k, registerRange, result.offset,
			"%s defines r%d, but the function has only %s", d.name(k), r, prose.Count(len(d.fn.Registers), "register")).
			involving(r).note("the executor would write past its array of registers")
	}
	return d.on(k, registerRedefined, result.offset,
		"%s defines r%d, and so does %s", d.name(k), r, d.name(d.definitions[r].kernel)).
		involving(r).note("the readers of r%d would get whichever value was written last", r)
}

func (d *dataflow) reportUndefined(r bef.RegisterIndex) {
	fault := d.on(bef.NoKernel, registerUndefined, d.fn.Registers[r].FileOffset(), "nothing defines r%d", r).involving(r)
	fault.Register = r
	if len(d.uses.Readers(r)) > 0 {
		fault.source = d.uses.Readers(r)[0]
		fault.note("the kernels that read it would never get a value: %s", list(d.uses.Readers(r), ", "))
	}
	if d.uses.Returns(r) > 0 {
		fault.note("the function returns it, so its caller would never get a value")
	}
	set(&d.unsure, r, true)
}
