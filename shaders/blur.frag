#version 330 core
// Bloom, step 2: spreads the light. It runs twice, across and then up.

uniform sampler2D source;
uniform vec2 stride;  // one texel, in the direction of the blur
uniform float gain;

in vec2 uv;
out vec4 color;

vec3 both_sides(float texels) {
    return texture(source, uv - stride * texels).rgb + texture(source, uv + stride * texels).rgb;
}

void main() {
    // A sample between two texels reads both, so five samples cover nine.
    vec3 light = texture(source, uv).rgb * 0.2 + both_sides(1.45) * 0.28 + both_sides(3.4) * 0.12;
    color = vec4(light * gain, 1.0);
}
