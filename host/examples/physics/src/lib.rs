//! Crates fall on a heap, under rapier2d. Its whole world is [`Packed`] into Hotshot's, contacts and
//! all, so it is rewound, saved and replayed like any other state. This can be a game's `lib.rs`.

use std::error::Error;

use hotshot_api::glam::{Vec2, vec2};
use hotshot_api::{Canvas, Pack, Packed, Resource, World, math};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

hotshot_api::export!(start, update, draw);

/// Rapier works best in metres.
const PIXELS_PER_METRE: f32 = 30.0;
const MAX_CRATES: usize = 100;

#[derive(Default)]
struct Physics(PhysicsWorld);

impl Pack for Physics {
    fn pack(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        Ok(postcard::to_allocvec(&self.0)?)
    }

    fn unpack(bytes: &[u8]) -> Result<Self, Box<dyn Error>> {
        Ok(Self(postcard::from_bytes(bytes)?))
    }
}

#[derive(Clone, Copy, Resource)]
struct Yard {
    physics: Packed<Physics, 512>,
}

fn start(world: &mut World) {
    let mut physics = PhysicsWorld::new();
    physics.insert(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(30.0, 1.0));
    world.resource_mut::<Yard>().physics.set(Physics(physics));
}

fn update(world: &mut World) {
    let Physics(mut physics) = world.resource::<Yard>().physics.copy();
    if world.tick().is_multiple_of(20) && physics.bodies.len() <= MAX_CRATES {
        let place = Vector::new(world.rng().range(12.0..14.0), 6.0);
        let body = RigidBodyBuilder::dynamic().translation(place).linvel(Vector::new(0.0, -5.0));
        physics.insert(body, ColliderBuilder::cuboid(0.5, 0.5));
    }
    physics.step();
    world.resource_mut::<Yard>().physics.set(Physics(physics));
}

fn draw(world: &World, canvas: &mut Canvas) {
    let physics = world.resource::<Yard>().physics.get();
    for (_, body) in physics.0.bodies.iter().filter(|(_, body)| body.is_dynamic()) {
        let (place, turn) = (body.translation(), body.rotation());
        canvas
            .rect(vec2(place.x, place.y) * PIXELS_PER_METRE, Vec2::splat(PIXELS_PER_METRE))
            .angle(math::angle_of(vec2(turn.cos(), turn.sin())));
    }
}

#[cfg(test)]
mod tests {
    use hotshot_api::Input;
    use hotshot_world::{History, Recorder, Sandbox, State};

    use super::*;

    const TICKS: u64 = 240;

    /// Plays the game, and shows each world to `watch`.
    fn play(mut watch: impl FnMut(&State)) -> Sandbox {
        let mut game = Sandbox::scene("yard");
        game.start(start);
        watch(&game.state());
        for _ in 0..TICKS {
            game.tick(update);
            watch(&game.state());
        }
        game
    }

    fn end_from(state: &State) -> u64 {
        let mut game = Sandbox::migrated(state);
        game.run((TICKS - state.tick()) as u32, update);
        game.hash()
    }

    #[test]
    fn crates_land_on_the_ground_and_on_each_other() {
        let quads = play(|_| {}).draw(draw).quads;
        let heights = Vec::from_iter(quads.iter().map(|it| it.position.y / PIXELS_PER_METRE));
        assert!((1.4..1.6).contains(&heights[0]), "{heights:?}");
        assert!(heights.len() == 12 && (2.4..2.6).contains(&heights[6]), "{heights:?}");
    }

    #[test]
    fn play_from_a_rewind_or_a_save_ends_as_it_did() {
        let mut history = History::new(64 << 20);
        let end = play(|state| history.record(state, &Input::default())).hash();
        for tick in [0, 61, 130, 207] {
            let then = history.state_at(tick).unwrap();
            assert_eq!(end_from(&then), end, "rewound to {tick}");
            assert_eq!(
                end_from(&State::from_save(&then.to_save()).unwrap()),
                end,
                "saved at {tick}"
            );
        }
    }

    #[test]
    fn a_replay_that_starts_in_the_middle_agrees_on_every_tick() {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut recorder) = (folder.path().join("yard.replay"), None::<Recorder>);
        let game = play(|state| match &mut recorder {
            Some(recorder) => recorder.after_tick(state, &Input::default()).unwrap(),
            None if state.tick() == 100 => recorder = Some(Recorder::create(&file, state).unwrap()),
            None => {}
        });
        recorder.unwrap().finish(&game.state()).unwrap();
        assert_eq!(Sandbox::replay(&file, update).unwrap().hash(), game.hash());
    }
}
