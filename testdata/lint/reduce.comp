#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; } data;
layout(push_constant) uniform Push { uint rounds; } push;
shared float partial[64];

void main() {
    uint x = gl_LocalInvocationID.x;
    float sum;
    for (uint i = 0; i < push.rounds; i++) {
        sum += data.values[64 * i + x];
    }
    partial[x] = sum;
    barrier();
    if (x < 32) {
        partial[x] += partial[x + 32];
        barrier();
    }
    for (uint i = x; i < 32; i += 8) {
        data.values[i] = partial[i];
    }
}
