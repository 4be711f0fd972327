package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/binspect/binspect/internal/render/escape"
	"github.com/binspect/binspect/internal/testenv"
)

// The command lines that read an input from "-". SAMPLE stands for a sound file of
// the same format, and DIR for an empty directory.
var (
	viewsOfEither = []string{
		"info", "check", "explore -o /dev/null", "scan", "scan --extract DIR",
		"size", "size --by opcode --full", "hex", "hex --at 40 --full",
		"diff --debug SAMPLE", "diff -f * SAMPLE", "diff --summary --max-growth size=5% --sort size% --top 1 SAMPLE",
		"find --name *",
	}
	viewsOfSPIRV = []string{
		"info --spec 0=3", "explore -f main --target-env vulkan1.3 -o /dev/null",
		"find --opcode * --capability * -f * --sort count --top 3", "find --extension SPV_*",
		"check --target-env vulkan1.3", "check --lint --full --ignore dead-block",
		"spirv cfg", "spirv functions -f * --sort complexity --top 2 --max max_depth=9",
		"spirv dom", "spirv dom --post --structural -f *", "spirv calls --target-env vulkan1.3",
		"spirv dis", "spirv dis --nested --source --offsets --no-debug",
		"spirv dis --raw-id --no-header --no-indent --no-color -f *",
		"spirv dis --comment --nested-indent --reorder-blocks --handle-unknown-opcodes",
		"spirv id - 4", "spirv id - 22", "spirv block - 22", "spirv code", "spirv code --ids --source -f *",
		"spirv cost", "spirv cost --spec 0=3 -f * --sort max_live --top 2 --max max_live=999",
		"spirv reflect", "spirv reflect --spec 0=3 --entry-point main",
		"spirv pipeline", "spirv pipeline --ignore stage-set --full SAMPLE", "spirv pipeline --spec 0=3",
		"spirv reduce --keep-rule construct-bad-exit --target-env spv1.6 -o /dev/null",
		"spirv extract --entry-point main -o /dev/null", "spirv extract -f 10 --force -o /dev/null",
		"spirv rewrite --strip-debug -o /dev/null", "spirv rewrite --prune --reorder-blocks -o /dev/null",
		"spirv rewrite --clone-function main:copy --stub main --force -o /dev/null",
		"spirv rewrite --split-edge 36:55 --move-block 54:36 --fold-branch 36:false -o /dev/null",
	}
	viewsOfBEF = []string{
		"find --kernel *", "find --op *", "size --by op", "size --by scope --top 2",
		"bef dump", "bef dump --full -f 0", "bef dis", "bef dis --no-locations -f 0",
		"bef functions", "bef functions -f 0 --sort size --top 1 --max kernel_count=999",
		"bef kernels", "bef kernels -f 0 --sort use_count --top 2 --provided /dev/null",
		"bef attrs", "bef attrs --full --extract DIR", "bef attrs -f 0 --sort size --top 2",
		"bef flow", "bef flow -f 0 --from r0", "bef nodes", "bef nodes --full --to Const",
	}
	drawingsOfSPIRV = []string{
		"spirv cfg --augmented --instructions", "spirv cfg --augmented --depth 0 -f * --target-env vulkan1.3",
		"spirv cfg --block 22 --depth 1", "spirv dom --augmented --instructions", "spirv calls", "spirv calls -f main",
	}
	drawingsOfBEF = []string{
		"bef flow", "bef flow -f 0 --to k1", "bef flow --calls", "bef nodes", "bef nodes -f 0 --from k1",
	}
)

// Every command that reads modules is fuzzed, with each flag of its own.
func TestFuzzersReachEveryCommandAndFlag(t *testing.T) {
	lines := slices.Concat(spirvCommandLines(t), befCommandLines(t))
	if len(spirvCommandLines(t)) > math.MaxUint8 {
		t.Fatal("a fuzzer picks its line with one byte")
	}
	// What these do owes nothing to the bytes of a file.
	indifferent := []string{"rules", "explain", "strict", "timeout", "jobs", "files-with-matches"}
	for _, cmd := range allCommands() {
		if !readsModules(cmd) {
			continue
		}
		var given []string
		for _, args := range lines {
			if strings.HasPrefix(strings.Join(args, " "), nameOf(cmd)+" ") {
				given = append(given, args...)
			}
		}
		if given == nil {
			t.Errorf("no line has %s", nameOf(cmd))
		}
		flagsUnder(cmd, ownFlags).VisitAll(func(f *pflag.Flag) {
			isGiven := slices.Contains(given, "--"+f.Name) || f.Shorthand != "" && slices.Contains(given, "-"+f.Shorthand)
			if !isGiven && !slices.Contains(indifferent, f.Name) {
				t.Errorf("no line has %s --%s", nameOf(cmd), f.Name)
			}
		})
	}
}

// commandLines spells out views in each of some formats.
func commandLines(sample string, views []string, formats ...string) [][]string {
	var lines [][]string
	for _, view := range views {
		for _, format := range formats {
			args := strings.Fields(view + " --format " + format)
			if i := slices.Index(args, "SAMPLE"); i >= 0 {
				args[i] = sample
			}
			if !slices.Contains(args, "-") {
				args = append(args, "-")
			}
			lines = append(lines, args)
		}
	}
	return lines
}

func spirvCommandLines(t testing.TB) [][]string {
	sample := testenv.Sample(t, "spirv/glow.spv")
	return slices.Concat(
		commandLines(sample, slices.Concat(viewsOfEither, viewsOfSPIRV), "plain", "json"),
		commandLines(sample, drawingsOfSPIRV, "dot", "mermaid"),
		commandLines(sample, []string{"spirv cfg", "spirv cfg --depth 1", "spirv cost", "spirv reflect"}, "table"),
		commandLines(sample, []string{"check", "spirv pipeline"}, "sarif"),
	)
}

func befCommandLines(t testing.TB) [][]string {
	sample := testenv.Sample(t, "bef/tiny.bef")
	return slices.Concat(
		commandLines(sample, slices.Concat(viewsOfEither, viewsOfBEF), "plain", "json"),
		commandLines(sample, drawingsOfBEF, "dot", "mermaid"),
		commandLines(sample, []string{"bef functions", "bef dump", "bef nodes"}, "table"),
	)
}

// runLine runs one of those command lines on some bytes.
func runLine(t *testing.T, data []byte, args []string) outcome {
	if i := slices.Index(args, "DIR"); i >= 0 {
		args = slices.Clone(args)
		args[i] = t.TempDir()
	}
	return runWith(data, args...)
}

// survives runs a command line on any bytes, and checks what must always hold.
func survives(t *testing.T, data []byte, args []string) outcome {
	t.Helper()
	o := runLine(t, data, args)
	isExplained := bytes.Contains(o.stderr, []byte("error: ")) && !bytes.Contains(o.stderr, []byte("usage: "))
	if o.code == exitFailed && !isExplained {
		t.Fatalf("%v failed with the message %q", args, o.stderr)
	}
	isJSON := slices.Contains(args, "json") || slices.Contains(args, "sarif")
	if isJSON && !isJSONLines(o.stdout) {
		t.Fatalf("%v wrote %q, which is not JSON", args, o.stdout)
	}
	texts := [][]byte{o.stderr, o.stdout}
	if args[1] == "dis" && !isJSON {
		texts = texts[:1] // a listing reaches a pipe byte for byte
	}
	for _, text := range texts {
		if n := escape.SafeLines(text); n < len(text) {
			t.Fatalf("%v wrote %q unescaped", args, text[max(n-40, 0):min(n+8, len(text))])
		}
	}
	return o
}

// isJSONLines reports whether text has at least one line, and each is a JSON value.
func isJSONLines(text []byte) bool {
	for line := range bytes.Lines(text) {
		if !json.Valid(line) {
			return false
		}
	}
	return len(text) > 0
}

func fuzzCommands(f *testing.F, lines [][]string, samples ...string) {
	for _, pattern := range samples {
		for _, path := range testenv.Samples(f, pattern) {
			if data := testenv.Read(f, path); len(data) < 4096 {
				for line := range lines {
					f.Add(data, uint8(line))
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, line uint8) { survives(t, data, lines[int(line)%len(lines)]) })
}

func FuzzSPIRVCommands(f *testing.F) {
	fuzzCommands(f, spirvCommandLines(f),
		"spirv/*.spv", "quirks/*.spv", "reflect/[bils]*.spv", "lint/*.spv", "trace/*.spv")
}

func FuzzBEFCommands(f *testing.F) {
	fuzzCommands(f, befCommandLines(f), "bef/*.bef", "tensorflow/*.bef")
}

var damageCount = flag.Int("damage", 150, "how many damaged samples of each format every command is tried on")

// fieldSizeOf returns the size of the smallest field in a sample's format.
func fieldSizeOf(path string) int {
	if filepath.Ext(path) == ".spv" {
		return 4
	}
	return 1
}

// damage returns a copy of data that is cut short, extended, or lacks a byte.
// More often it overwrites a few fields with values that are nearly right: zero,
// one more or less, or that of some other field. A fuzzer is slow to find those.
func damage(r *rand.Rand, data []byte, fieldSize int) []byte {
	data = slices.Clone(data)
	at := r.IntN(len(data))
	switch r.IntN(10) {
	case 0:
		return data[:at]
	case 1:
		return append(data, data[at:]...)
	case 2:
		return slices.Delete(data, at, at+1)
	}
	anyField := func() []byte { return data[fieldSize*r.IntN(len(data)/fieldSize):][:fieldSize] }
	for range 1 + r.IntN(4) {
		field := anyField()
		switch r.IntN(7) {
		case 0:
			clear(field)
		case 1:
			field[0] += byte(2*r.IntN(2) - 1)
		case 2:
			field[r.IntN(fieldSize)] = byte(r.Uint32())
		case 3:
			field[r.IntN(fieldSize)] ^= 1 << r.IntN(8)
		default:
			copy(field, anyField())
		}
	}
	return data
}

func TestDamagedSamplesHurtNoCommand(t *testing.T) {
	modules := slices.Concat(testenv.Samples(t, "spirv/*.spv"), testenv.Samples(t, "quirks/*.spv"))
	for _, c := range []struct {
		name    string
		samples []string
		lines   [][]string
	}{
		{"spirv", modules, spirvCommandLines(t)},
		{"bef", testenv.Samples(t, "bef/*.bef"), befCommandLines(t)},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(*damageCount) {
				r := rand.New(rand.NewPCG(seed, 0))
				path := c.samples[r.IntN(len(c.samples))]
				data := damage(r, testenv.Read(t, path), fieldSizeOf(path))
				t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
					for _, args := range c.lines {
						survives(t, data, args)
					}
				})
			}
		})
	}
}

// A function whose id is 0 or taken cannot be looked up by it.
func TestFunctionWithoutAnIDOfItsOwn(t *testing.T) {
	const cutoutID = 0x574
	for _, id := range []byte{0, 4, 6} {
		data := testenv.Read(t, testenv.Sample(t, "spirv/glow.spv"))
		if data[cutoutID] != 14 {
			t.Fatal("the sample has changed")
		}
		data[cutoutID] = id
		for _, args := range spirvCommandLines(t) {
			survives(t, data, args)
		}
		if o := runWith(data, "spirv", "calls", "-"); !bytes.Contains(o.stdout, []byte("can run in: Fragment\n")) {
			t.Errorf("with the id %d, the limit is not explained:\n%s", id, o.stdout)
		}
	}
}

// Each proper prefix gets a message from every view and an error from check,
// unless it is a whole file: BEF may end after any complete group of sections.
func TestEveryPrefixEndsClearly(t *testing.T) {
	for _, c := range []struct {
		sample string
		lines  [][]string
		whole  []int
	}{
		{"spirv/line_placement.spv", spirvCommandLines(t), []int{536}},
		{"bef/tiny.bef", befCommandLines(t), []int{208, 234}},
	} {
		t.Run(c.sample, func(t *testing.T) {
			t.Parallel()
			data := testenv.Read(t, testenv.Sample(t, c.sample))
			for n := range data {
				for _, args := range c.lines {
					o := survives(t, data[:n], args)
					told := o.code != exitDone || args[0] == "scan" || bytes.Contains(o.stderr, []byte("cut short"))
					whole := slices.Contains(c.whole, n)
					if args[0] == "check" && told == whole || !told && !whole {
						t.Errorf("%v on the first %d bytes: exit code %d, message %q", args, n, o.code, o.stderr)
					}
				}
			}
		})
	}
}
