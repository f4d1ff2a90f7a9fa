//! A stored field that today's code has no place for.

use crate::migrate::{Apart, Plan, PoolPlan};
use crate::schema::{Field, Kind, Leaf, PoolType, Schema, Shape, Type};

/// One field's value, as a resource that has no other.
pub struct Spare {
    pub pool: PoolType,
    pub value: Vec<u8>,
}

impl Spare {
    pub fn of(pool: &PoolType, leaf: &Leaf, value: &[u8]) -> Self {
        Self { pool: Self::pool(name_of(pool, leaf), leaf), value: value.to_vec() }
    }

    fn pool(name: String, leaf: &Leaf) -> PoolType {
        let (ty, none) = (leaf.field.ty.clone(), String::new);
        let (size, align) = (ty.size, ty.align);
        let field =
            Field { name: "value".into(), was: none(), role: none(), offset: 0, ty, default: None };
        let ty = Type { size, align, shape: Shape::Struct(vec![field]) };
        PoolType { name, was: none(), kind: Kind::Resource, ty }
    }

    /// No struct has a dot in its name.
    pub fn is_one(pool: &PoolType) -> bool {
        pool.name.contains('.') && pool.kind == Kind::Resource && pool.ty.fields().len() == 1
    }

    pub fn plan_for(&self, leaf: &Leaf) -> PoolPlan {
        let [old, new] = [self.pool.clone(), Self::pool(self.pool.name.clone(), leaf)]
            .map(|pool| Schema { pools: vec![pool] });
        Plan::new(&old, &new, Apart::Unknown).pools.remove(0).expect("they have one name")
    }

    pub fn has_type_of(&self, leaf: &Leaf) -> bool {
        self.pool.ty.fields()[0].ty.same_layout(&leaf.field.ty)
    }

    pub fn fits_whole(&self, leaf: &Leaf) -> bool {
        self.has_type_of(leaf) || !self.plan_for(leaf).is_lossy
    }
}

/// Such as `Purse.keys`.
pub fn name_of(pool: &PoolType, leaf: &Leaf) -> String {
    format!("{}.{}", pool.name, leaf.path)
}
