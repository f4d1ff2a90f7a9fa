//! A simulation with its player, and what becomes of all that its ticks ask for.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use hotshot_api::{Input, Request, SoundId, Voice};
use hotshot_world::{
    Audible, Block, Catalog, Code, Event, Files, Lineage, Loader, Problem, Refusal,
};
use hotshot_world::{Mode, ReplayWriter, Run, Setup, Simulation, State, Swapped};

use crate::outbox::{Before, Lasting, Outbox};
use crate::store::{Entry, Store, slot_file};
use crate::{PROGRESS_FILE, Player, Profile, Storage};

/// The least time between two writes of progress, which a game may change in every tick.
const PROGRESS_PERIOD: Duration = Duration::from_millis(250);
const RETRY_PERIOD: Duration = Duration::from_secs(3);

/// A game being played.
pub struct Session<C> {
    /// Its code, its data and its worlds.
    pub simulation: Simulation<C>,
    /// All that goes into a tick.
    pub player: Player,
    outbox: Outbox,
    store: Store,
    /// The record of edits, as the store has it.
    edits: Lineage,
    /// Where the replay goes.
    replay: Option<Box<dyn Write>>,
    music: SoundId,
    /// Whether the last tick asked for a voice, and whether this one has.
    has_voices: [bool; 2],
    /// When progress may next be written, and a failed write be tried again.
    due: [Duration; 2],
    news: VecDeque<News>,
    /// A slider fails to save at every step, which is said once.
    said: Vec<String>,
}

/// What a session has to tell whoever drives it.
pub enum News {
    /// What the session does not deal with itself.
    Happened(Event),
    /// Something to hear.
    Sound(Audible),
    /// A setting has changed.
    Settings,
    /// Gameplay has quit.
    Quit,
    /// Something for the terminal alone.
    Remark(String),
    /// Something for the player to see.
    Warning(String),
    /// The replay cannot be written, and has ended.
    RecordingFailed(io::Error),
}

impl<C: Code> Session<C> {
    /// Reads what is stored, and waits for code. Only bad key bindings stop it.
    pub fn open(
        files: Arc<dyn Files>,
        storage: Arc<dyn Storage>,
        block: Block,
        setup: Setup,
    ) -> Result<Self, Problem> {
        let (store, stored) = Store::open(storage);
        let mut player = Player::load(&*files, Profile::new(stored.options, stored.scores))?;
        let bad_defaults = player.profile.reload_defaults(&*files).err();
        let catalog = Catalog::after(files, stored.edits.clone());
        Ok(Self {
            simulation: Simulation::new(
                catalog,
                block,
                &Setup { progress: stored.progress, ..setup },
            ),
            player,
            outbox: Outbox::default(),
            store,
            edits: stored.edits,
            replay: None,
            music: SoundId::default(),
            has_voices: [false; 2],
            due: Default::default(),
            news: bad_defaults.map(|it| News::Warning(it.to_string())).into_iter().collect(),
            said: Vec::new(),
        })
    }

    /// Runs a tick. False if no other should follow at once. Take the news after each.
    pub fn tick(&mut self) -> Result<bool, String> {
        let goes_on = self.simulation.tick(self.player.gather());
        if self.simulation.run.fault().is_none() {
            self.player.controls.end_tick();
            self.player.controls.typing.is_wanted = matches!(self.simulation.mode(), Mode::Live)
                && self.simulation.engine.block().0.wants_text();
            self.serve_all();
            if self.has_voices != [false; 2] {
                self.has_voices = [self.has_voices[1], false];
                self.news.push_back(News::Sound(Audible::Ticked));
            }
        }
        goes_on
    }

    /// Runs code ahead of its real build.
    pub fn preview(&mut self, code: C) -> Result<(), Refusal> {
        self.give_up_preview(&code);
        self.simulation.preview(code)
    }

    /// Lets a real build take over, which is that of the running preview or of a later save.
    pub fn swap(&mut self, code: C, is_previewed: bool) -> Result<Swapped, Refusal> {
        if is_previewed && !self.is_trying_other_types(&code) {
            return self.simulation.confirm(code, self.player.gather());
        }
        self.give_up_preview(&code);
        self.simulation.swap(code, self.player.gather())
    }

    /// No build will vouch for a preview that a later save has overtaken. If it has asked for
    /// anything that lasts, or has brought types that the `next` code does not share, it is taken back.
    /// Otherwise play goes on, as after any quick second save.
    fn give_up_preview(&mut self, next: &C) {
        self.simulation.note_progress();
        self.serve_all();
        let is_in_the_way = !self.outbox.is_empty() || self.is_trying_other_types(next);
        if is_in_the_way && self.simulation.withdraw_preview() {
            self.serve_all();
            self.news.push_back(News::Warning("the last preview is taken back".to_owned()));
        }
    }

    /// What a preview's migration has dropped must not be missing from the next one.
    fn is_trying_other_types(&self, next: &C) -> bool {
        self.simulation.is_trying_types()
            && !Arc::ptr_eq(next.schema(), self.simulation.engine.catalog().schema())
    }

    /// Writes a replay from now on. The writer must have begun at the present.
    pub fn record(&mut self, writer: ReplayWriter, out: Box<dyn Write>) {
        (self.simulation.writer, self.replay) = (Some(writer), Some(out));
    }

    /// Changes a setting, or adds one.
    pub fn set(&mut self, name: &str, value: f32) {
        match self.player.profile.set(name, value) {
            Ok(true) => {
                self.keep(Entry::Options(self.player.profile.options.clone()));
                self.news.push_back(News::Settings);
            }
            Ok(false) => {}
            Err(why) => self.warn_once(why),
        }
    }

    /// Stores what is due by `now`, which counts from any fixed moment. Returns when to call again,
    /// if nothing else happens before. Take the news after this.
    pub fn keep_up(&mut self, now: Duration) -> Option<Duration> {
        let [note, retry] = &mut self.due;
        if now >= *note && self.simulation.note_progress() {
            *note = now + PROGRESS_PERIOD;
        }
        if now >= *retry && self.store.is_behind() {
            *retry = now + RETRY_PERIOD;
            self.store.keep(None);
        }
        self.serve_all();
        let outcome = self.store.is_behind().then_some(now + PROGRESS_PERIOD);
        Some(self.due[0]).filter(|note| *note > now).or(outcome)
    }

    /// Waits until all that has been let out is written, or has failed.
    pub fn wait(&self) {
        self.store.wait();
    }

    /// Stores all that is left, but for what a preview has done. Take the news after this.
    pub fn finish(&mut self) {
        self.simulation.withdraw_preview();
        self.simulation.note_progress();
        if let Some(writer) = &mut self.simulation.writer {
            writer.finish(self.simulation.games.present());
        }
        self.serve_all();
        self.simulation.writer = None;
        self.store.keep(None);
        self.store.wait();
    }

    /// Where the persistent resources are stored.
    pub fn progress_file(&self) -> String {
        self.store.place(PROGRESS_FILE)
    }

    /// The oldest thing that has not been told yet.
    pub fn next_news(&mut self) -> Option<News> {
        self.serve_all();
        self.news.pop_front()
    }

    fn serve_all(&mut self) {
        self.player.controls.typing.is_paused = !matches!(self.simulation.run, Run::Playing);
        if let Some(bindings) = self.player.controls.take_changed_overrides() {
            self.player.profile.options.bindings.clone_from(bindings);
            self.keep(Entry::Options(self.player.profile.options.clone()));
        }
        self.news.extend(self.player.controls.take_message().map(News::Warning));
        // The record of edits is no tick's doing, but a preview's edits may be taken back.
        let edits = self.simulation.engine.catalog().lineage();
        let is_new = edits.edition() != self.edits.edition()
            || !Arc::ptr_eq(edits.schema(), self.edits.schema());
        if is_new && !self.simulation.is_previewing() {
            self.edits = edits.clone();
            self.store.keep(Some(Entry::Edits(edits.clone())));
        }
        self.release();
        while let Some(event) = self.simulation.next_event() {
            self.serve(event);
            self.release();
        }
        self.drain_replay();
        while let Some(miss) = self.simulation.engine.next_miss() {
            let files = &**self.simulation.engine.catalog().files();
            self.news.extend(miss.warning(files, self.player.gather()).map(News::Warning));
        }
        while let Some(message) = self.store.next_message() {
            self.warn_once(message);
        }
    }

    fn serve(&mut self, event: Event) {
        match event {
            Event::Request(request) => self.grant(request),
            Event::Save(slot, world) => {
                match slot_file(slot.as_str()).and_then(|it| Ok((it, world?))) {
                    Ok((file, world)) => self.keep(Entry::Slot(file, world)),
                    Err(why) => self.news.push_back(News::Warning(why)),
                }
            }
            Event::Earned(progress) => self.keep(Entry::Progress(progress)),
            Event::OnTrial => {
                self.outbox
                    .shut(Before { profile: self.player.profile.clone(), music: self.music });
            }
            Event::Confirmed => self.outbox.open(),
            Event::TakenBack => {
                let Some(Before { profile, music }) = self.outbox.take_back() else { return };
                self.player.go_back_to(profile);
                self.news.push_back(News::Settings);
                self.grant(Request::Music(music));
            }
            Event::Trouble(why) => self.warn_once(why),
            // A tick that asks for a misspelt scene mostly asks again.
            Event::SceneRefused(why)
                if !self.simulation.engine.misses.is_news("scene", &why.to_string()) => {}
            event => self.news.push_back(News::Happened(event)),
        }
    }

    fn grant(&mut self, request: Request) {
        let (controls, profile) = (&mut self.player.controls, &mut self.player.profile);
        match request {
            Request::Quit => self.outbox.put(Lasting::Quit),
            Request::Score(score) if score.points > 0 => {
                profile.scores.add(score);
                self.keep(Entry::Scores(self.player.profile.scores.clone()));
            }
            Request::Set(setting, value) => self.set(setting.as_str(), value),
            Request::Rebind(action) => controls.rebind(Input::ANYONE, action),
            Request::RebindPlayer(player, action) => controls.rebind(player, action),
            Request::ResetBindings => controls.reset_bindings(),
            Request::Load(slot) => match self.load(slot.as_str()) {
                Ok(changes) => self.news.extend(changes.into_iter().map(News::Remark)),
                Err(why) => self.news.push_back(News::Warning(why)),
            },
            _ => {
                if let Request::Sound { sound, .. }
                | Request::Music(sound)
                | Request::Voice(Voice { sound, .. }) = request
                {
                    self.simulation.engine.misses.check("sound", sound.0);
                }
                match request {
                    Request::Music(music) => self.music = music,
                    Request::Voice(_) => self.has_voices[1] = true,
                    _ => {}
                }
                self.news.push_back(News::Sound(Audible::Request(request)));
            }
        }
    }

    fn load(&mut self, slot: &str) -> Result<Vec<String>, String> {
        let file = slot_file(slot)?;
        let bad = |cause: &dyn std::fmt::Display| format!("{}: {cause}", self.store.place(&file));
        let save = match self.outbox.slot(&file) {
            Some(waiting) => Some(waiting.to_save()),
            None => self.store.slot(&file).map_err(|error| bad(&error))?,
        };
        let save = save.ok_or_else(|| format!("nothing is saved in the slot `{slot}`"))?;
        let save = State::from_save(&save).map_err(|cause| bad(&cause))?;
        let loaded = self.simulation.load(&save, slot, Loader::Player);
        loaded.map_err(|refusal| format!("cannot load the slot `{slot}`: {refusal}"))
    }

    fn keep(&mut self, entry: Entry) {
        self.outbox.put(Lasting::Store(entry));
    }

    fn release(&mut self) {
        while let Some(lasting) = self.outbox.release() {
            match lasting {
                Lasting::Store(entry) => self.store.keep(Some(entry)),
                Lasting::Quit => self.news.push_back(News::Quit),
            }
        }
    }

    /// Each tick goes out at once, so that a game that is killed loses none.
    fn drain_replay(&mut self) {
        if let (Some(writer), Some(out)) = (&mut self.simulation.writer, &mut self.replay)
            && self.outbox.is_open()
            && let Err(error) = writer.drain_into(out)
        {
            (self.simulation.writer, self.replay) = (None, None);
            self.news.push_back(News::RecordingFailed(error));
        }
    }

    fn warn_once(&mut self, message: String) {
        if !self.said.contains(&message) {
            self.said.push(message.clone());
            self.news.push_back(News::Warning(message));
        }
    }
}
