//! A hash index from content to id, for a store that holds the content itself.

use crate::engine::huge_pages;

/// Open addressing with linear probing. A slot keeps the hash, so a wrong candidate is rarely fetched, and
/// hashes map to slots in order, so resizing walks both tables from end to end.
pub struct Index {
    slots: Vec<Slot>,
}

/// Free while `id` is 0.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    id: u32,
}

impl Index {
    /// Three slots for every two entries.
    pub const BYTES_PER_ENTRY: usize = size_of::<Slot>() * 3 / 2;

    pub fn new() -> Self {
        Self { slots: vec![Slot::default(); 2] }
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(u32) -> bool) -> Option<u32> {
        let mut position = self.home(hash);
        loop {
            let slot = self.slots[position];
            if slot.id == 0 {
                return None;
            }
            if slot.hash == hash && matches(slot.id) {
                return Some(slot.id);
            }
            position = self.after(position);
        }
    }

    /// The id in the first slot that a search would look at, if its hash matches, or else 0.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> u32 {
        let slot = self.slots[self.home(hash)];
        std::hint::select_unpredictable(slot.hash == hash, slot.id, 0)
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u32, id: u32) {
        let mut position = self.home(hash);
        while self.slots[position].id != 0 {
            position = self.after(position);
        }
        self.slots[position] = Slot { hash, id };
    }

    /// Makes room for `capacity` entries, unless the system has no memory for them.
    pub fn grow(&mut self, capacity: usize) -> Option<()> {
        let mut slots = Vec::new();
        slots.try_reserve_exact(slots_for(capacity)).ok()?;
        huge_pages::advise(&slots);
        slots.resize(slots_for(capacity), Slot::default());
        for slot in std::mem::replace(&mut self.slots, slots) {
            if slot.id != 0 {
                self.insert(slot.hash, slot.id);
            }
        }
        Some(())
    }

    /// Forgets every entry, and keeps room for `capacity`, which is no more than it had.
    pub fn clear(&mut self, capacity: usize) {
        self.slots.clear();
        self.slots.resize(slots_for(capacity), Slot::default());
        self.slots.shrink_to_fit();
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, position: usize) -> usize {
        if position + 1 == self.slots.len() { 0 } else { position + 1 }
    }
}

fn slots_for(capacity: usize) -> usize {
    capacity * 3 / 2 + 1
}

/// Mixes two words by folding their 128-bit product.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}
