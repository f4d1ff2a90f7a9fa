//! A run that nobody chose: every commit to gameplay's code between two releases, a hunk at a time.
//!
//! The hunks are made in git's order, and there is a save whenever the crate then compiles. A commit
//! of more than [`MAX_HUNKS`] is one save.

use std::process::Command;

use hotshot_harness::Scratch;

use crate::Save;

/// From the first release, before which gameplay need not compile with today's api.
const COMMITS: &str = "5e5545d..da77167";
const MAX_HUNKS: usize = 100;
const CODE: &str = "gameplay/src";

pub fn commits() -> Vec<String> {
    git(&["log", "--reverse", "--format=%h", COMMITS, "--", CODE])
        .lines()
        .map(str::to_owned)
        .collect()
}

/// Gives the project the code and the data from before a commit.
pub fn check_out_before(project: &Scratch, commit: &str) {
    for folder in [CODE, "assets"] {
        std::fs::remove_dir_all(project.root.join(folder)).unwrap();
    }
    let archive = project.root.join("before.tar");
    git(&["archive", "-o", archive.to_str().unwrap(), &format!("{commit}^"), CODE, "assets"]);
    let mut tar = Command::new("tar");
    assert!(tar.current_dir(&project.root).arg("-xmf").arg(archive).status().unwrap().success());
}

/// The saves that lead to a commit. Finding them changes the project's files.
pub fn saves(project: &Scratch, commit: &str) -> Vec<Save> {
    let (before, mut steps) = (format!("{commit}^"), Vec::new());
    for file in git(&["diff", "--no-renames", "--name-only", &before, commit, "--", CODE]).lines() {
        let [old, new] =
            [&before, commit].map(|version| git(&["show", &format!("{version}:{file}")]));
        for hunk in
            git(&["diff", &before, commit, "--", file]).lines().filter(|it| it.starts_with("@@"))
        {
            // As in `@@ -12,7 +12,9 @@`.
            let [old_end, new_end] = [1, 2].map(|part| {
                let mut numbers = hunk.split(' ').nth(part).unwrap()[1..]
                    .split(',')
                    .map(|it| it.parse::<usize>().unwrap());
                numbers.next().unwrap().max(1) - 1 + numbers.next().unwrap_or(1)
            });
            let lines = new
                .split_inclusive('\n')
                .take(new_end)
                .chain(old.split_inclusive('\n').skip(old_end));
            steps.push((file.to_owned(), lines.collect::<String>()));
        }
    }
    let mut check = project.cargo();
    check.args(["check", "--quiet", "-p", "gameplay"]);
    let (mut saves, mut files) = (Vec::new(), Vec::<(String, String)>::new());
    for (index, (file, text)) in steps.iter().enumerate() {
        crate::put(project, file, text);
        files.retain(|(name, _)| name != file);
        files.push((file.clone(), text.clone()));
        if (steps.len() <= MAX_HUNKS || index + 1 == steps.len())
            && check.output().unwrap().status.success()
        {
            let title = format!("{commit}, up to hunk {} of {}", index + 1, steps.len());
            saves.push(Save { title, compiles: true, files: std::mem::take(&mut files) });
        }
    }
    assert!(files.is_empty(), "{commit} does not compile with today's api");
    saves
}

/// What it prints, which for a file that a version lacks is nothing.
fn git(arguments: &[&str]) -> String {
    let output = Command::new("git").current_dir(benchmarks::project()).args(arguments).output();
    String::from_utf8(output.expect("git").stdout).unwrap()
}
