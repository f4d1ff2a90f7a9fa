//! LDtk's projects.

use hotshot_api::glam::{ivec2, vec2};
use serde_json::{Value, json};

use crate::{Game, assert_says, drawn};

fn layer(name: &str, kind: &str, contents: Value) -> Value {
    let mut layer = json!({
        "__identifier": name, "__type": kind, "__cWid": 2, "__cHei": 2, "__gridSize": 8, "__opacity": 1,
        "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "__tilesetDefUid": 9, "layerDefUid": 1,
        "autoLayerTiles": [], "gridTiles": [], "entityInstances": [],
    });
    layer.as_object_mut().unwrap().extend(contents.as_object().unwrap().clone());
    layer
}

/// Two levels of 2 by 2 cells, of which the second has a file of its own.
fn game(layout: &str) -> Game {
    let tile = |x, y, id: u32, f| json!({ "px": [x, y], "src": [id * 8, 0], "t": id, "f": f });
    let fields = json!([
        { "__identifier": "hp", "__value": 3 },
        { "__identifier": "loot", "__value": null },
        { "__identifier": "path", "__value": [{ "cx": 1, "cy": 0 }] },
    ]);
    let bat = json!({ "__identifier": "Bat", "__pivot": [0.5, 1], "px": [4, 16], "width": 8, "height": 4, "fieldInstances": fields });
    let stacked = [tile(0, 0, 0, 0), tile(0, 0, 1, 1), tile(8, 8, 1, 0)];
    let one = json!({ "identifier": "One", "worldX": 32, "worldY": 32, "pxWid": 16, "pxHei": 16, "layerInstances": [
        layer("Things", "Entities", json!({ "entityInstances": [bat] })),
        layer("Walls", "IntGrid", json!({ "intGridCsv": [1, 0, 0, 0], "autoLayerTiles": stacked })),
    ]});
    let mut two = json!({
        "identifier": "Two", "worldX": 16, "worldY": 0, "pxWid": 16, "pxHei": 16, "externalRelPath": "land/Two.ldtkl",
        "layerInstances": [layer("Floor", "Tiles", json!({ "gridTiles": [tile(8, 0, 1, 2)] }))],
    });
    let own = two.to_string();
    two["layerInstances"].take();
    let project = json!({ "worldLayout": layout, "levels": [one, two], "defs": {
        "layers": [{ "uid": 1, "identifier": "Walls", "gridSize": 8,
            "intGridValues": [{ "value": 1, "identifier": "stone", "color": "#ff0000" }] }],
        "tilesets": [{ "uid": 9, "identifier": "Rock", "relPath": "../sprites/rock.png", "pxWid": 16, "pxHei": 8,
            "tileGridSize": 8, "enumTags": [{ "enumValueId": "Wet", "tileIds": [1] }] }],
    }});
    Game::new(&[
        ("maps/land.ldtk", &project.to_string()),
        ("maps/land/Two.ldtkl", &own),
        ("sprites/rock.png", ""),
    ])
}

#[test]
fn a_cell_has_its_value_and_shows_all_of_its_tiles() {
    let mut game = game("Free");
    let frame = game.draw(|canvas| canvas.map("land/One"));
    assert_eq!(
        drawn(&frame),
        [([4.0, 12.0], [0, 0]), ([4.0, 12.0], [8, 0]), ([12.0, 4.0], [8, 0])]
    );
    assert_eq!(frame.quads[1].size, vec2(-8.0, 8.0));
    assert_eq!(frame.list.picture(0).unwrap().sheet.sprite, "rock".into());
    game.tick(|world| {
        let (map, walls) = (world.map("land"), world.map("land").layer("Walls"));
        let stone = world.tile(walls, ivec2(0, 0)).unwrap();
        assert_eq!((stone.id(), stone.class(), world.tile(walls, ivec2(1, 1))), (1, "stone", None));
        let wet = world.tile(map.layer("Two/Floor"), ivec2(1, 0)).unwrap();
        assert_eq!(
            (wet.id(), wet.properties().flag("Wet"), wet.flips()),
            (1, true, [false, true, false])
        );
        let bat = map.layer("Things").objects().next().unwrap();
        assert_eq!(
            (bat.class, bat.position, bat.properties.number("hp")),
            ("Bat", vec2(4.0, 2.0), Some(3.0))
        );
        assert_eq!(
            (bat.properties.text("loot"), bat.properties.point("path.0")),
            (None, Some(vec2(12.0, 12.0)))
        );
        world.set_tile(walls, ivec2(1, 0), map.tile("Walls", 1)).unwrap();
    });
    assert_eq!(game.draw(|canvas| canvas.map("land/One")).quads.len(), 5);
    assert_eq!(game.warnings(), [""; 0]);
}

#[test]
fn levels_lie_as_in_the_editor_or_alone_at_the_origin() {
    for (layout, middle) in [
        ("Free", vec2(-8.0, 40.0)),
        ("LinearHorizontal", vec2(24.0, 8.0)),
        ("LinearVertical", vec2(8.0, -8.0)),
    ] {
        let found = game(layout).tick(|world| {
            ["land", "land/Two"]
                .map(|map| world.map(map).objects().find(|it| it.name == "Two").unwrap().position)
        });
        assert_eq!(found, [middle, vec2(8.0, 8.0)], "{layout}");
    }
    let mut game = game("Free");
    game.draw(|canvas| canvas.map("land/Tow"));
    assert_says(game.warnings().concat(), "unknown map `land/Tow`; did you mean `land/Two`?");
}
