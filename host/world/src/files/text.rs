//! Reads text as editors really save it.

use std::path::Path;

use crate::Problem;

/// The largest text file that is read: TOML and GLSL.
pub const MAX_TEXT_BYTES: u64 = 1 << 20;

/// A byte order mark may say that it is UTF-16, as Windows tools write it.
pub fn decode(file: &Path, bytes: &[u8]) -> Result<String, Problem> {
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
    use crate::{Files, Table};

    fn read(bytes: &[u8]) -> Result<String, String> {
        let files = Table::default();
        files.put("a.toml", bytes);
        files.text("a.toml".as_ref()).map_err(|problem| problem.to_string())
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
