#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_debug_printf : require

layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int STEPS = 4;
layout(constant_id = 2) const float UNUSED = 1.0;

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; float mass; };
layout(push_constant) uniform Push { Node head; int mode; } push;
layout(binding = 0) buffer Data { float values[]; };
layout(binding = 1) buffer Spare { float spare[]; };
shared float partial[STEPS * 2];

struct Hit { vec3 where; int count; };

Node advance(Node node) { return node.next; }

float weigh(Node node) {
    float total = 0.0;
    for (int i = 0; i < STEPS; i++) {
        if (node.mass < 0.0) continue;
        if (total > 9.0 && node.mass > spare[i]) break;
        total += node.mass;
        node = advance(node);
    }
    return total;
}

Hit probe(int mode) {
    Hit hit = Hit(vec3(0), 0);
    switch (mode) {
    case 0: hit.count = 1;
    case 1: hit.count += 2; break;
    case 2: case 3: return hit;
    default: do { hit.count++; } while (hit.count < mode);
    }
    if (mode > 7) return Hit(vec3(1), 1); else return hit;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    partial[i] = weigh(push.head);
    barrier();
    while (true) {
        if (probe(push.mode).count > 2) break;
        debugPrintfEXT("again %u", i);
    }
    values[i] = partial[0];
}
