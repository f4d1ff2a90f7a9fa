//! A game for the web: bundled and on a plain static server, or served live.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use crate::host::hotshot;

/// Uses the toolchain in the folder that `WASM_RUST` names, if this one has no wasm target.
pub fn with_wasm_target(command: &mut Command) -> &mut Command {
    let Some(bin) = std::env::var_os("WASM_RUST").map(|it| PathBuf::from(it).join("bin")) else {
        return command;
    };
    command
        .env("CARGO", bin.join("cargo"))
        .env("RUSTC", bin.join("rustc"))
        .env_remove("LD_LIBRARY_PATH")
}

/// The files of a project's bundle.
pub fn web_bundle(project: &Path) -> BTreeMap<String, Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("game.zip");
    let run = crate::finish(project, |it| {
        with_wasm_target(it.args(["bundle", "--web", "--out"]).arg(&out))
    });
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    let mut zip = zip::ZipArchive::new(Cursor::new(std::fs::read(out).unwrap())).unwrap();
    let count = zip.len();
    let unpack = |place| {
        let (mut file, mut bytes) = (zip.by_index(place).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().to_owned(), bytes)
    };
    (0..count).map(unpack).collect()
}

/// A server that sends files, and no header but those without which no page works.
pub struct StaticServer {
    pub port: u16,
    /// By path, without the first slash.
    pub files: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
}

impl StaticServer {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), files: Arc::default() };
        let files = server.files.clone();
        std::thread::spawn(move || {
            for (mut stream, files) in listener.incoming().flatten().map(|it| (it, files.clone())) {
                std::thread::spawn(move || {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                    let path = &head.first()?.split(' ').nth(1)?[1..];
                    let body = files.lock().unwrap().get(path).cloned();
                    let status = if body.is_some() { "200 OK" } else { "404 Not Found" };
                    let kind = if path.ends_with(".js") { "text/javascript" } else { "text/html" };
                    let head = format!(
                        "HTTP/1.0 {status}\r\nContent-Type: {kind}\r\nCache-Control: no-store\r\n\r\n"
                    );
                    stream.write_all(&[head.into(), body.unwrap_or_default()].concat()).ok()
                });
            }
        });
        server
    }

    /// Puts a bundle in a folder, and returns the address of its page.
    pub fn put(&self, folder: &str, bundle: &BTreeMap<String, Vec<u8>>) -> String {
        let inside = bundle.iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes.clone()));
        self.files.lock().unwrap().extend(inside);
        format!("http://127.0.0.1:{}/{folder}/index.html", self.port)
    }
}

/// A running `hotshot --web`.
pub struct LiveServer {
    pub url: String,
    child: Child,
    _home: TempDir,
}

impl LiveServer {
    pub fn start(project: &Path, arguments: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = hotshot(project, home.path());
        with_wasm_target(command.args(arguments).args(["--web", "0"]));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let url = log.find_map(|line| {
            eprintln!("{line}");
            Some(line.strip_prefix("serving at ")?.trim().to_owned())
        });
        std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
        Self { url: url.expect("an address"), child, _home: home }
    }
}

impl Drop for LiveServer {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
