//! The screens, worked as a player would work them.

use hotshot_world::Sandbox;

use super::super::career::records;
use super::super::clock::Clock;
use super::super::score::Tally;
use super::*;
use crate::testing::{Stage, arena, pair};
use crate::update;

fn screen(game: &mut Sandbox) -> Screen {
    game.world().resource::<Menu>().screen
}

/// Points at the item with this label, and clicks.
pub fn click(game: &mut Sandbox, label: &str) {
    let (page, items) = (pages::of(screen(game)), pages::items(&game.world()));
    let number = items.iter().position(|item| item.label == label).unwrap();
    game.input_mut().pointer =
        page.style.place(number as u32, items.len() as u32) + lens::SCREEN / 2.0;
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
    assert!(game.asked(Request::RebindPlayer(0, "fire".into())));
    ["FOR", "FOR", "BOMB"].into_iter().for_each(|label| click(&mut game, label));
    assert!(game.asked(Request::RebindPlayer(2, "bomb".into())));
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
    for (invulnerable, after) in [(true, Screen::Playing), (false, Screen::Paused)] {
        game.world().resource_mut::<Cheats>().invulnerable = invulnerable;
        for focused in [true, false] {
            game.input_mut().focused = focused;
            game.tick(update);
        }
        assert_eq!(screen(&mut game), after);
    }
}

#[test]
fn cards_ignore_a_stray_shot_and_then_give_what_is_chosen() {
    let (mut game, ship) = arena();
    game.tick(|world| upgrades::deal(world, 1));
    let card = game.world().resource::<Offer>().card(1).unwrap();
    game.tap("confirm", update);
    game.run(DEAF, update);
    game.tap("menu_right", update);
    game.run(ticks(CARD_TIME), update);
    assert_eq!(screen(&mut game), Screen::Cards);
    game.tap("confirm", update);
    assert_eq!(card.level(game.read::<Fighter>(ship).loadout), 1);
    assert_eq!(screen(&mut game), Screen::Playing);
}

#[test]
fn untouched_cards_choose_themselves() {
    let (mut game, _) = arena();
    game.tick(|world| upgrades::deal(world, 1));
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
    assert_eq!(records::best_of_all(&game.world())[0].points, 700);
    game.world().resource_mut::<Tally>().points = 800;
    click(&mut game, "NEW RUN");
    assert_eq!(records::best_of_all(&game.world())[0].points, 800);
}

#[test]
fn the_end_of_a_run_offers_its_seed_again() {
    let (mut game, _) = arena();
    let mut world = game.world();
    let run = world.resource_mut::<Run>();
    (run.over, run.seed) = (true, 77);
    game.run(DEAF, update);
    for (label, seed) in [("SAME SEED", Some(77)), ("NEW RUN", None)] {
        click(&mut game, label);
        assert_eq!(game.world().resource::<launch::Launch>().setup.seed, seed);
    }
}

#[test]
fn a_players_cards_heed_that_player_alone() {
    let (mut game, _) = pair();
    game.tick(|world| upgrades::deal(world, 1));
    game.input_mut().pointer = lens::SCREEN / 2.0;
    for (action, chooser) in [("2:confirm", 1), ("click", 1), ("confirm", 2), ("confirm", 2)] {
        game.run(DEAF, update);
        game.tap(action, update);
        assert_eq!(
            (screen(&mut game), game.world().resource::<Offer>().player),
            (Screen::Cards, chooser)
        );
    }
    game.tap("2:confirm", update);
    assert_eq!(screen(&mut game), Screen::Playing);
}

#[test]
fn the_title_leads_to_the_other_scenes() {
    let mut game = Sandbox::scene("title");
    for (label, scene) in [("CLASSIC", "classic"), ("SWARM", "swarm"), ("TWO PLAYERS", "arcade")] {
        click(&mut game, label);
        assert!(game.asked(Request::Scene(scene.into())));
    }
    game.start(crate::start);
    assert_eq!(screen(&mut game), Screen::Hangar);
    game.tap("confirm", update);
    assert!(game.asked(Request::Scene("coop".into())));
}

#[test]
fn an_option_asks_for_its_setting_to_change() {
    let mut game = Sandbox::scene("title");
    *game.input_mut().setting_mut("volume").unwrap() = 0.5;
    ["OPTIONS", "VOLUME"].into_iter().for_each(|label| click(&mut game, label));
    assert!(!game.requests().iter().any(|request| matches!(request, Request::Set(..))));
    game.tap("menu_left", update);
    assert!(game.asked(Request::Set("volume".into(), 0.4)));
    game.input_mut().pointer.x += 250.0;
    game.tap("click", update);
    assert!(game.asked(Request::Set("volume".into(), 1.0)));
    click(&mut game, "SCREEN SHAKE");
    assert!(game.asked(Request::Set("shake".into(), 1.0)));
    click(&mut game, "EFFECTS");
    game.tap("menu_left", update);
    assert!(game.asked(Request::Set("quality".into(), 3.0)));
}
