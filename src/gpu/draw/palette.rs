//! A theme as the rows of colours that `shaders/paint.wgsl` looks up.

use crate::life::Automaton;
use crate::theme::{Colour, Theme};

pub const SIZE: [u32; 2] = [256, 6];

pub fn texels(theme: &Theme, automaton: &dyn Automaton) -> Vec<[u8; 4]> {
    let density = |place: f32| {
        let (first, second, share) = automaton.far_colour(place);
        theme.colour(first).mixed(theme.colour(second), share)
    };
    let rows: [&dyn Fn(f32) -> Colour; SIZE[1] as usize] = [
        &|place| theme.colour(automaton.colour((place * 255.0).round() as u8)),
        &density,
        &|place| theme.background.mixed(theme.settled, 0.3 + 0.7 * place),
        &|place| theme.activity.at(place),
        &|place| theme.age.at(place),
        &|place| theme.background.mixed(theme.trail.at(place), (place * 5.0).min(1.0)),
    ];
    let colours = rows.into_iter().flat_map(|row| (0..=255_u8).map(move |step| row(f32::from(step) / 255.0)));
    colours.map(|Colour([red, green, blue])| [red, green, blue, 255]).collect()
}
