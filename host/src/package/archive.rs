//! Packs a folder as a `.tar.gz` or a `.zip`.

use std::fs::File;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::{bail, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{files, read};

/// A kind of archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tar,
    Zip,
}

/// The format that a name asks for. It refuses a place that will not do, before minutes are spent
/// on building.
pub fn check_destination(out: &Path) -> anyhow::Result<Format> {
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    if ["7z", "bz2", "rar", "tar", "xz", "zst"].iter().any(|other| extension == *other) {
        bail!("give the bundle a name that ends in .tar.gz or .zip");
    }
    let format = if extension == "zip" { Format::Zip } else { Format::Tar };
    ensure!(out.parent().is_some_and(Path::is_dir), "its folder does not exist");
    if let Ok(old) = out.metadata() {
        ensure!(old.is_file(), "it is not a file; name one, such as game.tar.gz");
        let mut start = Vec::new();
        File::open(out)?.take(2).read_to_end(&mut start)?;
        ensure!(
            matches!(
                (format, &start[..]),
                (_, []) | (Format::Tar, [0x1f, 0x8b]) | (Format::Zip, b"PK")
            ),
            "a file that is not an archive is there already; choose another name"
        );
    }
    Ok(format)
}

/// The archive of `parent/name`, in which `program` alone is executable. It holds no owners and no
/// dates, so the same files make the same bytes.
pub fn pack(format: Format, parent: &Path, name: &str, program: &Path) -> anyhow::Result<Vec<u8>> {
    let files = files::list_with(parent, &[name], &|_| true)?
        .into_iter()
        .map(|file| (parent.join(&file), file.trim_start_matches("./").to_owned()));
    let mode = |path: &Path| if path == program { 0o755 } else { 0o644 };
    match format {
        Format::Tar => {
            let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
            for (path, file) in files {
                let mut header = tar::Header::new_gnu();
                header.set_metadata_in_mode(&path.metadata()?, tar::HeaderMode::Deterministic);
                header.set_mode(mode(&path));
                archive.append_data(&mut header, file, read(&path)?.as_slice())?;
            }
            Ok(archive.into_inner()?.finish()?)
        }
        Format::Zip => {
            let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (path, file) in files {
                let options = zip::write::SimpleFileOptions::default();
                archive.start_file(file, options.unix_permissions(mode(&path)))?;
                archive.write_all(&read(&path)?)?;
            }
            Ok(archive.finish()?.into_inner())
        }
    }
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
        let program = parent.path().join("game/hotshot");
        let pack = |format| pack(format, parent.path(), "game", &program).unwrap();
        let expected = [(long, 0o644), ("game/hotshot".to_owned(), 0o755)];

        let bytes = pack(Format::Tar);
        let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(bytes.as_slice()));
        let entries = archive.entries().unwrap().map(Result::unwrap).map(|entry| {
            let path = String::from_utf8(entry.path_bytes().into_owned()).unwrap();
            let mode = entry.header().mode().unwrap();
            assert_eq!(path, std::io::read_to_string(entry).unwrap());
            (path, mode)
        });
        assert_eq!(Vec::from_iter(entries), expected);

        let mut archive = zip::ZipArchive::new(Cursor::new(pack(Format::Zip))).unwrap();
        assert_eq!(archive.len(), expected.len());
        for (path, mode) in expected {
            let entry = archive.by_name(&path).unwrap();
            assert_eq!(entry.unix_mode().unwrap() & 0o777, mode);
            assert_eq!(std::io::read_to_string(entry).unwrap(), path);
        }
    }

    #[test]
    fn only_an_older_archive_is_written_over() {
        let folder = tempfile::tempdir().unwrap();
        put(&folder.path().join("Cargo.toml"), "[workspace]").unwrap();
        put(&folder.path().join("old.tar.gz"), [0x1f, 0x8b, 8]).unwrap();
        for name in ["old.ZIP", "letter.docx"] {
            put(&folder.path().join(name), "PK").unwrap();
        }
        let format = |name| check_destination(&folder.path().join(name)).ok();
        assert_eq!(["old.tar.gz", "new.tgz"].map(format), [Some(Format::Tar); 2]);
        assert_eq!(["old.ZIP", "new.zip"].map(format), [Some(Format::Zip); 2]);
        let refused = ["Cargo.toml", "letter.docx", "new.7z", "missing/a.tar.gz", ""];
        assert_eq!(refused.map(format), [None; 5]);
    }
}
