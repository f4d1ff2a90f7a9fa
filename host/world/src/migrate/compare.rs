//! Compares two types: plans the conversion, and puts each difference into words.

use super::convert::{Arm, Convert, Move};
use super::differences::{Apart, Comparison};
use crate::schema::{Field, Leaf, Shape, Type, Variant, leaves, same_fields};

impl Comparison<'_> {
    /// Whether a value can simply be copied. Names can change places and leave the layout as it was.
    pub fn is_same(&self, old: &Type, new: &Type) -> bool {
        old.same_layout(new)
            && match self.apart {
                Apart::Known(steps) => !(has_names(new) && steps.reach_into(&self.within)),
                Apart::OneSave | Apart::Unknown => !has_fresh_hint(old, new),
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
    ) -> (Convert, Vec<Option<usize>>) {
        let (old, new) = (leaves(old), leaves(new));
        let pairing =
            self.pair(place, "field", [&leaf_names(&old), &leaf_names(&new)], |pairing| {
                // Moved into or out of a nested struct.
                pairing.by(|from, to| old[from].field.name == new[to].field.was);
                pairing.by(|from, to| old[from].field.name == new[to].field.name);
                // A rename leaves the attributes alone, which tells it from an addition beside it.
                pairing.by_place(
                    |from, to| old[from].field.ty.same_layout(&new[to].field.ty),
                    |from, to| old[from].field.default == new[to].field.default,
                )
            });

        let mut moves = Vec::new();
        for (to, leaf) in new.iter().enumerate() {
            let default = || leaf.field.ty.to_json(&defaults[leaf.range()]);
            let Some(source) = pairing.sources[to].map(|from| &old[from]) else {
                self.say_gap(format!("{place}: added {} = {}", leaf.path, default()));
                continue;
            };
            self.say_rename(place, &source.path, (&leaf.path, &leaf.former_path));
            let (from_type, to_type) = (&source.field.ty, &leaf.field.ty);
            let its_place = format!("{place}.{}", leaf.path);
            match self.inside(&leaf.path, |inside| inside.types(&its_place, from_type, to_type)) {
                Some(convert) => moves.push(Move { from: source.offset, to: leaf.offset, convert }),
                None => {
                    self.gaps += 1;
                    self.say_loss(format!(
                        "{place}: {} was {from_type} and is now {to_type}, so its values were reset to {}",
                        leaf.path,
                        default()
                    ));
                }
            }
        }
        for from in pairing.dropped() {
            self.say_loss(format!("{place}: removed {}, and its values", old[from].path));
        }
        if pairing.is_reordered() {
            self.say(format!("{place}: reordered the fields"));
        }
        (Convert::fields(moves), pairing.sources)
    }

    /// `None` if the types have nothing in common.
    fn types(&mut self, place: &str, old: &Type, new: &Type) -> Option<Convert> {
        if self.is_same(old, new) {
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
                let resized = format!("{place}: resized from {old_len} to {len}");
                if len < old_len {
                    self.say_loss(format!("{resized}, dropping the last items"));
                } else if len > old_len {
                    self.say_gap(format!("{resized}, with defaults at the end"));
                }
                return Some(Convert::Array {
                    len: *len.min(old_len),
                    strides: (from.size, to.size),
                    item,
                });
            }
            (
                Shape::Array { item: from, .. } | Shape::List { item: from, .. },
                Shape::Array { item: to, .. } | Shape::List { item: to, .. },
            ) => {
                let item = Box::new(self.types(&format!("{place}[]"), from, to)?);
                let room = |ty: &Type| match ty.shape {
                    Shape::List { capacity, .. } => Some(capacity),
                    _ => None,
                };
                if room(old) != room(new) {
                    self.say(format!("{place}: changed from {old} to {new}"));
                }
                let (from, to, place) = (old.clone(), new.clone(), place.to_owned());
                return Some(Convert::List { from, to, item, place });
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
        self.say(format!("{place}: changed from {old} to {new}"));
        Some(convert)
    }

    fn variants(
        &mut self,
        place: &str,
        old: &[Variant],
        new: &[Variant],
        new_type: &Type,
    ) -> Convert {
        let alike = |from: usize, to: usize| same_fields(&old[from].fields, &new[to].fields);
        let names = [&variant_names(old)[..], &variant_names(new)];
        let pairing = self.pair(place, "variant", names, |pairing| pairing.by_place(alike, alike));

        let mut arms = Vec::new();
        for (from, variant) in old.iter().enumerate() {
            let Some(to) = pairing.target(from) else {
                self.say(format!("{place}: removed the variant {}", variant.name));
                arms.push(Arm::Lost(format!("{place}: {} became the default", variant.name)));
                continue;
            };
            let Variant { name, was, fields } = &new[to];
            self.say_rename(place, &variant.name, (name, was));
            let mut blank = vec![0; new_type.size];
            new_type.write_variant(to, &mut blank);
            let (fields, _) = self.inside(name, |inside| {
                inside.fields(&format!("{place}.{name}"), &variant.fields, fields, &blank)
            });
            arms.push(Arm::Kept { blank, fields });
        }
        for to in pairing.added() {
            self.say(format!("{place}: added the variant {}", new[to].name));
        }
        if pairing.is_reordered() {
            self.say(format!("{place}: reordered the variants"));
        }
        Convert::Enum(arms)
    }
}

fn has_names(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Struct(_) | Shape::Enum { .. }) || ty.inner().is_some_and(has_names)
}

fn to_some(option: &Type, payload: usize, some: Convert) -> Convert {
    let mut blank = vec![0; option.size];
    option.write_some(&mut blank);
    Convert::ToSome { to: option.clone(), blank, payload, some: Box::new(some) }
}

/// Hints can swap two names and leave the layout looking the same.
fn has_fresh_hint(old: &Type, new: &Type) -> bool {
    let in_fields = |old: &[Field], new: &[Field]| {
        old.iter().zip(new).any(|(old, new)| old.was != new.was || has_fresh_hint(&old.ty, &new.ty))
    };
    if let Some((old, new)) = old.inner().zip(new.inner()) {
        return has_fresh_hint(old, new);
    }
    match (&old.shape, &new.shape) {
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
