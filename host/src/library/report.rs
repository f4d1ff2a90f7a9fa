//! Reads what a library or its worker reported of a fault: the message, and gameplay's own frames.

use hotshot_world::folder::with_slashes;
use hotshot_world::{Fault, FaultKind, StackFrame};

const MAX_FRAMES: usize = 32;

/// The fault of a call that left this `report`. `end` is how its worker ended, if it did.
pub fn read(report: &str, end: Option<Fault>) -> Fault {
    let words: String = report.split('\0').step_by(2).collect();
    let mut words = words.trim_end().to_owned();
    // A panic's message starts with its place.
    if let Some((file, rest)) = words.split_once(".rs:") {
        words = format!("{}.rs:{rest}", with_slashes(file).display());
    }
    if words.contains("SetLoggerError") {
        words += "; Hotshot has installed a logger already, so remove yours";
    }
    let mut fault = match end {
        None => Fault::new(FaultKind::Panic, words),
        Some(end) if words.is_empty() => end,
        // Its hook was still naming the frames, which can take Windows longer than a tick may.
        Some(end) if end.kind == FaultKind::Hang && !report.contains('\0') => {
            Fault::new(FaultKind::Panic, words)
        }
        // A panic that cannot unwind aborts, after its hook has reported it.
        Some(end) => Fault::new(end.kind, format!("{words}; {}", end.message)),
    };
    fault.backtrace = own_frames(report.split('\0').nth(1).unwrap_or_default());
    fault
}

/// std prints a line for each function and, given debug info, another that starts with "at".
pub fn own_frames(stack: &str) -> Vec<StackFrame> {
    let (mut frames, mut lines) = (Vec::new(), stack.lines().map(str::trim).peekable());
    while let Some(line) = lines.next() {
        let place = lines.next_if(|line| line.starts_with("at "));
        let function = line.split_once(": ").map_or(line, |(_number, function)| function);
        if !function.trim_start_matches('<').starts_with("gameplay::")
            && !function.contains(" as gameplay::")
            // What `export!` puts around every call.
            || function.starts_with("gameplay::hotshot_entry::{")
        {
            continue;
        }
        let (file, line) = place.and_then(|place| file_and_line(&place[3..])).unzip();
        frames.push(StackFrame { function: function.replace("gameplay::", ""), file, line });
    }
    // A function that calls itself is named once, with the innermost line that is known.
    frames.dedup_by(|outer, inner| {
        if outer.function == inner.function && inner.line.is_none() {
            std::mem::swap(outer, inner);
        }
        outer.function == inner.function
    });
    frames.truncate(MAX_FRAMES);
    frames
}

/// Takes `path:line:column`, or `path:line`.
fn file_and_line(place: &str) -> Option<(String, u32)> {
    let (rest, last) = place.rsplit_once(':')?;
    let with_column = rest.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok());
    let (path, line) = with_column.unwrap_or((rest, last));
    Some((with_slashes(path).to_str()?.trim_start_matches("./").to_owned(), line.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_that_is_slow_to_name_its_frames_is_no_hang() {
        let kind = |report| read(report, Some(Fault::new(FaultKind::Hang, "no answer"))).kind;
        assert_eq!(kind("lib.rs:1:1: boom\n"), FaultKind::Panic);
        assert_eq!(["", "caught\n\0 0: gameplay::update\0"].map(kind), [FaultKind::Hang; 2]);
    }

    #[test]
    fn only_gameplays_frames_are_kept_and_of_two_panics_the_first_stack() {
        let report = "first\n\0\
               0: fastrand::global_rng::u32
                         at /registry/fastrand/src/global_rng.rs:9:1
               1: <gameplay::homing::Seeker as core::ops::Drop>::drop
                         at ./gameplay/src/homing.rs:12:5
               2: core::ptr::drop_in_place<gameplay::homing::Seeker>
               3: gameplay::deep
               4: gameplay::deep
                         at C:/my game/lib.rs:7
               5: gameplay::update
               6: hotshot_entry
            \0second\n\0 0: gameplay::other\0";
        let fault = read(report, Some(Fault::crash("aborted")));
        assert_eq!(fault.message, "first\nsecond; aborted");
        let frames: Vec<_> = fault.backtrace.iter().map(ToString::to_string).collect();
        let expected = [
            "`<homing::Seeker as core::ops::Drop>::drop`, at gameplay/src/homing.rs:12",
            "`deep`, at C:/my game/lib.rs:7",
            "`update`",
        ];
        assert_eq!(frames, expected);
    }
}
