//! Cells as the list of nodes that a macrocell file holds, in either direction without expanding them.

use std::{array, io};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cells;
use super::block::{self, BLOCK_LEVEL, Block};
use super::tree::{self, Link, Square};
use crate::life::EngineError;

/// One line of a macrocell file. Quadrants go north-west, north-east, south-west, south-east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MacroNode {
    /// 8×8 two-state cells, by row. Bit i is column i.
    Bits([u8; 8]),
    /// The states of 2×2 cells.
    States([u8; 4]),
    /// Children are earlier nodes of the level below, counted from 1; 0 is empty.
    Inner { level: u32, children: [u32; 4] },
}

impl MacroNode {
    pub fn level(&self) -> u32 {
        match self {
            Self::Bits(_) => 3,
            Self::States(_) => 1,
            Self::Inner { level, .. } => *level,
        }
    }

    fn children(&self) -> [u32; 4] {
        match self {
            Self::Inner { children, .. } => *children,
            _ => [0; 4],
        }
    }
}

impl Cells {
    /// The last node is the root. A child that is not a node of the level below counts as empty.
    pub fn from_macrocell(nodes: &[MacroNode]) -> Result<Self, EngineError> {
        let Some(mut level) = nodes.last().map(MacroNode::level) else { return Ok(Self::default()) };
        let mut reader = Reader { nodes, done: FxHashMap::default() };
        let root = nodes.len() as u32;
        let (root, square) = if level <= 64 {
            (reader.link(root, level), Square { level: level.max(BLOCK_LEVEL), ..centred(level) })
        } else {
            let middle = reader.middle(root, level).ok_or(EngineError::CoordinateLimit)?;
            level = 64;
            (tree::inner(level, middle.map(|number| reader.link(number, level - 1))), centred(level))
        };
        let cells = Self::from_tree(root, square);
        if cells.is_empty() || cells.bounds().is_some() { Ok(cells) } else { Err(EngineError::CoordinateLimit) }
    }

    /// Hands over each node, children first, with the share of the cells that is done. Without `multi_state`, every state
    /// but 0 is written as 1.
    pub fn list_macrocell(
        &self,
        multi_state: bool,
        take: &mut dyn FnMut(MacroNode, f64) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(bounds) = self.bounds() else { return Ok(()) };
        let radius = [-bounds.left, bounds.right + 1, 1 - bounds.top, bounds.bottom].into_iter().fold(8, i64::max);
        let square = centred((radius - 1).ilog2() + 2);
        let root = self.window(Square { level: square.level.max(BLOCK_LEVEL), ..square });
        let (numbers, done, count, blocks_done) = Default::default();
        let blocks = count_blocks(&root, &mut FxHashSet::default());
        Writer { multi_state, take, numbers, done, count, blocks, blocks_done }.link(&root, square.level).map(drop)
    }

    #[cfg(test)]
    pub fn to_macrocell(&self, multi_state: bool) -> Vec<MacroNode> {
        let mut nodes = Vec::new();
        let mut take = |node, _| {
            nodes.push(node);
            Ok(())
        };
        self.list_macrocell(multi_state, &mut take).unwrap();
        nodes
    }
}

/// Those that are shared count once.
fn count_blocks(link: &Link, seen: &mut FxHashSet<usize>) -> usize {
    match link {
        Some(_) if seen.insert(tree::identity(link)) => {
            usize::from(!tree::planes(link).is_empty())
                + tree::children(link).iter().map(|child| count_blocks(child, seen)).sum::<usize>()
        }
        _ => 0,
    }
}

/// Where a root of this level lies: its south-east quadrant starts at (0, 1).
fn centred(level: u32) -> Square {
    let half = 1 << level >> 1;
    Square { x: -half, y: 1 - half, level }
}

struct Reader<'a> {
    nodes: &'a [MacroNode],
    done: FxHashMap<u32, Link>,
}

impl Reader<'_> {
    fn node(&self, number: u32, level: u32) -> Option<MacroNode> {
        self.nodes.get((number as usize).checked_sub(1)?).copied().filter(|node| node.level() == level && level > 0)
    }

    /// The four nodes of level 63 around the centre of a larger root, unless there are cells outside them.
    fn middle(&self, root: u32, level: u32) -> Option<[u32; 4]> {
        let mut occupied = vec![false];
        for node in self.nodes {
            occupied.push(match node {
                MacroNode::Bits(rows) => *rows != [0; 8],
                MacroNode::States(states) => *states != [0; 4],
                MacroNode::Inner { children, .. } => children.iter().any(|&n| occupied.get(n as usize) == Some(&true)),
            });
        }
        let mut middle = self.node(root, level)?.children();
        for (quadrant, number) in middle.iter_mut().enumerate() {
            for level in (64..level).rev() {
                let Some(node) = self.node(*number, level) else {
                    *number = 0;
                    break;
                };
                let mut children = node.children();
                *number = std::mem::take(&mut children[3 - quadrant]);
                if children.iter().any(|&outer| occupied.get(outer as usize) == Some(&true)) {
                    return None;
                }
            }
        }
        Some(middle)
    }

    fn link(&mut self, number: u32, level: u32) -> Link {
        let node = self.node(number, level)?;
        if let Some(done) = self.done.get(&number) {
            return done.clone();
        }
        let link = if level <= BLOCK_LEVEL {
            let mut planes = Vec::new();
            self.paint(node, 0, 0, &mut planes);
            tree::leaf(planes)
        } else {
            tree::inner(level, node.children().map(|child| self.link(child, level - 1)))
        };
        self.done.insert(number, link.clone());
        link
    }

    fn paint(&self, node: MacroNode, x: usize, y: usize, planes: &mut Vec<Block>) {
        match node {
            MacroNode::Bits(rows) => {
                for (row, cells) in rows.into_iter().enumerate() {
                    block::paint(planes, y + row, u64::from(cells) << x, 1);
                }
            }
            MacroNode::States(states) => {
                for (quadrant, state) in states.into_iter().enumerate() {
                    block::paint(planes, y + quadrant / 2, 1 << (x + quadrant % 2), state);
                }
            }
            MacroNode::Inner { level, children } => {
                let half = 1 << (level - 1);
                for (quadrant, number) in children.into_iter().enumerate() {
                    if let Some(child) = self.node(number, level - 1) {
                        self.paint(child, x + quadrant % 2 * half, y + quadrant / 2 * half, planes);
                    }
                }
            }
        }
    }
}

/// Equal nodes are found among this many. A soup has hardly any, and remembering them all would take gigabytes.
const MOST_REMEMBERED: usize = 900_000;

struct Writer<'a> {
    multi_state: bool,
    take: &'a mut dyn FnMut(MacroNode, f64) -> io::Result<()>,
    numbers: FxHashMap<MacroNode, u32>,
    done: FxHashMap<usize, u32>,
    count: u32,
    blocks: usize,
    blocks_done: usize,
}

impl Writer<'_> {
    fn link(&mut self, link: &Link, level: u32) -> io::Result<u32> {
        if let Some(&number) = link.as_ref().map_or(Some(&0), |_| self.done.get(&tree::identity(link))) {
            return Ok(number);
        }
        let number = if level <= BLOCK_LEVEL {
            self.blocks_done += 1;
            self.part(tree::planes(link), 0, 0, level)?
        } else {
            let mut children = [0; 4];
            for (number, child) in children.iter_mut().zip(tree::children(link)) {
                *number = self.link(child, level - 1)?;
            }
            self.number(MacroNode::Inner { level, children })?
        };
        self.done.insert(tree::identity(link), number);
        Ok(number)
    }

    fn part(&mut self, planes: &[Block], x: usize, y: usize, level: u32) -> io::Result<u32> {
        let half = 1 << (level - 1);
        let columns = block::bit_range(x as u64, (x + 2 * half - 1) as u64);
        if (y..y + 2 * half).all(|row| block::occupied_row(planes, row) & columns == 0) {
            return Ok(0);
        }
        let node = match (level, self.multi_state) {
            (3, false) => MacroNode::Bits(array::from_fn(|row| (block::occupied_row(planes, y + row) >> x) as u8)),
            (1, _) => MacroNode::States(array::from_fn(|cell| block::state_at(planes, x + cell % 2, y + cell / 2))),
            _ => {
                let mut children = [0; 4];
                for (at, number) in children.iter_mut().enumerate() {
                    *number = self.part(planes, x + at % 2 * half, y + at / 2 * half, level - 1)?;
                }
                MacroNode::Inner { level, children }
            }
        };
        self.number(node)
    }

    fn number(&mut self, node: MacroNode) -> io::Result<u32> {
        if let Some(&number) = self.numbers.get(&node) {
            return Ok(number);
        }
        if self.numbers.len() == MOST_REMEMBERED {
            self.numbers.clear();
        }
        self.count += 1;
        self.numbers.insert(node, self.count);
        (self.take)(node, self.blocks_done as f64 / self.blocks as f64).map(|()| self.count)
    }
}
