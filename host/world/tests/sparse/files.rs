//! Saves, replays, the history, and memory that cannot be trusted.

use std::path::Path;

use hotshot_api::Input;
use hotshot_api::abi::{Header, SparsePool};
use hotshot_world::schema::Schema;
use hotshot_world::{Blueprint, History, Recorder, Sandbox, State, migrate};

use crate::*;

fn after(ticks: u32) -> Sandbox {
    let mut game = camp();
    game.run(ticks, update);
    game
}

fn plays_on_like(state: State, mut original: Sandbox) {
    let mut copy = Sandbox::of(state);
    [&mut copy, &mut original].into_iter().for_each(|game| game.run(60, update));
    assert_eq!(copy.state().to_json(true), original.state().to_json(true));
}

#[test]
fn the_version_2_fixture_opens_and_plays_on() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-2.save");
    let state = State::load(&path).unwrap();
    assert!(state.schema().sparse().all(|(pool, _)| !state.holders(pool).is_empty()));
    plays_on_like(
        migrate(&state, catalog().0.blueprint("camp").unwrap()).unwrap().state,
        after(45),
    );
}

#[test]
fn only_a_world_with_a_sparse_component_needs_version_2() {
    let save = after(30).state().to_save();
    plays_on_like(State::from_save(&save).unwrap(), after(30));
    let mut pools = Sandbox::schema().pools.clone();
    pools.retain(|pool| !pool.kind.is_sparse());
    let plain = State::new(Blueprint::empty(Schema { pools }.into(), "camp").into(), 1).unwrap();
    assert_eq!((save[8], plain.to_save()[8]), (2, 1));
}

#[test]
fn no_damage_to_a_saves_sparse_pools_opens_as_a_broken_world() {
    let save = after(45).state().to_save();
    let len = u32::from_le_bytes(save[12..16].try_into().unwrap());
    let (body, mut causes) =
        (lz4_flex::decompress(&save[28..], len as usize).unwrap(), String::new());
    for (at, byte) in
        (body.len() - 80..body.len()).flat_map(|at| (0..16).map(move |byte| (at, byte)))
    {
        let packed = lz4_flex::compress(&[&body[..at], &[byte], &body[at + 1..]].concat());
        let numbers = [2, len, packed.len() as u32, crc32fast::hash(&packed)].map(u32::to_le_bytes);
        let head = [b"HOTSHOTS", numbers.as_flattened()].concat();
        match State::from_save(
            &[&head, &crc32fast::hash(&head).to_le_bytes()[..], &packed].concat(),
        ) {
            Ok(mut state) => state.validate().unwrap(),
            Err(cause) => causes += &cause.to_string(),
        }
    }
    assert_says(&causes, "Burning has more rows than room");
    assert_says(&causes, "has Burning twice, or has no entity");
}

#[test]
fn the_history_has_them() {
    let (mut game, mut history) = (camp(), History::new(8 << 20));
    for _ in 0..50 {
        game.tick(update);
        history.record(&game.state(), &Input::default());
    }
    plays_on_like(history.state_at(33).unwrap(), after(33));
}

#[test]
fn a_replay_notices_who_has_one_even_if_it_has_no_fields() {
    let ((catalog, root), mut game) = (catalog(), camp());
    let path = root.path().join("a.replay");
    let mut state = game.state();
    let mut recorder = Recorder::create(&path, &state).unwrap();
    for _ in 0..60 {
        recorder.before_tick(&state).unwrap();
        game.tick(update);
        state = game.state();
        recorder.after_tick(&state, &Input::default()).unwrap();
    }
    recorder.finish(&state).unwrap();
    assert_eq!(Sandbox::replay_in(&catalog, &path, update).unwrap().hash(), game.hash());
    let meddle = |world: &mut World| {
        update(world);
        world.entities::<Stunned>().for_each(|entity| _ = world.remove::<Stunned>(entity));
    };
    assert_says(Sandbox::replay_in(&catalog, &path, meddle).err().unwrap(), "Stunned");
}

#[test]
fn a_stray_write_to_a_sparse_table_is_noticed_and_does_no_harm() {
    let state = after(45).state();
    let header: Header = bytemuck::pod_read_unaligned(&state.bytes()[..size_of::<Header>()]);
    let table =
        header.sparse.offset as usize..header.sparse.offset as usize + size_of::<SparsePool>();
    let pool: SparsePool = bytemuck::pod_read_unaligned(&state.bytes()[table.clone()]);
    let (owners, first) = (pool.owners as usize, state.holders(pool.pool as usize)[0]);
    let entry = pool.index as usize + 4 * first.index() as usize;
    // Any value is possible for the peak and for the count of refusals.
    let counts = table.start + 8..table.start + 16;
    let words =
        table.chain(owners..owners + size_of::<Entity>()).chain(entry..entry + 4).step_by(4);
    for at in words.filter(|at| !counts.contains(at)) {
        let mut memory: Vec<u64> = bytemuck::cast_slice(state.bytes()).to_vec();
        let memory: &mut [u8] = bytemuck::cast_slice_mut(&mut memory);
        memory[at..at + 4].fill(0xEE);
        assert!(!state.handles_agree(memory), "at {at}");
        let mut copy = state.try_clone().unwrap();
        copy.copy_live(memory);
        assert!(copy.rows(pool.pool as usize).count() <= BURNING as usize);
    }
}
