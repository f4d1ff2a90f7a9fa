//! Bad files get a message that names the cause, and never a panic or a broken world.
//!
//! The helpers here follow `docs/saves.md` and share no code with the readers.

use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use hotshot_world::{Blueprint, Cue, Replay, State, Unreadable, migrate};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::game::{Project, fixture};
use crate::{assert_says, seeded};

static SAVE: LazyLock<Vec<u8>> = LazyLock::new(|| fs::read(fixture("version-1.save")).unwrap());
static REPLAY: LazyLock<Vec<u8>> = LazyLock::new(|| fs::read(fixture("version-1.replay")).unwrap());
static TODAY: LazyLock<Arc<Blueprint>> =
    LazyLock::new(|| Project::new().catalog().blueprint("duel").unwrap());

fn number(bytes: &[u8]) -> usize {
    u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize
}

fn body_of(save: &[u8]) -> Vec<u8> {
    lz4_flex::decompress(&save[28..], number(&save[12..])).unwrap()
}

fn save_of(packed: &[u8], len: usize) -> Vec<u8> {
    let numbers = [1, len as u32, packed.len() as u32, crc32fast::hash(packed)];
    let head = [b"HOTSHOTS", numbers.map(u32::to_le_bytes).as_flattened()].concat();
    [&head, &crc32fast::hash(&head).to_le_bytes()[..], packed].concat()
}

fn sealed(body: &[u8]) -> Vec<u8> {
    save_of(&lz4_flex::compress(body), body.len())
}

pub fn chunks(replay: &[u8]) -> Vec<(u8, Vec<u8>)> {
    let (mut rest, mut chunks) = (&replay[12..], Vec::new());
    while !rest.is_empty() {
        let len = number(&rest[1..]);
        chunks.push((rest[0], rest[7..][..len].to_vec()));
        rest = &rest[11 + len..];
    }
    chunks
}

pub fn replay_of(chunks: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let (mut file, mut bodies) = (b"HOTSHOTR\x01\0\0\0".to_vec(), crc32fast::Hasher::new());
    for (kind, body) in chunks {
        let head = [&[*kind], &(body.len() as u32).to_le_bytes()[..]].concat();
        bodies.update(body);
        let (check, checksum) = (crc32fast::hash(&head), bodies.clone().finalize());
        file.extend([&head, &check.to_le_bytes()[..2], body, &checksum.to_le_bytes()].concat());
    }
    file
}

fn open(file: &[u8]) -> Result<Replay, String> {
    Replay::from_bytes(Path::new("a.replay"), file.to_vec()).map_err(|problem| problem.to_string())
}

fn save_error(file: &[u8]) -> String {
    State::from_save(file).err().expect("a refusal").to_string()
}

fn with_byte(file: &[u8], at: usize, byte: u8) -> Vec<u8> {
    [&file[..at], &[byte], &file[at + 1..]].concat()
}

#[test]
fn the_documented_format_is_the_real_one() {
    assert_eq!(save_of(&SAVE[28..], body_of(&SAVE).len()), *SAVE);
    assert_eq!(replay_of(&chunks(&REPLAY)), *REPLAY);
}

#[test]
fn a_foreign_or_newer_file_is_named() {
    assert_eq!(save_error(b"\x89PNG\r\n\x1a\n and so on"), "this is not a Hotshot save");
    assert_eq!(save_error(&REPLAY), "this is a replay, and a save was expected");
    assert_says(open(&SAVE).err().unwrap(), "a.replay: this is a save, and a replay was expected");
    assert_says(open(b"[player]").err().unwrap(), "this is not a Hotshot replay");
    assert_says(
        save_error(&with_byte(&SAVE, 8, 3)),
        "format version 3, and this build reads up to 2",
    );
    assert!(matches!(State::from_save(&with_byte(&SAVE, 8, 3)), Err(Unreadable::Newer(_))));
    assert!(matches!(State::from_save(&SAVE[..99]), Err(Unreadable::Damaged(_))));
    assert_says(open(&with_byte(&REPLAY, 8, 9)).err().unwrap(), "format version 9");
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge");
    fs::File::create(&path).unwrap().set_len(1 << 30).unwrap();
    assert_says(State::load(&path).err().unwrap(), "the limit is 600 MiB");
    assert_says(Replay::open(&path).err().unwrap(), "the limit is 600 MiB");
    assert_says(
        save_error(&save_of(&SAVE[28..], 3 << 30)),
        "unpacks to 3072 MiB; the limit is 600",
    );
    assert_says(save_error(&save_of(&SAVE[28..], 500 << 20)), "it does not unpack");
}

#[test]
fn every_cut_and_every_wrong_byte_of_a_save_is_noticed() {
    (0..SAVE.len()).for_each(|len| assert_says(save_error(&SAVE[..len]), "is cut short"));
    for at in 12..SAVE.len() {
        assert_says(save_error(&with_byte(&SAVE, at, SAVE[at] ^ 0x10)), "is damaged");
    }
}

#[test]
fn a_cut_replay_plays_its_whole_ticks_and_a_damaged_one_none() {
    let parts = chunks(&REPLAY);
    let first_world_ends = replay_of(&parts[..2]).len();
    let mut ticks = 0;
    for at in (12..REPLAY.len()).step_by(23).chain([REPLAY.len() - 1]) {
        match open(&REPLAY[..at]) {
            Ok(replay) => {
                assert!(
                    at >= first_world_ends && replay.cut().is_some() && replay.ticks() >= ticks
                );
                ticks = replay.ticks();
            }
            Err(cause) => assert!(at < first_world_ends && cause.contains("is cut short")),
        }
        assert_says(open(&with_byte(&REPLAY, at, REPLAY[at] ^ 0x10)).err().unwrap(), "is damaged");
    }
    assert_eq!(ticks, 120);

    let [gap, resumed] = [9, 10].map(|count| replay_of(&parts[..count]).len());
    assert_says(open(&[&REPLAY[..gap], &REPLAY[resumed..]].concat()).err().unwrap(), "is damaged");
}

#[test]
fn a_value_that_rust_forbids_is_refused() {
    let body = body_of(&SAVE);
    let name = body.windows(4).rposition(|bytes| bytes == b"Vega").unwrap();
    assert_says(
        save_error(&sealed(&with_byte(&body, name, 0xff))),
        "Pilot holds a tag, bool or text",
    );
}

#[derive(Clone, Debug)]
enum Edit {
    Byte(Index, u8),
    /// Changes a digit of the schema, which mostly leaves it JSON.
    Digit(Index, u8),
    /// Changes a byte near the end, where a save has its world.
    Late(usize, u8),
    Cut(Index),
    Splice(Index, Index, usize),
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let byte = || prop_oneof![0..4_u8, any::<u8>()];
    let edit = prop_oneof![
        2 => (any::<Index>(), byte()).prop_map(|(at, byte)| Edit::Byte(at, byte)),
        4 => (any::<Index>(), b'0'..=b'9').prop_map(|(at, digit)| Edit::Digit(at, digit)),
        6 => (0..900_usize, byte()).prop_map(|(back, byte)| Edit::Late(back, byte)),
        1 => any::<Index>().prop_map(Edit::Cut),
        1 => (any::<Index>(), any::<Index>(), 1..64_usize).prop_map(|(from, to, len)| Edit::Splice(from, to, len)),
    ];
    prop::collection::vec(edit, 1..4)
}

fn edited(bytes: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for edit in edits {
        let len = bytes.len();
        match *edit {
            _ if len == 0 => {}
            Edit::Byte(at, byte) => bytes[at.index(len)] = byte,
            Edit::Digit(at, digit) => {
                let next = bytes[at.index(len)..].iter_mut().find(|byte| byte.is_ascii_digit());
                next.into_iter().for_each(|byte| *byte = digit);
            }
            Edit::Late(back, byte) => bytes[len - 1 - back % len] = byte,
            Edit::Cut(at) => bytes.truncate(at.index(len)),
            Edit::Splice(from, to, count) => {
                let piece: Vec<u8> = bytes[from.index(len)..].iter().take(count).copied().collect();
                bytes.splice(to.index(len)..to.index(len), piece);
            }
        }
    }
    bytes
}

/// The world can be looked at, saved and migrated, and gameplay could be given what comes of that.
fn assert_sound(state: &State) {
    let today = migrate(state, TODAY.clone()).ok().map(|migrated| migrated.state);
    for state in [Some(state), today.as_ref()].into_iter().flatten() {
        assert!(state.handles_agree(state.bytes()));
        for (number, pool) in state.schema().pools.iter().enumerate() {
            assert!(state.lasting_values(number).all(|(_, value)| pool.ty.is_valid(value)));
        }
        let again = State::from_save(&state.to_save()).unwrap();
        assert_eq!((again.hash(), again.to_json(true)), (state.hash(), state.to_json(true)));
    }
}

fn assert_sound_replay(file: &[u8]) {
    let Ok(mut replay) = open(file) else { return };
    let mut world = None;
    while let Some(cue) = replay.next_cue().unwrap() {
        match cue {
            Cue::World(state) => assert_sound(world.insert(state)),
            Cue::Tick(_) => _ = replay.check(world.as_ref().unwrap()),
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn an_edited_save_is_refused_or_sound(edits in edits()) {
        let body = body_of(&SAVE);
        let as_is = edited(&SAVE, &edits);
        let repacked = save_of(&edited(&SAVE[28..], &edits), body.len());
        for file in [as_is, repacked, sealed(&edited(&body, &edits))] {
            State::from_save(&file).iter().for_each(assert_sound);
        }
    }

    #[test]
    fn an_edited_replay_is_refused_or_sound(edits in edits(), part in 0..6_usize, swap in any::<[Index; 2]>()) {
        assert_sound_replay(&edited(&REPLAY, &edits));
        let mut parts = chunks(&REPLAY);
        parts.truncate(12);
        match &mut parts[part] {
            _ if part == 5 => parts.swap(swap[0].index(12), swap[1].index(12)),
            (b'W', save) => *save = sealed(&edited(&body_of(save), &edits)),
            (_, body) => *body = edited(body, &edits),
        }
        assert_sound_replay(&replay_of(&parts));
    }
}
