//! Prefabs that extend others.

use hotshot_api::Entity;
use hotshot_world::{State, migrate};
use serde_json::{Value, json};

use crate::game::{PREFABS, Project, SCENE};

const HEIRS: &str = "\
[boss]
extends = 'ace'
capacity = 1
Pilot.hp = 900

[ace]
extends = 'ship'
Pilot.name = 'Ace'
Fuse.ticks = 3
";

/// The heirs come first, and in a file of their own.
fn project(heirs: &str) -> Project {
    let project = Project::new();
    project.write("assets/prefabs/heirs.toml", heirs);
    project.write("assets/scenes/duel.toml", &SCENE.replace("[\"all", "[\"heirs\", \"all"));
    project
}

fn pilot(state: &State, entity: Entity) -> [Value; 3] {
    let pilot = &state.to_json(true)["pools"]["Pilot"]["rows"][entity.to_string()];
    ["name", "fuel", "hp"].map(|field| pilot[field].clone())
}

#[test]
fn an_heir_has_all_that_it_does_not_override_and_follows_a_save() {
    let project = project(HEIRS);
    let mut state = project.start();
    let [boss, ace] = ["boss", "ace"].map(|prefab| state.spawn(prefab, None).unwrap());
    assert_eq!(pilot(&state, boss), [json!("Ace"), json!(9.0), json!(900)]);
    assert_eq!(pilot(&state, ace), [json!("Ace"), json!(9.0), json!(100)]);
    let plans = state.blueprint().prefabs.iter().map(|it| (it.capacity, it.components.len()));
    assert_eq!(plans.take(3).collect::<Vec<_>>(), [(1, 3), (2, 3), (2, 2)]);

    project.write("assets/prefabs/all.toml", &PREFABS.replace("fuel = 9", "fuel = 4, hp = 5"));
    let state = migrate(&state, project.catalog().blueprint("duel").unwrap()).unwrap().state;
    assert_eq!(pilot(&state, boss), [json!("Ace"), json!(4.0), json!(900)]);
    assert_eq!(pilot(&state, ace), [json!("Ace"), json!(4.0), json!(5)]);
}

#[test]
fn a_base_that_cannot_be_has_its_file_and_line() {
    for (base, message) in [
        ("shop", "unknown prefab `shop`; did you mean `ship`?"),
        ("ace", "a prefab cannot extend itself: `ace` extends `ace`"),
        ("boss", "a prefab cannot extend itself: `ace` extends `boss`, which extends `ace`"),
        (
            "far",
            "`far` is in assets/prefabs/other.toml; add that file to the `prefabs` of the scene `duel`",
        ),
    ] {
        let project = project(&HEIRS.replace("ship", base));
        project.write("assets/prefabs/other.toml", "far.capacity = 1");
        let problem = project.catalog().blueprint("duel").unwrap_err().to_string();
        assert_eq!(problem, format!("assets/prefabs/heirs.toml:7: {message}"));
    }
}
