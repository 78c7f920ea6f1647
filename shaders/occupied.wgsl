// The cells of a texel of `source` that are in any state but 0.
fn occupied(texel: vec2i) -> vec4u {
    var cells = textureLoad(source, texel, 0);
    if PLANES > 1 {
        for (var plane = 1; plane < PLANES; plane++) {
            cells |= textureLoad(source, texel + vec2i(plane, 0), 0);
        }
    }
    return cells;
}
