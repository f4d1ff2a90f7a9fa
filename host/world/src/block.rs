//! The host's side of the boundary: the block of memory that a library is called on.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use hotshot_api::abi::{Ask, Drawing, Exchange, Report, Span};
use hotshot_api::glam::Vec2;
use hotshot_api::{DrawList, FIELD, Input, Quad, Request};

use crate::folder::{asset_at, spellings};
use crate::memory::{self, Memory};
use crate::schema::Type;
use crate::state::bytes::{self, Cursor};
use crate::text::Fonts;
use crate::{Answers, Catalog, Files, Frame, State, Table, levels};

const MAX_REQUESTS: usize = 4096;
const DEBUG_QUADS: usize = 8192;
/// Room for a HUD and a level of tiles, on top of what the scene's capacities call for.
const SPARE_QUADS: usize = 65_536;
const MAX_QUADS: usize = 1_000_000;
const SPARE_SCRATCH_BYTES: usize = 1 << 20;

static REQUEST: LazyLock<Type> = LazyLock::new(Type::of::<Request>);

/// A working copy of a world, with everything else that a call reads or writes.
pub struct Block {
    /// What a second process maps to share the block.
    file: Option<File>,
    memory: Memory,
    /// The host's own copy, which no library can scribble on.
    exchange: Exchange,
    /// The revision of the world that the working copy equals, if any.
    holds: Option<u64>,
    answers: Answers,
    /// Counts the times that they were forgotten.
    edition: u64,
    /// The files that gameplay had asked for when they were last forgotten.
    asked: BTreeSet<String>,
    /// Whether it had asked for a map or an animation.
    has_had_levels: bool,
    /// The view of a scene that has none of its own.
    pub(crate) game_view: Vec2,
    /// How far the window reaches beyond the view. Only a frame is told, never a tick.
    pub(crate) margin: Vec2,
    scene_views: Vec<(String, Vec2)>,
    /// The scene of the working copy.
    scene: String,
}

/// What a call can learn besides its world and its input.
#[derive(Clone)]
pub(crate) struct Surroundings {
    answers: Arc<Answers>,
    game_view: Vec2,
    margin: Vec2,
    scene_views: Vec<(String, Vec2)>,
}

impl Block {
    /// A block in this process's memory or, with a file, in memory that other processes can map.
    pub fn new(file: Option<File>) -> io::Result<Self> {
        let exchange = plan(0, 0);
        let memory = memory::take(file.as_ref(), exchange.world as usize)?;
        let mut block = Self {
            file,
            memory,
            exchange,
            holds: None,
            answers: Answers::from_files(Arc::new(Table::default()), false),
            edition: 0,
            asked: BTreeSet::new(),
            has_had_levels: false,
            game_view: FIELD,
            margin: Vec2::ZERO,
            scene_views: Vec::new(),
            scene: String::new(),
        };
        block.begin(&Input::default(), 1.0);
        Ok(block)
    }

    /// Makes the working copy equal to `state`. That is free if it already is.
    pub fn load(&mut self, state: &State) -> io::Result<()> {
        if self.holds == Some(state.revision()) {
            return Ok(());
        }
        let blueprint = state.blueprint();
        let exchange = plan(blueprint.entity_capacity(), blueprint.effect_capacity());
        let end = exchange.world as usize + state.bytes().len();
        if end > self.memory.len() {
            let head: Exchange = *bytes::one(&self.memory, 0);
            self.memory = memory::take(self.file.as_ref(), end)?;
            *bytes::one_mut(&mut self.memory, 0) = head;
            memory::prefer_huge_pages(&self.memory, exchange.world as usize..end);
        }
        self.memory[exchange.world as usize..end].copy_from_slice(state.bytes());
        (self.exchange, self.holds) = (exchange, Some(state.revision()));
        let changes = levels::changes_in(state);
        self.exchange.tile_changes = changes
            .map_or_else(Span::default, |it| Span { offset: exchange.world + it.offset, ..it });
        self.drop_caches();
        self.scene.clone_from(&blueprint.scene);
        Ok(())
    }

    /// Makes gameplay build again what it keeps on the heap.
    pub(crate) fn drop_caches(&mut self) {
        // One count for all blocks, since a test's thread may use several.
        static LAST_ERA: AtomicU64 = AtomicU64::new(0);
        self.exchange.era = LAST_ERA.fetch_add(1, Ordering::Relaxed) + 1;
    }

    /// Gets ready for a call: writes the input, and clears what the last call left.
    pub fn begin(&mut self, input: &Input, blend: f32) {
        let (view, local_reads) = (self.view_of(&self.scene), !self.unread());
        let mut exchange = Exchange { blend, view, local_reads, ..self.exchange };
        self.answers.lend(&mut exchange);
        *bytes::one_mut(&mut self.memory, 0) = exchange;
        for (drawing, margin) in [(exchange.frame, self.margin), (exchange.debug, Vec2::ZERO)] {
            let list: &mut DrawList = bytes::one_mut(&mut self.memory, drawing.list);
            list.clear();
            (list.view, list.margin) = (exchange.view, margin);
        }
        let report: &mut Report = bytes::one_mut(&mut self.memory, exchange.report);
        (report.wants_text, report.len) = (0, 0);
        self.write_input(input);
    }

    pub(crate) fn write_input(&mut self, input: &Input) {
        let place = &mut self.memory[self.exchange.input as usize..][..size_of::<Input>()];
        // SAFETY: `plan` reserved these bytes for an `Input`, and aligned them.
        unsafe { place.as_mut_ptr().cast::<Input>().write(*input) };
    }

    /// What to pass to the library.
    #[inline]
    pub fn memory(&mut self) -> &mut [u8] {
        &mut self.memory
    }

    /// The working copy of the world.
    pub fn world(&self) -> &[u8] {
        &self.memory[self.exchange.world as usize..]
    }

    /// Accepts what a call did to the working copy of `state`.
    pub fn commit(&mut self, state: &mut State) {
        state.copy_live(self.world());
        self.holds = Some(state.revision());
    }

    /// Takes the scenes' own views from their files.
    pub(crate) fn set_views(&mut self, catalog: &Catalog) {
        self.scene_views = catalog.views().collect();
    }

    /// The view that gameplay is told of in this scene.
    pub(crate) fn view_of(&self, scene: &str) -> Vec2 {
        self.scene_views.iter().find(|(name, _)| name == scene).map_or(self.game_view, |own| own.1)
    }

    /// Lets gameplay read those of a game's files that are under `assets/`.
    pub fn set_files(&mut self, files: Arc<dyn Files>) {
        self.set_answers(Answers::from_files(files, false));
    }

    pub(crate) fn set_answers(&mut self, answers: Answers) {
        self.forget_files();
        self.answers = answers;
        self.answers.lend(bytes::one_mut(&mut self.memory, 0));
    }

    pub(crate) fn surroundings(&self) -> Surroundings {
        let (answers, scene_views) = (Arc::new(self.answers.shared()), self.scene_views.clone());
        Surroundings { answers, game_view: self.game_view, margin: self.margin, scene_views }
    }

    /// Tells gameplay what another block would.
    pub(crate) fn surround(
        &mut self,
        Surroundings { answers, game_view, margin, scene_views }: Surroundings,
    ) {
        self.forget_files();
        self.answers = Answers::new(move |kind, question| answers.get(kind, question));
        (self.game_view, self.margin, self.scene_views) = (game_view, margin, scene_views);
    }

    /// Makes gameplay read them afresh.
    pub fn forget_files(&mut self) {
        self.has_had_levels = self.has_levels();
        self.answers.doubt_levels();
        self.answers.forget_fonts();
        self.forget_plain_files();
    }

    /// The same but for maps, animations and fonts, which take long to read and use no data file.
    pub(crate) fn forget_plain_files(&mut self) {
        self.asked.extend(self.answers.take_questions(Ask::File));
        self.edition += 1;
        self.drop_caches();
    }

    /// The files of the project that gameplay has ever asked for by name.
    pub fn asked_files(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.asked.iter().cloned().chain(self.answers.questions(Ask::File));
        names.flat_map(|name| spellings(&name)).filter_map(|it| asset_at(Path::new("assets"), &it))
    }

    /// Whether gameplay may have used this file of the project, or one in this folder.
    pub fn has_asked_for(&self, path: &Path) -> bool {
        self.has_levels() && levels::may_use(path)
            || self.answers.has_read_fonts() && Fonts::name_of(path).is_some()
            || self.asked_files().any(|file| file.starts_with(path))
    }

    fn has_levels(&self) -> bool {
        self.has_had_levels || self.answers.count(Ask::Map) + self.answers.count(Ask::Animation) > 0
    }

    /// What changes whenever [`asked_files`](Self::asked_files) may have, and is cheap to get.
    pub fn asked_count(&self) -> (u64, usize) {
        (self.edition, self.answers.count(Ask::File))
    }

    /// What gameplay has had to warn of since this was last called. See [`Ask::Miss`].
    pub(crate) fn take_misses(&mut self) -> Vec<String> {
        self.answers.take_questions(Ask::Miss)
    }

    /// What gameplay is told, for a call that is made in another process.
    pub fn answers(&self) -> &Answers {
        &self.answers
    }

    /// A number that changes whenever those may have.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// The schema that a library has just given.
    pub fn take_schema(&mut self) -> String {
        self.answers.take_questions(Ask::Schema).pop().unwrap_or_default()
    }

    /// What to set [`Input::unread`] to, in the input of a tick that has just run.
    pub fn unread(&self) -> u32 {
        !bytes::one::<Exchange>(&self.memory, 0).local_reads
    }

    /// Whether the library that has just given its schema wants to be told of reloads.
    pub fn has_hook(&self) -> bool {
        bytes::one::<Exchange>(&self.memory, 0).has_hook != 0
    }

    /// Forgets the working copy, after a call that did not end well.
    pub fn discard(&mut self) {
        self.holds = None;
    }

    /// Why the last call panicked, and where.
    pub fn report(&self) -> String {
        let Report { text, len, .. } = bytes::one(&self.memory, self.exchange.report);
        String::from_utf8_lossy(text.get(..*len as usize).unwrap_or(text)).into_owned()
    }

    /// What the last call asked for.
    pub fn requests(&self) -> impl Iterator<Item = Request> {
        let (Span { offset, len }, told) = (self.exchange.requests, bytes::one(&self.memory, 0));
        let Exchange { request_count, .. } = *told;
        let requests = self.memory[offset as usize..].chunks(size_of::<Request>());
        let requests = requests.take(request_count.min(len) as usize);
        requests.filter(|bytes| REQUEST.variant(bytes).is_some()).map(|bytes| {
            // SAFETY: the tag was just checked, and any bytes are valid in a request's fields.
            unsafe { bytes.as_ptr().cast::<Request>().read() }
        })
    }

    /// Whether the last call asked what was typed.
    pub fn wants_text(&self) -> bool {
        bytes::one::<Report>(&self.memory, self.exchange.report).wants_text != 0
    }

    /// Copies out what the last call drew.
    pub fn copy_frame(&self, frame: &mut Frame) {
        self.copy_drawing(self.exchange.frame, frame);
    }

    /// Copies out what the last call drew for debugging.
    pub fn copy_debug(&self, frame: &mut Frame) {
        self.copy_drawing(self.exchange.debug, frame);
    }

    fn copy_drawing(&self, drawing: Drawing, frame: &mut Frame) {
        frame.copy_from(
            bytes::one(&self.memory, drawing.list),
            bytes::array(&self.memory, drawing.quads),
        );
    }
}

/// About 6.5 MB, and more as the scene has room for more.
fn plan(entities: usize, effects: usize) -> Exchange {
    let mut cursor = Cursor::after::<Exchange>();
    let drawing = |cursor: &mut Cursor, quads: usize| Drawing {
        list: cursor.array::<DrawList>(1).offset,
        quads: cursor.array::<Quad>(quads),
    };
    Exchange {
        input: cursor.array::<Input>(1).offset,
        requests: cursor.array::<Request>(MAX_REQUESTS),
        report: cursor.array::<Report>(1).offset,
        debug: drawing(&mut cursor, DEBUG_QUADS),
        frame: drawing(&mut cursor, MAX_QUADS.min(SPARE_QUADS + 2 * (entities + effects))),
        scratch: cursor.array::<u8>(SPARE_SCRATCH_BYTES + 64 * entities),
        world: cursor.take(0),
        ..Exchange::default()
    }
}
