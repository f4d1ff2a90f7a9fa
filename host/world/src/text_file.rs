//! Reads users' files: within a size limit, and as editors really save them.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::Problem;

/// The largest text file that is read: TOML and GLSL.
pub(crate) const MAX_TEXT_BYTES: u64 = 1 << 20;

/// The contents of `root/file`, unless it is larger than `limit` bytes.
pub fn read_bytes(root: &Path, file: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    let path = root.join(file);
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => {
            Problem::new(file, "this file is missing; check its name, or restore it")
        }
        _ => Problem::new(file, format!("cannot be read: {error}")),
    };
    // Checked before opening, because opening a pipe would wait for ever.
    let metadata = path.metadata().map_err(failed)?;
    if !metadata.is_file() {
        return Err(Problem::new(file, "this is not a regular file"));
    }
    if metadata.len() > limit {
        let message =
            format!("the file has {} bytes; the limit is {} MiB", metadata.len(), limit >> 20);
        return Err(Problem::new(file, message));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|opened| opened.take(limit).read_to_end(&mut bytes))
        .map_err(failed)?;
    Ok(bytes)
}

/// The text of `root/file`, with no byte order mark and with `\n` at the ends of lines. A mark may
/// say that it is UTF-16, as Windows tools write it.
pub fn read_text(root: &Path, file: &Path) -> Result<String, Problem> {
    decode(file, &read_bytes(root, file, MAX_TEXT_BYTES)?)
}

pub(crate) fn decode(file: &Path, bytes: &[u8]) -> Result<String, Problem> {
    let (text, encoding, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if has_bad_bytes {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
        let message = format!("this is not {} text; save the file as UTF-8", encoding.name());
        return Err(Problem::new(file, message).on_line(1 + line.count()));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.toml"), bytes).unwrap();
        read_text(folder.path(), Path::new("a.toml")).map_err(|problem| problem.to_string())
    }

    #[test]
    fn marks_and_line_ends_make_no_difference() {
        let [little, big]: [Vec<u8>; 2] = [u16::to_le_bytes, u16::to_be_bytes]
            .map(|bytes| "\u{feff}a = 1\r\n".encode_utf16().flat_map(bytes).collect());
        for saved in [b"a = 1\n".as_slice(), b"\xef\xbb\xbfa = 1\r\n", b"a = 1\r", &little, &big] {
            assert_eq!(read(saved).unwrap(), "a = 1\n");
        }
    }

    #[test]
    fn another_encoding_is_named_with_its_line() {
        assert!(
            read(b"a = 1\n# caf\xe9\n").unwrap_err().starts_with("a.toml:2: this is not UTF-8")
        );
        let cut_short = read(b"\xff\xfea\0\n\0b").unwrap_err();
        assert!(cut_short.starts_with("a.toml:2: this is not UTF-16LE"), "{cut_short}");
    }

    #[test]
    fn a_huge_file_is_refused() {
        assert!(read(&vec![b' '; (1 << 20) + 1]).unwrap_err().contains("the limit is 1 MiB"));
    }
}
