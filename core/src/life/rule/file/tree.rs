//! Reads a `@TREE` section.

use super::text::{Fault, Line, leading_number};
use crate::life::rule::decision_tree::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use crate::life::rule::decision_tree::{DecisionTree, MOST_BRANCHES};
use crate::text::{excerpt, grouped};

const PLACES: [usize; 9] = [NW, NE, SW, SE, N, W, E, S, CENTRE];

#[derive(Default)]
struct Draft {
    states: Option<usize>,
    neighbours: Option<usize>,
    promised_nodes: Option<usize>,
    /// Each node's height, from 1, and its number among those of that height.
    nodes: Vec<(usize, u32)>,
    /// The branches at each height.
    heights: [Vec<u32>; 9],
}

pub fn parse<'a>(heading: Line<'a>, lines: impl Iterator<Item = Line<'a>>) -> Result<DecisionTree, Fault> {
    let (mut draft, mut last) = (Draft::default(), heading);
    for line in lines.filter(|line| !line.without_comment().is_empty()) {
        draft.read(line.without_comment()).map_err(|cause| line.fault(cause))?;
        last = line;
    }
    draft.finish().map_err(|cause| last.fault(cause))
}

impl Draft {
    fn settings(&self) -> Result<[usize; 3], String> {
        let missing = |key| format!("the tree must give \"{key}=\" before its nodes");
        Ok([
            self.states.ok_or_else(|| missing("num_states"))?,
            self.neighbours.ok_or_else(|| missing("num_neighbors"))?,
            self.promised_nodes.ok_or_else(|| missing("num_nodes"))?,
        ])
    }

    fn read(&mut self, text: &str) -> Result<(), String> {
        let Some((key, value)) = text.split_once('=') else { return self.read_node(text) };
        let value = leading_number(value.trim());
        let (setting, value) = match key.trim() {
            _ if !self.nodes.is_empty() => return Err("the settings must come before the nodes".into()),
            "num_states" => (&mut self.states, value.filter(|states| (2..=256).contains(states)).ok_or("2 to 256")),
            "num_neighbors" => (&mut self.neighbours, value.filter(|count| [4, 8].contains(count)).ok_or("4 or 8")),
            "num_nodes" => (&mut self.promised_nodes, value.ok_or("a number")),
            key => return Err(format!("\"{}\" is not num_states, num_neighbors or num_nodes", excerpt(key, 40))),
        };
        *setting = Some(value.map_err(|wanted| format!("{} must be {wanted}", key.trim()))?);
        Ok(())
    }

    fn read_node(&mut self, text: &str) -> Result<(), String> {
        let [states, neighbours, _] = self.settings()?;
        let numbers = text.split_ascii_whitespace().take(states + 2).map(|word| word.parse::<usize>());
        let numbers = numbers.collect::<Result<Vec<_>, _>>().ok().filter(|numbers| numbers.len() == states + 1);
        let numbers = numbers.ok_or_else(|| format!("a node is a level and then {states} numbers"))?;
        let (height, branches) = (numbers[0], &numbers[1..]);
        if !(1..=neighbours + 1).contains(&height) {
            return Err(format!("level {height} is not from 1 to {}", neighbours + 1));
        }
        if self.nodes.len() * states > MOST_BRANCHES {
            return Err(format!("the tree passes the limit of {} branches", grouped(&MOST_BRANCHES)));
        }
        let all = &mut self.heights[height - 1];
        let node = (height, (all.len() / states) as u32);
        for &branch in branches {
            all.push(match self.nodes.get(branch) {
                _ if height == 1 && branch < states => branch as u32,
                _ if height == 1 => {
                    return Err(format!("state {branch} is too high: the states are 0 to {}", states - 1));
                }
                Some(&(below, number)) if below == height - 1 => number,
                Some((below, _)) => return Err(format!("node {branch} has level {below}, not {}", height - 1)),
                None => return Err(format!("node {branch} is not defined before this line")),
            });
        }
        self.nodes.push(node);
        Ok(())
    }

    fn finish(self) -> Result<DecisionTree, String> {
        let [states, neighbours, promised] = self.settings()?;
        if promised != self.nodes.len() {
            return Err(format!("num_nodes promises {promised} nodes, and the tree has {}", self.nodes.len()));
        }
        let Some(&(_, root)) = self.nodes.last().filter(|(height, _)| *height == neighbours + 1) else {
            return Err(format!("the last node is the root, so its level must be {}", neighbours + 1));
        };
        let mut levels: Vec<_> = self.heights.into_iter().take(neighbours + 1).rev().collect();
        levels[0].drain(..root as usize * states);
        Ok(DecisionTree::from_levels(states, &PLACES[8 - neighbours..], levels))
    }
}
