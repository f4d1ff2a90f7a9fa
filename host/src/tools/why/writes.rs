//! From the instructions that changed a field to the assignments that they were part of.

use hotshot_world::{Gauge, StackFrame};
use serde::Serialize;
use serde_json::Value;

use crate::library::{Trace, own_frames};

/// A line that changed a field.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Write {
    pub file: Option<String>,
    pub line: Option<u32>,
    /// For a closure, the function that it is in.
    pub function: String,
    /// The line's text, as it was then.
    pub source: Option<String>,
    /// Innermost first, starting with that line.
    pub backtrace: Vec<StackFrame>,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// In order, and without those that left the value as it was.
pub fn of(trace: &Trace, gauge: &Gauge) -> Vec<Write> {
    let value = |bytes: &Option<Vec<u8>>| gauge.value(bytes.as_ref()?);
    let (mut writes, mut old) = (Vec::<Write>::new(), &trace.first);
    // The bytes before the last write began.
    let mut origin = old;
    for (new, stack) in &trace.steps {
        let (backtrace, after) = (own_frames(stack), value(new));
        // One assignment can take several stores, each to other bytes. A row that comes or goes
        // can hold anything on the way.
        let goes_on = |last: &Write| match (origin, old, new) {
            _ if last.backtrace != backtrace => false,
            (Some(a), Some(b), Some(c)) if last.before.is_some() => {
                !gauge.is_number() && (0..a.len()).all(|at| a[at] == b[at] || b[at] == c[at])
            }
            _ => true,
        };
        if let Some(last) = writes.last_mut().filter(|last| goes_on(last)) {
            last.after = after;
        // With no frame of gameplay's, it is the pool moving its rows when the tick has ended.
        } else if let Some(StackFrame { function, file, line }) = backtrace.first().cloned() {
            let function = function.split("::{").next().unwrap_or_default().to_owned();
            writes.push(Write {
                file,
                line,
                function,
                source: None,
                backtrace,
                before: value(old),
                after,
            });
            origin = old;
        }
        old = new;
    }
    writes.retain(|write| write.before != write.after);
    writes
}
