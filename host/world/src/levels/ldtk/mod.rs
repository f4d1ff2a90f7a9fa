//! LDtk's projects. Each level is a group of layers, and the first one's bottom left is the origin.

mod format;
mod tiles;

use std::collections::BTreeMap;
use std::path::Path;

use hotshot_api::Shape;
use hotshot_api::abi::levels::{LayerRecord, MapRecord, ObjectRecord};
use hotshot_api::glam::{IVec2, Vec2, vec2};
use serde_json::Value;

use super::Reading;
use super::map_writer::{Cells, Layer, MapWriter, Object, Tile, color, part};
use super::records::Properties;
use super::source::Treatment;
use crate::{Files, Problem};
use format::{Definitions, Entity, Field, Level, Project, World};
use tiles::Tileset;

/// Turns LDtk's y, which is down, into the world's.
const UP: Vec2 = vec2(1.0, -1.0);

struct Reader<'a, 'f> {
    reading: &'a mut Reading<'f>,
    file: &'a Path,
    writer: MapWriter,
    definitions: &'a Definitions,
    tilesets: BTreeMap<i64, Tileset>,
}

fn open(reading: &mut Reading, file: &Path) -> Result<(Definitions, Vec<World>), Problem> {
    let Project { defs, layout, levels, mut worlds } = reading.json(file, "a project of LDtk's")?;
    worlds.insert(0, World { layout, levels });
    worlds.retain(|world| !world.levels.is_empty());
    Ok((defs, worlds))
}

pub fn level_names(files: &dyn Files, file: &Path) -> impl Iterator<Item = String> + use<> {
    let worlds = open(&mut Reading::new(files), file).map_or(Vec::new(), |(_, worlds)| worlds);
    worlds.into_iter().flat_map(|world| world.levels).map(|level| level.identifier)
}

/// One level if it is there, or else all of the first world's as the editor lays them out.
pub fn read(
    reading: &mut Reading,
    file: &Path,
    only: Option<&str>,
) -> Result<Option<Vec<u8>>, Problem> {
    let (definitions, mut worlds) = open(reading, file)?;
    let mut reader = Reader {
        reading,
        file,
        writer: MapWriter::new(file),
        definitions: &definitions,
        tilesets: BTreeMap::new(),
    };
    // The backdrops of the levels that are left out are pictures of the project all the same.
    for level in worlds.iter().flat_map(|world| &world.levels).filter(|_| only.is_none()) {
        reader.backdrop(level, Vec2::ZERO)?;
    }
    for world in &mut worlds {
        world.levels.retain(|level| only.is_none_or(|name| name == level.identifier));
    }
    worlds.retain(|world| !world.levels.is_empty());
    let (count, mut worlds) = (worlds.len(), worlds.into_iter());
    let Some(World { layout, mut levels }) = worlds.next() else {
        return if only.is_some() { Ok(None) } else { Err(Problem::new(file, "it has no level")) };
    };
    let (all, depth) = (levels.len(), levels[0].world_depth);
    levels.retain(|level| level.world_depth == depth);
    if only.is_none() && (count > 1 || levels.len() < all) {
        let why = "this map has only the first world and depth; name another's level as FILE/LEVEL";
        reader.reading.warn(file, why);
    }
    for set in &definitions.tilesets {
        let written = Tileset::write(set, file, reader.reading, &mut reader.writer)?;
        reader.tilesets.extend(written.map(|it| (set.uid, it)));
    }

    let place = |level: &Level| vec2(level.world_x, level.world_y) * UP;
    let (start, first) = (vec2(0.0, levels[0].px_hei), place(&levels[0]));
    let background = color(&levels[0].color).unwrap_or([0, 0, 0, 255]);
    let (mut next, mut bounds, mut properties) = (start, [start; 2], None);
    for mut level in levels {
        let size = vec2(level.px_wid, level.px_hei) * UP;
        let (corner, step) = match layout.as_deref() {
            Some("LinearHorizontal") => (next, Vec2::X),
            Some("LinearVertical") => (next, Vec2::Y),
            _ => (start + place(&level) - first, Vec2::ZERO),
        };
        next += size * step;
        bounds = [bounds[0].min(corner + size * Vec2::Y), bounds[1].max(corner + size * Vec2::X)];
        if let Some(name) =
            level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none())
        {
            let own = reader.reading.needed(file, name)?;
            level = reader.reading.json(&own, "a level of LDtk's")?;
        }
        properties.get_or_insert(reader.level(&level, corner)?);
    }
    // Last, so that a value which is set by gameplay looks as a cell that has it.
    for layer in &definitions.layers {
        for value in layer.int_grid_values.iter().map(|it| tiles::value(layer, it.value)) {
            reader.writer.tile(&layer.identifier, &value).map_err(|why| Problem::new(file, why))?;
        }
    }
    let record = MapRecord { bounds, background, ..MapRecord::default() };
    Ok(Some(reader.writer.finish(record, &properties.unwrap_or_default(), reader.reading)))
}

impl Reader<'_, '_> {
    /// Adds a level whose top left is at `corner`, and returns its fields.
    fn level(&mut self, level: &Level, corner: Vec2) -> Result<Properties, Problem> {
        let (file, groups) = (self.file, format!("{}/", level.identifier));
        let named = |layer: &str, why: &str| format!("the layer `{groups}{layer}`: {why}");
        let size = vec2(level.px_wid, level.px_hei);
        let (middle, fields) = (corner + size * UP / 2.0, properties(&level.field_instances, None));
        let lost = || Problem::new(file, format!("the level `{}` has no layers", level.identifier));
        let instances = level.layer_instances.as_ref().ok_or_else(lost)?;

        // The level's own layer has its picture, and an object that says where it is.
        let mut own = Layer { name: "level".into(), groups: groups.clone(), ..Layer::default() };
        if let Some((record, tile)) = self.backdrop(level, corner)? {
            let cells = vec![self.writer.tile("", &tile).map_err(|why| Problem::new(file, why))?];
            (own.record, own.cells) =
                (record, vec![Cells { first: IVec2::ZERO, columns: 1, cells }]);
        }
        let record = ObjectRecord { position: middle, size, ..ObjectRecord::default() };
        own.objects.push(object(&level.iid, &level.identifier, "level", fields.clone(), record));
        self.writer.layer(own).map_err(|why| Problem::new(file, why))?;

        for it in instances.iter().rev() {
            let bad = |why: String| Problem::new(file, named(&it.identifier, &why));
            let definition = self.definitions.layers.iter().find(|def| def.uid == it.layer_def_uid);
            let definition =
                definition.ok_or_else(|| bad("the project does not define it".into()))?;
            let record = LayerRecord {
                origin: corner + vec2(it.offset_x, it.offset_y) * UP,
                cell: Vec2::splat(it.grid.into()),
                color: [255, 255, 255, (it.opacity * 255.0 + 0.5) as u8],
                drift: vec2(definition.parallax_factor_x, definition.parallax_factor_y),
                anchor: middle,
                is_hidden: (it.visible == Some(false)).into(),
                ..LayerRecord::default()
            };
            let set = it.tileset.and_then(|uid| self.tilesets.get(&uid));
            let name = &it.identifier;
            if definition.parallax_scaling && record.drift != Vec2::ZERO {
                self.reading
                    .warn(file, &format!("`{name}` scrolls by its parallax, but is not scaled"));
            }
            if set.is_none() && it.auto_layer_tiles.len() + it.grid_tiles.len() > 0 {
                self.reading
                    .warn(file, &format!("the tileset of `{name}` has no file, and is not shown"));
            }
            let mut layer =
                Layer { name: name.clone(), groups: groups.clone(), record, ..Layer::default() };
            if it.kind == "Entities" {
                let objects = it.entity_instances.iter().map(|entity| self.entity(entity, &record));
                layer.objects = objects.collect::<Result<_, _>>().map_err(bad)?;
            } else {
                layer.cells.push(tiles::cells(it, definition, set, &mut self.writer).map_err(bad)?);
            }
            self.writer.layer(layer).map_err(|why| Problem::new(file, why))?;
        }
        Ok(fields)
    }

    /// A level's picture, as a layer of one cell.
    fn backdrop(
        &mut self,
        level: &Level,
        corner: Vec2,
    ) -> Result<Option<(LayerRecord, Tile)>, Problem> {
        let Some((name, place)) = level.bg_rel_path.as_ref().zip(level.backdrop.as_ref()) else {
            return Ok(None);
        };
        if level.bg_pos.as_deref() == Some("Repeat") {
            self.reading.warn(self.file, &format!("{name} is shown once, and not repeated"));
        }
        let picture = self.reading.beside(self.file, name)?;
        let sprite = self.reading.picture(self.file, picture, Treatment::None);
        let ([x, y, width, height], [.., wide, high]) =
            (place.crop_rect.map(|it| it as u16), place.crop_rect);
        let (origin, cell) = (
            corner + Vec2::from(place.top_left_px) * UP,
            vec2(wide, high) * Vec2::from(place.scale),
        );
        let parts = vec![part(sprite, [x, y], Some([width, height]), cell)];
        let record = LayerRecord { origin, cell, ..LayerRecord::default() };
        Ok(Some((record, Tile { parts, is_scenery: true, ..Tile::default() })))
    }

    fn entity(&mut self, it: &Entity, layer: &LayerRecord) -> Result<Object, String> {
        let mut fields = properties(&it.field_instances, Some(layer));
        fields.extend(it.tags.iter().map(|tag| (tag.clone(), "true".to_owned())));
        let size = vec2(it.width, it.height);
        let position =
            layer.origin + (Vec2::from(it.px) + (0.5 - Vec2::from(it.pivot)) * size) * UP;
        let mut record = ObjectRecord { position, size, ..ObjectRecord::default() };
        if let Some(cut) = it.tile.as_ref().filter(|cut| cut.w > 0)
            && let Some(set) = self.tilesets.get(&cut.tileset_uid)
        {
            let parts = vec![part(set.sprite, [cut.x, cut.y], Some([cut.w, cut.h]), size)];
            record.tile = self.writer.tile("", &Tile { parts, ..Tile::default() })?;
        }
        let name = fields.iter().find(|(field, _)| field.eq_ignore_ascii_case("name"));
        let name = name.map(|(_, name)| name.clone()).unwrap_or_default();
        Ok(object(&it.iid, &name, &it.identifier, fields, record))
    }
}

fn object(
    id: &str,
    name: &str,
    class: &str,
    properties: Properties,
    record: ObjectRecord,
) -> Object {
    let [id, name, class] = [id, name, class].map(str::to_owned);
    Object { id, name, class, properties, shape: Shape::Rectangle, points: Vec::new(), record }
}

/// Each field as text. Points are cells of `layer`.
fn properties(fields: &[Field], layer: Option<&LayerRecord>) -> Properties {
    let mut all = Vec::new();
    let mut left: Vec<_> =
        fields.iter().rev().map(|it| (it.identifier.clone(), &it.value)).collect();
    while let Some((name, value)) = left.pop() {
        let cell = value["cx"].as_f64().zip(value["cy"].as_f64());
        match (value.get("entityIid").unwrap_or(value), cell.zip(layer)) {
            (_, Some(((x, y), layer))) => {
                let point = layer.origin + (vec2(x as f32, y as f32) + 0.5) * layer.cell * UP;
                all.push((name, format!("{},{}", point.x, point.y)));
            }
            (Value::Null, _) => {}
            (Value::Array(items), _) => {
                let items = items.iter().enumerate().rev();
                left.extend(items.map(|(place, item)| (format!("{name}.{place}"), item)));
            }
            (Value::Object(members), _) => {
                left.extend(members.iter().rev().map(|(part, it)| (format!("{name}.{part}"), it)));
            }
            (Value::String(text), _) => all.push((name, text.clone())),
            (other, _) => all.push((name, other.to_string())),
        }
    }
    all
}
