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
        let [position, hitbox] =
            ["position", "hitbox"].map(|role| fields_with(state, prefab, role));
        state.entities(prefab).iter().filter_map(move |&entity| {
            let bytes = |fields: &[(usize, usize)]| {
                fields.iter().find_map(|&(pool, offset)| Some(&state.row(entity, pool)?[offset..]))
            };
            Some(Body {
                entity,
                position: bytemuck::pod_read_unaligned::<[f32; 2]>(&bytes(&position)?[..8]).into(),
                radius: bytes(&hitbox)
                    .map_or(0.0, |bytes| bytemuck::pod_read_unaligned(&bytes[..4])),
            })
        })
    })
}

/// The pool and the offset of each field with this role that an entity of the prefab may have.
fn fields_with(state: &State, prefab: usize, role: &str) -> Vec<(usize, usize)> {
    let sparse = state.schema().sparse();
    let gained = sparse.filter_map(|(pool, it)| Some((pool, it.ty.leaf_with_role(role)?.offset)));
    state.field_with_role(prefab, role).into_iter().chain(gained).collect()
}
