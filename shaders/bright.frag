#version 330 core
// Bloom, step 1: shrinks the scene and keeps what is bright.

uniform sampler2D source;
uniform vec2 stride;  // between samples; each one averages two by two pixels
uniform int samples;  // along each side: enough to miss no pixel, or sparks would twinkle

in vec2 uv;
out vec4 color;

void main() {
    vec2 first = uv - stride * float(samples - 1) * 0.5;
    vec3 light = vec3(0.0);
    for (int y = 0; y < samples; y++) {
        for (int x = 0; x < samples; x++) {
            vec3 seen = textureLod(source, first + stride * vec2(x, y), 0.0).rgb;
            light += seen * smoothstep(0.25, 0.75, max(seen.r, max(seen.g, seen.b)));
        }
    }
    color = vec4(light / float(samples * samples), 1.0);
}
