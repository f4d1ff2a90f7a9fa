//! How long things have been taking.

use std::time::Duration;

/// What each part of a simulation's work costs.
pub struct Timings {
    /// A tick.
    pub tick: Average,
    /// Gameplay's `draw`.
    pub draw: Average,
    /// Putting a tick into the history.
    pub(super) record: Average,
    /// Getting one out.
    pub seek: Average,
    stopwatch: fn() -> Duration,
}

impl Timings {
    pub(super) fn new(stopwatch: fn() -> Duration) -> Self {
        let [tick, draw, record, seek] = Default::default();
        Self { tick, draw, record, seek, stopwatch }
    }

    /// What it costs to put a tick into this timeline.
    pub fn record_millis(&self, timeline: &crate::Timeline) -> f64 {
        if timeline.why_off().is_some() { 0.0 } else { self.record.millis }
    }

    pub(super) fn now(&self) -> Duration {
        (self.stopwatch)()
    }
}

/// A mean in which the last sixty or so values count most.
#[derive(Default)]
pub struct Average {
    /// That mean.
    pub millis: f64,
    /// The last value.
    pub last_millis: f64,
    count: u32,
}

impl Average {
    pub(super) fn add(&mut self, time: Duration) {
        self.count = (self.count + 1).min(60);
        self.last_millis = time.as_secs_f64() * 1e3;
        self.millis += (self.last_millis - self.millis) / f64::from(self.count);
    }
}
