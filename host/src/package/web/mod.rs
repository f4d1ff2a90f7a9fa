//! A game in a browser: as a zip for any site, or served from here and edited live. Both are one
//! [`Site`](site::Site). docs/web.md is the user's side of it.

mod bundle;
mod host;
mod http;
mod serve;
mod site;

pub use bundle::bundle;
pub use serve::{Serving, serve};
