package check

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
)

// NoRegister stands where a Fault is about no entry of the register table.
const NoRegister = ^bef.RegisterIndex(0)

// longestName bounds the name of a function or a source file, which every
// finding in it repeats.
const longestName = 1024

// A Fault is a breach of a rule, with the row of its function that a listing
// should mark. It is put into words only when it is shown.
type Fault struct {
	Rule     *finding.Rule
	Offset   int
	Kernel   bef.KernelIndex   // whose entry or record is faulty, or bef.NoKernel
	Register bef.RegisterIndex // whose entry is faulty, or NoRegister

	source bef.KernelIndex // whose line is given, or bef.NoKernel for that of the function
	file   *bef.File
	fn     *bef.Function // nil for a fault of the file as a whole
	say    wording
}

// A wording fills in the message, the registers and the notes of a finding.
type wording func(into *finding.Finding)

// A phrase is a call of fmt.Sprintf that has not been made yet.
type phrase struct {
	format string
	args   []any
}

func newPhrase(format string, args ...any) phrase {
	if false {
		_ = fmt.Sprintf(format, args...) // makes go vet check the formats of all callers
	}
	return phrase{format, args}
}

func (p phrase) String() string { return fmt.Sprintf(p.format, p.args...) }

// Word implements finding.Wording.
func (f *Fault) Word(into *finding.Finding) {
	f.say(into)
	if f.fn != nil {
		into.Function = doc.Some(uint32(f.fn.Index))
		into.FunctionName = doc.NonZero(bef.ClipName(f.fn.Name.Text, longestName))
		into.Source = f.line()
	}
}

// line returns the source line of the kernel, or else that of its function.
func (f *Fault) line() doc.Maybe[doc.Source] {
	// A kernel may have any number of faults, so each must take bounded time.
	const nodes = 64
	offsets := []bef.LocationOffset{f.fn.Location}
	if f.source != 0 && f.source != bef.NoKernel {
		offsets = []bef.LocationOffset{f.fn.Kernels[f.source].Location(), f.fn.Location}
	}
	for _, offset := range offsets {
		if node, ok := f.file.FirstLine(offset, nodes); ok {
			path := f.file.LocationStrings.Clipped(node.Name, longestName)
			return doc.Some(doc.Source{File: path, Line: int(node.Line)})
		}
	}
	return doc.Maybe[doc.Source]{}
}

// Finding puts the fault into words.
func (f *Fault) Finding() finding.Finding { return f.common().Finding() }

// common returns the fault in the form that the checks of both formats share.
func (f *Fault) common() finding.Fault {
	return finding.Fault{Rule: f.Rule, Offset: f.Offset, Wording: f}
}

// Faults is in order of function, and then of offset.
type Faults []Fault

// In returns the faults of one function or, for bef.NoFunction, of none.
func (faults Faults) In(index bef.FunctionIndex) Faults {
	from := sort.Search(len(faults), func(i int) bool { return faults[i].Function() >= index })
	to := sort.Search(len(faults), func(i int) bool { return faults[i].Function() > index })
	return faults[from:to:to]
}

// Function returns the function that the fault is in, or bef.NoFunction.
func (f *Fault) Function() bef.FunctionIndex {
	if f.fn == nil {
		return bef.NoFunction
	}
	return f.fn.Index
}

// then adds a step to the wording.
func (f *Fault) then(more wording) *Fault {
	first := f.say
	f.say = func(into *finding.Finding) {
		first(into)
		more(into)
	}
	return f
}

func (f *Fault) note(format string, args ...any) *Fault {
	note := newPhrase(format, args...)
	return f.then(func(into *finding.Finding) { into.Notes = append(into.Notes, note.String()) })
}

func (f *Fault) involving(r bef.RegisterIndex) *Fault {
	return f.then(func(into *finding.Finding) { into.IDs = append(into.IDs, uint32(r)) })
}

// A report gathers faults.
type report struct {
	file   *bef.File
	faults Faults
}

// add records a fault of the file as a whole. The pointer that it returns is
// valid until the next fault is added.
func (r *report) add(rule *finding.Rule, offset int, format string, args ...any) *Fault {
	return r.addIn(nil, bef.NoKernel, rule, offset, format, args...)
}

// addIn records a fault of a kernel or, with bef.NoKernel, of its function.
func (r *report) addIn(
	fn *bef.Function, k bef.KernelIndex, rule *finding.Rule, offset int, format string, args ...any,
) *Fault {
	message := newPhrase(format, args...)
	return r.addLazily(fn, k, rule, offset, func(into *finding.Finding) { into.Message = message.String() })
}

// addLazily is addIn for the rules that one mistake of a writer breaks all through
// a file. A wording takes a tenth of the memory of the phrases that it would make.
func (r *report) addLazily(fn *bef.Function, k bef.KernelIndex, rule *finding.Rule, offset int, say wording) *Fault {
	r.faults = append(r.faults, Fault{
		Rule: rule, Offset: offset, Kernel: k, Register: NoRegister, source: k, file: r.file, fn: fn, say: say,
	})
	return &r.faults[len(r.faults)-1]
}

// drop removes the faults of a rule, and reports whether there were any.
func (r *report) drop(rule *finding.Rule) bool {
	before := len(r.faults)
	r.faults = slices.DeleteFunc(r.faults, func(f Fault) bool { return f.Rule == rule })
	return len(r.faults) < before
}

// kernel names a kernel in a message, as in "kernel 2 (tfrt.add.i32)".
func (r *report) kernel(fn *bef.Function, k bef.KernelIndex) string { return kernelIn(r.file, fn, k) }

func kernelIn(f *bef.File, fn *bef.Function, k bef.KernelIndex) string {
	switch {
	case k == 0:
		return "the pseudo kernel"
	case int(k) >= len(fn.Kernels) || f.KernelName(fn.Kernels[k].Code()) == "":
		return fmt.Sprintf("kernel %d", k)
	default:
		return fmt.Sprintf("kernel %d (%.80s)", k, f.KernelName(fn.Kernels[k].Code()))
	}
}

// list spells the first few kernels of a list, as in "2, 3, … (40 in all)".
func list(kernels []bef.KernelIndex, separator string) string {
	const most = 8
	var words []string
	for _, k := range kernels[:min(len(kernels), most)] {
		words = append(words, fmt.Sprint(k))
	}
	if len(kernels) > most {
		words = append(words, fmt.Sprintf("… (%d in all)", len(kernels)))
	}
	return strings.Join(words, separator)
}
