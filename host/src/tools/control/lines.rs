//! Splits stdin into commands.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use super::Line;

const MAX_LINE_BYTES: usize = 64 << 10;

/// Every line of `input` that is not blank. One that is too long or not UTF-8 comes as an error.
pub fn read_lines(input: impl Read) -> impl Iterator<Item = Line> {
    let mut input = BufReader::new(input);
    let next_line = move || {
        let mut bytes = Vec::new();
        (&mut input)
            .take(MAX_LINE_BYTES as u64 + 1)
            .read_until(b'\n', &mut bytes)
            .ok()
            .filter(|read| *read > 0)?;
        let text = String::from_utf8_lossy(&bytes);
        let fault = if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n').ok()?;
            "the line is longer than the limit of 64 KiB"
        } else if let Cow::Owned(_) = text {
            "the line is not UTF-8"
        } else {
            return Some(Line::parse(&text));
        };
        let name = Line::parse(&text).map(|line| line.name).unwrap_or_default();
        Some(Some(Line { name, command: Err(fault.to_owned()) }))
    };
    std::iter::from_fn(next_line).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_is_one_command_however_bad() {
        let long = format!("hold {}\n", "a ".repeat(100_000));
        let input = [b"\xef\xbb\xbfpause\r\n\n  \nhold \xff\n", long.as_bytes(), b"quit"].concat();
        let lines: Vec<_> =
            read_lines(input.as_slice()).map(|line| (line.name, line.command.is_ok())).collect();
        let expected = [("pause", true), ("hold", false), ("hold", false), ("quit", true)];
        assert_eq!(lines, expected.map(|(name, ok)| (name.to_owned(), ok)));
    }
}
