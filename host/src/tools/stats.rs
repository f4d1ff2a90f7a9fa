//! What `stats` says of the simulation and the display.

use std::ops::RangeInclusive;

use hotshot_world::{History, Mark, Mode, Simulation};
use serde_json::{Value, json};

use super::control::Fields;
use crate::display::Display;
use crate::library::Library;

pub fn of(simulation: &Simulation<Library>, display: &Display) -> Fields {
    let seed = simulation.games.present().seed();
    let (timeline, costs) = (simulation.games.timeline(), &simulation.timings);
    let mut timings = json!({ "tick_millis": costs.tick.millis, "draw_millis": costs.draw.millis });
    if let Some(frames) = display.stage.window().map(|window| window.frames()) {
        timings["frames"] = frames.count.into();
        timings["fps"] = frames.fps.into();
        timings["render_millis"] = frames.draw_millis.into();
        timings["draw_calls"] = frames.draw_calls.into();
    }
    let (from, to) = timeline.range().map(RangeInclusive::into_inner).unzip();
    let mark = |Mark { tick, kind, text }: &Mark| json!({ "tick": tick, "kind": format!("{kind:?}").to_lowercase(), "text": text });
    let history = json!({
        "from": from,
        "to": to,
        "in_past": simulation.games.past().is_some(),
        "off": timeline.why_off(),
        "bytes": timeline.memory(),
        "max_bytes": History::CAP,
        "record_millis": costs.record_millis(timeline),
        "seek_millis": costs.seek.millis,
        "marks": timeline.marks().iter().map(mark).collect::<Value>(),
    });
    let replay = match simulation.mode() {
        Mode::Replay(playback) => {
            let (played, ticks, diverged_at) = playback.progress();
            json!({ "played": played, "ticks": ticks, "diverged_at": diverged_at })
        }
        _ => Value::Null,
    };
    let fields = [
        ("fault", json!(simulation.run.fault().map(|(fault, _)| fault))),
        ("seed", seed.into()),
        ("worker", simulation.engine.code().and_then(Library::worker_id).into()),
        ("quads", display.frame.quads.len().into()),
        ("timings", timings),
        ("history", history),
        ("loop", json!(simulation.mode().stretch())),
        ("replay", replay),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
