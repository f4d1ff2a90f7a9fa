//! Which screen shows, and what keys, the mouse and a pad do on it.

pub mod pages;
pub mod picks;
#[cfg(test)]
mod tests;
pub mod widgets;

use hotshot_api::{Data, Request, Resource, World};
use pages::{Deed, Item};

use super::career::{bookmark, launch};
use super::lens;
use super::player::Fighter;
use super::player::hull::Survival;
use super::run::{Cheats, Run, Setup};
use super::upgrades::{self, Offer};
use crate::health::Health;
use crate::{sound, ticks};

/// Seconds after which untouched cards choose themselves, so that no run waits for ever.
pub const CARD_TIME: f32 = 20.0;

/// Ticks for which a screen that interrupts play ignores input: the player is still firing.
const DEAF: u32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Screen {
    Playing,
    Title,
    Paused,
    Options,
    Keys,
    Scores,
    Cards,
    Victory,
    GameOver,
    /// Where a run is set up.
    Hangar,
    Seed,
    Feats,
}

#[derive(Clone, Copy, Resource)]
pub struct Menu {
    pub screen: Screen,
    pub selected: usize,
    /// Ticks since this screen opened.
    pub age: u32,
    /// Whether the player has moved the selection since then.
    pub touched: bool,
    pub ending_seen: bool,
    pub was_focused: bool,
    pub was_rebinding: bool,
    /// The player whose keys are shown for rebinding; 0 is playing alone.
    pub seat: u8,
}

pub fn stops_the_action(world: &World) -> bool {
    let screen = world.resource::<Menu>().screen;
    !world.resource::<Run>().demo && !matches!(screen, Screen::Playing | Screen::GameOver)
}

/// Whether a menu is open, or closed in this very tick.
pub fn has_the_input(world: &World) -> bool {
    let menu = world.resource::<Menu>();
    menu.screen != Screen::Playing || menu.age == 0
}

pub fn is_in_the_hangar(world: &World) -> bool {
    matches!(world.resource::<Menu>().screen, Screen::Hangar | Screen::Seed)
}

/// Whether play has just been interrupted, or has gone on for another ten seconds.
pub fn is_a_time_to_save(world: &World) -> bool {
    let menu = world.resource::<Menu>();
    match menu.screen {
        Screen::Playing => menu.age % ticks(10.0) == ticks(5.0),
        Screen::Paused | Screen::Cards | Screen::Victory => menu.age == 0,
        _ => false,
    }
}

pub fn navigate(world: &mut World) {
    let (input, has_resumed) = (world.input(), bookmark::has_resumed(world));
    // Whoever is safe may be typing in an editor, and wants to see the game play on.
    let is_safe = world.resource::<Cheats>().invulnerable || world.resource::<Cheats>().autopilot;
    let menu = world.resource_mut::<Menu>();
    menu.age = menu.age.saturating_add(1);
    let left_window =
        std::mem::replace(&mut menu.was_focused, input.focused) && !input.focused && !is_safe;
    // The key that ends a rebinding is not meant for the menu.
    let rebinding = std::mem::replace(&mut menu.was_rebinding, input.rebinding) || input.rebinding;
    let (screen, age, touched) = (menu.screen, menu.age, menu.touched);
    match screen {
        _ if rebinding => {}
        Screen::Playing | Screen::Cards if left_window || has_resumed || input.pressed("menu") => {
            open(world, Screen::Paused);
            sound::cue(world, "menu_back");
        }
        Screen::Playing => {}
        Screen::Cards | Screen::Victory | Screen::GameOver if age < DEAF => {}
        Screen::Cards if !touched && age >= ticks(CARD_TIME) => perform(world, Deed::Take(0)),
        _ if input.pressed("back") || input.pressed("menu") => perform(world, Deed::Back),
        _ => operate(world),
    }
    interrupt(world);
}

/// Opens the screen that the state of the run calls for.
fn interrupt(world: &mut World) {
    let (run, menu) = (world.resource::<Run>(), world.resource::<Menu>());
    if menu.screen != Screen::Playing {
        return;
    }
    if run.over {
        open(world, Screen::GameOver);
    } else if run.won && !menu.ending_seen {
        world.resource_mut::<Menu>().ending_seen = true;
        open(world, Screen::Victory);
    } else if world.resource::<Offer>().count > 0 {
        open(world, Screen::Cards);
    }
}

pub fn open(world: &mut World, screen: Screen) {
    let left = std::mem::replace(&mut world.resource_mut::<Menu>().screen, screen);
    // Coming back, the selection is on the item that led away.
    let led_away = |item: &Item| item.deed == Deed::Open(left);
    let selected = pages::items(world).iter().position(led_away).unwrap_or(0);
    let menu = world.resource_mut::<Menu>();
    (menu.selected, menu.age, menu.touched) = (selected, 0, false);
}

/// Moves the selection, and uses what is selected.
fn operate(world: &mut World) {
    let before = *world.resource::<Menu>();
    if pages::items(world).is_empty() {
        return open(world, Screen::Playing);
    }
    let deed = world.ui(widgets::show);
    if world.resource::<Menu>().selected != before.selected {
        sound::cue(world, "menu_move");
    }
    deed.into_iter().for_each(|deed| perform(world, deed));
    if before.screen == Screen::Hangar && world.input().pressed("click") {
        picks::click_on_a_ship(world, lens::pointer(world));
    }
}

fn perform(world: &mut World, deed: Deed) {
    let run = *world.resource::<Run>();
    match deed {
        Deed::Open(screen) => open(world, screen),
        Deed::Back => return go_back(world),
        Deed::Start(scene) => world.request(Request::Scene(scene.into())),
        Deed::Continue => bookmark::resume(world),
        Deed::Hangar(mode) => launch::choose(world, mode.unwrap_or(run.setup.mode)),
        Deed::Launch => launch::play(world, launch::offered(world)),
        Deed::Again { same_seed } => {
            launch::play(world, Setup { seed: same_seed.then_some(run.seed), ..run.setup })
        }
        Deed::Quit => world.request(Request::Quit),
        Deed::Rebind(action) => {
            world.request(Request::RebindPlayer(world.resource::<Menu>().seat, action.into()))
        }
        Deed::ResetKeys => world.request(Request::ResetBindings),
        Deed::Take(place) => return take_card(world, place),
        Deed::Set(setting, value) => world.request(Request::Set(setting.into(), value)),
        Deed::Pick(pick, steps) => return pick.operate(world, steps),
        Deed::Slide(..) | Deed::Toggle(_) | Deed::Choose(..) => return,
    }
    sound::cue(world, "menu_select");
}

fn go_back(world: &mut World) {
    let parent = match world.resource::<Menu>().screen {
        Screen::Keys => Screen::Options,
        Screen::Seed => Screen::Hangar,
        Screen::Options if !world.resource::<Run>().demo => Screen::Paused,
        Screen::Options | Screen::Scores | Screen::Feats => Screen::Title,
        Screen::Paused => Screen::Playing,
        Screen::GameOver | Screen::Hangar => return perform(world, Deed::Start("title")),
        Screen::Playing | Screen::Title | Screen::Cards | Screen::Victory => return,
    };
    open(world, parent);
    sound::cue(world, "menu_back");
}

fn take_card(world: &mut World, place: usize) {
    upgrades::take(world, place);
    open(world, Screen::Playing);
    sound::cue(world, "upgrade");
    // Stragglers may be close, and the players' eyes were on the cards.
    let grace = ticks(world.tuning::<Survival>().wound_grace);
    for (_, health) in world.each_mut::<(Fighter, Health)>() {
        health.immune = health.immune.max(grace);
    }
}
