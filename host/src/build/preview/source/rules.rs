//! The words that previews understand, and the ones that they keep away from.

use syn::Attribute;

use super::item::{Item, Role};
use super::tokens::{Token, unraw};

/// The crates whose macros [`is_known_macro`] speaks of, and ours, where none may have those names.
pub const KNOWN_CRATES: &str = "std core alloc log hotshot_api crate";

/// Whether an attribute leaves its item as it is written.
pub fn is_harmless(attribute: &Attribute) -> bool {
    let name = attribute.path().segments[0].ident.to_string();
    has("allow expect warn deny forbid doc must_use inline cold track_caller rustfmt cfg", &name)
}

/// Whether a macro names only what it is given, and computes the same in any crate and on any line. These are
/// std's, the api's and `log`'s.
pub fn is_known_macro(name: &str) -> bool {
    let known = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne panic \
                 todo unimplemented unreachable print println eprint eprintln dbg write writeln \
                 format format_args concat stringify matches vec cfg thread_local export error warn info debug trace";
    has(known, name)
}

/// Why a copy of this code in another crate may not do the same. An `impl` or a derive reaches beyond
/// the body that it is in, and a patch's files have other names.
pub fn obstacle_in(code: &[Token]) -> Option<String> {
    let is_obstacle = |pair: &&[Token]| match pair[1].text {
        "!" => pair[0].text == "file",
        _ => has("impl derive no_mangle export_name link_section", pair[0].text),
    };
    code.windows(2).find(is_obstacle).map(|pair| format!("has `{}` inside it", pair[0].text))
}

/// Why a crate with this item can have no base at all. A base's code is not in its true columns,
/// and after an edit not on its true lines; it is a library of another kind; and it must be all there.
pub fn ban(item: &Item, beside: &[Item]) -> Option<String> {
    let (mentions, root) = (&item.mentions, item.import_root());
    let is_ours = |it: &Item| {
        it.name() == root && (matches!(it.role, Role::Module { .. }) || it.import_root() == "crate")
    };
    let is_from_afar = || {
        matches!(item.role, Role::Import(_))
            && (item.is_renaming()
                || !(has(KNOWN_CRATES, root)
                    || has("self super", root)
                    || beside.iter().any(is_ours)))
    };
    let mut macros = mentions
        .defined
        .iter()
        .map(String::as_str)
        .chain(Some(item.name()).filter(|it| is_known_macro(it) && is_from_afar()));
    if let Some(name) = macros.find(|name| is_known_macro(name)) {
        return Some(format!("may hide the usual `{name}!`"));
    }
    let is_macro = |name: &&str| mentions.macros.contains(*name);
    let word = (mentions.called.iter().map(String::as_str).find(|it| it.starts_with("algebraic_")))
        .or_else(|| looks_at_identity(item))
        .or(mentions.qualifiers("caller").next().map(|_| "Location::caller"))
        .or(Some("global_allocator").filter(|it| mentions.plain.contains(*it)))
        .or(["column", "include"].into_iter().find(is_macro));
    word.map(telling)
}

pub fn telling(word: &str) -> String {
    format!("uses `{word}`, which could tell a preview from its build")
}

/// The word by which it can tell a patch's copy of a type or a constant from the base's.
fn looks_at_identity(item: &Item) -> Option<&'static str> {
    // A field or a variable may have one of the last few names.
    let words = "TypeId Backtrace NonNull addr_of addr_eq fn_addr_eq type_name_of_val";
    let calls = "type_name type_id as_ptr as_ptr_range";
    let mentions = &item.mentions;
    let is_of_ptr = |name| mentions.qualifiers(name).any(|module| module == "ptr");
    let uses_ptr = ["eq", "hash", "from_ref"].into_iter().any(is_of_ptr)
        || item.imported_name() == Some("ptr") && item.is_renaming()
        || matches!(item.role, Role::Glob(_)) && mentions.has_item("ptr");
    (words.split(' ').find(|word| mentions.has_item(word)))
        .or(calls
            .split(' ')
            .find(|word| mentions.has_member(word) || mentions.called.contains(*word)))
        .or(uses_ptr.then_some("ptr"))
        .or(mentions.has_raw_addresses.then_some("*const"))
}

/// The names that follow a word which declares them, each with whether it is plainly public.
pub fn declared_in<'a>(tokens: &[Token<'a>]) -> Vec<(&'a str, bool)> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate().skip(2) {
        depth += i32::from(has("( [ {", token.text)) - i32::from(has(") ] }", token.text));
        if has("fn const static ref struct enum union type trait mod", tokens[index - 1].text) {
            names.push((unraw(token.text), depth == 1 && tokens[index - 2].text == "pub"));
        }
    }
    names.retain(|(name, _)| name.starts_with(char::is_alphabetic) && !has("fn ref mut", name));
    names
}

pub fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
