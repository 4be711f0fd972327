package tensorflow

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/bef"
)

// MaxLinksPerByte bounds the links from operands to the arguments of functions,
// and back from their results. Only branches by the thousand come near it.
const MaxLinksPerByte = 4

// A Point is a kernel or a register of some function.
type Point int32

// Dataflow is the dataflow of a whole file, through calls and resources. It
// serves files from outside TensorFlow too.
type Dataflow struct {
	model *Model
	first []Point // of each function: its kernels, then its registers; and one more for the end
	links []link
}

// A link says that one point feeds another.
type link struct {
	from, to Point
	kind     linkKind
}

type linkKind uint8

const (
	within   linkKind = iota
	enters            // from an operand to the argument of a function
	returns           // from the result of a function to that of its caller
	resource          // from what is set to what is got
)

// Dataflow links every kernel and register. It fails past MaxLinksPerByte.
func (m *Model) Dataflow() (*Dataflow, error) {
	f := m.File
	d := &Dataflow{model: m, first: make([]Point, len(f.Functions)+1)}
	for i := range f.Functions {
		d.first[i+1] = d.first[i] + Point(len(f.Functions[i].Kernels)+len(f.Functions[i].Registers))
	}
	for s := range m.Sites {
		for _, r := range s.Kernel().Arguments().All {
			d.link(d.Register(s.Function, r), d.Kernel(s), within)
		}
		for _, r := range s.Kernel().Results().All {
			d.link(d.Kernel(s), d.Register(s.Function, r), within)
		}
		d.linkResources(s)
		for _, index := range slices.Compact(slices.Sorted(slices.Values(s.Kernel().Functions().AppendTo(nil)))) {
			if callee := f.Function(index); callee != nil {
				d.linkCall(s, callee)
			}
			if len(d.links) > MaxLinksPerByte*len(f.Data) {
				return nil, fmt.Errorf("its calls make over %d links for each byte, the limit for a trace",
					MaxLinksPerByte)
			}
		}
	}
	return d, nil
}

// NoPoint stands for a register that its function does not have.
const NoPoint Point = -1

// Kernel returns the point of a kernel.
func (d *Dataflow) Kernel(s Site) Point { return d.first[s.Function.Index] + Point(s.Index) }

// Register returns the point of a register, or NoPoint.
func (d *Dataflow) Register(fn *bef.Function, r bef.RegisterIndex) Point {
	if !fn.HasRegister(r) {
		return NoPoint
	}
	return d.first[fn.Index] + Point(len(fn.Kernels)) + Point(r)
}

func (d *Dataflow) link(from, to Point, kind linkKind) {
	if from != NoPoint && to != NoPoint {
		d.links = append(d.links, link{from, to, kind})
	}
}

func (d *Dataflow) linkResources(s Site) {
	table, indices, ok := d.model.Fetched(s)
	results, first := s.Kernel().Results(), d.model.FirstOutput(s)
	for i := 0; ok && i < min(indices.Len(), results.Len()-first); i++ {
		setters := d.model.Tables().Setters[Entry{table, indices.Element(i).Number().Int()}]
		if len(setters) == 0 {
			continue
		}
		if operands := setters[0].Kernel().Arguments(); operands.Len() > 0 {
			value := d.Register(setters[0].Function, operands.At(operands.Len()-1))
			d.link(value, d.Register(s.Function, results.At(first+i)), resource)
		}
	}
}

// linkCall matches arguments from the end, since a condition or a count comes
// first. Results match from the start, since a loop's next condition comes last.
func (d *Dataflow) linkCall(s Site, callee *bef.Function) {
	operands, results, returned := s.Kernel().Arguments(), s.Kernel().Results(), callee.ResultRegisters
	for back := 1; back <= min(operands.Len(), len(callee.Arguments)); back++ {
		argument := d.Register(callee, bef.RegisterIndex(len(callee.Arguments)-back))
		d.link(d.Register(s.Function, operands.At(operands.Len()-back)), argument, enters)
	}
	if d.model.AddsChain(s) {
		returned = returned[min(1, len(returned)):]
	}
	name := d.model.KernelName(s)
	loops := name == "tfrt.while" || name == "tfrt.repeat.i32" || name == "corert.while"
	for i, r := range returned[:min(len(returned), results.Len())] {
		d.link(d.Register(callee, r), d.Register(s.Function, results.At(i)), returns)
		if loops && i < len(callee.Arguments) {
			d.link(d.Register(callee, r), d.Register(callee, bef.RegisterIndex(i)), within)
		}
	}
	if name == "tfrt.while" && len(returned) > results.Len() {
		d.link(d.Register(callee, returned[results.Len()]), d.Kernel(s), returns)
	}
}

// A Trace is some of the points of a Dataflow.
type Trace struct {
	*Dataflow
	kept []bool
}

// Between returns what lies downstream of some points and upstream of others,
// those included. An empty list sets no bound.
func (d *Dataflow) Between(from, to []Point) *Trace {
	t := &Trace{d, slices.Repeat([]bool{true}, int(d.first[len(d.first)-1]))}
	if len(from) > 0 {
		t.keepReached(from, d.links, enters)
	}
	if len(to) > 0 {
		reversed := make([]link, len(d.links))
		for i, l := range d.links {
			reversed[i] = link{l.to, l.from, l.kind}
		}
		t.keepReached(to, reversed, returns)
	}
	return t
}

// keepReached drops the points that no path leads to. A path that has gone down
// into a function may not come up, for it would come up at every caller. What
// it would reach at the right caller is reached through the calling kernel.
func (t *Trace) keepReached(starts []Point, links []link, down linkKind) {
	type state uint8
	const below, free state = 1, 2
	leaving := make([][]link, len(t.kept))
	for _, l := range links {
		leaving[l.from] = append(leaving[l.from], l)
	}
	states, pending := make([]state, len(t.kept)), slices.Clone(starts)
	for _, p := range starts {
		states[p] = free
	}
	for len(pending) > 0 {
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, l := range leaving[p] {
			next := states[p]
			switch {
			case l.kind == resource:
				next = free
			case l.kind == down:
				next = below
			case l.kind != within && next == below:
				continue
			}
			if next > states[l.to] {
				states[l.to], pending = next, append(pending, l.to)
			}
		}
	}
	for p := range t.kept {
		t.kept[p] = t.kept[p] && states[p] != 0
	}
}

// HasRegister reports whether a register is in the trace. A nil trace has all.
func (t *Trace) HasRegister(fn *bef.Function, r bef.RegisterIndex) bool {
	return t == nil || fn.HasRegister(r) && t.kept[t.Register(fn, r)]
}

// Has reports whether a kernel, or one of its results, is in the trace. A nil trace has all.
func (t *Trace) Has(s Site) bool {
	if t == nil || t.kept[t.Kernel(s)] {
		return true
	}
	for _, r := range s.Kernel().Results().All {
		if t.HasRegister(s.Function, r) {
			return true
		}
	}
	return false
}
