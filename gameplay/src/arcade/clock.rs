//! The action takes one step a tick, fewer in slow motion, and none behind a menu.
//!
//! A step is always the same length, so no rule knows of slow motion. Drawing stretches each step
//! over the ticks that it lasts, which keeps it smooth.

use hotshot_api::{Resource, TICK, World};

use crate::ticks;

#[derive(Clone, Copy, Resource)]
pub struct Clock {
    /// Steps taken.
    pub steps: u32,
    /// Ticks of slow motion left.
    pub slow: u32,
    /// Steps a tick.
    #[default(1.0)]
    pub pace: f32,
    /// How much of the last step has been shown when this tick ends.
    #[default(1.0)]
    pub shown: f32,
}

impl Clock {
    /// How far through the last step a frame is, given how far through the last tick.
    pub fn blend(&self, tick_blend: f32) -> f32 {
        self.shown - self.pace * (1.0 - tick_blend)
    }

    /// Seconds of action, for animations.
    pub fn seconds(&self, blend: f32) -> f32 {
        (self.steps as f32 + blend) * TICK
    }
}

pub fn slow_motion(world: &mut World, seconds: f32) {
    let clock = world.resource_mut::<Clock>();
    clock.slow = clock.slow.max(ticks(seconds));
}

/// Says whether the action takes a step in this tick.
pub fn advance(world: &mut World, stopped: bool) -> bool {
    let clock = world.resource_mut::<Clock>();
    if stopped {
        clock.pace = 0.0;
        return false;
    }
    // Its last third of a second eases back to full speed.
    clock.pace = (1.0 - clock.slow as f32 / 27.0).max(0.25);
    clock.shown = if clock.slow == 0 { 2.0 } else { clock.shown + clock.pace };
    clock.slow = clock.slow.saturating_sub(1);
    let due = clock.shown > 1.0;
    if due {
        clock.shown -= 1.0;
        clock.steps += 1;
    }
    due
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::arena;

    #[test]
    fn slow_motion_is_smooth_and_ends() {
        let (mut game, _) = arena();
        let mut world = game.world();
        slow_motion(&mut world, 1.0);
        for _ in 0..40 {
            let before = *world.resource::<Clock>();
            advance(&mut world, false);
            let after = world.resource::<Clock>();
            let jump = after.seconds(after.blend(0.0)) - before.seconds(before.blend(1.0));
            assert!(jump.abs() < 1e-5);
        }
        assert_eq!(world.resource::<Clock>().steps, 10);
        (0..20).for_each(|_| _ = advance(&mut world, false));
        assert!((0..10).all(|_| advance(&mut world, false)));
        assert_eq!(world.resource::<Clock>().blend(0.5), 0.5);
    }

    #[test]
    fn a_stopped_picture_holds_still_between_ticks() {
        let (mut game, _) = arena();
        assert!(!advance(&mut game.world(), true));
        let clock = *game.world().resource::<Clock>();
        assert_eq!(clock.blend(0.0), clock.blend(1.0));
    }
}
