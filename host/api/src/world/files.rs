//! The files under `assets/`, as a call sees them.

use super::World;
use crate::abi::Ask;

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
        self.host().ask(Ask::File, name.as_bytes())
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
}
