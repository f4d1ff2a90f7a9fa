//! Safe code cannot hand gameplay a value that Rust forbids, or a row that is not there.

use std::sync::Arc;

use hotshot_api::abi::{Header, Slot};
use hotshot_api::{Entity, describe};
use hotshot_world::{Blueprint, Sandbox, State, migrate};

use crate::assert_says;
use crate::game::{Host, Pilot, Project};

/// Where the ship's `Pilot` has this field, in the world's bytes.
fn place_of(state: &State, field: &str) -> usize {
    let pool = state.schema().find("Pilot").unwrap();
    let row = state.row(Entity::new(0, 1), pool).unwrap();
    let mut fields = state.schema().pools[pool].ty.fields().iter();
    let offset = fields.find(|it| it.name == field).unwrap().offset;
    row.as_ptr().addr() - state.bytes().as_ptr().addr() + offset
}

/// A world in play, after `copy_live` has brought in these changes to its bytes.
fn forged(forge: impl FnOnce(&State, &mut [u8])) -> State {
    let mut state = Host::after(5).state;
    let mut words: Vec<u64> = bytemuck::cast_slice(state.bytes()).to_vec();
    forge(&state, bytemuck::cast_slice_mut(&mut words));
    state.copy_live(bytemuck::cast_slice(&words));
    state
}

#[test]
fn a_blueprint_with_forged_values_builds_no_world() {
    let state = Project::new().start();
    let [pilot, tally] = ["Pilot", "Tally"].map(|name| state.schema().find(name).unwrap());
    let good = describe::bytes_of(&Pilot::default());
    let mut seven = good.clone();
    seven[std::mem::offset_of!(Pilot, firing)] = 7;

    let refuses = |cause: &str, forge: &dyn Fn(&mut Blueprint)| {
        let mut blueprint = Blueprint::clone(state.blueprint());
        forge(&mut blueprint);
        let blueprint = Arc::new(blueprint);
        assert_says(State::new(blueprint.clone(), 1).err().unwrap(), cause);
        assert!(migrate(&state, blueprint).is_err(), "{cause}");
    };
    let ship_with = |component: (usize, &[u8])| {
        let component = (component.0, component.1.to_vec());
        move |blueprint: &mut Blueprint| blueprint.prefabs[0].components = vec![component.clone()]
    };
    refuses("Pilot holds a tag, bool", &ship_with((pilot, &seven)));
    refuses("Pilot holds a tag, bool", &|blueprint| blueprint.values[pilot] = seven.clone());
    refuses("Tally takes 4 bytes, and is given 400", &|it| it.values[tally] = vec![7; 400]);
    refuses("one that does not exist", &ship_with((tally, &[0; 4])));
    refuses("twice", &|it| it.prefabs[0].components = vec![(pilot, good.clone()); 2]);
}

#[test]
#[should_panic(expected = "Pilot holds a tag, bool or text that cannot be")]
fn a_bool_of_seven_never_reaches_gameplay() {
    Sandbox::of(forged(|state, bytes| bytes[place_of(state, "firing")] = 7));
}

#[test]
#[should_panic(expected = "handles do not agree")]
fn a_forged_row_never_reaches_gameplay() {
    Sandbox::of(forged(|_, bytes| {
        let slots = bytemuck::from_bytes::<Header>(&bytes[..size_of::<Header>()]).slots;
        let first = &mut bytes[slots.offset as usize..][..size_of::<Slot>()];
        bytemuck::from_bytes_mut::<Slot>(first).row = 1_000_000;
    }));
}

#[test]
fn the_upper_bytes_of_a_wide_tag_are_cleared() {
    let mut game = Sandbox::of(forged(|state, bytes| bytes[place_of(state, "fuel") + 1] = 7));
    let state = game.state();
    assert_eq!(state.bytes()[place_of(&state, "fuel")..][..4], [1, 0, 0, 0]);
    assert_eq!(game.world().each::<Pilot>().next().unwrap().fuel, Some(9.0));
}
