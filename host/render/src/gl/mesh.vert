// Passes on a vertex that the host has placed, with the outputs of quad.vert and two more.

uniform vec2 field_size;
uniform vec2 pixel_size;
uniform vec2 texel_size;

layout(location = 0) in vec2 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_place;
layout(location = 3) in vec4 in_tint;
layout(location = 4) in vec3 in_shape;
layout(location = 5) in vec4 in_frame;

noperspective out vec4 place;
flat out vec4 tint;
flat out vec3 shape;
out vec2 uv;
flat out vec4 frame;

void main() {
    gl_Position = vec4(in_position * pixel_size / field_size * 2.0 - 1.0, 0.0, 1.0);
    place = vec4(in_place.xy * texel_size, in_place.zw);
    tint = in_tint;
    shape = in_shape;
    uv = in_uv;
    frame = vec4(in_frame.x, in_frame.y + in_frame.w, in_frame.z, -in_frame.w) * texel_size.xyxy;
}
