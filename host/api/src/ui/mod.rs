//! Menus, for the pointer, keys, a pad or a finger.
//!
//! One function says what a screen has on it. `update` runs it to work the screen, and `draw` to paint it:
//!
//! ```
//! use hotshot_api::glam::vec2;
//! use hotshot_api::ui::{Focus, Style, Ui};
//! use hotshot_api::{Canvas, Request, Resource, Text, World};
//!
//! #[derive(Clone, Copy, Resource)]
//! struct Title { focus: Focus, name: Text<24>, is_hard: bool }
//!
//! fn title(_: &World, ui: &mut Ui, title: &mut Title) {
//!     let style = Style::column(vec2(400.0, 350.0), vec2(360.0, 40.0));
//!     ui.menu(&mut title.focus, style, |menu| {
//!         menu.field("Name", &mut title.name);
//!         menu.toggle("Hard", &mut title.is_hard);
//!         if menu.button("Start") {
//!             menu.request(Request::Scene("town".into()));
//!         }
//!     });
//! }
//!
//! fn update(world: &mut World) {
//!     world.ui(title);
//! }
//!
//! fn draw(world: &World, canvas: &mut Canvas) {
//!     canvas.start_hud();
//!     canvas.ui(world, title);
//! }
//! ```
//!
//! Menus read the actions `menu_up`, `menu_down`, `menu_left`, `menu_right`, `confirm`, `back` and `click`.

mod field;
mod focus;
mod menu;
mod plain;
mod style;

use glam::Vec2;

use crate::{Canvas, Input, Request, Resource, World};
pub use focus::Focus;
pub use menu::Menu;
use menu::Pass;
pub use style::{Style, Value, Widget};

type Painter<'a> = &'a mut dyn FnMut(&Style, &Widget);

/// A screen, as it is being worked or painted.
pub struct Ui<'a> {
    /// Whose actions work it: [anyone](Input::ANYONE)'s, unless you set this.
    pub player: u8,
    /// Where the pointer is. Set it if you draw through a camera, or to `None` to ignore it.
    pub pointer: Option<Vec2>,
    input: &'a Input,
    painter: Option<Painter<'a>>,
    /// Whether a menu has acted on this tick's press, which one that it opens must not see too.
    is_spent: bool,
    requests: Vec<Request>,
}

impl<'a> Ui<'a> {
    fn new(input: &'a Input, painter: Option<Painter<'a>>) -> Self {
        let (player, pointer) = (Input::ANYONE, Some(input.pointer));
        Self { player, pointer, input, painter, is_spent: false, requests: Vec::new() }
    }

    /// A column or a row of the items that `items` names. That runs more than once, so change
    /// things in it only when an item says that it was used.
    pub fn menu(&mut self, focus: &mut Focus, style: Style, mut items: impl FnMut(&mut Menu)) {
        self.run(focus, &style, &mut items);
    }

    fn run(&mut self, focus: &mut Focus, style: &Style, items: &mut dyn FnMut(&mut Menu)) {
        let mut menu = Menu { ui: self, focus, style, pass: Pass::Count, count: 0, next: 0 };
        items(&mut menu);
        menu.count = std::mem::take(&mut menu.next);
        menu.pass = match menu.ui.painter {
            Some(_) => Pass::Paint,
            None if menu.ui.is_spent => return,
            None => Pass::Work(menu.focus.steer(menu.ui, style, menu.count.max(1))),
        };
        items(&mut menu);
        menu.finish();
    }

    fn pass_on(self, world: &mut World) {
        self.requests.into_iter().for_each(|request| world.request(request));
    }
}

/// Menus.
impl World<'_> {
    /// Works a [screen](crate::ui) whose state is the resource `T`, and returns what it returns.
    pub fn ui<T: Resource, R>(&mut self, screen: impl FnOnce(&World, &mut Ui, &mut T) -> R) -> R {
        let (mut ui, mut state) = (Ui::new(self.input(), None), *self.resource::<T>());
        let outcome = screen(self, &mut ui, &mut state);
        *self.resource_mut() = state;
        ui.pass_on(self);
        outcome
    }
}

/// Menus.
impl Canvas<'_> {
    /// Paints a [screen](crate::ui). It runs on a copy of its state, and no item is used.
    pub fn ui<T: Resource, R>(
        &mut self,
        world: &World,
        screen: impl Fn(&World, &mut Ui, &mut T) -> R,
    ) {
        self.paint_ui(world, &|ui| _ = screen(world, ui, &mut { *world.resource() }));
    }

    fn paint_ui(&mut self, world: &World, screen: &dyn Fn(&mut Ui)) {
        let mut paint = |style: &Style, widget: &Widget| (style.paint)(self, style, widget);
        screen(&mut Ui::new(world.input(), Some(&mut paint)));
    }
}
