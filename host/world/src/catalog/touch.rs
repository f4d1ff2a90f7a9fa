//! `[touch]` in `assets/game.toml`: the controls that a game wants on a screen that is touched.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::schema::Reader;

/// A stick and buttons, each with the action that it works.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Touch {
    /// By side: `left`, `right`, `up` or `down`.
    stick: Option<Map<String, Value>>,
    /// With their labels, from the corner inward.
    buttons: Vec<(String, Value)>,
}

impl Touch {
    pub(super) fn read(reader: &mut Reader, value: &Value) -> Self {
        let mut touch = Self::default();
        each(reader, value, |reader, key, table| {
            let is_stick = reader.choose("key", key, ["stick", "buttons"].into_iter())? == 0;
            each(reader, table, |reader, key, action| {
                if !action.is_string() {
                    reader.expected("the name of an action", action);
                } else if is_stick {
                    reader.choose("side", key, ["left", "right", "up", "down"].into_iter())?;
                    touch.stick.get_or_insert_default().insert(key.to_owned(), action.clone());
                } else {
                    touch.buttons.push((key.to_owned(), action.clone()));
                }
                Some(())
            });
            Some(())
        });
        touch
    }

    /// The actions that it names.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        let sides = self.stick.iter().flat_map(Map::values);
        sides.chain(self.buttons.iter().map(|(_, action)| action)).filter_map(Value::as_str)
    }
}

fn each(
    reader: &mut Reader,
    table: &Value,
    mut read: impl FnMut(&mut Reader, &str, &Value) -> Option<()>,
) {
    let Some(table) = table.as_object() else { return reader.expected("a table", table) };
    for (key, value) in table {
        reader.inside(key.as_str().into(), |reader| read(reader, key, value));
    }
}
