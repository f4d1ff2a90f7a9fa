//! Which screen shows, and what keys, the mouse and a pad do on it.

pub mod options;
pub mod pages;

use hotshot_api::{Data, Input, Request, Resource, World};
use pages::{Deed, Item};

use super::player;
use super::player::hull::Survival;
use super::run::Run;
use super::score;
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

pub fn navigate(world: &mut World) {
    let input = world.input();
    let menu = world.resource_mut::<Menu>();
    menu.age = menu.age.saturating_add(1);
    let left_window = std::mem::replace(&mut menu.was_focused, input.focused) && !input.focused;
    // The key that ends a rebinding is not meant for the menu.
    let rebinding = std::mem::replace(&mut menu.was_rebinding, input.rebinding) || input.rebinding;
    let (screen, age, touched) = (menu.screen, menu.age, menu.touched);
    match screen {
        _ if rebinding => {}
        Screen::Playing | Screen::Cards if left_window || input.pressed("menu") => {
            open(world, Screen::Paused);
            sound::cue(world, "menu_back");
        }
        Screen::Playing => {}
        Screen::Cards | Screen::Victory | Screen::GameOver if age < DEAF => {}
        Screen::Cards if !touched && age >= ticks(CARD_TIME) => perform(world, Deed::Take(0)),
        _ if input.pressed("back") || input.pressed("menu") => perform(world, Deed::Back),
        _ => operate(world, input),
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

fn open(world: &mut World, screen: Screen) {
    let menu = world.resource_mut::<Menu>();
    // Coming back, the selection is on the item that led away.
    let led_away = |item: &Item| item.deed == Deed::Open(menu.screen);
    menu.selected = pages::of(screen).items.iter().position(led_away).unwrap_or(0);
    (menu.screen, menu.age, menu.touched) = (screen, 0, false);
}

/// Moves the selection, and uses what is selected.
fn operate(world: &mut World, input: &Input) {
    let menu = *world.resource::<Menu>();
    let (page, items) = (pages::of(menu.screen), pages::items(world));
    if items.is_empty() {
        return open(world, Screen::Playing);
    }
    let presses = |less, more| i32::from(input.pressed(more)) - i32::from(input.pressed(less));
    let (down, right) = (presses("menu_up", "menu_down"), presses("menu_left", "menu_right"));
    let moved = if menu.screen == Screen::Cards { right } else { down };
    let mut selected = (menu.selected as i32 + moved).rem_euclid(items.len() as i32) as usize;
    let pointed = (0..items.len()).find(|&number| page.covers(number, items.len(), input.pointer));
    if let Some(pointed) = pointed.filter(|_| input.pointer_moved || input.pressed("click")) {
        selected = pointed;
    }
    if selected != menu.selected {
        let menu = world.resource_mut::<Menu>();
        (menu.selected, menu.touched) = (selected, true);
        sound::cue(world, "menu_move");
    }

    let over = pointed == Some(selected);
    let used = input.pressed("confirm") || (over && input.pressed("click"));
    // The click that opened this page may still be down, on what is now a slider.
    let dragged = over && (input.pressed("click") || (input.held("click") && menu.age > DEAF));
    match items[selected].deed {
        Deed::Slide(slider) => slider.operate(world, right, dragged),
        Deed::Choose(choice) => choice.operate(world, right + i32::from(used)),
        deed if used => perform(world, deed),
        _ => {}
    }
}

fn perform(world: &mut World, deed: Deed) {
    match deed {
        Deed::Open(screen) => open(world, screen),
        Deed::Back => return go_back(world),
        Deed::Start(scene) => {
            score::enter(world);
            world.request(Request::Scene(scene.into()));
        }
        Deed::Quit => world.request(Request::Quit),
        Deed::Rebind(action) => world.request(Request::Rebind(action.into())),
        Deed::ResetKeys => world.request(Request::ResetBindings),
        Deed::Take(place) => return take_card(world, place),
        Deed::Slide(_) | Deed::Choose(_) => return,
    }
    sound::cue(world, "menu_select");
}

fn go_back(world: &mut World) {
    let parent = match world.resource::<Menu>().screen {
        Screen::Keys => Screen::Options,
        Screen::Options | Screen::Scores if world.resource::<Run>().demo => Screen::Title,
        Screen::Options | Screen::Scores => Screen::Paused,
        Screen::Paused => Screen::Playing,
        Screen::GameOver => return perform(world, Deed::Start("title")),
        Screen::Playing | Screen::Title | Screen::Cards | Screen::Victory => return,
    };
    open(world, parent);
    sound::cue(world, "menu_back");
}

fn take_card(world: &mut World, place: usize) {
    upgrades::take(world, place);
    open(world, Screen::Playing);
    sound::cue(world, "upgrade");
    // Stragglers may be close, and the player's eyes were on the cards.
    let grace = ticks(world.tuning::<Survival>().wound_grace);
    if let Some((ship, _)) = player::find(world)
        && let Some(health) = world.get_mut::<Health>(ship)
    {
        health.immune = health.immune.max(grace);
    }
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::super::clock::Clock;
    use super::super::score::Tally;
    use super::super::upgrades::Loadout;
    use super::*;
    use crate::testing::{Stage, arena};
    use crate::update;

    fn screen(game: &mut Sandbox) -> Screen {
        game.world().resource::<Menu>().screen
    }

    /// Points at the item with this label, and clicks.
    pub fn click(game: &mut Sandbox, label: &str) {
        let (page, items) = (pages::of(screen(game)), pages::items(&game.world()));
        let number = items.iter().position(|item| item.label == label).unwrap();
        game.input_mut().pointer = page.place(number, items.len());
        game.tap("click", update);
    }

    #[test]
    fn the_title_works_by_keys_and_wraps_round() {
        let mut game = Sandbox::scene("title");
        game.tap("confirm", update);
        assert!(game.asked(Request::Scene("arcade".into())));
        game.tap("menu_up", update);
        game.tap("confirm", update);
        assert!(game.asked(Request::Quit));
    }

    #[test]
    fn the_mouse_goes_in_and_back_comes_out_where_it_went_in() {
        let mut game = Sandbox::scene("title");
        click(&mut game, "OPTIONS");
        click(&mut game, "KEYS");
        click(&mut game, "FIRE");
        assert!(game.asked(Request::Rebind("fire".into())));
        click(&mut game, "RESET ALL");
        assert!(game.asked(Request::ResetBindings));
        game.tap("back", update);
        game.tap("back", update);
        assert_eq!(screen(&mut game), Screen::Title);
        game.tap("confirm", update);
        assert_eq!(screen(&mut game), Screen::Options);
    }

    #[test]
    fn the_key_that_cancels_a_rebinding_does_not_leave_the_screen() {
        let mut game = Sandbox::scene("title");
        open(&mut game.world(), Screen::Keys);
        game.input_mut().rebinding = true;
        game.tick(update);
        game.input_mut().rebinding = false;
        game.hold(&["back"]);
        game.tick(update);
        assert_eq!(screen(&mut game), Screen::Keys);
    }

    #[test]
    fn the_menu_key_and_leaving_the_window_both_stop_the_action() {
        let (mut game, _) = arena();
        game.tap("menu", update);
        let steps = game.world().resource::<Clock>().steps;
        game.run(10, update);
        assert_eq!(game.world().resource::<Clock>().steps, steps);
        game.tap("menu", update);
        assert_eq!(screen(&mut game), Screen::Playing);
        game.input_mut().focused = false;
        game.tick(update);
        assert_eq!(screen(&mut game), Screen::Paused);
    }

    #[test]
    fn cards_ignore_a_stray_shot_and_then_give_what_is_chosen() {
        let (mut game, _) = arena();
        game.tick(upgrades::deal);
        let card = game.world().resource::<Offer>().card(1).unwrap();
        game.tap("confirm", update);
        game.run(DEAF, update);
        game.tap("menu_right", update);
        game.run(ticks(CARD_TIME), update);
        assert_eq!(screen(&mut game), Screen::Cards);
        game.tap("confirm", update);
        assert_eq!(card.level(*game.world().resource::<Loadout>()), 1);
        assert_eq!(screen(&mut game), Screen::Playing);
    }

    #[test]
    fn untouched_cards_choose_themselves() {
        let (mut game, _) = arena();
        game.tick(upgrades::deal);
        game.run(ticks(CARD_TIME) + 1, update);
        assert_eq!(screen(&mut game), Screen::Playing);
    }

    #[test]
    fn a_new_run_is_one_key_from_the_end_and_endless_play_one_from_victory() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Run>().won = true;
        game.run(DEAF, update);
        assert_eq!(screen(&mut game), Screen::Victory);
        game.tap("confirm", update);
        assert_eq!(screen(&mut game), Screen::Playing);
        game.world().resource_mut::<Run>().over = true;
        game.run(DEAF, update);
        game.tap("confirm", update);
        assert!(game.asked(Request::Scene("arcade".into())));
    }

    #[test]
    fn leaving_a_run_enters_its_score() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Tally>().points = 700;
        game.tap("menu", update);
        click(&mut game, "TITLE");
        assert!(
            game.requests().iter().any(|it| matches!(it, Request::Score(run) if run.points == 700))
        );
    }
}
