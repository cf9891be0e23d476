//! Where a game's frames spend their time, on average.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Pipeline {
    /// From a frame's start to its present.
    pub cpu_ms: Option<f64>,
    pub gpu_ms: Option<f64>,
    pub gpu_busy_percent: Option<f64>,
    /// From a frame's start to the screen.
    pub latency_ms: Option<f64>,
    /// The part of that from its present until the frame before it was shown.
    pub queue_ms: Option<f64>,
}

impl Pipeline {
    pub fn describe_work(&self) -> Option<String> {
        let parts = [
            self.cpu_ms.map(|ms| format!("CPU {ms:.1} ms from start to present")),
            self.gpu_ms.map(|ms| format!("GPU {ms:.1} ms")),
            self.gpu_busy_percent.map(|percent| format!("GPU {percent:.0}% busy")),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
    }

    pub fn describe_latency(&self) -> Option<String> {
        let queue = self.queue_ms.map(|ms| format!(", of which {ms:.1} ms is in a queue behind earlier frames"));
        Some(format!("{:.1} ms from start to screen{}", self.latency_ms?, queue.unwrap_or_default()))
    }
}
