//! The inspector. It knows the world by its schema alone, and changes it only through the control
//! protocol's commands, so a script can do whatever it can.
//!
//! It runs on the game's thread. The window sends it input and paints what it sends back.

mod curves;
mod fields;
mod plot;
mod pools;
mod stage;
mod style;
mod transport;
mod values;
mod why;

use std::time::Instant;

use egui::{
    CentralPanel, Context, Event, Frame, Order, Pos2, RawInput, Rect, ScrollArea, SidePanel,
    TopBottomPanel,
};
use hotshot_api::{Entity, PrefabId};
use hotshot_render::View;
use hotshot_world::{State, Timeline, Tweak};

use crate::display::window::PanelFrame;
use crate::tools::control::Command;
use crate::tools::graphs::Graph;
use crate::tools::why::{Inquiry, Tripwire};
use plot::Plot;
use transport::Transport;

/// What the inspector is shown of the game.
pub struct Sight<'a> {
    /// What is on screen beside it.
    pub view: &'a View,
    /// The world that is being looked at.
    pub shown: &'a State,
    /// The present, which has today's tuning.
    pub present: &'a State,
    pub tweaks: &'a [Tweak],
    pub timeline: &'a Timeline,
    pub in_past: bool,
    /// The loop's first and last tick.
    pub stretch: Option<(u64, u64)>,
    pub speed: f32,
    pub is_playing: bool,
    pub shows_trails: bool,
    pub inquiry: &'a Inquiry,
    pub tripwire: Option<&'a Tripwire>,
    pub graphs: &'a [Graph],
    /// What the last frame spent on `update`, the history, `draw` and GL.
    pub millis: [f32; 4],
}

/// What the user asked for in one frame, or what was wrong with it.
pub type Wishes = Vec<Result<Command, String>>;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Pools,
    Entity,
    Resources,
    Tuning,
}

/// What the user has chosen to look at.
#[derive(Default)]
struct Choices {
    tab: Tab,
    entity: Option<Entity>,
    /// What a click in the game spawns.
    prefab: Option<PrefabId>,
    search: String,
    shows_hitboxes: bool,
}

pub struct Inspector {
    context: Context,
    /// What has come since the last frame, while it is open.
    input: Option<RawInput>,
    born: Instant,
    choices: Choices,
    transport: Transport,
    plot: Plot,
    why: why::Panel,
    /// What the panels have left to the game.
    room: Rect,
    pointer: Option<Pos2>,
}

impl Inspector {
    /// A closed inspector.
    pub fn new() -> Self {
        let context = Context::default();
        style::install(&context);
        Self {
            context,
            input: None,
            born: Instant::now(),
            choices: Choices::default(),
            transport: Transport::default(),
            plot: Plot::default(),
            why: why::Panel::default(),
            room: Rect::NOTHING,
            pointer: None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.input.is_some()
    }

    /// Returns whether it is open now.
    pub fn toggle(&mut self) -> bool {
        self.input = self.input.take().xor(Some(RawInput::default()));
        self.is_open()
    }

    pub fn feed(&mut self, input: &RawInput) {
        if let Some(gathered) = &mut self.input {
            gathered.append(input.clone());
        }
        for event in &input.events {
            if let Event::PointerMoved(place) = event {
                self.pointer = Some(*place);
            }
        }
    }

    /// Whether the pointer is on one of its panels, or is being used to spawn.
    pub fn has_pointer(&self) -> bool {
        let is_on_menu =
            |place| self.context.layer_id_at(place).is_some_and(|it| it.order == Order::Foreground);
        self.choices.prefab.is_some()
            || self.pointer.is_none_or(|place| !self.room.contains(place) || is_on_menu(place))
    }

    /// Whether keys are meant for it, and not for the game.
    pub fn has_keyboard(&self) -> bool {
        self.context.wants_keyboard_input()
    }

    /// Whether it would look different in the next frame, even with no input.
    pub fn is_moving(&self) -> bool {
        self.context.has_requested_repaint()
            || self.input.as_ref().is_some_and(|input| !input.events.is_empty())
    }

    /// One frame. `None` until the window has said how large it is.
    pub fn run(&mut self, sight: &Sight) -> Option<(Box<PanelFrame>, Wishes)> {
        let gathered = self.input.as_mut().filter(|input| input.screen_rect.is_some())?;
        // A slider misses a press that is released in the same frame, as a tap on a trackpad can be.
        let is_press = |event: &Event| matches!(event, Event::PointerButton { pressed: true, .. });
        let count = gathered.events.iter().position(is_press).map_or(usize::MAX, |press| press + 1);
        let events = gathered.events.drain(..count.min(gathered.events.len())).collect();
        let mut input = RawInput { events, ..gathered.clone() };
        input.time = Some(self.born.elapsed().as_secs_f64());
        if sight.is_playing {
            self.plot.add(sight.millis);
        }

        let mut wishes = Wishes::new();
        let output =
            self.context.clone().run(input, |it| self.room = self.show(it, sight, &mut wishes));
        let frame = PanelFrame {
            primitives: self.context.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            room: self.room,
            // The one texture is the font's, which is replaced but never freed.
            new_textures: output.textures_delta.set,
            platform: output.platform_output,
        };
        Some((Box::new(frame), wishes))
    }

    /// Returns the room that is left for the game.
    fn show(&mut self, context: &Context, sight: &Sight, wishes: &mut Wishes) -> Rect {
        let choices = &mut self.choices;
        let side = SidePanel::right("side").default_width(280.0).width_range(280.0..=560.0);
        side.show(context, |ui| {
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                ui.selectable_value(&mut choices.tab, Tab::Pools, "Pools");
                ui.selectable_value(&mut choices.tab, Tab::Entity, "Entity");
                ui.selectable_value(&mut choices.tab, Tab::Resources, "Resources");
                ui.selectable_value(&mut choices.tab, Tab::Tuning, "Tuning");
            });
            ui.separator();
            if let Some(subject) =
                sight.inquiry.subject.as_ref().filter(|_| sight.inquiry.number != self.why.closed)
            {
                let panel = TopBottomPanel::bottom("why").resizable(true).default_height(260.0);
                panel
                    .frame(Frame::NONE)
                    .show_inside(ui, |ui| self.why.show(ui, sight, subject, wishes));
            }
            values::toolbar(ui, sight, choices, wishes);
            let area = ScrollArea::vertical().id_salt(choices.tab as u8).auto_shrink(false);
            area.show(ui, |ui| match choices.tab {
                Tab::Pools => pools::show(ui, sight.shown, choices),
                Tab::Entity => values::entity(ui, sight.shown, choices, wishes),
                Tab::Resources => values::resources(ui, sight.shown, choices, wishes),
                Tab::Tuning => values::tuning(ui, sight, &choices.search, wishes),
            });
        });
        TopBottomPanel::bottom("time").exact_height(210.0).show(context, |ui| {
            ui.add_space(4.0);
            self.transport.show(ui, sight, &mut choices.shows_hitboxes, wishes);
            if sight.graphs.is_empty() {
                ui.separator();
                self.plot.show(ui);
            }
        });
        let middle = CentralPanel::default().frame(Frame::NONE);
        middle.show(context, |ui| stage::show(ui, sight, choices, wishes)).inner
    }
}
