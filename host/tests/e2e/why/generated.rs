//! Programs whose writers are known, because a model wrote them. Each is one tick of one game.

use std::collections::BTreeMap;

use hotshot_api::Rng;
use serde_json::{Value, json};

use crate::harness::{Scratch, setting};

const MAX_SHIPS: usize = 5;
const MAX_ITEMS: usize = 3;

const ITEMS: &str = "\
#[derive(Clone, Copy, Component)] #[capacity(8)] pub struct Mark { level: i32 }
#[derive(Clone, Copy, Resource)] pub struct Bag { score: i32, items: hotshot_api::List<i32, 3> }
#[derive(Clone, Copy, Resource)] pub struct Crew { ships: hotshot_api::List<Entity, 2048> }
fn ship(world: &World, number: usize) -> Entity { world.resource::<Crew>().ships[number] }
fn enlist(world: &mut World, ship: Entity) { world.resource_mut::<Crew>().ships.push(ship).unwrap() }
#[inline(always)] fn put(place: &mut i32, value: i32) { *place = value }
fn heal(health: &mut Health, hp: i32) { put(&mut health.hp, hp) }
";

/// A ship goes by the order in which it was spawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Life(usize),
    Hp(usize),
    Position(usize),
    Level(usize),
    Score,
    Item(usize),
}

#[derive(Default)]
struct Model {
    code: String,
    ships: Vec<usize>,
    spawned: usize,
    items: Vec<i64>,
    values: BTreeMap<Field, Value>,
    /// In this tick: what each field was, and each write's own line and that of its statement.
    written: BTreeMap<Field, (Value, Vec<[usize; 2]>)>,
    line: usize,
    line_of_put: usize,
}

impl Model {
    fn add(&mut self, line: &str) {
        self.code += &format!("{line}\n");
        self.line += 1;
    }

    fn write(&mut self, field: Field, value: impl Into<Value>) {
        let (value, is_by_put) = (value.into(), self.code.ends_with("// put\n"));
        let before = self.values.insert(field, value.clone()).unwrap_or_default();
        if before != value {
            let lines = [if is_by_put { self.line_of_put } else { self.line }, self.line];
            self.written.entry(field).or_insert((before, Vec::new())).1.push(lines);
        }
    }

    fn write_ship(&mut self, ship: usize, values: [Value; 4]) {
        let fields = [Field::Life, Field::Hp, Field::Position, Field::Level];
        fields.into_iter().zip(values).for_each(|(field, value)| self.write(field(ship), value));
    }

    fn write_items(&mut self) {
        (0..MAX_ITEMS).for_each(|at| self.write(Field::Item(at), self.items.get(at).copied()));
    }

    fn spawn(&mut self) {
        self.add(r#"let new = w.spawn("ship").unwrap(); enlist(w, new);"#);
        self.write_ship(self.spawned, ["ship".into(), 100.into(), json!([0.0, 0.0]), Value::Null]);
        self.ships.push(self.spawned);
        self.spawned += 1;
    }

    /// There are few values, so that many writes change nothing.
    fn statement(&mut self, rng: &mut Rng) {
        let mut below = |count: usize| rng.below(count as u32) as usize;
        let (ship, value, kind) = (self.ships[below(self.ships.len())], below(6) as i64, below(16));
        let (item, has_mark) = (below(MAX_ITEMS), self.values[&Field::Level(ship)] != Value::Null);
        self.add(&format!("let e = ship(w, {ship});"));
        match kind {
            0 if self.ships.len() > 1 => {
                self.add("w.despawn(e);");
                self.write_ship(ship, Default::default());
                self.ships.retain(|other| *other != ship);
            }
            1 if self.ships.len() < MAX_SHIPS => self.spawn(),
            2 => {
                self.add(&format!("for it in w.each_mut::<Health>() {{ it.hp = {value}; }}"));
                self.ships.clone().into_iter().for_each(|ship| self.write(Field::Hp(ship), value));
            }
            3 => {
                self.add(&format!("heal(w.get_mut(e).unwrap(), {value}); // put"));
                self.write(Field::Hp(ship), value);
            }
            4 => {
                self.add("w.visit::<(Entity, Health, Option<Mark>)>(|w, (it, health, mark)| if it == e {");
                self.add(&format!("health.hp = {value};"));
                self.write(Field::Hp(ship), value);
                self.add(&format!("w.resource_mut::<Bag>().score = {value};"));
                self.write(Field::Score, value);
                self.add(&format!("if let Some(mark) = mark {{ mark.level = {value}; }}"));
                self.write(Field::Level(ship), has_mark.then_some(value));
                self.add(&format!("heal(health, {item}); // put"));
                self.write(Field::Hp(ship), item);
                self.add("});");
            }
            5 => {
                self.add(&format!(
                    "*w.get_mut(e).unwrap() = Health {{ hp: {value}, armor: 0.0, regen: 1.0 }};"
                ));
                self.write(Field::Hp(ship), value);
            }
            6 => {
                self.add(&format!(
                    "w.get_mut::<Body>(e).unwrap().position = Vec2::new({value}.0, {item}.0);"
                ));
                self.write(Field::Position(ship), json!([value as f32, item as f32]));
            }
            7 => {
                self.add("w.each_mut::<Body>().for_each(|it| it.position += Vec2::ONE);");
                for field in self.ships.clone().into_iter().map(Field::Position) {
                    let moved = [0, 1].map(|at| self.values[&field][at].as_f64().unwrap() + 1.0);
                    self.write(field, moved);
                }
            }
            8 => {
                self.add(&format!("w.insert(e, Mark {{ level: {value} }}).unwrap();"));
                self.write(Field::Level(ship), value);
            }
            9 => {
                self.add("w.remove::<Mark>(e);");
                self.write(Field::Level(ship), Value::Null);
            }
            10 | 11 if self.items.len() < MAX_ITEMS => {
                let at = item.min(self.items.len());
                self.add(&format!("w.resource_mut::<Bag>().items.insert({at}, {value}).unwrap();"));
                self.items.insert(at, value);
            }
            12 if item < self.items.len() => {
                self.add(&format!("w.resource_mut::<Bag>().items.remove({item});"));
                self.items.remove(item);
            }
            13 if item < self.items.len() => {
                self.add(&format!(
                    "put(&mut w.resource_mut::<Bag>().items[{item}], {value}); // put"
                ));
                self.items[item] = value;
            }
            _ => {
                self.add("for _ in 0..2 { w.resource_mut::<Bag>().score += 1; }");
                (0..2).for_each(|_| {
                    self.write(Field::Score, self.values[&Field::Score].as_i64().unwrap() + 1)
                });
            }
        }
        self.write_items();
    }
}

#[test]
#[ignore = "slow"]
fn the_writers_of_generated_programs_are_found() {
    let (count, mut rng) = (setting("WHY_PROGRAMS", 300), Rng::new(setting("WHY_SEED", 1)));
    let mut model = Model::default();
    let probe = Scratch::probe_code(&[
        ("// items", ITEMS),
        ("// update", "PROGRAMS[world.tick() as usize](world);"),
    ]);
    probe.lines().for_each(|line| model.add(line));
    model.line_of_put = super::line_of(&probe, "fn put(");
    model.values.insert(Field::Score, 0.into());

    // After each program, one field that it has changed and one that it may not have.
    let (mut last_changes, mut questions) = (BTreeMap::new(), Vec::new());
    for tick in 1..=count {
        model.add(&format!("fn program_{tick}(w: &mut World) {{"));
        if tick == 1 {
            model.spawn();
        }
        (0..=rng.below(6)).for_each(|_| model.statement(&mut rng));
        model.add("}");
        let mut changed = std::mem::take(&mut model.written);
        changed.retain(|field, (before, _)| *before != model.values[field]);
        for (field, (before, lines)) in &changed {
            last_changes.insert(*field, json!([tick, before, model.values[field], lines]));
        }
        for fields in [Vec::from_iter(changed.keys()), Vec::from_iter(last_changes.keys())] {
            let field = fields.get(rng.below(fields.len().max(1) as u32) as usize);
            questions.extend(field.map(|field| (**field, tick, last_changes[*field].clone())));
        }
    }
    let names: String = (1..=count).map(|tick| format!("program_{tick}, ")).collect();
    model.add(&format!("static PROGRAMS: [fn(&mut World); {count}] = [{names}];"));

    let project = Scratch::probe();
    project.write(Scratch::CODE, &model.code);
    project.write("assets/scenes/probe.toml", "prefabs = [\"probe\"]");
    project.edit("assets/prefabs/probe.toml", &[("capacity = 3", "capacity = 12")]);
    let mut host = project.play("probe");
    assert_eq!(host.ok(&format!("step {count}"))["tick"], count);
    let crew = host.world()["resources"]["Crew"]["ships"].take();
    let handle = |ship: usize| crew[ship].as_str().unwrap();
    for (field, tick, expected) in questions {
        let question = match field {
            Field::Life(ship) => format!("why {} {tick}", handle(ship)),
            Field::Hp(ship) => format!("why Health {} hp {tick}", handle(ship)),
            Field::Position(ship) => format!("why Body {} position {tick}", handle(ship)),
            Field::Level(ship) => format!("why Mark {} level {tick}", handle(ship)),
            Field::Score => format!("why Bag - score {tick}"),
            Field::Item(at) => format!("why Bag - items.{at} {tick}"),
        };
        let answer = host.ok(&question);
        let lines = answer["writes"].as_array().unwrap().iter().map(|write| {
            let mut frames = write["backtrace"].as_array().unwrap().iter();
            let statement =
                frames.find(|it| it["function"].as_str().unwrap().starts_with("program_"));
            json!([write["line"], statement.unwrap()["line"]])
        });
        let found =
            json!([answer["tick"], answer["before"], answer["after"], lines.collect::<Value>()]);
        assert_eq!(found, expected, "{question}: {answer}");
    }
}
