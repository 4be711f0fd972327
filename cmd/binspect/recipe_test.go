package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

// A shaderBuild gives the sample that stands under each name in a directory.
type shaderBuild map[string]string

func (b shaderBuild) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, sample := range b {
		if err := os.WriteFile(filepath.Join(dir, name), testenv.Read(t, testenv.Sample(t, sample)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestRecipeForCI(t *testing.T) {
	page := testenv.Read(t, filepath.Join(testenv.Root(t), "docs", "many-files.md"))
	script := regexp.MustCompile("(?s)```sh\n(.*?)```").FindSubmatch(page)
	if script == nil {
		t.Fatal("the manual has no recipe")
	}
	released := shaderBuild{
		"water.vert.spv": "pipeline/vec3.vert.spv", "water.frag.spv": "pipeline/vec3.frag.spv",
		"glow.spv": "spirv/glow.opt.spv",
	}
	for _, c := range []struct {
		name    string
		changes shaderBuild
		code    int
		says    string
	}{
		{"good", shaderBuild{"added.spv": "spirv/glow.spv"}, 0, "the stages fit"},
		{"invalid", shaderBuild{"added.spv": "spirv/bad_two_level_break.spv"}, 1, "error[construct-bad-exit]"},
		{"misfit", shaderBuild{"water.frag.spv": "pipeline/vec4.frag.spv"}, 1, "error[input-"},
		{"grown", shaderBuild{"glow.spv": "spirv/glow.spv"}, 1, "glow.spv: instruction_count grew"},
	} {
		t.Run(c.name, func(t *testing.T) {
			built := maps.Clone(released)
			maps.Copy(built, c.changes)
			cmd := exec.Command(testenv.Peer(t, "sh"), "-c", string(script[1]), "gate.sh", released.write(t), built.write(t))
			out, _ := cmd.CombinedOutput() // a failure shows in the exit code
			if code := cmd.ProcessState.ExitCode(); code != c.code || !strings.Contains(string(out), c.says) {
				t.Errorf("exit code %d, want %d and %q in:\n%s", code, c.code, c.says, out)
			}
		})
	}
}
