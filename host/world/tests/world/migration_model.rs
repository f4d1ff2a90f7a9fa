//! Migration between random pairs of schemas, against a model that works on JSON. The model knows
//! which field is which by a number that the schemas do not have.

use hotshot_api::Rng;
use hotshot_world::schema::{Field, Kind, Number, PoolType, Shape, Type, Variant};
use hotshot_world::{State, migrate};
use proptest::prelude::*;
use serde_json::{Map, Value, json};

use crate::migration::blueprint;
use crate::seeded;

const NUMBERS: [Number; 5] = [Number::U8, Number::I32, Number::U64, Number::F32, Number::F64];
/// Only what an edit adds has this type, so nothing added can pass for something renamed.
const NEW: Ty = Ty::Number(Number::I16);

#[derive(Clone)]
enum Ty {
    Bool,
    Number(Number),
    Text(usize),
    Array(Box<Ty>, usize),
    Option(Box<Ty>),
    Struct(Vec<Member>),
    /// Each member is a struct.
    Enum(Vec<Member>),
}

#[derive(Clone)]
struct Member {
    id: u32,
    renamed: bool,
    ty: Ty,
}

impl Member {
    fn name(&self) -> String {
        format!("{}{}", if self.renamed { "new" } else { "old" }, self.id)
    }

    fn was(&self) -> String {
        if self.renamed { format!("old{}", self.id) } else { String::new() }
    }
}

struct Dice {
    rng: Rng,
    last_id: u32,
}

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.rng.below(limit as u32) as usize
    }

    fn member(&mut self, ty: Ty) -> Member {
        self.last_id += 1;
        Member { id: self.last_id, renamed: false, ty }
    }

    fn members(&mut self, make: impl Fn(&mut Self) -> Ty) -> Vec<Member> {
        (0..=self.below(3))
            .map(|_| {
                let ty = make(self);
                self.member(ty)
            })
            .collect()
    }

    fn record(&mut self, depth: usize) -> Ty {
        Ty::Struct(self.members(|dice| dice.ty(depth)))
    }

    fn ty(&mut self, depth: usize) -> Ty {
        match self.below(if depth == 0 { 4 } else { 9 }) {
            0 => Ty::Bool,
            1 | 2 => Ty::Number(NUMBERS[self.below(5)]),
            3 => Ty::Text(2 + self.below(4)),
            4 => Ty::Array(self.ty(depth - 1).into(), 1 + self.below(3)),
            5 => match self.ty(depth - 1) {
                option @ Ty::Option(_) => option,
                other => Ty::Option(other.into()),
            },
            6 => Ty::Enum(self.members(|dice| dice.record(depth - 1))),
            _ => self.record(depth - 1),
        }
    }

    fn edit(&mut self, ty: &Ty) -> Ty {
        match (ty, self.below(4)) {
            (Ty::Number(_), 0) => Ty::Number(NUMBERS[self.below(5)]),
            (Ty::Text(_), 0) => Ty::Text(2 + self.below(4)),
            (Ty::Array(item, _), 0) => Ty::Array(self.edit(item).into(), 1 + self.below(3)),
            (Ty::Array(item, len), _) => Ty::Array(self.edit(item).into(), *len),
            (Ty::Option(some), _) => Ty::Option(self.edit(some).into()),
            (Ty::Struct(fields), _) => {
                let mut fields = self.edit_members(fields, NEW);
                match (self.below(8), fields[0].clone()) {
                    (0, first) => fields[0] = self.member(Ty::Struct(vec![first])),
                    (1, Member { ty: Ty::Struct(inner), .. }) => _ = fields.splice(..1, inner),
                    (2, Member { ty: ty @ (Ty::Number(_) | Ty::Enum(_)), .. }) => {
                        fields[0].ty = Ty::Option(ty.into())
                    }
                    _ => {}
                }
                Ty::Struct(fields)
            }
            (Ty::Enum(variants), _) => {
                let added = Ty::Struct(vec![self.member(NEW)]);
                Ty::Enum(self.edit_members(variants, added))
            }
            _ => ty.clone(),
        }
    }

    fn edit_members(&mut self, old: &[Member], added: Ty) -> Vec<Member> {
        let mut new = Vec::new();
        for member in old {
            if self.below(6) > 0 {
                new.push(Member {
                    id: member.id,
                    renamed: self.below(5) == 0,
                    ty: self.edit(&member.ty),
                });
            }
        }
        if new.is_empty() || self.below(3) == 0 {
            new.push(self.member(added));
        }
        let (one, other) = (self.below(new.len()), self.below(new.len()));
        new.swap(one, other);
        new
    }

    fn value(&mut self, ty: &Ty) -> Value {
        match ty {
            Ty::Bool => json!(self.below(2) == 1),
            Ty::Number(Number::U8) => json!(self.below(256)),
            Ty::Number(Number::I32) => json!(self.below(270) as i32 - 5),
            Ty::Number(Number::U64) => json!(self.below(270)),
            Ty::Number(_) => {
                json!(self.below(200) as f64 + if self.below(12) == 0 { 0.5 } else { 0.0 })
            }
            Ty::Text(size) => json!("abcde"[..self.below(size + 1)]),
            Ty::Array(item, len) => (0..*len).map(|_| self.value(item)).collect(),
            Ty::Option(some) if self.below(3) > 0 => self.value(some),
            Ty::Option(_) => Value::Null,
            Ty::Struct(fields) => {
                fields.iter().map(|field| (field.name(), self.value(&field.ty))).collect()
            }
            Ty::Enum(variants) => {
                let variant = &variants[self.below(variants.len())];
                json!({ variant.name(): self.value(&variant.ty) })
            }
        }
    }
}

/// Lays a type out as C would, except that an `Option` of a bool or an enum hides its tag.
fn layout(ty: &Ty) -> Type {
    let sized = |size, align, shape| Type { size, align, shape };
    match ty {
        Ty::Bool => sized(1, 1, Shape::Bool),
        Ty::Number(number) => sized(number.size(), number.size(), Shape::Number(*number)),
        Ty::Text(size) => sized(*size, 1, Shape::Text(String::new())),
        Ty::Array(item, len) => {
            let item = Box::new(layout(item));
            sized(item.size * len, item.align, Shape::Array { item, len: *len })
        }
        Ty::Option(inner) => {
            let some = Box::new(layout(inner));
            let hidden = matches!(**inner, Ty::Bool | Ty::Enum(_));
            let payload = if hidden { 0 } else { some.align };
            let mut none = vec![0; payload + some.size];
            none[0] = if hidden { 9 } else { 0 };
            sized(none.len(), some.align, Shape::Option { some, payload, none })
        }
        Ty::Struct(_) => packed(ty, 0),
        Ty::Enum(members) => {
            let bodies: Vec<Type> = members.iter().map(|member| packed(&member.ty, 1)).collect();
            let align = bodies.iter().map(|body| body.align).max().unwrap();
            let size = bodies.iter().map(|body| body.size).max().unwrap().next_multiple_of(align);
            let variant = |(member, body): (&Member, &Type)| Variant {
                name: member.name(),
                was: member.was(),
                fields: body.fields().to_vec(),
            };
            sized(
                size,
                align,
                Shape::Enum {
                    variants: members.iter().zip(&bodies).map(variant).collect(),
                    default: 0,
                },
            )
        }
    }
}

fn packed(record: &Ty, mut end: usize) -> Type {
    let Ty::Struct(members) = record else { unreachable!() };
    let (mut fields, mut align) = (Vec::new(), 1);
    for member in members {
        let ty = layout(&member.ty);
        let offset = end.next_multiple_of(ty.align);
        (end, align) = (offset + ty.size, align.max(ty.align));
        fields.push(Field {
            name: member.name(),
            was: member.was(),
            role: String::new(),
            offset,
            ty,
            default: None,
        });
    }
    Type { size: end.next_multiple_of(align), align, shape: Shape::Struct(fields) }
}

fn default(ty: &Ty) -> Value {
    match ty {
        Ty::Bool => json!(false),
        Ty::Number(Number::F32 | Number::F64) => json!(0.0),
        Ty::Number(_) => json!(0),
        Ty::Text(_) => json!(""),
        Ty::Array(item, len) => vec![default(item); *len].into(),
        Ty::Option(_) => Value::Null,
        Ty::Struct(fields) => {
            fields.iter().map(|field| (field.name(), default(&field.ty))).collect()
        }
        Ty::Enum(variants) => json!({ variants[0].name(): default(&variants[0].ty) }),
    }
}

/// The type and the value of a field, however deep in nested structs it lies.
fn find<'a>(id: u32, ty: &'a Ty, value: &'a Value) -> Option<(&'a Ty, &'a Value)> {
    let Ty::Struct(fields) = ty else { return None };
    fields.iter().find_map(|field| {
        let inner = &value[field.name()];
        if field.id == id { Some((&field.ty, inner)) } else { find(id, &field.ty, inner) }
    })
}

/// What a value should become; `None` if the migration should be refused.
fn expected(old: &Ty, value: &Value, new: &Ty) -> Option<Value> {
    Some(match (old, new) {
        (Ty::Option(_), _) if value.is_null() => Value::Null,
        (Ty::Option(old), _) => expected(old, value, new)?,
        (_, Ty::Option(new)) => expected(old, value, new)?,
        (_, Ty::Number(Number::F32 | Number::F64)) => json!(value.as_f64()),
        (_, Ty::Number(number)) => {
            let (real, (least, most)) = (value.as_f64().unwrap(), number.bounds().unwrap());
            (real.fract() == 0.0 && (least..=most).contains(&(real as i128)))
                .then(|| json!(real as i64))?
        }
        (_, Ty::Text(size)) => (value.as_str().unwrap().len() <= *size).then(|| value.clone())?,
        (Ty::Array(old, _), Ty::Array(new, len)) => (0..*len)
            .map(|index| {
                value.get(index).map_or(Some(default(new)), |item| expected(old, item, new))
            })
            .collect::<Option<Value>>()?,
        (_, Ty::Struct(fields)) => {
            let mut table = Map::new();
            for field in fields {
                let carried = match (&field.ty, find(field.id, old, value)) {
                    (Ty::Struct(_), _) => expected(old, value, &field.ty)?,
                    (_, Some((old, value))) => expected(old, value, &field.ty)?,
                    (_, None) => default(&field.ty),
                };
                table.insert(field.name(), carried);
            }
            table.into()
        }
        (Ty::Enum(before), Ty::Enum(after)) => {
            let held = before.iter().find(|variant| value.get(variant.name()).is_some()).unwrap();
            match after.iter().find(|variant| variant.id == held.id) {
                Some(kept) => {
                    json!({ kept.name(): expected(&held.ty, &value[held.name()], &kept.ty)? })
                }
                None => default(new),
            }
        }
        _ => value.clone(),
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn migration_agrees_with_the_model(seed: u64) {
        let mut dice = Dice { rng: Rng::new(seed), last_id: 0 };
        let old = dice.record(3);
        let new = dice.edit(&old);
        let [before, after] = [&old, &new].map(|ty| {
            blueprint(vec![PoolType { name: "A".into(), was: String::new(), kind: Kind::Component, ty: layout(ty) }])
        });
        let (mut state, mut rows) = (State::new(before, 1).unwrap(), Vec::new());
        let gone = state.spawn("ship", None).unwrap();
        for _ in 0..3 {
            let (entity, value) = (state.spawn("ship", None).unwrap(), dice.value(&old));
            state.set("A", Some(entity), "", &value).unwrap();
            rows.push((entity, value));
        }
        state.despawn(gone);

        let rows: Option<Value> = rows.iter().map(|(entity, value)| Some((entity.to_string(), expected(&old, value, &new)?))).collect();
        let migrated = migrate(&state, after).ok().map(|migrated| migrated.state);
        prop_assert_eq!(migrated.as_ref().map(|state| state.to_json(true)["pools"]["A"]["rows"].clone()), rows);
        if let Some(state) = migrated {
            prop_assert!(state.handles_agree(state.bytes()) && state.find(gone).is_none());
        }
    }
}
