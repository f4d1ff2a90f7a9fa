//! Writes replies and events as JSON Lines.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use hotshot_world::{Fault, StackFrame};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::build::{Diagnostic, Waiting};

/// What a reply carries besides `reply` and `ok`.
pub type Fields = Map<String, Value>;

/// Something that happened. `docs/protocol.md` lists these.
#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event<'a> {
    Ready {
        generation: u32,
    },
    BuildStarted,
    BuildFailed {
        diagnostics: &'a [Diagnostic],
    },
    Previewed {
        millis: u64,
    },
    Waiting(&'a Waiting),
    Reloaded {
        generation: u32,
        millis: u64,
        changes: &'a [String],
        warnings: usize,
        steps: &'a Fields,
    },
    ReloadRejected {
        error: &'a str,
    },
    Fault {
        #[serde(flatten)]
        fault: &'a Fault,
        tick: u64,
    },
    NonFinite {
        entity: Option<String>,
        field: &'a str,
        value: String,
        tick: u64,
        message: &'a str,
        file: Option<&'a str>,
        line: Option<u32>,
        function: Option<&'a str>,
        backtrace: &'a [StackFrame],
    },
    Paused {
        tick: u64,
        value: Option<Value>,
    },
    Looped {
        from: u64,
        to: u64,
        hash: String,
    },
    NotDeterministic {
        tick: u64,
        field: &'a str,
        message: &'a str,
    },
    ReplayDiverged {
        tick: u64,
        fields: &'a [String],
        entity: Option<String>,
    },
    ReplayEnded {
        tick: u64,
        diverged: bool,
    },
    AssetReloaded {
        path: &'a Path,
        changes: &'a [String],
    },
    #[serde(rename = "asset_failed")]
    AssetUnused {
        path: &'a Path,
        error: &'a str,
        unused: bool,
    },
    AssetFailed {
        path: &'a Path,
        error: &'a str,
    },
}

/// Stdout, which nothing else may write to.
pub struct Output {
    stdout: File,
    wants_events: bool,
    is_closed: bool,
}

impl Output {
    pub fn new(wants_events: bool) -> std::io::Result<Self> {
        Ok(Self { stdout: crate::platform::take_stdout()?, wants_events, is_closed: false })
    }

    pub fn event(&mut self, event: &Event) {
        // Only a path that is not UTF-8 fails to serialise, and no such file is an asset.
        if let Some(Ok(event)) = self.wants_events.then(|| serde_json::to_value(event)) {
            self.write(&event);
        }
    }

    pub fn reply(
        &mut self,
        name: &str,
        outcome: Result<Fields, String>,
        world: Option<impl Serialize>,
    ) {
        #[derive(Serialize)]
        struct Reply<'a, World> {
            reply: &'a str,
            ok: bool,
            #[serde(flatten)]
            fields: Fields,
            #[serde(flatten)]
            world: Option<World>,
        }
        let ok = outcome.is_ok();
        let fields =
            outcome.unwrap_or_else(|error| Fields::from_iter([("error".to_owned(), error.into())]));
        self.write(&Reply { reply: name, ok, fields, world });
    }

    /// Whether the reader has gone away.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// As it is made, since a world can run to gigabytes of text.
    fn write(&mut self, value: &impl Serialize) {
        let mut out = BufWriter::with_capacity(64 << 10, &self.stdout);
        let written = serde_json::to_writer(&mut out, value).map_err(Into::into);
        self.is_closed |= written.and_then(|()| writeln!(out)).and_then(|()| out.flush()).is_err();
    }
}
