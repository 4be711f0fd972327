#version 450
layout(constant_id = 3) const float gain = 2.0;
layout(location = 0) in vec2 uv;
layout(location = 1) in float fog;
layout(location = 2) in float stale;
layout(location = 3) flat in int pick;
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) buffer Log { float values[]; } history;
layout(binding = 2, r32f) uniform image2D canvas;
layout(location = 0) out vec4 color;
layout(location = 1) out float depth;
layout(location = 2) out float whole;
float carried;

float twice(float x) { return x * gain; }
void keep(float x, out float copy) { carried = x; copy = 1.0; }

void main() {
    float shade = stale;
    shade = twice(texture(albedo, uv).x);
    float one = stale;
    keep(twice(fog), one);
    if (shade > 0.5) {
        color = vec4(shade);
    } else {
        color = vec4(one);
        history.values[pick] = carried;
    }
    depth = stale;
    vec2 pair;
    pair.x = stale;
    pair.y = fog;
    depth = pair.y;
    float part = stale;
    modf(uv.x, part);
    imageStore(canvas, ivec2(0), vec4(part));
    whole = imageLoad(canvas, ivec2(0)).x;
}
