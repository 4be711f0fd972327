package scan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/testenv"
)

func sample(t testing.TB, name string) []byte {
	t.Helper()
	return testenv.Read(t, testenv.Sample(t, name))
}

func asFile(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func pack(words ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}

// scanBothWays scans data as a file and as a stream, which must agree, and
// must hand over the bytes that they report.
func scanBothWays(t *testing.T, data []byte) (modules, fragments []Extent) {
	t.Helper()
	var found [2][]Extent
	var reports [2]*Report
	for i, r := range []io.Reader{asFile(data), iotest.HalfReader(bytes.NewReader(data))} {
		var err error
		reports[i], err = Scan(r, func(m *Module, r io.Reader) error {
			got, err := io.ReadAll(r)
			if !bytes.Equal(got, data[m.Offset:m.end()]) {
				t.Errorf("the bytes of %v are not those of the input", m.Extent)
			}
			found[i] = append(found[i], m.Extent)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(found[0], found[1]) || !slices.Equal(reports[0].Fragments, reports[1].Fragments) {
		t.Fatalf("a file gives %v, and a stream %v", reports[0], reports[1])
	}
	return found[0], reports[0].Fragments
}

func extentOf(module []byte, offset int) Extent {
	e := Extent{input.SPIRV, int64(offset), int64(len(module))}
	if module[0] == input.MagicBEF[0] {
		e.Format = input.BEF
	}
	return e
}

func wholeSamples(t *testing.T) (modules [][]byte) {
	t.Helper()
	for _, path := range append(testenv.Samples(t, "bef/*.bef"), testenv.Samples(t, "spirv/*.spvasm")...) {
		if data := testenv.Read(t, strings.TrimSuffix(path, "asm")); !strings.Contains(path, "bad") {
			modules = append(modules, data)
		}
	}
	glow := sample(t, "spirv/glow.spv")
	// A library with Linkage, Shader, a memory model, a name and a type.
	library := slices.Concat(glow[:20], pack(0x20011, 5, 0x20011, 1, 0x3000e, 0, 1, 0x30005, 1, 'v', 0x20013, 1))
	return append(modules, sample(t, "spirv/glow.be.spv"), library)
}

func TestExactEnds(t *testing.T) {
	glow := sample(t, "spirv/glow.spv")
	followers := map[string][]byte{
		"nothing":                nil,
		"zeros":                  make([]byte, 64),
		"ones":                   bytes.Repeat([]byte{0xff}, 2*chunkSize),
		"OpNop":                  pack(0x10000, 0x10000),
		"OpFunctionEnd":          pack(0x10038, 0),
		"OpReturn OpFunctionEnd": pack(0x100fd, 0x10038),
		"OpLine":                 pack(0x40008, 0, 0, 0),
		"OpExtInst":              pack(0x5000c, 2, 3, 2, 1),
		"OpCapability":           pack(0x20011, 1),
		"OpFunction":             pack(0x50036, 1, 1<<30, 0, 1, 0x10038),
		"stray magic":            append([]byte(input.MagicSPIRV+input.OpeningBEF), glow[:20]...),
		"empty sections":         {6, 0, 7, 0, 8, 0, 9, 0, 10, 0},
		"section 6 alone":        {6, 4, 'a', 0, 0},
		"section 8 alone":        {8, 2, 0, 0},
	}
	for name, follower := range followers {
		for i, module := range wholeSamples(t) {
			got, fragments := scanBothWays(t, slices.Concat([]byte("odd"), module, follower))
			if want := []Extent{extentOf(module, 3)}; !slices.Equal(got, want) || fragments != nil {
				t.Errorf("sample %d before %s: got %v and fragments %v, want %v", i, name, got, fragments, want)
			}
		}
	}
	// A slot that is used again keeps the tail of what it held before.
	lastFunction := glow[bytes.LastIndex(glow, pack(0x50036)):]
	got, _ := scanBothWays(t, slices.Concat(glow, lastFunction))
	if !slices.Equal(got, []Extent{extentOf(glow, 0)}) {
		t.Errorf("before a function that it already has: got %v", got)
	}
}

func TestAmongNoise(t *testing.T) {
	samples, source := wholeSamples(t), rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	var data []byte
	var want []Extent
	for len(data) < 20*chunkSize {
		noise := make([]byte, random.IntN(1<<random.IntN(18)))
		_, _ = source.Read(noise)
		module := samples[random.IntN(len(samples))]
		want = append(want, extentOf(module, len(data)+len(noise)))
		data = append(append(data, noise...), module...)
	}
	if got, _ := scanBothWays(t, data); !slices.Equal(got, want) {
		t.Error(cmp.Diff(want, got))
	}
}

func TestAcrossChunks(t *testing.T) {
	for _, module := range [][]byte{sample(t, "spirv/glow.be.spv"), sample(t, "bef/tiny.bef")} {
		for offset := chunkSize - 2*input.OpeningSize; offset <= chunkSize; offset++ {
			got, _ := scanBothWays(t, append(make([]byte, offset), module...))
			if !slices.Equal(got, []Extent{extentOf(module, offset)}) {
				t.Errorf("at %d: got %v", offset, got)
			}
		}
	}
}

func TestCutModuleHidesNothing(t *testing.T) {
	glow, tiny := sample(t, "spirv/glow.spv"), sample(t, "bef/tiny.stripped.bef")
	for _, module := range [][]byte{glow, tiny} {
		for cut := range module {
			got, _ := scanBothWays(t, slices.Concat(module[:cut], module))
			if len(got) == 0 || got[len(got)-1] != extentOf(module, cut) {
				t.Fatalf("after the first %d bytes of itself: got %v", cut, got)
			}
		}
	}
	for _, c := range []struct {
		data []byte
		want Extent
	}{
		{glow[:1546], Extent{input.SPIRV, 0, 1540}},
		{glow[:64], Extent{input.SPIRV, 0, 64}},
		{sample(t, "bef/tiny.bef")[:100], Extent{input.BEF, 0, 0x33}},
	} {
		if got, fragments := scanBothWays(t, c.data); got != nil || !slices.Equal(fragments, []Extent{c.want}) {
			t.Errorf("got %v and fragments %v, want only the fragment %v", got, fragments, c.want)
		}
	}
}

func TestEntryPoints(t *testing.T) {
	for name, want := range map[string][]EntryPoint{
		"spirv/glow.be.spv":       {{"main", "Fragment", 4}},
		"spirv/awkward_names.spv": {{"run", "GLCompute", 1}},
		"spirv/declarations.spv":  nil,
		"bef/tiny.stripped.bef":   {{"f", "async", 0}},
	} {
		report, err := Scan(asFile(sample(t, name)), nil)
		if err != nil || len(report.Modules) != 1 || !slices.Equal(report.Modules[0].EntryPoints, want) {
			t.Errorf("%s: got %v and error %v, want %v", name, report, err, want)
		}
	}
}

// meter counts the bytes that are read.
type meter struct {
	io.ReaderAt
	count int
}

func (m *meter) ReadAt(buf []byte, offset int64) (int, error) {
	n, err := m.ReaderAt.ReadAt(buf, offset)
	m.count += n
	return n, err
}

func TestHostileInputIsReadFewTimes(t *testing.T) {
	glow := sample(t, "spirv/glow.spv")
	for name, unit := range map[string][]byte{
		"magic":              []byte(input.MagicSPIRV),
		"headers":            glow[:input.OpeningSize],
		"headers in strings": slices.Concat(glow[:input.OpeningSize], pack(0x80003)),
		"far sections":       []byte(input.OpeningBEF + "\xff\xff\x7e"),
	} {
		data := bytes.Repeat(unit, 8*chunkSize/len(unit))
		m := &meter{ReaderAt: bytes.NewReader(data)}
		report, err := Scan(io.NewSectionReader(m, 0, int64(len(data))), nil)
		if err != nil || !report.Empty() || m.count > 4*len(data) {
			t.Errorf("%s: %d modules, error %v, and %d bytes read of %d",
				name, len(report.Modules), err, m.count, len(data))
		}
	}
}

func TestStreamIsNotHeld(t *testing.T) {
	s := newScanner(bytes.NewReader(make([]byte, 40*chunkSize)))
	for s.search() {
		s.tape.release(s.unread())
		if len(s.tape.chunks) > 2 {
			t.Fatalf("%d chunks are held", len(s.tape.chunks))
		}
	}
}

// A header of many arrays is as many short streams, which share a few chunks.
func TestShortStreamGivesItsChunkBack(t *testing.T) {
	s := newScanner(bytes.NewReader([]byte("short")))
	s.search()
	held := len(s.tape.chunks)
	s.close()
	if left := len(s.tape.chunks); held != 1 || left != 0 {
		t.Errorf("it held %d chunks and kept %d, want 1 and 0", held, left)
	}
}

func TestReadError(t *testing.T) {
	broken := errors.New("broken")
	data := append(sample(t, "spirv/glow.spv"), make([]byte, 2*chunkSize)...)
	report, err := Scan(io.MultiReader(bytes.NewReader(data), iotest.ErrReader(broken)), nil)
	if !errors.Is(err, broken) || len(report.Modules) != 1 {
		t.Errorf("got %v and error %v, want one module and the reader's error", report, err)
	}
}

func TestCorpusFilesAreFoundWhole(t *testing.T) {
	foundWhole := func(t *testing.T, paths []string) {
		for _, path := range paths {
			data := testenv.Read(t, path)
			got, _ := scanBothWays(t, slices.Concat([]byte{1}, data, pack(0x10038)))
			if !slices.Equal(got, []Extent{extentOf(data, 1)}) {
				t.Errorf("%s, of %d bytes: got %v", path, len(data), got)
			}
		}
	}
	testenv.EachCorpus(t, foundWhole)
	t.Run("bef", func(t *testing.T) { foundWhole(t, testenv.Samples(t, "bef/*.bef")) })
}

func FuzzScan(f *testing.F) {
	for _, name := range []string{"spirv/two_modules.bin", "spirv/nonsemantic_outside.spv", "bef/tiny.bef"} {
		f.Add(sample(f, name))
	}
	f.Add(object64(binary.LittleEndian, sample(f, "spirv/sparse_ids.spv"), []label{{"a", 0, 8}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		modules, fragments := scanBothWays(t, data)
		for _, e := range append(modules, fragments...) {
			if e.Size <= 0 || e.end() > int64(len(data)) {
				t.Fatalf("%v is not within the %d bytes", e, len(data))
			}
		}
	})
}
