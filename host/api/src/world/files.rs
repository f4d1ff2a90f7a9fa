//! The files under `assets/`, as a call sees them.
//!
//! A file is read when it is first asked for, into a part of the block that the host empties at each
//! save. So a game pays only for the files that it uses, and they stay as they are between saves.
//!
//! ```text
//! | bytes in use | for each: name's length, contents' length or MISSING, name, contents |
//! ```
//!
//! The host writes the first entry, which has no name and holds the folder's path.

use std::io::Read;
use std::path::{Component, Path};
use std::slice;

use super::World;

const MISSING: u32 = u32::MAX;

impl<'w> World<'w> {
    /// The contents of a file under `assets/` as it was last saved, if there is one.
    ///
    /// ```
    /// # fn system(world: &mut hotshot_api::World) {
    /// let level = world.file("levels/one.txt").unwrap_or_default();
    /// let walls = level.iter().filter(|letter| **letter == b'#').count();
    /// # }
    /// ```
    ///
    /// # Panics
    ///
    /// If the file cannot be read, or all that have been asked for come to more than 64 MiB.
    #[track_caller]
    pub fn file(&self, name: &str) -> Option<&'w [u8]> {
        let is_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        if name.is_empty() || !is_inside {
            return None;
        }
        match self.known_file(name) {
            Some(known) => known,
            None => self.read_file(name),
        }
    }

    /// The same as text, without a byte order mark. Use `lines`, which takes any kind of line end.
    ///
    /// # Panics
    ///
    /// Also if the file is not UTF-8.
    #[track_caller]
    pub fn text_file(&self, name: &str) -> Option<&'w str> {
        let Ok(text) = std::str::from_utf8(self.file(name)?) else {
            panic!("assets/{name} is not UTF-8 text; save the file as UTF-8")
        };
        Some(text.trim_start_matches('\u{feff}'))
    }

    fn entries(&self) -> &'w [u8] {
        let area = self.exchange().files;
        // SAFETY: the host reserved the area. What is in use is not written to during a call.
        unsafe {
            let used = (*self.in_block::<u32>(area.offset)).min(area.len - 4);
            slice::from_raw_parts(self.in_block(area.offset + 4), used as usize)
        }
    }

    fn known_file(&self, name: &str) -> Option<Option<&'w [u8]>> {
        let mut rest = self.entries();
        loop {
            let [name_len, len]: [u32; 2] = bytemuck::pod_read_unaligned(rest.split_off(..8)?);
            let its_name = rest.split_off(..name_len as usize)?;
            let contents =
                if len == MISSING { None } else { Some(rest.split_off(..len as usize)?) };
            if its_name == name.as_bytes() {
                return Some(contents);
            }
        }
    }

    #[cold]
    #[track_caller]
    fn read_file(&self, name: &str) -> Option<&'w [u8]> {
        let path = Path::new(std::str::from_utf8(self.known_file("")??).ok()?).join(name);
        let (area, used) = (self.exchange().files, self.entries().len());
        let (room, is_file) = (area.len as usize - 4 - used, path.is_file());
        let mut entry = [&[0; 8], name.as_bytes()].concat();
        let read = |entry| std::fs::File::open(&path)?.take(room as u64).read_to_end(entry);
        let len = match is_file.then(|| read(&mut entry)) {
            Some(Ok(len)) => len as u32,
            Some(Err(error)) => panic!("assets/{name} cannot be read: {error}"),
            None => MISSING,
        };
        assert!(
            entry.len() <= room,
            "assets/{name} is too large: gameplay may read {} MiB of files in all",
            area.len >> 20
        );
        entry[..8].copy_from_slice(bytemuck::bytes_of(&[name.len() as u32, len]));
        // SAFETY: it fits, nothing past the part in use has been lent, and a `World` is on one thread.
        unsafe {
            self.in_block::<u8>(area.offset + 4).add(used).copy_from(entry.as_ptr(), entry.len());
            *self.in_block::<u32>(area.offset) = (used + entry.len()) as u32;
        }
        self.known_file(name)?
    }
}
