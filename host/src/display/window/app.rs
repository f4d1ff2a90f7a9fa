//! The event loop.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use glam::{Vec2, uvec2, vec2};
use hotshot_play::input::Control;
use hotshot_render::{Art, Governor, View, window_size};
use winit::application::ApplicationHandler;
use winit::event::{Ime, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, DeviceEvents};
use winit::window::WindowId;

use super::complaint::{panic_message, without_panics};
use super::cursor::Cursor;
use super::event::Event;
use super::handle::{Command, Handle};
use super::keyboard::Keyboard;
use super::pacing::{FrameCounter, alarm, next_due};
use super::surface::{Surface, connect};

/// As much as a main thread has: under `--in-process`, gameplay runs on it.
const GAME_STACK_BYTES: usize = 8 << 20;

/// How often a minimised window looks whether it is back: no event reliably says so.
const SHRUNK_POLL: Duration = Duration::from_millis(100);

/// How far a touchpad scrolls for one notch of a wheel, in logical pixels.
const NOTCH: f64 = 40.0;

type Game = Box<dyn FnOnce(Handle) -> anyhow::Result<()> + Send>;

/// Opens a window for a view of this size, runs `game` on a new thread, and returns what it returns. `events` is called
/// on the window's thread, and must not block. Call this once, on the main thread.
pub fn run(
    art: Art,
    view: Vec2,
    events: impl Fn(Event) + Send + 'static,
    game: impl FnOnce(Handle) -> anyhow::Result<()> + Send + 'static,
) -> anyhow::Result<()> {
    let event_loop = connect()?;
    // Raw mouse motion would wake a paused game whenever the mouse moves.
    event_loop.listen_device_events(DeviceEvents::Never);
    let counter = Arc::new(Mutex::new(FrameCounter::new(Instant::now())));
    let (commands, inbox) = mpsc::channel();
    let handle = Handle { commands, wake: event_loop.create_proxy(), counter };
    let mut app = App {
        events: Box::new(events),
        inbox: Some(inbox),
        handle: handle.clone(),
        alarm: alarm(move || handle.send(Command::Due)),
        is_alarm_set: false,
        unstarted: Some((art, view, Box::new(game))),
        game: None,
        surface: None,
        failure: None,
        shown: Box::default(),
        spare: Some(Box::default()),
        undrawn: false,
        due: Instant::now(),
        occluded: false,
        hidden: false,
        keyboard: Keyboard::default(),
        cursor: Cursor::default(),
        governor: Governor::default(),
    };
    let ended = without_panics(|| Ok(event_loop.run_app(&mut app)?));
    let ended = ended.map_err(|cause| anyhow!("lost the window: {cause}"));
    // Only a panic leaves a surface, and GL may crash if it lets go now that the display is closed.
    std::mem::forget(app.surface.take());
    app.end_game()?;
    app.failure.map_or(ended, Err)
}

struct App {
    events: Box<dyn Fn(Event)>,
    /// `None` once the window has closed.
    inbox: Option<Receiver<Command>>,
    handle: Handle,
    alarm: Sender<Instant>,
    is_alarm_set: bool,
    unstarted: Option<(Art, Vec2, Game)>,
    game: Option<JoinHandle<anyhow::Result<()>>>,
    surface: Option<Surface>,
    failure: Option<anyhow::Error>,
    /// The view on screen, kept for when the window is uncovered or resized.
    shown: Box<View>,
    /// The other view, unless the game has it.
    spare: Option<Box<View>>,
    /// Whether `shown` has yet to reach the screen.
    undrawn: bool,
    /// When to ask for a frame, or when the last one was asked for.
    due: Instant,
    occluded: bool,
    /// What the game was last told: whether the window is occluded or shrunk.
    hidden: bool,
    keyboard: Keyboard,
    /// Where the mouse last was, in pixels from the top left.
    cursor: Cursor,
    governor: Governor,
}

/// Ends the event loop when the game's thread ends, by a panic too.
struct ExitOnDrop(Handle);

impl Drop for ExitOnDrop {
    fn drop(&mut self) {
        self.0.send(Command::Exit);
    }
}

impl App {
    fn start(&mut self, event_loop: &ActiveEventLoop) -> anyhow::Result<()> {
        let Some((art, view, game)) = self.unstarted.take() else { return Ok(()) };
        self.surface = Some(Surface::open(event_loop, &art, view)?);
        self.keyboard.read_layout(&self.events);
        let exit = ExitOnDrop(self.handle.clone());
        let thread = thread::Builder::new().name("game".into()).stack_size(GAME_STACK_BYTES);
        self.game = Some(thread.spawn(move || game(exit.0.clone()))?);
        Ok(())
    }

    fn redraw(&mut self) -> anyhow::Result<()> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        if surface.size.min_element() == 0 {
            return Ok(());
        }
        let cost = surface.present(&self.shown)?;
        let now = Instant::now();
        let mut counter = self.handle.counter.lock().unwrap_or_else(PoisonError::into_inner);
        counter.count(now, cost.drawing, cost.draw_calls);
        drop(counter);
        if std::mem::take(&mut self.undrawn) {
            // Wayland says which monitor a window is on only once it shows, and with no event.
            surface.find_monitor();
            self.due = next_due(self.due, now, surface.period);
            if let Some(quality) = self.governor.observe(cost.load) {
                surface.renderer.set_quality(quality);
                (self.events)(Event::Quality(quality));
            }
        }
        Ok(())
    }

    fn obey(&mut self, event_loop: &ActiveEventLoop, command: Command) {
        let Some(surface) = &mut self.surface else { return };
        match command {
            Command::Show(view) => {
                let has_new_units = view.size() != self.shown.size();
                self.spare = Some(std::mem::replace(&mut self.shown, view));
                self.undrawn = true;
                surface.window.request_redraw();
                if has_new_units {
                    self.tell_pointer(false);
                }
            }
            Command::OpenPanels(true) => match surface.open_panels() {
                Ok(input) => (self.events)(Event::Panels(input)),
                Err(error) => log::error!("cannot open the inspector: {error}"),
            },
            Command::OpenPanels(false) => {
                surface.panels.iter_mut().for_each(|panels| panels.close(&surface.window));
            }
            Command::ShowPanels(frame) => {
                if let Some(panels) = &mut surface.panels {
                    panels.set_frame(&surface.window, frame);
                }
            }
            Command::SetArt(art, reply) => {
                reply.send(surface.renderer.set_art(&art)).ok();
                surface.window.request_redraw();
            }
            Command::Capture(view, reply) => {
                let has_area = surface.size.min_element() > 0;
                let size = if has_area { surface.size } else { window_size(view.size()) };
                reply.send(surface.renderer.capture(&view, size)).ok();
            }
            Command::Fit(view) => surface.fit(view),
            Command::SetTitle(title) => surface.window.set_title(&title),
            Command::SetFullscreen(fullscreen) => surface.set_fullscreen(fullscreen),
            Command::TakeText(is_wanted) => surface.take_text(is_wanted),
            Command::KeepAwake(is_playing) => surface.awake.keep(&surface.window, is_playing),
            Command::Due => self.is_alarm_set = false,
            Command::Exit => event_loop.exit(),
        }
    }

    /// Asks the game for a frame if one is due, or sets the alarm for it.
    fn ask_for_frame(&mut self) {
        let Some(surface) = &self.surface else { return };
        // A hidden window on Wayland gets no redraw, so there it is `undrawn` that stops the asking.
        if self.undrawn || self.occluded || self.spare.is_none() || self.is_alarm_set {
            return;
        }
        let now = Instant::now();
        if now >= self.due {
            let shrunk = surface.is_shrunk();
            if std::mem::replace(&mut self.hidden, shrunk) != shrunk {
                (self.events)(Event::Hidden(shrunk));
            }
            if shrunk {
                self.due = now + SHRUNK_POLL;
            }
        }
        if now < self.due {
            self.is_alarm_set = self.alarm.send(self.due).is_ok();
        } else if let Some(mut view) = self.spare.take() {
            let field = self.surface.as_ref().and_then(|surface| surface.field(&self.shown));
            view.margin = field.map_or(Vec2::ZERO, |field| field.margin());
            (self.events)(Event::WantFrame(view));
        }
    }

    /// Waits until the game has written its files.
    fn end_game(&mut self) -> anyhow::Result<()> {
        // It may be waiting for an answer that will never come.
        self.inbox = None;
        let Some(game) = self.game.take() else { return Ok(()) };
        if !game.is_finished() {
            (self.events)(Event::Close);
        }
        game.join().map_err(|panic| anyhow!("the host panicked: {}", panic_message(&*panic)))?
    }

    fn tell_pointer(&self, moved: bool) {
        let field = self.surface.as_ref().and_then(|surface| surface.field(&self.shown));
        if let Some((field, cursor)) = field.zip(self.cursor.place) {
            (self.events)(Event::Pointer { place: field.to_field(cursor), moved });
        }
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self.start(event_loop);
        self.stop_on_error(event_loop, outcome);
        self.ask_for_frame();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(surface), tell) = (&mut self.surface, &self.events) else { return };
        if let Some(panels) = &mut surface.panels
            && panels.notice(&surface.window, &event)
        {
            tell(Event::Panels(panels.take_input(&surface.window)));
        }
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                self.keyboard.pass_on(&event, is_synthetic, tell);
            }
            WindowEvent::ModifiersChanged(held) => self.keyboard.modifiers = held.state(),
            WindowEvent::Ime(Ime::Commit(text)) => tell(Event::Text(text)),
            WindowEvent::Ime(Ime::Preedit(text, _)) => tell(Event::Composing(text)),
            WindowEvent::Ime(Ime::Disabled) => tell(Event::Composing(String::new())),
            WindowEvent::MouseWheel { delta, .. } => tell(Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches / surface.events_per_notch,
                MouseScrollDelta::PixelDelta(by) => {
                    (by.y / surface.window.scale_factor() / NOTCH) as f32
                }
            })),
            WindowEvent::MouseInput { button, state, .. } => {
                if let Ok(Control::Mouse(button)) = format!("Mouse{button:?}").parse() {
                    tell(Event::Button { button, down: state.is_pressed() });
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let corner = surface.window.inner_position().unwrap_or_default().cast();
                let place = vec2(position.x as f32, position.y as f32);
                let moved = self.cursor.report(place, vec2(corner.x, corner.y));
                self.tell_pointer(moved);
            }
            WindowEvent::CursorLeft { .. } => self.cursor.lose(),
            WindowEvent::Focused(focused) => {
                // The player may have been away to change it.
                if focused {
                    self.keyboard.read_layout(tell);
                }
                tell(Event::Focus(focused));
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => tell(Event::Close),
            WindowEvent::Resized(size) => {
                // Wayland does not say where a window is, and this may have moved it.
                if surface.window.inner_position().is_err() {
                    self.cursor.lose();
                }
                surface.resize(uvec2(size.width, size.height));
                surface.new_fullscreen().into_iter().map(Event::Fullscreen).for_each(tell);
                surface.window.request_redraw();
            }
            WindowEvent::Occluded(occluded) => {
                (self.occluded, self.hidden) = (occluded, occluded);
                tell(Event::Hidden(occluded));
            }
            WindowEvent::RedrawRequested => {
                let outcome = self.redraw();
                self.stop_on_error(event_loop, outcome);
            }
            _ => {}
        }
        self.ask_for_frame();
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        if let Some(command) = self.inbox.as_ref().and_then(|inbox| inbox.try_recv().ok()) {
            self.obey(event_loop, command);
        }
        self.ask_for_frame();
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        // GL must let go of the window while the connection to the display is still open.
        self.surface = None;
        // After Cmd+Q, macOS ends the process as soon as this returns.
        match self.end_game() {
            Err(error) if event_loop.exiting() => self.failure = Some(error),
            Err(error) => log::error!("{error:#}"),
            Ok(()) => {}
        }
    }
}
