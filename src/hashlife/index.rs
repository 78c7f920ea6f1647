//! A hash index from content to id, for a store that holds the content itself.

use crate::engine::memory;

const SLOTS: usize = 6;
/// The mean number of entries in a bucket of a full index. About one in sixty then spills into the next.
const LOAD: usize = 3;

/// Open addressing over buckets, each of which is searched with no branch.
pub struct Index {
    buckets: Vec<Bucket>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket {
    /// A byte of each entry's hash, so that a wrong candidate is rarely fetched. The top byte counts the entries.
    tags: u64,
    /// Free while 0.
    ids: [u32; SLOTS],
}

impl Bucket {
    #[inline(always)]
    fn len(&self) -> usize {
        (self.tags >> 56) as usize
    }

    /// The top bit of each byte whose tag matches, and maybe of some later bytes.
    #[inline(always)]
    fn candidates(&self, hash: u64) -> u64 {
        const ONES: u64 = 0x0101_0101_0101;
        let differences = self.tags ^ (u64::from(hash as u8) * ONES);
        differences.wrapping_sub(ONES) & !differences & (ONES << 7)
    }

    /// The id of the first candidate. With none it is 0.
    #[inline(always)]
    fn first(&self, candidates: u64) -> u32 {
        let slot = (candidates.trailing_zeros() as usize / 8).min(SLOTS - 1);
        std::hint::select_unpredictable(candidates != 0, self.ids[slot], 0)
    }
}

impl Index {
    pub const BYTES_PER_ENTRY: usize = size_of::<Bucket>().div_ceil(LOAD);

    pub fn new() -> Self {
        Self { buckets: vec![Bucket::default()] }
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, matches: impl Fn(u32) -> bool) -> Option<u32> {
        let mut position = self.home(hash);
        loop {
            let bucket = &self.buckets[position];
            let mut candidates = bucket.candidates(hash);
            while candidates != 0 {
                let id = bucket.first(candidates);
                if id != 0 && matches(id) {
                    return Some(id);
                }
                candidates &= candidates - 1;
            }
            if bucket.len() < SLOTS {
                return None;
            }
            position = self.after(position);
        }
    }

    /// Starts to fetch the memory that a search will need.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        memory::prefetch(self.buckets.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The first id that a search would try, or else 0.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let bucket = &self.buckets[self.home(hash)];
        bucket.first(bucket.candidates(hash))
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u64, id: u32) {
        let mut position = self.home(hash);
        while self.buckets[position].len() >= SLOTS {
            position = self.after(position);
        }
        let bucket = &mut self.buckets[position];
        let slot = bucket.len();
        bucket.ids[slot] = id;
        bucket.tags += (1 << 56) + (u64::from(hash as u8) << (8 * slot));
    }

    /// Forgets every entry and makes room for `capacity`, unless the system has no memory for them.
    pub fn enlarge(&mut self, capacity: usize) -> Option<()> {
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(buckets_for(capacity)).ok()?;
        memory::ask_for_huge_pages(&buckets);
        self.buckets = buckets;
        self.clear(capacity);
        Some(())
    }

    /// Forgets every entry, and keeps room for `capacity`, which is no more than it had.
    pub fn clear(&mut self, capacity: usize) {
        self.buckets.clear();
        self.buckets.resize(buckets_for(capacity), Bucket::default());
        self.buckets.shrink_to_fit();
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, position: usize) -> usize {
        if position + 1 == self.buckets.len() { 0 } else { position + 1 }
    }
}

fn buckets_for(capacity: usize) -> usize {
    capacity / LOAD + 1
}

/// Mixes two words by folding their 128-bit product.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}
