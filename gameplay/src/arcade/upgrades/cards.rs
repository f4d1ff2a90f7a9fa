//! What each card says. Its figures come from the tuning, so they stay true when that is edited.

use std::fmt;

use hotshot_api::{Text, World};

use crate::arcade::player::Loadout;
use crate::arcade::player::fighter::Flight;
use crate::arcade::player::guns::Arsenal;
use crate::arcade::player::hull::Survival;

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
    /// Its highest level.
    pub top: u8,
    pub text: &'static str,
    figure: fn(&mut Text<48>, &World, f32) -> fmt::Result,
    field: fn(&mut Loadout) -> &mut u8,
}

impl Card {
    pub fn level(&self, mut loadout: Loadout) -> u8 {
        *(self.field)(&mut loadout)
    }

    pub fn set(&self, loadout: &mut Loadout, level: u8) {
        *(self.field)(loadout) = level;
    }

    /// All that it gives at a level, in numbers.
    pub fn figure(&self, world: &World, level: u8) -> Text<48> {
        let mut text = Text::default();
        (self.figure)(&mut text, world, level.into()).ok();
        text
    }
}

fn guns<'w>(world: &World<'w>) -> &'w Arsenal {
    world.tuning()
}

pub static CARDS: [Card; 14] = [
    Card {
        name: "TWIN",
        icon: "up_twin",
        suit: Suit::Gun,
        top: 3,
        text: "Another barrel fires beside the rest.",
        figure: |out, world, n| {
            write!(out, "{} barrels, damage +{:.0}%", n + 1.0, guns(world).extra_share * n * 100.0)
        },
        field: |it| &mut it.twin,
    },
    Card {
        name: "SPREAD",
        icon: "up_spread",
        suit: Suit::Gun,
        top: 2,
        text: "Two more shots fan out to the sides.",
        figure: |out, world, n| {
            write!(out, "+{} shots, each {:.0}% as hard", n * 2.0, guns(world).spread_share * 100.0)
        },
        field: |it| &mut it.spread,
    },
    Card {
        name: "TAIL GUN",
        icon: "up_rear",
        suit: Suit::Gun,
        top: 2,
        text: "Shots cover your back, and then your flanks.",
        figure: |out, world, n| {
            write!(out, "+{} shots, each {:.0}% as hard", n * 2.0, guns(world).rear_share * 100.0)
        },
        field: |it| &mut it.rear,
    },
    Card {
        name: "RAPID",
        icon: "up_rapid",
        suit: Suit::Gun,
        top: 3,
        text: "Guns and missiles reload faster.",
        figure: |out, world, n| {
            write!(out, "Fire rate +{:.0}%", guns(world).rapid_gain * n * 100.0)
        },
        field: |it| &mut it.rapid,
    },
    Card {
        name: "MISSILES",
        icon: "up_missile",
        suit: Suit::Gun,
        top: 3,
        text: "They hunt and explode while you fire.",
        figure: |out, world, n| {
            write!(
                out,
                "{n} every {} s, {} damage",
                guns(world).missile_reload,
                guns(world).missile_damage
            )
        },
        field: |it| &mut it.missile,
    },
    Card {
        name: "PIERCE",
        icon: "up_pierce",
        suit: Suit::Shot,
        top: 2,
        text: "Shots pass through enemies, and through shields.",
        figure: |out, _, n| write!(out, "A shot hits {} enemies", n + 1.0),
        field: |it| &mut it.pierce,
    },
    Card {
        name: "RICOCHET",
        icon: "up_ricochet",
        suit: Suit::Shot,
        top: 2,
        text: "Shots bounce off walls, and hit harder for it.",
        figure: |out, world, n| {
            write!(out, "Bounces: {n}, damage +{:.0}% each", guns(world).ricochet_gain * 100.0)
        },
        field: |it| &mut it.ricochet,
    },
    Card {
        name: "SEEKER",
        icon: "up_seeker",
        suit: Suit::Shot,
        top: 2,
        text: "Shots bend toward enemies.",
        figure: |out, world, n| {
            write!(out, "They turn {:.0}° a second", guns(world).seeker_turn * n)
        },
        field: |it| &mut it.seeker,
    },
    Card {
        name: "BLAST",
        icon: "up_blast",
        suit: Suit::Shot,
        top: 3,
        text: "Every hit explodes, and hurts all nearby.",
        figure: |out, world, n| {
            write!(
                out,
                "{:.0}% damage, radius {:.0}",
                guns(world).blast_share * 100.0,
                guns(world).blast_radius * n.sqrt()
            )
        },
        field: |it| &mut it.blast,
    },
    Card {
        name: "CHAIN",
        icon: "up_chain",
        suit: Suit::Shot,
        top: 3,
        text: "Hits may throw lightning from enemy to enemy.",
        figure: |out, world, n| {
            write!(out, "{:.0}% of hits strike {n} more", guns(world).chain_chance * 100.0)
        },
        field: |it| &mut it.chain,
    },
    Card {
        name: "ORBIT",
        icon: "up_orbit",
        suit: Suit::Ship,
        top: 3,
        text: "Drones circle you. They cut enemies and eat bullets.",
        figure: |out, _, n| write!(out, "{} drones", n + 1.0),
        field: |it| &mut it.orbit,
    },
    Card {
        name: "SHIELD",
        icon: "up_shield",
        suit: Suit::Ship,
        top: 2,
        text: "A bubble takes one hit for you.",
        figure: |out, world, n| {
            write!(out, "Grows back in {:.0} s", world.tuning::<Survival>().shield_recharge / n)
        },
        field: |it| &mut it.shield,
    },
    Card {
        name: "BURNER",
        icon: "up_burner",
        suit: Suit::Ship,
        top: 2,
        text: "Fly faster, and leave a trail that burns.",
        figure: |out, world, n| {
            write!(
                out,
                "Speed +{:.0}%, {:.0} damage",
                world.tuning::<Flight>().burner_boost * n * 100.0,
                guns(world).ember_damage * n
            )
        },
        field: |it| &mut it.burner,
    },
    Card {
        name: "MAGNET",
        icon: "up_magnet",
        suit: Suit::Ship,
        top: 2,
        text: "Pickups come from afar, and gems mend your hull.",
        figure: |out, world, n| {
            write!(
                out,
                "Reach +{:.0}; {:.0} gems = 1 hull",
                guns(world).magnet_reach * n,
                guns(world).magnet_gems as f32 / n
            )
        },
        field: |it| &mut it.magnet,
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::arena;

    #[test]
    fn every_level_of_every_card_has_a_figure_of_its_own() {
        let (mut game, _) = arena();
        let world = game.world();
        for card in &CARDS {
            for level in 1..=card.top {
                let figure = card.figure(&world, level);
                assert!(figure.as_str().contains(|it: char| it.is_ascii_digit()), "{figure}");
                assert_ne!(figure, card.figure(&world, level - 1));
            }
        }
        assert_eq!(CARDS[3].figure(&world, 1), "Fire rate +25%");
    }
}
