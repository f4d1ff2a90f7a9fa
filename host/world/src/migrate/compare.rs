//! Compares two types: plans the conversion, and puts each difference into words.

use super::convert::{Arm, Convert, Move};
use super::pairing::Pairing;
use crate::schema::{Field, Leaf, Shape, Type, Variant, leaves, same_fields};

/// The differences found so far.
#[derive(Default)]
pub struct Differences {
    /// One line for each, for the user.
    pub changes: Vec<String>,
    /// Former names and new ones, for naming stale keys in data files.
    pub renames: Vec<(String, String)>,
    /// What may or may not be a rename. A wrong guess would put values in the wrong field.
    pub doubts: Vec<String>,
}

impl Differences {
    /// Notes that something in `place` has a new name, if it has.
    pub fn note_rename(&mut self, place: &str, old: &str, new: &str) {
        if old == new {
            return;
        }
        self.changes.push(format!("{place}: renamed {old} to {new}"));
        // A data file has a key for each step of a path; the stale one is the first that differs.
        let shared = old.split('.').zip(new.split('.')).take_while(|(old, new)| old == new).count();
        if let Some(stale) = old.split('.').nth(shared) {
            let steps: Vec<&str> = new.split('.').skip(shared).collect();
            let same_depth = old.split('.').count() == new.split('.').count();
            self.renames.push((
                stale.to_owned(),
                if same_depth { steps[0].to_owned() } else { steps.join(".") },
            ));
        }
    }

    /// Plans the conversion of a struct's or a variant's fields; `defaults` is the new value that
    /// they start from. Also says which old leaf each new leaf is.
    pub fn fields(
        &mut self,
        place: &str,
        old: &[Field],
        new: &[Field],
        defaults: &[u8],
    ) -> (Convert, Pairing) {
        let (old, new) = (leaves(old), leaves(new));
        let mut pairing = Pairing::by_name(&leaf_names(&old), &leaf_names(&new));
        // Moved into or out of a nested struct.
        pairing.by(|from, to| old[from].field.name == new[to].field.was);
        pairing.by(|from, to| old[from].field.name == new[to].field.name);
        self.pair_renamed(place, &old, &new, &mut pairing);

        let mut moves = Vec::new();
        for (to, leaf) in new.iter().enumerate() {
            let default = || leaf.field.ty.to_json(&defaults[leaf.range()]);
            let Some(source) = pairing.sources[to].map(|from| &old[from]) else {
                self.changes.push(format!("{place}: added {} = {}", leaf.path, default()));
                continue;
            };
            self.note_rename(place, &source.path, &leaf.path);
            let (from_type, to_type) = (&source.field.ty, &leaf.field.ty);
            match self.types(&format!("{place}.{}", leaf.path), from_type, to_type) {
                Some(convert) => moves.push(Move { from: source.offset, to: leaf.offset, convert }),
                None => self.changes.push(format!(
                    "{place}: {} was {from_type} and is now {to_type}, so its values were reset to {}",
                    leaf.path,
                    default()
                )),
            }
        }
        for from in pairing.dropped() {
            self.changes.push(format!("{place}: removed {}, and its values", old[from].path));
        }
        if pairing.is_reordered() {
            self.changes.push(format!("{place}: reordered the fields"));
        }
        (Convert::fields(moves), pairing)
    }

    /// Pairs what an editor's rename leaves: same place, same type, new name. A place is the gap
    /// between two fields that stayed, so that it holds when something else is added further up.
    fn pair_renamed(&mut self, place: &str, old: &[Leaf], new: &[Leaf], pairing: &mut Pairing) {
        let old_gaps = gaps((0..old.len()).map(|from| pairing.target(from).map(|_| from)));
        let new_gaps = gaps(pairing.sources.iter().copied());
        let could_be = |from: usize, to: usize| {
            old_gaps[from].after == new_gaps[to].after
                && old[from].field.ty.same_layout(&new[to].field.ty)
        };
        // A rename leaves the attributes alone, which tells it from an addition beside it.
        pairing
            .by(|from, to| could_be(from, to) && old[from].field.default == new[to].field.default);
        pairing.by(could_be);
        // Several neighbours, all renamed.
        pairing.by(|from, to| could_be(from, to) && old_gaps[from] == new_gaps[to]);

        for from in pairing.dropped() {
            if let Some(to) =
                (0..new.len()).find(|to| pairing.sources[*to].is_none() && could_be(from, *to))
            {
                self.doubts.push(format!(
                    "{place}: cannot tell whether `{0}` became `{1}`; put #[was(\"{0}\")] on the field \
                     that it became, or remove it in a save of its own",
                    old[from].path, new[to].path
                ));
            }
        }
    }

    /// `None` if the types have nothing in common.
    fn types(&mut self, place: &str, old: &Type, new: &Type) -> Option<Convert> {
        if old.same_layout(new) && !has_fresh_hint(old, new) {
            return Some(Convert::Copy(new.size));
        }
        let convert = match (&old.shape, &new.shape) {
            (Shape::Struct(from), Shape::Struct(to)) => {
                return Some(self.fields(place, from, to, &new.default_value()).0);
            }
            (Shape::Enum { variants: from, .. }, Shape::Enum { variants: to, .. }) => {
                return Some(self.variants(place, from, to, new));
            }
            (Shape::Array { item: from, len: old_len }, Shape::Array { item: to, len }) => {
                let item = Box::new(self.types(&format!("{place}[]"), from, to)?);
                if len != old_len {
                    let effect = if len < old_len {
                        "dropping the last items"
                    } else {
                        "with defaults at the end"
                    };
                    self.changes
                        .push(format!("{place}: resized from {old_len} to {len}, {effect}"));
                }
                return Some(Convert::Array {
                    len: *len.min(old_len),
                    strides: (from.size, to.size),
                    item,
                });
            }
            (
                Shape::Option { some: from, payload, .. },
                Shape::Option { some: to, payload: new_payload, none },
            ) => {
                let some = Box::new(to_some(new, *new_payload, self.types(place, from, to)?));
                let if_none = Box::new(Arm::Kept { blank: none.clone(), fields: Convert::Copy(0) });
                return Some(Convert::FromOption {
                    from: old.clone(),
                    payload: *payload,
                    some,
                    if_none,
                });
            }
            (Shape::Option { some, payload, .. }, _) => Convert::FromOption {
                from: old.clone(),
                payload: *payload,
                some: Box::new(self.types(place, some, new)?),
                if_none: Box::new(Arm::Lost(format!("{place}: None became the default"))),
            },
            (_, Shape::Option { some, payload, .. }) => {
                to_some(new, *payload, self.types(place, old, some)?)
            }
            (Shape::Number(from), Shape::Number(to)) => {
                Convert::Number { from: *from, to: *to, place: place.to_owned() }
            }
            (Shape::Text(_), Shape::Text(_)) => {
                Convert::Text { from: old.clone(), to: new.clone(), place: place.to_owned() }
            }
            _ => return None,
        };
        self.changes.push(format!("{place}: changed from {old} to {new}"));
        Some(convert)
    }

    fn variants(
        &mut self,
        place: &str,
        old: &[Variant],
        new: &[Variant],
        new_type: &Type,
    ) -> Convert {
        let mut pairing = Pairing::by_name(&variant_names(old), &variant_names(new));
        pairing.by(|from, to| from == to && same_fields(&old[from].fields, &new[to].fields));

        let mut arms = Vec::new();
        for (from, variant) in old.iter().enumerate() {
            let Some(to) = pairing.target(from) else {
                self.changes.push(format!("{place}: removed the variant {}", variant.name));
                arms.push(Arm::Lost(format!("{place}: {} became the default", variant.name)));
                continue;
            };
            self.note_rename(place, &variant.name, &new[to].name);
            let mut blank = vec![0; new_type.size];
            new_type.write_variant(to, &mut blank);
            let (fields, _) = self.fields(
                &format!("{place}.{}", new[to].name),
                &variant.fields,
                &new[to].fields,
                &blank,
            );
            arms.push(Arm::Kept { blank, fields });
        }
        for (variant, _) in new.iter().zip(&pairing.sources).filter(|(_, source)| source.is_none())
        {
            self.changes.push(format!("{place}: added the variant {}", variant.name));
        }
        if pairing.is_reordered() {
            self.changes.push(format!("{place}: reordered the variants"));
        }
        Convert::Enum(arms)
    }
}

/// Where an unpaired leaf lies.
#[derive(Clone, Copy, Default, PartialEq)]
struct Gap {
    /// The old number of the paired leaf before it.
    after: Option<usize>,
    /// Its place among the leaves from that one to the next paired one, and their number.
    place: usize,
    len: usize,
}

/// Takes, for each leaf, its old number if it is paired.
fn gaps(paired: impl Iterator<Item = Option<usize>>) -> Vec<Gap> {
    let paired: Vec<_> = paired.collect();
    let runs = paired.chunk_by(|_, next| next.is_none());
    runs.flat_map(|run| (0..run.len()).map(|place| Gap { after: run[0], place, len: run.len() }))
        .collect()
}

fn to_some(option: &Type, payload: usize, some: Convert) -> Convert {
    let mut blank = vec![0; option.size];
    option.write_some(&mut blank);
    Convert::ToSome { blank, payload, some: Box::new(some) }
}

/// Hints can swap two names and leave the layout looking the same.
pub fn has_fresh_hint(old: &Type, new: &Type) -> bool {
    let in_fields = |old: &[Field], new: &[Field]| {
        old.iter().zip(new).any(|(old, new)| old.was != new.was || has_fresh_hint(&old.ty, &new.ty))
    };
    match (&old.shape, &new.shape) {
        (Shape::Array { item: old, .. }, Shape::Array { item: new, .. })
        | (Shape::Option { some: old, .. }, Shape::Option { some: new, .. }) => {
            has_fresh_hint(old, new)
        }
        (Shape::Enum { variants: old, .. }, Shape::Enum { variants: new, .. }) => old
            .iter()
            .zip(new)
            .any(|(old, new)| old.was != new.was || in_fields(&old.fields, &new.fields)),
        _ => in_fields(old.fields(), new.fields()),
    }
}

fn leaf_names<'a>(leaves: &'a [Leaf]) -> Vec<(&'a str, &'a str)> {
    leaves.iter().map(|leaf| (leaf.path.as_str(), leaf.former_path.as_str())).collect()
}

fn variant_names(variants: &[Variant]) -> Vec<(&str, &str)> {
    variants.iter().map(|variant| (variant.name.as_str(), variant.was.as_str())).collect()
}
