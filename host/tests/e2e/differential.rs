//! Whatever is done to the files, the host comes to run what a clean `cargo build` makes of them.
//!
//! The long form, to which `DIFFERENTIAL_POLL=1` adds `--poll`:
//! `DIFFERENTIAL_STEPS=200 DIFFERENTIAL_SEED=7 cargo test --workspace --test e2e differential -- --ignored --nocapture`

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use hotshot_api::Rng;
use tempfile::TempDir;

use crate::editing::stride;
use crate::harness::{Host, Scratch, eventually, finish, setting};

/// One of each kind of input. Each `@` stands for three digits, which add to the probe's stride.
const FILES: [(&str, &str); 12] = [
    ("gameplay/src/part/mod.rs", "pub const N: u32 = @ + include!(\"../../../notes/n.txt\");"),
    ("notes/n.txt", "@"),
    ("notes/far.rs", "pub const N: u32 = @;"),
    (".cargo/config.toml", "[env]\nBONUS = \"@\"\n"),
    (
        "crates/rules/Cargo.toml",
        "[package]\nname = \"rules\"\nedition = \"2024\"\ndescription = \"@\"\n",
    ),
    ("crates/rules/src/lib.rs", RULES),
    ("crates/rules/n.txt", "@"),
    ("crates/rules/build.rs", SCRIPT),
    ("crates/rules/tables/a.txt", "@"),
    ("crates/rules/tables/b.txt", "@"),
    (
        "crates/macros/Cargo.toml",
        "# @\n[package]\nname = \"macros\"\nedition = \"2024\"\n[lib]\nproc-macro = true\n",
    ),
    ("crates/macros/src/lib.rs", MACROS),
];
const FOLDERS: [&str; 6] =
    ["gameplay/src", "notes", ".cargo", "crates", "crates/rules/src", "crates/rules/tables"];

const RULES: &str = r#"
const fn number(text: &str) -> u32 { match u32::from_str_radix(text, 10) { Ok(n) => n, _ => panic!() } }
pub const N: u32 = @ + include!("../n.txt") + include!(concat!(env!("OUT_DIR"), "/sum"))
    + number(env!("CARGO_PKG_DESCRIPTION"))
    + match option_env!("BONUS") { Some(bonus) => number(bonus), None => 0 };"#;
const SCRIPT: &str = r#"fn main() {
    println!("cargo::rerun-if-changed=tables");
    let tables = std::fs::read_dir("tables").unwrap().map(|table| std::fs::read_to_string(table.unwrap().path()));
    let sum = tables.fold(@, |sum, text| sum + text.unwrap().parse::<u32>().unwrap());
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/sum", sum.to_string()).unwrap();
}"#;
const MACROS: &str = r#"use proc_macro::TokenStream;
#[proc_macro] pub fn n(_: TokenStream) -> TokenStream { "@".parse().unwrap() }"#;

#[test]
#[ignore = "slow"]
fn the_host_runs_what_a_clean_build_makes() {
    let mut run = Run::new(setting("DIFFERENTIAL_SEED", 1));
    let mut host = run.start_host();
    let mut last_word = String::new();
    for step in 0..setting("DIFFERENTIAL_STEPS", 6) {
        // Sometimes it all happens while no host is running, or cuts a build short.
        let restarts = run.rng.chance(0.15);
        for _ in 0..=run.rng.below(4) {
            println!("{step}: {}", run.do_mischief(&host));
            std::thread::sleep(Duration::from_millis(run.pick(&[0, 0, 5, 60, 250])));
            if restarts && run.rng.chance(0.5) {
                host.kill();
            }
        }
        if restarts {
            host.kill();
            (host, last_word) = (run.start_host(), String::new());
        }
        let wanted = run.clean_stride();
        println!("{step}: a clean build gives {wanted:?}; restarted: {restarts}");
        eventually("the host agrees", || {
            let mut words = host.events_so_far().into_iter();
            last_word = words.rfind(|it| it != "previewed").unwrap_or(last_word.clone());
            match last_word.as_str() {
                "ready" | "reloaded" => wanted == Some(stride(&mut host)),
                word => wanted.is_none() && word == "build_failed",
            }
        });
        if wanted.is_none() {
            run.mend();
        }
    }
}

struct Run {
    project: Scratch,
    rng: Rng,
    /// Holds git's folder, and the targets of links.
    outside: TempDir,
    commits: Vec<String>,
}

impl Run {
    fn new(seed: u64) -> Self {
        let (project, outside) = (Scratch::probe(), tempfile::tempdir().unwrap());
        project.edit(
            "gameplay/Cargo.toml",
            &[
                ("[\"cdylib\"]", "[\"rlib\", \"cdylib\"]"),
                ("\n[dependencies]", "\n[dependencies]\nrules.path = \"../crates/rules\"\nmacros.path = \"../crates/macros\""),
            ],
        );
        let mut run = Self { project, rng: Rng::new(seed), outside, commits: Vec::new() };
        run.mend();
        run.git(&["init"]);
        run.commit();
        run
    }

    fn start_host(&self) -> Host {
        let poll = (setting("DIFFERENTIAL_POLL", 0) == 1).then_some("--poll");
        let flags = ["--headless", "--paused", "--scene", "probe"].into_iter().chain(poll);
        self.project.host(&flags.collect::<Vec<_>>())
    }

    /// Does one thing, and says what.
    fn do_mischief(&mut self, host: &Host) -> String {
        let (file, template) = self.pick(&FILES);
        let (folder, text) = (self.pick(&FOLDERS), self.filled(template));
        let (path, folder_path) = (self.project.root.join(file), self.project.root.join(folder));
        let aside = self.outside.path().join(self.rng.below(u32::MAX).to_string());
        let what = match self.rng.below(16) {
            0..=2 => (self.project.write(file, text), "write").1,
            3..=5 => (self.project.restore(file, text), "restore with an old date").1,
            6 => (self.project.write(file, "@ broken ("), "break").1,
            7 => (fs::remove_file(path), "delete").1,
            8 => {
                let old = fs::read(&path).unwrap_or_default();
                self.project.write(file, text);
                std::thread::sleep(Duration::from_millis(self.rng.below(300).into()));
                self.project.restore(file, old);
                "write and take back"
            }
            9 => {
                fs::write(&aside, text).unwrap();
                fs::remove_file(&path).ok();
                symlink(&aside, &path).ok();
                "replace with a link"
            }
            10 => {
                let table = format!("crates/rules/tables/{}.txt", self.rng.below(3));
                self.project.restore(&table, self.rng.below(1000).to_string());
                return format!("add {table}");
            }
            11 => {
                fs::remove_dir_all(folder_path).ok();
                std::thread::sleep(Duration::from_millis(self.pick(&[0, 100, 700])));
                self.mend();
                return format!("remove {folder}, and make it again");
            }
            12 => return format!("swap {folder}: {:?}", self.swap(folder)),
            13 => return format!("commit {}", self.commit()),
            14 => {
                let commit = self.rng.below(self.commits.len() as u32) as usize;
                self.commit();
                self.git(&["checkout", "--force", &self.commits[commit]]);
                return format!("check out {}", self.commits[commit]);
            }
            _ => return format!("clear the cache: {:?}", fs::remove_dir_all(host.runs())),
        };
        format!("{what} {file}")
    }

    /// Puts in the folder's place a copy that was edited elsewhere.
    fn swap(&mut self, folder: &str) -> std::io::Result<()> {
        let path = self.project.root.join(folder);
        let [new, old] = ["new", "old"].map(|name| self.project.root.with_file_name(name));
        [&new, &old].iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
        Command::new("cp").arg("-aL").args([&path, &new]).output()?;
        for (file, template) in FILES {
            if let (Ok(within), true) = (Path::new(file).strip_prefix(folder), self.rng.chance(0.6))
            {
                let text = self.filled(template);
                self.project.restore(new.join(within).to_str().unwrap(), text);
            }
        }
        fs::rename(&path, old).and_then(|()| fs::rename(new, path))
    }

    /// Brings back whatever is missing or broken.
    fn mend(&mut self) {
        let items = "mod part; #[path = \"../../notes/far.rs\"] mod far;";
        let sum = "u32 = part::N + far::N + rules::N + macros::n!()";
        let code = Scratch::probe_code(&[("// items", items), ("u32 = 1", sum)]);
        for (file, template) in FILES.into_iter().chain([(Scratch::CODE, &*code)]) {
            let old = fs::read_to_string(self.project.root.join(file)).unwrap_or_default();
            if old.len() != template.replace('@', "123").len() {
                let text = self.filled(template);
                self.project.restore(file, text);
            }
        }
    }

    fn commit(&mut self) -> String {
        self.git(&["add", "--all", ".", ":!host", ":!assets", ":!shaders", ":!Cargo.lock"]);
        self.git(&["commit", "--allow-empty", "--message", "A step"]);
        let commit = self.git(&["rev-parse", "--short", "HEAD"]);
        self.commits.push(commit.clone());
        commit
    }

    fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(&self.project.root).env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.env("GIT_DIR", self.outside.path().join("git")).env("GIT_WORK_TREE", ".");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = git.args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// The stride of a library for which plain cargo has compiled all three crates from nothing.
    fn clean_stride(&self) -> Option<u64> {
        let built = Scratch::target().join("debug");
        for part in [".fingerprint", "build"] {
            for unit in fs::read_dir(built.join(part)).into_iter().flatten().flatten() {
                let name = unit.file_name().into_string().unwrap();
                if ["gameplay-", "rules-", "macros-"].iter().any(|it| name.starts_with(it)) {
                    fs::remove_dir_all(unit.path()).unwrap();
                }
            }
        }
        let cargo = self.project.cargo().args(["build", "--package", "gameplay"]).output().unwrap();
        cargo.status.success().then(|| {
            let run = finish(&self.project.root, |command| {
                command.args(["--scene", "probe", "--ticks", "1", "--library"]);
                command.arg(built.join(crate::harness::LIBRARY))
            });
            let state: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
            state["resources"]["Counter"]["count"].as_u64().unwrap()
        })
    }

    fn filled(&mut self, template: &str) -> String {
        template.replace('@', &(100 + self.rng.below(900)).to_string())
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.below(choices.len() as u32) as usize]
    }
}
