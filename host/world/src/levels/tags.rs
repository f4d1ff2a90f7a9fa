//! An animation's records, from either of Aseprite's kinds of file.

use hotshot_api::abi::Span;
use hotshot_api::abi::levels::{StepRecord, TagRecord};
use hotshot_api::glam::UVec2;
use hotshot_api::{Picture, SpriteId};

use super::records::Records;

const MAX_BYTES: usize = 16 << 20;

/// What is shown, and for how many milliseconds.
pub type Frame = (Picture, u16);

#[derive(Default)]
pub struct Tag {
    pub name: String,
    /// Its first and last frames.
    pub frames: [usize; 2],
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// How many times it plays, or 0 for no end. Each way of a ping-pong counts.
    pub repeat: u16,
}

pub fn part(sprite: SpriteId, corner: UVec2, size: UVec2) -> Picture {
    Picture::part(sprite, corner.x as u16, corner.y as u16, size.x as u16, size.y as u16)
}

pub fn write(frames: &[Frame], mut tags: Vec<Tag>) -> Result<Vec<u8>, String> {
    let last = frames.len().checked_sub(1).ok_or("it has no frames")?;
    tags.insert(0, Tag { frames: [0, last], ..Tag::default() });
    let (mut out, mut records) = (Records::after::<Span>(), Vec::new());
    for Tag { name, frames: [from, to], is_reversed, is_ping_pong, repeat } in tags {
        let mut round = (frames.get(from..=to).filter(|it| !it.is_empty()).map(<[_]>::to_vec))
            .ok_or_else(|| format!("the tag `{name}` has frames {from} to {to}, of 0 to {last}"))?;
        if is_reversed {
            round.reverse();
        }
        let (mut shown, turn) = (round.len() * usize::from(repeat), round.len() - 1);
        if is_ping_pong && turn > 0 {
            // The frames at both ends show once at each turn.
            round.extend(round.clone()[1..turn].iter().rev());
            shown = turn * usize::from(repeat) + usize::from(repeat > 0);
        }
        let mut steps: Vec<StepRecord> = Vec::new();
        for (picture, millis) in round {
            let start = steps.last().map_or(0, |step| step.until);
            steps.push(StepRecord { until: start.saturating_add(millis.max(1).into()), picture });
        }
        let after = |count: usize| count.checked_sub(1).map_or(0, |last| steps[last].until);
        let rounds = after(steps.len()).saturating_mul((shown / steps.len()) as u32);
        records.push(TagRecord {
            name: out.text(&name),
            size: steps[0].picture.sheet.size(),
            end: rounds.saturating_add(after(shown % steps.len())),
            steps: out.table(&steps),
        });
        if out.bytes() > MAX_BYTES {
            return Err("its tags have more than 400,000 frames in all; split it".to_owned());
        }
    }
    let root = out.table(&records);
    Ok(out.finish(root))
}
