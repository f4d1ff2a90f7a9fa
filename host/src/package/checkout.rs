//! The checkout that this host was built from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use tempfile::TempDir;

use super::carried;
use crate::platform::Home;

/// The files themselves, or for an installed host the copy that it carries.
pub struct Checkout {
    pub root: PathBuf,
    _unpacked: Option<TempDir>,
}

impl Checkout {
    pub fn open() -> anyhow::Result<Self> {
        if carried::is_present() {
            let folder = tempfile::tempdir()?;
            carried::unpack(folder.path(), |_| true)?;
            return Ok(Self { root: folder.path().to_owned(), _unpacked: Some(folder) });
        }
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
        ensure!(
            !carried::was_installed() && root.join("host/Cargo.toml").is_file(),
            "this copy of Hotshot has no sources; get one that has with `cargo install`"
        );
        Ok(Self { root, _unpacked: None })
    }

    /// The same in a place that stays, so that what is built there is built once.
    pub fn lasting() -> anyhow::Result<PathBuf> {
        let home = Home::find().filter(|_| carried::is_present());
        let Some(all) = home.map(|home| home.cache.join("sources")) else {
            ensure!(!carried::is_present(), "there is no home folder to build in");
            return Ok(Self::open()?.root);
        };
        let own = all.join(format!("{:08x}", carried::checksum()));
        if !own.is_dir() {
            // What is there is of an earlier install.
            fs::remove_dir_all(&all).ok();
            fs::create_dir_all(&all)?;
            let unpacked = tempfile::tempdir_in(&all)?;
            carried::unpack(unpacked.path(), |_| true)?;
            fs::rename(unpacked.path(), &own)?;
        }
        Ok(own)
    }
}
