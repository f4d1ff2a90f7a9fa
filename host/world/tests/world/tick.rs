//! What else a tick and a frame can use: scratch memory, effects, requests and the canvas.

use hotshot_api::glam::{Vec2, Vec4};
use hotshot_api::{Entity, Request, World};
use hotshot_world::{Frame, Sandbox, State};

use crate::game::{self, Host, Physics, Project, Spark, update};

fn sandbox() -> Sandbox {
    Sandbox::of(Project::new().start())
}

fn sound(name: &str, volume: f32) -> Request {
    Request::Sound { sound: name.into(), volume, pitch: 1.0, pan: 0.0 }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut host = Host::after(1);
    let busy = |world: &mut World| {
        update(world);
        world.scratch::<u32>(100)[99] = 1;
        world.request(sound("shot", 1.0));
        world.retain_effects::<Spark>(|_| false);
        let tick = world.tick();
        world.debug().text(Vec2::ZERO, 9.0, format_args!("tick {tick}"));
    };
    let ticks = || (1..300).for_each(|tick| host.tick_with(&game::input(tick), busy));
    assert_eq!(allocation_counter::measure(ticks).count_total, 0);
    assert!(host.state.occupancy(1).refused > 0);
}

#[test]
fn scratch_is_aligned_apart_and_clean_in_every_tick() {
    sandbox().run(3, |world| {
        let (bytes, vectors) = (world.scratch::<u8>(3), world.scratch::<Vec4>(60_000));
        assert!(vectors.as_ptr().is_aligned());
        assert!(bytes == [0; 3] && vectors.iter().all(|vector| *vector == Vec4::ZERO));
        bytes.fill(7);
        vectors.fill(Vec4::ONE);
        assert_eq!(bytes, [7; 3]);
    });
}

#[test]
#[should_panic(expected = "the scratch arena has only")]
fn too_much_scratch_is_a_panic() {
    sandbox().world().scratch::<u64>(usize::MAX);
}

#[test]
fn effects_are_capped_and_stay_out_of_the_hash() {
    let mut game = sandbox();
    let before = game.hash();
    game.tick(|world| {
        (0..10).for_each(|heat| world.emit(Spark { heat }));
        world.retain_effects::<Spark>(|spark| spark.heat % 2 == 1);
        world.effects_rng().bits();
    });
    let mut heats: Vec<u32> =
        game.world().effects::<Spark>().iter().map(|spark| spark.heat).collect();
    heats.sort();
    assert_eq!(heats, [1, 3, 5, 7]);
    assert_eq!(game.state().to_json(false)["effects"]["Spark"]["refused"], 2);
    assert_eq!(game.hash(), before);
    game.tick(|world| _ = world.rng().bits());
    assert_ne!(game.hash(), before);
}

#[test]
fn requests_last_one_tick_and_a_sound_is_asked_for_once() {
    let mut game = sandbox();
    let asked = [sound("a", 1.0), Request::Scene("menu".into()), sound("a", 0.5), sound("b", 0.5)];
    game.tick(|world| asked.into_iter().for_each(|request| world.request(request)));
    assert_eq!(game.requests(), [asked[0], asked[1], asked[3]]);
    game.tick(|world| (0..256).for_each(|_| world.request(Request::Quit)));
    assert_eq!(game.requests(), [Request::Quit; 256]);
}

#[test]
#[should_panic(expected = "at most 4096 requests")]
fn too_many_requests_are_a_panic() {
    sandbox().tick(|world| (0..8193).for_each(|_| world.request(Request::Quit)));
}

#[test]
#[should_panic(expected = "unknown prefab `shoot`; did you mean `shot`?")]
fn an_unknown_prefab_is_named() {
    sandbox().world().spawn("shoot").ok();
}

#[test]
fn a_despawn_between_ticks_leaves_a_whole_state() {
    let mut game = sandbox();
    game.world().despawn(Entity::new(0, 1));
    let state = game.state();
    assert!(state.handles_agree(state.bytes()));
    assert_eq!(State::from_save(&state.to_save()).unwrap().occupancy(0).live, 0);
}

#[test]
fn a_number_gone_wrong_is_found() {
    let mut game = sandbox();
    let pool = game.state().schema().find("Physics").unwrap();
    assert_eq!(game.state().non_finite(pool), None);
    game.tick(|world| world.each_mut::<Physics>().for_each(|it| it.velocity.y = f32::INFINITY));
    let found = game.state().non_finite(pool).unwrap();
    assert_eq!(
        (found.entity, found.field.as_str()),
        (Some(Entity::new(0, 1)), "Physics.velocity[1]")
    );
}

#[test]
fn a_full_canvas_counts_what_it_leaves_out() {
    let mut frame = Frame::default();
    frame.paint(2, |canvas| {
        for (place, name) in ["a", "b", "a"].into_iter().enumerate() {
            canvas.sprite(name, Vec2::ZERO, Vec2::ONE).angle(place as f32);
        }
        (0..8194).for_each(|number| _ = canvas.text(Vec2::ZERO, 9.0, number));
    });
    let drawn: Vec<_> = frame.quads.iter().map(|quad| (quad.picture, quad.angle)).collect();
    assert_eq!(drawn, [(0, 0.0), (1, 1.0)]);
    assert_eq!((frame.list.labels().count(), frame.list.refused), (8192, 3));
}

#[test]
fn a_label_that_does_not_fit_leaves_its_room_to_the_next() {
    let (mut frame, long) = (Frame::default(), "x".repeat(500_000));
    frame.paint(0, |canvas| {
        canvas.text(Vec2::ZERO, 9.0, format_args!("{long}{long}"));
        canvas.text(Vec2::ZERO, 9.0, "Game over");
    });
    assert!(frame.says("Game over") && !frame.says("x"));
}

#[test]
#[should_panic(expected = "at most 8192 different sprites")]
fn too_many_different_sprites_are_a_panic() {
    Frame::default().paint(8193, |canvas| {
        (0..8193)
            .for_each(|name| _ = canvas.sprite(name.to_string().as_str(), Vec2::ZERO, Vec2::ONE));
    });
}

/// Under Miri, this shows that the walk does not touch the generator while it is lent.
#[test]
fn the_generator_can_be_held_across_a_walk_of_entities() {
    let mut game = Sandbox::of(Host::after(5).state);
    let mut expected = game.state().rng();
    game.tick(|world| {
        let (entities, rng) = (world.entities::<Physics>(), world.rng());
        assert_eq!(entities.inspect(|_| assert_eq!(rng.bits(), expected.bits())).count(), 6);
    });
    assert_eq!(game.state().rng(), expected);
}
