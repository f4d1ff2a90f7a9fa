//! Packs a folder as a `.tar.gz`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{bail, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{files, read};

/// Refuses a place that will not do, before minutes are spent on building.
pub fn check_destination(out: &Path) -> anyhow::Result<()> {
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    if ["7z", "bz2", "rar", "tar", "xz", "zip", "zst"].iter().any(|other| extension == *other) {
        bail!("a bundle is a gzipped tar archive; give it a name that ends in .tar.gz");
    }
    ensure!(out.parent().is_some_and(Path::is_dir), "its folder does not exist");
    if let Ok(old) = out.metadata() {
        ensure!(old.is_file(), "it is not a file; name one, such as game.tar.gz");
        let mut start = Vec::new();
        File::open(out)?.take(2).read_to_end(&mut start)?;
        ensure!(
            matches!(start[..], [] | [0x1f, 0x8b]),
            "a file that is not an archive is there already; choose another name"
        );
    }
    Ok(())
}

/// The archive of `parent/name`, in which `program` alone is executable. It holds no owners and no
/// dates, so the same files make the same bytes.
pub fn pack(parent: &Path, name: &str, program: &Path) -> anyhow::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for file in files::list(parent, &[name])? {
        let path = parent.join(&file);
        let contents = read(&path)?;
        let mut header = tar::Header::new_gnu();
        header.set_metadata_in_mode(&path.metadata()?, tar::HeaderMode::Deterministic);
        header.set_mode(if path == program { 0o755 } else { 0o644 });
        archive.append_data(&mut header, file, contents.as_slice())?;
    }
    Ok(archive.into_inner()?.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::package::put;

    #[test]
    fn an_archive_holds_one_folder_with_one_program() {
        let parent = tempfile::tempdir().unwrap();
        let long = format!("game/assets/{}.png", "é".repeat(80));
        for name in ["game/hotshot", &long, "beside"] {
            put(&parent.path().join(name), name).unwrap();
        }
        let bytes = pack(parent.path(), "game", &parent.path().join("game/hotshot")).unwrap();
        let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(bytes.as_slice()));
        let entries = archive.entries().unwrap().map(Result::unwrap).map(|entry| {
            let (path, mode) = (entry.path().unwrap().into_owned(), entry.header().mode().unwrap());
            assert_eq!(path, Path::new(&std::io::read_to_string(entry).unwrap()));
            (path, mode)
        });
        assert_eq!(Vec::from_iter(entries), [(long.into(), 0o644), ("game/hotshot".into(), 0o755)]);
    }

    #[test]
    fn only_an_older_archive_is_written_over() {
        let folder = tempfile::tempdir().unwrap();
        put(&folder.path().join("Cargo.toml"), "[workspace]").unwrap();
        put(&folder.path().join("old.tar.gz"), [0x1f, 0x8b, 8]).unwrap();
        let allows = |name| check_destination(&folder.path().join(name)).is_ok();
        assert_eq!(["old.tar.gz", "new.tgz"].map(allows), [true; 2]);
        assert_eq!(["Cargo.toml", "new.zip", "missing/a.tar.gz", ""].map(allows), [false; 4]);
    }
}
