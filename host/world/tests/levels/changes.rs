//! Cells that gameplay changes.

use hotshot_api::glam::ivec2;
use hotshot_api::{Input, ListFull, World};
use hotshot_world::{Loader, State};

use crate::tiled::{CSV, IDS, cave, ids, tmx, walls};
use crate::{assert_says, drawn};

fn set(world: &mut World, column: i32, id: Option<u32>) -> Result<(), ListFull> {
    let map = world.map("cave");
    world.set_tile(map.layer("walls"), ivec2(column, 0), id.and_then(|id| map.tile("rock", id)))
}

#[test]
fn a_changed_cell_is_drawn_rewound_and_saved_and_outlasts_an_edit_of_its_map() {
    let (mut game, changed) = (cave(&walls(CSV)), [-1, 3, 1, -1, 3, 2]);
    game.tick(|_| {});
    game.tick(|world| {
        [(1, Some(3)), (0, None), (9, Some(0))].map(|it| set(world, it.0, it.1).unwrap())
    });
    assert_eq!(game.tick(ids), changed);
    let top_row = [([15.0, 15.0], [13, 13]), ([25.0, 15.0], [1, 13]), ([95.0, 15.0], [1, 1])];
    assert_eq!(drawn(&game.draw(|it| it.map("cave")))[..3], top_row);

    let save = State::from_save(&game.simulation.games.present().to_save()).unwrap();
    game.simulation.seek(Some(1)).unwrap();
    assert_eq!(game.tick(ids), IDS);
    game.simulation.load(&save, "one", Loader::Player).unwrap();
    game.save("maps/cave.tmx", tmx(&(walls(CSV).replace("walls", "floor") + &walls(CSV))));
    assert_eq!(game.tick(ids), changed);
    game.simulation.restart(&Input::default()).unwrap();
    assert_eq!(game.tick(ids), IDS);
}

#[test]
fn a_lack_of_room_is_told_and_a_cell_that_is_put_back_takes_none() {
    let mut game = cave(&walls(CSV));
    let outcomes =
        game.tick(|world| [0, 1, 2, 3, 4].map(|column| set(world, column, Some(2)).is_ok()));
    assert_eq!(outcomes, [true, true, true, false, false]);
    let [warning] = &game.warnings()[..] else { panic!() };
    assert_says(warning, "raise the N of TileChanges<N>");
    assert_eq!(game.tick(|world| set(world, 1, None).and(set(world, 3, Some(2)))), Ok(()));
    assert_eq!(game.tick(ids), [2, -1, 2, -1, 3, 2]);
}
