//! A theme as the rows of colours that `shaders/paint.wgsl` looks up.

use crate::life::{Family, Rule};
use crate::view::{Colour, Theme};

pub const SIZE: [u32; 2] = [256, 6];

pub fn texels(theme: &Theme, rule: &Rule) -> Vec<[u8; 4]> {
    let state = |state: u8| theme.state_colour(state, rule.states(), rule.family() == Family::History);
    // From afar, a rule with many states keeps the hues that it has close up.
    let density = |place: f32| match rule.family() {
        Family::TwoState => theme.density.at(place),
        Family::Generations { .. } => {
            theme.dying.at(0.85 * (1.0 - place)).mixed(theme.live, (place - 0.8).max(0.0) * 2.0)
        }
        Family::History => state(2).mixed(state(1), 0.25 + 0.5 * place),
    };
    let rows: [&dyn Fn(f32) -> Colour; SIZE[1] as usize] = [
        &|place| state((place * 255.0).round() as u8),
        &density,
        &|place| theme.background.mixed(theme.settled, 0.3 + 0.7 * place),
        &|place| theme.activity.at(place),
        &|place| theme.age.at(place),
        &|place| theme.background.mixed(theme.trail.at(place), (place * 5.0).min(1.0)),
    ];
    let colours = rows.into_iter().flat_map(|row| (0..=255_u8).map(move |step| row(f32::from(step) / 255.0)));
    colours.map(|Colour([red, green, blue])| [red, green, blue, 255]).collect()
}
