//! Any rule of the nearest neighbours as a decision tree, which asks for one cell's state at each level and shares
//! equal branches.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The places of a cell and its neighbours, row by row.
pub mod place {
    pub const NW: usize = 0;
    pub const N: usize = 1;
    pub const NE: usize = 2;
    pub const W: usize = 3;
    pub const CENTRE: usize = 4;
    pub const E: usize = 5;
    pub const SW: usize = 6;
    pub const S: usize = 7;
    pub const SE: usize = 8;
}

/// The result of a tree that leaves the choice to another. See [`DecisionTree::or`].
pub const UNDECIDED: u32 = 256;

/// The result of a tree under which a cell keeps its state. See [`DecisionTree::completed`].
pub const KEPT: u32 = 257;

/// The most branches, which are nodes times states.
pub const MOST_BRANCHES: usize = 1 << 24;

/// The most nodes that are visited to make one tree, before equal ones are shared.
const MOST_VISITS: usize = 1 << 21;

/// In branches visited. It is a few seconds' worth.
const MOST_WORK: u64 = 300_000_000;

/// It is about a quarter of a second, and enough for every table that comes with Golly.
const BRIEF_WORK: u64 = 20_000_000;
/// What a copy of the branches for each state of the centre may cost, likewise.
const COPYING_WORK: u64 = 3_000_000;

#[derive(Clone, PartialEq, Eq)]
pub struct DecisionTree {
    states: usize,
    /// The place that each level asks about.
    places: Vec<usize>,
    /// For each level, `states` branches a node. A branch is a node of the next level, or at the last the new state.
    /// The first level has only the root.
    levels: Vec<Vec<u32>>,
}

#[derive(Debug)]
pub struct TooLarge;

/// The work that making trees may still take.
pub struct Allowance(Cell<u64>);

impl Default for Allowance {
    fn default() -> Self {
        Self(MOST_WORK.into())
    }
}

impl Allowance {
    /// For a table that can do without a tree, and so should not keep its user waiting for one.
    pub fn brief() -> Self {
        Self(BRIEF_WORK.into())
    }

    pub fn spend(&self, work: usize) {
        self.0.set(self.0.get().saturating_sub(work as u64));
    }
}

/// A rule that is told one cell's state at a time, and remembers only what matters of them.
pub trait Reader {
    type Memory: Hash + Eq;

    /// The lowest state that would leave the same memory as this one.
    fn class(&self, _memory: &Self::Memory, _level: usize, state: u8) -> u8 {
        state
    }

    fn read(&self, memory: &Self::Memory, level: usize, state: u8) -> Self::Memory;

    /// A state, [`UNDECIDED`] or [`KEPT`].
    fn result(&self, memory: &Self::Memory) -> u32;
}

/// A tree in one array, where each lookup takes the states of several levels at once.
pub struct FlatTree {
    /// The places of each lookup. Their states, as the digits of a number with the first highest, pick a branch.
    pub groups: Vec<Vec<usize>>,
    /// Where the next node's branches start, or after the last lookup the new state. The root's start at 0.
    pub branches: Vec<u32>,
}

impl DecisionTree {
    /// Every branch must lead to a node of the next level, or at the last level be a state.
    pub fn from_levels(states: usize, places: &[usize], levels: Vec<Vec<u32>>) -> Self {
        Self { states, places: places.to_vec(), levels }
    }

    pub fn read_by<R: Reader>(
        reader: &R,
        start: R::Memory,
        states: usize,
        places: &[usize],
        allowance: &Allowance,
    ) -> Result<Self, TooLarge> {
        fn visit<R: Reader>(
            reader: &R,
            memory: R::Memory,
            level: usize,
            seen: &mut [FxHashMap<R::Memory, u32>],
            builder: &mut Builder,
        ) -> Result<u32, TooLarge> {
            let Some((here, below)) = seen.split_first_mut() else { return Ok(reader.result(&memory)) };
            if let Some(&node) = here.get(&memory) {
                return Ok(node);
            }
            let mut branches = Vec::with_capacity(builder.tree.states);
            for state in (0..builder.tree.states).map(|state| state as u8) {
                branches.push(match reader.class(&memory, level, state) {
                    class if class < state => branches[usize::from(class)],
                    _ => visit(reader, reader.read(&memory, level, state), level + 1, below, builder)?,
                });
            }
            let node = builder.add(level, &branches)?;
            here.insert(memory, node);
            Ok(node)
        }
        let mut builder = Builder::new(states, places, allowance);
        let mut seen: Vec<_> = places.iter().map(|_| FxHashMap::default()).collect();
        visit(reader, start, 0, &mut seen, &mut builder).map(|_| builder.tree)
    }

    /// For a reader that is part of the program, and so known to be small.
    pub fn of<R: Reader>(reader: &R, start: R::Memory, states: usize, places: &[usize]) -> Self {
        Self::read_by(reader, start, states, places, &Allowance::default()).expect("a built-in family has a small tree")
    }

    /// This tree, with `other` deciding what it leaves [`UNDECIDED`]. Both must ask about the same places.
    pub fn or(&self, other: &Self, allowance: &Allowance) -> Result<Self, TooLarge> {
        let mut merge = Merge {
            trees: [self, other],
            is_decided: self.decided_nodes(),
            seen: vec![FxHashMap::default(); self.levels.len()],
            builder: Builder::new(self.states, &self.places, allowance),
        };
        merge.visit(0, [0, 0]).map(|_| merge.builder.tree)
    }

    /// This tree, in which a cell keeps its state where the result was [`KEPT`] or [`UNDECIDED`]. It must ask about the
    /// centre first. Remembering the centre takes a copy of the branches for each state, so a large tree asks again.
    pub fn completed(mut self) -> Self {
        self.levels.last_mut().into_iter().flatten().for_each(|result| *result = UNDECIDED.min(*result));
        let unchanged = Self::of(&Unchanged, 0, self.states, &self.places);
        self.or(&unchanged, &Allowance(COPYING_WORK.into())).unwrap_or_else(|TooLarge| {
            let states = self.states as u32;
            self.levels.last_mut().into_iter().flatten().for_each(|result| *result = states.min(*result));
            self.levels.push((0..states).flat_map(|state| vec![state; self.states]).chain(0..states).collect());
            self.places.push(place::CENTRE);
            self
        })
    }

    /// For each level, the nodes below which nothing is [`UNDECIDED`].
    fn decided_nodes(&self) -> Vec<Vec<bool>> {
        let mut levels: Vec<Vec<bool>> = Vec::new();
        for branches in self.levels.iter().rev() {
            let is_decided = |&branch: &u32| levels.last().map_or(branch != UNDECIDED, |below| below[branch as usize]);
            levels.push(branches.chunks(self.states).map(|node| node.iter().all(is_decided)).collect());
        }
        levels.reverse();
        levels
    }

    pub fn states(&self) -> usize {
        self.states
    }

    pub fn planes(&self) -> usize {
        crate::life::planes_for((self.states - 1) as u8)
    }

    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// Where a state leads from a node. The root is node 0 of level 0.
    pub fn branch(&self, level: usize, node: u32, state: u8) -> u32 {
        self.levels[level][node as usize * self.states + usize::from(state)]
    }

    /// The new state of the middle one of nine cells.
    pub fn next(&self, nine: [u8; 9]) -> u8 {
        self.places.iter().enumerate().fold(0, |node, (level, &place)| self.branch(level, node, nine[place])) as u8
    }

    /// Levels are grouped while a group has at most `most_branches`, so 0 keeps them apart.
    pub fn flattened(&self, most_branches: usize) -> FlatTree {
        let (mut flat, mut level) = (FlatTree { groups: Vec::new(), branches: Vec::new() }, 0);
        let mut previous = 0;
        while level < self.levels.len() {
            let (first, mut branches) = (level, self.levels[level].clone());
            level += 1;
            while level < self.levels.len() && branches.len() * self.states <= most_branches {
                let below = |&node: &u32| &self.levels[level][node as usize * self.states..][..self.states];
                branches = branches.iter().flat_map(below).copied().collect();
                level += 1;
            }
            let (start, width) = (flat.branches.len(), self.states.pow((level - first) as u32));
            flat.branches[previous..].iter_mut().for_each(|node| *node = (start + *node as usize * width) as u32);
            flat.branches.extend(branches);
            flat.groups.push(self.places[first..level].to_vec());
            previous = start;
        }
        flat
    }
}

impl Hash for DecisionTree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.levels.iter().for_each(|branches| branches.len().hash(state));
    }
}

/// Keeps the centre's state, which is read first.
struct Unchanged;

impl Reader for Unchanged {
    type Memory = u8;

    fn class(&self, _: &u8, level: usize, state: u8) -> u8 {
        if level == 0 { state } else { 0 }
    }

    fn read(&self, &centre: &u8, level: usize, state: u8) -> u8 {
        if level == 0 { state } else { centre }
    }

    fn result(&self, &centre: &u8) -> u32 {
        centre.into()
    }
}

struct Builder<'a> {
    tree: DecisionTree,
    /// The nodes so far, by the hash of their level and branches.
    nodes: FxHashMap<u64, u32>,
    visits: usize,
    allowance: &'a Allowance,
}

impl<'a> Builder<'a> {
    fn new(states: usize, places: &[usize], allowance: &'a Allowance) -> Self {
        let tree = DecisionTree::from_levels(states, places, vec![Vec::new(); places.len()]);
        Self { tree, nodes: FxHashMap::default(), visits: 0, allowance }
    }

    fn add(&mut self, level: usize, branches: &[u32]) -> Result<u32, TooLarge> {
        self.visits += 1;
        self.allowance.spend(branches.len() + 16);
        if self.allowance.0.get() == 0 || self.visits > MOST_VISITS || self.nodes.len() * branches.len() > MOST_BRANCHES
        {
            return Err(TooLarge);
        }
        let all = &mut self.tree.levels[level];
        let new = (all.len() / branches.len()) as u32;
        let known = *self.nodes.entry(FxBuildHasher.hash_one((level, branches))).or_insert(new) as usize;
        if all.get(known * branches.len()..(known + 1) * branches.len()) == Some(branches) {
            return Ok(known as u32);
        }
        all.extend_from_slice(branches);
        Ok(new)
    }
}

struct Merge<'a> {
    trees: [&'a DecisionTree; 2],
    is_decided: Vec<Vec<bool>>,
    seen: Vec<FxHashMap<[u32; 2], u32>>,
    builder: Builder<'a>,
}

impl Merge<'_> {
    fn visit(&mut self, level: usize, [first, second]: [u32; 2]) -> Result<u32, TooLarge> {
        if level == self.seen.len() {
            return Ok(if first == UNDECIDED { second } else { first });
        }
        let pair = [first, if self.is_decided[level][first as usize] { 0 } else { second }];
        if let Some(&node) = self.seen[level].get(&pair) {
            return Ok(node);
        }
        let (states, trees) = (self.builder.tree.states, self.trees);
        let [first, second] = [0, 1].map(|side| &trees[side].levels[level][pair[side] as usize * states..][..states]);
        let mut branches = Vec::with_capacity(states);
        for state in 0..states {
            let repeats = state > 0 && (first[state], second[state]) == (first[state - 1], second[state - 1]);
            branches.push(if repeats {
                branches[state - 1]
            } else {
                self.visit(level + 1, [first[state], second[state]])?
            });
        }
        let node = self.builder.add(level, &branches)?;
        self.seen[level].insert(pair, node);
        Ok(node)
    }
}
