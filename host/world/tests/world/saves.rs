//! A saved world comes back the same, in this build and in later ones.

use hotshot_api::glam::Vec2;
use hotshot_api::{Data, Entity};
use hotshot_world::{Sandbox, State, migrate};
use serde_json::json;

use crate::assert_says;
use crate::game::{Host, Project, Spark, Tally, blueprint_for, fixture, portrait, schema_with};

#[test]
fn a_loaded_world_goes_on_as_the_saved_one_would() {
    let (project, mut saved) = (Project::new(), Host::after(45));
    let path = project.root().join("a.save");
    let copy = saved.state.try_clone().unwrap();
    std::thread::scope(|scope| scope.spawn(|| copy.save(&path)).join()).unwrap().unwrap();

    let mut loaded = Host::new(State::load(&path).unwrap());
    assert_eq!(loaded.state.blueprint(), saved.state.blueprint());
    assert_eq!(loaded.state.seed(), 7);
    for _ in 0..200 {
        assert_eq!(portrait(&loaded.state), portrait(&saved.state));
        assert_eq!(loaded.tick(), saved.tick());
    }
}

#[test]
fn slots_left_from_a_larger_capacity_are_kept() {
    let project = Project::new();
    let mut saved = Host::new(project.resized(&project.resized(&Host::after(20).state, 500), 12));
    let mut loaded = Host::new(State::from_save(&saved.state.to_save()).unwrap());
    (0..60).for_each(|_| assert_eq!(loaded.tick(), saved.tick()));
    assert_eq!(portrait(&loaded.state), portrait(&saved.state));
}

#[test]
fn effects_stay_out() {
    let saved = Host::after(10).state;
    let loaded = State::from_save(&saved.to_save()).unwrap();
    assert_eq!(Sandbox::of(saved).world().effects::<Spark>().len(), 8);
    assert_eq!(Sandbox::of(loaded).world().effects::<Spark>(), []);
}

#[test]
fn a_place_that_cannot_be_read_or_written_is_named() {
    let (project, state) = (Project::new(), Host::after(0).state);
    let nowhere = project.root().join("no/such.save");
    assert_says(state.save(&nowhere).unwrap_err(), "such.save: cannot be written");
    assert_says(State::load(&nowhere).err().unwrap(), "such.save: this file is missing");
    assert_says(State::load(project.root()).err().unwrap(), "not a regular file");
}

#[test]
fn the_version_1_fixture_opens() {
    let state = State::load(&fixture("version-1.save")).unwrap();
    assert_eq!((state.tick(), state.seed()), (45, 7));
    let today = migrate(&state, Project::new().catalog().blueprint("duel").unwrap()).unwrap().state;
    let (mut loaded, mut played) = (Host::new(today), Host::after(45));
    (0..60).for_each(|_| assert_eq!(loaded.tick(), played.tick()));
    assert_eq!(portrait(&loaded.state), portrait(&played.state));
    assert!(Sandbox::of(loaded.state).world().resource::<Tally>().shots > 30);
}

#[test]
fn the_version_1_fixture_opens_through_a_changed_schema() {
    #[derive(Clone, Copy, Data)]
    struct Later {
        #[default(3)]
        mass: u8,
        #[was("velocity")]
        speed: [f64; 2],
        position: Vec2,
    }
    let state = State::load(&fixture("version-1.save")).unwrap();
    let later = migrate(&state, blueprint_for(schema_with::<Later>("Physics"))).unwrap();
    assert!(later.changes.contains(&"Physics: added mass = 3".to_owned()));
    let ship = Entity::new(0, 1).to_string();
    let position = &state.to_json(true)["pools"]["Physics"]["rows"][&ship]["position"];
    assert_eq!(position, &json!([347.5, 300.0]));
    assert_eq!(
        later.state.to_json(true)["pools"]["Physics"]["rows"][&ship],
        json!({ "mass": 3, "speed": [0.0, 0.0], "position": position })
    );
}
