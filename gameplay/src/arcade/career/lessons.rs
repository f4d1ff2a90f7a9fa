//! A control is hinted at until it has been used for a moment, and then never again. Each share of
//! the keyboard learns for itself.

use hotshot_api::{Persistent, PlayerInput, World};

use crate::arcade::player::controls::{self, Controls};
use crate::arcade::player::{Craft, Fighter};
use crate::arcade::score::Tally;

pub struct Lesson {
    pub name: &'static str,
    pub actions: &'static [&'static str],
    /// Whether it is for twin-stick ships, for the others, or for all.
    twin_stick: Option<bool>,
    /// Of use, until it is learned.
    steps: u8,
}

const AIM: &[&str] = &["aim_up", "aim_left", "aim_down", "aim_right"];

pub static LESSONS: [Lesson; 7] = [
    Lesson { name: "Thrust", actions: &["thrust"], twin_stick: Some(false), steps: 40 },
    Lesson { name: "Turn", actions: &["left", "right"], twin_stick: Some(false), steps: 40 },
    Lesson {
        name: "Fly",
        actions: &["thrust", "left", "brake", "right"],
        twin_stick: Some(true),
        steps: 60,
    },
    Lesson { name: "Aim", actions: AIM, twin_stick: Some(true), steps: 120 },
    Lesson { name: "Fire", actions: &["fire"], twin_stick: None, steps: 30 },
    Lesson { name: "Brake", actions: &["brake"], twin_stick: Some(false), steps: 10 },
    Lesson { name: "Bomb", actions: &["bomb"], twin_stick: None, steps: 1 },
];

impl Lesson {
    pub fn suits(&self, craft: &Craft) -> bool {
        self.twin_stick.is_none_or(|twin_stick| twin_stick == craft.twin_stick)
    }

    pub fn is_aiming(&self) -> bool {
        self.actions == AIM
    }
}

#[derive(Clone, Copy, Persistent)]
#[keep_on_load]
pub struct Practice {
    /// Steps of each lesson, for playing alone and for players 1 and 2.
    steps: [[u8; LESSONS.len()]; 3],
    /// Whether the multiplier has ever been raised far enough to notice.
    pub knows_gems: bool,
}

impl Practice {
    pub fn has_learned(&self, seat: PlayerInput, lesson: usize) -> bool {
        let steps = self.steps.get(usize::from(seat.number));
        steps.is_none_or(|steps| steps[lesson] >= LESSONS[lesson].steps)
    }
}

pub fn practise(world: &mut World) {
    world.visit::<(Fighter, Craft, Controls)>(|world, (fighter, craft, controls)| {
        let Some(seat) = controls::seat(world, fighter.player) else { return };
        let is_high = world.resource::<Tally>().multiplier() >= 4;
        let practice = world.resource_mut::<Practice>();
        practice.knows_gems |= is_high;
        for (number, lesson) in LESSONS.iter().enumerate().filter(|(_, it)| it.suits(craft)) {
            if !practice.has_learned(seat, number)
                && (lesson.actions.iter().any(|action| seat.held(action))
                    || lesson.is_aiming() && controls.mouse_aims)
            {
                practice.steps[usize::from(seat.number)][number] += 1;
            }
        }
    });
}
