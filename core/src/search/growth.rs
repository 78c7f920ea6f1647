//! Catagolue's names for what grows for ever.

pub const PATHOLOGICAL: &str = "PATHOLOGICAL";
pub const REPLICATOR: &str = "zz_REPLICATOR";
pub const EXPLOSIVE: &str = "zz_EXPLOSIVE";
pub const QUADRATIC: &str = "zz_QUADRATIC";

/// Each name is for growth below a power.
const POWERS: [(f64, &str); 4] = [(1.15, PATHOLOGICAL), (1.65, REPLICATOR), (2.1, "zz_LINEAR"), (2.9, EXPLOSIVE)];

/// The name by the power of time that the summed population follows. The populations are evenly spaced, from the start.
pub fn name_by_power(populations: &[u64]) -> &'static str {
    let early = (populations.len() / 8).max(1);
    let sum = |count: usize| populations.iter().take(count).sum::<u64>().max(1) as f64;
    let power = (sum(populations.len()) / sum(early)).ln() / (populations.len() as f64 / early as f64).ln();
    POWERS.iter().find(|(bound, _)| power < *bound).map_or(QUADRATIC, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_is_named_by_its_power() {
        let name = |power: f64| {
            name_by_power(&Vec::from_iter((1..1000).map(|time| (50.0 * f64::from(time).powf(power)) as u64)))
        };
        assert_eq!(
            [0.0, 0.585, 1.0, 1.585, 2.0].map(name),
            [PATHOLOGICAL, REPLICATOR, "zz_LINEAR", EXPLOSIVE, QUADRATIC]
        );
    }
}
