#version 330 core
// Colours one pixel of a sprite, rectangle or letter. Colours are premultiplied by alpha.

uniform sampler2D atlas;

noperspective in vec4 place;
flat in vec4 tint;
flat in vec3 shape;

out vec4 color;

void main() {
    vec4 picture = texture(atlas, place.xy);
    vec2 inside = clamp(shape.xy - abs(place.zw), 0.0, 1.0);
    color = picture * tint;
    color.rgb += picture.a * shape.z;
    color *= inside.x * inside.y;
}
