//! The commands for exploring rules.

use egui::Key;

use super::command::Command;
use crate::ui::icons;
use crate::ui::intent::Intent::{Act, OnTab, Panel};
use crate::ui::intent::Side;
use crate::ui::keys::{ctrl, ctrl_shift, key, shift};
use crate::viewer::{Action, Setting, TabAction, WallAction};

pub const RULE: Command =
    Command::new("Rule and edges…", "Change the rule, or the grid's shape", |_| Panel(Side::Rule))
        .keys(&[key(Key::R)])
        .icon(icons::RULE)
        .sums_up("Rule, random rule", 1)
        .on(|_, layout| layout.side == Some(Side::Rule));
pub const RANDOM_RULE: Command = Command::new("Random rule", "Try another rule of this family", |viewer| {
    OnTab(TabAction::SetRule(viewer.active().status().rule.random_relative(&mut fastrand::Rng::new())))
})
.keys(&[shift(Key::R)])
.when(|viewer| viewer.active().status().rule.has_relatives());
pub const REVERSE_RULE: Command =
    Command::new("Swap black and white", "Replace the rule by the one that does the same to the negative", |_| {
        OnTab(TabAction::ReverseRule)
    })
    .when(|viewer| viewer.active().status().rule.reversed().is_some());
pub const CLEAR_HISTORY: Command =
    Command::new("Clear history", "Empty the cells that were once alive, in the selection or everywhere", |_| {
        OnTab(TabAction::ClearHistory)
    })
    .when(|viewer| viewer.active().status().rule.automaton().is_trail(2));
pub const WALL: Command =
    Command::new("Wall of rules", "Watch this rule's neighbours side by side", |_| WallAction::Toggle.into())
        .keys(&[key(Key::U), ctrl(Key::U)])
        .icon(icons::WALL);
pub const RESEED: Command = Command::new("Reseed", "Another soup, under the rule as it is now", |viewer| {
    if viewer.wall().is_some() { WallAction::Reseed.into() } else { OnTab(TabAction::Reseed) }
})
.keys(&[ctrl_shift(Key::R)])
.icon(icons::SOUP);
pub const RESEED_ON_DEATH: Command =
    Command::new("Reseed when it dies", "Start another soup whenever every cell has died", |viewer| {
        Act(Action::Set(Setting::ReseedOnDeath(!viewer.settings().reseed_on_death)))
    })
    .on(|viewer, _| viewer.settings().reseed_on_death);
pub const STAR_RULE: Command =
    Command::new("Star this rule", "Keep it at the top of the catalogue, and on the wall of starred rules", |viewer| {
        Act(Action::Set(viewer.settings().toggled_star(&viewer.active().status().rule)))
    })
    .icon(icons::STAR)
    .on(|viewer, _| viewer.settings().is_starred(&viewer.active().status().rule));
pub const RUN_BACKWARDS: Command =
    Command::new("Run backwards", "Undo a reversible rule's steps, as far as generation 0", |_| {
        OnTab(TabAction::RunBackwards)
    })
    .keys(&[shift(Key::Enter)])
    .when(|viewer| viewer.active().status().rule.backwards().is_some());
