//! What only a card gets: the team, rings of tiles far ahead, and counts that nobody waits for.

use super::*;

#[test]
fn the_team_equals_the_reference_under_every_kind_of_two_state_rule() {
    let mut rng = Rng::with_seed(6);
    for text in ["B3/S23", "tlife:P300,270", "B01245/S01245:T515,260", "B2/S34H:T256,512"] {
        let rule = rule(text);
        let mut pair = Pair::new(&Gpu::card_for_tests(), &clumps(&mut rng, &rule, 4), rule.clone(), Shape::TEAM);
        for generations in [96, 17, 48] {
            pair.advance(generations);
            pair.check();
            pair.edit(&Edit::Over(clumps(&mut rng, &rule, 1)));
        }
    }
}

#[test]
fn no_cell_is_lost_while_the_rings_come_and_go_and_counts_are_late() {
    let mut rng = Rng::with_seed(7);
    let cells = placed(&LIGHT_SHIP, 254, 0).edited(&Edit::Over(placed(&LIGHT_SHIP, -700, 900)));
    for (grid, budget) in [("", BUDGET), (":T4096,8192", BUDGET), ("", 1 << 20)] {
        let rule = rule(&format!("B2/S{grid}"));
        let engine = of_cells(&Gpu::card_for_tests(), &cells, &rule, budget).unwrap();
        let (mut pair, mut most_tiles) = (Pair { engine, model: cells.iter().collect(), rule }, 0);
        pair.engine.force(Tuning::uniform(SHALLOW, 64));
        for turn in 0..12 {
            pair.engine.lookahead.hold_at([4, 1, 2][turn % 3]);
            pair.advance(4 * rng.u64(100..300));
            most_tiles = most_tiles.max(pair.engine.tiles());
            // A late count is still true of its own generation.
            let recent = pair.engine.recent().unwrap().unwrap().summary;
            assert_eq!(recent.population, 8_u8.into());
            assert!(!grid.is_empty() || recent.bounds.unwrap().top == -(recent.generation as i64));
        }
        pair.check();
        assert!(pair.engine.bytes() <= budget && (budget < BUDGET || most_tiles > 81), "{most_tiles} tiles");
    }
}
