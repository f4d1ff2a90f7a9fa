//! Draws the host's [`Status`] over the game.

use std::path::Path;

use glam::{Vec2, Vec4, vec2, vec4};
use hotshot_api::{Align, Canvas, FIELD};
use hotshot_world::Fault;
use hotshot_world::text::{LINE_HEIGHT, MONO_ADVANCE};

use super::status::{Code, Status};

/// Each line is a quad and a label.
pub const MAX_QUADS: usize = 128;

const SIZE: f32 = 12.0;
const LINE: f32 = SIZE * LINE_HEIGHT;
const MARGIN: f32 = 12.0;
/// The overlay's view is never smaller than [`FIELD`].
const COLUMNS: usize = ((FIELD.x - 4.0 * MARGIN) / (SIZE * MONO_ADVANCE)) as usize;
const MAX_STACK_LINES: usize = 8;
const MAX_PANEL_LINES: usize = 24;

const BACKING: Vec4 = vec4(0.02, 0.02, 0.06, 0.86);
const PLAIN: Vec4 = vec4(0.88, 0.91, 0.96, 1.0);
const GOOD: Vec4 = vec4(0.45, 1.0, 0.65, 1.0);
const BUSY: Vec4 = vec4(1.0, 0.82, 0.3, 1.0);
const BAD: Vec4 = vec4(1.0, 0.42, 0.42, 1.0);

/// What the overlay says besides the status.
#[derive(Default)]
pub struct Hints<'a> {
    /// What has stopped the game, and on which tick.
    pub fault: Option<(&'a Fault, u64)>,
    /// The key that resumes, if the user has paused.
    pub resume_key: Option<&'a str>,
    /// The key that goes back to the last good library, if there is such a key and such a library.
    pub revert_key: Option<&'a str>,
    /// The key that mends stale keys.
    pub mend_key: Option<&'a str>,
    /// The files whose last good version is in use: each with the reason, and whether that is
    /// only such keys.
    pub bad_files: Vec<(&'a Path, &'a str, bool)>,
    pub is_watching: bool,
    /// Whether there is no game to show until a build ends.
    pub is_starting: bool,
    /// Where in the past, a loop or a replay the game is.
    pub time: Option<String>,
}

pub fn draw(canvas: &mut Canvas, status: &Status, hints: &Hints) {
    let view = canvas.view();
    if hints.is_starting {
        canvas.text(view / 2.0, 2.0 * SIZE, "Building gameplay").align(Align::Center).tint(PLAIN);
        let below = view / 2.0 - vec2(0.0, 2.0 * LINE);
        canvas
            .text(below, SIZE, "The first build is the slow one.")
            .align(Align::Center)
            .tint(BUSY);
    }
    panel(canvas, &problems(status, hints));

    let mut y = MARGIN + LINE / 2.0;
    if let Some((text, color)) = mark(status) {
        tag(canvas, vec2(view.x - MARGIN, y), Align::Right, &text, color);
    }
    if let Some(key) = hints.resume_key {
        tag(canvas, vec2(MARGIN, y), Align::Left, &format!("paused: {key} resumes"), PLAIN);
    }
    for line in hints.time.iter().flat_map(|time| wrap(time).take(1)) {
        y += if hints.resume_key.is_some() { LINE } else { 0.0 };
        tag(canvas, vec2(MARGIN, y), Align::Left, &line, PLAIN);
    }
    let waiting = status.waiting.iter().filter(|_| matches!(status.code, Code::Building(_)));
    let notices = status.notices.iter().rev().map(|notice| (&notice.text, notice.is_warning));
    for (text, is_warning) in waiting.map(|text| (text, true)).chain(notices) {
        for line in wrap(text).take(3).collect::<Vec<_>>().iter().rev() {
            y += LINE;
            tag(canvas, vec2(MARGIN, y), Align::Left, line, if is_warning { BUSY } else { GOOD });
        }
    }
}

/// The small word in the corner.
fn mark(status: &Status) -> Option<(String, Vec4)> {
    let warnings = match status.warnings {
        0 => String::new(),
        1 => "1 warning".to_owned(),
        count => format!("{count} warnings"),
    };
    let (text, color) = match &status.code {
        Code::Building(step) if step.is_empty() => return Some(("building".to_owned(), BUSY)),
        Code::Building(step) => return Some((format!("building: {step}"), BUSY)),
        Code::Running => return (status.warnings > 0).then_some((warnings, BUSY)),
        Code::Previewed(early) => return Some((format!("previewed in {early} ms"), GOOD)),
        Code::Reloaded { millis, previewed: Some(early), .. } => {
            (format!("previewed in {early} ms, built in {millis}"), GOOD)
        }
        Code::Reloaded { millis, .. } => (format!("reloaded in {millis} ms"), GOOD),
        Code::Failed => ("failed".to_owned(), BAD),
    };
    Some((if warnings.is_empty() { text } else { format!("{text}, {warnings}") }, color))
}

/// Everything that is wrong, as lines that fit the screen.
fn problems(status: &Status, hints: &Hints) -> Vec<(String, Vec4)> {
    let mut lines = Vec::new();
    let mut add = |text: &str, color: Vec4| {
        for line in wrap(text).take(MAX_PANEL_LINES + 1) {
            let color = if line.starts_with("error") { BAD } else { color };
            lines.push((line, color));
        }
    };
    if let Some((fault, tick)) = hints.fault {
        add(&format!("{}: the game is paused on tick {tick}, with nothing lost", fault.kind), BAD);
        add(&fault.message, PLAIN);
        fault.whereabouts().lines().take(MAX_STACK_LINES).for_each(|line| add(line, PLAIN));
        if hints.is_watching {
            let revert =
                hints.revert_key.map(|key| format!(", or press {key} for the last good code"));
            add(&format!("Save a fix to play on{}.", revert.unwrap_or_default()), BUSY);
        }
    }
    if let Some(error) = &status.code_error {
        add(error, PLAIN);
    }
    for &(file, error, is_stale) in &hints.bad_files {
        match (is_stale, hints.mend_key) {
            (true, Some(key)) => {
                add(&format!("{} has stale keys; {key} mends them", file.display()), BUSY)
            }
            (true, None) => add(&format!("{} has stale keys", file.display()), BUSY),
            (false, _) => {
                add(&format!("error: the last good {} stays in use", file.display()), BAD)
            }
        }
        // A rename can leave dozens of stale keys, and the game should stay in sight.
        let more = error.lines().count().saturating_sub(1);
        let more =
            if more > 0 { format!(" (and {more} more, in the terminal)") } else { String::new() };
        add(&format!("{}{more}", error.lines().next().unwrap_or_default()), PLAIN);
    }
    if lines.len() > MAX_PANEL_LINES {
        lines.truncate(MAX_PANEL_LINES - 1);
        lines.push(("... the rest is in the terminal".to_owned(), BUSY));
    }
    lines
}

fn panel(canvas: &mut Canvas, lines: &[(String, Vec4)]) {
    if lines.is_empty() {
        return;
    }
    let view = canvas.view();
    let size = vec2(view.x - 2.0 * MARGIN, lines.len() as f32 * LINE + 2.0 * MARGIN);
    let center = vec2(view.x / 2.0, view.y - MARGIN - size.y / 2.0);
    canvas.rect(center, size).tint(BACKING);
    canvas.rect(vec2(MARGIN + 1.5, center.y), vec2(3.0, size.y)).tint(BAD);
    for (row, (line, color)) in lines.iter().enumerate() {
        let y = view.y - 2.0 * MARGIN - (row as f32 + 0.5) * LINE;
        canvas.text(vec2(2.0 * MARGIN, y), SIZE, line).tint(*color);
    }
}

/// One line of text on its own backing.
fn tag(canvas: &mut Canvas, at: Vec2, align: Align, text: &str, color: Vec4) {
    let width = text.chars().count() as f32 * SIZE * MONO_ADVANCE;
    let toward_middle = if align == Align::Right { -0.5 } else { 0.5 };
    canvas.rect(at + vec2(width * toward_middle, 0.0), vec2(width + SIZE, LINE)).tint(BACKING);
    canvas.text(at, SIZE, text).align(align).tint(color);
}

/// Breaks lines that are too long at a space, and leaves the others exactly as rustc drew them.
fn wrap(text: &str) -> impl Iterator<Item = String> {
    text.trim_end().lines().flat_map(|line| {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let line = rest.take()?;
            let Some((limit, _)) = line.char_indices().nth(COLUMNS) else {
                return Some(line.to_owned());
            };
            let end = line[..limit]
                .rfind(' ')
                .filter(|space| *space > limit / 2)
                .map_or(limit, |space| space + 1);
            rest = Some(&line[end..]);
            Some(line[..end].to_owned())
        })
    })
}

#[cfg(test)]
mod tests {
    use hotshot_world::Frame;

    use super::*;

    fn shown(status: &Status) -> Frame {
        let mut frame = Frame::default();
        let hints = Hints { is_watching: true, ..Hints::default() };
        frame.paint(MAX_QUADS, |canvas| draw(canvas, status, &hints));
        frame
    }

    #[test]
    fn with_nothing_to_say_nothing_is_drawn() {
        let frame = shown(&Status::default());
        assert_eq!((frame.quads.len(), frame.list.labels().count()), (0, 0));
    }

    #[test]
    fn the_mark_says_whether_a_save_was_previewed() {
        let mut status = Status { code: Code::Previewed(90), ..Status::default() };
        assert!(shown(&status).says("previewed in 90 ms"));
        status.reloaded(600);
        assert!(shown(&status).says("previewed in 90 ms, built in 600"));
        status.reloaded(700);
        assert!(shown(&status).says("reloaded in 700 ms"));
    }

    #[test]
    fn a_long_error_is_cut_to_fit_and_keeps_its_start() {
        let mut status = Status { warnings: 2, ..Status::default() };
        status.code_failed(format!("error[E0425]: cannot find `x`\n{}", "é".repeat(100_000)));
        let frame = shown(&status);
        assert!(frame.says("cannot find `x`") && frame.says("the rest is in the terminal"));
        assert!(frame.says("failed, 2 warnings"));
        assert!(
            frame
                .list
                .labels()
                .all(|(label, text)| text.chars().count() <= COLUMNS && label.position.y > 0.0)
        );
    }
}
