package check

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var functionBody = catalog.Add(aboutBodies, finding.Rule{
	Name:     "function-body",
	Severity: finding.Error,
	Summary:  "The tables at the start of a function's body cannot be read.",
	Explanation: `A body starts with its location, a register table with at least one entry for
each argument, a kernel table and the result registers. TFRT reads those of an
async function only when it is called, so the file may load and fail later.`,
})

var pseudoKernel = catalog.Add(aboutBodies, finding.Rule{
	Name:     "pseudo-kernel",
	Severity: finding.Error,
	Summary:  "A body does not start with a well-formed pseudo kernel.",
	Explanation: `Kernel 0 defines the arguments. It has code 0xABABABAB, location 0xCDCDCDCD, no
operands, attributes or functions, and one result for each argument after the
pseudo result. That is numbered one past the last register, and its used-by list
is how the executor starts the kernels that have no operands.`,
})

var kernelAlignment = catalog.Add(aboutBodies, finding.Rule{
	Name:     "kernel-alignment",
	Severity: finding.Error,
	Summary:  "A kernel record is not at a multiple of 4 in the file.",
	Explanation: `TFRT reads kernel records in place as 32-bit words, and divides their offsets by
4. It would read a record that is out of line from the wrong bytes.`,
})

var kernelCode = catalog.Add(aboutReferences, finding.Rule{
	Name:     "kernel-code",
	Severity: finding.Error,
	Summary:  "A kernel's code is not in the Kernels section.",
	Explanation: `The executor does not check the code. It reads past its table of implementations
and calls what it finds there.`,
})

var functionIndex = catalog.Add(aboutReferences, finding.Rule{
	Name:     "function-index",
	Severity: finding.Error,
	Summary:  "A kernel refers to a function that is not in the index.",
	Explanation: `The executor does not check the index, and hands the kernel a wild pointer.
TFRT's writer produces this itself, as 0xFFFFFFFF, when an array of references
names a function that is not defined.`,
})

// A body is the state of the checks of one function.
type body struct {
	report
	fn *bef.Function
	// typed says that the RegisterTypes section can be trusted.
	typed bool
}

// on records a fault of a kernel of this function.
func (b *body) on(k bef.KernelIndex, rule *finding.Rule, offset int, format string, args ...any) *Fault {
	return b.addIn(b.fn, k, rule, offset, format, args...)
}

func (b *body) name(k bef.KernelIndex) string { return b.kernel(b.fn, k) }

// check takes what the decoder found wrong with the body, and reports whether
// its kernel records can be trusted.
func (b *body) check(decoded []*bef.Error) bool {
	if !b.fn.HasBody() {
		return true
	}
	for _, err := range decoded {
		if rule := ruleOf(b.file, err); rule != registerRange && rule != syncResult {
			if err.Kind != bef.FaultKernelRecord || !b.blameRecordBounds() {
				b.adopt(err)
			}
			return false
		}
	}
	if b.fn.Damage != nil { // the file is cut short
		return false
	}
	sound := b.checkPseudoKernel()
	if sound {
		b.checkReferences()
		checkDataflow(b, decoded)
	}
	if len(b.faults) > 0 || b.recordsOverlap() {
		return !b.blameRecordBounds() && sound
	}
	return true
}

// checkPseudoKernel reports whether the arguments and registers can be told from it.
func (b *body) checkPseudoKernel() bool {
	k, arguments := &b.fn.Kernels[0], len(b.fn.Arguments)
	start, results := k.Record().Start, k.Results()
	if k.Code() != bef.PseudoCode && k.Location() != bef.PseudoLocation {
		b.on(0, pseudoKernel, start, "the first kernel record is not the pseudo kernel").
			note("it should start with the words %#x and %#x; a wrong offset or count before it also has this effect",
				bef.PseudoCode, bef.PseudoLocation)
		return false
	}
	for i, field := range [...]struct {
		what        string
		found, want uint32
		format      string
	}{
		{"code", uint32(k.Code()), uint32(bef.PseudoCode), "%#x"},
		{"location", uint32(k.Location()), uint32(bef.PseudoLocation), "%#x"},
		{"argument count", uint32(k.Arguments().Len()), 0, "%d"},
		{"attribute count", uint32(k.Attributes().Len()), 0, "%d"},
		{"function count", uint32(k.Functions().Len()), 0, "%d"},
		{"result count", uint32(results.Len()), uint32(arguments + 1), "%d"},
	} {
		if field.found != field.want {
			b.on(0, pseudoKernel, start+i*wordSize,
				"the %s of the pseudo kernel is "+field.format, field.what, field.found).
				note("for a function of %s it should be "+field.format, prose.Count(arguments, "argument"), field.want)
			return false
		}
	}
	if r := results.At(0); r != b.fn.PseudoResult() {
		b.on(0, pseudoKernel, results.FileOffset(0), "the pseudo result is r%d", r).involving(r).
			note("it should be r%d, one past the end of the register table", b.fn.PseudoResult())
		return false
	}
	return true
}

func (b *body) checkReferences() {
	for i := 1; i < len(b.fn.Kernels); i++ {
		k, kernel := bef.KernelIndex(i), &b.fn.Kernels[i]
		if n := len(b.file.KernelNames); int(kernel.Code()) >= n {
			b.on(k, kernelCode, kernel.Record().Start,
				"kernel %d has code %d, but the Kernels section has only %s", k, kernel.Code(), prose.Count(n, "name")).
				note("the executor would call through a pointer from past the end of its table")
		}
		functions := kernel.Functions()
		for position, index := range functions.All {
			if b.file.Function(index) != nil {
				continue
			}
			fault := b.on(k, functionIndex, functions.FileOffset(position),
				"%s refers to function %d, but the index has only %s",
				b.name(k), index, prose.Count(len(b.file.Functions), "function"))
			fault.note("the kernel would be handed a wild pointer")
			if index == bef.NoFunction {
				fault.note("TFRT's writer stores this value for an undefined name in an array of references")
			}
		}
	}
}
