//! A world as JSON. It is written a row at a time: a tree of it would take ten times its text.

use hotshot_api::Entity;
use hotshot_api::abi::Occupancy;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::State;
use crate::schema::Kind;

#[derive(Serialize)]
struct Whole<'a, Pools, Prefabs, Effects, Values> {
    scene: &'a str,
    pools: Pools,
    prefabs: Prefabs,
    effects: Effects,
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tuning: Option<Values>,
}

#[derive(Serialize)]
struct Counted<'a, Rows> {
    capacity: u32,
    live: u32,
    peak: u32,
    refused: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Rows>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entities: Option<Handles<'a>>,
}

/// A table whose entries are made as they are written.
struct Table<F>(F);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)>, F: Fn() -> I> Serialize for Table<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0())
    }
}

struct Handles<'a>(&'a [Entity]);

impl Serialize for Handles<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().map(Entity::to_string))
    }
}

fn counted<Rows>(
    counts: Occupancy,
    rows: Option<Rows>,
    entities: Option<Handles>,
) -> Counted<Rows> {
    let Occupancy { capacity, live, peak, refused } = counts;
    Counted { capacity, live, peak, refused, rows, entities }
}

impl State {
    /// The whole world, or with `rows` false only how full it is.
    pub fn to_json(&self, rows: bool) -> Map<String, Value> {
        match serde_json::to_value(self.as_json(rows)) {
            Ok(Value::Object(table)) => table,
            _ => unreachable!("a world is a table, and all its keys are text"),
        }
    }

    /// The same, to be written straight to a file or a pipe.
    pub fn as_json(&self, rows: bool) -> impl Serialize {
        let of_kind = move |kind| self.schema().of_kind(kind);
        let values = move |kind| {
            let value = move |(pool, one): (usize, &crate::schema::PoolType)| {
                (one.name.clone(), one.ty.to_json(self.values(pool)))
            };
            rows.then_some(Table(move || of_kind(kind).map(value)))
        };
        Whole {
            scene: &self.blueprint.scene,
            pools: Table(move || {
                of_kind(Kind::Component).map(move |(pool, one)| {
                    let each = Table(move || {
                        self.rows(pool)
                            .map(|(entity, row)| (entity.to_string(), one.ty.to_json(row)))
                    });
                    (&one.name, counted(self.pool_occupancy(pool), rows.then_some(each), None))
                })
            }),
            prefabs: Table(move || {
                self.blueprint.prefabs.iter().enumerate().map(move |(prefab, plan)| {
                    let entities = rows.then(|| Handles(self.entities(prefab)));
                    (
                        crate::names::spell(plan.id.as_str()),
                        counted::<()>(self.occupancy(prefab), None, entities),
                    )
                })
            }),
            effects: Table(move || {
                of_kind(Kind::Effect).map(|(pool, one)| {
                    (&one.name, counted::<()>(self.pool_occupancy(pool), None, None))
                })
            }),
            resources: values(Kind::Resource),
            tuning: values(Kind::Tuning),
        }
    }
}
