//! The choice of a grid's shape, shared by the soup and rule panels.

use egui::Ui;
use lifescope_core::life::{Rule, RuleError, Topology};

use crate::ui::widgets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edges {
    #[default]
    Unbounded,
    Torus,
    Dead,
    Klein,
    Cross,
    Sphere,
}

impl Edges {
    const ALL: [Self; 6] = [Self::Unbounded, Self::Torus, Self::Dead, Self::Klein, Self::Cross, Self::Sphere];

    pub fn of(topology: Topology) -> Self {
        match topology {
            _ if topology.is_unbounded() => Self::Unbounded,
            Topology::Plane { .. } => Self::Dead,
            Topology::Torus { .. } => Self::Torus,
            Topology::Klein { .. } => Self::Klein,
            Topology::Cross { .. } => Self::Cross,
            Topology::Sphere { .. } => Self::Sphere,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Unbounded => "Unbounded plane",
            Self::Torus => "Torus",
            Self::Dead => "Dead edges",
            Self::Klein => "Klein bottle",
            Self::Cross => "Cross-surface",
            Self::Sphere => "Sphere",
        }
    }

    /// `rule` on a grid of this shape. A sphere takes the longer side.
    pub fn around(self, rule: &Rule, [width, height]: [u32; 2]) -> Result<Rule, RuleError> {
        let suffix = match self {
            Self::Unbounded => String::new(),
            Self::Torus => format!("T{width},{height}"),
            Self::Dead => format!("P{width},{height}"),
            Self::Klein => format!("K{width}*,{height}"),
            Self::Cross => format!("C{width},{height}"),
            Self::Sphere => format!("S{}", width.max(height)),
        };
        rule.on_grid(&suffix)
    }

    pub fn choose(&mut self, ui: &mut Ui) {
        widgets::drop_down(ui, "Edges", self.name(), ui.available_width(), |ui| {
            for edges in Self::ALL {
                ui.selectable_value(self, edges, edges.name());
            }
        });
    }
}
