//! Every distinct square of cells, held once, within a limit on memory. Threads share it through their own [`Cursors`].

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::leaf::{self, Plane};
use super::table::{Cursor, Key, Quad, Table};
use crate::engine::memory::prefetch;

/// A node or a leaf. Once garbage has been collected, it may stand for another.
pub type NodeId = u32;

/// The empty square, at every level.
pub const EMPTY: NodeId = 0;
/// Set in the id of every leaf but the empty one.
pub const LEAF: NodeId = 1 << 31;
/// In the place of a result, this and all above it say that there is none.
pub const NO_RESULT: NodeId = 0xffff_0000;
/// Nor is anything working on one.
pub const UNKNOWN: NodeId = NodeId::MAX;
const MOST_ENTRIES: usize = (NO_RESULT - LEAF) as usize;
const USED: u64 = 1 << 63;
const FIRST_CAPACITY: usize = 64;
/// Joins that wait for memory together.
const AT_ONCE: usize = 64;
/// The processor looks this many joins ahead by itself.
const UNAIDED: usize = 8;

/// The store has no room in this table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Full {
    Nodes,
    Leaves,
}

pub type Cursors = [Cursor; 2];

/// A square of 32×32 cells or more. Its words are:
///
/// - two for the children: north-west, north-east, south-west, south-east;
/// - the middle half after as many generations as a quarter of the side, the population, and a top bit that says
///   that this result has been of use since the last collection;
/// - the middle half after fewer generations, and a tag that stands for how many.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a [AtomicU64; 4]);

/// Which of a node's results is meant.
#[derive(Clone, Copy)]
pub enum Span {
    Full,
    Partial(u32),
}

impl Node<'_> {
    #[inline(always)]
    pub fn children(self) -> [NodeId; 4] {
        bytemuck::cast([self.0[0].load(Relaxed), self.0[1].load(Relaxed)])
    }

    #[inline(always)]
    pub fn result(self, span: Span) -> NodeId {
        match span {
            Span::Full => self.0[2].load(Acquire) as NodeId,
            Span::Partial(tag) => {
                let word = self.0[3].load(Acquire);
                // Only the empty square's word is 0.
                std::hint::select_unpredictable(word >> 32 == u64::from(tag) || word == 0, word as NodeId, UNKNOWN)
            }
        }
    }

    /// Whatever threads store here, they store the same result, so none needs to know of the others.
    #[inline(always)]
    pub fn set_result(self, span: Span, result: NodeId) {
        match span {
            Span::Full => self.0[2].store(result.into(), Release),
            Span::Partial(tag) => self.0[3].store(u64::from(tag) << 32 | u64::from(result), Release),
        }
    }

    #[inline(always)]
    pub fn note_use(self) {
        let word = self.0[2].load(Acquire);
        if word & USED == 0 && (word as NodeId) < NO_RESULT {
            self.0[2].store(word | USED, Release);
        }
    }

    pub fn was_used(self) -> bool {
        self.0[2].load(Relaxed) & USED != 0
    }

    /// Each of the two becomes what `change` makes of it.
    pub fn change_results(self, change: impl Fn(NodeId, bool) -> NodeId) {
        for (word, is_full) in self.0[2..].iter().zip([true, false]) {
            let old = word.load(Relaxed);
            word.store(old & !0xffff_ffff & !USED | u64::from(change(old as NodeId, is_full)), Relaxed);
        }
    }

    pub fn copy_results(self, from: Node) {
        (2..4).for_each(|word| self.0[word].store(from.0[word].load(Relaxed), Relaxed));
    }
}

impl Key for [NodeId; 4] {
    #[inline(always)]
    fn is_in(&self, entry: &[Quad]) -> bool {
        Node(&entry[0].0).children() == *self
    }

    #[inline(always)]
    fn write(&self, entry: &[Quad]) {
        let [north, south]: [u64; 2] = bytemuck::cast(*self);
        entry[0]
            .0
            .iter()
            .zip([north, south, UNKNOWN.into(), UNKNOWN.into()])
            .for_each(|(word, value)| word.store(value, Relaxed));
    }
}

impl Key for [Plane] {
    #[inline(always)]
    fn is_in(&self, entry: &[Quad]) -> bool {
        self.iter().zip(entry).all(|(plane, quad)| *plane == plane_in(quad))
    }

    #[inline(always)]
    fn write(&self, entry: &[Quad]) {
        for (&plane, quad) in self.iter().zip(entry) {
            quad.0
                .iter()
                .zip(bytemuck::cast::<_, [u64; 4]>(plane))
                .for_each(|(word, value)| word.store(value, Relaxed));
        }
    }
}

#[inline(always)]
fn plane_in(quad: &Quad) -> Plane {
    bytemuck::cast([quad.0[0].load(Relaxed), quad.0[1].load(Relaxed), quad.0[2].load(Relaxed), quad.0[3].load(Relaxed)])
}

/// Mixes two words by folding their 128-bit product.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn hash_children(children: [NodeId; 4]) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(children);
    mix(north, south)
}

#[inline(always)]
fn hash_planes(planes: impl Iterator<Item = Plane>) -> u64 {
    planes.fold(0, |hash, plane| {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(plane);
        mix(mix(a, b) ^ hash, mix(c, d))
    })
}

/// A leaf's planes, copied out.
pub struct Planes([Plane; 8], usize);

impl std::ops::Deref for Planes {
    type Target = [Plane];

    fn deref(&self) -> &[Plane] {
        &self.0[..self.1]
    }
}

pub struct NodeStore {
    /// The two tables, which [`Full`] indexes.
    pub tables: [Table; 2],
    /// The most bytes that the tables may take.
    pub limit: u64,
    /// Ids hold while this stays the same.
    pub collections: u64,
    /// Where nodes are added by whoever has the store to itself.
    pub cursors: Cursors,
}

impl NodeStore {
    pub fn new(planes: usize, limit: u64) -> Self {
        let table = |width| Table::new(width, FIRST_CAPACITY).expect("a few kilobytes can be had");
        Self { tables: [table(1), table(planes)], limit, collections: 0, cursors: Cursors::default() }
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node(&self.tables[0].quad(id).0)
    }

    #[inline(always)]
    pub fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.node(id).children()
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: NodeId) {
        prefetch(self.tables[0].quad(id));
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, leaf: NodeId) {
        self.tables[1].entry(leaf & !LEAF).iter().step_by(2).for_each(|quad| prefetch(quad));
    }

    #[inline(always)]
    pub fn plane(&self, leaf: NodeId, plane: usize) -> Plane {
        plane_in(&self.tables[1].entry(leaf & !LEAF)[plane])
    }

    pub fn planes(&self, leaf: NodeId) -> Planes {
        let mut planes = Planes([leaf::BLANK; 8], self.plane_count());
        planes.0.iter_mut().zip(self.tables[1].entry(leaf & !LEAF)).for_each(|(plane, quad)| *plane = plane_in(quad));
        planes
    }

    #[inline(always)]
    pub fn plane_count(&self) -> usize {
        self.tables[1].width
    }

    /// That of an entry, by its place in its table.
    #[inline(always)]
    pub fn hash_of(&self, table: Full, place: u32) -> u64 {
        match table {
            Full::Nodes => hash_children(self.children(place)),
            Full::Leaves => hash_planes(self.tables[1].entry(place).iter().map(plane_in)),
        }
    }

    /// Adds the id of the node for each four children. Nearly all of the engine's time would go on waiting for memory,
    /// so many buckets are asked for at once, and then the nodes that they point to.
    // As a function of its own, it keeps the table's fields in registers.
    #[inline(never)]
    pub fn join_all(&self, cursors: &mut Cursors, children: &[NodeId], ids: &mut Vec<NodeId>) -> Result<(), Full> {
        let nodes = &self.tables[0];
        let (all, start) = (children.as_chunks::<4>().0, ids.len());
        if all.len() > UNAIDED {
            all.iter().take(AT_ONCE).for_each(|&children| nodes.prefetch(hash_children(children)));
        }
        ids.resize(start + all.len(), EMPTY);
        for (at, (id, &children)) in ids[start..].iter_mut().zip(all).enumerate() {
            all.get(at + AT_ONCE).into_iter().for_each(|&later| nodes.prefetch(hash_children(later)));
            let guess = nodes.guess(hash_children(children));
            *id = std::hint::select_unpredictable(children == [EMPTY; 4], EMPTY, guess);
            self.prefetch_node(*id);
        }
        for (ids, all) in ids[start..].chunks_mut(64).zip(all.chunks(64)) {
            let is_wrong = |at: usize| u64::from(self.children(ids[at]) != all[at]) << at;
            let mut wrong = (0..ids.len().min(all.len())).fold(0, |wrong, at| wrong | is_wrong(at));
            while wrong != 0 {
                let at = wrong.trailing_zeros() as usize;
                ids[at] = nodes.intern(&all[at], hash_children(all[at]), &mut cursors[0]).ok_or(Full::Nodes)?;
                wrong &= wrong - 1;
            }
        }
        Ok(())
    }

    /// Adds the stored result of each node, and returns the highest.
    #[inline(never)]
    pub fn results(&self, ids: &[NodeId], span: Span, results: &mut Vec<NodeId>) -> NodeId {
        let (start, mut highest) = (results.len(), 0);
        results.resize(start + ids.len(), EMPTY);
        for (result, &id) in results[start..].iter_mut().zip(ids) {
            *result = self.node(id).result(span);
            highest = highest.max(*result);
        }
        highest
    }

    /// Adds the id of each leaf, whose planes follow each other.
    #[inline(always)]
    pub fn leaves(&self, cursors: &mut Cursors, planes: &[Plane], ids: &mut Vec<NodeId>) -> Result<(), Full> {
        let (table, all) = (&self.tables[1], planes.chunks_exact(self.plane_count()));
        let hash = |planes: &[Plane]| hash_planes(planes.iter().copied());
        if all.len() > 1 {
            all.clone().for_each(|planes| table.prefetch(hash(planes)));
            all.clone().for_each(|planes| self.prefetch_leaf(table.guess(hash(planes))));
        }
        for planes in all {
            let is_empty = planes.iter().all(|plane| *plane == leaf::BLANK);
            ids.push(if is_empty {
                EMPTY
            } else {
                LEAF | table.intern(planes, hash(planes), &mut cursors[1]).ok_or(Full::Leaves)?
            });
        }
        Ok(())
    }

    /// Adds the planes of the leaf at the middle of four.
    #[inline(always)]
    pub fn middle_planes(&self, [nw, ne, sw, se]: [NodeId; 4], planes: &mut Vec<Plane>) {
        planes.extend((0..self.plane_count()).map(|bit| {
            leaf::middle(&leaf::spread([
                &self.plane(nw, bit),
                &self.plane(ne, bit),
                &self.plane(sw, bit),
                &self.plane(se, bit),
            ]))
        }));
    }

    /// The children of the node at the middle of four.
    #[inline(always)]
    pub fn middle_children(&self, [nw, ne, sw, se]: [NodeId; 4]) -> [NodeId; 4] {
        [self.children(nw)[3], self.children(ne)[2], self.children(sw)[1], self.children(se)[0]]
    }

    /// This and `leaf` make the tables grow as needed, up to the limit.
    pub fn join(&mut self, children: [NodeId; 4]) -> Result<NodeId, Full> {
        if children == [EMPTY; 4] { Ok(EMPTY) } else { self.intern(Full::Nodes, &children, hash_children(children)) }
    }

    pub fn leaf(&mut self, planes: &[Plane]) -> Result<NodeId, Full> {
        if planes.iter().all(|plane| *plane == leaf::BLANK) {
            return Ok(EMPTY);
        }
        Ok(LEAF | self.intern(Full::Leaves, planes, hash_planes(planes.iter().copied()))?)
    }

    fn intern(&mut self, table: Full, key: &(impl Key + ?Sized), hash: u64) -> Result<u32, Full> {
        loop {
            match self.tables[table as usize].intern(key, hash, &mut self.cursors[table as usize]) {
                Some(place) => return Ok(place),
                None if self.grow(table) => self.fill_index(table, 0..self.tables[table as usize].end()),
                None => return Err(table),
            }
        }
    }

    /// Whether it could. The table's index must then be filled again.
    pub fn grow(&mut self, table: Full) -> bool {
        let (room, table) = (self.limit.saturating_sub(self.bytes()), &mut self.tables[table as usize]);
        // At most half of the room that is left, so that the other table can grow too.
        let (capacity, affordable) = (table.capacity(), room / 2 / table.entry_bytes());
        let wanted = (if capacity < 1 << 18 { 3 * capacity } else { capacity }).min(MOST_ENTRIES - capacity);
        let extra = affordable.min(wanted as u64) as usize;
        extra > capacity / 8 && table.grow(capacity + extra).is_some()
    }

    /// Any number of threads may each do a range.
    pub fn fill_index(&self, which: Full, places: std::ops::Range<usize>) {
        let table = &self.tables[which as usize];
        let mut waiting = [(0, 0); 32];
        for (turn, place) in places.map(|place| place as u32).filter(|&place| !table.is_free(place)).enumerate() {
            let hash = self.hash_of(which, place);
            table.prefetch(hash);
            let (earlier, hash) = std::mem::replace(&mut waiting[turn % 32], (place, hash));
            if earlier != 0 {
                table.index(earlier, hash);
            }
        }
        waiting.into_iter().filter(|&(place, _)| place != 0).for_each(|(place, hash)| table.index(place, hash));
    }

    /// The number of cells that are not in state 0. Exact below 2^24.
    pub fn rough_population(&mut self, id: NodeId) -> f32 {
        if id == EMPTY || id & LEAF != 0 {
            return leaf::population(&self.planes(id)) as f32;
        }
        let word = self.node(id).0[2].load(Relaxed);
        if let bits @ 1.. = (word & !USED) >> 32 {
            return f32::from_bits(bits as u32);
        }
        let population: f32 = self.children(id).map(|child| self.rough_population(child)).iter().sum();
        self.node(id).0[2].store(word | u64::from(population.to_bits()) << 32, Relaxed);
        population
    }

    pub fn is_empty(&self) -> bool {
        self.tables[1].end() == 1
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(|table| table.capacity() as u64 * table.entry_bytes()).sum()
    }

    /// Up to the last entry of each table.
    pub fn bytes_in_use(&self) -> u64 {
        self.tables.iter().map(|table| table.end() as u64 * table.entry_bytes()).sum()
    }

    pub fn forget_partial_results(&mut self) {
        let places = (1..self.tables[0].end() as NodeId).filter(|&id| !self.tables[0].is_free(id));
        places.for_each(|id| self.node(id).change_results(|result, is_full| if is_full { result } else { UNKNOWN }));
    }
}
