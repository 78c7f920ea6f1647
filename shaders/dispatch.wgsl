// The arguments of a slice's indirect dispatch, then how many strips it steps. schedule.wgsl fills it in,
// and step.wgsl reads it. Each says what a Counter is.
struct Dispatch {
    workgroups: Counter,
    height: u32,
    depth: u32,
    strips: Counter,
    tall_strips: Counter,
    short_strips: Counter,
}
