//! The host's side of the boundary: the block of memory that a library is called on.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use hotshot_api::abi::{Drawing, Exchange, Miss, Span};
use hotshot_api::glam::Vec2;
use hotshot_api::{DrawList, FIELD, Input, Quad, Request};
use memmap2::MmapMut;

use crate::schema::Type;
use crate::state::bytes::{self, Cursor};
use crate::{Catalog, Frame, State};

const MAX_REQUESTS: usize = 256;
const MAX_MISSES: usize = 16;
const REPORT_BYTES: usize = 32 << 20;
const FILE_BYTES: usize = 64 << 20;
const DEBUG_QUADS: usize = 8192;
/// Room for a HUD and a level of tiles, on top of what the scene's capacities call for.
const SPARE_QUADS: usize = 65_536;
const SPARE_SCRATCH_BYTES: usize = 1 << 20;

static REQUEST: LazyLock<Type> = LazyLock::new(Type::of::<Request>);

/// A working copy of a world, with everything else that a call reads or writes.
pub struct Block {
    /// What a second process maps to share the block.
    file: Option<File>,
    memory: MmapMut,
    /// The host's own copy, which no library can scribble on.
    exchange: Exchange,
    /// The revision of the world that the working copy equals, if any.
    holds: Option<u64>,
    /// The folder that gameplay reads files from.
    assets: String,
    /// The files that it had asked for when they were last forgotten.
    asked: BTreeSet<PathBuf>,
    /// The view of a scene that has none of its own.
    pub(crate) game_view: Vec2,
    scene_views: Vec<(String, Vec2)>,
    /// The scene of the working copy.
    scene: String,
}

impl Block {
    /// A block in this process's memory or, with a file, in memory that other processes can map.
    pub fn new(file: Option<File>) -> io::Result<Self> {
        let exchange = plan(0, 0);
        let memory = map(file.as_ref(), exchange.world as usize)?;
        let mut block = Self {
            file,
            memory,
            exchange,
            holds: None,
            assets: String::new(),
            asked: BTreeSet::new(),
            game_view: FIELD,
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
            self.asked.extend(self.files_in_use());
            self.memory = map(self.file.as_ref(), end)?;
            self.forget_files();
            bytes::prefer_huge_pages(&self.memory, exchange.world as usize..end);
        }
        self.memory[exchange.world as usize..end].copy_from_slice(state.bytes());
        (self.exchange, self.holds) = (exchange, Some(state.revision()));
        self.scene.clone_from(&blueprint.scene);
        Ok(())
    }

    /// Gets ready for a call: writes the input, and clears what the last call left.
    pub fn begin(&mut self, input: &Input, blend: f32) {
        let exchange = Exchange { blend, view: self.view_of(&self.scene), ..self.exchange };
        *bytes::one_mut(&mut self.memory, 0) = exchange;
        for drawing in [exchange.frame, exchange.debug] {
            let list: &mut DrawList = bytes::one_mut(&mut self.memory, drawing.list);
            list.clear();
            list.view = exchange.view;
        }
        bytes::array_mut(&mut self.memory, exchange.misses).fill(Miss::default());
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
        self.scene_views = catalog.views().map(|(scene, view)| (scene.to_owned(), view)).collect();
    }

    /// The view that gameplay is told of in this scene.
    pub(crate) fn view_of(&self, scene: &str) -> Vec2 {
        self.scene_views.iter().find(|(name, _)| name == scene).map_or(self.game_view, |own| own.1)
    }

    /// Lets gameplay read the files in a project's `assets/`.
    pub fn set_project(&mut self, root: &Path) {
        self.assets = root.join("assets").to_string_lossy().into_owned();
        self.forget_files();
    }

    /// Makes gameplay read them afresh.
    pub fn forget_files(&mut self) {
        self.asked.extend(self.files_in_use());
        let (path, area) = (self.assets.as_bytes(), self.exchange.files);
        let used = if path.is_empty() { 0 } else { 8 + path.len() as u32 };
        let area: &mut [u8] = bytes::array_mut(&mut self.memory, area);
        area[..12].copy_from_slice(bytemuck::bytes_of(&[used, 0, path.len() as u32]));
        area[12..][..path.len()].copy_from_slice(path);
    }

    /// Whether gameplay has ever asked for this file under `assets/`, or one in this folder.
    pub fn has_asked_for(&self, path: &Path) -> bool {
        self.asked.iter().chain(&self.files_in_use()).any(|file| file.starts_with(path))
    }

    /// The names in the area that `World::file` fills, but for the folder's own empty one.
    fn files_in_use(&self) -> Vec<PathBuf> {
        let area = self.exchange.files;
        let used: u32 = *bytes::one(&self.memory, area.offset);
        let mut rest = &self.memory[area.offset as usize + 4..][..used.min(area.len - 4) as usize];
        let next = || {
            let [name_len, len]: [u32; 2] = bytemuck::pod_read_unaligned(rest.split_off(..8)?);
            let name = String::from_utf8_lossy(rest.split_off(..name_len as usize)?);
            // The length of a missing file is past the end of anything.
            rest = rest.get(len as usize..).unwrap_or(rest);
            Some(PathBuf::from(name.as_ref()))
        };
        std::iter::from_fn(next).skip(1).collect()
    }

    /// Whether the library that has just given its schema wants to be told of reloads.
    pub fn has_hook(&self) -> bool {
        bytes::one::<Exchange>(&self.memory, 0).has_hook != 0
    }

    /// Forgets the working copy, after a call that did not end well.
    pub fn discard(&mut self) {
        self.holds = None;
    }

    /// The library's schema, or why it panicked.
    pub fn report(&self) -> String {
        let report =
            filled(self.exchange.report, bytes::one::<Exchange>(&self.memory, 0).report_len);
        String::from_utf8_lossy(bytes::array(&self.memory, report)).into_owned()
    }

    /// What the last call asked for.
    pub fn requests(&self) -> impl Iterator<Item = Request> {
        let span =
            filled(self.exchange.requests, bytes::one::<Exchange>(&self.memory, 0).request_count);
        let requests = self.memory[span.offset as usize..]
            .chunks(size_of::<Request>())
            .take(span.len as usize);
        requests.filter(|bytes| REQUEST.variant(bytes).is_some()).map(|bytes| {
            // SAFETY: the tag was just checked, and any bytes are valid in a request's fields.
            unsafe { bytes.as_ptr().cast::<Request>().read() }
        })
    }

    /// The names that the last call looked for in its input, and did not find.
    pub fn misses(&self) -> impl Iterator<Item = &Miss> {
        let misses: &[Miss] = bytes::array(&self.memory, self.exchange.misses);
        misses.iter().take_while(|miss| !miss.kind.is_empty())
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

/// The part of an array that the library says it filled.
fn filled(span: Span, count: u32) -> Span {
    Span { len: count.min(span.len), ..span }
}

/// Pages that nobody touches cost nothing, so the areas are generous.
fn plan(entities: usize, effects: usize) -> Exchange {
    let mut cursor = Cursor::after::<Exchange>();
    let drawing = |cursor: &mut Cursor, quads: usize| Drawing {
        list: cursor.array::<DrawList>(1).offset,
        quads: cursor.array::<Quad>(quads),
    };
    Exchange {
        input: cursor.array::<Input>(1).offset,
        requests: cursor.array::<Request>(MAX_REQUESTS),
        misses: cursor.array::<Miss>(MAX_MISSES),
        report: cursor.array::<u8>(REPORT_BYTES),
        files: cursor.array::<u8>(FILE_BYTES),
        debug: drawing(&mut cursor, DEBUG_QUADS),
        frame: drawing(&mut cursor, SPARE_QUADS + 2 * (entities + effects)),
        scratch: cursor.array::<u8>(SPARE_SCRATCH_BYTES + 64 * entities),
        world: cursor.take(0),
        ..Exchange::default()
    }
}

fn map(file: Option<&File>, len: usize) -> io::Result<MmapMut> {
    let Some(file) = file else { return MmapMut::map_anon(len) };
    file.set_len(len as u64)?;
    // SAFETY: the file is private to the host and its workers, it only grows, and a worker touches
    // it only during a call, while the host waits.
    unsafe { MmapMut::map_mut(file) }
}
