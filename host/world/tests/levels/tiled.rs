//! Tiled's files, in each of their forms.

use std::f32::consts::FRAC_PI_2;

use hotshot_api::glam::{IVec2, Vec2, ivec2, vec2};
use hotshot_api::{Camera, Shape, World, math};
use hotshot_world::levels::{Pictures, Pixels};

use crate::{Game, assert_says, drawn};

/// Four tiles of 10 by 10, which start at 1 and 13 along each axis.
pub const TILESET: &str = r#"<tileset name="rock" tilewidth="10" tileheight="10" margin="1" spacing="2">
 <image source="rock.png" width="24" height="24"/>
 <tile id="1" type="lava">
  <properties><property name="heat" type="int" value="9"/></properties>
  <objectgroup><object x="0" y="5" width="10" height="5"/></objectgroup>
  <animation><frame tileid="1" duration="50"/><frame tileid="2" duration="100"/></animation>
 </tile>
</tileset>"#;
pub const CSV: &str = "<data encoding=\"csv\">\n1,0,2,\n0,2147483652,3\n</data>";

/// A map of 3 by 2 cells with these layers.
pub fn tmx(layers: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="10" infinite="0">
 <tileset firstgid="1" source="../art/rock.tsx"/>{layers}</map>"#
    )
}

pub fn walls(data: &str) -> String {
    format!(r#"<layer name="walls" width="3" height="2">{data}</layer>"#)
}

pub fn cave(layers: &str) -> Game {
    let map = tmx(layers);
    Game::new(&[("maps/cave.tmx", &map), ("art/rock.tsx", TILESET), ("art/rock.png", "")])
}

/// Those of the walls, row by row, with -1 for an empty cell.
pub fn ids(world: &mut World) -> Vec<i32> {
    let walls = world.map("cave").layer("walls");
    walls.cells().map(|cell| world.tile(walls, cell).map_or(-1, |it| it.id() as i32)).collect()
}

pub const IDS: [i32; 6] = [0, -1, 1, -1, 3, 2];

#[test]
fn every_encoding_gives_the_same_cells_in_xml_and_in_json() {
    let packed = [
        ("", "AQAAAAAAAAACAAAAAAAAAAQAAIADAAAA"),
        ("zlib", "eJxjZIAAJijNwsDQwAykAQL8AIs="),
        ("gzip", "H4sIAAAAAAACA2NkgAAmKM3CwNDADKQB4ptdghgAAAA="),
        ("zstd", "KLUv/SAYwQAAAQAAAAAAAAACAAAAAAAAAAQAAIADAAAA"),
    ];
    let elements = r#"<data><tile gid="1"/><tile/><tile gid="2"/><tile/><tile gid="4"/><tile gid="3"/></data>"#;
    let xml = packed.map(|(how, text)| {
        format!("<data encoding='base64' compression='{how}'>\n {text}\n</data>")
    });
    for data in xml.iter().map(String::as_str).chain([CSV, elements]) {
        assert_eq!(cave(&walls(data)).tick(ids), IDS, "{data}");
    }
    let json = packed
        .map(|(how, text)| format!(r#""{text}", "encoding": "base64", "compression": "{how}""#));
    for data in json.iter().map(String::as_str).chain(["[1, 0, 2, 0, 2147483652, 3]"]) {
        let map = format!(
            r#"{{"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 10, "tileheight": 10,
            "tiledversion": "1.11", "tilesets": [{{"firstgid": 1, "source": "rock.tsx"}}],
            "layers": [{{"type": "tilelayer", "name": "walls", "width": 3, "height": 2, "data": {data}}}]}}"#
        );
        for file in ["maps/cave.tmj", "maps/cave.json"] {
            assert_eq!(
                Game::new(&[(file, &map), ("maps/rock.tsx", TILESET)]).tick(ids),
                IDS,
                "{data}"
            );
        }
    }
}

#[test]
fn marks_line_ends_and_the_case_of_an_extension_make_no_difference() {
    let text = format!(
        "\u{feff}{}",
        tmx(&walls(CSV)).replace('\n', "\r\n").replace("../art/", "..\\art\\")
    );
    let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [wide, text.into_bytes()] {
        let mut game = Game::new(&[("art/rock.tsx", TILESET)]);
        game.save("maps/cave.TMX", bytes);
        assert_eq!(game.tick(ids), IDS);
    }
}

#[test]
fn tiles_are_drawn_with_y_up_and_animated_by_the_tick() {
    let mut game = cave(&walls(CSV));
    let still = [
        ([5.0, 15.0], [1, 1]),
        ([25.0, 15.0], [13, 1]),
        ([15.0, 5.0], [13, 13]),
        ([25.0, 5.0], [1, 13]),
    ];
    assert_eq!(drawn(&game.draw(|canvas| canvas.map("cave"))), still);
    let lava = (0..9).map(|_| {
        game.tick(|_| {});
        drawn(&game.draw(|canvas| canvas.map("cave")))[1].1[0]
    });
    assert_eq!(Vec::from_iter(lava), [13, 13, 1, 1, 1, 1, 1, 1, 13]);
    game.tick(|world| {
        let walls = world.map("cave").layer("walls");
        let lava = world.tile_at(walls, vec2(20.0, 10.0)).unwrap();
        assert_eq!((lava.class(), lava.properties().number("heat")), ("lava", Some(9.0)));
        assert_eq!(Vec::from_iter(lava.shapes().map(|it| it.position)), [vec2(0.0, -2.5)]);
        assert_eq!(world.tile_at(walls, vec2(-0.1, 15.0)), None);
        assert_eq!(world.tile(walls, IVec2::MIN), None);
    });
    assert_eq!(game.warnings(), [""; 0]);
}

#[test]
fn a_colour_has_its_alpha_first_or_none() {
    for (text, expected) in [
        ("#33ff0000", Some([1.0, 0.0, 0.0, 0.2])),
        ("#0033FF", Some([0.0, 0.2, 1.0, 1.0])),
        ("", None),
        ("#fff", None),
        ("123456", None),
    ] {
        let property = format!("<property name='sky' type='color' value='{text}'/>");
        cave(&format!("<properties>{property}</properties>")).tick(move |world| {
            let color = world.map("cave").properties().color("sky");
            assert_eq!(color.map(|it| it.to_array()), expected, "{text}");
        });
    }
}

#[test]
fn all_eight_flips_put_a_point_where_tiled_does() {
    for flips in 0..8_u32 {
        let mut game =
            cave(&walls(&format!("<data encoding='csv'>{},0,0,0,0,0</data>", flips << 29 | 1)));
        let quad = game.draw(|canvas| canvas.map("cave")).quads[0];
        // As Tiled's manual has it, with y down: the diagonal first.
        let mut point = if flips & 1 == 0 { vec2(1.0, 3.0) } else { vec2(3.0, 1.0) };
        point *=
            vec2(if flips & 4 == 0 { 1.0 } else { -1.0 }, if flips & 2 == 0 { 1.0 } else { -1.0 });
        let shown = math::rotate(vec2(1.0, -3.0) * quad.size / 10.0, quad.angle);
        assert!(shown.abs_diff_eq(point * vec2(1.0, -1.0), 1e-4), "{flips}: {shown}");
    }
}

#[test]
fn a_group_moves_tints_and_hides_what_is_in_it() {
    let inner = walls(CSV).replace("<layer", "<layer offsetx='1' opacity='0.5'");
    let hidden =
        format!("<group name='secret' visible='0'>{}</group>", walls(CSV).replace("walls", "door"));
    let mut game = cave(&format!(
        "<group name='far' offsety='2' opacity='0.5' tintcolor='#ff0000'>{inner}{hidden}</group>"
    ));
    for frame in [game.draw(|it| it.map("cave")), game.draw(|it| it.map_layer("cave", "far"))] {
        let quad = frame.quads[0];
        assert_eq!(
            (frame.quads.len(), quad.position, quad.color),
            (4, vec2(6.0, 13.0), [255, 0, 0, 64])
        );
    }
    assert_eq!(game.draw(|it| it.map_layer("cave", "far/secret/door")).quads.len(), 4);
}

#[test]
fn a_picture_layer_repeats_and_follows_its_parallax() {
    let mut game = cave(
        "<imagelayer name='sky' repeatx='1' parallaxx='0.5'><image source='sky.png' width='500' height='20'/></imagelayer>",
    );
    let frame = game.draw(|canvas| canvas.camera(Camera::at(vec2(100.0, 0.0))).map("cave"));
    assert_eq!(drawn(&frame), [([-200.0, 10.0], [0, 0]), ([300.0, 10.0], [0, 0])]);
    assert_says(game.warnings().concat(), "it uses assets/maps/sky.png, which is missing");
}

#[test]
fn an_infinite_map_has_cells_on_every_side_of_the_origin() {
    let chunk = |x, y, id| format!("<chunk x='{x}' y='{y}' width='2' height='1'>0,{id}</chunk>");
    let data = format!("<data encoding='csv'>{}{}</data>", chunk(-16, -32, 1), chunk(4000, 0, 3));
    let mut game = cave("");
    game.save("maps/cave.tmx", tmx(&walls(&data)).replace("infinite=\"0", "infinite=\"1"));
    game.tick(|world| {
        let (map, walls) = (world.map("cave"), world.map("cave").layer("walls"));
        let found = [ivec2(-15, -32), ivec2(4001, 0), ivec2(9, 0)]
            .map(|it| Some(world.tile(walls, it)?.id()));
        assert_eq!(found, [Some(0), Some(2), None]);
        assert_eq!(map.bounds(), (vec2(-160.0, 10.0), vec2(40020.0, 340.0)));
    });
}

#[test]
fn only_what_can_be_seen_of_a_large_map_is_drawn() {
    let layer = format!(
        "<layer width='512' height='512'><data encoding='csv'>{}</data></layer>",
        "1,".repeat(512 * 512)
    );
    let frame =
        cave(&layer).draw(|canvas| canvas.camera(Camera::at(vec2(3000.0, -3000.0))).map("cave"));
    assert_eq!(frame.quads.len(), 80 * 60);
}

#[test]
fn objects_have_their_own_properties_and_those_of_their_templates_and_tiles() {
    let mut game = cave(
        r#"<objectgroup name="things" draworder="index">
 <object id="1" name="door" class="exit" x="10" y="0" width="10" height="4" rotation="90"><properties>
  <property name="say">two
lines</property><property name="open" type="bool" value="true"/>
  <property name="lock" type="class"><properties><property name="keys" type="int" value="2"/></properties></property>
 </properties></object>
 <object id="2" template="pool.tx" x="0" y="20"><properties><property name="deep" value="3"/></properties></object>
 <object id="3" x="5" y="5"><polygon points="0,0 4,0 4,10"/></object>
</objectgroup>"#,
    );
    game.save(
        "maps/pool.tx",
        r#"<template><tileset firstgid="7" source="../art/rock.tsx"/><object name="pool" gid="8" width="20" height="10">
 <properties><property name="deep" value="1"/><property name="wide" value="2"/></properties></object></template>"#,
    );
    game.tick(|world| {
        let [door, pool, ramp] = Vec::from_iter(world.map("cave").objects())[..] else { panic!() };
        assert_eq!((door.id, door.name, door.class, door.angle), ("1", "door", "exit", -FRAC_PI_2));
        assert!(door.position.abs_diff_eq(vec2(8.0, 15.0), 1e-4));
        assert!(door.covers(vec2(8.0, 11.0)) && !door.covers(vec2(11.0, 15.0)));
        let all = [("say", "two\nlines"), ("open", "true"), ("lock.keys", "2")];
        assert_eq!(Vec::from_iter(door.properties.iter()), all);
        assert_eq!((pool.name, pool.class, pool.position), ("pool", "lava", vec2(10.0, 5.0)));
        assert_eq!(
            Vec::from_iter(pool.properties.iter()),
            [("deep", "3"), ("wide", "2"), ("heat", "9")]
        );
        let corners = [vec2(5.0, 15.0), vec2(9.0, 15.0), vec2(9.0, 5.0)];
        assert_eq!((ramp.shape, Vec::from_iter(ramp.points())), (Shape::Polygon, corners.into()));
    });
    assert_eq!(game.draw(|it| it.map("cave")).quads.len(), 0);
    assert_eq!(game.draw(|it| it.map_layer("cave", "things")).quads[0].size, vec2(20.0, 10.0));
}

#[test]
fn a_collections_tile_stands_on_its_cell_and_shows_when_that_is_out_of_sight() {
    let mut game = cave(&walls("<data encoding='csv'>0,0,0,6,0,0</data>"));
    let tree = "<tile id='5'><image source='tree.png' width='30' height='90'/></tile>";
    game.save(
        "art/rock.tsx",
        format!("<tileset name='trees'><tileoffset x='-10' y='0'/>{tree}</tileset>"),
    );
    let frame = game.draw(|canvas| canvas.camera(Camera::at(vec2(0.0, 380.0))).map("cave"));
    assert_eq!(
        (frame.quads[0].position, frame.quads[0].size),
        (vec2(5.0, 45.0), Vec2::new(30.0, 90.0))
    );
}

#[test]
fn a_save_shows_at_once_and_a_bad_one_is_named_and_leaves_the_last_good_one() {
    let (mut game, mut pictures) = (cave(&walls(CSV)), Pictures::default());
    assert_eq!(game.tick(ids), IDS);
    let good = tmx(&walls(&CSV.replace("1,0,2", "2,2,2")));
    game.save("maps/cave.tmx", &*good);
    let bad_data = |data: &str| tmx(&walls(data));
    for (text, cause) in [
        (good[..good.len() - 20].to_owned(), "expected a whole map of Tiled's"),
        (String::new(), "expected a whole map"),
        (good.replace("orthogonal", "isometric"), "this map is isometric"),
        (good.replace("tilewidth=\"10", "tilewidth=\"ten"), "cave.tmx:2: `tilewidth` is \"ten\""),
        (good.replace("../art/", "../../"), "it uses ../../rock.tsx, which is outside assets/"),
        (good.replace("rock.tsx", "sand.tsx"), "it uses assets/art/sand.tsx, which is missing"),
        (
            good.replace("width=\"3\" height=\"2\">", "width=\"99999\" height=\"99999\">"),
            "split the map",
        ),
        (bad_data("<data encoding='csv'>1,2</data>"), "`walls`: it has 2 cells"),
        (bad_data("<data encoding='base64' compression='zlib'>AAAA</data>"), "damaged"),
        (
            bad_data("<data encoding='base64' compression='lz4'>AAAA</data>"),
            "`lz4` is not supported",
        ),
    ] {
        assert_eq!(game.tick(ids), [1, 1, 1, -1, 3, 2]);
        game.save("maps/cave.tmx", text);
        assert_says(&pictures.update(&*game.files, "assets/maps/cave.tmx".as_ref()).1[0], cause);
    }
    let never_good = cave("<layer").attempt(ids).unwrap_err();
    assert_says(never_good, "assets/maps/cave.tmx:3: expected a whole map");
}

#[test]
fn a_maps_picture_is_read_again_when_it_is_saved_and_loses_its_key_colour() {
    let (mut game, mut pictures) = (cave(&walls(CSV)), Pictures::default());
    game.save("art/rock.tsx", TILESET.replace("<image", "<image trans='ff00ff'"));
    let mut update = |saved: &str| pictures.update(&*game.files, saved.as_ref()).0;
    assert_eq!([update("").len(), update("assets/other.png").len()], [1, 0]);
    let decode = |_: &[u8]| Ok(Pixels { size: [2, 1], rgba: vec![[255, 0, 255, 255], [9; 4]] });
    let pixels = update("assets/art/rock.png")[0].pixels(&*game.files, decode).unwrap();
    assert_eq!(pixels.rgba, [[0; 4], [9; 4]]);
}

#[test]
fn what_cannot_be_shown_is_told_once() {
    let mut game =
        cave(&walls(&CSV.replace("1,0", "77,0")).replace("<layer", "<layer mode='screen'"));
    (0..3).for_each(|_| _ = game.tick(ids));
    let [lost, blend] = &game.warnings()[..] else { panic!() };
    assert_says(lost, "cave.tmx: no tileset has the tile 77");
    assert_says(blend, "the layer `walls`: the blend mode `screen` is not shown");
}
