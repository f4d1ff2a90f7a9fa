//! Carries one value from its old type to its new one. The plan is made once for a pool, by
//! [`compare`](super::compare), and then run for every row.

use std::collections::BTreeMap;

use crate::schema::{Number, Type};

/// How to turn the bytes of one type into those of another. The target starts as its default.
#[derive(Debug)]
pub enum Convert {
    /// The layouts are the same.
    Copy(usize),
    Number {
        from: Number,
        to: Number,
        place: String,
    },
    Text {
        from: Type,
        to: Type,
        place: String,
    },
    Fields(Vec<Move>),
    /// The first `len` items; the strides are the old and the new item's size.
    Array {
        len: usize,
        strides: (usize, usize),
        item: Box<Convert>,
    },
    /// Every item, where either side is a list. One with no room is a misfit.
    List {
        from: Type,
        to: Type,
        item: Box<Convert>,
        place: String,
    },
    /// By old tag.
    Enum(Vec<Arm>),
    /// From an option: `if_none` for a `None`, or else the payload.
    FromOption {
        from: Type,
        payload: usize,
        some: Box<Convert>,
        if_none: Box<Arm>,
    },
    /// To an option: start as the `Some` in `blank`, and fill in the payload.
    ToSome {
        to: Type,
        blank: Vec<u8>,
        payload: usize,
        some: Box<Convert>,
    },
}

/// One field, from its old offset to its new one.
#[derive(Debug)]
pub struct Move {
    pub from: usize,
    pub to: usize,
    pub convert: Convert,
}

/// What becomes of one variant.
#[derive(Debug)]
pub enum Arm {
    /// The new variant with its defaults, and the fields to carry over into it.
    Kept { blank: Vec<u8>, fields: Convert },
    /// It has no counterpart, so the default stays. The text tells the user.
    Lost(String),
}

/// What could not be carried over.
#[derive(Default)]
pub struct Tally<'plan> {
    /// The first value that does not fit its new type.
    pub misfit: Option<String>,
    /// How many values met each [`Arm::Lost`].
    pub lost: BTreeMap<&'plan str, usize>,
    /// Whether the target holds a value, of which a variant or a `Some` keeps what is not written.
    pub is_layer: bool,
}

impl Convert {
    pub fn run<'plan>(&'plan self, old: &[u8], new: &mut [u8], tally: &mut Tally<'plan>) {
        match self {
            Self::Copy(len) => new[..*len].copy_from_slice(&old[..*len]),
            Self::Number { from, to, place } => {
                if to.write(from.read(old), new).is_none() {
                    tally.misfit.get_or_insert_with(|| {
                        format!("{place} = {} does not fit {to}", from.to_json(old))
                    });
                }
            }
            Self::Text { from, to, place } => match from.text(old) {
                text if text.len() <= to.size => {
                    new[..to.size].fill(0);
                    new[..text.len()].copy_from_slice(text);
                }
                _ => {
                    tally.misfit.get_or_insert_with(|| {
                        format!("{place} = {} does not fit {to}", from.to_json(old))
                    });
                }
            },
            Self::Fields(moves) => {
                for Move { from, to, convert } in moves {
                    convert.run(&old[*from..], &mut new[*to..], tally);
                }
            }
            Self::Array { len, strides, item } => {
                for index in 0..*len {
                    item.run(&old[index * strides.0..], &mut new[index * strides.1..], tally);
                }
            }
            Self::List { from, to, item, place } => {
                let Some(items) = from.items(old) else { return };
                // Its default has items of its own, which have nothing to do with these.
                if !tally.is_layer {
                    to.resize(new, 0);
                }
                to.resize(new, items.len);
                let Some(room) = to.items(new) else { return };
                if room.len < items.len {
                    tally.misfit.get_or_insert_with(|| {
                        format!("{place} has {} items, which do not fit {to}", items.len)
                    });
                }
                for (from, to) in items.offsets().zip(room.offsets()) {
                    item.run(&old[from..], &mut new[to..], tally);
                }
            }
            Self::Enum(arms) => match arms.get(usize::from(old[0])) {
                Some(Arm::Kept { blank, fields }) if tally.is_layer && blank[0] == new[0] => {
                    fields.run(old, new, tally)
                }
                Some(arm) => arm.run(old, new, tally),
                None => {}
            },
            Self::FromOption { from, payload, some, .. } if from.is_some(old) => {
                some.run(&old[*payload..], new, tally)
            }
            Self::FromOption { if_none, .. } => if_none.run(old, new, tally),
            Self::ToSome { to, blank, payload, some } => {
                if !(tally.is_layer && to.is_some(new)) {
                    new[..blank.len()].copy_from_slice(blank);
                }
                some.run(old, &mut new[*payload..], tally);
            }
        }
    }

    /// Fields that stayed side by side become one copy, which is most of them in most edits.
    pub fn fields(mut moves: Vec<Move>) -> Self {
        moves.sort_by_key(|field| field.from);
        moves.dedup_by(|next, last| match (&mut last.convert, &next.convert) {
            (Self::Copy(len), Self::Copy(more))
                if (last.from + *len, last.to + *len) == (next.from, next.to) =>
            {
                *len += more;
                true
            }
            _ => false,
        });
        Self::Fields(moves)
    }
}

impl Arm {
    fn run<'plan>(&'plan self, old: &[u8], new: &mut [u8], tally: &mut Tally<'plan>) {
        match self {
            Self::Kept { blank, fields } => {
                new[..blank.len()].copy_from_slice(blank);
                fields.run(old, new, tally);
            }
            Self::Lost(what) => *tally.lost.entry(what).or_default() += 1,
        }
    }
}
