package check

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var callSignature = catalog.Add(aboutCalls, finding.Rule{
	Name:     "call-signature",
	Severity: finding.Error,
	Summary:  "A call, branch or loop does not fit the arguments or results of its function.",
	Explanation: `Kernels such as tfrt.call, tfrt.cond and tfrt.while hand their operands to a function
and take its results. Only a debug build of TFRT asserts that they fit; others run on with the wrong
values. A stripped file types only arguments and results, so there mostly the counts are compared.`,
})

// typedBranches is how many functions of one kernel have their types compared,
// and not only their counts, which keeps the work in step with the file.
const typedBranches = 64

// A contract is how a known kernel calls its functions. Unless it says more, they
// get its operands and give its results.
type contract struct {
	functions int      // how many it has, or 0 for any number
	own       int      // leading operands that the functions do not get
	first     []string // what they get before the rest
	loops     bool     // the kernel's results are like the operands that it passes on
}

const (
	chain   = tensorflow.ChainType
	unknown = "" // a type that the file does not give
)

func contractOf(kernel string) *contract {
	switch kernel {
	case "tfrt.call", "tfrt.once", tensorflow.BatchFunction:
		return &contract{functions: 1}
	case "tfrt.cond", "tfrt.if", "corert.cond":
		return &contract{functions: 2, own: 1}
	case "tfrt.case":
		return &contract{own: 1}
	case "tfrt.while", "tfrt.repeat.i32":
		return &contract{functions: 1, own: 1, loops: true}
	case "corert.while":
		return &contract{functions: 2, loops: true}
	case "tfrt.parallel_for.i32", "tfrt.parallel_call.i32":
		return &contract{functions: 1, own: 3, first: []string{"i32", "i32"}}
	}
	return nil
}

// A call is a kernel with a contract, and the types of its operands and results.
type call struct {
	*checker
	tensorflow.Site
	*contract
	operands, results []string
}

func (c *checker) checkCalls() {
	f := c.file
	types := make([][]bef.TypeIndex, len(f.Functions))
	for s := range c.model.SitesOf(func(kernel string) bool { return contractOf(kernel) != nil }) {
		k, fn := s.Kernel(), s.Function
		contract := contractOf(c.model.KernelName(s))
		if contract.functions != 0 && contract.functions != k.Functions().Len() || c.model.Form(s) == nil {
			continue
		}
		if types[fn.Index] == nil {
			types[fn.Index] = fn.RegisterTypes()
		}
		typesOf := func(registers bef.Words[bef.RegisterIndex]) (names []string) {
			for _, r := range registers.All {
				names = append(names, f.TypeName(types[fn.Index][r]))
			}
			return names
		}
		call{c, s, contract, typesOf(k.Arguments()), typesOf(k.Results())}.check()
	}
}

func (c call) fault(format string, args ...any) *Fault {
	args = append([]any{c.kernel(c.Function, c.Index)}, args...)
	return c.addIn(c.Function, c.Index, callSignature, c.Kernel().Record().Start, "%s "+format, args...).
		note("only a debug build of TFRT checks this; others run on with the wrong values")
}

// check reports the first thing that does not fit.
func (c call) check() {
	if len(c.operands) < c.own {
		c.fault("has %s, but needs at least %d", prose.Count(len(c.operands), "operand"), c.own)
		return
	}
	passed, taken := slices.Concat(c.first, c.operands[c.own:]), c.results
	if c.model.AddsChain(c.Site) {
		passed, taken = slices.Insert(passed, 0, chain), slices.Concat([]string{chain}, taken)
	}
	for position, index := range c.Kernel().Functions().All {
		callee := c.file.Function(index)
		typed := position < typedBranches
		if ours, theirs := c.misfit(passed, callee.Arguments, "argument", typed); ours != "" {
			c.fault("passes %s to %s, which takes %s", ours, callee.Describe(), theirs).noteSignature(callee)
			return
		}
		if ours, theirs := c.misfit(c.expected(position, callee, taken), callee.Results, "result", typed); ours != "" {
			c.fault("expects %s from %s, which returns %s", ours, callee.Describe(), theirs).noteSignature(callee)
			return
		}
	}
	c.checkOwnResults()
}

func (c call) isParallel() bool { return c.first != nil }

// expected returns what the function at a position must return.
func (c call) expected(position int, callee *bef.Function, taken []string) []string {
	switch name := c.model.KernelName(c.Site); {
	case name == "tfrt.while":
		return slices.Concat(taken, []string{"i1"})
	case name == "corert.while" && position == 0:
		return []string{chain, "!corert.tensorhandle"}
	case c.isParallel():
		return []string{chain}[:min(len(callee.Results), 1)]
	}
	return taken
}

func (c call) checkOwnResults() {
	want, as := c.operands[c.own:], "its loop carries"
	if c.isParallel() {
		want, as = []string{chain}, "it gives"
	} else if !c.loops {
		return
	}
	if len(want) != len(c.results) {
		c.fault("has %s, but %s %s", prose.Count(len(c.results), "result"), as, prose.Count(len(want), "value"))
		return
	}
	for i, t := range c.results {
		if differ(t, want[i]) {
			c.fault("has %.80s as result %d, but %s %.80s", t, i, as, want[i])
			return
		}
	}
}

func differ(a, b string) bool { return a != b && a != unknown && b != unknown }

// misfit words both sides of the first difference between two lists of types.
func (c call) misfit(ours []string, theirs []bef.TypeIndex, noun string, typed bool) (string, string) {
	if len(ours) != len(theirs) {
		return prose.Count(len(ours), noun), fmt.Sprint(len(theirs))
	}
	for i := 0; typed && i < len(ours); i++ {
		if declared := c.file.TypeName(theirs[i]); differ(ours[i], declared) {
			return fmt.Sprintf("%.80s as %s %d", ours[i], noun, i), fmt.Sprintf("%.80s", declared)
		}
	}
	return "", ""
}

func (f *Fault) noteSignature(callee *bef.Function) {
	f.note("the signature of %s is at %#x; `binspect bef dump -f %d` shows it",
		callee.Describe(), callee.Spans.Arguments().Start, callee.Index)
}
