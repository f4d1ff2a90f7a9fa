//! Switches for the inspector and for scene files. A run that has used one enters no score.

use hotshot_api::{Resource, World};

use super::run::Run;
use super::{director, upgrades};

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

pub fn apply(world: &mut World) {
    let cheats = world.resource_mut::<Cheats>();
    let wave = std::mem::take(&mut cheats.jump_to_wave);
    let all_upgrades = std::mem::take(&mut cheats.all_upgrades);
    if cheats.invulnerable || cheats.autopilot || all_upgrades || wave > 0 {
        world.resource_mut::<Run>().cheated = true;
    }
    if wave > 0 {
        director::jump_to(world, wave);
    }
    if all_upgrades {
        upgrades::grant_all(world);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::super::director::Director;
    use super::super::enemies::Foe;
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_jump_happens_once_empties_the_field_and_marks_the_run() {
        let (mut game, _) = arena();
        game.place("dart", Vec2::ZERO);
        game.tick(apply);
        assert!(!game.world().resource::<Run>().cheated);
        game.world().resource_mut::<Cheats>().jump_to_wave = 10;
        game.tick(apply);
        assert_eq!(game.count::<Foe>(), 0);
        let world = game.world();
        assert_eq!(world.resource::<Director>().wave, 10);
        assert_eq!(world.resource::<Cheats>().jump_to_wave, 0);
        assert!(world.resource::<Run>().cheated);
    }
}
