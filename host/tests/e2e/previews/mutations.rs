//! Seeded edits to the real game and the templates. Each preview must play and draw as its build does.
//!
//! `PREVIEW_EDITS=1000 PREVIEW_SEED=7 cargo test --workspace --test e2e mutations -- --ignored --nocapture`
//! is the long form.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use hotshot_api::Rng;
use serde_json::Value;

use super::mutant::{Mutant, pick};
use super::{Outcome, compare};
use crate::harness::{Host, Scratch, setting};

/// What is edited and played.
struct Subject {
    template: Option<&'static str>,
    scene: &'static str,
    /// The folders whose code the scene does not run.
    unused: &'static [&'static str],
    held: &'static str,
    ticks: u32,
    /// Its part of every twenty edits.
    share: u64,
}

const GAME: Subject = Subject {
    template: None,
    scene: "showdown",
    unused: &["classic", "swarm"],
    held: "thrust fire left",
    ticks: 600,
    share: 7,
};

const SUBJECTS: [Subject; 5] = [
    GAME,
    Subject { scene: "classic", unused: &["arcade", "swarm"], share: 1, ..GAME },
    Subject { scene: "swarm", unused: &["arcade", "classic"], ticks: 30, share: 1, ..GAME },
    Subject { template: Some("platformer"), scene: "one", held: "right jump", share: 8, ..GAME },
    Subject {
        template: Some("blank"),
        scene: "main",
        held: "up left",
        ticks: 20,
        share: 3,
        ..GAME
    },
];

#[test]
#[ignore = "needs software GL"]
fn previews_of_the_real_game_and_the_templates_equal_their_builds() {
    let (edits, mut rng) = (setting("PREVIEW_EDITS", 10), Rng::new(setting("PREVIEW_SEED", 1)));
    let mut tally = Tally::default();
    for subject in SUBJECTS.iter().filter(|subject| edits * subject.share >= 20) {
        subject.run(edits * subject.share / 20, &mut rng, &mut tally);
    }
    let Tally { ordinary, previewed, telling, .. } = tally;
    println!("{ordinary} ordinary edits compiled, {previewed} were previewed, {telling} showed");
    assert!(previewed * 10 >= ordinary * 8 && telling > 0);
}

#[derive(Default)]
struct Tally {
    tried: HashSet<u64>,
    ordinary: u64,
    previewed: u64,
    telling: u64,
}

/// What a run of the scene came to.
#[derive(Debug, PartialEq)]
struct Played {
    failure: [Value; 2],
    world: [Value; 2],
    picture: Option<u64>,
}

impl Subject {
    fn run(&self, edits: u64, rng: &mut Rng, tally: &mut Tally) {
        let project = self.template.map_or_else(Scratch::game, Scratch::template);
        let mut files = project.files_under("gameplay/src");
        let left_out = self.unused.iter().chain(&["test", "whole_game", "balance"]);
        files.retain(|file| !left_out.clone().any(|part| file.contains(&format!("/{part}"))));
        let mut host = Host::previewing(&project.root, |command| {
            command.args(["--headless", "--paused", "--scene", self.scene, "--tick-limit"]);
            command.arg(setting("PREVIEW_TICK_LIMIT", 2).to_string())
        });
        host.event("ready");

        let (mut last, mut undo) = (self.play(&mut host), Vec::<(&String, String)>::new());
        let (mut must_undo, mut was_ordinary) = (false, true);
        for _ in 0..edits {
            // Edits pile up. One that is taken back goes in the same save as the next.
            let undone = undo.pop_if(|_| must_undo || rng.chance(0.3));
            let (file, text, mutant, id) = loop {
                let (file, text) = undone.clone().unwrap_or_else(|| {
                    let file = pick(&files, rng).unwrap();
                    (file, project.read(file))
                });
                let Some(mutant) = Mutant::of(&text, rng) else { continue };
                let id = digest((file, &mutant.change));
                if tally.tried.insert(id) {
                    break (file, text, mutant, id);
                }
            };
            undo.push((file, text));
            let name = format!("{id:016x} {} {file}:{}", self.scene, mutant.change);
            println!("trying {name}");
            let save = || project.write(file, &mutant.text);
            let Outcome { early, late } = compare(&mut host, save, |host| self.play(host));
            let shows = late.as_ref().is_some_and(|late| *late != last);
            let verdict = match (&early, &late) {
                (_, None) => "does-not-compile",
                (Err(why), _) => &format!("waited ({})", why["reason"]),
                _ if shows => "same",
                _ => "same-unseen",
            };
            println!("mutation {verdict} {name}");
            let is_broken = late.as_ref().is_none_or(|late| late.picture.is_none());
            must_undo = is_broken || !mutant.is_ordinary;
            // Taking a doubtful edit back may have to wait too.
            let counts = std::mem::replace(&mut was_ordinary, mutant.is_ordinary) && was_ordinary;
            let Some(late) = late else { continue };
            tally.ordinary += u64::from(counts);
            tally.previewed += u64::from(counts && early.is_ok());
            tally.telling += u64::from(early.is_ok() && shows);
            last = late;
        }
    }

    fn play(&self, host: &mut Host) -> Played {
        let warnings = |host: &Host| host.log().matches(" became ").count();
        let earlier = warnings(host);
        host.ok(&format!("hold {}", self.held));
        if self.template == Some("platformer") {
            // It would outlast the restart.
            host.ok(r#"set Progress - . {"coins":0,"found":[]}"#);
        }
        let start = host.send("restart")["error"].clone();
        // Not its backtrace: an endless loop is interrupted wherever it happens to be.
        let fault = host.send(&format!("step {}", self.ticks))["fault"]["message"].clone();
        let state = host.ok("state");
        // The host's notice of an infinite number is in the picture for six seconds.
        if warnings(host) > earlier {
            std::thread::sleep(std::time::Duration::from_secs(7));
        }
        let picture = (fault.is_null() && start.is_null()).then(|| {
            let pixels = host.screenshot().pixels;
            // Leaves out the bottom, where the host says which of the two is running.
            digest(pixels[..pixels.len() / 8 * 7].as_flattened())
        });
        let world = ["hash", "effects"].map(|part| state[part].clone());
        Played { failure: [start, fault], world, picture }
    }
}

fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
