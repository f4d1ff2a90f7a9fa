// The host's own quad.frag, which no project can change.

uniform sampler2D atlas;

noperspective in vec4 place;
flat in vec4 tint;
flat in vec3 shape;

out vec4 color;

void main() {
    vec4 picture = texture(atlas, place.xy);
    vec2 inside = clamp(shape.xy - abs(place.zw), 0.0, 1.0);
    color = (picture * tint + vec4(vec3(picture.a * shape.z), 0.0)) * inside.x * inside.y;
}
