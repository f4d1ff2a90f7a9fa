//! The derive macros behind `hotshot_api`, which re-exports and documents them.
//!
//! A derive writes a function that describes the type, and a `Default`. It writes as little as it
//! can, because the compiler works through all of it again at every save.

mod attributes;
mod expand;
mod mistakes;

use proc_macro::TokenStream;

fn derive(input: TokenStream, kind: Option<&str>) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let expanded = mistakes::check_derives(&input).and_then(|()| expand::expand(&input, kind));
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Lets a struct or a `#[repr(u8)]` enum be a field of a component.
#[proc_macro_derive(Data, attributes(default, was, position, hitbox))]
pub fn data(input: TokenStream) -> TokenStream {
    derive(input, None)
}

/// Gives a struct a pool, with a row for each entity whose prefab names it or that gains it.
#[proc_macro_derive(Component, attributes(default, was, position, hitbox, capacity))]
pub fn component(input: TokenStream) -> TokenStream {
    derive(input, Some("Component"))
}

/// Gives the world one value of a struct.
#[proc_macro_derive(Resource, attributes(default, was))]
pub fn resource(input: TokenStream) -> TokenStream {
    derive(input, Some("Resource"))
}

/// Makes a struct a resource that outlives the scene and the run.
///
/// Each new scene starts with its last value, and so does each run. In all else it is a resource:
/// it is rewound, replayed, saved and migrated with the world.
///
/// With `#[keep_on_load]` it belongs to the player rather than to the world, as a table of scores
/// does: loading a save leaves it as it is, and the world's hash leaves it out.
#[proc_macro_derive(Persistent, attributes(default, was, keep_on_load))]
pub fn persistent(input: TokenStream) -> TokenStream {
    derive(input, Some("Persistent"))
}

/// Fills a struct from `assets/tuning/`.
#[proc_macro_derive(Tuning, attributes(default, was))]
pub fn tuning(input: TokenStream) -> TokenStream {
    derive(input, Some("Tuning"))
}

/// Gives a struct a cosmetic pool, which stays out of the hash, the history and saves.
#[proc_macro_derive(Effect, attributes(default, was))]
pub fn effect(input: TokenStream) -> TokenStream {
    derive(input, Some("Effect"))
}
