package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

func TestExtractedNamesFollowTheInputs(t *testing.T) {
	const inputs = 120
	for sample, command := range map[string]string{"spirv/glow.spv": "scan", "bef/model_mlp.bef": "bef attrs"} {
		t.Run(command, func(t *testing.T) {
			args := append(strings.Fields(command), "--json", "--jobs", "8", "--extract", t.TempDir())
			for range inputs {
				args = append(args, testenv.Sample(t, sample))
			}
			lines := strings.Split(strings.TrimSpace(string(mustRun(t, args...))), "\n")
			if len(lines) != inputs {
				t.Fatalf("%d reports", len(lines))
			}
			for i, line := range lines[1:] {
				paths, numbered := strings.Count(line, `"path":`), strings.Count(line, fmt.Sprintf("-%d.", i+2))
				if paths == 0 || numbered < paths {
					t.Fatalf("%d of the %d files of input %d have its number", numbered, paths, i+2)
				}
			}
		})
	}
}

func TestWildcardsAreExpandedWhereTheShellDoesNot(t *testing.T) {
	module := testenv.Read(t, testenv.Sample(t, "spirv/glow.spv"))
	t.Chdir(t.TempDir())
	for _, name := range []string{"[1]a.spv", "[1]b.spv"} {
		if err := os.WriteFile(name, module, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		"check *.spv":      "2 modules checked",
		"check [1]?.spv":   "2 modules checked",
		"diff --json *spv": `"old_file":"[1]a.spv"`,
		"*.spv":            "[1]b.spv",
		"check *.bef":      "error: *.bef: ",
		"hex *.spv":        `unexpected argument "[1]b.spv"`,
	} {
		var out bytes.Buffer
		a := newApp(nil, &out, &out)
		a.expandsWildcards = true
		_, _ = a.run(strings.Fields(line))
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s: want %s in:\n%s", line, want, &out)
		}
	}
}

func TestSARIFHasNoOffsetIntoGzip(t *testing.T) {
	for _, sample := range []string{"spirv/glow.mangled.spv", "spirv/glow.truncated.spv"} {
		plain := testenv.Read(t, testenv.Sample(t, sample))
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(plain) // A buffer does not fail.
		_ = w.Close()
		for want, data := range map[bool][]byte{true: plain, false: packed.Bytes()} {
			log := string(runWith(data, "check", "-", "--format", "sarif").stdout)
			if strings.Contains(log, "byteOffset") != want || !strings.Contains(log, "moduleOffset") {
				t.Errorf("%s: want a byteOffset to be %v in %s", sample, want, log)
			}
		}
	}
}
