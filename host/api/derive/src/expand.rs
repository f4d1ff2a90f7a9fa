//! Writes the `Data` and `Default` impls, and registers the types that get a pool.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DataEnum, DeriveInput, Error, Fields, Member, Result};

use crate::attributes;

/// A type's description, and the expression for its default value.
struct Parts {
    shape: TokenStream,
    default: TokenStream,
}

pub fn expand(input: &DeriveInput, kind: Option<&str>) -> Result<TokenStream> {
    let ident = &input.ident;
    let name = ident.unraw().to_string();
    if !input.generics.params.is_empty() {
        let why = "game state cannot be generic or borrow: the host knows each type by one name";
        return Err(Error::new_spanned(&input.generics, why));
    }
    let Parts { shape, default } = match (&input.data, kind) {
        (syn::Data::Struct(data), _) => {
            let Parts { shape, default } = fields(&data.fields, Some(ident))?;
            Parts { shape: quote!(Struct(#shape)), default: quote!(Self #default) }
        }
        (syn::Data::Enum(data), None) => variants(input, data)?,
        _ => {
            let why =
                "this must be a struct; an enum can be one of its fields, with #[derive(Data)]";
            return Err(Error::new_spanned(ident, why));
        }
    };
    let was = attributes::was(&input.attrs)?;
    let registration = kind.map(|kind| {
        let marker = format_ident!("{kind}");
        quote! {
            unsafe impl ::hotshot_api::describe::Pooled for #ident {
                const NAME: &'static str = #name;
            }
            unsafe impl ::hotshot_api::#marker for #ident {}
            ::hotshot_api::describe::submit! {
                ::hotshot_api::describe::Declaration::of::<#ident>(#kind, #was)
            }
        }
    });
    Ok(quote! {
        unsafe impl ::hotshot_api::Data for #ident {
            const TYPE: &'static ::hotshot_api::describe::Type =
                &::hotshot_api::describe::Type::of::<#ident>(::hotshot_api::describe::Shape::#shape);
            fn initial() -> Self {
                #default
            }
        }
        impl ::core::default::Default for #ident {
            fn default() -> Self {
                <Self as ::hotshot_api::Data>::initial()
            }
        }
        #registration
    })
}

/// Describes the fields of the struct `owner`, or of a variant.
fn fields(fields: &Fields, owner: Option<&syn::Ident>) -> Result<Parts> {
    let mut descriptions = Vec::new();
    let mut values = Vec::new();
    for (field, member) in fields.iter().zip(fields.members()) {
        let ty = &field.ty;
        let name = match &member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        };
        // The span puts "this is not plain data" on the field's type, not on the derive.
        let mut description =
            quote_spanned!(ty.span()=> ::hotshot_api::describe::Field::of::<#ty>(#name));
        // `offset_of!` cannot reach into a variant; `#[repr(u8)]` fixes those offsets by rule.
        if let Some(owner) = owner {
            description.extend(quote!(.at(::core::mem::offset_of!(#owner, #member))));
        }
        let (was, role) = (attributes::was(&field.attrs)?, attributes::role(&field.attrs));
        if !was.is_empty() || !role.is_empty() {
            description.extend(quote!(.hints(#was, #role)));
        }
        values.push(match attributes::default(&field.attrs)? {
            Some(value) => {
                description.extend(
                    quote!(.default(|| ::hotshot_api::describe::bytes_of::<#ty>(&{ #value }))),
                );
                quote!(#member: #value)
            }
            None => quote_spanned!(ty.span()=> #member: <#ty as ::hotshot_api::Data>::initial()),
        });
        descriptions.push(description);
    }
    Ok(Parts { shape: quote!(&[#(#descriptions),*]), default: quote!({ #(#values),* }) })
}

fn variants(input: &DeriveInput, data: &DataEnum) -> Result<Parts> {
    if !attributes::is_repr_u8(&input.attrs) {
        let why = "add #[repr(u8)] to this enum: without it the host cannot tell where its tag and fields lie";
        return Err(Error::new_spanned(&input.ident, why));
    }
    let marked = |variant: &syn::Variant| attributes::find(&variant.attrs, "default").is_some();
    let chosen = data.variants.iter().position(marked).unwrap_or(0);
    let mut descriptions = Vec::new();
    let (mut default, mut others) = (TokenStream::new(), TokenStream::new());
    for (index, variant) in data.variants.iter().enumerate() {
        if let Some((_, number)) = &variant.discriminant {
            let why = "remove this number: the host knows variants by name, so that they can be reordered";
            return Err(Error::new_spanned(number, why));
        }
        let ident = &variant.ident;
        let (name, was) = (ident.unraw().to_string(), attributes::was(&variant.attrs)?);
        let Parts { shape, default: values } = fields(&variant.fields, None)?;
        descriptions.push(
            quote!(::hotshot_api::describe::Variant { name: #name, was: #was, fields: #shape }),
        );
        if index == chosen {
            default = quote!(Self::#ident #values);
        } else {
            others.extend(quote!(let _ = Self::#ident #values;));
        }
    }
    // A variant that only data files use would otherwise be reported as never constructed.
    let default = quote!(if false { #others } #default);
    Ok(Parts { shape: quote!(Enum { variants: &[#(#descriptions),*], default: #chosen }), default })
}

#[cfg(test)]
mod tests {
    use syn::parse_quote;

    use super::*;

    #[test]
    fn each_refusal_says_what_to_do() {
        let cases: [(DeriveInput, _, _); 5] = [
            (parse_quote! { enum A { B } }, None, "add #[repr(u8)]"),
            (parse_quote! { #[repr(C, u8)] enum A { B(u8) } }, None, "add #[repr(u8)]"),
            (parse_quote! { #[repr(u8)] enum A { B = 1 } }, None, "remove this number"),
            (parse_quote! { struct A<T>(T); }, None, "cannot be generic"),
            (parse_quote! { #[repr(u8)] enum A { B } }, Some("Component"), "must be a struct"),
        ];
        for (input, kind, advice) in cases {
            let message = expand(&input, kind).unwrap_err().to_string();
            assert!(message.contains(advice), "{message}");
        }
    }
}
