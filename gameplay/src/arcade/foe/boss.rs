//! What a boss is made of, in `assets/prefabs/bosses.toml`. How it fights is in `bosses/`.

use glam::Vec2;
use hotshot_api::{Component, Data, PrefabId, TICK, Text};

use crate::ticks;

/// Seconds for which a boss neither fires nor can be touched, before each phase and its death.
pub const REST: f32 = 1.6;

#[derive(Clone, Copy, Data)]
#[repr(u8)]
pub enum Movement {
    /// A figure of eight around a point, so far each way, in so many seconds.
    Hover {
        around: Vec2,
        sway: Vec2,
        period: f32,
    },
    Chase {
        speed: f32,
    },
}

#[derive(Clone, Copy, Data)]
pub struct Phase {
    pub name: Text<24>,
    pub movement: Movement,
    /// The strength of the boss's `Well`, if it has one.
    pub pull: f32,
    pub patterns: [Pattern; 2],
}

#[derive(Clone, Copy, Component)]
pub struct Boss {
    pub name: Text<16>,
    /// Those with a name are fought, in order.
    pub phases: [Phase; 4],
    /// Seconds that a phase may last.
    pub time_limit: f32,
    /// Points for breaking a phase unwounded.
    pub bonus: u32,
    pub muzzles: Muzzles,
    /// Degrees a second that it turns to the nearest player; with 0 it keeps its spin.
    pub turn_rate: f32,
    /// The phase that it is in. Past the last, it is dying.
    pub phase: usize,
    /// Steps since that began, its rest included.
    pub age: u32,
    /// The players' wounds when it did.
    pub wounds_before: u32,
}

impl Boss {
    pub fn phase_count(&self) -> usize {
        self.phases.iter().take_while(|phase| !phase.name.is_empty()).count()
    }

    pub fn current(&self) -> Option<&Phase> {
        self.phases[..self.phase_count()].get(self.phase)
    }

    /// Steps that it has fought in this phase; `None` while it rests.
    pub fn fought(&self) -> Option<u32> {
        self.age.checked_sub(ticks(REST))
    }

    pub fn seconds_left(&self) -> f32 {
        self.time_limit - self.fought().unwrap_or(0) as f32 * TICK
    }
}

#[derive(Clone, Copy, Data)]
#[repr(u8)]
pub enum Aim {
    /// At each player in turn, a cycle each.
    Player,
    /// Straight out from the boss's centre.
    Outward,
    /// Round and round, at so many degrees a second.
    Turning(f32),
    /// To and fro across the boss's nose, so many degrees each way, once a cycle.
    Sweeping(f32),
}

#[derive(Clone, Copy, PartialEq, Data)]
#[repr(u8)]
pub enum Source {
    Center,
    EveryMuzzle,
    /// The next muzzle at each cycle.
    NextMuzzle,
}

/// A boss's guns, evenly spaced around its nose.
#[derive(Clone, Copy, Data)]
pub struct Muzzles {
    pub count: u32,
    /// The degrees that they cover; 360 is all the way round.
    pub arc: f32,
    /// From its centre.
    pub distance: f32,
}

#[derive(Clone, Copy, Data)]
pub struct Pattern {
    /// A bullet or an enemy. With none, the pattern does nothing.
    pub ammo: PrefabId,
    pub from: Source,
    pub aim: Aim,
    pub speed: f32,
    /// Shots in each volley.
    #[default(1)]
    pub count: u32,
    /// The degrees that they cover; 360 is a ring.
    pub arc: f32,
    /// Volleys in each cycle.
    #[default(1)]
    pub volleys: u32,
    /// Seconds between them.
    pub gap: f32,
    /// Seconds from the start of one cycle to the next.
    #[default(1.0)]
    pub cycle: f32,
    /// Seconds before the first.
    pub delay: f32,
}
