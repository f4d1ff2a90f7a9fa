//! Objects, with what they take from their templates and their tiles.

use std::path::Path;

use hotshot_api::abi::levels::ObjectRecord;
use hotshot_api::glam::{Vec2, vec2};
use hotshot_api::{Shape, math};
use serde_json::Value;

use super::Reader;
use super::format::{self, Template, open, properties};
use super::tilesets::id_in;
use super::xml::Fields;
use crate::Problem;
use crate::levels::map_writer::Object;

/// A template's fields, and the tileset and the id of its tile.
pub type Pattern = (Fields, Option<(usize, u32)>);

fn number_of(fields: &Fields) -> Option<u32> {
    Some(fields.get("gid")?.as_u64()? as u32)
}

impl Reader<'_, '_> {
    /// An object of `file`, on a layer whose top left corner is at `origin`.
    pub(super) fn object(
        &mut self,
        file: &Path,
        own: Fields,
        origin: Vec2,
    ) -> Result<Object, Problem> {
        let (mut fields, mut tile) = match own.get("template").and_then(Value::as_str) {
            Some(name) => self.template(file, name)?,
            None => Pattern::default(),
        };
        tile = number_of(&own).map_or(tile, |number| self.locate(number));
        let written = [&own, &fields].map(|it| it.get("properties").unwrap_or(&Value::Null));
        let mut properties = written.map(properties).concat();
        fields.extend(own);
        let cell = number_of(&fields).map_or(0, |number| self.cell(tile, number));
        let it: format::Object = serde_json::from_value(fields.into())
            .map_err(|error| Problem::new(file, format!("in an object: {error}")))?;
        properties.extend(it.text["text"].as_str().map(|text| ("text".into(), text.into())));

        // From here on, y is up and angles turn left.
        let (mut size, mut angle) = (vec2(it.width, it.height), -it.rotation.to_radians());
        let (mut class, mut middle) = (it.kind + &it.class, size * vec2(0.5, -0.5));
        if let Some((set, id)) = tile
            && let Some(tile) = self.tilesets[set].tiles.get(&id)
        {
            let part = tile.parts[0];
            size = if size == Vec2::ZERO { part.size } else { size };
            middle = (0.5 - self.tilesets[set].anchor) * vec2(1.0, -1.0) * size
                + part.offset * size / part.size;
            class = if class.is_empty() { tile.class.clone() } else { class };
            properties.extend(tile.properties.iter().cloned());
        }
        let place = |offset| origin + vec2(it.x, -it.y) + math::rotate(offset, angle);
        let corners = it.polygon.iter().chain(&it.polyline).flatten();
        let points: Vec<_> = corners.map(|point| place(vec2(point.x, -point.y))).collect();
        let mut position = place(middle);
        if let [first, ..] = points[..] {
            let [min, max] =
                [Vec2::min, Vec2::max].map(|pick| points.iter().copied().fold(first, pick));
            (position, size, angle) = (min.midpoint(max), max - min, 0.0);
        }
        let shapes = [
            (it.ellipse, Shape::Ellipse),
            (it.capsule, Shape::Capsule),
            (it.point, Shape::Point),
            (it.polygon.is_some(), Shape::Polygon),
            (it.polyline.is_some(), Shape::Polyline),
        ];
        Ok(Object {
            id: it.id.to_string(),
            name: it.name,
            class,
            properties,
            shape: shapes.into_iter().find(|(is_it, _)| *is_it).map_or(Shape::Rectangle, |it| it.1),
            points: points.into_iter().map(Into::into).collect(),
            record: ObjectRecord {
                position,
                size,
                angle,
                tile: cell,
                is_hidden: (it.visible == Some(false)).into(),
                ..ObjectRecord::default()
            },
        })
    }

    fn template(&mut self, from: &Path, name: &str) -> Result<Pattern, Problem> {
        if let Some(known) = self.templates.get(name) {
            return Ok(known.clone());
        }
        let file = self.reading.needed(from, name)?;
        let Template { tileset, object } = open(self.reading, &file, "template")?;
        let mut tile = None;
        if let Some((set, number)) = tileset.zip(number_of(&object)) {
            let id = id_in(&set, number);
            tile = Some((self.tileset(&file, set, 0)?, id));
        }
        Ok(self.templates.entry(name.to_owned()).or_insert((object, tile)).clone())
    }
}
