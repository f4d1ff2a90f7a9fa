//! The game that a page plays: its start, its frames and its end.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, uvec2};
use hotshot_api::Request;
use hotshot_play::{Clock, News, Session};
use hotshot_render::Art;
use hotshot_sound::Audio;
use hotshot_world::{Audible, Block, Event, GameFile, Run, Setup, Table};
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use crate::library::Library;
use crate::page::{self, Page, now};
use crate::screen::Screen;
use crate::storage::LocalStorage;
use crate::transfers::{Report, Watched};

/// The files that have been downloaded.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Arc<Table>);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn put(&self, file: &str, contents: Vec<u8>) {
        self.0.put(file, contents);
    }

    pub fn remove(&self, file: &str) {
        self.0.remove(file.as_ref());
    }
}

#[wasm_bindgen]
pub struct Game {
    pub(crate) page: Page,
    pub(crate) files: Arc<Table>,
    pub(crate) identity: GameFile,
    pub(crate) session: Session<Library>,
    pub(crate) screen: Screen,
    pub(crate) audio: Audio,
    pub(crate) clock: Clock,
    pub(crate) report: Report,
    /// The replay that has taken the game's place, until the player does something.
    pub(crate) watched: Option<Watched>,
    /// Those whose last good version is in use.
    pub(crate) bad_files: Vec<PathBuf>,
    /// Whether the last tick did, and not a frame.
    pub(crate) tick_has_faulted: bool,
    /// The fault that the page is showing.
    shown_fault: String,
    /// Empty until the browser takes sound.
    samples: Vec<[f32; 2]>,
}

#[wasm_bindgen]
impl Game {
    /// A game that waits for its code. `name` is that of the player's files.
    #[wasm_bindgen(constructor)]
    pub fn new(
        page: Page,
        files: &Files,
        name: String,
        scene: Option<String>,
        seed: u64,
        is_live: bool,
    ) -> Result<Self, String> {
        page::report_to(&page);
        let files = files.0.clone();
        let identity = GameFile::read(&*files).map_err(|it| it.to_string())?;
        let scene = scene.unwrap_or_else(|| identity.opening_scene(&*files));
        let (mut screen, (art, problems)) = (Screen::default(), Art::load(&*files));
        screen.art = art;
        problems.iter().for_each(|it| page.trouble(&it.file.to_string_lossy(), &it.to_string()));

        let (setup, block) =
            (Setup { scene, seed, stopwatch: now, ..Setup::default() }, Block::new(None));
        let (block, storage) = (block.map_err(|it| it.to_string())?, Arc::new(LocalStorage(name)));
        let mut session =
            Session::open(files.clone(), storage, block, setup).map_err(|it| it.to_string())?;
        session.player.can_quit = false;
        if !is_live {
            session.player.controls.ship();
        }
        // No page may open in full screen.
        if session.player.profile.switch("fullscreen") {
            session.set("fullscreen", 0.0);
        }
        let mut game = Self {
            page,
            files,
            identity,
            session,
            screen,
            audio: Audio::default(),
            clock: Clock::default(),
            report: Report::default(),
            watched: None,
            bad_files: problems.into_iter().map(|it| it.file).collect(),
            tick_has_faulted: false,
            shown_fault: String::new(),
            samples: Vec::new(),
        };
        game.apply_settings();
        Ok(game)
    }

    /// Takes a context that is new or has come back, or word that it is lost.
    pub fn attach(&mut self, context: Option<WebGl2RenderingContext>) -> Result<(), String> {
        self.screen.renderer = None;
        context.map_or(Ok(()), |context| self.screen.attach(context))?;
        // A shader that the desktop takes may be none for WebGL.
        for problem in self.screen.renderer.iter().flat_map(|renderer| &renderer.left_out) {
            self.page.trouble(&problem.file.to_string_lossy(), &problem.to_string());
        }
        Ok(())
    }

    /// Runs the ticks that are due, and draws on a canvas of this many pixels.
    pub fn frame(&mut self, millis: f64, width: u32, height: u32) {
        let now = Duration::from_secs_f64(millis / 1e3);
        self.audio.set_paused(!self.is_playing());
        if !self.is_playing() {
            self.clock.stop();
        } else if self.clock.next_tick().is_none() {
            self.session.player.controls.forget_taps();
        }
        for _ in 0..if self.is_playing() { self.clock.take_due(now) } else { 0 } {
            if !self.tick() {
                break;
            }
        }
        self.session.keep_up(now);
        self.keep_report_short();

        self.screen.size = uvec2(width, height);
        let margin =
            self.screen.view.letterbox(self.screen.size).map_or(Vec2::ZERO, |it| it.margin());
        let (Session { simulation, player, .. }, view) = (&mut self.session, &mut self.screen.view);
        simulation.set_margin(margin);
        simulation.draw(player.gather(), self.clock.blend(now), &mut view.game);
        let size = simulation.engine.view_of(simulation.games.shown());
        (view.game.list.view, view.is_pixel_art) = (size, self.identity.pixel_art);
        view.fills_window = self.identity.fill_window;
        player.sight = view.game.list.world_camera().map(|camera| (camera, size));
        self.screen.draw(now).inspect(|quality| player.affordable_quality = *quality);
        self.tell_news();
    }

    /// Stops time until the next frame, and stores all that is new: the page may not come back.
    pub fn rest(&mut self) {
        // No frame will come to tell gameplay, which may want to pause and to keep its place.
        self.focus(false);
        if self.is_playing() {
            self.tick();
        }
        self.clock.stop();
        self.session.simulation.note_progress();
        self.tell_news();
    }

    /// Mixes the next sound, with each channel in its own array.
    pub fn mix(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.samples.resize(left.len(), [0.0; 2]);
        self.audio.render(&mut self.samples);
        for ((left, right), frame) in left.iter_mut().zip(right).zip(&self.samples) {
            [*left, *right] = *frame;
        }
    }

    /// As JSON.
    pub fn stats(&self) -> String {
        let simulation = &self.session.simulation;
        let (world, timings) = (simulation.games.shown(), &simulation.timings);
        let stats = json!({
            "tick": world.tick(),
            "scene": world.blueprint().scene,
            "hash": format!("{:016x}", world.hash()),
            "generation": simulation.engine.generation(),
            "memory": core::arch::wasm32::memory_size(0) as u64 * (64 << 10),
            "paused": !self.is_playing(),
            "fault": simulation.run.fault().map(|(fault, _)| fault),
            "quality": self.session.player.affordable_quality,
            "timings": { "tick_millis": timings.tick.millis, "draw_millis": timings.draw.millis },
        });
        stats.to_string()
    }
}

impl Game {
    fn is_playing(&self) -> bool {
        let simulation = &self.session.simulation;
        matches!(simulation.run, Run::Playing) && simulation.engine.code().is_some()
    }

    /// False if no other should follow at once.
    pub(crate) fn tick(&mut self) -> bool {
        let goes_on = self.session.tick().unwrap_or_else(|error| {
            self.session.simulation.run.pause();
            self.page.say(&error);
            false
        });
        self.tell_news();
        self.tick_has_faulted = self.session.simulation.run.fault().is_some();
        goes_on && !self.tick_has_faulted
    }

    pub(crate) fn tell_news(&mut self) {
        while let Some(news) = self.session.next_news() {
            match news {
                News::Happened(event) => self.tell(event),
                News::Sound(_) if self.watched.is_some() => {}
                // They would all come at once, at the first gesture.
                News::Sound(Audible::Request(Request::Sound { .. })) if self.samples.is_empty() => {
                }
                News::Sound(audible) => self.audio.hear(audible),
                News::Settings => self.apply_settings(),
                News::Quit => {
                    self.session.simulation.run.pause();
                    self.session.simulation.note_progress();
                    self.page.quit();
                }
                News::Warning(text) => self.page.say(&text),
                News::Remark(_) | News::RecordingFailed(_) => {}
            }
        }
        let fault = self.session.simulation.run.fault();
        let text = fault
            .map(|(fault, tick)| format!("The game has stopped on tick {tick}, with a {fault}"));
        if *text.as_deref().unwrap_or_default() != self.shown_fault {
            self.shown_fault = text.unwrap_or_default();
            self.page.trouble("fault", &self.shown_fault);
        }
    }

    fn tell(&mut self, event: Event) {
        match (event, &mut self.watched) {
            (Event::ReplayEnded { diverged, .. }, Some(watched)) => {
                *watched = Watched::Ended { diverged }
            }
            (Event::SceneRefused(refusal), _) => {
                self.page.say(&format!("cannot change the scene: {refusal}"))
            }
            _ => {}
        }
    }

    pub(crate) fn apply_settings(&mut self) {
        let profile = &self.session.player.profile;
        let [master, music, sounds] = profile.volumes();
        self.audio.set_volumes(master, music, sounds);
        self.page.fullscreen(profile.switch("fullscreen"));
    }
}
