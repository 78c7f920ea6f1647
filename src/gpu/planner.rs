//! Chooses the kernel for each pass.

use std::sync::Arc;

use super::Gpu;
use super::kernel::{Kernel, KernelSpec, Logic, Shape};
use super::passes::step_layout;
use super::slots::Slots;

pub struct Planner {
    logic: Logic,
    forced: Option<Shape>,
}

fn env(name: &str, default: Shape) -> Shape {
    std::env::var(name).map_or(default, |t| {
        let v: Vec<u32> = t.split('x').map(|n| n.parse().unwrap()).collect();
        Shape::new(v[0], v[1], v[2])
    })
}

impl Planner {
    pub fn new(logic: Logic) -> Self {
        Self { logic, forced: None }
    }

    pub fn force(&mut self, shape: Shape) {
        self.forced = Some(shape);
    }

    pub fn deepest(&self, _gpu: &Gpu, slots: &Slots) -> Shape {
        if slots.lattice.is_twisted() {
            return Shape::new(256, 1, 2);
        }
        self.forced.unwrap_or(env("DEEP", Shape::new(256, 4, 2)))
    }

    pub fn cost(&self, shape: Shape) -> f64 {
        f64::from(shape.depth + 6)
    }

    pub fn choose(&mut self, gpu: &Gpu, slots: &Slots, _awake: usize, remaining: u64, room: u64) -> (Arc<Kernel>, u32) {
        let deep = self.deepest(gpu, slots);
        let shape = if remaining.min(room) >= deep.depth.into() { deep } else { Shape::new(256, 1, 2) };
        let spec = KernelSpec { logic: self.logic, edges: slots.lattice.edges(), shape };
        if let Ok(p) = std::env::var("DUMP") {
            std::fs::write(p, spec.wgsl(gpu).replace("SIZE: u32 = 8u", "SIZE: u32 = 64u")).unwrap();
            std::process::exit(0)
        }
        (
            gpu.kernels.get(&spec).unwrap_or_else(|| spec.kernel(gpu, &step_layout(gpu))),
            std::env::var("ROWS").map_or(256, |r| r.parse().unwrap()),
        )
    }
}
#[cfg(test)]
pub fn all_shapes() -> Vec<Shape> {
    vec![Shape::new(256, 4, 2), Shape::new(128, 16, 4)]
}
