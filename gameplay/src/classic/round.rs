//! The player wins when every enemy is dead and loses at 0 hit points, and may then play again.

use hotshot_api::{Data, FIELD, Request, Resource, World};

use super::enemy::Enemy;
use super::player::Player;
use crate::sound;

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Outcome {
    Playing,
    Won,
    Lost,
}

#[derive(Clone, Copy, Resource)]
pub struct Round {
    pub outcome: Outcome,
    /// Ticks since it was decided.
    pub ticks_over: u32,
}

pub fn judge_round(world: &mut World) {
    if world.input().pressed("menu") {
        world.request(Request::Scene("title".into()));
    } else if world.resource::<Round>().outcome != Outcome::Playing {
        world.resource_mut::<Round>().ticks_over += 1;
        // One key may both fire and confirm, and the last shots should not skip the result.
        let still_firing = world.input().held("fire") && world.resource::<Round>().ticks_over < 60;
        if world.input().pressed("confirm") && !still_firing {
            world.request(Request::Scene("classic".into()));
        }
    } else if world.entities::<Player>().next().is_none() {
        world.resource_mut::<Round>().outcome = Outcome::Lost;
        sound::play(world, "lose", FIELD / 2.0);
    } else if world.entities::<Enemy>().next().is_none() {
        world.resource_mut::<Round>().outcome = Outcome::Won;
        sound::play(world, "win", FIELD / 2.0);
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::health::Health;
    use crate::physics::Physics;
    use crate::shoot::Bullet;
    use crate::sprite::Sprite;
    use crate::testing::Stage;

    fn outcome(game: &mut Sandbox) -> Outcome {
        game.world().resource::<Round>().outcome
    }

    #[test]
    fn the_scene_has_four_ships_and_room_for_ten_bullets() {
        fn room<T: hotshot_api::Component>(world: &World) -> u32 {
            world.prefabs::<T>().map(|(prefab, _)| world.occupancy(prefab).capacity).sum()
        }
        let mut game = Sandbox::scene("classic");
        let world = game.world();
        let rooms = [room::<Physics>, room::<Sprite>, room::<Health>, room::<Bullet>];
        assert_eq!(rooms.map(|room| room(&world)), [14, 14, 4, 10]);
        assert_eq!(world.each::<Health>().map(|it| it.hp).collect::<Vec<_>>(), [100, 30, 30, 30]);
    }

    #[test]
    fn killing_the_last_enemy_wins() {
        let mut game = Sandbox::scene("classic");
        for _ in 0..3 {
            assert_eq!(outcome(&mut game), Outcome::Playing);
            let enemy = game.first::<Enemy>();
            game.edit(enemy, |health: &mut Health| health.hp = 0);
            game.tick(crate::update);
        }
        assert_eq!(outcome(&mut game), Outcome::Won);
    }

    #[test]
    fn an_idle_player_loses() {
        let mut game = Sandbox::scene("classic");
        game.run(1800, crate::update);
        assert_eq!(outcome(&mut game), Outcome::Lost);
    }

    #[test]
    fn confirm_plays_again_only_after_the_end() {
        for over in [false, true] {
            let mut game = Sandbox::scene("classic");
            if over {
                game.clear::<Enemy>();
            }
            game.tick(judge_round);
            game.hold(&["confirm"]);
            game.tick(judge_round);
            assert_eq!(game.asked(Request::Scene("classic".into())), over);
        }
    }

    #[test]
    fn a_last_tap_of_fire_does_not_skip_the_result() {
        let mut game = Sandbox::scene("classic");
        game.clear::<Enemy>();
        for (wait, restarts) in [(1, false), (60, true)] {
            game.hold(&[]);
            game.run(wait, judge_round);
            game.hold(&["fire", "confirm"]);
            game.tick(judge_round);
            assert_eq!(game.asked(Request::Scene("classic".into())), restarts);
        }
    }

    #[test]
    fn menu_leads_back_to_the_title() {
        let mut game = Sandbox::scene("classic");
        game.hold(&["menu"]);
        game.tick(judge_round);
        assert!(game.asked(Request::Scene("title".into())));
    }

    /// A moment from real play, kept with `save FILE`, makes a test in three lines.
    #[test]
    fn a_cornered_player_who_does_nothing_loses() {
        let mut game = Sandbox::from_save("saves/cornered.save");
        game.run(60, crate::update);
        assert_eq!(outcome(&mut game), Outcome::Lost);
    }
}
