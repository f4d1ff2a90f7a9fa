//! The words that previews understand, and the ones that they keep away from.

use syn::Attribute;

use super::item::{Item, Role};
use super::tokens::{Token, unraw};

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

/// Whether a body is only code. A `static` in it would be there twice once it was copied, an `impl`
/// or a derive reaches beyond it, and a type's name says which crate it is in.
pub fn is_portable(body: &[Token]) -> bool {
    let words = "static impl derive mod macro_rules no_mangle export_name link_section \
                 type_name type_name_of_val";
    !body.iter().any(|token| has(words, token.text))
}

/// Whether a crate with this item can have a base at all. A base's code is not in its true columns,
/// and after an edit not on its true lines; it is a library of another kind; and it must be all there.
pub fn allows_previews(item: &Item) -> bool {
    let mentions = &item.mentions;
    let redefines_macro = matches!(item.role, Role::Macro(_))
        && item
            .code
            .split("macro_rules ! ")
            .skip(1)
            .any(|rest| is_known_macro(rest.split(' ').next().unwrap_or_default()));
    !(redefines_macro
        || mentions.qualifiers("caller").next().is_some()
        || mentions.plain.contains("global_allocator")
        || ["column", "include"].iter().any(|name| mentions.macros.contains(*name)))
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

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
