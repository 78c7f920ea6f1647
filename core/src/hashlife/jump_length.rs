//! How long a jump may be.
//!
//! Jumps start short and double, so that a long run shows progress from the start. One that meets a limit is halved.
//! Even the shortest visits every distinct node, so while that is most of their cost they grow faster.

/// As many generations as the kernel does at once. Shorter jumps are no cheaper.
const FIRST_JUMP: u64 = 8;

/// Once a jump has fallen short, this many must land for their length to double.
const CAUTION: u64 = 16;

/// With fewer results to a jump, one jump more or less does not matter.
const MANY_RESULTS: u64 = 20_000;

pub struct JumpLength {
    generations: u64,
    is_cautious: bool,
    /// The garbage collections in this jump, and in the last one that landed.
    collections: u64,
    last_collections: u64,
    /// Likewise, the results that were worked out.
    results: u64,
    last_results: u64,
}

impl Default for JumpLength {
    fn default() -> Self {
        Self {
            generations: FIRST_JUMP,
            is_cautious: false,
            collections: 0,
            last_collections: 0,
            results: 0,
            last_results: 0,
        }
    }
}

impl JumpLength {
    /// A little more than is due is better than one more jump.
    pub fn next_jump(&self, wanted: u64) -> u64 {
        let due = 1 << self.generations.ilog2();
        if !self.is_cautious && self.last_results >= MANY_RESULTS && wanted / 2 < due { wanted } else { due }
    }

    pub fn worked(&mut self, results: u64) {
        self.results += results;
    }

    pub fn landed(&mut self, jump: u64) {
        let is_flat = self.results >= MANY_RESULTS && self.results < self.last_results / 2 * 3;
        let growth = match () {
            () if self.is_cautious => jump.div_ceil(CAUTION),
            () if is_flat => jump.saturating_mul(7),
            () => jump,
        };
        self.generations = self.generations.saturating_add(growth);
        self.last_results = std::mem::take(&mut self.results);
        self.last_collections = std::mem::take(&mut self.collections);
    }

    pub fn fell_short(&mut self, jump: u64) {
        (self.generations, self.is_cautious, self.collections) = (jump.div_ceil(2), true, 0);
    }

    pub fn count_collection(&mut self) {
        self.collections += 1;
    }

    /// How many results have been worked out in this jump.
    pub fn results(&self) -> u64 {
        self.results
    }

    /// How many times garbage has been collected in this jump.
    pub fn collections(&self) -> u64 {
        self.collections
    }

    /// A jump too long for its memory forgets results before its neighbouring parts can use them, and its cost then
    /// multiplies at every level. The sign is that it takes far more collections than the jump before.
    pub fn is_thrashing(&self, jump: u64) -> bool {
        jump > FIRST_JUMP && self.collections > 4 * self.last_collections + 8
    }
}
