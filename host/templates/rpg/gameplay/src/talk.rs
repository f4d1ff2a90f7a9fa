//! A thing says its lines a page at a time, and a page a word at a time.

use hotshot_api::{Data, Object, Request, Resource, TICK, Text, World};

use crate::hero::{self, Hero};
use crate::menus::{self, Page};
use crate::{Feel, things};

#[derive(Clone, Copy, Resource)]
pub struct Talk {
    pub speech: Option<Speech>,
}

/// The text stays in the map, so an edit shows in a box that is open.
#[derive(Clone, Copy, Data)]
pub struct Speech {
    /// The object's id.
    speaker: Text<40>,
    is_content: bool,
    page: u32,
    /// How many have come so far.
    pub words: f32,
}

impl Speech {
    /// The speaker, and all of this page. After the last there is none.
    pub fn read<'w>(&self, world: &World<'w>) -> Option<(Object<'w>, String)> {
        let speaker = hero::map(world).objects().find(|it| self.speaker == it.id)?;
        let text = speaker.properties.text(if self.is_content { "says" } else { "otherwise" })?;
        let page = text.lines().nth(self.page as usize)?;
        Some((speaker, page.replace("{name}", world.resource::<Hero>().name.as_str())))
    }
}

pub fn begin(world: &mut World) {
    let wants_to = world.input().pressed("talk");
    let Some(thing) = things::in_reach(world).filter(|_| wants_to) else { return };
    let hero = world.resource_mut::<Hero>();
    let is_content = hero.has(thing.properties.text("needs").unwrap_or(""));
    match thing.properties.text("gives") {
        Some(gift) if is_content && !hero.has(gift) => {
            hero.bag.push(gift.into()).expect("room in Hero::bag");
            play(world, "found");
        }
        _ => play(world, "blip"),
    }
    let speech = Speech { speaker: thing.id.into(), is_content, page: 0, words: 0.0 };
    world.resource_mut::<Talk>().speech = Some(speech);
}

/// A press shows the rest of the page, or else turns it.
pub fn go_on(world: &mut World) {
    let Some(mut speech) = world.resource_mut::<Talk>().speech.take() else { return };
    let Some((speaker, page)) = speech.read(world) else { return };
    let all = page.split(' ').count() as f32;
    if !world.input().pressed("talk") && !world.input().pressed("click") {
        speech.words += world.tuning::<Feel>().words_a_second * TICK;
    } else if speech.words < all {
        speech.words = all;
    } else {
        (speech.page, speech.words) = (speech.page + 1, 0.0);
        play(world, "blip");
    }
    if speech.read(world).is_some() {
        world.resource_mut::<Talk>().speech = Some(speech);
    } else if speech.is_content && speaker.properties.flag("ends") {
        menus::open(world, Some(Page::Ending));
    }
}

pub fn play(world: &mut World, sound: &str) {
    world.request(Request::Sound { sound: sound.into(), volume: 0.6, pitch: 1.0, pan: 0.0 });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{playing, press};

    #[test]
    fn the_beacon_ends_the_story_only_with_every_ember() {
        let mut game = playing();
        let beacon = things::here(&game.world()).find(|it| it.name == "Beacon").unwrap().position;
        game.world().resource_mut::<Hero>().position = beacon - glam::vec2(0.0, 16.0);
        for (ember, page) in [("ember-1", None), ("ember-2", None), ("ember-3", Some(Page::Ending))]
        {
            game.world().resource_mut::<Hero>().bag.push(ember.into()).unwrap();
            press(&mut game, "talk");
            while game.world().resource::<Talk>().speech.is_some() {
                press(&mut game, "talk");
            }
            assert_eq!(game.world().resource::<menus::Menus>().page, page);
        }
    }
}
