//! Pointers to functions that a patch and its base each have a copy of, at two addresses.
//!
//! rustc tells of an `==` between pointers, but not of one inside `contains` or a `HashSet`. So no
//! patch may make such a pointer.

use super::source::{Item, Role, Source, Type};
use super::waiting::Early;

/// Makes sure that every pointer that these copies make is the one that the base would make.
pub fn check<'a>(mut copies: impl Iterator<Item = &'a Item>, source: &Source) -> Early<()> {
    let types = source.items().filter(|it| matches!(it.role, Role::Type(_)));
    let typed: Vec<_> = types.filter(|it| it.mentions.has_fn_pointers).collect();
    // Whether this code has a place in which a function becomes a pointer.
    let makes_pointers = |code: &str, item: &Item| {
        let words = || code.split([' ', ',', ')']);
        let fills = |it: &&Item| match &it.role {
            Role::Type(Type { fields, .. }) if !fields.is_empty() => {
                let builds =
                    |name| ["{", "("].iter().any(|to| code.contains(&format!("{name} {to}")));
                item.mentions.has_item(it.name()) && (builds(it.name()) || builds("Self"))
                    || fields.iter().any(|(name, _)| code.contains(&format!(". {name} = ")))
            }
            _ => words().any(|word| word == it.name()),
        };
        code.contains(" fn (") || typed.iter().any(fills)
    };
    let is_const =
        |it: &Item| matches!(it.role, Role::Value(_)) && !it.mentions.plain.contains("static");
    let takes_pointers = |item: &&Item| match item.function() {
        Some(function) => makes_pointers(&function.declaration, item),
        None => item.mentions.has_fn_pointers || is_const(item) && makes_pointers(&item.code, item),
    };
    let has_twins =
        |user: &Item| user.mentions.uncalled.iter().any(|it| has_twin(it, user, source));
    // A constant is made anew wherever it is used, closures and all.
    let is_remade = |it: &Item| is_const(it) && (it.code.contains('|') || has_twins(it));
    let is_true = |copy: &Item| {
        let is_named = |it: &&Item| {
            !matches!(it.role, Role::Type(_))
                && (copy.mentions.plain.contains(it.name()) || copy.mentions.has_member(it.name()))
        };
        let near: Vec<_> = source.items().filter(is_named).filter(takes_pointers).collect();
        near.is_empty() && !makes_pointers(&copy.code, copy)
            || !has_twins(copy) && !near.into_iter().any(is_remade)
    };
    let doubtful = copies.find(|copy| !is_true(copy));
    doubtful.map_or(Ok(()), |it| {
        Err(it.waits("makes a pointer to a function that a preview has twice"))
    })
}

/// Another crate's function may be inlined, and so compiled again in each crate that uses it.
fn has_twin(name: &str, user: &Item, source: &Source) -> bool {
    let is_path = user.mentions.qualifiers(name).next().is_some();
    let functions = source.items().filter(|it| it.name() == name && it.function().is_some());
    let mut ours = functions.filter(|it| it.owner.is_none() || is_path).peekable();
    let is_foreign = ours.peek().is_none() && is_path && name.starts_with(char::is_lowercase);
    is_foreign
        || ours.any(|it| {
            let is_inline = it.mentions.plain.contains("inline");
            it.key == user.key || it.slot().is_none() || it.is_withheld() || is_inline
        })
}
