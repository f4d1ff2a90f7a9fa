//! When to ask for the next frame, and how many there have been.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// Rings once at each moment that it is sent. The event loop's own timer would not do: on Windows it
/// stands still while the window is dragged, and the game would go on behind a frozen picture.
pub fn alarm(ring: impl Fn() + Send + 'static) -> Sender<Instant> {
    let (alarm, moments) = mpsc::channel::<Instant>();
    thread::spawn(move || {
        for moment in moments {
            thread::sleep(moment.saturating_duration_since(Instant::now()));
            ring();
        }
    });
    alarm
}

/// When the next frame is due, after one that was due at `last` and was on screen at `now`.
pub fn next_due(last: Instant, now: Instant, period: Duration) -> Instant {
    // A swap that ends about a period on has waited for vsync, or was late. Either way the timer
    // starts again from here: it neither fights the monitor's clock nor hurries to catch up.
    if now >= last + period.mul_f32(0.95) { now } else { last + period }
}

/// How drawing is going.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameStats {
    /// Frames drawn since the window opened.
    pub count: u64,
    /// Frames a second, lately; 0 while nothing is being drawn.
    pub fps: f32,
    /// What the last frame took to draw, without the wait for vsync.
    pub draw_millis: f32,
    /// Its draw calls.
    pub draw_calls: u32,
}

/// Keeps the [`FrameStats`].
pub struct FrameCounter {
    stats: FrameStats,
    /// When the current span began, and the frames since.
    span: (Instant, u32),
}

impl FrameCounter {
    /// The rate is averaged over this long.
    const SPAN: Duration = Duration::from_millis(500);

    pub fn new(now: Instant) -> Self {
        Self { stats: FrameStats::default(), span: (now, 0) }
    }

    pub fn count(&mut self, now: Instant, drawing: Duration, draw_calls: u32) {
        let (count, draw_millis) = (self.stats.count + 1, drawing.as_secs_f32() * 1000.0);
        self.stats = FrameStats { count, draw_millis, draw_calls, ..self.stats };
        if self.is_idle(now) {
            (self.stats.fps, self.span) = (0.0, (now, 0));
            return;
        }
        self.span.1 += 1;
        let elapsed = now - self.span.0;
        if elapsed >= Self::SPAN {
            self.stats.fps = self.span.1 as f32 / elapsed.as_secs_f32();
            self.span = (now, 0);
        }
    }

    fn is_idle(&self, now: Instant) -> bool {
        now - self.span.0 > 3 * Self::SPAN
    }

    pub fn stats(&self, now: Instant) -> FrameStats {
        FrameStats { fps: if self.is_idle(now) { 0.0 } else { self.stats.fps }, ..self.stats }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn a_quick_frame_waits_and_a_stall_is_not_made_up_for() {
        let start = Instant::now();
        let due = |took: u32| next_due(start, start + took * MS, 100 * MS) - start;
        assert_eq!([due(10), due(98), due(5000)], [100 * MS, 98 * MS, 5000 * MS]);
    }

    #[test]
    fn the_rate_is_counted_and_falls_to_zero_at_rest() {
        let start = Instant::now();
        let mut counter = FrameCounter::new(start);
        for frame in 1..=50 {
            counter.count(start + frame * 20 * MS, 250 * MS, 6);
        }
        let expected = FrameStats { count: 50, fps: 50.0, draw_millis: 250.0, draw_calls: 6 };
        assert_eq!(counter.stats(start + 1000 * MS), expected);
        assert_eq!(counter.stats(start + 9000 * MS), FrameStats { fps: 0.0, ..expected });
    }
}
