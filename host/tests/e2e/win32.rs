//! What only Windows has: its window messages, its files of symbols, and its spellings of a path.

use std::fs;
use std::ptr::{null, null_mut};

use hotshot_world::State;
use hotshot_world::{Disk, Files};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    FindWindowExW, GUI_INMOVESIZE, GUITHREADINFO, GetGUIThreadInfo, GetWindowThreadProcessId,
    PostMessageW, SC_MOVE, WM_CLOSE, WM_KEYDOWN, WM_KEYUP, WM_SYSCOMMAND,
};
use windows_sys::w;

use crate::editing::{counter, with_stride};
use crate::harness::{Host, Scratch, eventually, is_running, prebuilt_library, repository};

/// A key's number in Windows, and on the keyboard.
const SPACE: (usize, isize) = (0x20, 0x39);
const ENTER: (usize, isize) = (0x0d, 0x1c);

/// A game's window, and its thread.
struct Window(HWND, u32);

impl Window {
    fn of(host: &mut Host) -> Self {
        eventually("a frame", || host.frames() > 0);
        let (mut window, mut process) = (null_mut(), 0);
        loop {
            // SAFETY: the title ends in a zero, and Windows checks a window's handle.
            let thread = unsafe {
                window = FindWindowExW(null_mut(), window, null(), w!("Hotshot"));
                GetWindowThreadProcessId(window, &mut process)
            };
            assert!(!window.is_null(), "the game has no window");
            if process == host.id() {
                return Self(window, thread);
            }
        }
    }

    fn post(&self, message: u32, word: usize, long: isize) {
        // SAFETY: none of the messages here carries a pointer.
        assert_ne!(unsafe { PostMessageW(self.0, message, word, long) }, 0);
    }

    fn key(&self, message: u32, (key, scancode): (usize, isize)) {
        self.post(message, key, scancode << 16 | 1);
    }

    fn is_being_moved(&self) -> bool {
        let mut info =
            GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
        // SAFETY: the struct says how large it is.
        unsafe { GetGUIThreadInfo(self.1, &mut info) };
        info.flags & GUI_INMOVESIZE != 0
    }
}

#[test]
#[ignore = "needs a desktop with OpenGL"]
fn a_window_takes_keys_reloads_draws_while_it_is_moved_and_saves_as_it_closes() {
    let project = Scratch::probe();
    let mut host = project.host(&[]);
    host.event("ready");
    let window = Window::of(&mut host);
    window.key(WM_KEYDOWN, SPACE);
    eventually("fire", || counter(&mut host)["fired"].as_u64() > Some(0));
    window.key(WM_KEYUP, SPACE);

    project.write(Scratch::CODE, with_stride(2).replace("0.0, 0.0, 0.5", "0.0, 0.5, 0.0"));
    host.event("reloaded");
    assert_eq!(host.screenshot().at(700, 200), [0, 128, 0]);

    // From the window's menu. It is the same loop as for a drag, and needs no mouse.
    window.post(WM_SYSCOMMAND, SC_MOVE as usize, 0);
    eventually("the move", || window.is_being_moved());
    let before = host.frames();
    eventually("frames during the move", || host.frames() > before + 30);
    assert!(window.is_being_moved());
    window.key(WM_KEYDOWN, ENTER);
    eventually("the move's end", || !window.is_being_moved());

    let (tick, stats) = (host.ok("step 5000")["tick"].as_u64().unwrap(), host.ok("stats"));
    window.post(WM_CLOSE, 0, 0);
    eventually("the host's end", || !is_running(host.id().into()));
    assert!(host.close().success());
    assert!(State::load(stats["autosave"].as_str().unwrap().as_ref()).unwrap().tick() >= tick);
}

#[cfg(target_env = "msvc")]
#[test]
fn in_process_each_library_has_its_own_symbols_beside_it() {
    let project = Scratch::probe();
    let mut host = project.host(&["--headless", "--paused", "--in-process", "--profile=edit"]);
    host.event("ready");
    project.write(Scratch::CODE, with_stride(2));
    host.event("reloaded");

    let runs = host.runs();
    let mut libraries = Disk::new(&runs).list("");
    libraries.retain(|file| file.extension().is_some_and(|kind| kind == "dll"));
    assert_eq!(libraries.len(), 2);
    for library in libraries.iter().map(|library| runs.join(library)) {
        let bytes = fs::read(&library).unwrap();
        let parsed = object::File::parse(&*bytes).unwrap();
        let wanted = object::Object::pdb_info(&parsed).unwrap().unwrap();
        let symbols = fs::read(library.with_file_name(str::from_utf8(wanted.path()).unwrap()));
        assert!(symbols.unwrap().windows(16).any(|bytes| bytes == wanted.guid()));
    }
}

#[test]
fn an_autosave_that_the_release_kept_under_another_spelling_is_found() {
    let (home, library) = (tempfile::tempdir().unwrap(), prebuilt_library());
    let spelt = std::path::absolute(repository().join("")).unwrap();
    let start = || {
        Host::start(&spelt, |command| {
            command.args(["--headless", "--paused", "--resume", "--library"]).arg(library);
            command.env("HOTSHOT_HOME", home.path())
        })
    };
    let name = spelt.file_name().unwrap().display();
    let hash = hotshot_api::describe::key(spelt.to_str().unwrap()) as u32;
    let released = home.path().join(format!("data/saves/{name}-{hash:08x}"));
    let mut host = start();
    host.ok("step 9");
    let save = home.path().join("a.save");
    host.ok(&format!("save {}", save.display()));
    host.ok("step 9");
    assert!(host.close().success());

    fs::create_dir_all(&released).unwrap();
    fs::rename(save, released.join("autosave.save")).unwrap();
    assert_eq!(start().world()["tick"], 9);
}
