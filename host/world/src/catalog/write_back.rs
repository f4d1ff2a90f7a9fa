//! Writes tweaked tuning values into their TOML files, and changes nothing else in them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Value as Toml};

use super::{Tweak, mend};
use crate::{Catalog, Problem, State};

/// The files that change, with their new texts.
pub fn write(
    catalog: &Catalog,
    state: &State,
    tweaks: &[Tweak],
) -> Result<Vec<(PathBuf, String)>, Problem> {
    let mut documents = BTreeMap::<PathBuf, DocumentMut>::new();
    for Tweak { tuning, field, .. } in tweaks {
        let Some(pool) = state.schema().find(tuning) else { continue };
        let new_file = || format!("{}/{}.toml", Catalog::TUNING, tuning.to_lowercase()).into();
        let file = catalog.tuning_file(pool).map_or_else(new_file, Path::to_owned);
        let mut document = documents.remove(&file).map_or_else(|| read(catalog, &file), Ok)?;
        let values = state.schema().pools[pool].ty.to_json(state.values(pool));
        let table = document.entry(tuning).or_insert_with(toml_edit::table);
        set(table, &field.split('.').collect::<Vec<_>>(), &values);
        documents.insert(file, document);
    }
    Ok(documents.into_iter().map(|(file, document)| (file, document.to_string())).collect())
}

/// Stale keys are mended, or a value would be there under two names.
fn read(catalog: &Catalog, file: &Path) -> Result<DocumentMut, Problem> {
    let text =
        if catalog.project.lacks(file) { String::new() } else { catalog.project.text(file)? };
    let text = mend::mend(file, &text, &catalog.lineage).map_or(text, |(mended, _)| mended);
    text.parse().map_err(|_| Problem::new(file, "this is not valid TOML just now; mend it first"))
}

/// Copies the part of `values` at `path` into the same place under `item`.
fn set(item: &mut Item, path: &[&str], values: &Value) {
    if let ([key, rest @ ..], Some(table)) = (path, item.as_table_like_mut()) {
        let inner = table.entry(key).or_insert(toml_edit::value(toml_edit::InlineTable::new()));
        return set(inner, rest, &values[key]);
    }
    match item.as_value_mut() {
        Some(old) => overwrite(old, values),
        None => *item = toml_edit::value(to_toml(values)),
    }
}

/// Keeps the comments around a value and inside a list, a tuple a list, and a whole number whole.
fn overwrite(old: &mut Toml, value: &Value) {
    let values: Vec<&Value> = match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(tuple) if tuple.len() > 1 && tuple.contains_key("0") => {
            tuple.values().collect()
        }
        _ => Vec::new(),
    };
    if let Toml::Array(olds) = old
        && olds.len() == values.len()
        && !values.is_empty()
    {
        return olds.iter_mut().zip(values).for_each(|(old, value)| overwrite(old, value));
    }
    let mut new = match value.as_f64() {
        Some(real) if value.is_f64() && old.is_integer() && real as i64 as f64 == real => {
            Toml::from(real as i64)
        }
        _ => to_toml(value),
    };
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

fn to_toml(value: &Value) -> Toml {
    match value {
        Value::Null => "None".into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Toml::from)
        }
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Object(table) => table.iter().map(|(key, value)| (key, to_toml(value))).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_values_change() {
        let before = "# Top.\n[Gun]\n# Why.\nspeed   = 270  # px/s\nkept = 1_000\n\
                      muzzle = [\n  1, # x\n  2,\n]\nshell.mass = 1.5\n";
        let values = json!({
            "speed": 300.0, "kept": 5, "muzzle": [1.25, 2.0], "shell": {"mass": 2.0},
            "aim": {"mode": {"Lead": {"time": null}}},
        });
        let mut document: DocumentMut = before.parse().unwrap();
        for path in [&["speed"][..], &["muzzle"], &["shell", "mass"], &["aim", "mode"]] {
            set(&mut document["Gun"], path, &values);
        }
        let after = before.replace("270", "300").replace("1, #", "1.25, #").replace("1.5", "2.0");
        assert_eq!(
            document.to_string(),
            after + "aim = { mode = { Lead = { time = \"None\" } } }\n"
        );
    }
}
