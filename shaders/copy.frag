#version 330 core
// Bloom, step 3: puts the scene on the screen, and then its light on top.
// Software GL has a fast path for a shader as plain as this one.

uniform sampler2D source;

in vec2 uv;
out vec4 color;

void main() {
    color = texture(source, uv);
}
