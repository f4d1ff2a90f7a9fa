//! How long something has been taking.

use std::time::Duration;

/// A mean in which the last sixty or so values count most.
#[derive(Default)]
pub struct Average {
    pub millis: f64,
    pub last_millis: f64,
    count: u32,
}

impl Average {
    pub fn add(&mut self, time: Duration) {
        self.count = (self.count + 1).min(60);
        self.last_millis = time.as_secs_f64() * 1e3;
        self.millis += (self.last_millis - self.millis) / f64::from(self.count);
    }
}
