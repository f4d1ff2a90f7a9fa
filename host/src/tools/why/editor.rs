//! Opens a line in the user's editor. No shell sees the path.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

pub fn open(file: &Path, line: u32) -> Result<(), String> {
    if !file.is_file() {
        return Err(format!("{} is not a file", file.display()));
    }
    let named = |name| std::env::var(name).ok().filter(|editor| !editor.trim().is_empty());
    let editor = named("VISUAL").or_else(|| named("EDITOR"));
    let editor = editor.ok_or("set VISUAL or EDITOR to your editor, and start the host again")?;
    let mut command = command(&editor, file, line)
        .ok_or_else(|| format!("a quote is left open in `{editor}`"))?;
    let mut child = command.spawn().map_err(|error| format!("cannot start `{editor}`: {error}"))?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// `editor` is a program's path, or a program and its options. `file` is absolute, and so no option.
fn command(editor: &str, file: &Path, line: u32) -> Option<Command> {
    let words = match Path::new(editor).is_file() {
        true => vec![editor.to_owned()],
        // On Windows a backslash is part of a path.
        false => shlex::split(&editor.replace(std::path::MAIN_SEPARATOR, "/"))?,
    };
    let (program, options) = words.split_first()?;
    let name = Path::new(program).file_stem()?.to_string_lossy().to_lowercase();
    let place = OsString::from_iter([file.as_os_str(), format!(":{line}").as_ref()]);
    let mut command = Command::new(program);
    command.args(options);
    match name.trim_end_matches("64") {
        "code" | "code-insiders" | "codium" | "cursor" => command.arg("--goto").arg(place),
        "zed" | "zeditor" | "subl" | "hx" | "helix" => command.arg(place),
        "idea" | "rustrover" | "clion" | "kate" => {
            command.args(["--line", &line.to_string()]).arg(file)
        }
        "notepad" => command.arg(file),
        _ => command.arg(format!("+{line}")).arg(file),
    };
    Some(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_its_own_way_and_the_path_as_one_argument() {
        for (editor, expected) in [
            ("vim", ["vim", "+7", "/a b/$(c).rs"].as_slice()),
            ("'/my apps/code' -r", &["/my apps/code", "-r", "--goto", "/a b/$(c).rs:7"]),
            ("rustrover64.exe", &["rustrover64.exe", "--line", "7", "/a b/$(c).rs"]),
        ] {
            let command = command(editor, Path::new("/a b/$(c).rs"), 7).unwrap();
            let words: Vec<_> =
                [command.get_program()].into_iter().chain(command.get_args()).collect();
            assert_eq!(words, expected);
        }
    }
}
