// Counts the passes and copies that have really run. Metal reports those that failed as completed.

struct Receipts {
    count: u32,
    // A copy cannot add, so it sets this to 1.
    from_copies: u32,
}

@group(0) @binding(0) var<storage, read_write> receipts: Receipts;

@compute @workgroup_size(1)
fn count_receipt() {
    receipts = Receipts(receipts.count + receipts.from_copies + 1u, 0u);
}
