#version 330 core
// Two triangles that cover the whole target, for the bloom passes.

const vec2 CORNERS[6] =
    vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

out vec2 uv;

void main() {
    uv = CORNERS[gl_VertexID];
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
