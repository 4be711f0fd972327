package report_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/report"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/jsonl"
	"github.com/binspect/binspect/internal/testenv"
)

// showEveryView requires that any input gives text that is safe for a terminal,
// valid JSON, and graphs whose edges end at nodes.
func showEveryView(t *testing.T, data []byte) {
	f, _ := bef.Decode(data)
	var functions []*bef.Function
	for i := range f.Functions {
		functions = append(functions, &f.Functions[i])
	}
	full := len(data) > 0 && data[len(data)/2]%2 == 0
	dump, _ := report.NewDump(f, functions, report.DumpOptions{Full: full, Width: 80})
	listing, _ := report.NewDisassembly(f, functions, true)
	model := tensorflow.Of(f)
	trace, _ := report.Ends{To: []string{"Const"}[:len(data)%2]}.Trace(model, functions)
	attributes, dataflow := report.NewAttributes(f, functions, full), report.NewFlow(model, functions, trace, false)
	nodes, _ := report.NewNodes(model, functions, nil, report.DumpOptions{Full: full, Width: 80})
	if err := attributes.Extract(f, func(name string, write func(io.Writer) error) (string, error) {
		return name, write(io.Discard)
	}); err != nil && !strings.Contains(err.Error(), "is not extracted") {
		t.Fatal(err)
	}
	for _, r := range []doc.Report{
		report.NewInfo(f), dump, listing, attributes, dataflow, report.NewFunctions(functions),
		report.NewKernels(f, functions), nodes,
	} {
		var text, object bytes.Buffer
		if err := render.View(&text, render.Options{Terminal: true},
			r.View); err != nil || bytes.ContainsAny(text.Bytes(), "\x1b\r\x00") {
			t.Fatalf("%T of %x: error %v, text %q", r, data, err, &text)
		}
		if err := jsonl.Write(&object, r); err != nil || !json.Valid(object.Bytes()) {
			t.Fatalf("%T of %x: error %v, JSON %s", r, data, err, &object)
		}
	}
	for _, g := range append(dataflow.Graphs().Slice(), nodes.Graphs().Slice()...) {
		for i := range g.Nodes {
			var node doc.Node
			g.Node(&node, i)
			for _, edge := range node.Edges {
				if edge.To < 0 || edge.To >= g.Nodes {
					t.Fatalf("in %x an edge goes to node %d of %d", data, edge.To, g.Nodes)
				}
			}
		}
	}
}

func smallSamples(t testing.TB) (samples [][]byte) {
	for _, path := range testenv.Samples(t, "bef/*.bef") {
		if data := testenv.Read(t, path); len(data) < 4<<10 {
			samples = append(samples, data)
		}
	}
	for _, name := range []string{"mlp", "all_kernels", "tensor_protos"} {
		samples = append(samples, testenv.Read(t, testenv.Sample(t, "tensorflow/"+name+".stripped.bef")))
	}
	return samples
}

func TestViewsOfDamagedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, sample := range smallSamples(t) {
		for range 100 {
			data := bytes.Clone(sample)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] = byte(random.Uint32()) >> random.IntN(8)
			}
			if random.IntN(8) == 0 {
				data = data[:random.IntN(len(data))]
			}
			showEveryView(t, data)
		}
	}
}

func FuzzViews(f *testing.F) {
	for _, sample := range smallSamples(f) {
		f.Add(sample)
	}
	f.Fuzz(showEveryView)
}
