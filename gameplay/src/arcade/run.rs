//! What lasts for a whole run, and the cheats that can bend it.

use hotshot_api::Resource;

#[derive(Clone, Copy, Resource)]
pub struct Run {
    pub spare_ships: u32,
    pub bombs: u32,
    /// How long it has lasted.
    pub steps: u32,
    /// Steps since the ship was lost.
    pub adrift: u32,
    /// The last ship is lost.
    pub over: bool,
    /// The last boss has been beaten.
    pub won: bool,
    /// The title's demo: one wave for ever, and no end of ships.
    pub demo: bool,
    pub cheated: bool,
    /// The points that this run has entered in the table of scores.
    pub entered: u64,
}

/// Switches for the inspector and for scene files.
#[derive(Clone, Copy, Resource)]
pub struct Cheats {
    pub invulnerable: bool,
    /// Empties the field, starts this wave, and goes back to 0. Every fifth wave is a boss.
    pub jump_to_wave: u32,
    /// The pilot flies, and chooses the upgrades.
    pub autopilot: bool,
    /// Raises every upgrade to its top level, and goes back to false.
    pub all_upgrades: bool,
}
