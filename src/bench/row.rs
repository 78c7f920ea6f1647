//! One line of a benchmark's results.

use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    pub workload: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// Whatever else was measured, by name.
    #[serde(flatten)]
    pub figures: serde_json::Map<String, serde_json::Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ratios: Vec<Ratio>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Ratio {
    pub peer: String,
    pub peer_seconds: f64,
    /// Above 1 if the workload ran faster than its peer.
    pub speed: f64,
}

impl Row {
    pub fn new(workload: impl Into<String>, seconds: Option<f64>) -> Self {
        Self { workload: workload.into(), seconds, ..Self::default() }
    }

    pub fn with(mut self, name: &str, figure: impl Into<serde_json::Value>) -> Self {
        self.figures.insert(name.into(), figure.into());
        self
    }

    /// `peer_seconds` is what the peer takes for the same work, or None if it is not installed.
    pub fn against(mut self, peer: &str, peer_seconds: Option<f64>) -> Self {
        let ratio =
            |(own, peer_seconds): (f64, f64)| Ratio { peer: peer.into(), peer_seconds, speed: peer_seconds / own };
        self.ratios.extend(self.seconds.zip(peer_seconds).map(ratio));
        self
    }
}

impl std::fmt::Display for Row {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}", self.workload)?;
        self.seconds.iter().try_for_each(|seconds| write!(formatter, ": {seconds:.3} s"))?;
        for Ratio { peer, peer_seconds, speed } in &self.ratios {
            write!(formatter, "\n    {speed:.2} times the speed of {peer} ({peer_seconds:.3} s)")?;
        }
        let figure = |(name, value): (&String, &serde_json::Value)| {
            let value = match value.as_f64() {
                Some(number) if value.is_f64() && number >= 1e6 => format!("{number:.2e}"),
                Some(number) if number != 0.0 && number < 0.01 => format!("{number:.1e}"),
                Some(number) if value.is_f64() => format!("{number:.3}"),
                _ => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            };
            format!("{} {value}", name.replace('_', " "))
        };
        let figures: Vec<_> = self.figures.iter().map(figure).collect();
        figures.chunks(3).try_for_each(|line| write!(formatter, "\n    {}", line.join(", ")))
    }
}
