package lint_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

const (
	header = `#version 460
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(push_constant) uniform P { uint n; } push;
layout(binding = 0) buffer B { uint count; uint data[]; };
`
	compute = header + `layout(local_size_x = 64) in;
shared uint flag;
#define x gl_LocalInvocationIndex
`
	fragment = header + `layout(binding = 1) uniform sampler2D images[];
layout(binding = 2) buffer C { float data[]; } buffers[];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint material;
layout(location = 0) out vec4 color;
`
)

// A line that must get a warning, plain and optimized, ends in a comment with a
// part of the message for the plain form.
var shaders = map[string]string{
	"values.comp": `void main() {
		if (push.n > 1 && gl_WorkGroupID.z < gl_NumWorkGroups.z) barrier();
		if (gl_GlobalInvocationID.y > 2) barrier();
		uvec3 id = gl_GlobalInvocationID; uvec2 mixed = uvec2(x, push.n) * 2;
		if (id.z + mixed.y > 9) barrier();
		if (mixed[0] > 9) barrier(); // through mixed set at
		uvec3 clamped = min(id, uvec3(push.n));
		if (clamped.y > 3) barrier();
		if (clamped[0] > 3) barrier(); // through clamped set at
		if (x == 0) flag = data[x];
		barrier();
		if (flag > 0) barrier();
		if (data[x] > 0) barrier(); // from gl_LocalInvocationIndex
		if (atomicAdd(count, 1) > 0) barrier(); // from OpAtomicIAdd
		uint k = 0;
		if (x < 3) k = 1;
		if (k > 0) barrier(); // chosen by if at
		k = push.n;
		if (k > 7) barrier();
	}`,
	"volatile.comp": `layout(binding = 1) volatile buffer V { uint turn; } v;
	void main() {
		if (flag > 0) barrier();
		if (v.turn > 0) barrier(); // from v
	}`,
	"subgroups.comp": `void main() {
		if (subgroupAny(x > 3)) barrier(); // under if
		if (subgroupAll(push.n > 3)) barrier();
		if (subgroupAdd(push.n) > 3) barrier(); // from OpGroupNonUniformIAdd
		if (gl_SubgroupID == 0) barrier(); // from gl_SubgroupID
		if (gl_NumSubgroups > 1) barrier();
		if (x > 3) subgroupBarrier();
	}`,
	"loops.comp": `void main() {
		uint i = 0;
		for (; i < push.n; i++) if (data[i] == x) break;
		if (push.n > 2) barrier();
		if (i > 2) barrier(); // after the loop at
		for (i = 0; i < push.n; i++) { barrier(); if (data[i] == x) continue; data[x]++; }
		do { barrier(); if (x > 3) break; data[x]++; } while (false);
		for (i = 0; ; i++) {
			if (data[i] == x) continue;
			barrier(); // after an exit under if
			if (i > push.n) break;
		}
		barrier();
		if (x > push.n) return;
		barrier(); // after an exit under if
	}`,
	"breaks.comp": `void wait() {
		for (uint i = 0; ; i++) {
			if (data[i] == x) {
				barrier(); // under if
				return;
			}
			if (i > push.n) break;
		}
	}
	void main() {
		for (uint i = 0; i < push.n; i++) if (data[i] > 3) { barrier(); break; }
		for (uint i = 0; i < push.n; i++) if (data[i] == x) { data[x]++; break; }
		barrier();
		wait();
		barrier();
	}`,
	"calls.comp": `uint g;
	uint twice(uint v) { return 2 * v; }
	void set(uint v) { g = v; }
	void early() { if (x > 1) return; data[x] = 1; }
	void wait() {
		barrier(); // in wait() called at
	}
	void main() {
		if (twice(x) > 3) barrier(); // through twice() at
		if (twice(push.n) > 3) barrier();
		set(x);
		if (g > 1) barrier(); // through set() at
		set(push.n);
		if (g > 1) barrier();
		early();
		barrier();
		if (x > 5) wait();
	}`,
	"derivatives.frag": `void clip(float a) { if (a < 0.5) discard; }
	void main() {
		color = texture(images[0], uv);
		if (material > 1 && gl_FrontFacing) color += texture(images[1], uv);
		if (uv.x > 0.5) color += textureLod(images[2], uv, 0);
		if (uv.y > 0.5) color.x += dFdx(uv.x); // under if at
		if (color.a < 0.1) demote;
		clip(float(push.n));
		color += texture(images[3], uv);
		clip(color.a);
		color += texture(images[4], uv); // after clip() at
	}`,
	"descriptors.frag": `void main() {
		color = texture(images[push.n], uv) + buffers[push.n].data[material];
		color += texture(images[nonuniformEXT(material)], uv);
		color += texture(images[material], uv); // images is indexed by material
		for (uint i = 0; i < 64; i++) {
			uint first = subgroupBroadcastFirst(material);
			if (first == material) { color += textureLod(images[first], uv, 0); break; }
		}
		color += texture(images[subgroupBroadcastFirst(material)], uv);
		color += texture(images[material + 1], uv); // images is indexed by material + 1
		color += buffers[material + 2].data[0]; // buffers is indexed
	}`,
}

func TestDivergenceIsTheSameAfterOptimizing(t *testing.T) {
	for name, body := range shaders {
		t.Run(name, func(t *testing.T) {
			source, stage := compute+body, "comp"
			if strings.HasSuffix(name, "frag") {
				source, stage = fragment+body, "frag"
			}
			plain, optimized := compile(t, stage, source)
			expectComments(t, source, plain, true)
			expectComments(t, source, optimized, false)
		})
	}
}

// A driver runs what comes before a loop's only break once for each iteration that some invocation leaves in.
func TestBarrierBeforeTheOnlyExit(t *testing.T) {
	source := compute + `void main() {
		for (uint i = 0; ; i++) if (data[i] == x) { barrier(); break; } // under if
		barrier();
		for (uint i = 0; ; i++) if (data[i] == x) { barrier(); return; } // under if
	}`
	plain, _ := compile(t, "comp", source)
	expectComments(t, source, plain, true)
}

func TestEachRuleByName(t *testing.T) {
	for want, code := range map[string]string{
		"divergent-derivative": "if (uv.x > 0) color.x = dFdx(uv.y);",
		"divergent-descriptor": "color = texture(images[material], uv);",
		"read-before-write":    "float f; color.x = f;",
		"index-out-of-bounds":  "int i = 4; color[i] = 1;",
	} {
		plain, optimized := compile(t, "frag", fragment+"void main() {"+code+"}")
		module := plain
		if want == "index-out-of-bounds" { // the index is a constant only then
			module = optimized
		}
		found := slices.Collect(maps.Values(warnings(t, module)))
		if len(found) != 1 || found[0].Rule != want {
			t.Errorf("%s: got %v, want %s", code, found, want)
		}
	}
}

func TestReadBeforeWrite(t *testing.T) {
	source := compute + `void fill(inout uint v) { v = 1; }
	void main() {
		uint sum, last, filled, maybe, never; uvec4 v; uint table[2];
		for (uint i = 0; i < push.n; i++) {
			sum += data[i]; // sum is read at
			if (i > 0) data[i] = last;
			last = i;
		}
		fill(filled);
		if (push.n > 0) maybe = 1;
		v.zw = uvec2(filled, maybe); table[0] = v.z;
		data[0] = table[0];
		data[1] = table[1]; // table[1] is read
		uint late[2];
		for (uint i = 0; i < push.n; i++) {
			data[i] = late[i]; // late[
			for (uint j = 0; j < 2; j++) late[j] = i;
		}
		uint copy = never; // never is read
	}`
	plain, _ := compile(t, "comp", source)
	expectComments(t, source, plain, true)
}

func expectComments(t *testing.T, source string, module []byte, worded bool) {
	t.Helper()
	found := warnings(t, module)
	for i, line := range strings.Split(source, "\n") {
		_, want, expected := strings.Cut(line, "// ")
		f, reported := found[i+1]
		if reported != expected || worded && !strings.Contains(f.Message, want) {
			t.Errorf("plain %v, line %d: %s\ngot %q", worded, i+1, strings.TrimSpace(line), f.Message)
		}
	}
}
