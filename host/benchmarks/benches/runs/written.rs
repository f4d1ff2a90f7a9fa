//! The run that is written down in `moths.txt`, which also says how to read it.

use std::collections::BTreeMap;

use hotshot_harness::Scratch;

use crate::Save;

/// Its saves, from the project as it is.
pub fn saves(project: &Scratch) -> Vec<Save> {
    let (mut saves, mut texts) = (Vec::<Save>::new(), BTreeMap::new());
    let (mut lines, mut file) = (include_str!("moths.txt").lines().peekable(), "");
    while let Some(line) = lines.peek() {
        if let Some(title) = line.strip_prefix("= ").or(line.strip_prefix("! ")) {
            saves.push(Save {
                title: title.into(),
                compiles: line.starts_with('='),
                files: Vec::new(),
            });
        }
        file = line.strip_prefix("@ ").unwrap_or(file);
        let [old, new] = ['-', '+'].map(|mark| {
            let marked = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(mark)));
            marked.map(|line| &line[1..]).collect::<Vec<_>>().join("\n")
        });
        let Some(save) = saves.last_mut().filter(|_| !new.is_empty()) else {
            lines.next();
            continue;
        };
        let on_disk = || std::fs::read_to_string(project.root.join(file)).unwrap_or_default();
        let text = texts.entry(file).or_insert_with(on_disk);
        assert!(text.contains(&old), "{}: {file} has no {old:?}", save.title);
        *text =
            if old.is_empty() { format!("{text}\n{new}\n") } else { text.replacen(&old, &new, 1) };
        save.files.retain(|(name, _)| name != file);
        save.files.push((file.to_owned(), text.clone()));
    }
    saves
}
