//! `hotshot bundle`: an archive of the project that plays with no Rust and no sources.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;

use anyhow::Context;
use hotshot_world::{Catalog, Disk, GameFile, write_atomically};

use super::checkout::Checkout;
use super::licenses::{self, Notices};
use super::native::{self, Layout};
use super::{archive, cargo, carried, files, is_played, put, read, ready, trial};
use crate::display::screen::Offscreen;
use crate::library::RunFolder;
use crate::platform;
use crate::project::Project;

const README: &str = include_str!("templates/bundle-README.txt");

/// Builds the project for release, tries it, and writes the archive to `out`.
pub fn bundle(project: &Project, out: Option<&Path>) -> anyhow::Result<()> {
    let root = &project.root;
    super::check_release(root)?;
    let folder = root.file_name().map_or("game".into(), |name| name.to_string_lossy());
    let game = GameFile::read(&Disk::new(root))?;
    let name = game.file_name().unwrap_or(folder.into_owned());
    let extension = if matches!(OS, "windows" | "macos") { "zip" } else { "tar.gz" };
    let usual = root.join(format!("{name}-{OS}-{ARCH}.{extension}"));
    let out = std::path::absolute(out.unwrap_or(&usual))?;
    let cannot_write = || format!("cannot write {}", out.display());
    let format = archive::check_destination(&out).with_context(cannot_write)?;
    project.check_sources()?;

    // The trial runs the host from here, which a temporary folder may not allow.
    let bench = RunFolder::new()?;
    let parent = bench.path().join("bundle");
    let stage = parent.join(&name);
    let layout = Layout::begin(&stage, game.name.as_ref().unwrap_or(&name), OS, format)?;
    let mut notices = Notices::default();
    add_game(root, &stage, &layout.game, &mut notices)?;
    add_host(root, &stage, &layout.program, &mut notices)?;
    put(&stage.join("licenses/crates.txt"), notices.to_text())?;
    if let Some(file) = licenses::of_std(root) {
        put(&stage.join("licenses/rust.html"), read(&file)?)?;
    }
    put(&stage.join("README.txt"), README.replace("{start}", &layout.start))?;
    for file in [layout.program.clone(), ready::library_in(&layout.game)] {
        if cfg!(windows) && native::needs_runtime(&read(&file)?)? {
            let name = file.file_name().unwrap_or_default().display();
            log::warn!("players will need the Visual C++ runtime for {name}; see docs/shipping.md");
        }
    }

    layout.seal()?;

    // A machine with no GL can still make a bundle.
    let gl = Offscreen::check_gl();
    for scene in Catalog::scene_names(&Disk::new(&layout.game)) {
        log::info!("trying the scene {scene}");
        trial::play(&layout.program, &scene, gl.is_ok())
            .with_context(|| format!("no bundle was written, because `{scene}` does not play"))?;
    }
    gl.unwrap_or_else(|cause| log::warn!("the shaders have not been tried: {cause:#}"));
    let bytes = archive::pack(format, &parent, &name, &layout.program)?;
    write_atomically(&out, &bytes).with_context(cannot_write)?;
    log::info!("wrote {} ({:.1} MB)", out.display(), bytes.len() as f64 / 1e6);
    Ok(())
}

fn add_game(root: &Path, stage: &Path, game: &Path, notices: &mut Notices) -> anyhow::Result<()> {
    put(&ready::library_in(game), read(&cargo::build_gameplay(root)?)?)?;
    let copy = |name: &str, to: &Path| put(&to.join(name), read(&root.join(name))?);
    let names = files::list(root, &["assets", "shaders"])?;
    names.iter().filter(|name| is_played(name)).try_for_each(|name| copy(name, game))?;
    for entry in fs::read_dir(root)?.flatten().filter(|entry| entry.path().is_file()) {
        if let Some(name) = entry.file_name().to_str().filter(|it| licenses::is_license(it)) {
            copy(name, stage)?;
        }
    }
    notices.add(root, "gameplay")
}

/// A project with the host's sources gets that host, since they may have been edited too.
fn add_host(
    root: &Path,
    stage: &Path,
    program: &Path,
    notices: &mut Notices,
) -> anyhow::Result<()> {
    let checkout = (!root.join("host/Cargo.toml").is_file()).then(Checkout::open).transpose()?;
    let sources = checkout.as_ref().map_or(root, |checkout| &checkout.root);
    let ships_itself = checkout.is_some() && carried::is_present();
    let mut bytes =
        if ships_itself { carried::bare_program()? } else { read(&cargo::build_host(sources)?)? };
    if cfg!(windows) {
        native::drop_console(&mut bytes)?;
    }
    put(program, bytes)?;
    platform::make_executable(program)?;
    put(&stage.join("licenses/hotshot.txt"), include_str!("../../../LICENSE"))?;
    notices.add(sources, "host")
}
