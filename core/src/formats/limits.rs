//! The limits on what is read and written. Each is well above any real file.

/// The size of a file, on disk or inflated. A 32,768² soup takes 1.3 GB as macrocell.
pub const FILE_BYTES: u64 = 2 << 30;

/// Compressed data may always inflate to this size.
const ALWAYS_INFLATED_BYTES: u64 = 256 << 20;

/// Past that, it may grow this many times. Large real files grow less than 50 times; a bomb grows 1,000 times.
const INFLATION: u64 = 100;

/// Archives inside archives.
pub const NESTING: u32 = 4;

/// Text that is not UTF-8 has to be copied, and may treble.
pub const RECODED_BYTES: u64 = 512 << 20;

/// All the comments of one file.
pub const COMMENT_BYTES: u64 = 16 << 20;

/// How far into a text its pattern must start.
pub const PREAMBLE_BYTES: u64 = 2 * COMMENT_BYTES;

/// The memory that a pattern's cells may take. Only widely scattered cells get there from a file within the limit.
pub const CELL_BYTES: u64 = 2 << 30;

/// A picture of 16,384² pixels.
pub const PICTURE_PIXELS: u64 = 1 << 28;

/// Text for the clipboard.
pub const CLIPBOARD_BYTES: u64 = 128 << 20;

/// How much may be inflated from a file of this size, in all.
pub fn inflated_bytes(compressed: usize) -> u64 {
    (compressed as u64).saturating_mul(INFLATION).clamp(ALWAYS_INFLATED_BYTES, FILE_BYTES)
}
