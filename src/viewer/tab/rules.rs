//! Switching to a rule that was named, dropped, or came with a pasted pattern.

use lifescope_core::formats::{ReadError, ReadOptions};
use lifescope_core::life::{Rule, RuleText, Topology};
use lifescope_core::session::Operation;
use lifescope_core::text::excerpt;

use super::{Tab, TabEvent};
use crate::viewer::notices::{Cause, Offer, Severity};
use crate::viewer::rule_files;
use crate::viewer::shared::Shared;
use crate::viewer::tasks::Kind;

/// A rule that has been copied to the user's folder, and what to tell the user.
pub struct Installed(Rule, String);

/// Installs the rule, if that is what was read in place of a pattern.
pub fn install_instead(error: &ReadError, options: &ReadOptions) -> Result<Installed, String> {
    let (rule, message) = rule_files::install(error.rule().ok_or_else(|| error.to_string())?.clone(), &options.finder)?;
    Ok(Installed(rule, message))
}

impl Tab {
    /// Keeps the grid.
    pub(in crate::viewer) fn switch_rule(&mut self, rule: &Rule, shared: &mut Shared) {
        self.ensure_universe();
        self.put_down();
        shared.notices().resolve(|cause| cause == Cause::Input);
        self.simulation.operate(Operation::SetRule(rule.with_topology(self.status().rule.topology())));
    }

    pub(super) fn find_rule(&mut self, name: String, shared: &Shared) {
        let finder = shared.finder().clone();
        let find = move |_: &_| Rule::parse_on(&name, Topology::UNBOUNDED, &finder).map_err(|error| error.to_string());
        self.tasks.start((Kind::Open, "Reading the rule"), find, |tab, shared, rule| tab.switch_rule(&rule, shared));
    }

    pub(super) fn on_rule_installed(&mut self, Installed(rule, message): Installed, shared: &mut Shared) {
        self.switch_rule(&rule, shared);
        shared.notices().info(&message);
        if let Some(original) = rule.file().and_then(RuleText::path) {
            self.events.push(TabEvent::RuleInstalled(original.into(), rule.clone()));
        }
    }

    /// Offers the rule of a pasted pattern, or in an empty universe switches to it.
    pub(super) fn offer_rule(&mut self, rule: Rule, shared: &mut Shared) {
        if self.status().rule.runs_like(&rule) {
            return;
        }
        let name = |rule: &Rule| rule.name().map_or_else(|| excerpt(&rule.automaton().to_string(), 60), str::to_owned);
        let (own, pasted) = (name(&self.status().rule), name(&rule));
        if self.status().bounds.is_none() {
            self.switch_rule(&rule, shared);
            return shared.notices().info(&format!("Switched to {pasted}, the rule of the pasted pattern."));
        }
        let text = format!("The pasted pattern is for {pasted}, but this universe runs {own}.");
        shared.notices().remove(|notice| notice.offer == Some(Offer::UseRule));
        shared.notices().add(Severity::Warning, &text, Some(Offer::UseRule));
        self.offered_rule = Some(rule);
    }

    pub(super) fn use_offered_rule(&mut self, shared: &mut Shared) {
        shared.notices().remove(|notice| notice.offer == Some(Offer::UseRule));
        if let Some(rule) = self.offered_rule.take() {
            self.switch_rule(&rule, shared);
        }
    }
}
