package check

import (
	"hash/maphash"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/readable"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var opMismatch = catalog.Add(aboutCalls, finding.Rule{
	Name:     "op-mismatch",
	Severity: finding.Error,
	Summary:  "An executeop and the createop with its key differ in op, attributes or device.",
	Explanation: `An executeop runs whatever op was created under its op_key, so the createop's op runs
in place of the one that the graph shows. A debug build asserts on the name alone.`,
})

var opInputCount = catalog.Add(aboutCalls, finding.Rule{
	Name:     "op-input-count",
	Severity: finding.Error,
	Summary:  "The num_args of a createop is not the number of tensors that its executeop passes.",
	Explanation: `The op is built for num_args inputs, so its creation fails or it gets the wrong ones.
Chains and allocators do not count.`,
})

var opKeyRepeated = catalog.Add(aboutCalls, finding.Rule{
	Name:     "op-key-repeated",
	Severity: finding.Error,
	Summary:  "Two createop kernels that both run have the same op_key.",
	Explanation: `The second returns an error. Both are taken to run if they are in one function, or if
one is in _tfrt_fallback_init, which always runs first.`,
})

var opKeyMissing = catalog.Add(aboutExtras, finding.Rule{
	Name:     "op-key-missing",
	Severity: finding.Warning,
	Summary:  "A file creates ops, but not the one that an executeop runs.",
	Explanation: `The runtime crashes unless another file has created the op. That is legal, but
TensorFlow's compiler keeps them in one file. A file that creates no op at all is not reported.`,
})

// checkOps compares each executeop with its createop, and reports each key once.
func (c *checker) checkOps() {
	tables := c.model.Tables()
	complete := c.checkRepeats(tables.Creators, opKeyRepeated, tensorflow.CreatesOps, "creates op_key") &&
		!tables.Incomplete && len(tables.Creators) > 0
	digests := digests{seed: maphash.MakeSeed()}
	for entry, executors := range tables.Executors {
		switch creators := tables.Creators[entry]; {
		case len(creators) == 0 && complete:
			c.onAttribute(executors[0], "op_key", opKeyMissing, "runs op_key %d, which no createop of the file has",
				entry.Number).note("the runtime crashes unless another file creates it")
		case len(creators) == 1:
			for _, s := range executors {
				if !c.checkOp(s, creators[0], entry.Number, &digests) {
					break
				}
			}
		}
	}
}

func (c *checker) checkOp(executor, creator tensorflow.Site, key int64, digests *digests) bool {
	m := c.model
	noteCreator := func(f *Fault) {
		f.note("the createop is kernel %d of %s, at %#x",
			creator.Index, creator.Function.Describe(), creator.Kernel().Record().Start)
	}
	for _, part := range tensorflow.OpParts() {
		created, executed := m.Value(creator, part), m.Value(executor, part)
		if created.Type != bef.TypeNone && executed.Type != bef.TypeNone && !digests.same(created, executed) {
			noteCreator(c.onAttribute(executor, part, opMismatch, "differs from the createop of its op_key %d: %s %v",
				key, part, difference{created, executed}).
				note("the createop's value comes first, and is the one that takes effect"))
			return false
		}
	}
	if n, ok := m.Integer(creator, "num_args"); ok && n != int64(m.InputCount(executor)) {
		noteCreator(c.addIn(executor.Function, executor.Index, opInputCount, executor.Kernel().Record().Start,
			"%s passes %s, but the createop of its op_key %d has num_args %d",
			c.kernel(executor.Function, executor.Index), prose.Count(m.InputCount(executor), "tensor"), key, n))
		return false
	}
	return true
}

// A difference is worked out only if it is shown.
type difference struct{ older, newer bef.Value }

func (d difference) String() string { return readable.Contrast(d.older, d.newer) }

// digests compares values in a time that does not grow with how often they are shared.
type digests struct {
	seed    maphash.Seed
	byStart map[int]uint64
}

func (d *digests) same(a, b bef.Value) bool {
	return a.Start == b.Start || a.Type == b.Type && d.of(a) == d.of(b)
}

func (d *digests) of(v bef.Value) uint64 {
	if _, known := d.byStart[v.Start]; !known {
		set(&d.byStart, v.Start, maphash.Bytes(d.seed, v.Bytes))
	}
	return d.byStart[v.Start]
}

// checkRepeats reports the entries that are certain to be filled twice: within a
// function, or after the one that always runs. It says whether there are none.
func (c *checker) checkRepeats(
	fillers map[tensorflow.Entry][]tensorflow.Site, rule *finding.Rule, always, does string,
) bool {
	before := len(c.faults)
	for entry, sites := range fillers {
		for i := 1; i < len(sites); i++ {
			first, second := sites[i-1], sites[i]
			if second.Function != first.Function && second.Function.Name.Text == always {
				first, second = second, first
			}
			if first.Function == second.Function || first.Function.Name.Text == always {
				c.addIn(second.Function, second.Index, rule, second.Kernel().Record().Start,
					"%s %s %d, as kernel %d of %s already does", c.kernel(second.Function, second.Index),
					does, entry.Number, first.Index, first.Function.Describe())
				break
			}
		}
	}
	return len(c.faults) == before
}

// onAttribute records a fault at a kernel's reference to an attribute. The
// message follows the kernel's name.
func (c *checker) onAttribute(s tensorflow.Site, name string, rule *finding.Rule, format string, args ...any) *Fault {
	k := s.Kernel()
	offset := k.Record().Start
	for position := range k.Attributes().Len() {
		if found, _ := c.file.AttributeName(s.Function, k, position); found == name {
			offset = k.Attributes().FileOffset(position)
		}
	}
	return c.addIn(s.Function, s.Index, rule, offset, "%s "+format,
		append([]any{c.kernel(s.Function, s.Index)}, args...)...)
}
