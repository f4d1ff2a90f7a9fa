//! Random ticks, seeks, loops, saves, loads, faults, runs and edits of the types, against a model
//! in which each field is a number that no edit changes.

use std::collections::BTreeMap;

use hotshot_api::{Entity, Input, Rng};
use hotshot_world::schema::{Field, Kind, PoolType, Shape, Type};
use hotshot_world::{Fault, State};
use serde_json::{Value, json};

use super::{Build, Game, PREFABS};
use crate::game::Tally;

/// Few, so that they are used again and again.
const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const TYPES: [fn() -> Type; 4] =
    [Type::of::<i32>, Type::of::<f32>, Type::of::<u16>, Type::of::<f64>];

#[derive(Clone)]
struct Source {
    id: u32,
    name: &'static str,
    ty: usize,
}

/// What a world should hold. A value that is not here is 0.
#[derive(Clone, Default)]
struct Expected {
    tick: u64,
    count: u64,
    values: BTreeMap<(Entity, u32), u32>,
}

struct Model {
    game: Game,
    rng: Rng,
    component: String,
    fields: Vec<Source>,
    /// Newest last.
    removed: Vec<Source>,
    /// Whether the code, and the prefab, have the component.
    has_component: [bool; 2],
    stride: u32,
    is_faulty: bool,

    present: Expected,
    past: Option<Expected>,
    history: BTreeMap<u64, Expected>,
    /// The first world and the last tick.
    stretch: Option<(Expected, u64)>,
    saves: Vec<(State, Expected)>,
}

impl Model {
    fn new(seed: u64) -> Self {
        let mut model = Self {
            game: Game::new("", Build::of(Vec::new())),
            rng: Rng::new(seed),
            component: "Health".to_owned(),
            fields: vec![Source { id: 0, name: "a", ty: 0 }],
            removed: Vec::new(),
            has_component: [true; 2],
            stride: 1,
            is_faulty: false,
            present: Expected::default(),
            past: None,
            history: [(0, Expected::default())].into(),
            stretch: None,
            saves: Vec::new(),
        };
        model.game.swap(model.build());
        model.write_prefab();
        model
    }

    fn build(&self) -> Build {
        let field = |(place, source): (usize, &Source)| {
            let (name, was, role) = (source.name.to_owned(), String::new(), String::new());
            Field { name, was, role, offset: 8 * place, ty: TYPES[source.ty](), default: None }
        };
        let shape = Shape::Struct(self.fields.iter().enumerate().map(field).collect());
        let ty = Type { size: 8 * self.fields.len(), align: 8, shape };
        let pool = PoolType {
            name: self.component.clone(),
            was: String::new(),
            kind: Kind::Component,
            ty,
        };
        let (stride, is_faulty) = (self.stride, self.is_faulty);
        Build::of(self.has_component[0].then_some(pool).into_iter().collect()).updating(
            move |world| {
                world.resource_mut::<Tally>().shots += stride;
                // Ships come and go, so that rows move and slots are used again.
                let oldest = world.entities::<Entity>().next().unwrap_or_default();
                match world.rng().below(8) {
                    0 => world.despawn(oldest),
                    1 | 2 => _ = world.spawn("ship"),
                    _ => {}
                }
                if is_faulty { Err(Fault::crash("on purpose")) } else { Ok(()) }
            },
        )
    }

    fn write_prefab(&mut self) {
        let line = if self.has_component[1] {
            format!("{} = {{}}", self.component)
        } else {
            String::new()
        };
        self.game.write(PREFABS, &format!("[ship]\ncapacity = 5\n{line}"));
    }

    fn pick(&mut self, len: usize) -> usize {
        self.rng.below(len as u32) as usize
    }

    fn has_values(&self) -> bool {
        self.has_component == [true; 2]
    }

    fn edit_code(&mut self) {
        let (place, name) = (self.pick(self.fields.len()), NAMES[self.pick(NAMES.len())]);
        let is_free = self.fields.iter().all(|field| field.name != name);
        match self.pick(10) {
            0 => self.has_component[0] ^= true,
            1 => (self.stride, self.is_faulty) = (self.rng.below(9), self.rng.chance(0.3)),
            _ if !self.has_component[0] => self.has_component[0] = true,
            2 | 3 if is_free => {
                let returning = self.removed.iter().rposition(|field| field.name == name);
                let id = returning.map_or(self.rng.bits() as u32, |it| self.removed.remove(it).id);
                let ty = self.pick(TYPES.len());
                self.fields.insert(place, Source { id, name, ty });
            }
            4 | 5 if is_free => self.fields[place].name = name,
            6 if self.fields.len() > 1 => self.removed.push(self.fields.remove(place)),
            7 => self.fields[place].ty = self.pick(TYPES.len()),
            8 => self.fields.swap(0, place),
            9 => self.component = format!("Health{}", self.rng.bits()),
            _ => {}
        }
        self.game.swap(self.build());
    }

    fn tick(&mut self) {
        self.present = self.past.take().unwrap_or(self.present.clone());
        if let Some((start, to)) = &self.stretch
            && !(start.tick..*to).contains(&self.present.tick)
        {
            self.present = start.clone();
        }
        self.game.step(1);
        if !self.is_faulty {
            self.present.tick += 1;
            self.present.count += u64::from(self.stride);
            self.keep();
        }
    }

    fn keep(&mut self) {
        self.history.split_off(&self.present.tick);
        self.history.insert(self.present.tick, self.present.clone());
    }

    fn some_tick(&mut self) -> u64 {
        let range = self.game.simulation.games.timeline().range().unwrap();
        range.start() + self.pick(range.clone().count()) as u64
    }

    fn act(&mut self) {
        match self.pick(20) {
            0..=4 => self.tick(),
            5..=9 => self.edit_code(),
            10..=12 if self.past.is_none() && self.has_values() => {
                let ships = self.game.simulation.games.present().entities(0).to_vec();
                let Some(&ship) = ships.get(self.pick(ships.len())) else { return };
                let (place, value) = (self.pick(self.fields.len()), 1 + self.rng.below(999));
                let Source { id, name, .. } = self.fields[place];
                let set =
                    |state: &mut State| state.set(&self.component, Some(ship), name, &json!(value));
                self.game.simulation.edit("set", set).unwrap();
                self.present.values.insert((ship, id), value);
                self.keep();
                if let Some((start, _)) =
                    self.stretch.as_mut().filter(|it| it.0.tick == self.present.tick)
                {
                    *start = self.present.clone();
                }
            }
            13 | 14 => {
                let tick = Some(self.some_tick()).filter(|tick| *tick != self.present.tick);
                self.game.simulation.seek(tick).unwrap();
                self.past = tick.map(|tick| self.history[&tick].clone());
            }
            15 => {
                let (from, to) = (self.some_tick(), self.some_tick());
                self.game.simulation.stop_loop();
                self.stretch = (from < to).then(|| (self.history[&from].clone(), to));
                if let Some((start, _)) = &self.stretch {
                    self.game.simulation.start_loop(from, to).unwrap();
                    self.past = Some(start.clone());
                }
            }
            16 if self.past.is_none() => {
                // A file holds what the code of its day declared, and nothing that was commented out.
                let mut expected = self.present.clone();
                let is_declared =
                    |id| self.has_values() && self.fields.iter().any(|it| it.id == id);
                expected.values.retain(|(_, id), _| is_declared(*id));
                self.saves.push((self.game.save(), expected));
            }
            17 if !self.saves.is_empty() => {
                if self.rng.chance(0.5) {
                    self.game.run_again(self.build()).unwrap();
                }
                let save = self.pick(self.saves.len());
                self.game
                    .simulation
                    .load(&self.saves[save].0, "", hotshot_world::Loader::Developer)
                    .unwrap();
                (self.present, self.past, self.stretch) = (self.saves[save].1.clone(), None, None);
                // The ticks before it may be those of another line of play, that met this one.
                self.game.simulation.set_recording(hotshot_world::Recording::Off);
                self.game.simulation.set_recording(hotshot_world::Recording::On);
                self.keep();
            }
            18 if self.present.tick > 0 => {
                self.game.simulation.restart(&Input::default()).unwrap();
                self.game.simulation.undo().unwrap();
                (self.past, self.stretch) = (None, None);
            }
            19 if self.has_component[0] => {
                self.has_component[1] = !self.has_component[1] || self.rng.chance(0.5);
                self.write_prefab();
            }
            _ => {}
        }
    }

    /// Returns how many values other than 0 it has found where they belong.
    fn check(&mut self) -> usize {
        let expected = self.past.as_ref().unwrap_or(&self.present);
        let (present, simulation) = (self.game.simulation.games.present(), &self.game.simulation);
        let state =
            simulation.games.past().map_or(present, |past| &past.today.as_ref().unwrap().state);
        let world = Value::from(state.to_json(true));
        assert_eq!(
            (state.tick(), &world["resources"]["Tally"]["shots"]),
            (expected.tick, &json!(expected.count))
        );
        let mut found = 0;
        for ship in state.entities(0).iter().filter(|_| self.has_component == [true; 2]) {
            let row = &world["pools"][&self.component]["rows"][ship.to_string()];
            for field in &self.fields {
                let value = expected.values.get(&(*ship, field.id)).copied().unwrap_or(0);
                assert_eq!(row[field.name].as_f64(), Some(value.into()), "{ship}.{}", field.name);
                found += usize::from(value != 0);
            }
        }
        found
    }
}

/// `MODEL_SEEDS=2000` asks for a longer run.
#[test]
fn no_value_is_lost_or_crossed() {
    let mut found = 0;
    for seed in 0..std::env::var("MODEL_SEEDS").map_or(40, |count| count.parse().unwrap()) {
        println!("seed {seed}");
        let mut model = Model::new(seed);
        for _ in 0..200 {
            model.act();
            found += model.check();
        }
    }
    assert!(found > 1000, "only {found} values were there to check");
}
