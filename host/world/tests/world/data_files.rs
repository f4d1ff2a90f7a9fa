//! Prefabs, scenes and tuning: what they give, and what their mistakes say.

use std::path::Path;
use std::sync::Arc;

use hotshot_api::Data;
use hotshot_api::glam::Vec2;
use hotshot_world::schema::Kind;
use hotshot_world::{Catalog, Disk, Sandbox};
use serde_json::{Value, json};

use crate::assert_says;
use crate::game::{self, Fuse, PREFABS, Project, SCENE, schema_with};

const PREFAB_FILE: &str = "assets/prefabs/all.toml";
const SCENE_FILE: &str = "assets/scenes/duel.toml";

/// The first thing that is wrong with the project, once it has this file.
fn problem(file: &str, text: &str) -> String {
    let project = Project::new();
    project.write(file, text);
    let (catalog, problems) = Catalog::load(Arc::new(Disk::new(project.root())), Sandbox::schema());
    problems
        .into_iter()
        .next()
        .or_else(|| catalog.populate("duel", 1).err())
        .expect("a problem")
        .to_string()
}

fn first_ship(catalog: &Catalog, pool: &str) -> Value {
    catalog.populate("duel", 1).unwrap().to_json(true)["pools"][pool]["rows"]["0v1"].clone()
}

#[test]
fn a_scene_overrides_its_prefab_which_overrides_the_defaults() {
    let project = Project::new();
    project.write(SCENE_FILE, &format!("resources.Tally.shots = 4\n{SCENE}Pilot.name = \"Ace\"\n"));
    let world = project.start().to_json(true);
    let pilot = &world["pools"]["Pilot"]["rows"]["0v1"];
    assert_eq!(
        [&pilot["name"], &pilot["fuel"], &pilot["hp"]],
        [&json!("Ace"), &json!(9.0), &json!(100)]
    );
    assert_eq!(world["pools"]["Physics"]["rows"]["0v1"]["position"], json!([400.0, 300.0]));
    assert_eq!(world["pools"]["Physics"]["capacity"], 14);
    assert_eq!(world["resources"]["Tally"]["shots"], 4);
    assert_eq!(world["tuning"]["Rules"]["speed"], 2.5);
}

#[test]
fn an_override_inside_a_tuple_struct_leaves_the_rest() {
    #[derive(Clone, Copy, Data)]
    struct Stats {
        hp: u8,
        armor: u8,
    }
    #[derive(Clone, Copy, Data)]
    struct Wrapper(Stats);
    #[derive(Clone, Copy, Data)]
    struct Pair(u8, u8);
    let project = Project::new();
    project.write(PREFAB_FILE, "[ship]\ncapacity = 1\nA = { hp = 1, armor = 2 }\nB = [1, 2]");
    project
        .write(SCENE_FILE, "prefabs = ['all']\n[[entities]]\nprefab = 'ship'\nA.hp = 5\nB.0 = 5");
    let pools =
        vec![game::pool::<Wrapper>("A", Kind::Component), game::pool::<Pair>("B", Kind::Component)];
    let (catalog, _) = Catalog::load(Arc::new(Disk::new(project.root())), game::schema(pools));
    assert_eq!(first_ship(&catalog, "A"), json!({ "0": { "hp": 5, "armor": 2 } }));
    assert_eq!(first_ship(&catalog, "B"), json!({ "0": 5, "1": 2 }));
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let (clean, messy) = (Project::new(), Project::new());
    let text =
        PREFABS.replace("fuel = 9", "fuel = 9.0").replace("12", "12.0").replace('\n', "\r\n");
    messy.write(PREFAB_FILE, &format!("\u{feff}{text}"));
    messy.write("assets/prefabs/.#all.toml", "an editor's lock");
    assert_eq!(messy.start().blueprint(), clean.start().blueprint());
}

#[test]
fn a_mistake_in_a_prefab_has_its_file_and_line() {
    for (from, to, message) in [
        ("fuel", "fule", "all.toml:4: unknown field `fule`; did you mean `fuel`?"),
        ("Pilot", "Pilto", "all.toml:4: unknown component `Pilto`; did you mean `Pilot`?"),
        (
            "capacity = 12",
            "capacty = 12",
            "all.toml:7: unknown key `capacty`; did you mean `capacity`?",
        ),
        ("capacity = 12", "", "all.toml:6: `shot` needs a `capacity`"),
        (
            "12",
            "-1",
            "all.toml:7: `capacity`: expected a whole number from 0 to 4294967295, found -1",
        ),
        ("ticks = 9", "ticks = 256", "all.toml:9: `ticks`: expected a whole number from 0 to 255"),
        ("fuel = 9", "fuel = nan", "all.toml:4: `fuel`: expected a finite number"),
        ("fuel = 9", "mood = 'idle'", "all.toml:4: unknown variant `idle`; did you mean `Idle`?"),
        ("fuel = 9", "image = 'x'", "all.toml:4: assets/sprites/x.png is missing"),
        ("[rock]", "[rock", "all.toml:11: "),
    ] {
        assert_says(problem(PREFAB_FILE, &PREFABS.replace(from, to)), message);
    }
}

#[test]
fn a_mistake_between_files_has_its_file_and_line() {
    for (text, message) in [
        (SCENE.replace("\"all\"", "\"al\""), "duel.toml:1: assets/prefabs/al.toml is missing"),
        (
            SCENE.replace("ship", "shipp"),
            "duel.toml:5: unknown prefab `shipp`; did you mean `ship`?",
        ),
        (
            SCENE.replace("ship", "rock"),
            "duel.toml:5: `rock` has no component with a #[position] field",
        ),
        (format!("{SCENE}Fuse.ticks = 1"), "duel.toml:7: the prefab `ship` has no Fuse"),
        (
            SCENE.to_owned() + &"[[entities]]\nprefab = 'ship'\n".repeat(2),
            "duel.toml:10: the pool of `ship` is full",
        ),
    ] {
        assert_says(problem(SCENE_FILE, &text), message);
    }
    let twice = problem("assets/tuning/twice.toml", "\n[Rules]");
    assert_eq!(twice, "assets/tuning/twice.toml:2: `Rules` is also in assets/tuning/rules.toml");
    assert_says(Project::new().catalog().blueprint("dual").unwrap_err(), "did you mean `duel`?");
}

#[test]
fn the_limits_are_stated() {
    assert_says(problem(PREFAB_FILE, &PREFABS.replace("12", "2e9")), "the limit is 10000000");
    assert_says(problem(PREFAB_FILE, &PREFABS.replace("= 2", "= 9e6")), "the limit is 512 MiB");
    assert_says(problem(PREFAB_FILE, &"#".repeat(2 << 20)), "the limit is 1 MiB");
    let many: String = (0..257).map(|number| format!("p{number}.capacity = 1\n")).collect();
    assert_says(problem(PREFAB_FILE, &many), "257 prefabs; the limit is 256");
}

#[test]
fn a_bad_file_keeps_its_last_good_version() {
    let project = Project::new();
    let mut catalog = project.catalog();
    project.write(PREFAB_FILE, &PREFABS.replace("fuel = 9", "fuel = 1, hp = 'x', oops = 1"));
    assert_eq!(catalog.read(&[PREFAB_FILE.into()])[Path::new(PREFAB_FILE)].len(), 2);
    assert_eq!(first_ship(&catalog, "Pilot")["fuel"], 9.0);
    project.write(PREFAB_FILE, &PREFABS.replace("fuel = 9", "fuel = 1"));
    assert!(catalog.read(&[PREFAB_FILE.into()]).is_empty());
    assert_eq!(first_ship(&catalog, "Pilot")["fuel"], 1.0);
}

#[test]
fn after_a_rename_the_values_stay_and_the_stale_key_is_named() {
    #[derive(Clone, Copy, Data)]
    struct Once {
        left: u8,
    }
    #[derive(Clone, Copy, Data)]
    struct Twice {
        remaining: u8,
    }
    let project = Project::new();
    let once = project.catalog().migrated(schema_with::<Once>("Fuse"));
    let mut twice = once.migrated(schema_with::<Twice>("Fuse"));
    let stale = twice.read(&[PREFAB_FILE.into()])[Path::new(PREFAB_FILE)][0].to_string();
    assert_eq!(
        stale,
        "assets/prefabs/all.toml:9: the field `ticks` is now `remaining`; rename it here too"
    );
    let mut state = twice.populate("duel", 1).unwrap();
    let shot = state.spawn("shot", Some(Vec2::ZERO)).unwrap();
    assert_eq!(state.row(shot, state.schema().find("Fuse").unwrap()), Some(&[9][..]));
    assert!(twice.migrated(schema_with::<Fuse>("Fuse")).read(&[PREFAB_FILE.into()]).is_empty());
}

#[test]
fn an_extension_can_be_in_upper_case_and_a_file_that_nothing_reads_is_named() {
    let project = Project::new();
    project.write("assets/prefabs/More.Toml", "bat.extends = 'ship'");
    project.write(
        "assets/scenes/Mine.TOML",
        "prefabs = ['all', 'More']\nentities = [{ prefab = 'bat' }]",
    );
    assert_eq!(Catalog::scene_names(&Disk::new(project.root())), ["Mine", "duel"]);
    assert!(
        project.catalog().populate("Mine", 1).unwrap().prefab_of("0v1".parse().unwrap()).is_some()
    );

    let litter =
        ["scenes/.#duel.toml", "scenes/duel.toml~", "scenes/README.md", "tuning/source/a.ods"];
    let strays = [
        ("prefabs/foes/bat.toml", "move it up into assets/prefabs/"),
        ("tuning/rules.toml.txt", "a data file is a .toml"),
    ];
    for file in litter.into_iter().chain(strays.map(|(file, _)| file)) {
        project.write(&format!("assets/{file}"), "?");
    }
    let found = Catalog::strays(&Disk::new(project.root()));
    assert_eq!(found.len(), strays.len(), "{found:?}");
    for (problem, (file, reason)) in found.iter().zip(strays) {
        assert!(problem.file.ends_with(file) && problem.message.contains(reason), "{problem}");
    }
}

/// Elsewhere, the two would be one file.
#[cfg(target_os = "linux")]
#[test]
fn of_two_files_with_one_name_the_other_is_named() {
    let project = Project::new();
    project.write("assets/scenes/duel.TOML", "prefabs = []");
    assert_eq!(project.start().blueprint().prefabs.len(), 3);
    let stray = Catalog::strays(&Disk::new(project.root()))[0].to_string();
    assert_says(stray, "duel.TOML: not used: `duel` is assets/scenes/duel.toml");
}

#[test]
fn a_name_finds_its_file_whether_either_is_composed_or_not() {
    for [file, typed] in [["cafe\u{301}", "caf\u{e9}"], ["caf\u{e9}", "cafe\u{301}"]] {
        let project = Project::new();
        project.write(&format!("assets/sprites/{file}.png"), "");
        let prefab = format!("bat = {{ capacity = 1, Pilot.image = '{typed}' }}");
        project.write(&format!("assets/prefabs/{file}.toml"), &prefab);
        let scene = format!("prefabs = ['{typed}']\nentities = [{{ prefab = 'bat' }}]");
        project.write(&format!("assets/scenes/{file}.toml"), &scene);
        let world = project.catalog().populate(typed, 1).unwrap().to_json(true);
        assert_eq!(world["pools"]["Pilot"]["rows"]["0v1"]["image"], typed);
    }
}
