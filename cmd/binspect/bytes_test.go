package main

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/testenv"
)

type sizeItem struct {
	Name     string
	Size     int
	Children []sizeItem
}

type hexField struct {
	Offset, Size int
	Kind, Bytes  string
}

type hexRecord struct {
	Offset, Size int
	Fields       []hexField
}

func decodeOutput[T any](t *testing.T, data []byte, args ...string) (out T) {
	t.Helper()
	o := runWith(data, append(args, "--json", "-")...)
	if err := json.Unmarshal(o.stdout, &out); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, o.stderr)
	}
	return out
}

func addsUp(t *testing.T, item sizeItem) {
	t.Helper()
	sum := 0
	for _, child := range item.Children {
		addsUp(t, child)
		sum += child.Size
	}
	if item.Size <= 0 || len(item.Children) > 0 && sum != item.Size {
		t.Fatalf("%q has %d bytes, and its children %d", item.Name, item.Size, sum)
	}
}

// coversOnce holds size and hex to accounting for each byte exactly once, and
// returns the fields.
func coversOnce(t *testing.T, data []byte) (fields []hexField) {
	t.Helper()
	for _, args := range [][]string{{"size"}, {"size", "--by", "opcode", "--top", "3"}} {
		report := decodeOutput[struct{ Items []sizeItem }](t, data, args...)
		addsUp(t, sizeItem{"the file", len(data), report.Items})
		if len(report.Items) == 0 {
			t.Fatalf("%v has no items", args)
		}
	}
	var rebuilt []byte
	for _, record := range decodeOutput[struct{ Records []hexRecord }](t, data, "hex", "--full").Records {
		for _, field := range record.Fields {
			if field.Offset != len(rebuilt) || field.Size <= 0 || len(field.Bytes) != 2*field.Size {
				t.Fatalf("after %d bytes comes %+v", len(rebuilt), field)
			}
			rebuilt, _ = hex.AppendDecode(rebuilt, []byte(field.Bytes))
		}
		if record.Offset != record.Fields[0].Offset || record.Offset+record.Size != len(rebuilt) {
			t.Fatalf("the record at %d is not its fields", record.Offset)
		}
		fields = append(fields, record.Fields...)
	}
	if !bytes.Equal(rebuilt, data) {
		t.Fatalf("the fields hold %d bytes, which are not the file's %d", len(rebuilt), len(data))
	}
	listingHolds(t, data, "--full")
	listingHolds(t, data)
	return fields
}

// listingHolds reads the bytes back from the lines that people see.
func listingHolds(t *testing.T, data []byte, flags ...string) {
	t.Helper()
	next := 0
	for line := range strings.Lines(string(runWith(data, append([]string{"hex", "-"}, flags...)...).stdout)) {
		columns := strings.SplitN(strings.TrimSpace(line), "  ", 3)
		if !strings.HasPrefix(line, "0x") || strings.HasSuffix(columns[1], " bytes") {
			continue
		}
		shown, err := hex.DecodeString(strings.ReplaceAll(columns[1], " ", ""))
		offset, _ := strconv.ParseInt(columns[0], 0, 64)
		if int(offset) != next || err == nil && !bytes.HasPrefix(data[next:], shown) {
			t.Fatalf("after %#x bytes comes %q", next, line)
		}
		n := len(shown)
		if err != nil {
			if _, err := fmt.Sscanf(columns[1], "… %d byte", &n); err != nil || len(flags) > 0 {
				t.Fatalf("unexpected line %q", line)
			}
		}
		next += n
	}
	if next != len(data) {
		t.Fatalf("the listing ends at %#x of %#x", next, len(data))
	}
}

// binaries returns the modules below a directory that are stored as they are.
func binaries(t *testing.T, dir string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); (ext == ".spv" || ext == ".bef") && !strings.Contains(path, "mangled") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no modules in %s (error: %v)", dir, err)
	}
	return paths
}

func TestSizeAndHexCoverEachByteOnce(t *testing.T) {
	whole := func(t *testing.T, paths []string) {
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				data := testenv.Read(t, path)
				for _, field := range coversOnce(t, data) {
					// Nothing in a file from TFRT's writer is beyond explaining.
					if filepath.Ext(path) == ".bef" && (field.Kind == "unclaimed" || field.Kind == "undecoded") {
						t.Errorf("%+v", field)
					}
				}
			})
		}
	}
	t.Run("samples", func(t *testing.T) { whole(t, binaries(t, testenv.Sample(t, ""))) })
	t.Run("public", func(t *testing.T) { whole(t, binaries(t, testenv.Shared(t, "spirv/corpus/public"))) })
	t.Run("beside the public corpus", func(t *testing.T) {
		for _, dir := range []string{"spirv/faults", "spirv/reflect", "bef/tensorflow"} {
			whole(t, binaries(t, testenv.Shared(t, dir)))
		}
	})
}

func TestSizeAndHexCoverDamagedFiles(t *testing.T) {
	for _, name := range []string{
		"bef/tiny.bef", "bef/mixed_kinds.bef", "bef/locations.bef", "bef/compiled_nested.bef",
		"bef/attr_aggregates.stripped.bef", "spirv/glow.spv", "spirv/glow.be.spv", "spirv/switch64.spv",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, whole := rand.New(rand.NewPCG(7, 7)), testenv.Read(t, testenv.Sample(t, name))
			const opening = 4 // the bytes that tell the format
			for range 80 {
				data := slices.Concat(whole[:opening], damage(random, whole[opening:], fieldSizeOf(name)))
				fields := coversOnce(t, data)
				want := fields[random.IntN(len(fields))]
				at := strconv.Itoa(want.Offset + random.IntN(want.Size))
				got := decodeOutput[struct{ Field hexField }](t, data, "hex", "--full", "--at", at).Field
				if got != want {
					t.Fatalf("--at %s gives %+v, not %+v", at, got, want)
				}
				if listing := runWith(data, "hex", "--at", at, "-").stdout; bytes.Count(listing, []byte("\n> ")) != 1 {
					t.Fatalf("--at %s does not mark one line:\n%s", at, listing)
				}
			}
		})
	}
}

func FuzzSizeAndHex(f *testing.F) {
	for _, name := range []string{
		"bef/tiny.bef", "bef/compiled_nested.bef", "bef/attr_dense.bef", "spirv/switch64.spv",
	} {
		f.Add(testenv.Read(f, testenv.Sample(f, name)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		isBEF := bytes.HasPrefix(data, []byte(bef.Magic+"\x00"))
		isSPIRV := bytes.HasPrefix(data, binary.LittleEndian.AppendUint32(nil, spirv.Magic))
		if isBEF || isSPIRV {
			if o := runWith(data, "size", "-"); len(o.stdout) > 0 { // unless it is taken for mangled text
				coversOnce(t, data)
			}
		}
	})
}
