//! A run is saved as it goes, so that one that was left can be continued.

use hotshot_api::{Data, Persistent, Request, World};

use super::{launch, records};
use crate::arcade::run::{Cheats, Run};
use crate::arcade::wave::Director;

const SLOT: &str = "arcade";

/// The run that the slot holds.
#[derive(Clone, Copy, Data)]
pub struct Left {
    id: u64,
    pub wave: u32,
}

#[derive(Clone, Copy, Persistent)]
#[keep_on_load]
pub struct Bookmark {
    pub left: Option<Left>,
    /// The slot has been asked for. The load keeps this, so the run finds it set.
    resuming: bool,
}

pub fn keep(world: &mut World, is_due: bool) {
    let (run, wave) = (*world.resource::<Run>(), world.resource::<Director>().wave);
    if run.over {
        world.resource_mut::<Bookmark>().left.take_if(|left| left.id == run.id);
    } else if is_due && !run.demo && !world.resource::<Cheats>().autopilot {
        // It may never be continued.
        records::enter(world);
        world.resource_mut::<Bookmark>().left = Some(Left { id: run.id, wave });
        world.request(Request::Save(SLOT.into()));
    }
}

pub fn resume(world: &mut World) {
    world.resource_mut::<Bookmark>().resuming = true;
    world.request(Request::Load(SLOT.into()));
}

/// True once, in the first tick of a run that is continued.
pub fn has_resumed(world: &mut World) -> bool {
    let has = !world.resource::<Run>().demo
        && std::mem::take(&mut world.resource_mut::<Bookmark>().resuming);
    if has {
        launch::note_the_run(world);
    }
    has
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::arcade::menu::{Menu, Screen};
    use crate::testing::{Stage, arena};
    use crate::update;

    #[test]
    fn a_run_is_saved_as_it_goes_and_when_paused_and_forgotten_when_lost() {
        let ((mut game, _), save) = (arena(), Request::Save(SLOT.into()));
        assert_eq!((0..1000).filter(|_| (game.tick(update), game.asked(save)).1).count(), 2);
        game.tap("menu", update);
        assert!(game.asked(save) && game.world().resource::<Bookmark>().left.is_some());
        game.world().resource_mut::<Run>().over = true;
        game.tick(update);
        assert!(game.world().resource::<Bookmark>().left.is_none());
    }

    #[test]
    fn the_title_offers_to_continue_and_the_run_then_waits_for_the_player() {
        let ((mut game, _), mut title) = (arena(), Sandbox::scene("title"));
        assert!(!title.draw(crate::draw).says("CONTINUE"));
        game.run(400, update);
        *title.world().resource_mut::<Bookmark>() = *game.world().resource();
        title.tap("confirm", update);
        assert!(title.asked(Request::Load(SLOT.into())));
        *game.world().resource_mut::<Bookmark>() = *title.world().resource();
        game.world().resource_mut::<Run>().seed = 77;
        game.tick(update);
        assert_eq!(game.world().resource::<Menu>().screen, Screen::Paused);
        assert_eq!(game.world().resource::<launch::Launch>().last_seed, 77);
    }
}
