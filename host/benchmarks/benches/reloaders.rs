//! The shipped game's crate under Hotshot, hot-lib-reloader and subsecond: the wait from a write
//! until the new code runs. It needs Linux, and `dx` on the PATH: `cargo install dioxus-cli@0.7.10`.
//!
//! The peers build with their default profile, which does not optimise, and only call one function.
//! hot-lib-reloader's `cargo build` is started at the write, with no watcher's delay, and its own
//! wait for the library is cut from 500 ms to 20. Neither keeps the values of a struct that changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use benchmarks::heading;
use benchmarks::timing::{Samples, interleave};
use benchmarks::waits::{Plain, SHOOT, Wait, a_struct, headless, millis, one_line};
use hotshot_harness::{Scratch, cargo, setting};

/// Writes the number that the newest code gives to a file, until the benchmark ends.
const LOOP: &str = r#"
fn run(mut round: impl FnMut() -> u64) {
    let (parent, mut last) = (std::os::unix::process::parent_id(), None);
    while std::os::unix::process::parent_id() == parent {
        let now = round();
        if last.replace(now) != Some(now) {
            std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../round"), now.to_string()).unwrap();
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}"#;

const LOADER: &str = r#"
fn main() {
    let (folder, wait) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../target/debug"), std::time::Duration::from_millis(20));
    let mut library = hot_lib_reloader::LibReloader::new(folder, "gameplay", Some(wait), None).unwrap();
    run(|| {
        library.update().unwrap();
        unsafe { library.get_symbol::<fn() -> u64>(b"edited_round\0").unwrap()() }
    });
}"#;

const PATCHED: &str = r#"
fn main() {
    dioxus_devtools::connect_subsecond();
    run(|| dioxus_devtools::subsecond::call(|| { std::hint::black_box(hotshot_entry as *const ()); shoot::round() }));
}"#;

fn main() -> anyhow::Result<()> {
    benchmarks::build_host()?;
    let project = Scratch::game();
    let source = project.read(SHOOT);
    let text = |edit: fn(&str, u64) -> String, round| {
        format!("{}\npub fn round() -> u64 {{ {round} }}", edit(&source, round))
    };
    project.write(SHOOT, text(one_line, 0));
    let (mut plain, mut host) = (Plain::new(&project), headless(&project, "arcade", &[]));
    let peers = [Peer::hot_lib_reloader(&project)?, Peer::subsecond(&project)?];

    heading(&["edit", "Hotshot", "its real build", "hot-lib-reloader", "subsecond", "plain cargo"]);
    let rounds = setting("ROUNDS", 7);
    for (first, name, edit) in [
        (1, "one line of `fn shoot`", one_line as fn(&str, u64) -> String),
        (1 + rounds, "a field added to `Bullet`", a_struct),
    ] {
        let (mut built, mut cargos) = (Vec::new(), Vec::new());
        let [ours, loaded, patched] = interleave(rounds as usize, |round, who| {
            let round = first + round as u64;
            if let Some(peer) = who.checked_sub(1) {
                return peers[peer].wait(&text(edit, round), round);
            }
            let wait = Wait::after(&mut host, || project.write(SHOOT, text(edit, round)), |_| {});
            built.push(wait.built);
            cargos.push(plain.build(&mut host).0);
            wait.running
        });
        let (built, cargos) = (Samples(built), Samples(cargos));
        let cells = [&ours, &built, &loaded, &patched]
            .map(|it| format!("{:.0} ms, {:.2}", it.median(), it.over(&cargos)));
        println!("| {name} | {} | {:.0} ms |", cells.join(" | "), cargos.median());
    }
    Ok(())
}

/// A workspace with a copy of gameplay, and the program that runs it.
struct Peer {
    root: PathBuf,
    program: Child,
    /// Whether a save needs `cargo build`.
    is_built: bool,
}

impl Peer {
    fn hot_lib_reloader(project: &Scratch) -> anyhow::Result<Self> {
        let entry = "#[unsafe(no_mangle)] pub fn edited_round() -> u64 { shoot::round() }";
        let root = copy(
            project,
            "hot-lib-reloader",
            "[lib]\ncrate-type = [\"cdylib\"]",
            ("lib.rs", entry),
        )?;
        fs::create_dir_all(root.join("loader/src"))?;
        fs::write(
            root.join("loader/Cargo.toml"),
            package("loader", "hot-lib-reloader = \"=0.8.2\""),
        )?;
        fs::write(root.join("loader/src/main.rs"), [LOADER, LOOP].concat())?;
        fs::write(
            root.join("Cargo.toml"),
            "[workspace]\nresolver = \"3\"\nmembers = [\"gameplay\", \"loader\"]",
        )?;
        for package in ["loader", "gameplay"] {
            build(&root, package);
        }
        Self::start(Command::new(root.join("target/debug/loader")), root, true)
    }

    fn subsecond(project: &Scratch) -> anyhow::Result<Self> {
        let root = copy(
            project,
            "subsecond",
            "dioxus-devtools = \"=0.7.10\"",
            ("main.rs", &[PATCHED, LOOP].concat()),
        )?;
        fs::write(
            root.join("Cargo.toml"),
            "[workspace]\nresolver = \"3\"\nmembers = [\"gameplay\"]",
        )?;
        let mut dx = Command::new("dx");
        dx.args(["serve", "--hot-patch", "--desktop", "--interactive=false", "--addr=127.0.0.1"]);
        dx.current_dir(root.join("gameplay")).env_remove("CARGO_TARGET_DIR");
        Self::start(dx, root, false)
    }

    fn start(mut command: Command, root: PathBuf, is_built: bool) -> anyhow::Result<Self> {
        fs::remove_file(root.join("round")).ok();
        let log = fs::File::create(root.join("log"))?;
        let program = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?;
        let peer = Self { root, program, is_built };
        peer.await_round(0, Duration::from_secs(900));
        Ok(peer)
    }

    fn wait(&self, text: &str, round: u64) -> f64 {
        // For whoever had the last turn to come to rest.
        std::thread::sleep(Duration::from_secs(1));
        let start = Instant::now();
        fs::write(self.root.join(SHOOT), text).unwrap();
        if self.is_built {
            build(&self.root, "gameplay");
        }
        self.await_round(round, Duration::from_secs(60));
        millis(start)
    }

    fn await_round(&self, round: u64, patience: Duration) {
        let start = Instant::now();
        while fs::read_to_string(self.root.join("round")).ok() != Some(round.to_string()) {
            assert!(
                start.elapsed() < patience,
                "round {round} never ran; see {}/log",
                self.root.display()
            );
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.program.kill().ok();
        self.program.wait().ok();
    }
}

/// Copies gameplay, with more in its manifest, and with another name and more code for its root file.
fn copy(
    project: &Scratch,
    name: &str,
    manifest: &str,
    (file, code): (&str, &str),
) -> anyhow::Result<PathBuf> {
    let root = Scratch::target().with_file_name(name);
    for path in project.files_under("gameplay/src") {
        let is_root = path == Scratch::CODE;
        let to = if is_root { root.join("gameplay/src").join(file) } else { root.join(&path) };
        fs::create_dir_all(to.parent().unwrap_or(&root))?;
        fs::write(to, project.read(&path) + if is_root { code } else { "" })?;
    }
    let api = benchmarks::project().join("host/api");
    let needs = format!("hotshot-api.path = {api:?}\nglam = \"0.34\"\nlog = \"0.4\"\n{manifest}");
    fs::write(root.join("gameplay/Cargo.toml"), package("gameplay", &needs))?;
    Ok(root)
}

fn package(name: &str, dependencies: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n[dependencies]\n{dependencies}"
    )
}

fn build(root: &Path, package: &str) {
    let mut cargo = cargo();
    cargo.args(["build", "-p", package]).current_dir(root).env_remove("CARGO_TARGET_DIR");
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
