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

// A Fault is a finding, with the row of its function that a listing should mark.
type Fault struct {
	finding.Finding
	Kernel   bef.KernelIndex   // whose entry or record is faulty, or bef.NoKernel
	Register bef.RegisterIndex // whose entry is faulty, or NoRegister

	rule *finding.Rule
}

// Word implements finding.Wording.
func (f *Fault) Word(into *finding.Finding) { *into = f.Finding }

// Faults is in order of function, and then of offset.
type Faults []Fault

// In returns the faults of one function or, for bef.NoFunction, of none.
func (faults Faults) In(index bef.FunctionIndex) Faults {
	from := sort.Search(len(faults), func(i int) bool { return faults[i].function() >= index })
	to := sort.Search(len(faults), func(i int) bool { return faults[i].function() > index })
	return faults[from:to:to]
}

func (f *Fault) function() bef.FunctionIndex {
	if !f.Function.Present {
		return bef.NoFunction
	}
	return bef.FunctionIndex(f.Function.Value)
}

func (f *Fault) note(format string, args ...any) *Fault {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
	return f
}

func (f *Fault) involving(registers ...bef.RegisterIndex) *Fault {
	for _, r := range registers {
		f.IDs = append(f.IDs, uint32(r))
	}
	return f
}

// A report gathers faults.
type report struct {
	file   *bef.File
	faults Faults
	paths  map[bef.StringOffset]string
}

// add records a fault of the file as a whole. The result is good until the next.
func (r *report) add(rule *finding.Rule, offset int, format string, args ...any) *Fault {
	worded := finding.Finding{Rule: rule.Name, Severity: rule.Severity, Offset: offset, Message: fmt.Sprintf(format, args...)}
	r.faults = append(r.faults, Fault{worded, bef.NoKernel, NoRegister, rule})
	return &r.faults[len(r.faults)-1]
}

// addIn records a fault of a kernel or, with bef.NoKernel, of its function.
func (r *report) addIn(fn *bef.Function, k bef.KernelIndex, rule *finding.Rule, offset int, format string, args ...any) *Fault {
	f := r.add(rule, offset, format, args...)
	f.Function, f.FunctionName, f.Kernel = doc.Some(uint32(fn.Index)), doc.NonZero(clip(fn.Name.Text)), k
	f.Source = r.sourceOf(fn, k)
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
		set(&r.paths, offset, clip(path))
	}
	return r.paths[offset]
}

// clip bounds a name, which every finding in its function or file repeats.
func clip(name string) string {
	const longest = 1024
	if len(name) > longest {
		return strings.ToValidUTF8(name[:longest], "") + "..."
	}
	return name
}

// drop removes the faults of a rule, and reports whether there were any.
func (r *report) drop(rule *finding.Rule) bool {
	before := len(r.faults)
	r.faults = slices.DeleteFunc(r.faults, func(f Fault) bool { return f.Rule == rule.Name })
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

// count spells a number with its noun, as in "1 byte" or "2 bytes".
func count[N int | uint32](n N, noun string) string {
	return string(new(doc.Text).Count(int(n), noun).Buf)
}

// list spells the first few kernels of a list, as in "2, 3 and 40 more".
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
