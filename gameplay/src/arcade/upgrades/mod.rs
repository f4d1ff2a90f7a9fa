//! After each wave the players take turns to choose one of three cards. They stack, and work on one
//! another.

mod cards;

pub use cards::{CARDS, Card, Suit};
use hotshot_api::{Resource, World};

use super::player::{Fighter, Loadout, controls};
use super::run::Run;
use super::wave::Director;

impl Loadout {
    pub fn raise_to(&mut self, least: Self) {
        for card in &CARDS {
            card.set(self, card.level(*self).max(card.level(least)));
        }
    }

    /// The upgrades that it has, with their levels.
    pub fn held(self) -> impl Iterator<Item = (&'static Card, u8)> {
        CARDS.iter().map(move |card| (card, card.level(self))).filter(|(_, level)| *level > 0)
    }
}

/// The cards on the table, by their place in [`CARDS`].
#[derive(Clone, Copy, Resource)]
pub struct Offer {
    pub cards: [u8; 3],
    pub count: u8,
    /// Who is to choose.
    #[default(1)]
    pub player: u8,
}

impl Offer {
    pub fn card(&self, place: usize) -> Option<&'static Card> {
        let number = self.cards.get(place).filter(|_| place < self.count.into())?;
        CARDS.get(usize::from(*number))
    }
}

/// Lays out up to three different cards that are not yet at their top level, for the first player
/// who has this number or a higher one.
pub fn deal(world: &mut World, from: u8) {
    let waiting = world.each::<Fighter>().filter(|fighter| fighter.player >= from);
    let Some(&Fighter { player, loadout, .. }) = waiting.min_by_key(|it| it.player) else { return };
    // The wave's packs count their draws up from 0.
    let draw = 1000 + u32::from(player);
    let mut dice = world.resource::<Run>().dice(world.resource::<Director>().wave, draw);
    let deck = (0..).zip(&CARDS).map(|(number, card)| (dice.bits(), number, card));
    let deck = world.collect(deck.filter(|(.., card)| card.level(loadout) < card.top));
    deck.sort_unstable_by_key(|(lot, ..)| *lot);

    let cards = std::array::from_fn(|place| deck.get(place).map_or(0, |(_, number, _)| *number));
    let offer = Offer { cards, count: deck.len().min(cards.len()) as u8, player };
    *world.resource_mut() = offer;
    if offer.count == 0 || controls::seat(world, player).is_none() {
        take(world, 0);
    }
}

/// Takes one card of the offer, and deals to the next player.
pub fn take(world: &mut World, place: usize) {
    let offer = std::mem::take(world.resource_mut::<Offer>());
    for fighter in world.each_mut::<Fighter>().filter(|fighter| fighter.player == offer.player) {
        if let Some(card) = offer.card(place) {
            let level = card.level(fighter.loadout).saturating_add(1);
            card.set(&mut fighter.loadout, level);
        }
    }
    if let Some(next) = offer.player.checked_add(1) {
        deal(world, next);
    }
}

pub fn grant_all(world: &mut World) {
    for card in &CARDS {
        card.set(world.resource_mut(), card.top);
    }
}

/// Gives each player the run's bombs and upgrades, which a scene or the inspector can set.
pub fn supply(world: &mut World) {
    let (bombs, least) = (world.resource::<Run>().bombs, *world.resource::<Loadout>());
    world.visit::<Fighter>(|world, fighter| {
        fighter.bombs = fighter.bombs.saturating_add(bombs);
        fighter.loadout.raise_to(least);
        world.resource_mut::<Run>().bombs = 0;
    });
}

#[cfg(test)]
mod tests {
    use super::super::run::Mode;
    use super::*;
    use crate::testing::{Stage, arena, pair};

    #[test]
    fn offers_never_repeat_a_card_and_end_with_every_upgrade_at_its_top() {
        let (mut game, ship) = arena();
        for wave in 0..CARDS.iter().map(|card| u32::from(card.top)).sum() {
            game.world().resource_mut::<Director>().wave = wave;
            game.tick(|world| deal(world, 1));
            let offer = *game.world().resource::<Offer>();
            let cards = &offer.cards[..offer.count.into()];
            assert!((1..cards.len()).all(|place| !cards[..place].contains(&cards[place])));
            game.tick(|world| take(world, 0));
        }
        let loadout = game.read::<Fighter>(ship).loadout;
        assert!(CARDS.iter().all(|card| card.level(loadout) == card.top));
        game.tick(|world| deal(world, 1));
        assert_eq!(game.world().resource::<Offer>().count, 0);
    }

    #[test]
    fn two_players_choose_in_turn_and_the_pilot_at_once() {
        for (mode, turns) in [(Mode::Pair, 2), (Mode::Wingman, 1)] {
            let (mut game, ships) = pair();
            game.world().resource_mut::<Run>().setup.mode = mode;
            game.tick(|world| deal(world, 1));
            for player in 1..=turns {
                assert_eq!(game.world().resource::<Offer>().player, player);
                game.tick(|world| take(world, 1));
            }
            assert_eq!(game.world().resource::<Offer>().count, 0);
            assert_eq!(ships.map(|ship| game.read::<Fighter>(ship).loadout.held().count()), [1, 1]);
        }
    }

    #[test]
    fn each_player_gets_the_bombs_once_and_at_least_the_upgrades() {
        let (mut game, ships) = pair();
        game.world().resource_mut::<Loadout>().rapid = 1;
        game.edit(ships[1], |fighter: &mut Fighter| fighter.loadout.rapid = 2);
        game.run(3, supply);
        let kits =
            ships.map(|ship| game.read::<Fighter>(ship)).map(|it| (it.bombs, it.loadout.rapid));
        assert_eq!(kits, [(2, 1), (2, 2)]);
    }
}
