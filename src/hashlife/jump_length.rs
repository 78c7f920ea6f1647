//! How long a jump may be.
//!
//! Jumps start short and double, so that a long run shows progress from the start. One that meets a limit is halved.

/// As many generations as the kernel does at once. Shorter jumps are no cheaper.
const FIRST_JUMP: u64 = 8;

/// Once a jump has fallen short, this many must land for their length to double.
const CAUTION: u64 = 16;

pub struct JumpLength {
    generations: u64,
    is_cautious: bool,
    /// The garbage collections in this jump, and in the last one that landed.
    collections: u64,
    last_collections: u64,
}

impl Default for JumpLength {
    fn default() -> Self {
        Self { generations: FIRST_JUMP, is_cautious: false, collections: 0, last_collections: 0 }
    }
}

impl JumpLength {
    pub fn longest_jump(&self) -> u64 {
        1 << self.generations.ilog2()
    }

    pub fn landed(&mut self, jump: u64) {
        self.generations =
            self.generations.saturating_add(if self.is_cautious { jump.div_ceil(CAUTION) } else { jump });
        self.last_collections = std::mem::take(&mut self.collections);
    }

    pub fn fell_short(&mut self, jump: u64) {
        (self.generations, self.is_cautious, self.collections) = (jump.div_ceil(2), true, 0);
    }

    /// Returns how many this jump has had.
    pub fn count_collection(&mut self) -> u64 {
        self.collections += 1;
        self.collections
    }

    /// A jump too long for its memory forgets results before its neighbouring parts can use them, and its cost then
    /// multiplies at every level. The sign is that it takes far more collections than the jump before.
    pub fn is_thrashing(&self, jump: u64) -> bool {
        jump > FIRST_JUMP && self.collections > 4 * self.last_collections + 8
    }
}
