//! Two common mistakes that the compiler would report in its own terms first. A macro's error comes
//! before any of those, so here each gets one that says what to do.

use syn::{DeriveInput, Error, GenericArgument, PathArguments, Result, Type};

/// Generic types of std that own or share memory. A type of gameplay's own may have such a name,
/// unless it is generic too.
const POINTERS: [&str; 11] = [
    "Arc",
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "Box",
    "Cow",
    "HashMap",
    "HashSet",
    "Rc",
    "Vec",
    "VecDeque",
];

/// Refuses a field that is plainly a pointer. The `Data` bound catches every other.
pub fn check_field(ty: &Type) -> Result<()> {
    let (what, remedy) = match ty {
        Type::Array(array) => return check_field(&array.elem),
        Type::Tuple(tuple) => return tuple.elems.iter().try_for_each(check_field),
        Type::Reference(_) => ("a reference".to_owned(), "`Text<N>`, an id or an `Entity` handle"),
        Type::Path(path) => {
            let Some(last) = path.path.segments.last() else { return Ok(()) };
            let name = last.ident.to_string();
            match &last.arguments {
                PathArguments::None if name == "String" => (format!("a `{name}`"), "`Text<N>`"),
                PathArguments::AngleBracketed(_) if POINTERS.contains(&name.as_str()) => {
                    (format!("a `{name}`"), "`List<T, N>`, or an entity for each item")
                }
                PathArguments::AngleBracketed(inner) if name == "Option" || name == "List" => {
                    let Some(GenericArgument::Type(some)) = inner.args.first() else {
                        return Ok(());
                    };
                    return check_field(some);
                }
                _ => return Ok(()),
            }
        }
        _ => return Ok(()),
    };
    let why = "because it is not plain data: it points into memory that a reload takes away";
    Err(Error::new_spanned(ty, format!("{what} cannot be game state, {why}; use {remedy}")))
}

/// Refuses `#[derive(Default)]`. A derive is not shown its neighbours, so this looks in the source.
pub fn check_derives(input: &DeriveInput) -> Result<()> {
    let ours = proc_macro::Span::call_site();
    let source = ours.local_file().and_then(|file| std::fs::read_to_string(file).ok());
    if !source.is_some_and(|source| derives_default(&source, ours.line(), ours.column())) {
        return Ok(());
    }
    let why = "remove `Default` from the derives: this one implements it already, and a field's \
               default is written #[default(..)]";
    Err(Error::new(ours.into(), format!("`{}` has two defaults; {why}", input.ident)))
}

/// Whether the list of derives at this line and column, both from 1, names `Default`, or one on the
/// lines of attributes next to it does.
fn derives_default(source: &str, line: usize, column: usize) -> bool {
    let mut lines = source.lines();
    let above: Vec<&str> = lines.by_ref().take(line.saturating_sub(1)).collect();
    let own = lines.next().unwrap_or_default();
    let is_attribute = |line: &&str| line.trim().starts_with("#[") && line.trim().ends_with(']');
    // The line may hold other items, so it counts only up to our own list's end.
    let Some((start, _)) = own.char_indices().nth(column.saturating_sub(1)) else { return false };
    let list = own[..start].rfind("#[derive(").map(|list| &own[list..]);
    let is_alone = is_attribute(&own);
    let above = above.into_iter().rev().take_while(is_attribute);
    let neighbours = above.chain(lines.take_while(is_attribute)).filter(|_| is_alone);
    neighbours.chain(list).any(|attribute| {
        let list = attribute.trim().strip_prefix("#[derive(").and_then(|it| it.split(')').next());
        list.is_some_and(|list| list.split(',').any(|name| name.trim() == "Default"))
    })
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;

    #[test]
    fn a_pointer_is_named_with_its_remedy_and_a_namesake_is_not() {
        let cases: [(Type, _); 4] = [
            (parse_quote!(std::vec::Vec<u32>), "a `Vec` cannot be game state"),
            (parse_quote!([Option<List<(u8, Box<u8>), 3>>; 2]), "a `Box` cannot"),
            (parse_quote!(String), "use `Text<N>`"),
            (parse_quote!(&'static str), "a reference cannot"),
        ];
        for (ty, advice) in cases {
            let message = check_field(&ty).unwrap_err().to_string();
            assert!(message.contains(advice), "{message}");
        }
        for ty in [parse_quote!(Box), parse_quote!(Option<Text<8>>), parse_quote!([Vec2; 4])] {
            assert!(check_field(&ty).is_ok());
        }
    }

    #[test]
    fn only_the_same_items_default_is_found() {
        for (source, expected) in [
            ("#[derive(Default, Data)]\nstruct A;", true),
            ("#[derive(Data, Default)] struct A;", true),
            ("#[derive(Default)]\n#[repr(C)]\n#[derive(Data)]\nstruct A;", true),
            ("#[derive(Data)]\n#[derive(Clone, Default)]\nstruct A;", true),
            ("#[derive(Data)] // Default\nstruct A;", false),
            ("// #[derive(Default)]\n#[derive(Data)]\nstruct A;", false),
            ("#[derive(Default)] struct B; #[derive(Data)] struct A;", false),
            ("#[derive(Data)] struct A;\n#[derive(Default)]\nstruct B;", false),
            ("#[derive(Default)]\nstruct B;\n#[derive(Data)]\nstruct A;", false),
        ] {
            let mut lines = source.lines().zip(1..);
            let (line, column) =
                lines.find_map(|(it, line)| Some((line, it.find("Data")?))).unwrap();
            assert_eq!(derives_default(source, line, column + 1), expected, "{source}");
        }
    }
}
