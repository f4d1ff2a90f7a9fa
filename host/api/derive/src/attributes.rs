//! Reads `#[default(..)]`, `#[was("..")]`, `#[capacity(..)]`, `#[position]`, `#[hitbox]` and `#[repr(..)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, DeriveInput, LitStr, Result};

pub fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute.path().is_ident(name))
}

/// The former name, or "" where there is none.
pub fn was(attributes: &[Attribute]) -> Result<String> {
    let Some(attribute) = find(attributes, "was") else { return Ok(String::new()) };
    let name = attribute.parse_args::<LitStr>()?;
    if !name.value().chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter)) {
        return Err(syn::Error::new_spanned(
            name,
            "expected one former name, as it was in the source",
        ));
    }
    Ok(name.value())
}

/// What a field means to the host's tools, or "" where it means nothing special.
pub fn role(attributes: &[Attribute]) -> &'static str {
    ["position", "hitbox"].into_iter().find(|role| find(attributes, role).is_some()).unwrap_or("")
}

/// The expression in a field's `#[default(..)]`.
pub fn default(attributes: &[Attribute]) -> Result<Option<TokenStream>> {
    let Some(attribute) = find(attributes, "default") else {
        return Ok(None);
    };
    Ok(Some(match attribute.parse_args::<LitStr>() {
        // Text and ids are written as plain strings.
        Ok(text) => quote!(::core::convert::From::from(#text)),
        Err(_) => attribute.meta.require_list()?.tokens.clone(),
    }))
}

/// The expression in a component's `#[capacity(..)]`. Anywhere inside it, one would do nothing.
pub fn capacity(input: &DeriveInput) -> Result<Option<TokenStream>> {
    if let syn::Data::Struct(data) = &input.data
        && let Some(stray) = data.fields.iter().find_map(|field| find(&field.attrs, "capacity"))
    {
        return Err(syn::Error::new_spanned(
            stray,
            "put #[capacity] on the struct, not on a field",
        ));
    }
    let Some(attribute) = find(&input.attrs, "capacity") else { return Ok(None) };
    match attribute.meta.require_list() {
        Ok(list) if !list.tokens.is_empty() => Ok(Some(list.tokens.clone())),
        _ => {
            let why = "write #[capacity(64)], with the most entities that can have it at once";
            Err(syn::Error::new_spanned(attribute, why))
        }
    }
}

/// Whether the only `repr` is `#[repr(u8)]`, the one whose enum layout the host relies on.
pub fn is_repr_u8(attributes: &[Attribute]) -> bool {
    let mut reprs = attributes.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let first = reprs.next().and_then(|repr| repr.parse_args::<syn::Ident>().ok());
    first.is_some_and(|repr| repr == "u8") && reprs.next().is_none()
}
