package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

// The bits of a mode, for the flags in disFlags.
const (
	withOffsets = 1 << 1
	withComment = 1 << 4
	withNesting = 1 << 5
	withReorder = 1 << 6
	withUnknown = 1 << 7
)

// spirv-dis crashes if it has to arrange a function without blocks.
func arrangeable(t *testing.T, path string) bool {
	t.Helper()
	return !bytes.Contains(mustRun(t, "spirv", "functions", path, "--json"), []byte(`"declaration":true`))
}

func TestDisLayoutFlagsMatchSpirvDis(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for i, path := range paths {
			allowed := 1<<len(disFlags) - 1
			if !arrangeable(t, path) {
				allowed &^= withNesting | withReorder
			}
			for _, mode := range []int{withComment, withNesting, withReorder, withUnknown, 37 * i} {
				sameAsSpirvDis(t, path, mode&allowed)
			}
		}
	})
}

func TestDisHandlesUnknownOpcodesAsSpirvDis(t *testing.T) {
	path := assemble(t, `
OpCapability !31000
%1 = OpExtInstImport "GLSL.std.450"
%2 = OpExtInstImport "NonSemantic.Other"
OpDecorate %4 !31001
OpDecorate %4 Restrict
%3 = OpTypeFloat 32
%4 = OpUndef %3
OpUnknown(12, 6) 3 5 1 9999 4
%6 = OpExtInst %3 %2 77 %4
OpUnknown(31420, 2) 7
OpStore %4 %4 !0x40000000`)
	for _, mode := range []int{0, 1, 8, withOffsets, withComment, withComment | withOffsets} {
		sameAsSpirvDis(t, path, mode|withUnknown)
	}
}

func TestDisAlignsCommentsAcrossParts(t *testing.T) {
	var text strings.Builder
	for i := range 6000 {
		length := 1
		if i%1900 == 0 {
			length = 90 - i/100
		}
		fmt.Fprintf(&text, "OpName %%%d %q\n", i+1, strings.Repeat("x", length))
		if i == 3000 {
			text.WriteString("OpNop\n")
		}
	}
	sameAsSpirvDis(t, assemble(t, text.String()), withComment|1)
}

func TestDisNoColor(t *testing.T) {
	path := testenv.Sample(t, "spirv/glow.spv")
	shows(t, `\A[^\x1b]*\z`, "spirv", "dis", path, "--color=always", "--no-color")
	shows(t, `\x1b`, "spirv", "dis", path, "--no-color", "--color=always")
}

func compile(t *testing.T, source string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.frag")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	peerOutput(t, "glslang", append(flags, "-V", "--aml", path, "-o", path+".spv")...)
	return path + ".spv"
}

func TestSourceTextFollowsLineDirectives(t *testing.T) {
	const right, none = `  o = vec4\(1\.0\);`, ""
	for _, c := range []struct{ name, version, before, after, want string }{
		{"old GLSL", "150", "#line 20\n", "", right},
		{"new GLSL", "330", "#line 20 // why\n", "", right},
		{"skipped", "450", "#if 0\n#line 1\n#endif\n", "", right},
		{"skipped else", "450", "#if 1\n#line 30\n#else\n#line 29\n#endif\n", "", right},
		{"in a comment", "450", "/*\n#line 6\n*/\n", "", right},
		{"macro unset", "450", "#ifdef A\n#line 40\n#endif\n", "", right},
		{"macro set", "450", "#ifdef VULKAN\n#line 40\n#endif\n", "", right},
		{"either way", "450", "#ifdef A\n#line 5\n#endif\n", "", none},
		{"two strings", "450", "#line 9 1\n", "#line 9 2\no.y = 3.0;\n", none},
		{"expression", "450", "#line 2+3\n", "", none},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := "#version " + c.version + "\nout vec4 o;\nvoid main() {\n" +
				c.before + "o = vec4(1.0);\no.x = 2.0;\n" + c.after + "}\n"
			for _, debug := range []string{"-g", "-gVS"} {
				shows(t, `a\.frag:\d+`+c.want+`\n +OpStore %o `,
					"spirv", "dis", "--source", "--no-debug", compile(t, source, debug))
			}
		})
	}
}
