package jsonl

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"net/netip"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/testenv"
)

type inner struct {
	Count int `json:"count"`
}

type node struct {
	inner
	Name     string           `json:"name" doc:"What it is called."`
	Parent   doc.Maybe[int32] `json:"parent"`
	Children []node           `json:"children"`
	Hidden   int              `json:"-"`
}

type everything struct {
	Root    *node           `json:"root"`
	Missing *node           `json:"missing,omitzero"`
	Floats  []float32       `json:"floats"`
	Text    doc.Chars       `json:"text"`
	Empty   doc.Chars       `json:"empty,omitzero"`
	Address netip.Addr      `json:"address"`
	Zero    doc.Maybe[uint] `json:"zero,omitzero"`
	None    doc.List[bool]  `json:"none"`
}

func encode(t rapid.TB, parts ...any) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, parts...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestEachKindOfValue(t *testing.T) {
	got := encode(t, inner{-1}, nil, &everything{
		Root:    &node{Name: "a\"\\\n\x1b\u009b\xe9影\U000e0001", Children: []node{{Parent: doc.Some[int32](0)}}},
		Floats:  []float32{0.1, float32(math.NaN()), 1e30},
		Text:    doc.Chars("7 : i32"),
		Empty:   make(doc.Chars, 0, 8),
		Address: netip.IPv6Loopback(),
		Zero:    doc.Some[uint](0),
	})
	want := `{"count":-1,"root":{"count":0,"name":"a\"\\\n\u001b\u009b` + "\ufffd" + `影\udb40\udc01","parent":null,` +
		`"children":[{"count":0,"name":"","parent":0,"children":[]}]},"floats":[0.1,null,1e+30],` +
		`"text":"7 : i32","address":"::1","zero":0,"none":[]}` + "\n"
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestStringsReadBackAsFromEncodingJSON(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		reference, _ := json.Marshal(text)
		var got, want string
		if err := json.Unmarshal(quote(nil, text),
			&got); err != nil || json.Unmarshal(reference, &want) != nil || got != want {
			t.Fatalf("got %q (%v), want %q", got, err, want)
		}
	})
}

type block struct {
	ID         uint32   `json:"id"`
	Terminator string   `json:"terminator"`
	Reachable  bool     `json:"reachable"`
	Successors []uint32 `json:"successors"`
}

type function[Blocks any] struct {
	Blocks Blocks `json:"blocks"`
}

func fillBlock(b *block, i int) {
	*b = block{uint32(i), "OpBranch", i%3 == 0, append(b.Successors[:0], uint32(i+1), uint32(i+2))}
}

// lazyAndPlain returns nested lists of some lengths, and slices of the same.
func lazyAndPlain(lengths ...int) (lazy, plain any) {
	type lazyFunction = function[doc.List[block]]
	functions := doc.List[lazyFunction]{Len: len(lengths), Fill: func(f *lazyFunction, i int) {
		f.Blocks = doc.List[block]{Len: lengths[i], Fill: fillBlock}
	}}
	var slices []function[[]block]
	for _, f := range functions.Slice() {
		slices = append(slices, function[[]block]{f.Blocks.Slice()})
	}
	return function[doc.List[function[doc.List[block]]]]{functions}, function[[]function[[]block]]{slices}
}

func TestParallelListsMatchEncodingJSON(t *testing.T) {
	lazy, plain := lazyAndPlain(0, 1, batchRows, batchRows+1, 40000, 3)
	want, err := json.Marshal(plain)
	if err != nil {
		t.Fatal(err)
	}
	if got := encode(t, lazy); !bytes.Equal(got, append(want, '\n')) {
		t.Errorf("the encodings differ: %d and %d bytes", len(got), len(want))
	}
}

func TestSchema(t *testing.T) {
	got, err := json.Marshal(new(Describer).Object(reflect.TypeFor[function[doc.List[node]]]()))
	want := `{"type":["object"],"properties":{"blocks":{"type":["array"],` +
		`"items":{"$anchor":"node1","type":["object"],"properties":{` +
		`"children":{"type":["array"],"items":{"$ref":"#node1"}},"count":{"type":["integer"]},` +
		`"name":{"description":"What it is called.","type":["string"]},"parent":{"type":["integer","null"]}},` +
		`"required":["count","name","parent","children"]}}},"required":["blocks"]}`
	if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func BenchmarkAgainstEncodingJSON(b *testing.B) {
	lazy, plain := lazyAndPlain(300000)
	b.Run("jsonl", func(b *testing.B) {
		for b.Loop() {
			_ = Write(io.Discard, lazy)
		}
	})
	b.Run("encoding/json", func(b *testing.B) {
		for b.Loop() {
			_ = json.NewEncoder(io.Discard).Encode(plain)
		}
	})
}
