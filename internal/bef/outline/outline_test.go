package outline

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/render"
	"github.com/binspect/binspect/internal/testenv"
)

func load(t testing.TB, path string) *bef.File {
	t.Helper()
	f, err := bef.Decode(testenv.Read(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// eachFile runs a test on the samples that match a pattern.
func eachFile(t *testing.T, pattern string, test func(t *testing.T, path string, f *bef.File)) {
	for _, path := range testenv.Samples(t, "bef/"+pattern) {
		test(t, path, load(t, path))
	}
}

// flip returns the changes that flipping the lowest bit of a byte makes.
func flip(f *bef.File, offset int, debug bool) []diff.Change {
	data := bytes.Clone(f.Data)
	data[offset] ^= 1
	mutant, _ := bef.Decode(data)
	return diff.Compare(Pair(f, mutant, debug)).Changes
}

func TestStrippingIsAChangeOnlyForDebug(t *testing.T) {
	eachFile(t, "*.stripped.bef", func(t *testing.T, path string, stripped *bef.File) {
		whole := load(t, strings.Replace(path, ".stripped", "", 1))
		if found := diff.Compare(Pair(whole, stripped, false)).Changes; found != nil {
			t.Errorf("%s: %+v", path, found)
		}
		if len(whole.Functions) > 0 && diff.Compare(Pair(whole, stripped, true)).Changes == nil {
			t.Errorf("%s: no change with debug information", path)
		}
	})
}

func TestALocationIsAChangeOnlyForDebug(t *testing.T) {
	f := load(t, testenv.Sample(t, "bef/tiny.bef"))
	column := f.LocationSpan(f.Functions[0].Kernels[1].Location()).End - 1
	if found := flip(f, column, false); found != nil {
		t.Errorf("got %+v", found)
	}
	if found := flip(f, column, true); len(found) != 1 || found[0].Removed != 1 {
		t.Errorf("with debug information, got %+v", found)
	}
}

func TestOneWordOfAKernel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	eachFile(t, "*.bef", func(t *testing.T, path string, f *bef.File) {
		for range min(20*len(f.Functions), 30) {
			fn := &f.Functions[random.IntN(len(f.Functions))]
			if fn.KernelCount() == 0 {
				continue
			}
			k := &fn.Kernels[1+random.IntN(fn.KernelCount())]
			record := k.Record()
			// The code, the lists from the arguments on, and the stored counts.
			places := []int{record.Start, k.Entry().End - 2}
			if f.AttributeNamed(fn, k, "op_key") != nil {
				places = places[1:] // another code would also undo the tie to the kernels that share its key
			}
			for at := k.Arguments().Span().Start; at < record.End; at += 4 {
				if attributes := k.Attributes().Span(); at < attributes.Start || at >= attributes.End {
					places = append(places, at)
				}
			}
			for _, r := range k.Results().All {
				count := fn.Registers[r].FileOffset()
				places = append(places, count+slices.IndexFunc(f.Data[count:], func(b byte) bool { return b < 0x80 }))
			}
			at := places[random.IntN(len(places))]
			found := flip(f, at, false)
			found = slices.DeleteFunc(found, func(c diff.Change) bool { return c.What == "attribute" })
			if len(found) != 1 || found[0].Old.Value.ID.Value != uint32(fn.Index) {
				t.Fatalf("%s: byte %#x of function %d changed, but got %+v", path, at, fn.Index, found)
			}
		}
	})
}

func TestOneByteOfAnAttribute(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	eachFile(t, "*.bef", func(t *testing.T, path string, f *bef.File) {
		for range min(3*len(f.Attributes), 30) {
			a := &f.Attributes[random.IntN(len(f.Attributes))]
			at := a.Span.Start + random.IntN(a.Span.Len())
			found := slices.DeleteFunc(flip(f, at, false), func(c diff.Change) bool { return c.What != "attribute" })
			named := a.Uses > 0 && !isOpKey(f, a) && !unfitsAKeyedKernel(f, a, at)
			if named && (len(found) != 1 || found[0].Old.Value.Offset != a.Span.Start) {
				t.Fatalf("%s: byte %#x of the attribute at %#x changed, but got %+v", path, at, a.Span.Start, found)
			}
		}
	})
}

// unfitsAKeyedKernel reports whether flipping a bit damages a value of a kernel with
// an op_key. That unties the key, so the kernel's line shows the change as a whole.
func unfitsAKeyedKernel(f *bef.File, a *bef.Attribute, at int) bool {
	data := bytes.Clone(f.Data)
	data[at] ^= 1
	mutant, _ := bef.Decode(data)
	return len(tensorflow.Of(f).Tables().Creators) > 0 && !mutant.Attribute(a.Offset).Certain()
}

// isOpKey reports whether a change to an attribute may only renumber an op.
func isOpKey(f *bef.File, a *bef.Attribute) bool {
	for site := range tensorflow.Of(f).Sites {
		if f.AttributeNamed(site.Function, site.Kernel(), "op_key") == a {
			return true
		}
	}
	return false
}

func TestRunningAnotherKeyIsAChange(t *testing.T) {
	f := load(t, testenv.Sample(t, "tensorflow/mlp.stripped.bef"))
	const opKey = 3
	log, softmax := f.Functions[2].Kernels[1].Attributes(), f.Functions[2].Kernels[3].Attributes()
	data := bytes.Clone(f.Data)
	binary.LittleEndian.PutUint32(data[log.FileOffset(opKey):], uint32(softmax.At(opKey)))
	mutant, _ := bef.Decode(data)
	if found := diff.Compare(Pair(f, mutant, false)).Changes; len(found) != 1 || found[0].Name != "serving_default" {
		t.Errorf("got %+v", found)
	}
}

func TestDamagedOpAttributesAreAChange(t *testing.T) {
	f := load(t, testenv.Sample(t, "tensorflow/mlp.stripped.bef"))
	fn := &f.Functions[2]
	found := flip(f, f.AttributeNamed(fn, &fn.Kernels[1], "op_attrs").Span.Start+1, false)
	i := slices.IndexFunc(found, func(c diff.Change) bool { return c.What == "attribute" })
	if i < 0 || !strings.HasSuffix(found[i].Detail, "unreadable bytes") {
		t.Errorf("got %+v", found)
	}
}

func TestAWeightIsPlaced(t *testing.T) {
	f := load(t, testenv.Sample(t, "bef/model_mlp.stripped.bef"))
	largest := slices.MaxFunc(f.Attributes, func(a, b bef.Attribute) int { return a.Span.Len() - b.Span.Len() })
	found := flip(f, largest.Span.End-1, false)
	const want = "value of dense_1/kernel (tf.Const): " +
		"tensor<784x16xf32>: 1 of 12544 numbers, first at [783, 15]: -0.0029105782 → -0.00072764454"
	if len(found) != 2 || found[1].Place+": "+found[1].Detail != want {
		last := found[len(found)-1]
		t.Fatalf("got %d changes, the last of them %s: %s", len(found), last.Place, last.Detail)
	}
	const name = "attribute 0 of corert.const_dense_tensor in classify"
	if got := found[1]; got.Name != name || got.Old.Value.Name != name || got.New.Value.Name != name {
		t.Errorf("the names are not those that the file stores: %+v", got)
	}
}

func FuzzPair(f *testing.F) {
	for _, name := range []string{
		"tiny", "region_nested", "mixed_kinds.stripped", "attr_dense", "streams", "sync_basic",
	} {
		data := testenv.Read(f, testenv.Sample(f, "bef/"+name+".bef"))
		f.Add(data, data, true)
		f.Add(testenv.Read(f, testenv.Sample(f, "bef/control_while.bef")), data, false)
	}
	f.Fuzz(func(t *testing.T, a, b []byte, debug bool) {
		older, _ := bef.Decode(a)
		newer, _ := bef.Decode(b)
		if found := diff.Compare(Pair(newer, newer, debug)).Changes; found != nil {
			t.Fatalf("a file differs from itself: %+v", found)
		}
		in := Pair(older, newer, debug)
		_ = render.View(io.Discard, render.Options{}, diff.Compare(in).View)
		in.Focused = true
		for i := range older.Functions {
			in.OldFocus = append(in.OldFocus, i)
		}
		_ = render.View(io.Discard, render.Options{}, diff.Compare(in).View)
	})
}
