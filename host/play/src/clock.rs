//! Turns the time that passes into ticks, whatever the frame rate.

use std::time::Duration;

use hotshot_api::TICK_RATE;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64);

/// After a stall, the rest is forgotten: catching up would fast-forward the player into a wall.
const MAX_CATCH_UP: u32 = 5;

/// Its times count from any fixed moment.
pub struct Clock {
    /// `None` while time stands still.
    next_tick: Option<Duration>,
    tick_length: Duration,
    speed: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { next_tick: None, tick_length: TICK, speed: 1.0 }
    }
}

impl Clock {
    /// When the next tick is due, unless time stands still.
    pub fn next_tick(&self) -> Option<Duration> {
        self.next_tick
    }

    /// 1 is real time.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Makes ticks come this many times as often.
    pub fn set_speed(&mut self, speed: f32) {
        *self = Self { next_tick: None, tick_length: TICK.div_f64(speed.into()), speed };
    }

    /// Makes time stand still.
    pub fn stop(&mut self) {
        self.next_tick = None;
    }

    /// How many ticks to run now. A stopped clock starts with one.
    pub fn take_due(&mut self, now: Duration) -> u32 {
        let next = self.next_tick.unwrap_or(now);
        let Some(late) = now.checked_sub(next) else { return 0 };
        let due = late.div_duration_f64(self.tick_length) as u32 + 1;
        let fits = due <= MAX_CATCH_UP;
        self.next_tick =
            Some(if fits { next + self.tick_length * due } else { now + self.tick_length });
        due.min(MAX_CATCH_UP)
    }

    /// How far `now` lies from the last tick to the next; 1 while time stands still.
    pub fn blend(&self, now: Duration) -> f32 {
        let left = self.next_tick.map_or(Duration::ZERO, |next| next.saturating_sub(now));
        1.0 - left.div_duration_f32(self.tick_length).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_speed_is_the_same_at_any_frame_rate() {
        for rate in [30, 60, 144, 5000] {
            let (mut clock, start) = (Clock::default(), Duration::from_secs(9));
            let frames =
                (0..=10 * rate).map(|frame| start + Duration::from_secs(frame) / rate as u32);
            let ticks: u32 = frames.map(|now| clock.take_due(now)).sum();
            assert_eq!(ticks, 601, "at {rate} Hz");
        }
    }

    #[test]
    fn slow_motion_has_fewer_ticks() {
        let (mut clock, start) = (Clock::default(), Duration::from_secs(9));
        clock.set_speed(0.25);
        let ticks: u32 = (0..=600).map(|frame| clock.take_due(start + TICK * frame)).sum();
        assert_eq!(ticks, 151);
    }

    #[test]
    fn a_stall_is_not_caught_up() {
        let (mut clock, start) = (Clock::default(), Duration::from_secs(9));
        clock.take_due(start);
        let later = start + Duration::from_secs(5);
        assert_eq!((clock.take_due(later), clock.take_due(later)), (MAX_CATCH_UP, 0));
    }

    #[test]
    fn a_frame_halfway_between_ticks_blends_by_half() {
        let (mut clock, start) = (Clock::default(), Duration::from_secs(9));
        assert_eq!(clock.blend(start), 1.0);
        clock.take_due(start);
        assert!((clock.blend(start + TICK / 2) - 0.5).abs() < 1e-3);
    }
}
