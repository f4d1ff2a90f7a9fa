//! Names that gameplay uses and that are not there. Each gets one warning for each save of the code.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use hotshot_api::{Input, SpriteId, Text};

use crate::folder::spellings;
use crate::names::{self, name_in, spell};
use crate::text::Fonts;
use crate::{Files, Frame, levels, sprites, unknown};

/// Gameplay that invents a name in every tick must not flood the screen.
const MAX_TOLD: usize = 64;

/// A name that is not there, or else a warning from the library.
#[derive(Clone, Debug)]
pub struct Miss {
    /// "sprite", say, or "" if the name is a whole warning.
    kind: String,
    name: String,
    /// The names that there are, where the library knows them.
    known: Vec<String>,
}

/// The misses of the running code.
pub struct Misses {
    files: Arc<dyn Files>,
    save: u32,
    /// The ids that need no looking for, with their kinds: those of files, and those that were told.
    settled: HashSet<(&'static str, Text<24>)>,
    told: HashSet<(String, String)>,
    waiting: VecDeque<Miss>,
}

/// Where the names of a kind come from.
fn home_of(kind: &str) -> &'static str {
    match kind {
        "sprite" | "animation" | "tag" => sprites::FOLDER,
        "sound" => "assets/sounds",
        "font" => "assets/fonts",
        "shader" => "shaders",
        "map" | "layer" | "tileset" => levels::MAPS,
        "prefab" => "assets/prefabs",
        "action" => "assets/keys.toml",
        _ => "assets/settings.toml",
    }
}

/// Those of a kind whose things are files.
fn names_of(kind: &str, files: &dyn Files) -> Option<Vec<String>> {
    Some(match kind {
        "sprite" => Vec::from_iter(sprites::names(files)),
        "map" => levels::map_names(files),
        "animation" => levels::animation_names(files),
        "font" => files.list(home_of(kind)).iter().filter_map(|it| Fonts::name_of(it)).collect(),
        "sound" | "shader" => {
            let all = files.list(home_of(kind)).into_iter();
            let all =
                all.filter(|file| kind == "sound" || file.extension() == Some("frag".as_ref()));
            all.filter_map(|file| name_in(home_of(kind), &file)).collect()
        }
        _ => return None,
    })
}

impl Miss {
    /// From a question of [`Ask::Miss`](hotshot_api::abi::Ask::Miss).
    pub(crate) fn parse(question: &str) -> Self {
        let mut words = question.split('\0').map(str::to_owned);
        let [kind, name] = [(); 2].map(|()| words.next().unwrap_or_default());
        Self { kind, name, known: words.filter(|name| !name.is_empty()).collect() }
    }

    pub(crate) fn is_of_name(&self) -> bool {
        !self.kind.is_empty()
    }

    /// What to tell the user. `None` if today's input has the name: a replay may be older than an action.
    pub fn warning(mut self, files: &dyn Files, input: &Input) -> Option<String> {
        match self.kind.as_str() {
            "action" => {
                let (player, _) = Input::split_action(&self.name);
                let whose = if player == Input::ANYONE { "" } else { &format!("{player}:") };
                let actions = input.player(player).actions.iter().filter(|it| !it.name.is_empty());
                self.known = actions.map(|it| format!("{whose}{}", it.name)).collect();
            }
            "setting" => {
                let settings = input.settings.iter().filter(|it| !it.name.is_empty());
                self.known = settings.map(|it| it.name.to_string()).collect();
            }
            _ => return Some(self.explain(files)),
        }
        (!self.known.contains(&self.name)).then(|| self.explain(files))
    }

    pub(crate) fn explain(self, files: &dyn Files) -> String {
        let Self { kind, name, known } = self;
        if kind.is_empty() {
            return name;
        }
        let known = names_of(&kind, files).unwrap_or(known);
        format!("{}: {}", home_of(&kind), unknown(&kind, &name, known))
    }
}

impl Misses {
    pub(crate) fn new(files: Arc<dyn Files>) -> Self {
        let (settled, told, waiting) = Default::default();
        Self { files, save: 0, settled, told, waiting }
    }

    /// What is still wrong after another save is told again, as a compiler's warnings are.
    pub(crate) fn follow_save(&mut self, save: u32) {
        if std::mem::replace(&mut self.save, save) != save {
            self.settled.clear();
            self.told.clear();
        }
    }

    /// Notes a miss, unless a file of this kind has this id: "sprite", "sound", "font" or "shader".
    pub fn check(&mut self, kind: &'static str, id: Text<24>) {
        if id.is_empty() || self.settled.contains(&(kind, id)) || self.told.len() > MAX_TOLD {
            return;
        }
        // The file may be new. Ids of all kinds are made alike.
        let all = names_of(kind, &*self.files).into_iter().flatten();
        let ids = all.flat_map(|name| spellings(&name)).map(|it| names::id::<SpriteId>(&it).0);
        self.settled.extend(ids.map(|id| (kind, id)));
        if self.settled.insert((kind, id)) && !levels::is_own_picture(&spell(id.as_str())) {
            self.add(Miss { kind: kind.to_owned(), name: id.to_string(), known: Vec::new() });
        }
    }

    pub(crate) fn check_drawing(&mut self, Frame { list, quads }: &Frame) {
        let mut last = SpriteId::default();
        for (_, picture) in list.numbered_pictures() {
            if std::mem::replace(&mut last, picture.sheet.sprite) != last {
                self.check("sprite", last.0);
            }
        }
        list.labels().for_each(|(label, _)| self.check("font", label.font));
        list.passes().iter().for_each(|pass| self.check("shader", pass.shader));
        if list.shader_count > 0 {
            quads
                .iter()
                .filter_map(|it| list.shader(it.shader))
                .for_each(|it| self.check("shader", it));
        }
        if list.refused > 0 {
            self.add(Miss::parse(&format!(
                "\0not all was drawn: a frame has room for {} labels, for {} KiB of text and shapes, \
                 and for 65536 sprites and two more for each entity. Leave out what lies outside \
                 `canvas.visible()`",
                list.labels.len(),
                size_of_val(&list.details) >> 10
            )));
        }
    }

    /// Whether something has not been told yet. From now on it counts as told.
    pub fn is_news(&mut self, kind: &str, name: &str) -> bool {
        self.told.len() <= MAX_TOLD && self.told.insert((kind.to_owned(), name.to_owned()))
    }

    pub(crate) fn add(&mut self, miss: Miss) {
        if self.is_news(&miss.kind, &miss.name) {
            let enough = || Miss::parse("\0more names are unknown, and will not be told");
            self.waiting.push_back(if self.told.len() > MAX_TOLD { enough() } else { miss });
        }
    }

    pub(crate) fn take(&mut self) -> Option<Miss> {
        self.waiting.pop_front()
    }
}
