#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const uint ROWS = 4;
layout(constant_id = 1) const bool CLAMP = false;
layout(binding = 0) buffer Data { float a[]; };
layout(push_constant) uniform Push { uint depth, pick; } push;
shared float tile[16][16];

void main() {
  uvec2 at = gl_LocalInvocationID.xy;
  float sums[ROWS];
  for (uint r = 0; r < ROWS; r++) sums[r] = 0.0;
  for (uint base = 0; base < push.depth; base += 16) {
    tile[at.y][at.x] = a[base + at.x];
    barrier();
    for (uint k = 0; k < 16; k++)
      for (uint r = 0; r < ROWS; r++)
        sums[r] += tile[r][k] * tile[k][at.x];
    barrier();
  }
  float sum = sums[push.pick];
  if (CLAMP) sum = clamp(sum, 0.0, 1.0);
  for (uint i = 0; i < 8; i++) {
    if (i == at.x) break;
    a[i] = sum;
  }
}
