//! Reads users' files: within a size limit, and as editors really save them.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::Problem;

/// The largest text file that is read: TOML and GLSL.
const MAX_TEXT_BYTES: u64 = 1 << 20;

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

/// The text of `root/file`, with no byte order mark and with `\n` at the ends of lines.
pub fn read_text(root: &Path, file: &Path) -> Result<String, Problem> {
    let text = decode(&read_bytes(root, file, MAX_TEXT_BYTES)?).map_err(|line| {
        Problem::new(file, "this is not UTF-8 text; save the file as UTF-8").on_line(line)
    })?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// UTF-8, or the UTF-16 that Windows tools write. The error is the line of the first bad byte.
fn decode(bytes: &[u8]) -> Result<String, usize> {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            return std::str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
                1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count()
            });
        }
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16(&units).map_err(|_| 1)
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
        let utf16: Vec<u8> =
            "\u{feff}a = 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [b"a = 1\n".as_slice(), b"\xef\xbb\xbfa = 1\r\n", b"a = 1\r", &utf16] {
            assert_eq!(read(saved).unwrap(), "a = 1\n");
        }
    }

    #[test]
    fn another_encoding_is_named_with_its_line() {
        assert!(
            read(b"a = 1\n# caf\xe9\n").unwrap_err().starts_with("a.toml:2: this is not UTF-8")
        );
    }

    #[test]
    fn a_huge_file_is_refused() {
        assert!(read(&vec![b' '; (1 << 20) + 1]).unwrap_err().contains("the limit is 1 MiB"));
    }
}
