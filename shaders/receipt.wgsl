// Counts the submissions that have really run. Metal reports one that failed as completed.

@group(0) @binding(0) var<storage, read_write> submissions: u32;

@compute @workgroup_size(1)
fn count_submission() {
    submissions += 1u;
}
