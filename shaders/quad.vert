#version 330 core
// Places one corner of a sprite, rectangle or letter.

// Two texels for each quad, as `Record` in host/render/src/batch lays them out.
uniform highp usampler2D records;
uniform vec2 field_size;  // in field units
uniform vec2 pixel_size;  // of one screen pixel, in field units
uniform vec2 texel_size;  // of one atlas texel, in texture coordinates

// xy: the place in the atlas; zw: pixels from the quad's centre.
noperspective out vec4 place;
// Premultiplied. A glowing quad has no alpha, so it only adds light.
flat out vec4 tint;
// xy: pixels from the centre to where the quad has faded out; z: its flash.
flat out vec3 shape;

vec2 halves(uint bits) {
    return vec2(bits & 0xffffu, bits >> 16);
}

vec4 bytes(uint bits) {
    return vec4((uvec4(bits) >> uvec4(0, 8, 16, 24)) & 0xffu) / 255.0;
}

void main() {
    int quad = gl_VertexID >> 2;
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    ivec2 texel = ivec2((quad & 1023) * 2, quad >> 10);
    vec4 box = uintBitsToFloat(texelFetch(records, texel, 0));
    uvec4 look = texelFetch(records, texel + ivec2(1, 0), 0);

    // A plain rectangle has no picture to soften its edge, so it grows by a pixel and fades out.
    bool plain = look.w == 0u;
    vec2 size = plain ? abs(box.zw) + pixel_size : box.zw;
    vec2 offset = (corner - 0.5) * size;
    float angle = halves(look.x).x * (6.2831853 / 65536.0);
    vec2 position = box.xy + mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * offset;
    gl_Position = vec4(position / field_size * 2.0 - 1.0, 0.0, 1.0);

    vec4 color = bytes(look.y);
    if (plain) {
        // Thinner than a pixel means fainter, down to nothing.
        vec2 pixels = abs(box.zw) / pixel_size;
        vec2 share = min(pixels / min(pixels * 0.5 + 0.5, 1.0), 1.0);
        color.a *= share.x * share.y;
    }
    float glow = bytes(look.x).z;
    float flash = bytes(look.x).w;
    tint = vec4(color.rgb * (1.0 - flash), 1.0 - glow) * color.a;
    shape = vec3(plain ? size * 0.5 / pixel_size : vec2(1.0), flash * color.a);
    place.xy = (halves(look.z) + halves(look.w) * vec2(corner.x, 1.0 - corner.y)) * texel_size;
    place.zw = plain ? offset / pixel_size : vec2(0.0);
}
