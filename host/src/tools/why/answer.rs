//! Why a field has its value. A line is named only if the call that was made again has led to the
//! very world that was recorded.

use hotshot_world::{Archive, Author, Change, Subject, Suspect, Until};
use serde::Serialize;
use serde_json::Value;

use super::writes::{self, Write};
use crate::platform::HAS_WRITE_TRAPS;
use crate::tools::locator::Doubles;

/// `docs/protocol.md` explains the fields.
#[derive(Serialize)]
pub struct Answer {
    #[serde(skip)]
    pub subject: Subject,
    #[serde(skip)]
    pub moment: u64,
    pub tick: Option<u64>,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub cause: Option<&'static str>,
    pub writes: Vec<Write>,
    pub older_code: bool,
    pub note: Option<String>,
}

/// `running` is the number of today's code.
pub fn why(
    archive: &Archive,
    subject: &Subject,
    until: Until,
    doubles: &mut Doubles,
    running: u16,
) -> Result<Answer, String> {
    let Change { tick, moment, author, before, after, suspect } = archive.why(subject, until)?;
    let (subject, writes) = (subject.clone(), Vec::new());
    let mut answer = Answer {
        subject,
        moment,
        tick: None,
        before,
        after,
        cause: None,
        writes,
        older_code: false,
        note: None,
    };
    let Some(author) = author else {
        let note = format!("it has not changed since tick {tick}, where the history begins");
        return Ok(Answer { before: answer.after.clone(), note: Some(note), ..answer });
    };
    // The call may have found it so.
    let was_ready = suspect
        .as_ref()
        .is_some_and(|it| answer.subject.value_in(&it.incident.state) == answer.after);
    let (cause, note) = match author {
        Author::Edit => ("edit", "it was set by hand, in the inspector or by a command"),
        Author::Load => ("load", "it came with the load of a save or a replay"),
        Author::Host => (
            "host",
            "the host set it, to restore the player's progress or the world before a preview",
        ),
        Author::Start(_) if was_ready => ("scene", "the scene began so, from its data files"),
        Author::Reload(_) if was_ready => {
            ("migration", "it came with a migration to new types or data")
        }
        Author::Start(_) => ("start", "it changed as the scene started"),
        Author::Reload(_) => ("reload", "it changed in a reload, by a migration or by `reloaded`"),
        Author::Tick(_) => ("update", "gameplay changed it in that tick"),
    };
    (answer.tick, answer.cause, answer.note) = (Some(tick), Some(cause), Some(note.to_owned()));
    if let (false, Author::Tick(code) | Author::Start(code) | Author::Reload(code)) =
        (was_ready, author)
    {
        let [then, now] = [code, running].map(|code| doubles.build_of(code));
        answer.older_code = then.zip(now).map_or(code != running, |(a, b)| !a.has_sources_of(b));
        let suspect =
            suspect.ok_or_else(|| "the world just before that call was not kept".to_owned());
        if let Err(reason) = suspect.and_then(|suspect| answer.find_lines(&suspect, doubles)) {
            answer.note = Some(format!("{note}; the line is not known, because {reason}"));
        }
    }
    Ok(answer)
}

impl Answer {
    fn find_lines(&mut self, suspect: &Suspect, doubles: &mut Doubles) -> Result<(), String> {
        let Suspect { incident, gauge, outcome } = suspect;
        if !HAS_WRITE_TRAPS {
            return Err("writes can be traced only on x86-64 Linux".to_owned());
        }
        let (again, trace) = doubles.of(incident.code)?.trace(incident, &gauge.spot)?;
        if again.hash() != outcome.hash() || self.subject.value_in(&again) != self.after {
            return Err("the same call gave another world when it was made again: a file that it \
                 read has changed, or gameplay depends on a clock, a static or its effects"
                .to_owned());
        }
        let mut writes = writes::of(&trace, gauge);
        if writes.last().is_none_or(|last| last.after != self.after) {
            return Err("no function of gameplay's was seen to write it".to_owned());
        }
        for write in &mut writes {
            let place = doubles.build_of(incident.code).zip(write.file.as_ref().zip(write.line));
            write.source = place.and_then(|(build, (file, line))| build.line(file, line));
        }
        let notes = [
            (self.older_code, "these lines are of older code, which has been reloaded since"),
            (trace.is_cut, "only the last of that call's many writes are listed"),
        ];
        let notes: Vec<_> =
            notes.into_iter().filter_map(|(is_so, it)| is_so.then_some(it)).collect();
        (self.writes, self.note) = (writes, Some(notes.join("; ")).filter(|it| !it.is_empty()));
        Ok(())
    }
}
