//! The api's menus, worked as a player would work them.

use std::sync::Arc;

use hotshot_api::glam::{Vec2, vec2};
use hotshot_api::ui::{Focus, Style, Ui};
use hotshot_api::{Edit, Request, Resource, Text, Voice, World};
use hotshot_world::{Catalog, Sandbox, Table};

#[derive(Clone, Copy, Resource)]
struct Form {
    focus: Focus,
    name: Text<6>,
    volume: f32,
    is_hard: bool,
    class: u32,
    item: Option<u32>,
    backs: u32,
}

const STYLE: Style = Style { most: 5, ..Style::column(vec2(400.0, 500.0), vec2(400.0, 40.0)) };

fn form(_: &World, ui: &mut Ui, form: &mut Form) {
    ui.menu(&mut form.focus, STYLE, |menu| {
        menu.field("Name", &mut form.name);
        menu.slider("Volume", &mut form.volume, 0.0..=1.0, 0.1);
        menu.toggle("Hard", &mut form.is_hard);
        menu.choice("Class", &mut form.class, &["Knight", "Thief", "Mage"]);
        if menu.button("Quit") {
            menu.request(Request::Quit);
        }
        if let Some(item) = menu.list((0..20).map(|number| format!("Item {number}."))) {
            form.item = Some(item as u32);
        }
        form.backs += u32::from(menu.back());
    });
}

struct Game(Sandbox);

impl Game {
    fn new() -> Self {
        let files = Table::default();
        files.put("assets/scenes/main.toml", "prefabs = []");
        let (catalog, _) = Catalog::load(Arc::new(files), Sandbox::schema());
        Self(Sandbox::of(catalog.populate("main", 1).unwrap()))
    }

    fn tick(&mut self) -> Form {
        self.0.tick(|world| world.ui(form));
        *self.0.world().resource()
    }

    /// Presses each for a tick.
    fn tap(&mut self, actions: &str) -> Form {
        let mut tap = |action| {
            self.0.hold(&[]);
            self.0.hold(&[action]);
            self.tick()
        };
        let last = actions.split(' ').map(&mut tap).reduce(|_, last| last).unwrap();
        self.0.hold(&[]);
        last
    }

    /// As a finger does it: with no move before.
    fn touch(&mut self, row: u32, across: f32) -> Form {
        self.0.input_mut().pointer = STYLE.place(row, 25) + Vec2::X * across;
        self.tap("click")
    }

    fn write(&mut self, text: &str, edit: Option<Edit>, action: &str) -> Form {
        self.0.type_text(text, edit);
        self.tap(action)
    }

    fn says(&mut self, text: &str) -> bool {
        self.0.draw(|world, canvas| canvas.ui(world, form)).says(text)
    }
}

#[test]
fn keys_work_each_kind_of_item_and_drawing_works_none() {
    let mut game = Game::new();
    assert_eq!(game.tap("menu_down menu_left menu_right menu_right menu_right").volume, 0.3);
    assert!(game.tap("menu_down confirm menu_right").is_hard);
    assert_eq!(game.tap("menu_down menu_left").class, 2);
    assert_eq!(game.tap("back menu_down confirm").backs, 1);
    assert_eq!(game.0.requests(), [Request::Quit]);
    game.0.hold(&["confirm"]);
    assert!(game.says("Mage") && game.0.requests().is_empty());
}

#[test]
fn a_tap_needs_no_hover_and_a_drag_stays_with_its_slider() {
    let mut game = Game::new();
    assert!(game.touch(2, 0.0).is_hard);
    assert_eq!(game.touch(1, 104.0).volume, 0.5);
    assert_eq!(game.touch(1, -100.0).volume, 0.5, "on the label");
    game.0.point(STYLE.place(1, 25) + Vec2::X * 50.0);
    game.0.hold(&["click"]);
    game.tick();
    game.0.point(vec2(900.0, 420.0));
    assert_eq!(game.tick().volume, 1.0);
    game.0.hold(&[]);
    game.0.point(vec2(410.0, 460.0));
    assert_eq!(game.tick().volume, 1.0);
}

#[test]
fn a_long_list_scrolls_by_keys_by_the_wheel_and_by_its_bar() {
    let mut game = Game::new();
    assert_eq!(game.tap("menu_up confirm").item, Some(19));
    assert!(game.says("Item 15.") && !game.says("Item 14."));
    for _ in 0..8 {
        game.0.wheel(0.25);
        game.tick();
    }
    assert_eq!(game.touch(0, 0.0).item, Some(13));
    game.touch(2, 220.0);
    assert_eq!(game.touch(2, 0.0).item, Some(7));
    game.0.hold(&["menu_down"]);
    assert_eq!([0; 31].map(|_| game.tick())[30].focus.selected, 12 + 3);
}

#[test]
fn a_field_takes_whole_letters_and_the_keys_that_type_them_do_nothing_else() {
    let mut game = Game::new();
    assert_eq!(game.write("x", None, "none").name, "");
    game.touch(0, 0.0);
    game.write("sé", Some(Edit::Left), "menu_down");
    game.0.input_mut().composing = "ご".into();
    assert!(game.says("sご|é"));
    assert_eq!(game.write("語語", None, "confirm").name, "s語é");
    assert_eq!(game.write("", Some(Edit::Backspace), "back").name, "sé");
    assert_eq!(game.write("", Some(Edit::Delete), "none").name, "s");
    let form = game.write("o", Some(Edit::Enter), "confirm");
    assert_eq!((form.name.as_str(), form.focus, form.backs), ("so", Focus::default(), 0));
    game.tap("confirm");
    let form = game.touch(2, 0.0);
    assert!(form.is_hard && form.focus.caret.is_none());
}

#[test]
fn a_pad_spells_a_name() {
    let mut game = Game::new();
    game.tap("confirm menu_down menu_down menu_right menu_up menu_up menu_right menu_left");
    game.0.input_mut().is_keyed = true;
    assert_eq!(game.tap("menu_left").name, "B?", "Ctrl+A, or a key between its repeats");
    game.0.input_mut().is_keyed = false;
    let form = game.tap("back");
    assert_eq!((form.name.as_str(), form.focus.caret, form.backs), ("B?", None, 0));
}

#[test]
fn a_caret_that_is_left_on_another_kind_of_item_is_dropped() {
    let mut game = Game::new();
    game.0.world().resource_mut::<Form>().focus = Focus::typing_in(4);
    assert_eq!(game.tick().focus.caret, None);
}

#[test]
fn of_a_thousand_torches_the_nearest_is_heard() {
    let mut game = Game::new();
    let torch = |x: i32| Voice::new("fire").at(Vec2::X * x as f32, 100.0);
    game.0.tick(|world| (50..1050).rev().for_each(|x| world.keep_playing(torch(x))));
    assert_eq!(game.0.requests(), [Request::Voice(Voice::new("fire").volume(0.25).pan(0.8))]);
}
