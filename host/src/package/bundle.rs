//! `hotshot bundle`: an archive of the project that plays with no Rust and no sources.

use std::env::consts::{ARCH, OS};
use std::path::Path;

use anyhow::Context;
use hotshot_world::{Disk, GameFile, write_atomically};

use super::checkout::Checkout;
use super::licenses::Notices;
use super::native::{self, Layout};
use super::{archive, cargo, carried, played_files, put, read, ready, trial};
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
    add_game(root, &layout.game, &mut notices)?;
    add_host(root, &layout.program, &mut notices)?;
    notices.write(root, &stage)?;
    put(&stage.join("README.txt"), README.replace("{start}", &layout.start))?;
    for file in [layout.program.clone(), ready::library_in(&layout.game)] {
        if cfg!(windows) && native::needs_runtime(&read(&file)?)? {
            let name = file.file_name().unwrap_or_default().display();
            log::warn!("players will need the Visual C++ runtime for {name}; see docs/shipping.md");
        }
    }

    layout.seal()?;
    trial::play_scenes(&layout.program, &[], &layout.game)?;

    let bytes = archive::pack(format, &parent, &name, &layout.program)?;
    write_atomically(&out, &bytes).with_context(cannot_write)?;
    log::info!("wrote {} ({:.1} MB)", out.display(), bytes.len() as f64 / 1e6);
    Ok(())
}

fn add_game(root: &Path, game: &Path, notices: &mut Notices) -> anyhow::Result<()> {
    put(&ready::library_in(game), read(&cargo::build_gameplay(root, "release")?)?)?;
    let copy = |name: &str, to: &Path| put(&to.join(name), read(&root.join(name))?);
    played_files(root)?.iter().try_for_each(|name| copy(name, game))?;
    notices.add(root, "gameplay", "host-tuple")
}

/// A project with the host's sources gets that host, since they may have been edited too.
fn add_host(root: &Path, program: &Path, notices: &mut Notices) -> anyhow::Result<()> {
    let checkout = (!root.join("host/Cargo.toml").is_file()).then(Checkout::open).transpose()?;
    let sources = checkout.as_ref().map_or(root, |checkout| &checkout.root);
    let ships_itself = checkout.is_some() && carried::is_present();
    let mut bytes = if ships_itself {
        carried::bare_program()?
    } else {
        read(&cargo::build_program(sources, "host", &["--release", "--bin=hotshot"])?)?
    };
    if cfg!(windows) {
        native::drop_console(&mut bytes)?;
    }
    put(program, bytes)?;
    platform::make_executable(program)?;
    notices.add(sources, "host", "host-tuple")
}
