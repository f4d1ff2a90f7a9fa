//! The cache, and packed state.

use std::cell::Cell;
use std::error::Error;

use hotshot_api::{Input, Pack, Packed, Request, Resource, World};
use hotshot_world::{Loader, State};

use crate::{Game, assert_says};

type Jump = fn(&mut Game);

/// How many ticks in a row have had this very cache.
fn age(world: &mut World) -> u32 {
    let ticks = world.cache(|| Cell::new(0_u32));
    ticks.replace(ticks.get() + 1)
}

#[test]
fn the_cache_lasts_until_the_world_jumps_or_its_rules_change() {
    let jumps: [(&str, Jump); 10] = [
        ("restart", |game| _ = game.simulation.restart(&Input::default()).unwrap()),
        ("scene", |game| game.tick(|world| world.request(Request::Scene("main".into())))),
        ("rewind", |game| game.simulation.seek(Some(1)).unwrap()),
        ("load", |game| {
            let save = State::from_save(&game.simulation.games.present().to_save()).unwrap();
            game.simulation.load(&save, "one", Loader::Player).unwrap();
        }),
        ("fault", |game| _ = game.attempt(|world| assert_eq!(age(world), 99)).unwrap_err()),
        ("rehearsal", |game| {
            let mut copy = game.simulation.games.present().try_clone().unwrap();
            game.simulation.engine.rehearse(&mut copy, &Input::default()).unwrap();
        }),
        ("code", |game| _ = game.simulation.swap(game.code.clone(), &Input::default()).unwrap()),
        ("preview", |game| {
            game.simulation.preview(game.code.clone()).unwrap();
            game.tick(age);
            game.simulation.withdraw_preview();
        }),
        ("file", |game| game.save("notes.txt", "")),
        ("by hand", |game| game.tick(|world| world.drop_cache::<Cell<u32>>())),
    ];
    for (name, jump) in jumps {
        let mut game = Game::new(&[]);
        let first = game.tick(age);
        game.draw(|_| {});
        assert_eq!([first, game.tick(age), game.tick(age)], [0, 1, 2]);
        jump(&mut game);
        assert_eq!([game.tick(age), game.tick(age)], [0, 1], "{name}");
    }
}

#[derive(Default)]
struct Visits(Vec<u64>);

impl Pack for Visits {
    fn pack(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        Ok(serde_json::to_vec(&self.0)?)
    }

    fn unpack(bytes: &[u8]) -> Result<Self, Box<dyn Error>> {
        Ok(Self(serde_json::from_slice(bytes)?))
    }
}

#[derive(Clone, Copy, Resource)]
struct Diary(Packed<Visits, 2>);

fn visit(world: &mut World) -> Vec<u64> {
    let (before, mut visits) =
        (world.resource::<Diary>().0.get(), world.resource::<Diary>().0.copy());
    visits.0.push(world.tick());
    world.resource_mut::<Diary>().0.set(visits);
    before.0.clone()
}

#[test]
fn packed_state_is_rewound_and_saved_and_says_when_it_does_not_fit() {
    let mut game = Game::new(&[]);
    (0..3).for_each(|_| _ = game.tick(visit));
    let save = State::from_save(&game.simulation.games.present().to_save()).unwrap();
    game.simulation.seek(Some(1)).unwrap();
    assert_eq!(game.tick(visit), [0]);
    game.simulation.load(&save, "one", Loader::Player).unwrap();
    assert_eq!(game.tick(visit), [0, 1, 2]);
    let too_much = |world: &mut World| world.resource_mut::<Diary>().0.set(Visits(vec![1; 1100]));
    assert_says(
        game.attempt(too_much).unwrap_err(),
        "takes 3 KiB, and its `Packed` has room for 2",
    );
    assert_eq!(game.tick(visit), [0, 1, 2, 3]);
}
