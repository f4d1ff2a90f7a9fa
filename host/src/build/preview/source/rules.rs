//! The words that previews understand, and the ones that they keep away from.

use syn::Attribute;

use super::Source;
use super::item::{Item, Role};
use super::tokens::{Token, Tokens, unraw};

/// The crates whose macros [`is_known_macro`] speaks of, and ours, where none may have those names.
pub const KNOWN_CRATES: &str = "std core alloc log hotshot_api crate";

/// Whether an attribute leaves its item as it is written.
pub fn is_harmless(attribute: &Attribute) -> bool {
    let name = attribute.path().segments[0].ident.to_string();
    has("allow expect warn deny forbid doc must_use inline cold track_caller rustfmt", &name)
}

/// Whether a macro declares nothing, and computes the same in any crate and on any line. These are
/// std's, the api's and `log`'s.
pub fn is_known_macro(name: &str) -> bool {
    let known = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne panic \
                 todo unimplemented unreachable print println eprint eprintln dbg write writeln \
                 format format_args concat stringify matches vec cfg export error warn info debug trace";
    has(known, name)
}

/// Whether a macro may name anything at all: it is another crate's, and not std's.
pub fn is_foreign_macro(name: &str, source: &Source) -> bool {
    let stds = "thread_local include_str include_bytes env option_env line file module_path";
    let defines = |item: &Item| item.mentions.defined.contains(name);
    !(is_known_macro(name) || has(stds, name) || source.items().any(defines))
}

/// Whether a body is only code. A `static` in it would be there twice once it was copied, and an
/// `impl` or a derive reaches beyond it.
pub fn is_portable(body: &[Token]) -> bool {
    let words = "static impl derive mod macro_rules no_mangle export_name link_section";
    !body.iter().any(|token| has(words, token.text))
}

/// Whether a crate with this item can have a base at all. A base's code is not in its true columns,
/// and after an edit not on its true lines; it is a library of another kind; and it must be all there.
pub fn allows_previews(item: &Item, tokens: &[Token]) -> bool {
    let mentions = &item.mentions;
    let is_from_afar = |path: &str| {
        let root = path.trim_start_matches(":: ").split(' ').next().unwrap_or_default();
        item.is_renaming() || !has(KNOWN_CRATES, root) && !has("self super", root)
    };
    let redefines_macro = mentions.defined.iter().any(|name| is_known_macro(name))
        || matches!(&item.role, Role::Import(it) if is_known_macro(item.name()) && is_from_afar(it));
    !(redefines_macro
        || is_unsteady(tokens, mentions.may_mean_anything())
        || looks_at_identity(item)
        || mentions.qualifiers("caller").next().is_some()
        || mentions.plain.contains("global_allocator")
        || ["column", "include"].iter().any(|name| mentions.macros.contains(*name)))
}

/// Whether a dependency's file gives the same results, whichever crate its code is inlined in.
pub fn is_steady_dependency(text: &str) -> bool {
    // What does not lex is data that it includes.
    let is_steady = |(tokens, _): (Tokens, _)| !is_unsteady(tokens.within(&(0..text.len())), false);
    Tokens::of(text).is_none_or(is_steady)
}

/// Whether code calls the system's maths, or asks for a type's name, which says what crate it is in.
///
/// Where the compiler sees constants reach such maths, it works the result out itself, or puts in a
/// cheaper formula, and the last bits differ from the call's. What it sees depends on what it inlines,
/// which differs in a base even for code that nobody has edited. So one call anywhere is too many.
fn is_unsteady(tokens: &[Token], is_in_macro: bool) -> bool {
    let maths = "powi powf exp exp2 exp_m1 ln ln_1p log log2 log10 cbrt hypot sin cos tan sin_cos \
                 asin acos atan atan2 sinh cosh tanh asinh acosh atanh";
    let text = |index: usize| tokens.get(index).map_or("", |token| unraw(token.text));
    (0..tokens.len()).any(|index| {
        let [from, before, after] = [-2, -1, 1].map(|by| text(index.wrapping_add_signed(by)));
        let is_call = match before {
            "." => after == "(" || after == "::",
            "::" => after != "::" && !has("math libm log crate super", from),
            _ => after != "::" && is_in_macro,
        };
        let word = text(index);
        ["type_name", "type_name_of_val"].contains(&word)
            || is_call && (word.starts_with("algebraic_") || has(maths, word))
    })
}

/// Whether it can tell a patch's copy of a type or a constant from the base's.
fn looks_at_identity(item: &Item) -> bool {
    let words = "TypeId type_id Backtrace NonNull as_ptr as_ptr_range addr_of addr_eq fn_addr_eq";
    let mentions = &item.mentions;
    let is_of_ptr = |name| mentions.qualifiers(name).any(|module| module == "ptr");
    words.split(' ').any(|word| mentions.has_item(word) || mentions.dotted.contains(word))
        || ["eq", "hash", "from_ref"].into_iter().any(is_of_ptr)
        || item.imported_name() == Some("ptr") && item.is_renaming()
        || matches!(item.role, Role::Glob(_)) && mentions.has_item("ptr")
        || mentions.has_raw_addresses
}

/// The names that may come of a macro's definition, or of a call of one among the items.
pub fn declared_by_macro(tokens: &[Token]) -> Vec<String> {
    let called = tokens.windows(2).find(|pair| pair[1].text == "!").map_or("", |pair| pair[0].text);
    let declares = |before: &str| match called {
        "export" => false,
        "thread_local" | "macro_rules" => {
            has("fn const static struct enum union type trait mod", before)
        }
        _ => true,
    };
    let names = tokens.windows(2).filter(|pair| declares(pair[0].text));
    names.map(|pair| unraw(pair[1].text).to_owned()).collect()
}

pub fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
