//! A table that holds each distinct entry once, and that any number of threads add to with no lock.
//!
//! A thread writes a new entry in a place that is its alone, and then publishes it by swapping its id into the first
//! free slot of the index. Slots are never emptied while threads share the table, so two threads with the same key meet
//! at the same slot, and the loser takes the winner's id. Nothing moves: all else needs the table to itself.
//!
//! `table_model.rs` compiles this file again with loom's atomics.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::atomics::{AtomicU32, AtomicU64, AtomicUsize, Packed, Zeroed, prefetch};

/// An entry is one or more of these. It is free while all are 0, which no key is. Entry 0 is never given out.
pub type Quad = Packed<AtomicU64, 4>;
type Bucket = Packed<AtomicU32, SLOTS>;

const SLOTS: usize = 8;
/// The mean number of entries in a bucket of a full table. About one in fifty then spills into the next.
const LOAD: usize = 4;
/// Entries lie in segments of up to 16 MiB, so that growing copies next to nothing.
const SEGMENT_LOG2: u32 = 19;

pub trait Key {
    fn is_in(&self, entry: &[Quad]) -> bool;
    fn write(&self, entry: &[Quad]);
}

/// Places that one thread may put new entries in.
#[derive(Default)]
pub struct Cursor(Range<usize>);

pub struct Table {
    segments: Vec<Zeroed<Quad>>,
    /// Quads in an entry.
    pub width: usize,
    segment_log2: u32,
    capacity: usize,
    /// No place from here on had been used when the cursors last started again.
    untouched: usize,
    /// A slot holds an id in the bits of `id_mask`, and above them some bits of the hash. It is free while 0.
    buckets: Zeroed<Bucket>,
    id_mask: u32,
    /// The first place that no cursor has had. It is written often, so it has a cache line to itself.
    next: Box<Alone<AtomicUsize>>,
}

#[repr(align(128))]
struct Alone<T>(T);

impl Table {
    pub fn new(width: usize, capacity: usize) -> Option<Self> {
        let segment_log2 = SEGMENT_LOG2 - width.next_power_of_two().ilog2();
        let (segments, buckets, next) = (Vec::new(), Zeroed::new(1)?, Box::new(Alone(AtomicUsize::new(1))));
        let mut table = Self { segments, width, segment_log2, capacity: 1, untouched: 1, buckets, id_mask: 0, next };
        table.grow(capacity).map(|()| table)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// No entry lies at or past this.
    pub fn end(&self) -> usize {
        self.next.0.load(Relaxed).min(self.capacity).max(self.untouched)
    }

    pub fn entry_bytes(&self) -> u64 {
        (self.width * 32 + SLOTS * 4 / LOAD) as u64
    }

    #[inline(always)]
    pub fn entry(&self, id: u32) -> &[Quad] {
        let (segment, place) = (id as usize >> self.segment_log2, id as usize & ((1 << self.segment_log2) - 1));
        &self.segments[segment][place * self.width..][..self.width]
    }

    /// The same, more quickly, where the width is 1.
    #[inline(always)]
    pub fn quad(&self, id: u32) -> &Quad {
        &self.segments[id as usize >> SEGMENT_LOG2][id as usize & ((1 << SEGMENT_LOG2) - 1)]
    }

    #[inline(always)]
    pub fn is_free(&self, id: u32) -> bool {
        id == 0 || self.entry(id).iter().flat_map(|quad| &quad.0).all(|word| word.load(Relaxed) == 0)
    }

    pub fn free(&self, id: u32) {
        self.entry(id).iter().flat_map(|quad| &quad.0).for_each(|word| word.store(0, Relaxed));
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.id_mask | 1 << 31
    }

    /// Starts to fetch the memory that a search will need.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.buckets.as_ptr().wrapping_add(self.home(hash)));
    }

    /// An entry that is very likely the one with this hash, if there is one; or else 0. It takes no branch.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let (slots, tag) = (&self.buckets[self.home(hash)].0, self.tag(hash));
        // On ARM a fence would wait for every load in flight, and so undo the overlap that guessing is for.
        let id = |slot: usize| slots[slot].load(Acquire) ^ tag;
        let lesser = |a: u32, b: u32| select_unpredictable(a < b, a, b);
        let of_four = |first: usize| lesser(lesser(id(first), id(first + 1)), lesser(id(first + 2), id(first + 3)));
        let least = lesser(of_four(0), of_four(4));
        select_unpredictable(least <= self.id_mask, least, 0)
    }

    /// The key's entry, which is added if it is new. None if there is no room for that.
    #[inline(always)]
    pub fn intern(&self, key: &(impl Key + ?Sized), hash: u64, cursor: &mut Cursor) -> Option<u32> {
        let (mut bucket, tag, mut own) = (self.home(hash), self.tag(hash), 0);
        loop {
            for slot in &self.buckets[bucket].0 {
                let mut held = slot.load(Acquire);
                if held == 0 {
                    if own == 0 {
                        own = self.free_place(cursor)?;
                        key.write(self.entry(own));
                    }
                    match slot.compare_exchange(0, tag | own, Release, Acquire) {
                        Ok(_) => return Some(own),
                        Err(other) => held = other,
                    }
                }
                if held ^ tag <= self.id_mask && key.is_in(self.entry(held ^ tag)) {
                    if own != 0 {
                        self.free(own);
                        cursor.0.start = own as usize;
                    }
                    return Some(held ^ tag);
                }
            }
            bucket = if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 };
        }
    }

    #[inline(always)]
    fn free_place(&self, cursor: &mut Cursor) -> Option<u32> {
        loop {
            match cursor.0.next() {
                Some(place) if place >= self.untouched || self.is_free(place as u32) => return Some(place as u32),
                Some(_) => {}
                None => {
                    let length = (self.capacity / 256).clamp(1, 1024);
                    let start = Some(self.next.0.fetch_add(length, Relaxed)).filter(|&start| start < self.capacity)?;
                    cursor.0 = start..self.capacity.min(start + length);
                }
            }
        }
    }

    /// Puts an entry in an index that lacks it.
    #[inline(always)]
    pub fn index(&self, id: u32, hash: u64) {
        let (mut bucket, value) = (self.home(hash), self.tag(hash) | id);
        let is_taken_now =
            |slot: &AtomicU32| slot.load(Relaxed) == 0 && slot.compare_exchange(0, value, Relaxed, Relaxed).is_ok();
        while !self.buckets[bucket].0.iter().any(is_taken_now) {
            bucket = if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 };
        }
    }

    /// Empties the part of the index that is in proportion to a range of places.
    pub fn clear_index(&self, places: Range<usize>) {
        let bucket = |place: usize| if place >= self.capacity { self.buckets.len() } else { place / LOAD };
        let slots = self.buckets[bucket(places.start)..bucket(places.end)].iter().flat_map(|bucket| &bucket.0);
        slots.for_each(|slot| slot.store(0, Relaxed));
    }

    /// Has cursors look for free places from the start. The old ones must be dropped.
    pub fn start_again(&mut self) {
        self.untouched = self.end();
        self.next.0.store(1, Relaxed);
    }

    /// Leaves the index empty. None, with nothing changed, if the system has no memory for it.
    pub fn grow(&mut self, capacity: usize) -> Option<()> {
        let (buckets, whole) = (Zeroed::new(capacity / LOAD + 1)?, self.width << self.segment_log2);
        if self.segments.first().is_none_or(|first| first.len() < whole) {
            let first: Zeroed<Quad> = Zeroed::new(whole.min(capacity * self.width))?;
            let old = self.segments.iter().flat_map(|old| old.iter()).flat_map(|quad| &quad.0);
            old.zip(first.iter().flat_map(|quad| &quad.0)).for_each(|(old, new)| new.store(old.load(Relaxed), Relaxed));
            self.segments = vec![first];
        }
        while self.segments.len() << self.segment_log2 < capacity {
            self.segments.push(Zeroed::new(whole)?);
        }
        self.next.0.store(self.next.0.load(Relaxed).min(self.capacity), Relaxed);
        (self.capacity, self.buckets, self.id_mask) = (capacity, buckets, capacity.next_power_of_two() as u32 - 1);
        Some(())
    }
}
