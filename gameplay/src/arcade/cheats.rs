//! Carries out the cheats. A run that has used one enters no score.

use hotshot_api::World;

use super::run::{Cheats, Run};
use super::{director, upgrades};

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

    use super::super::foe::Foe;
    use super::super::wave::Director;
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
