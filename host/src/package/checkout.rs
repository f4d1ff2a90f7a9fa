//! The checkout that this host was built from.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use tempfile::TempDir;

use super::carried;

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
}
