// Draws a picture into the window with the camera's pan and zoom, then the grid lines and the grid's edge.
//
// All places are offsets from the camera, so 32-bit floats stay exact however far it is from the origin.

struct Presentation {
    // The grid's left, top, right and bottom, in pixels along its own axes from the view's centre.
    grid_sides: vec4f,
    background: vec4f,
    outside: vec4f,
    // Its alpha is how strongly the lines show.
    line: vec4f,
    edge: vec4f,
    // The view's centre: in the target, in the picture, and within the nearest square of ten cells.
    centre_pixel: vec2f,
    centre_texel: vec2f,
    centre_cell: vec2f,
    // A step down the view also moves along the rows, if they are sheared, and crosses them faster.
    down: vec2f,
    picture_size: vec2f,
    pixels_a_cell: f32,
    pixels_a_texel: f32,
    // Non-zero if something else is already drawn where the picture ends.
    has_backdrop: u32,
    // How far icons have taken the place of plain squares.
    icon_share: f32,
    // 1 if triangles point up where x + y is even.
    is_origin_up: u32,
}

@group(0) @binding(0) var<uniform> view: Presentation;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var blend: sampler;
// Sixteen to a row, by state.
@group(0) @binding(3) var icons: texture_2d<f32>;

fn along_axes(position: vec4f) -> vec2f {
    let pixel = position.xy - view.centre_pixel;
    return vec2f(pixel.x, 0.0) + pixel.y * view.down;
}

fn in_picture(texel: vec2f) -> bool {
    return all(texel >= vec2f(0.0)) && all(texel < view.picture_size);
}

// The average of the picture over one pixel: texels blend only where the pixel straddles them.
fn colour_at(texel: vec2f) -> vec4f {
    let border = round(texel);
    let blended = border + clamp((texel - border) * max(view.pixels_a_texel, 1.0), vec2f(-0.5), vec2f(0.5));
    let place = clamp(blended, vec2f(0.5), view.picture_size - 0.5) / vec2f(textureDimensions(picture));
    return select(view.background, textureSampleLevel(picture, blend, place, 0.0), in_picture(texel));
}

// The average over one pixel of the icon of the cell under it, whose state is the picture's alpha.
fn icon_at(texel: vec2f) -> vec4f {
    let state = u32(textureLoad(picture, vec2i(texel), 0).a * 255.0 + 0.5);
    let size = vec2f(textureDimensions(icons));
    let side = size.x / 16.0;
    let pixels_a_dot = view.pixels_a_texel / side;
    var sum = vec4f(0.0);
    for (var part = 0u; part < 4u; part++) {
        let place = (fract(texel) + (vec2f(vec2u(part % 2u, part / 2u)) - 0.5) * 0.5 / view.pixels_a_texel) * side;
        let sharp = round(place) + clamp((place - round(place)) * max(pixels_a_dot, 1.0), vec2f(-0.5), vec2f(0.5));
        let inside = clamp(sharp, vec2f(0.5), vec2f(side - 0.5));
        sum += textureSampleLevel(icons, blend, (vec2f(vec2u(state % 16u, state / 16u)) * side + inside) / size, 0.0);
    }
    return sum / 4.0;
}

// In pixels; negative inside the grid.
fn past_the_edge(pixels: vec2f) -> f32 {
    let past = max(view.grid_sides.xy - pixels, pixels - view.grid_sides.zw);
    return max(past.x, past.y);
}

fn framed(colour: vec4f, pixels: vec2f) -> vec4f {
    let distance = past_the_edge(pixels);
    let beyond = mix(view.edge, view.outside, saturate(distance - 1.0));
    return vec4f(mix(colour, beyond, saturate(distance + 0.5)).rgb, 1.0);
}

// How much of a pixel is covered by a line that is `distance` pixels away.
fn line_cover(distance: f32) -> f32 {
    return saturate(max(1.0, view.pixels_a_cell / 64.0 + 0.5) - distance) * view.line.a;
}

@fragment
fn squares(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixels = along_axes(position);
    let texel = view.centre_texel + pixels / view.pixels_a_texel;
    var colour = colour_at(texel);
    if ICONS && in_picture(texel) {
        colour = mix(colour, icon_at(texel), view.icon_share);
    }
    if LINES {
        // Half a pixel over, so that at a whole zoom a line is one pixel wide instead of two faint ones.
        let cell = view.centre_cell + (pixels - 0.5) / view.pixels_a_cell;
        let fine = abs(cell - round(cell)) * view.pixels_a_cell;
        let bold = abs(cell - round(cell / 10.0) * 10.0) * view.pixels_a_cell;
        colour = mix(colour, view.line, max(0.6 * line_cover(min(fine.x, fine.y)), line_cover(min(bold.x, bold.y))));
    }
    if view.has_backdrop != 0u && !in_picture(texel) {
        discard;
    }
    return framed(colour, pixels);
}

// Squared distance on the screen, in cell widths, of a step along the sheared axes.
fn apart(step: vec2f) -> f32 {
    return step.x * step.x - step.x * step.y + step.y * step.y;
}

@fragment
fn hexagons(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixels = along_axes(position);
    let texel = view.centre_texel + pixels / view.pixels_a_texel;
    // The three nearest centres form a triangle around the pixel.
    let first = floor(texel - 0.5) + 0.5;
    let inside = texel - first;
    let second = first + select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), inside.x > inside.y);
    let third = first + 1.0;
    let gaps = vec3f(apart(texel - first), apart(texel - second), apart(texel - third));
    let least = min(gaps.x, min(gaps.y, gaps.z));
    let next = gaps.x + gaps.y + gaps.z - least - max(gaps.x, max(gaps.y, gaps.z));
    // Half the difference of two squared distances is the distance to the border between the two hexagons.
    let shares = saturate((least - gaps) / 2.0 * view.pixels_a_texel * 2.0 + 1.0);
    let sum = colour_at(first) * shares.x + colour_at(second) * shares.y + colour_at(third) * shares.z;
    let border = 0.8 * line_cover((next - least) / 2.0 * view.pixels_a_texel);
    if view.has_backdrop != 0u && !in_picture(texel) {
        discard;
    }
    let nearest = select(select(third, second, gaps.y == least), first, gaps.x == least);
    let colour = mix(sum / (shares.x + shares.y + shares.z), view.line, border);
    // The grid's edge is the ring of hexagons just outside it.
    let past = past_the_edge((nearest - view.centre_texel) * view.pixels_a_texel);
    let beyond = mix(view.outside, view.edge, select(0.0, 0.5, past < view.pixels_a_texel));
    return vec4f(select(colour, beyond, past > 0.0).rgb, 1.0);
}

// A pixel lies in the triangle of its own column, or in the one beside that.
@fragment
fn triangles(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixels = along_axes(position);
    let texel = view.centre_texel + pixels / view.pixels_a_texel;
    let own = floor(texel) + 0.5;
    let inside = texel - own;
    let cell = vec2i(floor(own - view.centre_texel + view.centre_cell));
    let points_up = (u32(cell.x + cell.y) & 1u) != view.is_origin_up;
    let half_width = 0.5 + select(-inside.y, inside.y, points_up);
    let within_side = (half_width - abs(inside.x)) * view.pixels_a_texel * 0.866;
    let within_row = (0.5 - abs(inside.y)) * view.pixels_a_texel / view.down.y;
    let beside = own + vec2f(select(-1.0, 1.0, inside.x > 0.0), 0.0);
    let filled = mix(colour_at(beside), colour_at(own), saturate(within_side + 0.5));
    let colour = mix(filled, view.line, 0.8 * line_cover(min(abs(within_side), within_row)));
    if view.has_backdrop != 0u && !in_picture(texel) {
        discard;
    }
    // The grid's edge is the ring of triangles just outside it.
    let past = past_the_edge((select(beside, own, within_side > 0.0) - view.centre_texel) * view.pixels_a_texel);
    let beyond = mix(view.outside, view.edge, select(0.0, 0.5, past < view.pixels_a_texel));
    return vec4f(select(colour, beyond, past > 0.0).rgb, 1.0);
}
