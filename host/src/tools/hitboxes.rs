//! The entities that have a place on the field, found by their `#[position]` and `#[hitbox]`.

use glam::Vec2;
use hotshot_api::Entity;
use hotshot_world::State;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub entity: Entity,
    pub position: Vec2,
    /// 0 without a hitbox.
    pub radius: f32,
}

pub fn bodies(state: &State) -> impl Iterator<Item = Body> {
    (0..state.blueprint().prefabs.len()).flat_map(move |prefab| {
        // Each row's bytes, from the field with this role on.
        let column = |role| {
            let (pool, offset) = state.field_with_role(prefab, role)?;
            let rows = state.run(prefab, pool)?.chunks(state.schema().pools[pool].ty.size);
            Some(rows.map(move |row| &row[offset..]))
        };
        let mut radii = column("hitbox").into_iter().flatten();
        let positions = column("position").into_iter().flatten();
        state.entities(prefab).iter().zip(positions).map(move |(entity, position)| Body {
            entity: *entity,
            position: bytemuck::pod_read_unaligned::<[f32; 2]>(&position[..8]).into(),
            radius: radii.next().map_or(0.0, |bytes| bytemuck::pod_read_unaligned(&bytes[..4])),
        })
    })
}
