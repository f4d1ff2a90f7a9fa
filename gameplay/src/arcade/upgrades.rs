//! After each wave the player takes one of three cards. They stack, and work on one another.

use hotshot_api::{Resource, World};

use super::run::Cheats;

/// The level of each upgrade; 0 is not having it.
#[derive(Clone, Copy, Resource)]
pub struct Loadout {
    pub twin: u8,
    pub spread: u8,
    pub rear: u8,
    pub rapid: u8,
    pub missile: u8,
    pub burner: u8,
    pub pierce: u8,
    pub ricochet: u8,
    pub seeker: u8,
    pub blast: u8,
    pub chain: u8,
    pub orbit: u8,
    pub shield: u8,
    pub magnet: u8,
}

/// The cards on the table, by their place in [`CARDS`].
#[derive(Clone, Copy, Resource)]
pub struct Offer {
    pub cards: [u8; 3],
    pub count: u8,
}

impl Offer {
    pub fn card(&self, place: usize) -> Option<&'static Card> {
        let number = self.cards.get(place).filter(|_| place < self.count.into())?;
        CARDS.get(usize::from(*number))
    }
}

/// What an upgrade works on, which gives its card a colour.
#[derive(Clone, Copy)]
pub enum Suit {
    Gun,
    Shot,
    Ship,
}

pub struct Card {
    pub name: &'static str,
    pub icon: &'static str,
    pub suit: Suit,
    /// What each level does. There are as many levels as lines.
    pub levels: &'static [&'static str],
    level: fn(&mut Loadout) -> &mut u8,
}

impl Card {
    pub fn level(&self, mut loadout: Loadout) -> usize {
        usize::from(*(self.level)(&mut loadout))
    }
}

pub static CARDS: [Card; 14] = [
    Card {
        name: "TWIN",
        icon: "up_twin",
        suit: Suit::Gun,
        level: |it| &mut it.twin,
        levels: &["A second barrel fires beside the first.", "A third barrel.", "A fourth barrel."],
    },
    Card {
        name: "SPREAD",
        icon: "up_spread",
        suit: Suit::Gun,
        level: |it| &mut it.spread,
        levels: &["Two more shots fan out to the sides.", "Two more, wider still."],
    },
    Card {
        name: "TAIL GUN",
        icon: "up_rear",
        suit: Suit::Gun,
        level: |it| &mut it.rear,
        levels: &["Two shots cover your back.", "Two more cover your flanks."],
    },
    Card {
        name: "RAPID",
        icon: "up_rapid",
        suit: Suit::Gun,
        level: |it| &mut it.rapid,
        levels: &[
            "Guns and missiles reload faster.",
            "They reload faster again.",
            "And faster again.",
        ],
    },
    Card {
        name: "MISSILES",
        icon: "up_missile",
        suit: Suit::Gun,
        level: |it| &mut it.missile,
        levels: &[
            "A missile hunts and explodes while you fire.",
            "Two at a time.",
            "Three at a time.",
        ],
    },
    Card {
        name: "PIERCE",
        icon: "up_pierce",
        suit: Suit::Shot,
        level: |it| &mut it.pierce,
        levels: &["Shots pass through one enemy, and through shields.", "Shots pass through two."],
    },
    Card {
        name: "RICOCHET",
        icon: "up_ricochet",
        suit: Suit::Shot,
        level: |it| &mut it.ricochet,
        levels: &["Shots bounce off a wall, and hit harder for it.", "Shots bounce twice."],
    },
    Card {
        name: "SEEKER",
        icon: "up_seeker",
        suit: Suit::Shot,
        level: |it| &mut it.seeker,
        levels: &["Shots bend toward enemies.", "Shots turn twice as hard."],
    },
    Card {
        name: "BLAST",
        icon: "up_blast",
        suit: Suit::Shot,
        level: |it| &mut it.blast,
        levels: &["Every hit explodes, and hurts all nearby.", "Wider explosions.", "Wider again."],
    },
    Card {
        name: "CHAIN",
        icon: "up_chain",
        suit: Suit::Shot,
        level: |it| &mut it.chain,
        levels: &[
            "Hits may throw lightning at the next enemy.",
            "It leaps twice.",
            "It leaps three times.",
        ],
    },
    Card {
        name: "ORBIT",
        icon: "up_orbit",
        suit: Suit::Ship,
        level: |it| &mut it.orbit,
        levels: &[
            "Two drones circle you. They cut enemies and eat bullets.",
            "A third drone.",
            "A fourth drone.",
        ],
    },
    Card {
        name: "SHIELD",
        icon: "up_shield",
        suit: Suit::Ship,
        level: |it| &mut it.shield,
        levels: &[
            "A bubble takes one hit for you, then grows back.",
            "It grows back twice as fast.",
        ],
    },
    Card {
        name: "BURNER",
        icon: "up_burner",
        suit: Suit::Ship,
        level: |it| &mut it.burner,
        levels: &["Fly faster, and leave a trail that burns.", "Faster, and twice as hot."],
    },
    Card {
        name: "MAGNET",
        icon: "up_magnet",
        suit: Suit::Ship,
        level: |it| &mut it.magnet,
        levels: &["Pickups come from afar, and your multiplier lasts.", "Farther, and longer."],
    },
];

/// Lays out up to three different cards that are not yet at their top level.
pub fn deal(world: &mut World) {
    let loadout = *world.resource::<Loadout>();
    let (mut deck, mut left) = ([0; CARDS.len()], 0);
    for (number, card) in CARDS.iter().enumerate() {
        if card.level(loadout) < card.levels.len() {
            deck[left] = number as u8;
            left += 1;
        }
    }
    let mut offer = Offer::default();
    for place in 0..left.min(offer.cards.len()) {
        let drawn = world.rng().below(left as u32) as usize;
        left -= 1;
        offer.cards[place] = deck[drawn];
        deck[drawn] = deck[left];
        offer.count += 1;
    }
    *world.resource_mut() = offer;
    if world.resource::<Cheats>().autopilot {
        take(world, 0);
    }
}

/// Takes one card of the offer, and clears the table.
pub fn take(world: &mut World, place: usize) {
    if let Some(card) = std::mem::take(world.resource_mut::<Offer>()).card(place) {
        let level = (card.level)(world.resource_mut());
        *level = level.saturating_add(1);
    }
}

pub fn grant_all(world: &mut World) {
    for card in &CARDS {
        *(card.level)(world.resource_mut()) = card.levels.len() as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::arena;

    #[test]
    fn offers_never_repeat_a_card_and_end_with_every_upgrade_at_its_top() {
        let (mut game, _) = arena();
        let mut world = game.world();
        for _ in 0..CARDS.iter().map(|card| card.levels.len()).sum() {
            deal(&mut world);
            let offer = world.resource::<Offer>();
            let cards = &offer.cards[..offer.count.into()];
            assert!((1..cards.len()).all(|place| !cards[..place].contains(&cards[place])));
            take(&mut world, 0);
        }
        assert!(CARDS.iter().all(|card| card.level(*world.resource()) == card.levels.len()));
        deal(&mut world);
        assert_eq!(world.resource::<Offer>().count, 0);
    }
}
