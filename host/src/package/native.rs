//! What each system's players expect of a game that they have downloaded.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use object::Object;

use super::archive::Format;
use super::put;

const INFO: &str = include_str!("templates/Info.plist");

/// Where the parts of a bundle are.
pub struct Layout {
    /// What the player starts.
    pub start: String,
    pub program: PathBuf,
    /// The folder with the library, `assets/` and `shaders/`.
    pub game: PathBuf,
    /// The `.app` that holds both, on macOS.
    app: Option<PathBuf>,
}

impl Layout {
    /// Lays out a bundle in `stage`. A tar archive is alike on every system, for scripts to rely on.
    pub fn begin(stage: &Path, name: &str, system: &str, format: Format) -> anyhow::Result<Self> {
        // Only what every file system and XML can take.
        let name = name.replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "");
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Game");
        let start = match (format, system) {
            (Format::Zip, "windows") => format!("{name}.exe"),
            (Format::Zip, "macos") => return Self::app(stage, name),
            _ => format!("hotshot{EXE_SUFFIX}"),
        };
        Ok(Self { program: stage.join(&start), start, game: stage.to_owned(), app: None })
    }

    fn app(stage: &Path, name: &str) -> anyhow::Result<Self> {
        let start = format!("{name}.app");
        let contents = stage.join(&start).join("Contents");
        let key = format!("{:08x}", hotshot_api::describe::key(name) as u32);
        put(&contents.join("Info.plist"), INFO.replace("{name}", name).replace("{key}", &key))?;
        Ok(Self {
            app: Some(stage.join(&start)),
            start,
            program: contents.join("MacOS/hotshot"),
            game: contents.join("Resources"),
        })
    }

    /// Seals a finished `.app` with an ad-hoc signature. The linker's covers the program alone, and
    /// macOS calls a downloaded app damaged if that is all it has.
    pub fn seal(&self) -> anyhow::Result<()> {
        let Some(app) = &self.app else { return Ok(()) };
        let mut codesign = Command::new("/usr/bin/codesign");
        let signed = codesign.args(["--force", "--sign", "-"]).arg(app).output();
        let signed = signed.context("cannot run codesign")?;
        let complaint = String::from_utf8_lossy(&signed.stderr);
        anyhow::ensure!(
            signed.status.success(),
            "cannot sign {}: {}",
            self.start,
            complaint.trim()
        );
        Ok(())
    }

    /// The folders in which a program may find the game that it was bundled with.
    pub fn games_near(program: &Path) -> impl Iterator<Item = PathBuf> {
        let app = program.parent().filter(|folder| folder.ends_with("Contents/MacOS"));
        let resources = app.map(|folder| folder.with_file_name("Resources"));
        program.parent().map(Path::to_owned).into_iter().chain(resources)
    }
}

/// Marks a Windows program as one that opens no console. It is the same program otherwise.
pub fn drop_console(program: &mut [u8]) -> anyhow::Result<()> {
    use object::pe::{IMAGE_SUBSYSTEM_WINDOWS_GUI, ImageDosHeader, ImageNtHeaders64};
    let headers = ImageDosHeader::parse(&*program)?.nt_headers_offset() as usize;
    let place = headers + std::mem::offset_of!(ImageNtHeaders64, optional_header.subsystem);
    let subsystem = program.get_mut(place..place + 2).context("the host is cut short")?;
    subsystem.copy_from_slice(&IMAGE_SUBSYSTEM_WINDOWS_GUI.0.to_le_bytes());
    Ok(())
}

/// Whether a program or a library needs the Visual C++ runtime, which Windows does not come with.
pub fn needs_runtime(file: &[u8]) -> anyhow::Result<bool> {
    let file = object::File::parse(file)?;
    let mut libraries = file.import_libraries()?.flatten();
    Ok(libraries.any(|library| library.name().to_ascii_lowercase().starts_with(b"vcruntime")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_gets_its_own_kind_of_program_which_finds_its_game() {
        let stage = tempfile::tempdir().unwrap();
        let plain = format!("hotshot{EXE_SUFFIX}");
        for (name, system, format, start) in [
            ("Cave Diver: 2?", "windows", Format::Zip, "Cave Diver 2.exe"),
            ("../..", "windows", Format::Zip, "Game.exe"),
            ("Cat & Mouse", "macos", Format::Zip, "Cat  Mouse.app"),
            ("Cave Diver", "macos", Format::Tar, &plain),
            ("Cave Diver", "linux", Format::Zip, &plain),
        ] {
            let layout = Layout::begin(stage.path(), name, system, format).unwrap();
            assert_eq!(layout.start, start);
            assert_eq!(layout.app, start.ends_with(".app").then(|| stage.path().join(start)));
            assert!(layout.program.starts_with(stage.path().join(start)));
            assert!(Layout::games_near(&layout.program).any(|folder| folder == layout.game));
        }
        let info = std::fs::read_to_string(stage.path().join("Cat  Mouse.app/Contents/Info.plist"));
        assert!(info.unwrap().contains("<string>Cat  Mouse</string>"));
    }
}
