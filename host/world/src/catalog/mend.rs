//! Brings a data file's keys up to date with the code, and keeps all else in it as it is.

use std::path::Path;

use toml_edit::{DocumentMut, InlineTable, Item, Key, TableLike};

use super::{PREFABS, SCENES};
use crate::schema::{Field, Kind, Mistake, Shape, Type, Variant, leaves};
use crate::{Lineage, Step};

/// The mended text and each key that was stale, unless none was or they cannot be mended.
pub fn mend(file: &Path, text: &str, lineage: &Lineage) -> Option<(String, Vec<Mistake>)> {
    let mut document: DocumentMut = text.parse().ok()?;
    let mut mender = Mender {
        lineage,
        within: Vec::new(),
        path: Vec::new(),
        stale: Vec::new(),
        removed: String::new(),
    };
    let top = document.as_item_mut();
    if file.starts_with(PREFABS) {
        mender.each(top, |mender, _, prefab| mender.pools(prefab, Kind::Component));
    } else if file.starts_with(SCENES) {
        mender.each(top, |mender, key, part| match key {
            "resources" => mender.pools(part, Kind::Resource),
            "effects" => mender.pools(part, Kind::Effect),
            "entities" => {
                mender.each(part, |mender, _, entity| mender.pools(entity, Kind::Component))
            }
            _ => {}
        });
    } else {
        mender.pools(top, Kind::Tuning);
    }
    let text = document.to_string() + &mender.removed;
    (!mender.stale.is_empty() && text.parse::<DocumentMut>().is_ok())
        .then_some((text, mender.stale))
}

/// Walks a file and a schema side by side.
struct Mender<'a> {
    lineage: &'a Lineage,
    /// Where it is in the schema, by today's names.
    within: Vec<String>,
    /// Where it is in the file, as that was.
    path: Vec<Step>,
    stale: Vec<Mistake>,
    /// The keys that mean nothing any more, as comments for the file's end.
    removed: String,
}

impl Mender<'_> {
    fn pools(&mut self, item: &mut Item, kind: Kind) {
        let pools: Vec<_> = self.lineage.schema().of_kind(kind).map(|(_, pool)| pool).collect();
        let names: Vec<_> = pools.iter().map(|pool| (&*pool.name, &*pool.was)).collect();
        self.keys(item, kind.noun(), &names, |mender, pool, item| {
            mender.value(item, &pools[pool].ty)
        });
    }

    fn fields(&mut self, item: &mut Item, fields: &[Field]) {
        let leaves = leaves(fields);
        match &leaves[..] {
            // A tuple struct of one field is written as that field.
            [only] if only.path == "0" && item.get("0").is_none() => {
                self.inside("0", &[], |mender| mender.value(item, &only.field.ty))
            }
            _ => {
                let names: Vec<_> =
                    leaves.iter().map(|leaf| (&*leaf.path, &*leaf.former_path)).collect();
                self.keys(item, "field", &names, |mender, leaf, item| {
                    mender.value(item, &leaves[leaf].field.ty)
                });
            }
        }
    }

    fn value(&mut self, item: &mut Item, ty: &Type) {
        match &ty.shape {
            Shape::Struct(fields) => self.fields(item, fields),
            Shape::Option { some, .. } => self.value(item, some),
            Shape::Array { item: ty, .. } | Shape::List { item: ty, .. } => {
                self.each(item, |mender, _, item| mender.value(item, ty))
            }
            Shape::Enum { variants, .. } => self.variant(item, variants),
            _ => {}
        }
    }

    fn variant(&mut self, item: &mut Item, variants: &[Variant]) {
        let names: Vec<_> =
            variants.iter().map(|variant| (&*variant.name, &*variant.was)).collect();
        let renamed = |old: &str| {
            names.iter().find(|name| self.former(**name, &names).iter().any(|it| it == old))
        };
        match item.as_str().and_then(|old| Some((old.to_owned(), renamed(old)?.0))) {
            Some((old, new)) => {
                self.note(&[], renaming("variant", &old, new));
                if let Some(value) = item.as_value_mut() {
                    let decor = value.decor().clone();
                    *value = new.into();
                    *value.decor_mut() = decor;
                }
            }
            None => self.keys(item, "variant", &names, |mender, tag, item| {
                mender.fields(item, &variants[tag].fields)
            }),
        }
    }

    /// Mends a table whose keys should be these `names`, each with its hint, and then what is in it.
    fn keys(
        &mut self,
        item: &mut Item,
        noun: &str,
        names: &[(&str, &str)],
        mut mend_inside: impl FnMut(&mut Self, usize, &mut Item),
    ) {
        for (place, &(name, hint)) in names
            .iter()
            .enumerate()
            .filter(|_| item.is_table_like() || item.is_array())
            .collect::<Vec<_>>()
        {
            let mut written = name.to_owned();
            if find(item, name).is_none() {
                let former = self
                    .former((name, hint), names)
                    .into_iter()
                    .find(|it| find(item, it).is_some());
                let Some(former) = former else { continue };
                rename(item, &former, name);
                self.note(&steps(&former), renaming(noun, &former, name));
                written = former;
            }
            if let Some(inner) = find(item, name) {
                self.inside(name, &steps(&written), |mender| mend_inside(mender, place, inner));
            }
        }
        // Without its variant a value would mean nothing, so that is left for the user.
        for gone in self.lineage.given_up_in(&self.within).iter().filter(|_| noun != "variant") {
            if !is_taken(gone, names)
                && let Some((key, old)) = take(item, gone)
            {
                self.note(
                    &steps(gone),
                    format!("unknown {noun} `{gone}`; the code no longer has it"),
                );
                let place: Vec<_> = self.path.iter().map(step_text).chain([gone.clone()]).collect();
                let comments =
                    key.leaf_decor().prefix().and_then(|it| it.as_str()).unwrap_or_default();
                let value = old.into_value().map(|value| value.to_string()).unwrap_or_default();
                let lines = format!("{}\n{} = {}", comments.trim(), place.join("."), value.trim());
                self.removed.extend(
                    lines
                        .trim()
                        .lines()
                        .map(|line| format!("# {}\n", line.trim_start_matches("# "))),
                );
            }
        }
    }

    /// What a name here has been, as far as nothing else here is called so now.
    fn former(&self, (name, hint): (&str, &str), names: &[(&str, &str)]) -> Vec<String> {
        let mut former =
            self.lineage.former_names(&[&self.within[..], &[name.to_owned()]].concat());
        former.push(hint.to_owned());
        former.retain(|former| !former.is_empty() && !names.iter().any(|(name, _)| name == former));
        former
    }

    /// Visits each value of a table, with its key, or each item of a list.
    fn each(&mut self, item: &mut Item, mut visit: impl FnMut(&mut Self, &str, &mut Item)) {
        let keys: Vec<_> = item
            .as_table_like()
            .iter()
            .flat_map(|table| table.iter())
            .map(|(key, _)| key.to_owned())
            .collect();
        let len =
            item.as_array().map(|it| it.len()).or(item.as_array_of_tables().map(|it| it.len()));
        for step in keys.into_iter().map(Step::Key).chain((0..len.unwrap_or(0)).map(Step::Index)) {
            self.path.push(step.clone());
            match step {
                Step::Key(key) => visit(self, &key, &mut item[&key]),
                Step::Index(index) => visit(self, "", &mut item[index]),
            }
            self.path.pop();
        }
    }

    fn inside(&mut self, name: &str, written: &[Step], mend: impl FnOnce(&mut Self)) {
        let depth = self.path.len();
        self.within.push(name.to_owned());
        self.path.extend_from_slice(written);
        mend(self);
        self.path.truncate(depth);
        self.within.pop();
    }

    fn note(&mut self, key: &[Step], message: String) {
        self.stale.push(Mistake { path: [&self.path, key].concat(), message });
    }
}

fn renaming(noun: &str, old: &str, new: &str) -> String {
    format!("the {noun} `{old}` is now `{new}`; rename it here too")
}

/// Whether a key is one of these names, or a table on the way to one.
fn is_taken(key: &str, names: &[(&str, &str)]) -> bool {
    names.iter().any(|(name, _)| {
        name.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}

fn steps(path: &str) -> Vec<Step> {
    path.split('.').map(Step::from).collect()
}

fn step_text(step: &Step) -> String {
    match step {
        Step::Key(key) => key.clone(),
        Step::Index(index) => index.to_string(),
    }
}

/// The value at a path such as `stats.hp`.
fn find<'a>(item: &'a mut Item, path: &str) -> Option<&'a mut Item> {
    path.split('.').try_fold(item, child)
}

/// A table's value, or that of a tuple which is written as a list.
fn child<'a>(item: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    match key.parse::<usize>() {
        Ok(index) if item.is_array() => item.get_mut(index),
        _ => item.as_table_like_mut()?.get_mut(key),
    }
}

/// Removes the value at a path, and the tables that this empties.
fn take(item: &mut Item, path: &str) -> Option<(Key, Item)> {
    let Some((first, rest)) = path.split_once('.') else {
        let table = item.as_table_like_mut()?;
        return Some((table.key(path)?.clone(), table.remove(path)?));
    };
    let taken = take(child(item, first)?, rest)?;
    if let Some(table) = item.as_table_like_mut()
        && table.get(first).and_then(Item::as_table_like).is_some_and(TableLike::is_empty)
    {
        table.remove(first);
    }
    Some(taken)
}

/// Gives a value another path. Its comments go with it, and within one table it keeps its place.
fn rename(mut item: &mut Item, old: &str, new: &str) -> Option<()> {
    let (parent, name) = new.rsplit_once('.').unwrap_or(("", new));
    let (old_parent, old_name) = old.rsplit_once('.').unwrap_or(("", old));
    let moved = if parent == old_parent { None } else { take(item, old) };
    let mut dotted = InlineTable::new();
    dotted.set_dotted(true);
    for key in parent.split('.').filter(|key| !key.is_empty()) {
        if let Some(table) = item.as_table_like_mut() {
            table.entry(key).or_insert(toml_edit::value(dotted.clone()));
        }
        item = child(item, key)?;
    }
    let table = item.as_table_like_mut()?;
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    let from_there = keys.iter().skip_while(|key| moved.is_some() || *key != old_name);
    let mut entries: Vec<_> =
        from_there.filter_map(|key| Some((table.key(key)?.clone(), table.remove(key)?))).collect();
    entries.extend(moved);
    let (key, _) = entries.first_mut()?;
    *key = Key::new(name)
        .with_leaf_decor(key.leaf_decor().clone())
        .with_dotted_decor(key.dotted_decor().clone());
    for (key, value) in entries {
        table.entry_format(&key).or_insert(value);
    }
    Some(())
}
