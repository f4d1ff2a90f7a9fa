//! Finds the line in a driver's complaint about a shader.

use std::path::Path;

use hotshot_world::Problem;

/// The first error in a compiler's or linker's `log` about `source`, the text of `file`.
pub fn first_error(file: &Path, source: &str, log: &str) -> Problem {
    let mut entries = log.lines().map(str::trim).filter(|entry| !entry.is_empty());
    let error = entries.clone().find(|entry| entry.to_lowercase().contains("error"));
    let entry = error.or(entries.next()).unwrap_or("the GL driver refused this shader");
    let (line, message) = match split_place(entry) {
        Some((line, message)) => (Some(line), message),
        None => (line_of_quoted_name(source, entry), entry),
    };
    Problem { line, ..Problem::new(file, message.strip_prefix("error: ").unwrap_or(message)) }
}

/// Drivers write `0:12(5): ...`, `0(12) : ...` or `ERROR: 0:12: ...`.
fn split_place(entry: &str) -> Option<(usize, &str)> {
    let place = entry.trim_start_matches("ERROR: ").strip_prefix('0')?.strip_prefix([':', '('])?;
    let digits = place.find(|c: char| !c.is_ascii_digit())?;
    Some((place[..digits].parse().ok()?, place.split_once(": ")?.1))
}

/// A linker names a variable and no line, so this looks for where the name first appears.
fn line_of_quoted_name(source: &str, entry: &str) -> Option<usize> {
    let name = entry.split(['`', '\'', '"']).nth(1).filter(|name| !name.is_empty())?;
    let mentions = |line: &str| {
        let code = line.split("//").next().unwrap_or_default();
        code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    };
    Some(source.lines().position(mentions)? + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(log: &str) -> String {
        first_error(Path::new("a.frag"), "// uv\nin vec2 uv2;\nin vec3 uv;", log).to_string()
    }

    #[test]
    fn each_way_of_naming_a_line_is_understood() {
        assert_eq!(report("0:2(1): warning: odd\n0:12(5): error: no x\n"), "a.frag:12: no x");
        assert_eq!(report("0(12) : error C1008: no x"), "a.frag:12: error C1008: no x");
        assert_eq!(report("ERROR: 0:12: 'x' : unknown"), "a.frag:12: 'x' : unknown");
    }

    #[test]
    fn a_link_error_points_at_the_variable() {
        assert_eq!(report("error: input `uv' differs"), "a.frag:3: input `uv' differs");
        assert_eq!(report(""), "a.frag: the GL driver refused this shader");
    }
}
