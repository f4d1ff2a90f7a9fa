//! LDtk's tilesets and cells. A cell can have a value, and any number of tiles on top of each other.

use std::collections::BTreeMap;
use std::path::Path;

use hotshot_api::SpriteId;
use hotshot_api::abi::levels::{FLIP_X, FLIP_Y, PartRecord};
use hotshot_api::glam::{IVec2, Vec2, vec2};

use super::format::{self, Layer, LayerDefinition};
use crate::Problem;
use crate::levels::Reading;
use crate::levels::map_writer::{Cells, MapWriter, Tile, color, part};
use crate::levels::source::Treatment;

const MAX_CELLS: usize = 4096 * 4096;

/// A tileset whose tiles have been written.
pub struct Tileset {
    name: String,
    pub sprite: SpriteId,
    side: u16,
    /// By id, each with a cell that holds it.
    tiles: Vec<(Tile, u32)>,
}

impl Tileset {
    /// `None` for the editor's own icons, which are not in the project.
    pub fn write(
        set: &format::Tileset,
        file: &Path,
        reading: &mut Reading,
        writer: &mut MapWriter,
    ) -> Result<Option<Self>, Problem> {
        let side = set.tile_grid_size;
        let Some(name) = set.rel_path.as_ref().filter(|_| side > 0) else { return Ok(None) };
        let picture = reading.beside(file, name)?;
        let sprite = reading.picture(file, picture, Treatment::None);
        let step = u32::from(side) + u32::from(set.spacing);
        let [columns, rows] = [set.px_wid, set.px_hei].map(|whole| {
            u32::from(whole.saturating_sub(set.padding.saturating_mul(2))).div_ceil(step)
        });
        let mut tiles = Vec::new();
        for id in 0..columns * rows {
            let corner = [id % columns, id / columns].map(|it| set.padding + (it * step) as u16);
            let tags = set.enum_tags.iter().filter(|tag| tag.tile_ids.contains(&id));
            let mut properties: Vec<_> =
                tags.map(|it| (it.enum_value_id.clone(), "true".into())).collect();
            let class = properties.first().map(|(tag, _)| tag.clone()).unwrap_or_default();
            let data = set.custom_data.iter().filter(|it| it.tile_id == id);
            properties.extend(data.map(|it| ("data".to_owned(), it.data.clone())));
            let parts = vec![part(sprite, corner, Some([side; 2]), Vec2::splat(side.into()))];
            let tile = Tile { id, class, properties, parts, ..Tile::default() };
            let cell =
                writer.tile(&set.identifier, &tile).map_err(|why| Problem::new(file, why))?;
            tiles.push((tile, cell));
        }
        Ok(Some(Self { name: set.identifier.clone(), sprite, side, tiles }))
    }
}

/// A value of an IntGrid layer, drawn in its colour.
pub fn value(definition: &LayerDefinition, id: u32) -> Tile {
    let value = definition.int_grid_values.iter().find(|it| it.value == id);
    let plain = part(SpriteId::default(), [0; 2], None, Vec2::splat(definition.grid_size.into()));
    let color = value.and_then(|it| color(&it.color)).unwrap_or(plain.color);
    let class = value.and_then(|it| it.identifier.clone()).unwrap_or_default();
    Tile { id, class, parts: vec![PartRecord { color, ..plain }], ..Tile::default() }
}

pub fn cells(
    layer: &Layer,
    definition: &LayerDefinition,
    set: Option<&Tileset>,
    writer: &mut MapWriter,
) -> Result<Cells, String> {
    let (size, has_values) =
        (IVec2::new(layer.columns.into(), layer.rows.into()), layer.kind == "IntGrid");
    let count = usize::from(layer.columns) * usize::from(layer.rows);
    if !(1..=MAX_CELLS).contains(&count) || layer.grid == 0 {
        return Err(format!("it has no cells, or more than {MAX_CELLS}"));
    }
    if has_values && layer.int_grid_csv.len() != count {
        return Err("its values do not fit its size; save it with LDtk 1.0 or later".to_owned());
    }
    // By cell: the id of the top tile, and all of their pictures.
    let mut stacks: BTreeMap<usize, (u32, Vec<PartRecord>)> = BTreeMap::new();
    let all = layer.auto_layer_tiles.iter().chain(&layer.grid_tiles);
    for (tile, set) in all.filter_map(|tile| Some((tile, set?))) {
        let (grid, side) = (f32::from(layer.grid), f32::from(set.side));
        let cell = (IVec2::from(tile.px) / i32::from(layer.grid)).clamp(IVec2::ZERO, size - 1);
        let pivot = vec2(definition.tile_pivot_x, definition.tile_pivot_y) * (grid - side);
        let down = IVec2::from(tile.px).as_vec2() - cell.as_vec2() * grid + pivot;
        let stack = stacks.entry((cell.y * size.x + cell.x) as usize).or_default();
        stack.0 = tile.t;
        stack.1.push(PartRecord {
            offset: vec2(down.x, grid - side - down.y),
            color: [255, 255, 255, (tile.a.unwrap_or(1.0) * 255.0 + 0.5) as u8],
            flips: u32::from(tile.f & 1) * FLIP_X + u32::from(tile.f >> 1 & 1) * FLIP_Y,
            ..part(set.sprite, tile.src, Some([set.side; 2]), Vec2::splat(side))
        });
    }
    let (mut cells, mut known) = (vec![0; count], BTreeMap::new());
    for (place, cell) in cells.iter_mut().enumerate() {
        let (top, parts) = stacks.remove(&place).unwrap_or_default();
        let id = if has_values { layer.int_grid_csv[place] } else { top };
        let plain = set.and_then(|set| Some((&set.name, set.tiles.get(id as usize)?)));
        let (name, tile) = match (&parts[..], plain) {
            ([], _) if id == 0 => continue,
            _ if has_values => (&layer.identifier, None),
            ([only], Some((_, (_, its_cell))))
                if only.offset == Vec2::ZERO && only.color[3] == 255 =>
            {
                *cell = its_cell | only.flips;
                continue;
            }
            (_, Some((name, (tile, _)))) => (name, Some(tile)),
            (_, None) => return Err(format!("its tileset has no tile {id}")),
        };
        let key = (id, bytemuck::cast_slice::<_, u8>(&parts).to_vec());
        if !known.contains_key(&key) {
            let tile = tile.cloned().unwrap_or_else(|| value(definition, id));
            let parts = if layer.tileset.is_some() { parts } else { tile.parts };
            let tile = Tile { parts, is_scenery: has_values && id == 0, ..tile };
            known.insert(key.clone(), writer.tile(name, &tile)?);
        }
        *cell = known[&key];
    }
    Ok(Cells { first: IVec2::ZERO, columns: layer.columns.into(), cells })
}
