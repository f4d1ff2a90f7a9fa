//! `--library`: files that are not a whole, matching library never replace the one that runs.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::editing::{stride, with_stride};
use crate::harness::{Host, Scratch, assert_says};

fn play(project: &Scratch, library: &Path, flags: &[&str]) -> Host {
    let mut host = Host::start(&project.root, |command| {
        command
            .args(["--headless", "--paused", "--scene", "probe", "--library"])
            .arg(library)
            .args(flags)
    });
    host.event("ready");
    host
}

/// A library of this Rust code, which knows nothing of Hotshot.
fn other_library(folder: &Path, code: &str) -> Vec<u8> {
    fs::write(folder.join("other.rs"), code).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--crate-type=cdylib", "other.rs", "-o", "other.bin"]).current_dir(folder);
    assert!(rustc.status().unwrap().success());
    fs::read(folder.join("other.bin")).unwrap()
}

#[test]
fn cut_foreign_and_half_written_libraries_are_rejected_with_the_cause() {
    let project = Scratch::probe();
    let first = fs::read(project.build("first")).unwrap();
    project.write(Scratch::CODE, with_stride(2));
    let second = fs::read(project.build("second")).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let identifying_as = |identity: u64| {
        other_library(
            folder.path(),
            &format!("#[no_mangle] extern \"C\" fn hotshot_entry() -> u64 {{ {identity} }}"),
        )
    };
    let mut bad = vec![
        (b"not a library".to_vec(), "another kind of file"),
        (other_library(folder.path(), ""), "no entry symbol `hotshot_entry`"),
        // As the first release answers.
        (identifying_as(0x1_9ef2_7093), "run `hotshot upgrade`"),
        (identifying_as(hotshot_api::abi::fingerprint() ^ 1), "run `hotshot upgrade`"),
    ];
    // A DLL ends in padding and names that no loader reads, and is whole without them.
    let tail = if cfg!(windows) { 1025 } else { 1 };
    bad.extend(
        [20, 4096, second.len() / 20, second.len() - tail]
            .map(|len| (second[..len].to_vec(), "cut short")),
    );

    for flags in [[].as_slice(), &["--in-process"]] {
        let library = folder.path().join("watched.so");
        fs::write(&library, &first).unwrap();
        let mut host = play(&project, &library, flags);
        for (bytes, cause) in &bad {
            fs::write(&library, bytes).unwrap();
            assert_says(&host.event("reload_rejected")["error"], cause);
            assert_eq!(stride(&mut host), 1);
        }

        let mut file = File::create(&library).unwrap();
        for chunk in second.chunks(second.len() / 3 + 1) {
            assert_eq!(stride(&mut host), 1);
            std::thread::sleep(Duration::from_millis(150));
            file.write_all(chunk).unwrap();
        }
        drop(file);
        host.skip_to("reloaded");
        assert_eq!(stride(&mut host), 2);
    }
}

#[test]
fn a_library_that_crashes_as_it_loads_is_rejected() {
    let project = Scratch::probe();
    let library = project.build("crashing");
    let mut host = play(&project, &library, &[]);
    let folder = tempfile::tempdir().unwrap();
    let section = cfg_select! {
        windows => ".CRT$XCU",
        target_os = "macos" => "__DATA,__mod_init_func",
        _ => ".init_array",
    };
    let code = &format!(
        "extern \"C\" fn crash() {{ std::process::abort() }}
         #[used] #[link_section = {section:?}] static AT_LOAD: extern \"C\" fn() = crash;"
    );
    fs::write(&library, other_library(folder.path(), code)).unwrap();
    assert_says(&host.event("reload_rejected")["error"], "while it was being loaded");
    assert_eq!(stride(&mut host), 1);
}
