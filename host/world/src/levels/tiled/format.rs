//! What Tiled's JSON files hold. Its XML is [turned into the same](super::xml).

use std::fmt;
use std::path::Path;

use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::xml::{self, Fields};
use crate::Problem;
use crate::folder::has_extension;
use crate::levels::Reading;
use crate::levels::records::Properties;

#[derive(Deserialize)]
pub struct Map {
    pub orientation: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u16,
    pub tileheight: u16,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub renderorder: String,
    #[serde(default)]
    pub backgroundcolor: String,
    #[serde(default)]
    pub parallaxoriginx: f32,
    #[serde(default)]
    pub parallaxoriginy: f32,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub properties: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: String,
    pub mode: String,
    pub offsetx: f32,
    pub offsety: f32,
    pub parallaxx: Option<f32>,
    pub parallaxy: Option<f32>,
    pub properties: Value,
    pub layers: Vec<Layer>,
    pub width: u32,
    pub height: u32,
    pub compression: String,
    pub encoding: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub draworder: String,
    /// As they are written, since a template may have to fill them in.
    pub objects: Vec<Fields>,
    pub image: String,
    pub imagewidth: u16,
    pub imageheight: u16,
    pub transparentcolor: String,
    pub repeatx: bool,
    pub repeaty: bool,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// Cells as they are written.
pub enum Data {
    Numbers(Vec<u32>),
    Text(String),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: String,
    pub name: String,
    pub tilewidth: u16,
    pub tileheight: u16,
    pub margin: u16,
    pub spacing: u16,
    pub columns: u32,
    pub image: String,
    pub imagewidth: u16,
    pub imageheight: u16,
    pub transparentcolor: String,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub tiles: Vec<Tile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    #[serde(alias = "class", rename = "type")]
    pub class: String,
    pub properties: Value,
    pub image: String,
    pub imagewidth: u16,
    pub imageheight: u16,
    pub transparentcolor: String,
    pub x: u16,
    pub y: u16,
    pub width: Option<u16>,
    pub height: Option<u16>,
    pub animation: Vec<Frame>,
    pub objectgroup: Layer,
}

#[derive(Deserialize)]
pub struct Frame {
    pub tileid: u32,
    pub duration: u32,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Fields,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// Where Tiled 1.9 alone writes that.
    pub class: String,
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    pub rotation: f32,
    pub visible: Option<bool>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Value,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// Reads a file of either kind. `root` is "map", "tileset" or "template".
pub fn open<T: DeserializeOwned>(
    reading: &mut Reading,
    file: &Path,
    root: &str,
) -> Result<T, Problem> {
    let what = format!("a {root} of Tiled's");
    if has_extension(file, &["tmj", "tsj", "tj", "json"]) {
        return reading.json(file, &what);
    }
    let json = xml::to_json(file, &reading.text(file)?, root)?;
    T::deserialize(json).map_err(|error| Problem::new(file, format!("expected {what}: {error}")))
}

/// Each property as text, with the names of members and the places of items after dots.
pub fn properties(written: &Value) -> Properties {
    fn add(all: &mut Properties, name: String, value: &Value) {
        let within =
            |part: &str| if name.is_empty() { part.to_owned() } else { format!("{name}.{part}") };
        match value {
            Value::Null => {}
            Value::Array(items) => {
                for (place, item) in items.iter().enumerate() {
                    let part = item["name"].as_str().map_or(place.to_string(), str::to_owned);
                    add(all, within(&part), item.get("value").unwrap_or(item));
                }
            }
            Value::Object(members) => members.iter().for_each(|it| add(all, within(it.0), it.1)),
            Value::String(text) => all.push((name, text.clone())),
            other => all.push((name, other.to_string())),
        }
    }
    let mut all = Vec::new();
    add(&mut all, String::new(), written);
    all
}

// By hand, because an untagged enum would hold a million cells at 32 bytes each on the way.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a list of tiles, or text")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Text(text.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
                let numbers = std::iter::from_fn(|| items.next_element::<u32>().transpose());
                numbers.collect::<Result<_, _>>().map(Data::Numbers)
            }
        }
        from.deserialize_any(Either)
    }
}
