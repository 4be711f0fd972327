package check

import (
	"math"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
)

var resourceRepeated = catalog.Add(aboutCalls, finding.Rule{
	Name:     "resource-repeated",
	Severity: finding.Error,
	Summary:  "A resource index is set twice.",
	Explanation: `A debug build asserts, and in others one value replaces the other. Both kernels are
taken to run if they are in one function, or if one is in _tfrt_resource_init.`,
})

var resourceCount = catalog.Add(aboutCalls, finding.Rule{
	Name:     "resource-count",
	Severity: finding.Error,
	Summary:  "A get_resource does not have one tensor result for each index.",
	Explanation: `The kernel fills one result for each index, without a check. It writes out of bounds,
or leaves results unset so that their readers never run.`,
})

var resourceMissing = catalog.Add(aboutExtras, finding.Rule{
	Name:     "resource-missing",
	Severity: finding.Warning,
	Summary:  "A file sets resources, but not one that it gets.",
	Explanation: `The runtime crashes unless another file has set the resource. That is legal, but
TensorFlow's compiler keeps them in one file. A file that sets none at all is not reported.`,
})

var stringTensor = catalog.Add(aboutCalls, finding.Rule{
	Name:     "string-tensor",
	Severity: finding.Error,
	Summary:  "A const_string_tensor has neither one value nor one for each element.",
	Explanation: `A single value fills the whole shape. With any other wrong number the kernel reads out
of bounds, or ignores values.`,
})

var tensorProto = catalog.Add(aboutCalls, finding.Rule{
	Name:     "tensor-proto",
	Severity: finding.Error,
	Summary:  "A TensorProto does not parse, or has an invalid dtype, shape or content size.",
	Explanation: `const_tensor_proto then returns an error, and so does all that depends on it.
"binspect bef attrs --full" shows the bytes.`,
})

func (c *checker) checkResources() {
	m, tables := c.model, c.model.Tables()
	complete := c.checkRepeats(tables.Setters, resourceRepeated, tensorflow.SetsResources, "sets resource") &&
		!tables.Incomplete && len(tables.Setters) > 0
	reported := map[tensorflow.Entry]bool{}
	for s := range m.Playing(tensorflow.GetsResource) {
		table, indices, ok := m.Fetched(s)
		if !ok {
			continue
		}
		if results, want := s.Kernel().Results().Len(), m.FirstOutput(s)+indices.Len(); results != want {
			c.onAttribute(s, "indices", resourceCount, "gets %s, for which it needs %s, not %d",
				prose.Count(indices.Len(), "resource"), prose.Count(want, "result"), results)
			continue
		}
		for i := 0; complete && i < indices.Len(); i++ {
			entry := tensorflow.Entry{Table: table, Number: indices.Element(i).Number().Int()}
			if tables.Setters[entry] == nil && !reported[entry] {
				reported[entry] = true
				c.onAttribute(s, "indices", resourceMissing, "gets resource %d, which no kernel of the file sets",
					entry.Number).note("the runtime crashes unless another file sets it")
			}
		}
	}
}

func (c *checker) checkConstants() {
	m := c.model
	parsed := map[int]bool{}
	mayBeWrong := func(kernel string) bool {
		return kernel == tensorflow.ConstTensorProto || strings.HasSuffix(kernel, ".const_string_tensor")
	}
	for s := range m.SitesOf(mayBeWrong) {
		if m.Form(s) == nil {
			continue
		}
		if shape := m.Value(s, "shape"); shape.Type != bef.TypeNone {
			c.checkStringTensor(s, shape)
		}
		proto := m.Value(s, "serialized_tensor_proto")
		if proto.Type == bef.TypeNone || parsed[proto.Start] {
			continue
		}
		parsed[proto.Start] = true
		if _, err := tensorflow.ParseTensor(proto); err != nil {
			c.addIn(s.Function, s.Index, tensorProto, err.Offset, "%s has an invalid TensorProto: %s",
				c.kernel(s.Function, s.Index), err.Cause).
				note("the kernel returns an error; its %s start at %#x",
					prose.Count(len(proto.Text()), "byte"), proto.Span().End-len(proto.Text()))
		}
	}
}

func (c *checker) checkStringTensor(s tensorflow.Site, shape bef.Value) {
	elements := 1.0 // exact as far as any number of values can reach
	for i := range min(shape.Len(), bef.MaxRank) {
		elements = min(elements*float64(max(shape.Element(i).Number().Int(), 0)), math.MaxInt64)
	}
	if values := c.model.Value(s, "value").Len(); values != 1 && float64(values) != elements {
		c.onAttribute(s, "value", stringTensor, "has %s, but its shape has room for %.0f",
			prose.Count(values, "string"), elements)
	}
}
