//! Every distinct square of cells, held once, within a limit on memory.

use super::index::{Index, mix};
use super::leaf::{self, Plane};
use crate::engine::memory;

/// A node or a leaf. Ids change when garbage is collected.
pub type Id = u32;

/// The empty square, at every level.
pub const EMPTY: Id = 0;
/// A result that has not been worked out.
pub const UNKNOWN: Id = Id::MAX;
/// Set in the id of every leaf but the empty one.
const LEAF: Id = 1 << 31;
/// Keeps ids clear of `LEAF` and `UNKNOWN`.
const MOST_ENTRIES: usize = LEAF as usize - 1;

/// Leaves are numbered from 0, with no gaps.
pub fn leaf_number(leaf: Id) -> usize {
    (leaf & !LEAF) as usize
}

/// A square of 32×32 cells or more.
#[derive(Clone, Copy)]
pub struct Node {
    /// North-west, north-east, south-west, south-east.
    pub children: [Id; 4],
    /// The middle half, after as many generations as a quarter of the side.
    pub result: Id,
    /// The middle half after fewer generations.
    pub partial_result: Id,
    /// Stands for the number of generations in `partial_result`.
    pub partial_tag: u32,
    /// Exact below 2^24. It is 0 until asked for.
    population: f32,
}

impl Node {
    fn new(children: [Id; 4]) -> Self {
        Self { children, result: UNKNOWN, partial_result: UNKNOWN, partial_tag: 0, population: 0.0 }
    }
}

/// The store has reached its limit.
#[derive(Debug)]
pub struct Full;

/// What a collection keeps, besides the roots and their descendants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// The results of every node that is kept, and the room that was in use.
    Results,
    Nothing,
}

pub struct Store {
    nodes: Arena<Node>,
    leaves: Arena<Plane>,
    /// The most bytes that the tables may take.
    pub limit: u64,
    pub collections: u64,
}

impl Store {
    pub fn new(planes: usize, limit: u64) -> Self {
        Self {
            nodes: Arena::new(Node { result: EMPTY, ..Node::new([EMPTY; 4]) }, 1),
            leaves: Arena::new(leaf::BLANK, planes),
            limit,
            collections: 0,
        }
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes.items[id as usize]
    }

    #[inline(always)]
    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes.items[id as usize]
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> [Id; 4] {
        self.node(id).children
    }

    #[inline(always)]
    pub fn planes(&self, leaf: Id) -> &[Plane] {
        self.leaves.entry(leaf & !LEAF)
    }

    pub fn plane_count(&self) -> usize {
        self.leaves.width
    }

    #[inline(always)]
    pub fn join(&mut self, children: [Id; 4]) -> Result<Id, Full> {
        if children == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        let hash = hash_children(children);
        match self.nodes.index.find(hash, |id| self.children(id) == children) {
            Some(id) => Ok(id),
            None => self.nodes.add(&[Node::new(children)], hash, self.limit.saturating_sub(self.leaves.bytes())),
        }
    }

    /// Gets ready for a join.
    #[inline(always)]
    pub fn prefetch(&self, children: [Id; 4]) {
        self.nodes.index.prefetch(hash_children(children));
    }

    /// Joins several nodes. Nearly all of the engine's time goes on waiting for memory, so every first guess is
    /// fetched before any is judged, and the waits overlap.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, all: [[Id; 4]; N]) -> Result<[Id; N], Full> {
        let (mut ids, mut wrong) = ([EMPTY; N], 0_u32);
        let mut hashes = [0; N];
        for at in 0..N {
            hashes[at] = hash_children(all[at]);
            self.nodes.index.prefetch(hashes[at]);
        }
        for at in 0..N {
            ids[at] = self.nodes.index.guess(hashes[at]);
        }
        for at in 0..N {
            wrong |= u32::from(self.children(ids[at]) != all[at]) << at;
        }
        while wrong != 0 {
            let at = wrong.trailing_zeros() as usize;
            ids[at] = self.join(all[at])?;
            wrong &= wrong - 1;
        }
        Ok(ids)
    }

    #[inline(always)]
    pub fn leaf(&mut self, planes: &[Plane]) -> Result<Id, Full> {
        if planes.iter().all(|plane| *plane == leaf::BLANK) {
            return Ok(EMPTY);
        }
        let hash = Plane::hash(planes);
        let found = self.leaves.index.find(hash, |id| self.leaves.entry(id).iter().zip(planes).all(|(a, b)| a == b));
        match found {
            Some(id) => Ok(id | LEAF),
            None => Ok(self.leaves.add(planes, hash, self.limit.saturating_sub(self.nodes.bytes()))? | LEAF),
        }
    }

    /// The square at the middle of four that lie side by side, and of their size.
    #[inline(always)]
    pub fn middle(&mut self, quadrants: [Id; 4]) -> Result<Id, Full> {
        if quadrants.iter().all(|id| id & LEAF == 0) {
            return self.join(std::array::from_fn(|quadrant| self.children(quadrants[quadrant])[3 - quadrant]));
        }
        let (mut planes, count) = ([leaf::BLANK; 8], self.plane_count());
        for (bit, plane) in planes[..count].iter_mut().enumerate() {
            *plane = leaf::middle(&leaf::spread(quadrants.map(|id| &self.planes(id)[bit])));
        }
        self.leaf(&planes[..count])
    }

    /// The number of cells that are not in state 0. Exact below 2^24.
    pub fn rough_population(&mut self, id: Id) -> f32 {
        if id == EMPTY || id & LEAF != 0 {
            return leaf::population(self.planes(id)) as f32;
        }
        if self.node(id).population == 0.0 {
            self.node_mut(id).population = self.children(id).map(|child| self.rough_population(child)).iter().sum();
        }
        self.node(id).population
    }

    pub fn is_empty(&self) -> bool {
        self.leaves.len == 1
    }

    pub fn bytes(&self) -> u64 {
        self.nodes.bytes() + self.leaves.bytes()
    }

    /// The bytes that hold something.
    pub fn bytes_in_use(&self) -> u64 {
        self.nodes.len as u64 * self.nodes.entry_bytes() + self.leaves.len as u64 * self.leaves.entry_bytes()
    }

    /// Drops what `roots` do not lead to, closes the gaps, and gives `roots` their new ids.
    pub fn collect(&mut self, roots: &mut [Id], keep: Keep) {
        self.collections += 1;
        let mut kept = [LiveSet::new(self.nodes.len), LiveSet::new(self.leaves.len)];
        for &root in roots.iter() {
            self.mark(root, keep, &mut kept);
        }
        kept.iter_mut().for_each(LiveSet::count);
        let renamed = |id: Id| kept[(id >> 31) as usize].rank(id & !LEAF).map_or(UNKNOWN, |rank| rank | id & LEAF);
        roots.iter_mut().for_each(|root| *root = renamed(*root));
        self.leaves.compact(&kept[1], keep, |_| ());
        self.nodes.compact(&kept[0], keep, |entry| {
            let node = &mut entry[0];
            node.children = node.children.map(renamed);
            (node.result, node.partial_result) = (renamed(node.result), renamed(node.partial_result));
        });
    }

    pub fn forget_partial_results(&mut self) {
        self.nodes.items.iter_mut().for_each(|node| node.partial_result = UNKNOWN);
    }

    fn mark(&self, id: Id, keep: Keep, kept: &mut [LiveSet; 2]) {
        if id == UNKNOWN || !kept[(id >> 31) as usize].insert(id & !LEAF) || id & LEAF != 0 {
            return;
        }
        let node = self.node(id);
        node.children.into_iter().for_each(|child| self.mark(child, keep, kept));
        if keep == Keep::Results {
            self.mark(node.result, keep, kept);
        }
    }
}

#[inline(always)]
fn hash_children(children: [Id; 4]) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(children);
    mix(north, south)
}

/// What an [`Arena`] holds.
trait Item: Copy {
    fn hash(entry: &[Self]) -> u64;
}

impl Item for Node {
    #[inline(always)]
    fn hash(entry: &[Self]) -> u64 {
        hash_children(entry[0].children)
    }
}

impl Item for Plane {
    #[inline(always)]
    fn hash(planes: &[Self]) -> u64 {
        planes.iter().fold(0, |hash, &plane| {
            let [a, b, c, d]: [u64; 4] = bytemuck::cast(plane);
            mix(mix(a, b) ^ hash, mix(c, d))
        })
    }
}

/// Entries of `width` items each, in the order they came. Entry 0 is the empty square, and is not in the index.
struct Arena<T> {
    items: Vec<T>,
    width: usize,
    len: usize,
    capacity: usize,
    index: Index,
}

impl<T: Item> Arena<T> {
    fn new(empty: T, width: usize) -> Self {
        Self { items: vec![empty; width], width, len: 1, capacity: 1, index: Index::new() }
    }

    fn entry_bytes(&self) -> u64 {
        (self.width * size_of::<T>() + Index::BYTES_PER_ENTRY) as u64
    }

    fn bytes(&self) -> u64 {
        self.capacity as u64 * self.entry_bytes()
    }

    #[inline(always)]
    fn entry(&self, id: Id) -> &[T] {
        &self.items[id as usize * self.width..][..self.width]
    }

    #[inline(always)]
    fn add(&mut self, entry: &[T], hash: u64, limit: u64) -> Result<Id, Full> {
        if self.len == self.capacity {
            self.grow(limit).ok_or(Full)?;
        }
        let id = self.len as Id;
        self.len += 1;
        self.items.extend_from_slice(entry);
        self.index.insert(hash, id);
        Ok(id)
    }

    /// Takes at most half of the room that is left, so that the other table can grow too.
    #[cold]
    fn grow(&mut self, limit: u64) -> Option<()> {
        let affordable = limit.saturating_sub(self.bytes()) / 2 / self.entry_bytes();
        let extra = affordable.min(self.capacity.max(64).min(MOST_ENTRIES - self.capacity) as u64) as usize;
        if extra <= self.capacity / 16 {
            return None;
        }
        self.items.try_reserve_exact(extra * self.width).ok()?;
        memory::ask_for_huge_pages(&self.items);
        self.index.enlarge(self.capacity + extra)?;
        self.fill_index();
        self.capacity += extra;
        Some(())
    }

    fn fill_index(&mut self) {
        // Each bucket is asked for this many entries before it is needed.
        const AHEAD: usize = 32;
        let mut hashes = [0; AHEAD];
        for id in 1..self.len + AHEAD {
            if id > AHEAD {
                self.index.insert(hashes[id % AHEAD], (id - AHEAD) as Id);
            }
            if id < self.len {
                hashes[id % AHEAD] = T::hash(self.entry(id as Id));
                self.index.prefetch(hashes[id % AHEAD]);
            }
        }
    }

    /// `moved` may change the entry.
    fn compact(&mut self, kept: &LiveSet, keep: Keep, mut moved: impl FnMut(&mut [T])) {
        self.capacity = if keep == Keep::Results { self.len } else { kept.total };
        self.len = kept.total;
        self.index.clear(self.capacity);
        for (new, old) in kept.iter().enumerate().skip(1) {
            self.items.copy_within(old * self.width..(old + 1) * self.width, new * self.width);
            moved(&mut self.items[new * self.width..][..self.width]);
        }
        self.items.truncate(self.len * self.width);
        self.items.shrink_to(self.capacity * self.width);
        self.fill_index();
    }
}

/// A set of a table's entries, which always has entry 0.
struct LiveSet {
    /// Each word of bits, with the number of bits set in the words before it.
    words: Vec<(u32, u32)>,
    total: usize,
}

impl LiveSet {
    fn new(entries: usize) -> Self {
        let mut set = Self { words: vec![(0, 0); entries.div_ceil(32)], total: 0 };
        set.insert(EMPTY);
        set
    }

    /// Whether the entry is new to the set.
    fn insert(&mut self, entry: u32) -> bool {
        let (word, bit) = (&mut self.words[entry as usize / 32].0, 1 << (entry % 32));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    fn count(&mut self) {
        for (word, before) in &mut self.words {
            *before = self.total as u32;
            self.total += word.count_ones() as usize;
        }
    }

    /// How many entries of the set come before this one, if it is in the set.
    fn rank(&self, entry: u32) -> Option<u32> {
        let (&(word, before), bit) = (self.words.get(entry as usize / 32)?, 1 << (entry % 32));
        (word & bit != 0).then(|| before + (word & (bit - 1)).count_ones())
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        let occupied = self.words.iter().enumerate().filter(|(_, (word, _))| *word != 0);
        occupied.flat_map(|(index, &(word, _))| {
            (0..32).filter(move |bit| word >> bit & 1 == 1).map(move |bit| index * 32 + bit)
        })
    }
}
