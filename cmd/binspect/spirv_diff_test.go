package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestDiffKeepsALineWhoseUsersChanged(t *testing.T) {
	older := compile(t, `#version 450
		uniform sampler2D mask; in vec2 at; out vec4 shade;
		void main() { float level = texture(mask, at).g; shade = vec4(vec3(level), 0.5); }`, "--amb")
	newer := older + ".opt"
	peerOutput(t, "spirv-opt", "-O", older, "-o", newer)
	out := string(runWith(nil, "diff", "-f", "main", older, newer).stdout)
	if strings.Contains(out, "reads alike") || !regexp.MustCompile(`\n  %\d+ = OpCompositeExtract`).MatchString(out) {
		t.Errorf("the first OpCompositeExtract is unchanged:\n%s", out)
	}
}

func TestDiffTreeMarksTheLoopThatIsNew(t *testing.T) {
	const (
		added = "for (uint i = 0u; i < 4u; i++) { o.x = sin(o.y); }\n"
		kept  = "for (int j = 9; j > 2; j--) { o = o * o; }\n"
	)
	shader := func(body string) string {
		return compile(t, "#version 450\nout vec4 o;\nvoid main() {\n"+body+"}\n", "-g")
	}
	for body, want := range map[string]string{added + kept: "4", kept + added: "5"} {
		out := runWith(nil, "diff", "-f", "main", shader(kept), shader(body)).stdout
		if !regexp.MustCompile(`\n\+ loop %\d+ .*a\.frag:` + want + `\n`).Match(out) {
			t.Errorf("the loop on line %s is the new one:\n%s", want, out)
		}
	}
}
