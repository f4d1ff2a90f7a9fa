//! Values as JSON, both ways. Data files and the control protocol both come in through here.

use std::collections::BTreeSet;
use std::ops::Deref;

use hotshot_api::{Entity, SpriteId, describe};
use serde_json::{Map, Value, json};

use super::parts::word;
use super::{Field, Items, Shape, Type};
use crate::folder::spellings;
use crate::{Step, unknown};

/// Nobody reads past the first few, and looking for a suggestion takes time.
const MAX_MISTAKES: usize = 50;

/// Whether text that names these is an id, which can stand for a name of any length.
fn is_id(names: &str) -> bool {
    !names.is_empty()
}

impl Type {
    /// The value, with every field.
    pub fn to_json(&self, bytes: &[u8]) -> Value {
        match &self.shape {
            Shape::Bool => (bytes[0] != 0).into(),
            Shape::Entity => bytemuck::pod_read_unaligned::<Entity>(&bytes[..8]).to_string().into(),
            Shape::Number(number) => number.to_json(bytes),
            Shape::Text(names) if is_id(names) => {
                crate::names::spell(&String::from_utf8_lossy(self.text(bytes))).into()
            }
            Shape::Text(_) => String::from_utf8_lossy(self.text(bytes)).into(),
            Shape::Char => {
                let letter = char::from_u32(word(bytes)).filter(|letter| *letter != '\0');
                String::from_iter(letter).into()
            }
            Shape::Array { item, .. } | Shape::List { item, .. } => {
                let offsets = self.items(bytes).into_iter().flat_map(Items::offsets);
                offsets.map(|at| item.to_json(&bytes[at..])).collect()
            }
            Shape::Option { some, payload, .. } if self.is_some(bytes) => {
                match some.to_json(&bytes[*payload..]) {
                    inner if looks_absent(&inner) => json!({ "Some": inner }),
                    inner => inner,
                }
            }
            Shape::Option { .. } => Value::Null,
            Shape::Struct(fields) => fields_to_json(fields, bytes),
            Shape::Enum { .. } => match self.variant(bytes) {
                Some(variant) if variant.fields.is_empty() => variant.name.as_str().into(),
                Some(variant) => {
                    Map::from_iter([(variant.name.clone(), fields_to_json(&variant.fields, bytes))])
                        .into()
                }
                None => Value::Null,
            },
        }
    }

    /// The bytes of a text, without the zeros after it.
    pub(crate) fn text<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        bytes[..self.size].split(|byte| *byte == 0).next().unwrap_or_default()
    }
}

/// Whether an option would take this for its own `None`. Such a value, `Some(None)` for one, is
/// written as `{ "Some": .. }`.
fn looks_absent(value: &Value) -> bool {
    value.is_null() || value == "None" || inside_some(value).is_some()
}

fn inside_some(value: &Value) -> Option<&Value> {
    let table = value.as_object().filter(|table| table.len() == 1)?;
    table.get("Some").filter(|inner| looks_absent(inner))
}

fn fields_to_json(fields: &[Field], bytes: &[u8]) -> Value {
    fields
        .iter()
        .map(|field| (field.name.clone(), field.ty.to_json(&bytes[field.offset..])))
        .collect()
}

/// A value that does not suit its place.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// Where it is.
    pub path: Vec<Step>,
    /// What was expected.
    pub message: String,
}

/// The names of sprites, which need not be listed until one is looked for.
pub type Sprites = dyn Deref<Target = BTreeSet<String>>;

/// Writes JSON into bytes, and notes every mistake on the way. What it writes is always valid.
#[derive(Default)]
pub struct Reader<'a> {
    /// Former names and today's, to tell a stale key from a misspelt one.
    pub renames: &'a [(String, String)],
    /// The sprites that exist, if names are to be checked against them.
    pub sprites: Option<&'a Sprites>,
    /// The way to the value being read.
    pub path: Vec<Step>,
    /// The mistakes so far.
    pub mistakes: Vec<Mistake>,
}

impl Reader<'_> {
    /// Sets `bytes` to `value`. A struct keeps the fields that `value` leaves out.
    pub fn read(&mut self, ty: &Type, value: &Value, bytes: &mut [u8]) {
        let bytes = &mut bytes[..ty.size];
        match (&ty.shape, value) {
            (Shape::Bool, Value::Bool(flag)) => bytes[0] = u8::from(*flag),
            (Shape::Bool, _) => self.expected("true or false", value),
            (Shape::Entity, _) => match value.as_str().and_then(|text| text.parse::<Entity>().ok())
            {
                Some(entity) => bytes.copy_from_slice(bytemuck::bytes_of(&entity)),
                None => self.expected("an entity such as \"0v1\"", value),
            },
            (Shape::Number(number), _) => {
                match (number.write_json(value, bytes), number.bounds()) {
                    (Some(()), _) => {}
                    (None, Some((least, most))) => {
                        self.expected(&format!("a whole number from {least} to {most}"), value)
                    }
                    (None, None) => {
                        self.expected(&format!("a finite number that fits {number}"), value)
                    }
                }
            }
            (Shape::Text(names), Value::String(text))
                if is_id(names) && ty.size == size_of::<SpriteId>() && !text.contains('\0') =>
            {
                if names == "sprite" {
                    self.check_sprite(text);
                }
                // Ids of all kinds are made alike.
                describe::copy_bytes(&crate::names::id::<SpriteId>(text), bytes);
            }
            (Shape::Text(_), Value::String(text))
                if text.len() <= ty.size && !text.contains('\0') =>
            {
                bytes.fill(0);
                bytes[..text.len()].copy_from_slice(text.as_bytes());
            }
            (Shape::Text(_), _) => {
                self.expected(&format!("text of at most {} bytes", ty.size), value)
            }
            (Shape::Char, Value::String(text)) if text.chars().count() <= 1 => {
                bytes.copy_from_slice(&text.chars().next().map_or(0, u32::from).to_ne_bytes());
            }
            (Shape::Char, _) => self.expected("one character, in quotes", value),
            (Shape::List { capacity, .. }, Value::Array(items)) if items.len() <= *capacity => {
                bytes.fill(0);
                ty.resize(bytes, items.len());
                self.read_items(ty, items, bytes);
            }
            (Shape::List { capacity, .. }, _) => {
                self.expected(&format!("a list of at most {capacity}"), value)
            }
            (Shape::Array { len, .. }, Value::Array(items)) if items.len() == *len => {
                self.read_items(ty, items, bytes)
            }
            (Shape::Array { len, .. }, _) => self.expected(&format!("a list of {len}"), value),
            // TOML has no null.
            (Shape::Option { none, .. }, _) if value.is_null() || value == "None" => {
                bytes.copy_from_slice(none)
            }
            (Shape::Option { some, payload, .. }, _) => {
                if !ty.is_some(bytes) {
                    ty.write_some(bytes);
                }
                self.read(some, inside_some(value).unwrap_or(value), &mut bytes[*payload..]);
            }
            (Shape::Struct(fields), _) => self.read_fields(fields, value, bytes),
            (Shape::Enum { .. }, Value::String(name)) => {
                self.read_variant(ty, name, &Map::new().into(), bytes)
            }
            (Shape::Enum { .. }, Value::Object(table)) if table.len() == 1 => {
                for (name, fields) in table {
                    self.inside(name.as_str().into(), |reader| {
                        reader.read_variant(ty, name, fields, bytes)
                    });
                }
            }
            (Shape::Enum { .. }, _) => self.expected("\"Variant\" or { Variant = { .. } }", value),
        }
    }

    fn read_items(&mut self, ty: &Type, values: &[Value], bytes: &mut [u8]) {
        let Some(items) = ty.items(bytes) else { return };
        for (index, value) in values.iter().enumerate() {
            self.inside(Step::Index(index), |reader| {
                reader.read(items.ty, value, &mut bytes[items.offset(index)..])
            });
        }
    }

    fn read_variant(&mut self, ty: &Type, name: &str, fields: &Value, bytes: &mut [u8]) {
        let Shape::Enum { variants, .. } = &ty.shape else { return };
        if let Some(tag) =
            self.choose("variant", name, variants.iter().map(|variant| variant.name.as_str()))
        {
            ty.write_variant(tag, bytes);
            self.read_fields(&variants[tag].fields, fields, bytes);
        }
    }

    fn read_fields(&mut self, fields: &[Field], value: &Value, bytes: &mut [u8]) {
        let is_tuple = fields.first().is_some_and(|field| field.name == "0");
        match (value, fields) {
            (Value::Object(table), _)
                if !is_tuple || table.keys().all(|key| key.parse::<u8>().is_ok()) =>
            {
                for (name, value) in table {
                    self.inside(name.as_str().into(), |reader| {
                        let names = fields.iter().map(|field| field.name.as_str());
                        if let Some(field) =
                            reader.choose("field", name, names).map(|index| &fields[index])
                        {
                            reader.read(&field.ty, value, &mut bytes[field.offset..]);
                        }
                    });
                }
            }
            (_, [only]) if is_tuple => self.read(&only.ty, value, &mut bytes[only.offset..]),
            (Value::Array(items), _) if is_tuple && items.len() == fields.len() => {
                for (index, (field, value)) in fields.iter().zip(items).enumerate() {
                    self.inside(Step::Index(index), |reader| {
                        reader.read(&field.ty, value, &mut bytes[field.offset..])
                    });
                }
            }
            _ if is_tuple => self.expected(&format!("a list of {}", fields.len()), value),
            _ => self.expected("a table of fields", value),
        }
    }

    fn check_sprite(&mut self, name: &str) {
        if let Some(sprites) = self.sprites
            && !name.is_empty()
            && self.mistakes.len() < MAX_MISTAKES
            && !spellings(name).iter().any(|name| sprites.contains(name))
        {
            let unknown = unknown("sprite", name, sprites.iter());
            self.fail(format!(
                "assets/sprites/{name}.png is missing: add it, or change the name ({unknown})"
            ));
        }
    }

    /// The place of `name` among `known`. If it has none, the mistake says what it is called now or
    /// what it may have meant.
    pub fn choose<'n>(
        &mut self,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<usize> {
        let place = known.clone().position(|known| known == name);
        if place.is_none() && self.mistakes.len() < MAX_MISTAKES {
            let is_known =
                |path: &str| known.clone().any(|known| path.split('.').any(|step| step == known));
            self.fail(
                match self.renames.iter().find(|(former, today)| former == name && is_known(today))
                {
                    Some((_, today)) => {
                        format!("the {what} `{name}` is now `{today}`; rename it here too")
                    }
                    None => unknown(what, name, known),
                },
            );
        }
        place
    }

    /// Runs `read` one step further down the path.
    pub fn inside<T>(&mut self, step: Step, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let result = read(self);
        self.path.pop();
        result
    }

    /// Notes that the value here should have been something else.
    pub fn expected(&mut self, what: &str, found: &Value) {
        let key = self.path.iter().rev().find_map(|step| match step {
            Step::Key(key) => Some(format!("`{key}`: ")),
            Step::Index(_) => None,
        });
        let found: String = found.to_string().chars().take(60).collect();
        self.fail(format!("{}expected {what}, found {found}", key.unwrap_or_default()));
    }

    /// Notes a mistake here.
    pub fn fail(&mut self, message: String) {
        if self.mistakes.len() < MAX_MISTAKES {
            self.mistakes.push(Mistake { path: self.path.clone(), message });
        }
    }

    /// The mistakes as one message, for input that has no lines.
    pub fn finish(self) -> Result<(), String> {
        let messages: Vec<_> = self.mistakes.into_iter().map(|mistake| mistake.message).collect();
        if messages.is_empty() { Ok(()) } else { Err(messages.join("; ")) }
    }
}
