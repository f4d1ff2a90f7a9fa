//! What lasts for a whole run, and the cheats that can bend it.

use hotshot_api::{Data, PrefabId, Resource, Rng};

/// Seeds have six digits.
pub const SEEDS: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Mode {
    Solo,
    /// Two people.
    Pair,
    /// The pilot is player 2.
    Wingman,
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["ONE PLAYER", "TWO PLAYERS", "WITH THE PILOT"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Level {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Level {
    pub fn name(self) -> &'static str {
        ["EASY", "NORMAL", "HARD"][self as usize]
    }
}

/// What is chosen before a run.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
pub struct Setup {
    pub mode: Mode,
    pub level: Level,
    /// Each player's. Without one, they fly the scene's.
    pub ships: [PrefabId; 2],
    /// Without one, it follows from the scene's.
    pub seed: Option<u32>,
}

#[derive(Clone, Copy, Resource)]
pub struct Run {
    /// The players share them.
    pub spare_ships: u32,
    /// Handed to each player, and back to 0.
    pub bombs: u32,
    /// How long it has lasted.
    pub steps: u32,
    /// Steps since anyone was flying.
    pub adrift: u32,
    /// The last ship is lost.
    pub over: bool,
    /// The last boss has been beaten.
    pub won: bool,
    /// The title's demo: one wave for ever, and no end of ships.
    pub demo: bool,
    pub cheated: bool,
    /// The points with which it last ended. A run that is won may go on, and end again.
    pub entered: u64,
    pub setup: Setup,
    pub seed: u32,
    /// Tells it from other runs of the same seed.
    pub id: u64,
}

impl Run {
    /// A generator for one of a wave's draws. It follows from the seed alone, so a seed brings the
    /// same packs and cards however it is played.
    pub fn dice(&self, wave: u32, draw: u32) -> Rng {
        let key = u64::from(self.seed) << 40 ^ u64::from(wave) << 20 ^ u64::from(draw);
        Rng::new(Rng::new(key).bits())
    }
}

/// Switches for the inspector and for scene files.
#[derive(Clone, Copy, Resource)]
pub struct Cheats {
    pub invulnerable: bool,
    /// Empties the field, starts this wave, and goes back to 0. Every fifth wave is a boss.
    pub jump_to_wave: u32,
    /// The pilot flies every ship, and chooses the upgrades.
    pub autopilot: bool,
    /// Raises every upgrade to its top level, and goes back to false.
    pub all_upgrades: bool,
}
