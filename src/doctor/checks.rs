//! Runs each kernel in each of its shapes, and compares the cells with the CPU engine's.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifescope_core::cpu::CpuEngine;
use lifescope_core::engine::{DEFAULT_CPU_MEMORY, Engine};
use lifescope_core::life::{EngineError, Finder, Origin, Rect, Rule, RuleError, RuleText, Soup, Start};

use super::report::{Checked, Verdict};
use crate::bench::BenchError;
use crate::gpu::{Gpu, GpuEngine, Plan, Shape, Tuning};

/// Between them, these have each kind of edge, and both phases.
const RULES_FOR_EVERY_SHAPE: [&str; 3] = ["B3/S23", "B36/S23:T700,530", "B01245/S01245:P700,530"];

/// Each of these gets the shapes that it would get in a run. They have every other kind of kernel and plane.
const OTHER_RULES: [&str; 14] = [
    "B3/S2-i34q",
    "B3/S23:K700*,530",
    "B2/S34H:T768,512",
    "345/2/4:T700,530",
    "LifeHistory",
    "Serizawa",
    "B3/S135|B2/S5",
    "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0:T702,530",
    "2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15",
    "B4/S345L:P700,530",
    "R5,C0,M1,S34..58,B34..45,NM",
    "R12,C0,M1,S313..625,B313..625,NM:P700,530",
    "R40,C3,M1,S1400..3000,B1300..1400,NN:T700,530",
    "R2,C0,S4-6,B4,NL:T700,530",
];

/// The size and the density. It has several tiles each way.
const SOUP: ([u32; 2], f64) = ([700, 530], 0.4);
/// A table that is matched directly is hundreds of times slower.
const TABLE_SOUP: ([u32; 2], f64) = ([280, 20], 0.4);

/// A multiple of the depth of each of Life's shapes. A kernel of depth 1 gets fewer.
const GENERATIONS: u64 = 960;
const SINGLE_GENERATIONS: u64 = 24;

pub struct Check {
    rule: Rule,
    shape: Shape,
}

/// A rule whose decision tree would be too large, so that its table is matched directly.
fn large_table() -> Result<Rule, RuleError> {
    let live = (1..256).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let any: String = "abcdef".chars().map(|name| format!("var {name}={{0,{live}}}\n")).collect();
    let text = format!(
        "@RULE LargeTable\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n{any}var live={{{live}}}\n\
         0,live,live,a,b,c,d,e,f,live\nlive,live,0,0,0,0,a,b,c,0\nlive,0,0,0,0,0,a,b,c,7\n"
    );
    Rule::from_file(&RuleText::self_named(&text, Origin::Text { first_line: 1 }), &Finder::default())
}

/// The checks for this kind of adapter. Those of Life come first, in case time runs out.
pub fn all(gpu: &Gpu) -> Result<Vec<Check>, BenchError> {
    let unreadable = |error: RuleError| BenchError::Failed(error.to_string());
    let class = gpu.class();
    let life_shapes = Tuning::shapes_on(class);
    let mut checks: Vec<Check> = Vec::new();
    let mut add = |rule: &Rule, shape: Shape| {
        if !checks.iter().any(|check| (&check.rule, check.shape) == (rule, shape)) {
            checks.push(Check { rule: rule.clone(), shape });
        }
    };
    for text in RULES_FOR_EVERY_SHAPE {
        let rule = text.parse().map_err(unreadable)?;
        life_shapes.iter().flat_map(|&shape| [shape, shape.single()]).for_each(|shape| add(&rule, shape));
    }
    for rule in OTHER_RULES.into_iter().map(str::parse).chain([large_table()]) {
        let rule = rule.map_err(unreadable)?;
        for &life in &life_shapes {
            let Plan { single, deep } = Plan::for_rule(&rule, class, life)?;
            // A light rule has the same kernels as Life, with other gates.
            if deep != life || life.is_team() {
                add(&rule, deep);
                add(&rule, single);
            }
        }
    }
    Ok(checks)
}

impl Check {
    /// A shape that gives wrong cells, or loses the device, is never used on this adapter again.
    pub fn run(&self, gpu: &Arc<Gpu>) -> Checked {
        let began = Instant::now();
        let ([width, height], density) = if self.shape == Shape::TABLE { TABLE_SOUP } else { SOUP };
        let start = Start::Soup { soup: Soup::new(width, height, density, 1), rule: self.rule.clone() };
        let verdict = self.judge(gpu, &start, &start);
        Checked { seconds: began.elapsed().as_secs_f64(), verdict, ..self.not_run() }
    }

    pub fn not_run(&self) -> Checked {
        Checked {
            subject: self.rule.to_string(),
            shape: Some(self.shape.to_string()),
            verdict: Verdict::NotRun,
            seconds: 0.0,
        }
    }

    fn judge(&self, gpu: &Arc<Gpu>, for_gpu: &Start, for_cpu: &Start) -> Verdict {
        let agree = self.agree(gpu, for_gpu, for_cpu);
        if matches!(agree, Ok(false) | Err(EngineError::DeviceLost(_))) {
            gpu.note_failure(self.shape);
        }
        Verdict::of(agree)
    }

    fn agree(&self, gpu: &Arc<Gpu>, for_gpu: &Start, for_cpu: &Start) -> Result<bool, EngineError> {
        let generations = if self.shape.depth == 1 { SINGLE_GENERATIONS } else { GENERATIONS };
        let outcome = |engine: &mut dyn Engine, start: &Start| {
            engine.restore(start)?;
            engine.work(generations, Duration::MAX)?;
            Ok::<_, EngineError>((engine.summary()?, engine.cells(Rect::EVERYWHERE)?))
        };
        let mut engine = GpuEngine::new(gpu, &self.rule, gpu.default_memory())?;
        engine.force(Tuning::uniform(self.shape, gpu.tuning().invocations));
        Ok(outcome(&mut engine, for_gpu)? == outcome(&mut CpuEngine::new(&self.rule, DEFAULT_CPU_MEMORY)?, for_cpu)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Class;

    #[test]
    fn a_card_has_every_shape_and_every_kind_of_kernel_checked() {
        let checks = all(&Gpu::card_for_tests()).unwrap();
        let others = [Tuning::patchy(Class::Card).unwrap(), Shape::TREE, Shape::TABLE, Shape::WIDE];
        for &shape in Tuning::candidates(Class::Card).iter().chain(&others) {
            assert!(checks.iter().any(|check| check.shape == shape), "{shape}");
        }
    }

    #[test]
    fn a_shape_that_fails_is_not_used_again_and_a_rule_with_no_other_is_refused() {
        let gpu = Gpu::for_tests().spare_device().unwrap();
        let soup = |rule: &str, seed| Start::Soup { soup: Soup::new(90, 90, 0.4, seed), rule: rule.parse().unwrap() };
        let started = |start: &Start| {
            let mut engine = GpuEngine::new(&gpu, start.rule(), 1 << 30).unwrap();
            engine.restore(start).map(|()| engine).unwrap()
        };
        for rule in ["B3/S23", "Serizawa", "R2,C0,S4-6,B4,NM"] {
            let (start, other) = (soup(rule, 1), soup(rule, 2));
            let check = Check { rule: start.rule().clone(), shape: started(&start).shape_for(1) };
            assert_eq!(check.judge(&gpu, &start, &start), Verdict::Right);
            assert!(!gpu.has_failed(check.shape));
            assert_eq!(check.judge(&gpu, &start, &other), Verdict::Wrong);
            let mut engine = started(&start);
            match engine.work(1, Duration::MAX) {
                Ok(done) => assert!(rule == "B3/S23" && done == 1 && engine.shape_for(1) != check.shape),
                Err(error) => assert!(rule != "B3/S23" && error.to_string().contains("failed its check"), "{error}"),
            }
        }
    }
}
