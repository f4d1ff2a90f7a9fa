//! Tells the window what the player is busy with: typing, or a pad, which no desktop counts as use.

use std::time::Duration;

use super::window::Handle;

/// How long a game may go on with no touch of the pad, as in a cut scene, and still count as played.
const PATIENCE: Duration = Duration::from_secs(120);
/// Well within the shortest wait that a screensaver can be given.
const REMINDER: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Attention {
    /// When a pad last moved.
    pub pad_used: Option<Duration>,
    /// When the screensaver was last put off, if it still is.
    reminded: Option<Duration>,
    takes_text: bool,
}

impl Attention {
    pub fn tell(&mut self, window: &Handle, is_playing: bool, wants_text: bool, now: Duration) {
        // In a pause the host's keys work, which an input method would swallow.
        if self.takes_text != (wants_text && is_playing) {
            self.takes_text ^= true;
            window.take_text(self.takes_text);
        }
        if let Some(is_awake) = self.reminder(is_playing, now) {
            window.keep_awake(is_awake);
        }
    }

    fn reminder(&mut self, is_playing: bool, now: Duration) -> Option<bool> {
        if !is_playing || self.pad_used.is_none_or(|used| now > used + PATIENCE) {
            return self.reminded.take().map(|_| false);
        }
        self.reminded.is_none_or(|last| now >= last + REMINDER).then(|| {
            self.reminded = Some(now);
            true
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_screensaver_waits_while_a_pad_is_played_with_and_no_longer() {
        let mut attention = Attention::default();
        assert_eq!(attention.reminder(true, Duration::ZERO), None);
        attention.pad_used = Some(Duration::ZERO);
        let told =
            [(true, 1), (true, 2), (true, 30), (false, 31), (true, 32), (true, 121), (true, 200)]
                .map(|(is_playing, now)| attention.reminder(is_playing, Duration::from_secs(now)));
        assert_eq!(
            told,
            [Some(true), None, Some(true), Some(false), Some(true), Some(false), None]
        );
    }
}
