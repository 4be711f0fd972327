package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

// peerOutput runs another program, which has to succeed.
func peerOutput(t testing.TB, name string, args ...string) []byte {
	t.Helper()
	out, err := exec.Command(testenv.Peer(t, name), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return out
}

// disFlags are the flags shared with spirv-dis. A mode has a bit for each.
var disFlags = []string{
	"--raw-id", "--offsets", "--no-header", "--no-indent",
	"--comment", "--nested-indent", "--reorder-blocks", "--handle-unknown-opcodes",
}

func sameAsSpirvDis(t *testing.T, path string, mode int) {
	t.Helper()
	args := []string{path}
	for bit, flag := range disFlags {
		if mode>>bit&1 != 0 {
			args = append(args, flag)
		}
	}
	want := bytes.SplitAfter(peerOutput(t, "spirv-dis", args...), []byte{'\n'})
	got := bytes.SplitAfter(mustRun(t, append([]string{"spirv", "dis"}, args...)...), []byte{'\n'})
	for i := range min(len(got), len(want)) {
		if !bytes.Equal(got[i], want[i]) {
			t.Fatalf("%v, line %d:\n got %q\nwant %q", args, i+1, got[i], want[i])
		}
	}
}

func TestDisMatchesSpirvDisOnTheCorpus(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for i, path := range paths {
			// Each flag alone on every module, and the combinations in turn.
			for _, mode := range []int{0, 1, 2, 4, 8, i % 16} {
				sameAsSpirvDis(t, path, mode)
			}
		}
	})
	t.Run("names", func(t *testing.T) {
		for mode := range 16 {
			sameAsSpirvDis(t, testenv.Sample(t, "spirv/awkward_names.spv"), mode)
		}
	})
}

// The comments of one part of a listing are aligned by the lines of earlier parts.
func TestDisAlignsOffsetsAcrossParts(t *testing.T) {
	var text strings.Builder
	for i, length := range []int{1, 60, 9, 130, 700, 2} {
		text.WriteString(`OpSourceExtension "` + "\x1b[1m" + strings.Repeat("x", length) + "\"\n")
		text.WriteString(strings.Repeat("OpLine %1 "+strconv.Itoa(i)+" 0\n", 3000))
	}
	path := assemble(t, text.String())
	for mode := range 16 {
		sameAsSpirvDis(t, path, mode)
	}
}

func assemble(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "module.spv")
	if err := os.WriteFile(path+"asm", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	peerOutput(t, "spirv-as", "--preserve-numeric-ids", path+"asm", "-o", path)
	return path
}

func TestDisCanBeAssembledAgain(t *testing.T) {
	for _, name := range []string{"line_placement.spv", "unknown_opcode.spv", "switch64.spv"} {
		path := testenv.Sample(t, "spirv/"+name)
		again := assemble(t, string(mustRun(t, "spirv", "dis", "--raw-id", "--nested", "--source", "--offsets", path)))
		if !bytes.Equal(testenv.Read(t, again)[20:], testenv.Read(t, path)[20:]) {
			t.Errorf("%s came back changed", name)
		}
	}
}

func TestDisSourceLines(t *testing.T) {
	shader := testenv.Sample(t, "spirv/glow.frag")
	lines := strings.Split(string(testenv.Read(t, shader)), "\n")
	sourceOf := map[string]string{"OpKill": "discard", "OpFwidth": "fwidth(", "OpLoopMerge": "for ("}
	for _, flags := range [][]string{{"-g"}, {"-gVS"}, {"-g", "--target-env", "vulkan1.1"}} {
		path := filepath.Join(t.TempDir(), "glow.spv")
		peerOutput(t, "glslang", append(flags, "-V", shader, "-o", path)...)
		var comment string
		found := 0
		listing := mustRun(t, "spirv", "dis", "--source", "--no-debug", "--no-indent", "--no-header", path)
		for line := range strings.Lines(string(listing)) {
			if place, ok := strings.CutPrefix(line, "; "+shader+":"); ok {
				number, text, _ := strings.Cut(strings.TrimSpace(place), "  ")
				if n, _ := strconv.Atoi(number); n < 1 || text != strings.TrimSpace(lines[n-1]) {
					t.Errorf("%v: line %s is not %q", flags, number, text)
				}
				comment = text
			}
			for op, word := range sourceOf {
				if strings.Contains(line, op) && strings.Contains(comment, word) {
					found++
				}
			}
		}
		if found != 3 {
			t.Errorf("%v: %d of 3 instructions stand under their source line", flags, found)
		}
	}
}

func TestDisJSONHoldsTheListing(t *testing.T) {
	path := testenv.Sample(t, "spirv/glow.spv")
	var report struct {
		Instructions []struct {
			Offset, Size int
			Text         string
			Operands     []struct{ Text string }
		}
	}
	if err := json.Unmarshal(mustRun(t, "spirv", "dis", "--json", path), &report); err != nil {
		t.Fatal(err)
	}
	listing, end := "", 20
	for _, in := range report.Instructions {
		operands := ""
		for _, o := range in.Operands {
			operands += " " + o.Text
		}
		if in.Offset != end || !strings.HasSuffix(in.Text, operands) {
			t.Errorf("after offset %d comes %+v", end, in)
		}
		listing, end = listing+in.Text+"\n", end+in.Size
	}
	if want := string(mustRun(t, "spirv", "dis", "--no-header", "--no-indent", path)); listing != want {
		t.Errorf("got:\n%swant:\n%s", listing, want)
	}
}
