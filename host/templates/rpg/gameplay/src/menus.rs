//! The title, the hero's name, the pause and the end. `update` works `screen`, and `draw` paints it.

use glam::{vec2, vec4};
use hotshot_api::ui::{Focus, Menu, Style, Ui};
use hotshot_api::{Data, Persistent, Request, Resource, Text, World};

use crate::hero::Hero;
use crate::view::{GOLD, PAPER};

const SLOT: &str = "journey";
const STYLE: Style = Style {
    accent: GOLD,
    bright: PAPER,
    dim: vec4(0.72, 0.68, 0.78, 1.0),
    ..Style::column(vec2(160.0, 96.0), vec2(160.0, 17.0))
};

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Page {
    Title,
    Naming,
    Paused,
    Ending,
}

#[derive(Clone, Copy, Resource)]
pub struct Menus {
    pub page: Option<Page>,
    focus: Focus,
    name: Text<16>,
}

/// Whose game is in the slot. It outlasts the run, so the title can offer to go on.
#[derive(Clone, Copy, Persistent)]
struct Saved {
    name: Option<Text<16>>,
}

/// What a page cannot do by itself.
pub enum Choice {
    Open(Option<Page>),
    Begin,
    SaveAndLeave,
}

pub fn open(world: &mut World, page: Option<Page>) {
    let focus = if page == Some(Page::Naming) { Focus::typing_in(0) } else { Focus::default() };
    *world.resource_mut() = Menus { page, focus, ..Menus::default() };
}

pub fn work(world: &mut World) {
    let Some(choice) = world.ui(screen) else { return };
    crate::talk::play(world, "blip");
    match choice {
        Choice::Open(page) => return open(world, page),
        Choice::Begin => {
            let typed = world.resource::<Menus>().name;
            let name = Some(typed.as_str().trim()).filter(|name| !name.is_empty());
            world.resource_mut::<Hero>().name = name.unwrap_or("Wren").into();
        }
        Choice::SaveAndLeave => {
            world.resource_mut::<Saved>().name = Some(world.resource::<Hero>().name);
            world.request(Request::Save(SLOT.into()));
            world.request(Request::Scene("main".into()));
        }
    }
    open(world, None);
}

pub fn screen(world: &World, ui: &mut Ui, menus: &mut Menus) -> Option<Choice> {
    let (page, was_typing, mut choice) = (menus.page?, menus.focus.caret.is_some(), None);
    let mut on = |is_used: bool, what: Choice| {
        if is_used {
            choice = Some(what);
        }
    };
    ui.menu(&mut menus.focus, STYLE, |menu| match page {
        Page::Title => {
            if let Some(name) = world.resource::<Saved>().name
                && menu.entry("Continue", name)
            {
                menu.request(Request::Load(SLOT.into()));
            }
            on(menu.button("New game"), Choice::Open(Some(Page::Naming)));
            if world.input().can_quit && menu.button("Quit") {
                menu.request(Request::Quit);
            }
        }
        Page::Naming => {
            menu.field("Name", &mut menus.name);
            on(menu.button("Begin"), Choice::Begin);
            on(menu.button("Back") || menu.back(), Choice::Open(Some(Page::Title)));
        }
        Page::Paused | Page::Ending => {
            on(menu.button("Walk on") || world.input().pressed("menu"), Choice::Open(None));
            volume(world, menu, "Music", "music_volume");
            volume(world, menu, "Sounds", "sound_volume");
            on(menu.button("Save and leave"), Choice::SaveAndLeave);
        }
    });
    // Enter ends the typing, and a second Enter should begin.
    if was_typing && menus.focus.caret.is_none() {
        menus.focus.selected = menus.focus.selected.max(1);
    }
    choice
}

fn volume(world: &World, menu: &mut Menu, label: &str, setting: &str) {
    let mut value = world.input().setting(setting).unwrap_or(1.0);
    if menu.slider(label, &mut value, 0.0..=1.0, 0.1) {
        menu.request(Request::Set(setting.into(), value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{playing, press};

    #[test]
    fn a_typed_name_is_the_heros_and_goes_with_the_save() {
        let mut game = playing();
        game.start(crate::start);
        press(&mut game, "confirm");
        game.type_text(" Zoë ", Some(hotshot_api::Edit::Enter));
        game.tick(crate::update);
        ["confirm", "menu", "menu_up", "confirm"].into_iter().for_each(|it| press(&mut game, it));
        assert!(game.requests().contains(&Request::Save(SLOT.into())));
        assert_eq!(game.world().resource::<Saved>().name, Some("Zoë".into()));
    }
}
