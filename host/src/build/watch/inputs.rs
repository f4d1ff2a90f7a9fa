//! Everything that a build read, as it was when the build ended.
//!
//! This one set is what is watched, what says whether a save matters, and what is checked before
//! a shortcut. A build counts only if none of it changed while the build ran.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::look::{Look, Tree, digest_of};

/// Who read a file. One that both read is cargo's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reader {
    /// rustc, for the gameplay crate.
    Gameplay,
    /// Cargo itself, a build script, or rustc for another crate.
    Cargo,
}

/// Files, folders whose list of files matters, and paths where a file would matter if it came.
#[derive(Clone, Debug, Default)]
pub struct Inputs(BTreeMap<PathBuf, Input>);

#[derive(Clone, Copy, Debug)]
struct Input {
    look: Look,
    reader: Reader,
    /// During how many builds in a row it was written.
    written: u32,
    /// During how many in a row it was given other bytes.
    altered: u32,
}

impl Inputs {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub fn read_by(&self, reader: Reader) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(move |(_, input)| input.reader == reader).map(|(path, _)| &**path)
    }

    /// How an input looked when it was read.
    pub fn look_of(&self, path: &Path) -> Option<Look> {
        self.0.get(path).map(|input| input.look)
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// Whether nothing has been saved since but gameplay's own files, so that cargo would only run
    /// rustc on gameplay again. It looks at the disk, and relies on no watcher.
    pub fn only_gameplay_changed(&self) -> bool {
        !self.read_by(Reader::Cargo).any(|path| self.is_outdated_by(path))
    }

    /// Whether this path is an input, and has been saved since.
    pub fn is_outdated_by(&self, path: &Path) -> bool {
        self.then_and_now(path).is_some_and(|(input, now)| match input.written {
            // What builds keep writing, another build may have written: the editor's, say.
            2.. => now.digest != input.look.digest,
            _ => now != input.look,
        })
    }

    /// Whether this path is an input, and holds something else now.
    pub fn differs_at(&self, path: &Path) -> bool {
        self.then_and_now(path).is_some_and(|(input, now)| now.digest != input.look.digest)
    }

    fn then_and_now(&self, path: &Path) -> Option<(&Input, Look)> {
        self.covering(path).map(|(path, input)| (input, input.look.again(path)))
    }

    /// The input at this path, or else the folder that it would be listed in.
    fn covering(&self, path: &Path) -> Option<(&PathBuf, &Input)> {
        path.ancestors().find_map(|path| self.0.get_key_value(path))
    }
}

/// The inputs of a build that is under way.
pub struct Reading {
    before: Inputs,
    pub began: SystemTime,
    /// When the last of the local build scripts ended.
    pub scripts_ended: Option<SystemTime>,
    after: Inputs,
    is_stale: bool,
}

impl Reading {
    /// Looks at all that the last build read, before the next one reads it.
    pub fn begin(last: &Inputs) -> Self {
        let (began, mut before) = (SystemTime::now(), last.clone());
        before.0.iter_mut().for_each(|(path, input)| input.look = input.look.again(path));
        Self { before, began, scripts_ended: None, after: Inputs::default(), is_stale: false }
    }

    /// Says that the build itself has just written this file, and read nothing else from it.
    pub fn excuse(&mut self, file: &Path) {
        let input = Input { look: Look::at(file), reader: Reader::Cargo, written: 0, altered: 0 };
        self.before.0.insert(file.to_owned(), input);
    }

    /// Takes over this reader's inputs as they were at the start, for a build that leaves it out.
    pub fn keep(&mut self, reader: Reader) {
        let kept = self.before.0.iter().filter(|(_, input)| input.reader == reader);
        self.after.0.extend(kept.map(|(path, input)| (path.clone(), *input)));
    }

    /// Notes that the build read these files and folders. Returns a digest of them all, and whether
    /// that is sure to be what was read.
    pub fn note<P: AsRef<Path>>(
        &mut self,
        reader: Reader,
        paths: impl IntoIterator<Item = P>,
    ) -> (u64, bool) {
        let (mut digests, mut is_sure) = (Vec::new(), true);
        for path in paths {
            let within = Tree::under(path.as_ref()).files;
            for path in within.into_iter().chain([path.as_ref().to_owned()]) {
                let input = self.after.0.get(&path).copied().unwrap_or_else(|| self.look(&path));
                is_sure &= input.written == 0 || self.is_the_builds_own(&input);
                digests.push(input.look.digest);
                self.after.0.insert(path, Input { reader: reader.max(input.reader), ..input });
            }
        }
        self.is_stale |= !is_sure;
        (digest_of(digests), is_sure)
    }

    /// Says that the build has to be done again.
    pub fn spoil(&mut self) {
        self.is_stale = true;
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn end(self) -> Inputs {
        self.after
    }

    fn look(&self, path: &Path) -> Input {
        let before = self.before.0.get(path).map(|input| input.look);
        let look = before.map_or_else(|| Look::at(path), |before| before.again(path));
        let (is_written, is_altered) = match before {
            Some(before) => (look != before, look.digest != before.digest),
            None => {
                let is_new = look.changed_at().is_some_and(|at| self.spans(at, SystemTime::now()));
                (is_new, is_new)
            }
        };
        let (written, altered) =
            self.before.covering(path).map_or((0, 0), |(_, input)| (input.written, input.altered));
        Input {
            look,
            reader: Reader::Gameplay,
            written: if is_written { written + 1 } else { 0 },
            altered: if is_altered { altered + 1 } else { 0 },
        }
    }

    /// Nothing says who wrote a file, and building again for a build's own writes would never end.
    /// So they are known by their habit: the same bytes in two builds running, or other bytes in
    /// three, before the build scripts have ended.
    fn is_the_builds_own(&self, input: &Input) -> bool {
        let by = |end| input.look.changed_at().is_none_or(|at| self.spans(at, end));
        match input.altered {
            0 => input.written >= 2,
            altered => altered >= 3 && self.scripts_ended.is_some_and(by),
        }
    }

    fn spans(&self, moment: SystemTime, end: SystemTime) -> bool {
        (self.began..=end).contains(&moment)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::Duration;

    use super::*;

    /// For each of five builds that read one file, whether it counts. `write` runs during each.
    fn counts(has_script: bool, write: impl Fn(&Path, usize)) -> [bool; 5] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("table.rs");
        fs::write(&file, "same").unwrap();
        let mut inputs = Inputs::default();
        [0, 1, 2, 3, 4].map(|build| {
            let mut reading = Reading::begin(&inputs);
            // Longer than a tick of the clock that dates files.
            std::thread::sleep(Duration::from_millis(20));
            write(&file, build);
            reading.scripts_ended = has_script.then(SystemTime::now);
            let (_, is_sure) = reading.note(Reader::Cargo, [&file]);
            inputs = reading.end();
            is_sure
        })
    }

    #[test]
    fn a_build_during_which_a_file_changed_never_counts_even_if_it_changed_back() {
        let saving = |file: &Path, build: usize| fs::write(file, build.to_string()).unwrap();
        assert_eq!(counts(false, saving), [false; 5]);
        let there_and_back = |file: &Path, build| {
            let texts = if build == 2 { ["other", "same"].as_slice() } else { &[] };
            texts.iter().for_each(|text| fs::write(file, text).unwrap());
        };
        assert_eq!(counts(false, there_and_back), [true, true, false, true, true]);
    }

    #[test]
    fn a_build_that_writes_its_own_input_comes_to_count() {
        let same = |file: &Path, _| fs::write(file, "same").unwrap();
        assert_eq!(counts(false, same), [false, true, true, true, true]);
        let other = |file: &Path, build: usize| fs::write(file, build.to_string()).unwrap();
        assert_eq!(counts(true, other), [false, false, true, true, true]);
    }

    #[test]
    fn only_gameplays_own_files_can_skip_cargo() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::create_dir(at("data")).unwrap();
        for (saved, matters, can_skip) in [
            ("lib.rs", true, true),
            ("both.txt", true, false),
            ("data/new.txt", true, false),
            ("data/.new.txt.swp", false, true),
            ("notes.txt", false, true),
        ] {
            let mut reading = Reading::begin(&Inputs::default());
            reading.note(Reader::Cargo, ["both.txt", "data"].map(at));
            reading.note(Reader::Gameplay, ["lib.rs", "both.txt"].map(at));
            let inputs = reading.end();
            fs::write(at(saved), "saved").unwrap();
            let found = (inputs.is_outdated_by(&at(saved)), inputs.only_gameplay_changed());
            assert_eq!(found, (matters, can_skip), "{saved}");
        }
    }
}
