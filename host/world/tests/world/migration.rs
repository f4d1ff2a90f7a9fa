//! One example for each way in which a struct or its data can change under a live world.

use std::sync::Arc;

use hotshot_api::glam::Vec2;
use hotshot_api::{Data, Entity, List, Text};
use hotshot_world::schema::{Kind, PoolType, Type};
use hotshot_world::{Blueprint, Migrated, PrefabPlan, State, migrate};
use serde_json::{Value, json};

use crate::assert_says;
use crate::game::{Host, PREFABS, Project, pool, portrait, schema};

/// Declares structs, which stand for one struct before and after an edit.
macro_rules! versions {
    ($($name:ident $fields:tt)*) => {$(#[derive(Clone, Copy, Data)] struct $name $fields)*};
}

pub const ONE: Entity = Entity::new(0, 1);

/// A scene whose one prefab has every component.
pub fn blueprint(pools: Vec<PoolType>) -> Arc<Blueprint> {
    let mut blueprint = Blueprint::empty(schema(pools), "test");
    let components = blueprint.schema.of_kind(Kind::Component);
    let components = components.map(|(number, pool)| (number, pool.ty.default_value())).collect();
    blueprint.prefabs.push(PrefabPlan { id: "ship".into(), capacity: 4, components });
    Arc::new(blueprint)
}

fn world<T: Data>(value: Value) -> State {
    let mut state = State::new(blueprint(vec![pool::<T>("Health", Kind::Component)]), 1).unwrap();
    state.spawn("ship", None).unwrap();
    state.set("Health", Some(ONE), "", &value).unwrap();
    state
}

fn edit<T: Data>(state: &State) -> Result<Migrated, String> {
    migrate(state, blueprint(vec![pool::<T>("Health", Kind::Component)]))
}

fn row(state: &State, pool: &str, entity: Entity) -> Value {
    state.to_json(true)["pools"][pool]["rows"][entity.to_string()].clone()
}

#[track_caller]
fn check<Old: Data, New: Data>(before: Value, after: Value, changes: &[&str]) -> State {
    let migrated = edit::<New>(&world::<Old>(before)).unwrap();
    assert_eq!(row(&migrated.state, "Health", ONE), after);
    assert_eq!(migrated.changes, changes);
    migrated.state
}

#[test]
fn fields_are_added_removed_and_reordered() {
    versions! {
        Old { hp: i32, armor: i32 }
        Added { hp: i32, #[default(50)] shield: u8, armor: i32 }
        Removed { armor: i32 }
        Reordered { armor: i32, hp: i32 }
    }
    let old = || json!({ "hp": 1, "armor": 2 });
    check::<Old, Old>(old(), old(), &[]);
    check::<Old, Added>(
        old(),
        json!({ "hp": 1, "shield": 50, "armor": 2 }),
        &["Health: added shield = 50"],
    );
    check::<Old, Removed>(old(), json!({ "armor": 2 }), &["Health: removed hp, and its values"]);
    check::<Old, Reordered>(old(), old(), &["Health: reordered the fields"]);
}

#[test]
fn fields_move_into_and_out_of_a_nested_struct() {
    versions! {
        Flat { hp: i32, speed: f32 }
        Stats { hp: i32 }
        Nested { stats: Stats, speed: f32 }
        Hinted { #[was("hp")] life: i64 }
        NestedAndRenamed { speed: f32, stats: Hinted }
    }
    let (flat, nested) =
        (json!({ "hp": 1, "speed": 2.0 }), json!({ "stats": { "hp": 1 }, "speed": 2.0 }));
    check::<Flat, Nested>(flat.clone(), nested.clone(), &["Health: renamed hp to stats.hp"]);
    check::<Nested, Flat>(nested, flat.clone(), &["Health: renamed stats.hp to hp"]);
    let both = edit::<NestedAndRenamed>(&world::<Flat>(flat)).unwrap().state;
    assert_eq!(row(&both, "Health", ONE)["stats"]["life"], 1);
}

#[test]
fn a_type_changes_if_the_values_fit() {
    versions! {
        Whole { hp: i32 }
        Real { hp: f32 }
        Small { hp: u8 }
        Maybe { hp: Option<i32> }
        Point { hp: Vec2 }
        Long { name: Text<8> }
        Short { name: Text<2> }
    }
    let hp = |value: Value| json!({ "hp": value });
    check::<Whole, Real>(hp(json!(300)), hp(json!(300.0)), &["Health.hp: changed from i32 to f32"]);
    check::<Real, Small>(hp(json!(7.0)), hp(json!(7)), &["Health.hp: changed from f32 to u8"]);
    check::<Whole, Maybe>(
        hp(json!(7)),
        hp(json!(7)),
        &["Health.hp: changed from i32 to Option<i32>"],
    );
    let unwrapped = [
        "Health.hp: changed from Option<i32> to i32",
        "Health.hp: None became the default in 1 live values",
    ];
    check::<Maybe, Whole>(hp(Value::Null), hp(json!(0)), &unwrapped);
    let reset = "Health: hp was i32 and is now [f32; 2], so its values were reset to [0.0,0.0]";
    check::<Whole, Point>(hp(json!(7)), hp(json!([0.0, 0.0])), &[reset]);

    let refusal = edit::<Small>(&world::<Whole>(hp(json!(300)))).err().unwrap();
    assert_eq!(refusal, "Health.hp = 300 does not fit u8 (in ship 0v1)");
    assert_says(
        edit::<Whole>(&world::<Real>(hp(json!(0.5)))).err().unwrap(),
        "0.5 does not fit i32",
    );
    assert_says(
        edit::<Short>(&world::<Long>(json!({ "name": "Vega" }))).err().unwrap(),
        "does not fit Text<2>",
    );
}

#[test]
fn arrays_are_resized() {
    versions! {
        Two { hp: [u8; 2] }
        Three { #[default([9; 3])] hp: [u8; 3] }
    }
    let grown = "Health.hp: resized from 2 to 3, with defaults at the end";
    let migrated = edit::<Three>(&world::<Two>(json!({ "hp": [1, 2] }))).unwrap();
    assert_eq!(row(&migrated.state, "Health", ONE), json!({ "hp": [1, 2, 9] }));
    assert_eq!(migrated.changes[0], grown);
    let migrated = edit::<Two>(&migrated.state).unwrap();
    assert_eq!(row(&migrated.state, "Health", ONE), json!({ "hp": [1, 2] }));
    assert_eq!(migrated.changes[0], "Health.hp: resized from 3 to 2, dropping the last items");
}

#[test]
fn lists_change_as_arrays_do_but_drop_no_item() {
    versions! {
        Four { bag: List<u8, 4> }
        Two { #[default([7, 7].into())] bag: List<u8, 2> }
        Wide { bag: List<f32, 4> }
        Array { bag: [u8; 3] }
    }
    let bag = |items: Value| json!({ "bag": items });
    let changed = |from: &str, to: &str| format!("Health.bag: changed from {from} to {to}");
    let (four, two, array) = ("List<u8, 4>", "List<u8, 2>", "[u8; 3]");
    check::<Four, Two>(bag(json!([1])), bag(json!([1])), &[&changed(four, two)]);
    check::<Four, Array>(bag(json!([1, 2])), bag(json!([1, 2, 0])), &[&changed(four, array)]);
    check::<Array, Four>(bag(json!([1, 2, 0])), bag(json!([1, 2, 0])), &[&changed(array, four)]);
    let wider = ["Health.bag[]: changed from u8 to f32"];
    check::<Four, Wide>(bag(json!([1, 2])), bag(json!([1.0, 2.0])), &wider);

    let full = world::<Four>(bag(json!([1, 2, 3, 4])));
    let refusal = "Health.bag has 4 items, which do not fit List<u8, 2> (in ship 0v1)";
    assert_says(edit::<Two>(&full).err().unwrap(), refusal);
    assert_says(edit::<Array>(&full).err().unwrap(), "4 items, which do not fit [u8; 3]");
    assert_says(edit::<Two>(&world::<Array>(json!({}))).err().unwrap(), "has 3 items");
}

#[test]
fn the_items_of_a_list_are_edited_like_any_struct() {
    versions! {
        Item { count: u8, worn: bool }
        Edited { #[default(5)] price: u64, #[was("count")] left: u8, worn: bool }
        Old { bag: List<Item, 3> }
        New { bag: List<Edited, 3> }
    }
    let mut state = world::<Old>(json!({ "bag": [{ "count": 1 }, { "count": 2 }] }));
    state.set("Health", Some(ONE), "bag.1.worn", &json!(true)).unwrap();
    let past_the_end = state.set("Health", Some(ONE), "bag.2.worn", &json!(true));
    assert_says(past_the_end.unwrap_err(), "expected an index below 2, found `2`");
    let bag =
        json!([{ "price": 5, "left": 1, "worn": false }, { "price": 5, "left": 2, "worn": true }]);
    assert_eq!(row(&edit::<New>(&state).unwrap().state, "Health", ONE)["bag"], bag);
}

#[test]
fn variants_are_added_reordered_renamed_and_removed() {
    macro_rules! moods {
        ($($holder:ident $mood:ident $variants:tt)*) => {$(
            #[derive(Clone, Copy, Data)]
            #[repr(u8)]
            #[allow(dead_code, reason = "only the schema is used")]
            enum $mood $variants
            versions!($holder { mood: $mood });
        )*};
    }
    moods! {
        Old OldMood { Idle, Hunt { range: u8 } }
        Added AddedMood { Idle, Flee(f64), Hunt { range: u8 } }
        Reordered ReorderedMood { Hunt { range: u8 }, Idle }
        Renamed RenamedMood { Idle, Chase { range: u8 } }
        Hinted HintedMood { Idle, #[was("Hunt")] Chase { range: u8, angry: bool } }
        Removed RemovedMood { Idle }
    }
    let hunt = || json!({ "mood": { "Hunt": { "range": 5 } } });
    check::<Old, Added>(hunt(), hunt(), &["Health.mood: added the variant Flee"]);
    check::<Old, Reordered>(hunt(), hunt(), &["Health.mood: reordered the variants"]);
    let idle = || json!({ "mood": "Idle" });
    check::<Old, Reordered>(idle(), idle(), &["Health.mood: reordered the variants"]);
    let renamed = "Health.mood: renamed Hunt to Chase";
    check::<Old, Renamed>(hunt(), json!({ "mood": { "Chase": { "range": 5 } } }), &[renamed]);
    let angry = json!({ "mood": { "Chase": { "range": 5, "angry": false } } });
    check::<Old, Hinted>(hunt(), angry, &[renamed, "Health.mood.Chase: added angry = false"]);
    let lost = [
        "Health.mood: removed the variant Hunt",
        "Health.mood: Hunt became the default in 1 live values",
    ];
    check::<Old, Removed>(hunt(), json!({ "mood": "Idle" }), &lost);
}

#[test]
fn a_rename_keeps_its_values() {
    versions! {
        Old { hp: i32, armor: i32 }
        Renamed { life: i32, armor: i32 }
        Hinted { armor: i32, #[was("hp")] life: i64 }
        HintedAgain { #[was("hp")] vigor: u8, armor: i32 }
        NameReused { armor: i32, #[was("hp")] life: i64, hp: i32 }
        Swapped { #[was("armor")] hp: i32, #[was("hp")] armor: i32 }
    }
    let old = || json!({ "hp": 1, "armor": 2 });
    let life = || json!({ "life": 1, "armor": 2 });
    check::<Old, Renamed>(old(), life(), &["Health: renamed hp to life"]);

    let hinted = edit::<Hinted>(&world::<Old>(old())).unwrap().state;
    assert_eq!(row(&hinted, "Health", ONE), life());
    let undone = edit::<Old>(&hinted).unwrap().state;
    assert_eq!(row(&undone, "Health", ONE), old());
    assert_eq!(row(&edit::<HintedAgain>(&hinted).unwrap().state, "Health", ONE)["vigor"], 1);
    // A hint is followed once, however many reloads it stays in the source for.
    let reused = edit::<NameReused>(&edit::<NameReused>(&hinted).unwrap().state).unwrap().state;
    assert_eq!(row(&reused, "Health", ONE), json!({ "armor": 2, "life": 1, "hp": 0 }));

    let swapped = edit::<Swapped>(&world::<Old>(old())).unwrap().state;
    for state in
        [&swapped, &edit::<Swapped>(&swapped).unwrap().state, &edit::<Old>(&swapped).unwrap().state]
    {
        assert_eq!(row(state, "Health", ONE), json!({ "hp": 2, "armor": 1 }));
    }
}

#[test]
fn pools_are_added_removed_and_renamed() {
    versions! {
        Hp { hp: i32 }
        More { hp: i32, full: i32 }
        Heat { #[default(3)] heat: u8 }
    }
    let old = world::<Hp>(json!({ "hp": 5 }));
    let renamed = migrate(&old, blueprint(vec![pool::<Hp>("Life", Kind::Component)])).unwrap();
    assert_eq!(row(&renamed.state, "Life", ONE), json!({ "hp": 5 }));
    assert_eq!(renamed.changes, ["Life: renamed Health to Life"]);

    let hinted = PoolType {
        name: "Life".into(),
        was: "Health".into(),
        kind: Kind::Component,
        ty: Type::of::<More>(),
    };
    assert_eq!(row(&migrate(&old, blueprint(vec![hinted])).unwrap().state, "Life", ONE)["hp"], 5);

    let others =
        blueprint(vec![pool::<Heat>("Gun", Kind::Component), pool::<Heat>("Sun", Kind::Resource)]);
    let Migrated { mut state, changes } = migrate(&old, others.clone()).unwrap();
    assert_eq!(row(&state, "Gun", ONE), json!({ "heat": 3 }));
    let expected = [
        "Health: removed this component, and its values",
        "Gun: added this component",
        "Sun: added this resource",
        "ship: added the component Gun",
    ];
    assert_eq!(changes, expected);
    state.set("Sun", None, "heat", &json!(9)).unwrap();
    assert_eq!(migrate(&state, others).unwrap().state.to_json(true)["resources"]["Sun"]["heat"], 9);
}

fn with_prefabs(state: &State, text: &str) -> Result<Migrated, String> {
    let project = Project::new();
    project.write("assets/prefabs/all.toml", text);
    migrate(state, project.catalog().blueprint("duel").unwrap())
}

#[test]
fn capacities_change_and_handles_stay_valid() {
    let old = Host::after(40).state;
    let live = old.occupancy(1).live;
    let (ship, rest) = PREFABS.split_once("\n\n").unwrap();
    let moved = with_prefabs(&old, &format!("{}\n{ship}", rest.replace("12", "99"))).unwrap();
    assert_eq!(moved.changes, ["shot: changed the capacity from 12 to 99"]);
    assert!(moved.state.handles_agree(moved.state.bytes()));
    assert_eq!(moved.state.hash(), old.hash());
    assert!(old.entities(1).iter().all(|shot| moved.state.prefab_of(*shot) == Some("shot".into())));
    assert_eq!(portrait(&with_prefabs(&moved.state, PREFABS).unwrap().state), portrait(&old));

    let refusal = with_prefabs(&old, &PREFABS.replace("12", "1")).err().unwrap();
    assert_eq!(refusal, format!("`shot`: a capacity of 1 is below the {live} that are alive"));
    assert_says(with_prefabs(&old, ship).err().unwrap(), "the prefab `shot` is gone, but");
    assert_says(
        with_prefabs(&old, &PREFABS.replace("12", "4e9")).err().unwrap(),
        "the limit is 10000000",
    );
    let renamed = with_prefabs(&old, &PREFABS.replace("[shot]", "[bolt]")).unwrap();
    assert_eq!(renamed.changes, ["bolt: renamed the prefab shot to bolt"]);
}

#[test]
fn a_prefab_value_reaches_those_that_still_hold_the_old_one() {
    let mut old = Host::after(0).state;
    let hurt = old.spawn("ship", None).unwrap();
    old.set("Pilot", Some(hurt), "fuel", &json!(1)).unwrap();
    let new = with_prefabs(&old, &PREFABS.replace("fuel = 9", "fuel = 20")).unwrap();
    assert_eq!(new.changes, ["ship: Pilot.fuel is now 20.0, also in 1 alive"]);
    assert_eq!([ONE, hurt].map(|ship| row(&new.state, "Pilot", ship)["fuel"].clone()), [20.0, 1.0]);
}
