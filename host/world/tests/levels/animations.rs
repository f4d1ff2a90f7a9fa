//! Aseprite's files, and its exports.

use hotshot_api::World;
use hotshot_world::levels::{Pictures, Pixels};
use hotshot_world::{Files, Table};
use serde_json::{Map, Value, json};

use crate::{Game, assert_says};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(kind: u16, body: &[&[u8]]) -> Vec<u8> {
    [words(&[body.concat().len() as u16 + 6, 0, kind]), body.concat()].concat()
}

/// Three frames of 2 by 1 pixels, of 100, 200 and 300 ms, with the tags of [`check_tags`].
fn aseprite() -> Vec<u8> {
    let layer =
        |flags, kind, level| chunk(0x2004, &[&words(&[flags, kind, level, 0, 0, 0, 255, 0, 0])]);
    let cel = |layer, x, opacity, z, color: [u8; 4]| {
        chunk(
            0x2005,
            &[
                &words(&[layer, x, 0]),
                &[opacity],
                &words(&[0, z]),
                &[0; 5],
                &words(&[1, 1]),
                &color,
            ],
        )
    };
    let tag = |name: &str, from, direction, repeat| {
        [
            &words(&[from, 2])[..],
            &[direction],
            &words(&[repeat, 0, 0, 0, 0, 0, name.len() as u16]),
            name.as_bytes(),
        ]
        .concat()
    };
    let tags = chunk(
        0x2018,
        &[
            &words(&[3, 0, 0, 0, 0]),
            &tag("back", 1, 1, 0),
            &tag("swing", 0, 2, 0),
            &tag("fall", 1, 0, 2),
        ],
    );
    // Two plain layers, and then a hidden group with one in it.
    let layers = [layer(1, 0, 0), layer(1, 0, 0), layer(0, 1, 0), layer(1, 0, 1)];
    let frames = [
        [&layers[..], &[tags, cel(0, 0, 255, 0, RED), cel(3, 1, 255, 0, BLUE)]].concat(),
        vec![cel(1, 1, 128, 0, BLUE)],
        vec![cel(0, 0, 255, 1, RED), cel(1, 0, 255, 0, BLUE)],
    ];
    let mut file = words(&[0, 0, 0xa5e0, 3, 2, 1, 32, 1]);
    file.resize(128, 0);
    for (chunks, millis) in frames.iter().zip([100, 200, 300]) {
        let (len, count) = (chunks.concat().len() as u16 + 16, chunks.len() as u16);
        file.extend(
            [words(&[len, 0, 0xf1fa, count, millis, 0, count, 0]), chunks.concat()].concat(),
        );
    }
    let len = file.len() as u32;
    file[..4].copy_from_slice(&len.to_le_bytes());
    file
}

/// The same as Aseprite exports it. A trimmed frame has only its right pixel.
fn export(is_hash: bool, is_trimmed: bool) -> String {
    let (x, w) = if is_trimmed { (1, 1) } else { (0, 2) };
    let frames = [0, 1, 2].map(|at| json!({
        "frame": { "x": at * w, "y": 0, "w": w, "h": 1 }, "duration": 100 * (at + 1),
        "spriteSourceSize": { "x": x, "y": 0, "w": w, "h": 1 }, "sourceSize": { "w": 2, "h": 1 },
    }));
    // Names that would sort in another order.
    let by_name =
        Map::from_iter(["9", "10", "11"].map(String::from).into_iter().zip(frames.clone()));
    let frames = if is_hash { Value::from(by_name) } else { frames.into() };
    json!({ "frames": frames, "meta": { "image": "C:\\art\\hero.png", "frameTags": [
        { "name": "back", "from": 1, "to": 2, "direction": "reverse" },
        { "name": "swing", "from": 0, "to": 2, "direction": "pingpong" },
        { "name": "fall", "from": 1, "to": 2, "direction": "forward", "repeat": "2" },
    ]}})
    .to_string()
}

fn check_tags(world: &mut World) {
    // The frame at each tenth of a second.
    for (tag, frames) in [
        ("", "011222011222"),
        ("back", "222112221122"),
        ("swing", "011222110112"),
        ("fall", "112221122222"),
    ] {
        let at = |tenths| world.animation("hero", tag).at(tenths as f32 / 10.0).sheet.corner[0] / 2;
        assert_eq!(String::from_iter((0..12).map(|it| at(it).to_string())), frames, "{tag}");
    }
    let all = world.animation("hero", "");
    assert_eq!(
        (all.size().to_array(), all.seconds(), all.once(6.0)),
        ([2.0, 1.0], 0.6, all.at(0.5))
    );
}

/// The name and the pixels of the one picture that is needed.
fn picture(files: &dyn Files) -> Result<(String, Vec<[u8; 4]>), String> {
    let (sources, problems) = Pictures::default().update(files, "".as_ref());
    let source = sources.first().ok_or_else(|| problems[0].to_string())?;
    let pixels = source.pixels(files, |_| Ok(Pixels { size: [3, 1], rgba: vec![RED, BLUE, RED] }));
    Ok((source.name.clone(), pixels.map_err(|it| it.to_string())?.rgba))
}

#[test]
fn a_file_has_its_tags_and_each_frame_as_the_editor_shows_it() {
    let mut game = Game::new(&[]);
    game.save("sprites/hero.aseprite", aseprite());
    game.tick(check_tags);
    let frames = vec![RED, [0; 4], [0; 4], [0, 0, 255, 128], RED, [0; 4]];
    assert_eq!(picture(&*game.files), Ok(("hero".to_owned(), frames)));

    game.save("sprites/hero.png", "");
    assert_eq!(picture(&*game.files).unwrap().0, "/assets/sprites/hero.aseprite");
    game.save("sprites/hero.aseprite", &aseprite()[..200]);
    assert_says(
        picture(&*game.files).unwrap_err(),
        "hero.aseprite: expected a whole file of Aseprite's",
    );
    game.tick(check_tags);
}

#[test]
fn an_export_has_the_same_tags_in_each_of_its_forms() {
    for (is_hash, is_trimmed) in [(true, false), (false, false), (true, true)] {
        let mut game = Game::new(&[
            ("sprites/hero.json", &export(is_hash, is_trimmed)),
            ("sprites/hero.png", ""),
        ]);
        game.tick(check_tags);
        let sprite = game.tick(|world| world.animation("hero", "").at(0.0).sheet.sprite);
        match is_trimmed {
            false => assert_eq!(sprite, "hero".into()),
            true => assert_eq!(
                picture(&*game.files).unwrap().1,
                [[0; 4], RED, [0; 4], BLUE, [0; 4], RED]
            ),
        }
    }
}

#[test]
fn no_damage_to_a_file_is_a_panic() {
    let (whole, files) = (aseprite(), Table::default());
    let mut refused = 0;
    // The sizes of the sprite are left alone, since a large one takes long.
    for (at, byte) in (12..whole.len()).flat_map(|at| [0, 2, 9, 255].map(|byte| (at, byte))) {
        let mut damaged = whole.clone();
        damaged[at] = byte;
        files.put("assets/sprites/hero.ase", damaged);
        refused += u32::from(picture(&files).is_err());
    }
    assert!(refused > 100);
}
