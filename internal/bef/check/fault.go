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

	fn       *bef.Function // nil for a fault of the file as a whole
	message  phrase
	node     string // of TensorFlow, in words
	notes    []phrase
	involved []uint32 // registers
	source   doc.Maybe[doc.Source]
}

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
	into.Message, into.IDs, into.Source = f.message.String(), f.involved, f.source
	if f.node != "" {
		into.Message += " (" + f.node + ")"
	}
	if f.fn != nil {
		into.Function = doc.Some(uint32(f.fn.Index))
		into.FunctionName = doc.NonZero(bef.ClipName(f.fn.Name.Text, longestName))
	}
	for _, note := range f.notes {
		into.Notes = append(into.Notes, note.String())
	}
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
	from := sort.Search(len(faults), func(i int) bool { return faults[i].function() >= index })
	to := sort.Search(len(faults), func(i int) bool { return faults[i].function() > index })
	return faults[from:to:to]
}

func (f *Fault) function() bef.FunctionIndex {
	if f.fn == nil {
		return bef.NoFunction
	}
	return f.fn.Index
}

func (f *Fault) note(format string, args ...any) *Fault {
	f.notes = append(f.notes, newPhrase(format, args...))
	return f
}

func (f *Fault) involving(registers ...bef.RegisterIndex) *Fault {
	for _, r := range registers {
		f.involved = append(f.involved, uint32(r))
	}
	return f
}

// A report gathers faults.
type report struct {
	file   *bef.File
	faults Faults
	paths  map[bef.StringOffset]string
}

// add records a fault of the file as a whole. The pointer that it returns is
// valid until the next fault is added.
func (r *report) add(rule *finding.Rule, offset int, format string, args ...any) *Fault {
	r.faults = append(r.faults, Fault{
		Rule: rule, Offset: offset, Kernel: bef.NoKernel, Register: NoRegister, message: newPhrase(format, args...),
	})
	return &r.faults[len(r.faults)-1]
}

// addIn records a fault of a kernel or, with bef.NoKernel, of its function.
func (r *report) addIn(
	fn *bef.Function, k bef.KernelIndex, rule *finding.Rule, offset int, format string, args ...any,
) *Fault {
	f := r.add(rule, offset, format, args...)
	f.fn, f.Kernel, f.source = fn, k, r.sourceOf(fn, k)
	return f
}

// sourceOf returns the line of a kernel, or else that of its function.
func (r *report) sourceOf(fn *bef.Function, k bef.KernelIndex) doc.Maybe[doc.Source] {
	// A kernel may have any number of faults, so each must take bounded time.
	const nodes = 64
	offsets := []bef.LocationOffset{fn.Location}
	if k != 0 && k != bef.NoKernel {
		offsets = []bef.LocationOffset{fn.Kernels[k].Location(), fn.Location}
	}
	for _, offset := range offsets {
		if node, ok := r.file.FirstLine(offset, nodes); ok {
			return doc.Some(doc.Source{File: r.path(node.Name), Line: int(node.Line)})
		}
	}
	return doc.Maybe[doc.Source]{}
}

func (r *report) path(offset bef.StringOffset) string {
	if _, known := r.paths[offset]; !known {
		path, _ := r.file.LocationStrings.At(offset)
		set(&r.paths, offset, bef.ClipName(path, longestName))
	}
	return r.paths[offset]
}

// drop removes the faults of a rule, and reports whether there were any.
func (r *report) drop(rule *finding.Rule) bool {
	before := len(r.faults)
	r.faults = slices.DeleteFunc(r.faults, func(f Fault) bool { return f.Rule == rule })
	return len(r.faults) < before
}

// kernel names a kernel in a message, as in "kernel 2 (tfrt.add.i32)".
func (r *report) kernel(fn *bef.Function, k bef.KernelIndex) string {
	switch {
	case k == 0:
		return "the pseudo kernel"
	case int(k) >= len(fn.Kernels) || r.file.KernelName(fn.Kernels[k].Code()) == "":
		return fmt.Sprintf("kernel %d", k)
	default:
		return fmt.Sprintf("kernel %d (%.80s)", k, r.file.KernelName(fn.Kernels[k].Code()))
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
