//! What becomes of sparse components when the code or the prefabs change.

use std::sync::Arc;

use hotshot_api::{Data, Entity};
use hotshot_world::schema::{Kind, PoolType, Schema, Type};
use hotshot_world::{Catalog, Disk, State};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{assert_says, project};

#[derive(Clone, Copy, Data)]
struct Short {
    left: u8,
}

#[derive(Clone, Copy, Data)]
struct Long {
    #[default(7)]
    heat: u16,
    left: f32,
}

const UNNAMED: &str = "ship = { capacity = 4 }\ntorch = { capacity = 4 }";
const NAMED: &str = "ship = { capacity = 4 }\ntorch = { capacity = 4, Fire = { left = 8 } }";

fn declare<T: Data>(name: &str, capacity: Option<u32>) -> Option<PoolType> {
    let kind = capacity.map_or(Kind::Component, |capacity| Kind::Sparse { capacity });
    Some(PoolType { name: name.into(), was: String::new(), kind, ty: Type::of::<T>() })
}

fn fire(capacity: u32) -> Option<PoolType> {
    declare::<Short>("Fire", Some(capacity))
}

/// The ships `0v1` and `1v1`, and the torches `2v1` and `3v1`.
struct Game {
    root: TempDir,
    catalog: Catalog,
    state: State,
}

impl Game {
    /// The second ship has gained a fire of 3, the first torch has its 8, and the second has lost it.
    fn new() -> Self {
        let root =
            project(NAMED, "{prefab='ship'}, {prefab='ship'}, {prefab='torch'}, {prefab='torch'}");
        let (catalog, _) = Catalog::load(Arc::new(Disk::new(root.path())), schema(fire(4)));
        let mut game = Self { state: catalog.populate("camp", 1).unwrap(), root, catalog };
        game.set(1, json!({ "left": 3 }));
        game.set(3, json!(null));
        game
    }

    fn set(&mut self, slot: u32, value: Value) {
        self.state.set("Fire", Some(Entity::new(slot, 1)), "", &value).unwrap();
    }

    fn save(&mut self, pool: Option<PoolType>, prefabs: &str) -> Result<String, String> {
        std::fs::write(self.root.path().join("assets/prefabs/all.toml"), prefabs).unwrap();
        let mut catalog = self.catalog.migrated(schema(pool));
        assert!(catalog.read(&["assets/prefabs/all.toml".into()]).is_empty());
        let mut moved =
            catalog.lineage().migrate(&self.state, catalog.blueprint("camp").unwrap())?;
        moved.state.validate().unwrap();
        (self.catalog, self.state) = (catalog, moved.state);
        Ok(moved.changes.join("\n"))
    }

    /// One field of each of the four entities.
    fn column(&self, field: &str) -> [Option<f64>; 4] {
        let pool = &self.state.schema().pools[0];
        let row = |slot| Some(pool.ty.to_json(self.state.row(Entity::new(slot, 1), 0)?));
        [0, 1, 2, 3].map(|slot| row(slot)?[field].as_f64())
    }
}

fn schema(pool: Option<PoolType>) -> Arc<Schema> {
    let mut schema = Schema { pools: pool.into_iter().collect() };
    schema.check().unwrap();
    Arc::new(schema)
}

const AT_FIRST: [Option<f64>; 4] = [None, Some(3.0), Some(8.0), None];

#[test]
fn values_counts_and_order_survive_a_rename_and_new_fields() {
    let mut game = Game::new();
    let before = (game.state.holders(0).to_vec(), game.state.pool_occupancy(0));
    let changes = game.save(declare::<Long>("Blaze", Some(4)), &NAMED.replace("Fire", "Blaze"));
    assert_says(changes.unwrap(), "renamed Fire to Blaze");
    assert_eq!(
        (game.column("left"), game.column("heat")),
        (AT_FIRST, [None, Some(7.0), Some(7.0), None])
    );
    assert_eq!((game.state.holders(0).to_vec(), game.state.pool_occupancy(0)), before);

    game.state.set("Blaze", Some(Entity::new(1, 1)), "left", &json!(300)).unwrap();
    let narrowed = game.save(declare::<Short>("Blaze", Some(4)), UNNAMED);
    assert_says(narrowed.unwrap_err(), "(in ship 1v1)");
}

#[test]
fn a_capacity_changes_but_not_below_the_live_count() {
    let mut game = Game::new();
    assert_eq!(
        game.save(fire(1), NAMED).unwrap_err(),
        "Fire: a #[capacity] of 1 is below the 2 that have it"
    );
    assert_eq!(game.save(fire(2), NAMED).unwrap(), "Fire: changed the capacity from 4 to 2");
    assert_eq!(game.column("left"), AT_FIRST);
    assert_says(game.save(fire(u32::MAX), NAMED).unwrap_err(), "so lower one");
}

#[test]
fn live_entities_follow_their_prefab() {
    let mut game = Game::new();
    assert_says(game.save(fire(4), &NAMED.replace('8', "9")).unwrap(), "is now 9, also in 1 alive");
    let ships_only = "ship = { capacity = 4, Fire = { left = 5 } }\ntorch = { capacity = 4 }";
    let changes = game.save(fire(4), ships_only).unwrap();
    assert_says(&changes, "ship: added the component Fire");
    assert_says(&changes, "torch: removed the component Fire");
    assert_eq!(game.column("left"), [Some(5.0), Some(3.0), None, None]);
}

#[test]
fn a_capacity_that_is_taken_off_and_put_back_loses_nothing() {
    let mut game = Game::new();
    let changes = game.save(declare::<Short>("Fire", None), NAMED).unwrap();
    assert_says(changes, "removed the capacity, and the values of 1 that had gained it");
    assert_eq!(game.column("left"), [None, None, Some(8.0), Some(8.0)]);
    game.set(2, json!({ "left": 6 }));
    assert_says(game.save(fire(1), NAMED).unwrap_err(), "below the 2 that have it");
    assert_says(game.save(fire(4), NAMED).unwrap(), "Fire: added a capacity of 4");
    assert_eq!(game.column("left"), [None, Some(3.0), Some(6.0), Some(8.0)]);
}

#[test]
fn a_type_that_is_commented_out_comes_back_to_those_that_last_had_it() {
    let mut game = Game::new();
    game.save(fire(4), UNNAMED).unwrap();
    game.set(0, json!({ "left": 2 }));
    game.save(None, UNNAMED).unwrap();
    assert_says(game.save(fire(4), UNNAMED).unwrap(), "brought back what 2 of its values had");
    assert_eq!(game.column("left"), [Some(2.0), Some(3.0), None, None]);

    game.set(1, json!(null));
    game.save(None, UNNAMED).unwrap();
    assert_says(game.save(fire(0), UNNAMED).unwrap(), "not all that had it get it back");
}

#[test]
fn a_field_that_is_commented_out_comes_back_and_gives_the_component_to_nobody() {
    let mut game = Game::new();
    game.save(declare::<Long>("Fire", Some(4)), NAMED).unwrap();
    [1, 2].into_iter().for_each(|slot| game.set(slot, json!({ "heat": 40 + slot })));
    game.save(fire(4), NAMED).unwrap();
    game.set(2, json!(null));
    game.save(declare::<Long>("Fire", Some(4)), NAMED).unwrap();
    assert_eq!(game.column("heat"), [None, Some(41.0), None, None]);
}
