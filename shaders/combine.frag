#version 330 core
// Bloom, step 3: puts the scene on the screen, with the blurred light added.

uniform sampler2D source;
uniform sampler2D light;
uniform float strength;

noperspective in vec2 uv;
out vec4 color;

void main() {
    vec3 scene = texelFetch(source, ivec2(uv * vec2(textureSize(source, 0))), 0).rgb;
    vec3 glow = min(texture(light, uv).rgb * strength * 1.2, 1.0);
    // Less is added where the scene is already bright, so a hull keeps its detail.
    color = vec4(scene + glow * (1.0 - scene), 1.0);
}
