//! One cell's step under a rule file, straight from the lines of its table or tree.

use crate::life::rule::{Arrangements, Entry, RuleFile, Table};

pub enum Definition<'a> {
    Table(&'a Table),
    /// Each node's level and branches, as the file lists them.
    Tree(Vec<Vec<usize>>),
}

impl<'a> Definition<'a> {
    pub fn of(file: &'a RuleFile) -> Self {
        if let Some(table) = file.table() {
            return Self::Table(table);
        }
        let lines = file.text().definition().into_iter().flat_map(|(_, body)| body).map(|line| line.without_comment());
        let nodes = lines.filter(|line| line.starts_with(|first: char| first.is_ascii_digit()));
        Self::Tree(nodes.map(|line| line.split_whitespace().flat_map(str::parse).collect()).collect())
    }

    /// `nine` are the cell and its neighbours, row by row.
    pub fn next(&self, nine: [u8; 9]) -> u8 {
        match self {
            Self::Table(table) => {
                let cells: Vec<_> = table.places.iter().map(|&place| nine[place]).collect();
                let orders = table.orders();
                let output = |transition: &Vec<Entry>| output_of(table, transition, &orders, &cells);
                table.transitions.iter().find_map(output).unwrap_or(nine[4])
            }
            Self::Tree(nodes) => {
                // A tree asks about NW, NE, SW, SE, N, W, E, S and the centre, or only about the last five.
                let root = nodes.len() - 1;
                let places = &[0, 2, 6, 8, 1, 3, 5, 7, 4][9 - nodes[root][0]..];
                places.iter().fold(root, |node, &place| nodes[node][1 + usize::from(nine[place])]) as u8
            }
        }
    }
}

/// The new state, if the transition fits the cells. A variable that it names twice has one value throughout.
fn output_of(table: &Table, transition: &[Entry], orders: &[Vec<usize>], cells: &[u8]) -> Option<u8> {
    let accepts = |entry: Entry, cell: u8| match entry {
        Entry::State(state) => state == cell,
        Entry::Variable(variable) => table.variables[variable].members.contains(&cell),
    };
    if !accepts(transition[0], cells[0]) {
        return None;
    }
    let repeated = (0..transition.len()).filter_map(|at| match transition[at] {
        Entry::Variable(variable) if transition[..at].contains(&transition[at]) => Some(variable),
        _ => None,
    });
    // As in Golly, the variable whose name is last in ASCII order changes slowest.
    if let Some(variable) = repeated.max_by_key(|&variable| &table.variables[variable].name) {
        return table.variables[variable].members.iter().filter(|value| cells.contains(value)).find_map(|&value| {
            let bound = |&entry: &Entry| if entry == Entry::Variable(variable) { Entry::State(value) } else { entry };
            output_of(table, &Vec::from_iter(transition.iter().map(bound)), orders, cells)
        });
    }
    let fits = match table.arrangements {
        Arrangements::AnyOrder => fits_in_some_order(&transition[1..cells.len()], &cells[1..], &accepts),
        Arrangements::Turns { .. } => {
            orders.iter().any(|order| order.iter().zip(cells).all(|(&at, &cell)| accepts(transition[at], cell)))
        }
    };
    match transition[cells.len()] {
        Entry::State(state) if fits => Some(state),
        _ => None,
    }
}

fn fits_in_some_order(entries: &[Entry], cells: &[u8], accepts: &impl Fn(Entry, u8) -> bool) -> bool {
    let Some((&entry, other_entries)) = entries.split_first() else { return true };
    let mut untried = (0..cells.len()).filter(|&at| !cells[..at].contains(&cells[at]));
    untried.any(|at| {
        accepts(entry, cells[at])
            && fits_in_some_order(other_entries, &[&cells[..at], &cells[at + 1..]].concat(), accepts)
    })
}
