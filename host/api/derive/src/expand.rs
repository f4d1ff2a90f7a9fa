//! Writes the `Data` and `Default` impls, and registers the types that get a pool.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DataEnum, DeriveInput, Error, Fields, Generics, Member, Result, parse_quote};

use crate::{attributes, mistakes};

/// The bodies of `Data`'s functions.
struct Bodies {
    initial: TokenStream,
    describe: TokenStream,
    gather: TokenStream,
}

pub fn expand(input: &DeriveInput, kind: Option<&str>) -> Result<TokenStream> {
    let ident = &input.ident;
    let generics = generics(input, kind)?;
    let (parameters, arguments, bounds) = generics.split_for_impl();
    // To the host, a persistent resource is one whose fields have one of these roles.
    let (kind, role) = if kind == Some("Persistent") {
        let is_kept = attributes::find(&input.attrs, "keep_on_load").is_some();
        (Some("Resource"), Some(if is_kept { "kept" } else { "persistent" }))
    } else {
        (kind, None)
    };
    let Bodies { initial, describe, gather } = match (&input.data, kind) {
        (syn::Data::Struct(data), _) => structure(&data.fields, role)?,
        (syn::Data::Enum(data), None) => enumeration(input, data)?,
        _ => {
            let why =
                "this must be a struct; an enum can be one of its fields, with #[derive(Data)]";
            return Err(Error::new_spanned(ident, why));
        }
    };
    let (name, was) = (ident.unraw().to_string(), attributes::was(&input.attrs)?);
    let capacity = if kind == Some("Component") { attributes::capacity(input)? } else { None };
    let is_sparse = capacity.as_ref().map(|_| quote! { const IS_SPARSE: bool = true; });
    let sparse =
        capacity.as_ref().map(|_| quote! { unsafe impl ::hotshot_api::Sparse for #ident {} });
    let rows = match capacity {
        Some(rows) => quote!(::core::option::Option::Some(#rows)),
        None => quote!(::core::option::Option::None),
    };
    let registration = kind.map(|kind| {
        let (marker, heading) = (format_ident!("{kind}"), format!("{name},{was},{kind}"));
        quote! {
            unsafe impl ::hotshot_api::describe::Pooled for #ident {
                const NAME: &str = #name;
            }
            unsafe impl ::hotshot_api::#marker for #ident { #is_sparse }
            #sparse
            ::hotshot_api::describe::submit! {
                ::hotshot_api::describe::Declaration(
                    #heading,
                    <#ident as ::hotshot_api::Data>::describe,
                    ::hotshot_api::describe::TypeId::of::<#ident>(),
                    #rows,
                )
            }
        }
    });
    Ok(quote! {
        unsafe impl #parameters ::hotshot_api::Data for #ident #arguments #bounds {
            fn initial() -> Self { #initial }
            fn describe() -> ::hotshot_api::describe::Json { #describe }
            fn gather(value: &Self, bytes: &mut ::hotshot_api::describe::Gathered) { #gather }
        }
        impl #parameters ::core::default::Default for #ident #arguments #bounds {
            fn default() -> Self { ::hotshot_api::Data::initial() }
        }
        #registration
    })
}

/// The type's own parameters, of which every type must be plain data too.
fn generics(input: &DeriveInput, kind: Option<&str>) -> Result<Generics> {
    let mut generics = input.generics.clone();
    if let Some(lifetime) = generics.lifetimes().next() {
        let why = "game state cannot borrow; use `Text<N>`, an id or an `Entity` handle";
        return Err(Error::new_spanned(lifetime, why));
    }
    if kind.is_some() && !generics.params.is_empty() {
        let why = "a type with a pool cannot be generic, because the host knows it by one name; \
                   give this one #[derive(Data)], and make it a field of one that is not";
        return Err(Error::new_spanned(generics, why));
    }
    for ident in input.generics.type_params().map(|parameter| &parameter.ident) {
        generics.make_where_clause().predicates.push(parse_quote!(#ident: ::hotshot_api::Data));
    }
    Ok(generics)
}

fn structure(fields: &Fields, role: Option<&str>) -> Result<Bodies> {
    let (values, notes, members) = (values(fields)?, notes(fields, role)?, fields.members());
    let parts = quote!(&[#(&value.#members),*]);
    Ok(Bodies {
        initial: quote!(Self #values),
        describe: quote! {
            let value = <Self as ::hotshot_api::Data>::initial();
            ::hotshot_api::describe::structure(&value, #notes, #parts)
        },
        gather: quote!(bytes.fields(#parts)),
    })
}

fn enumeration(input: &DeriveInput, data: &DataEnum) -> Result<Bodies> {
    if !attributes::is_repr_u8(&input.attrs) {
        let why =
            "add #[repr(u8)] to this enum: without it the host cannot tell where its tag lies";
        return Err(Error::new_spanned(&input.ident, why));
    }
    let marked = |variant: &syn::Variant| attributes::find(&variant.attrs, "default").is_some();
    let chosen = data.variants.iter().position(marked).unwrap_or(0);
    let (mut initial, mut variants, mut arms) = (TokenStream::new(), Vec::new(), Vec::new());
    for (index, variant) in data.variants.iter().enumerate() {
        if let Some((_, number)) = &variant.discriminant {
            let why = "remove this number: the host knows variants by name, so that they can be reordered";
            return Err(Error::new_spanned(number, why));
        }
        let (ident, fields) = (&variant.ident, &variant.fields);
        let (values, notes, members) = (values(fields)?, notes(fields, None)?, fields.members());
        let heading = format!("{},{}", ident.unraw(), attributes::was(&variant.attrs)?);
        let parts: Vec<_> = (0..fields.len()).map(|place| format_ident!("part{place}")).collect();
        let (pattern, tag) = (quote!(Self::#ident { #(#members: #parts),* }), index as u8);
        arms.push(quote!(#pattern => bytes.variant(value, #tag, &[#(#parts),*]),));
        variants.push(match fields {
            Fields::Unit => quote!(variant(#heading, &Self::#ident, "", &[])),
            _ => quote! {
                match &(Self::#ident #values) {
                    value @ #pattern => variant(#heading, value, #notes, &[#(#parts),*]),
                    #[allow(unreachable_patterns)]
                    _ => ::core::unreachable!(),
                }
            },
        });
        if index == chosen {
            initial = quote!(Self::#ident #values);
        }
    }
    let describe = quote! {
        use ::hotshot_api::describe::{enumeration, variant};
        enumeration(&<Self as ::hotshot_api::Data>::initial(), #chosen, &[#(#variants),*])
    };
    Ok(Bodies { initial, describe, gather: quote!(match value { #(#arms)* }) })
}

/// The braces of a struct expression, with each field's default.
fn values(fields: &Fields) -> Result<TokenStream> {
    let mut values = Vec::new();
    for (field, member) in fields.iter().zip(fields.members()) {
        mistakes::check_field(&field.ty)?;
        // The span puts "this is not plain data" on the field's type, not on the derive.
        let initial = || quote_spanned!(field.ty.span()=> ::hotshot_api::Data::initial());
        let value = attributes::default(&field.attrs)?.unwrap_or_else(initial);
        values.push(quote!(#member: #value));
    }
    Ok(quote!({ #(#values),* }))
}

/// All that a value cannot tell about its fields, as the one string that `describe` reads.
fn notes(fields: &Fields, role: Option<&str>) -> Result<String> {
    let mut notes = String::new();
    for (field, member) in fields.iter().zip(fields.members()) {
        let name = match member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        };
        let default = attributes::find(&field.attrs, "default").map_or("", |_| "default");
        let (was, role) =
            (attributes::was(&field.attrs)?, role.unwrap_or(attributes::role(&field.attrs)));
        notes += &format!("{name},{was},{role},{default}\n");
    }
    Ok(notes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_refusal_says_what_to_do() {
        let cases: [(DeriveInput, _, _); 8] = [
            (
                parse_quote! { #[capacity = 4] struct A; },
                Some("Component"),
                "write #[capacity(64)]",
            ),
            (parse_quote! { struct A(#[capacity(4)] u8); }, Some("Component"), "on the struct"),
            (parse_quote! { enum A { B } }, None, "add #[repr(u8)]"),
            (parse_quote! { #[repr(C, u8)] enum A { B(u8) } }, None, "add #[repr(u8)]"),
            (parse_quote! { #[repr(u8)] enum A { B = 1 } }, None, "remove this number"),
            (parse_quote! { struct A<T>(T); }, Some("Resource"), "cannot be generic"),
            (parse_quote! { struct A<'a>(&'a u8); }, None, "cannot borrow"),
            (parse_quote! { #[repr(u8)] enum A { B } }, Some("Component"), "must be a struct"),
        ];
        for (input, kind, advice) in cases {
            let message = expand(&input, kind).unwrap_err().to_string();
            assert!(message.contains(advice), "{message}");
        }
    }
}
