//! A page's items as widgets. The same function works them in a tick and paints them in a frame.

use std::fmt;

use hotshot_api::ui::{self, Focus, Ui};
use hotshot_api::{Input, World};

use super::pages::{self, Deed, Item};
use super::{DEAF, Menu, Screen};
use crate::arcade::career::bookmark::Bookmark;
use crate::arcade::lens;
use crate::arcade::player::controls;
use crate::arcade::upgrades::Offer;

/// Moves the selection, and returns what the player has done.
pub fn show(world: &World, ui: &mut Ui, menu: &mut Menu) -> Option<Deed> {
    let (page, items) = (pages::of(menu.screen), pages::items(world));
    // Cards heed only the player whose they are.
    let chooser = controls::seat(world, world.resource::<Offer>().player);
    let anyone = world.input().player(Input::ANYONE);
    let keys = chooser.filter(|_| menu.screen == Screen::Cards).unwrap_or(anyone);
    ui.player = keys.number;
    ui.pointer = controls::has_the_mouse(keys).then(|| lens::pointer(world));
    // The click that opened this page may still be down, on what is now a slider.
    let is_held = world.input().held("click") && menu.age > DEAF;
    let dragging = ui.pointer.filter(|pointer| is_held && pointer.x > 0.0);
    let grabbed = dragging.and_then(|pointer| page.style.item_at(pointer, items.len() as u32));
    let mut focus = Focus { selected: menu.selected as u32, grabbed, ..Focus::default() };
    let mut done = None;
    ui.menu(&mut focus, page.style, |widgets| {
        items.iter().for_each(|item| done = widget(world, widgets, item).or(done));
    });
    menu.touched |= menu.selected != focus.selected as usize;
    menu.selected = focus.selected as usize;
    let is_on_a_pick = matches!(items.get(menu.selected)?.deed, Deed::Pick(..));
    page.done.filter(|_| is_on_a_pick && keys.pressed("confirm")).or(done)
}

/// An option asks the host to change a setting, and shows what comes back as input.
fn widget(world: &World, menu: &mut ui::Menu, &Item { label, deed }: &Item) -> Option<Deed> {
    let setting = |name| world.input().setting(name).unwrap_or(0.0);
    match deed {
        Deed::Slide(name, most) => {
            let mut value = setting(name);
            menu.slider(label, &mut value, 0.0..=most, most / 10.0)
                .then_some(Deed::Set(name, value))
        }
        Deed::Toggle(name) => {
            let mut is_on = setting(name) >= 0.5;
            menu.toggle(label, &mut is_on).then_some(Deed::Set(name, is_on.into()))
        }
        Deed::Choose(name, names) => {
            let mut number = setting(name).round() as u32;
            menu.choice(label, &mut number, names).then_some(Deed::Set(name, number as f32))
        }
        Deed::Pick(pick, _) => match menu.stepper(label, pick.value(world)) {
            0 => None,
            steps => Some(Deed::Pick(pick, steps)),
        },
        Deed::Rebind(action) => {
            let keys = fmt::from_fn(|out| out.write_str(keys(world, action)));
            menu.entry(label, keys).then_some(deed)
        }
        Deed::Open(Screen::Keys | Screen::Seed) => menu.entry(label, ">").then_some(deed),
        Deed::Continue => match world.resource::<Bookmark>().left {
            Some(left) => menu.button(format_args!("{label} WAVE {}", left.wave)).then_some(deed),
            None => menu.button(label).then_some(deed),
        },
        _ => menu.button(label).then_some(deed),
    }
}

fn keys<'w>(world: &World<'w>, action: &'static str) -> &'w str {
    let (menu, input) = (world.resource::<Menu>(), world.input());
    match pages::items(world).get(menu.selected) {
        Some(item) if input.rebinding && item.deed == Deed::Rebind(action) => {
            "PRESS A KEY OR BUTTON"
        }
        _ => input.player(menu.seat).keys(action),
    }
}
