//! `hotshot bundle --web`: a zip that plays from any folder of any site.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, ensure};
use hotshot_play::input::Controls;
use hotshot_world::{Disk, GameFile, write_atomically};

use super::host::WebHost;
use super::site::{Site, game_files};
use crate::build::web;
use crate::package::archive::{self, Format};
use crate::package::licenses::Notices;
use crate::package::{cargo, check_release, put, read, trial};
use crate::platform;
use crate::project::Project;

/// Tries the project, builds it for a browser, and writes the zip to `out`.
pub fn bundle(project: &Project, out: Option<&Path>) -> anyhow::Result<()> {
    let (root, files) = (&project.root, Disk::new(&project.root));
    check_release(root)?;
    project.check_sources()?;
    let game = GameFile::read(&files)?;
    let folder = root.file_name().map_or("game".into(), |name| name.to_string_lossy());
    let usual = root.join(format!("{}-web.zip", game.file_name().unwrap_or(folder.into_owned())));
    let out = std::path::absolute(out.unwrap_or(&usual))?;
    let cannot_write = || format!("cannot write {}", out.display());
    let format = archive::check_destination(&out).with_context(cannot_write)?;
    ensure!(format == Format::Zip, "give a bundle for the web a name that ends in .zip");
    web::check_target(root)?;
    let mut controls = Controls::load(&files)?;
    for action in game.touch.actions() {
        controls.touch(action, 0.0).map_err(|why| anyhow::anyhow!("{}: {why}", GameFile::FILE))?;
    }

    // It is the same game here, where no browser is needed to try it.
    let library = cargo::build_gameplay(root, "dev")?;
    let arguments =
        ["--project".as_ref(), root.as_os_str(), "--library".as_ref(), library.as_os_str()];
    trial::play_scenes(&platform::own_program()?, &arguments, root)?;

    let game_files = game_files(root, BTreeMap::new())?;
    let host = WebHost::build(root, Some(&game_files))?;
    let mut site = Site::new(&host);
    site.set_files(root, &game_files);
    site.set_gameplay(&read(&cargo::build_module(
        root,
        "gameplay",
        &["--profile=web"],
        &web::for_gameplay(),
    )?)?);

    let stage = tempfile::tempdir()?;
    site.files().try_for_each(|(name, contents)| put(&stage.path().join(name), contents))?;
    let mut notices = Notices::default();
    notices.add(root, "gameplay", web::TARGET)?;
    notices.add(&host.sources, "hotshot-web", web::TARGET)?;
    notices.write(root, stage.path())?;
    let bytes = archive::pack(format, stage.path(), ".", Path::new(""))?;
    write_atomically(&out, &bytes).with_context(cannot_write)?;
    log::info!("wrote {} ({:.1} MB)", out.display(), bytes.len() as f64 / 1e6);
    Ok(())
}
