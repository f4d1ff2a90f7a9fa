//! Today's code and data, and what they make of a world. It holds no world of its own.

use std::path::Path;
use std::sync::Arc;

use hotshot_api::abi::Call;
use hotshot_api::glam::Vec2;
use hotshot_api::{Input, Request, Rng, SceneId};

use super::call::{advance, call_on};
use super::versions::Versions;
use super::{Code, Event, Fault, Refusal};
use crate::catalog::Rules;
use crate::migrate::Heritage;
use crate::{
    Block, Catalog, Failing, GameFile, Migrated, Miss, Misses, Problem, Progress, State, Tweak,
};

/// The most scenes in a row whose `start` may ask for another.
const MAX_SCENE_CHAIN: usize = 16;

/// The code, the data files, and the block that the one is called on.
pub struct Engine<C> {
    pub(super) code: Versions<C>,
    pub(super) rules: Rules,
    pub(super) block: Block,
    /// Counts the changes of data.
    pub(super) data_changes: u32,
    /// That of the last tick.
    pub(super) input: Input,
    /// The names that gameplay has used and that are not there.
    pub misses: Misses,
}

/// What a scene starts from.
#[derive(Clone, Copy)]
pub enum Before<'a> {
    /// Nothing but what the player has earned, on tick 0, and with the newest code.
    Nothing(&'a Progress),
    /// The world that asked for it.
    Asker(&'a State),
}

/// A scene whose `start` has run, and that has not replaced anything yet.
pub struct Begun {
    pub rules: Rules,
    pub state: State,
    /// The persistent resources as `start` found them.
    pub inherited: State,
    pub events: Vec<Event>,
}

impl<C: Code> Engine<C> {
    pub(super) fn new(catalog: Catalog, mut block: Block) -> Self {
        block.set_files(catalog.files().clone());
        block.set_views(&catalog);
        block.game_view = GameFile::read(&**catalog.files()).unwrap_or_default().view;
        let misses = Misses::new(catalog.files().clone());
        let (code, rules) = (Versions::default(), Rules::new(catalog));
        Self { code, rules, block, data_changes: 0, input: Input::default(), misses }
    }

    /// The code that runs, once there is any.
    pub fn code(&self) -> Option<&C> {
        self.code.running.as_ref().map(|version| &version.code)
    }

    /// Its [number](Code::number).
    pub fn number(&self) -> u16 {
        self.code().map_or(0, C::number)
    }

    /// How many times code has taken over. Previews do not count.
    pub fn generation(&self) -> u32 {
        self.code.generation
    }

    /// The data files in use.
    pub fn catalog(&self) -> &Catalog {
        &self.rules.catalog
    }

    /// The data files that something is wrong with.
    pub fn failing(&self) -> &Failing {
        &self.rules.failing
    }

    /// The tuning values that differ from their files.
    pub fn tweaks(&self) -> &[Tweak] {
        self.rules.tweaks.list()
    }

    /// Why the next start would refuse the data, though the running game can use it.
    pub fn trouble_at_next_start(&self) -> Option<Problem> {
        self.rules.check_tuning_given().err()
    }

    /// Whether gameplay has ever asked for this file of the project, or one in this folder.
    pub fn has_asked_for(&self, path: &Path) -> bool {
        self.block.has_asked_for(path)
    }

    /// The oldest miss that has not been told yet.
    pub fn next_miss(&mut self) -> Option<Miss> {
        self.block.take_misses().iter().for_each(|it| self.misses.add(Miss::parse(it)));
        self.misses.take()
    }

    /// The size of the view in a world's scene.
    pub fn view_of(&self, state: &State) -> Vec2 {
        self.block.view_of(&state.blueprint().scene)
    }

    /// The input of the last tick.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The block, for a call that needs no world, such as the one for new code's schema.
    pub fn block(&mut self) -> (&mut Block, Option<&C>) {
        (&mut self.block, self.code.running.as_ref().map(|version| &version.code))
    }

    /// Runs a tick on a world of today's types, and drops what it asks for and prints. False if
    /// that was another scene. A fault stops nothing, and is not held against the code.
    pub fn rehearse(&mut self, state: &mut State, input: &Input) -> Result<bool, Fault> {
        let Some(version) = &mut self.code.running else { return Ok(false) };
        version.code.mute(true);
        let outcome = advance(state, &mut self.block, &mut version.code, Call::Update, input);
        version.code.mute(false);
        outcome.map(|()| scene_asked_of(&self.block).is_none())
    }

    /// Leaves a world's picture in the block. False if there is no code to draw it.
    pub(super) fn draw(&mut self, state: &State, input: &Input, blend: f32) -> Result<bool, Fault> {
        let Some(version) = &mut self.code.running else { return Ok(false) };
        call_on(state, &mut self.block, &mut version.code, Call::Draw, input, blend).map(|()| true)
    }

    pub(super) fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
        self.block.set_views(&self.rules.catalog);
    }

    /// What a world from another time would be under today's code and data.
    pub(super) fn adopt(&mut self, old: &State, earned: &Progress) -> Result<Migrated, Refusal> {
        let mut new = self.rules.adopt(old)?;
        let filled = earned.fill_gaps(old, &mut new.state, self.catalog().lineage());
        filled.map_err(Refusal::Migration)?;
        self.run_hook(&mut new.state).map_err(Refusal::Fault)?;
        Ok(new)
    }

    /// Whether gameplay has a `reloaded`, and this world has not run under today's code and data.
    pub(super) fn is_hook_due(&self, state: &State) -> bool {
        self.code.running.as_ref().is_some_and(|version| {
            version.code.has_hook()
                && state.heritage().rules != stamp(version.save, self.data_changes)
        })
    }

    pub(super) fn run_hook(&mut self, state: &mut State) -> Result<(), Fault> {
        let is_due = self.is_hook_due(state);
        if let Some(version) = self.code.running.as_mut().filter(|_| is_due) {
            advance(state, &mut self.block, &mut version.code, Call::Reloaded, &self.input)?;
            mark_seen(state, stamp(version.save, self.data_changes));
        }
        Ok(())
    }

    /// Starts a scene, and then each scene that `start` asks for.
    pub(super) fn begin(
        &mut self,
        before: Before,
        scene: &str,
        seed: u64,
        input: &Input,
    ) -> Result<Begun, Refusal> {
        let (newest, tick) = match before {
            Before::Nothing(_) => (self.code.waiting.as_mut(), 0),
            Before::Asker(asker) => (None, asker.tick()),
        };
        let version = newest.or(self.code.running.as_mut());
        let version = version.ok_or_else(|| Refusal::Code("no library is running yet".into()))?;
        let (block, stamp) = (&mut self.block, stamp(version.save, self.data_changes));
        let (mut events, mut inherited) = (vec![Event::SceneStarted], None);
        let mut start = |rules: &Rules, before: Before, scene: &str, seed: u64| {
            let scene = &rules.catalog.scene_named(scene);
            let (rules, mut state) = rules.with_scene(version.code.schema(), scene, seed)?;
            match before {
                Before::Asker(asker) => state.copy_persistent(asker),
                Before::Nothing(earned) => earned
                    .give(&mut state, rules.catalog.lineage(), |_, _| true)
                    .map_err(Refusal::Migration)?,
            }
            inherited.get_or_insert_with(|| state.persistent_part());
            state.set_tick(tick);
            mark_seen(&mut state, stamp);
            block.set_views(&rules.catalog);
            advance(&mut state, block, &mut version.code, Call::Start, input)
                .map_err(Refusal::Fault)?;
            events.extend(Event::asked(block, &state));
            Ok((rules, state, scene_asked_of(block)))
        };
        let (mut rules, mut state, mut asked) = start(&self.rules, before, scene, seed)?;
        let (mut refusal, mut chain) = (None, 1..MAX_SCENE_CHAIN);
        while let Some(scene) = asked.take() {
            let endless = || {
                Refusal::Code(format!(
                    "`start` has asked for {MAX_SCENE_CHAIN} scenes in a row, last for `{scene}`"
                ))
            };
            let seed = seed_after(state.rng(), tick);
            let next = |_| start(&rules, Before::Asker(&state), scene.as_str(), seed);
            match chain.next().ok_or_else(endless).and_then(next) {
                Ok(next) => (rules, state, asked) = next,
                Err(fault @ Refusal::Fault(_)) => return Err(fault),
                Err(other) => refusal = Some(other),
            }
        }
        events.extend(refusal.map(Event::SceneRefused));
        Ok(Begun { rules, state, inherited: inherited.expect("one has started"), events })
    }
}

/// Stands for one version of the code with one of the data.
fn stamp(save: u32, data_changes: u32) -> u64 {
    u64::from(save) << 32 | u64::from(data_changes)
}

fn mark_seen(state: &mut State, rules: u64) {
    state.set_heritage(Arc::new(Heritage { rules, ..Heritage::clone(state.heritage()) }));
}

/// Of several, the last counts.
pub fn scene_asked_of(block: &Block) -> Option<SceneId> {
    block.requests().fold(None, |scene, request| match request {
        Request::Scene(scene) => Some(scene),
        _ => scene,
    })
}

/// The seed of a scene that gameplay asks for.
pub fn seed_after(rng: Rng, tick: u64) -> u64 {
    Rng::new(rng.state() ^ tick).bits()
}
