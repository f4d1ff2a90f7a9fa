//! Every type of field means the same to the host, which reads the schema, as it does to Rust.

use std::fmt::Debug;
use std::sync::Arc;

use hotshot_api::glam::{IVec2, UVec3, Vec2, Vec3, Vec3A, Vec4, vec2, vec4};
use hotshot_api::{Data, Entity, List, PrefabId, SpriteId, Text, describe};
use hotshot_world::schema::{Kind, PoolType, Reader, Schema, Shape, Type};
use hotshot_world::{Blueprint, State};
use serde_json::{Value, json};

use crate::assert_says;
use crate::game::{pool, schema};

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
enum Team {
    Red,
    #[default]
    Blue,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
enum Order {
    Wait,
    Fly(u8, f64),
    Guard {
        who: Option<Entity>,
        #[default(true)]
        armed: bool,
        team: Option<Team>,
    },
    Paint(Vec4),
}

#[derive(Clone, Copy, Debug, PartialEq, Data)]
struct Flags {
    a: bool,
    #[default(2.5)]
    size: f32,
    b: bool,
    c: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Data)]
struct Pair(u8, #[default(7)] u64);

#[derive(Clone, Copy, Debug, PartialEq, Data)]
struct Nothing;

#[derive(Clone, Copy, Debug, PartialEq, Data)]
struct Nested {
    #[default("hi")]
    r#type: Text<3>,
    #[default(Pair(1, 2))]
    pair: Pair,
    #[default(Some(Team::Red))]
    team: Option<Team>,
    #[default([Some(1.5), None])]
    timers: [Option<f32>; 2],
}

/// A resource whose one field has this type.
fn holder(ty: &Type) -> PoolType {
    let mut holder = pool::<Pair>("Holder", Kind::Resource);
    let mut field = holder.ty.fields()[0].clone();
    (field.offset, field.ty) = (0, ty.clone());
    holder.ty = Type { shape: Shape::Struct(vec![field]), ..ty.clone() };
    holder
}

/// The hash of a world that holds only this value, with its padding as it is.
fn hash(ty: &Type, bytes: &[u8]) -> u64 {
    let empty = Blueprint::empty(schema(vec![holder(ty)]), "");
    let blueprint = Blueprint { values: vec![bytes.to_vec()], ..empty };
    State::new(Arc::new(blueprint), 1).unwrap().hash()
}

fn typed<T: Data>(bytes: &[u8]) -> T {
    assert_eq!(bytes.len(), size_of::<T>());
    // SAFETY: the host promises that what it writes is a `T`, which is the claim under test.
    unsafe { bytes.as_ptr().cast::<T>().read_unaligned() }
}

/// Takes values that all differ, each with its JSON.
#[track_caller]
fn check<T: Data + Debug + PartialEq>(cases: &[(T, Value)]) {
    let (ty, name) = (Type::of::<T>(), std::any::type_name::<T>());
    assert_eq!(schema(vec![holder(&ty)]).pools[0].ty.fields()[0].ty, ty, "{name}");
    assert_eq!(typed::<T>(&ty.default_value()), T::initial(), "{name}");
    let mut hashes = Vec::new();
    for (value, json) in cases {
        let from_rust = describe::bytes_of(value);
        assert!(ty.is_valid(&from_rust), "{name}: {value:?}");
        assert_eq!(ty.to_json(&from_rust), *json, "{name}");
        assert_eq!(typed::<T>(&ty.without_padding(&from_rust)), *value, "{name}");

        let mut dirty = vec![0xa5; ty.size];
        ty.walk(&from_rust, &mut |_, at, part| dirty[at..][..part.len()].copy_from_slice(part));
        assert_eq!(typed::<T>(&ty.without_padding(&dirty)), *value, "{name}");
        assert_eq!(hash(&ty, &dirty), hash(&ty, &from_rust), "{name}: {value:?}");
        assert!(!hashes.contains(&hash(&ty, &dirty)), "{name}: {value:?} hashes like another");
        hashes.push(hash(&ty, &dirty));

        for (other, _) in cases {
            let mut bytes = describe::bytes_of(other);
            assert_eq!(ty.same_value(&from_rust, &bytes), other == value, "{name}: {value:?}");
            let mut reader = Reader::default();
            reader.read(&ty, json, &mut bytes);
            assert_eq!((reader.finish(), typed::<T>(&bytes)), (Ok(()), *value), "{name}");
        }
    }
}

/// The same for the type alone, in an option, in two options, and in an array of options.
#[track_caller]
fn check_with_options<T: Data + Debug + PartialEq>(cases: &[(T, Value)]) {
    check(cases);
    let some = cases.iter().map(|(value, json)| (Some(*value), json.clone()));
    let once: Vec<_> = some.clone().chain([(None, Value::Null)]).collect();
    check(&once);
    let empty = [(None, Value::Null), (Some(None), json!({ "Some": null }))];
    check(&some.map(|(value, json)| (Some(value), json)).chain(empty).collect::<Vec<_>>());
    check(
        &once.iter().map(|(value, json)| ([None, *value], json!([null, json]))).collect::<Vec<_>>(),
    );
}

#[test]
fn numbers_and_bools() {
    macro_rules! extremes {
        ($($ty:ty),*) => {$(check(&[<$ty>::MIN, 1, <$ty>::MAX].map(|number| (number, json!(number))));)*};
    }
    extremes!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
    check_with_options(&[(0_u8, json!(0)), (1, json!(1))]);
    check_with_options(&[(0_f32, json!(0.0)), (0.97, json!(0.97)), (-3e38, json!(-3e38))]);
    check_with_options(&[(0_f64, json!(0.0)), (0.1 + 0.2, json!(0.1 + 0.2))]);
    check_with_options(&[(false, json!(false)), (true, json!(true))]);
}

#[test]
fn vectors_handles_and_text() {
    check_with_options(&[(Vec2::ZERO, json!([0.0, 0.0])), (vec2(1.0, 2.0), json!([1.0, 2.0]))]);
    check_with_options(&[(vec4(1.0, 2.0, 3.0, 4.0), json!([1.0, 2.0, 3.0, 4.0]))]);
    check(&[(Vec3::Z, json!([0.0, 0.0, 1.0]))]);
    check(&[([Vec3A::X, Vec3A::Z], json!([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]))]);
    check(&[(IVec2::NEG_Y, json!([0, -1]))]);
    check(&[(UVec3::Y, json!([0, 1, 0]))]);
    check_with_options(&[(Entity::default(), json!("0v0")), (Entity::new(3, 2), json!("3v2"))]);
    check_with_options(&["", "é", "whole"].map(|text| (Text::<5>::new(text), json!(text))));
    check(&[(SpriteId::new("ship"), json!("ship"))]);
    check(&[(Some(PrefabId::new("None")), json!({ "Some": "None" })), (None, Value::Null)]);
}

#[test]
fn enums() {
    check_with_options(&[(Team::Red, json!("Red")), (Team::Blue, json!("Blue"))]);
    check(&[(Some(Team::None), json!({ "Some": "None" })), (None, Value::Null)]);
    let guard = Order::Guard { who: Some(Entity::new(1, 1)), armed: false, team: None };
    check_with_options(&[
        (Order::Wait, json!("Wait")),
        (Order::Fly(1, 2.0), json!({ "Fly": { "0": 1, "1": 2.0 } })),
        (guard, json!({ "Guard": { "who": "1v1", "armed": false, "team": null } })),
        (Order::Paint(Vec4::W), json!({ "Paint": { "0": [0.0, 0.0, 0.0, 1.0] } })),
    ]);
}

#[test]
fn structs() {
    let flags = [0, 1, 2, 4, 7].map(|bits| {
        let [a, b, c] = [1, 2, 4].map(|bit| bits & bit != 0);
        (Flags { a, size: 0.0, b, c }, json!({ "a": a, "size": 0.0, "b": b, "c": c }))
    });
    check_with_options(&flags);
    check_with_options(&[
        (Pair(1, 2), json!({ "0": 1, "1": 2 })),
        (Pair(2, 1), json!({ "0": 2, "1": 1 })),
    ]);
    check_with_options(&[(Nothing, json!({}))]);
    let json =
        json!({ "type": "hi", "pair": { "0": 1, "1": 2 }, "team": "Red", "timers": [1.5, null] });
    check_with_options(&[(Nested::default(), json)]);
}

#[test]
fn chars() {
    // Each has a byte in common with some compiler's `None`.
    let letters = ['a', 'ÿ', 'þ', '\u{1}', '\u{1111}', '\u{ffff}', char::MAX];
    check_with_options(&letters.map(|letter| (letter, json!(letter))));
    check_with_options(&[('\0', json!(""))]);
    check_with_options(&[((true, 'é'), json!({ "0": true, "1": "é" }))]);
}

#[test]
fn lists() {
    let mut popped = List::<u8, 3>::from([0, 9]);
    popped.pop();
    check_with_options(&[
        (List::new(), json!([])),
        (popped, json!([0])),
        ([0, 0].into(), json!([0, 0])),
        ([1, 2, 3].into(), json!([1, 2, 3])),
    ]);
    check_with_options(&[(List::<bool, 2>::from([true]), json!([true]))]);
    check_with_options(&[(List::<Vec4, 2>::from([Vec4::W]), json!([[0.0, 0.0, 0.0, 1.0]]))]);
    check(&[(List::<Option<Team>, 4>::from([None, Some(Team::Red)]), json!([null, "Red"]))]);
    check::<List<List<u8, 2>, 2>>(&[
        ([[1].into(), List::new()].into(), json!([[1], []])),
        ([List::new(), [1].into()].into(), json!([[], [1]])),
    ]);
}

#[test]
fn tuples_and_generic_types() {
    #[derive(Clone, Copy, Debug, PartialEq, Data)]
    struct Ring<T, const N: usize = 2> {
        items: List<T, N>,
        #[default(N as u8)]
        next: u8,
    }
    #[derive(Clone, Copy, Debug, PartialEq, Data)]
    #[repr(u8)]
    enum Either<A: Copy, B>
    where
        B: Debug,
    {
        Left(A),
        Right { value: B },
    }
    check_with_options(&[((1_u8, 2_u64, true), json!({ "0": 1, "1": 2, "2": true }))]);
    check_with_options(&[(Ring::<f64>::default(), json!({ "items": [], "next": 2 }))]);
    let ring = Ring::<Team, 5> { items: [Team::Red].into(), next: 0 };
    check_with_options(&[
        (Either::Left(1_u8), json!({ "Left": { "0": 1 } })),
        (
            Either::Right { value: ring },
            json!({ "Right": { "value": { "items": ["Red"], "next": 0 } } }),
        ),
    ]);
}

fn read<T: Data>(start: T, json: Value) -> Result<T, String> {
    let (mut bytes, mut reader) = (describe::bytes_of(&start), Reader::default());
    reader.read(&Type::of::<T>(), &json, &mut bytes);
    reader.finish().map(|()| typed(&bytes))
}

#[test]
fn short_forms_are_read() {
    assert_eq!(
        read(Order::Wait, json!("Guard")),
        Ok(Order::Guard { who: None, armed: true, team: None })
    );
    assert_eq!(read(Order::Wait, json!({ "Fly": [1.0, 2] })), Ok(Order::Fly(1, 2.0)));
    assert_eq!(read(Order::Wait, json!({ "Paint": [1, 1, 1, 1] })), Ok(Order::Paint(Vec4::ONE)));
    assert_eq!(read(Some(1_u8), json!("None")), Ok(None));
    let (start, set) = (Flags { b: true, ..Flags::default() }, json!({ "a": true }));
    assert_eq!(read(Some(start), set.clone()), Ok(Some(Flags { a: true, ..start })));
    assert_eq!(read(None, set.clone()), Ok(Some(Flags { a: true, ..Flags::default() })));
    assert_eq!(read((0_u8, 'a'), json!([1, "b"])), Ok((1, 'b')));
    let list = read(List::<_, 2>::from([start; 2]), json!([set])).unwrap();
    assert_eq!(list, [Flags { a: true, ..Flags::default() }]);
}

#[test]
fn a_value_that_does_not_suit_says_what_would() {
    assert_says(read(0_u8, json!(256)).unwrap_err(), "a whole number from 0 to 255, found 256");
    assert_says(read(0_i32, json!(1.5)).unwrap_err(), "a whole number");
    assert_says(read(0_f32, json!(1e39)).unwrap_err(), "a finite number that fits f32");
    assert_says(read(Text::<2>::default(), json!("abc")).unwrap_err(), "text of at most 2 bytes");
    assert_says(read(Vec2::ZERO, json!([1])).unwrap_err(), "a list of 2");
    assert_says(read(List::<u8, 1>::new(), json!([1, 2])).unwrap_err(), "a list of at most 1");
    assert_says(read('a', json!("ab")).unwrap_err(), "one character");
    assert_says(read(Team::Red, json!("blue")).unwrap_err(), "did you mean `Blue`?");
    assert_says(read(Entity::default(), json!("3")).unwrap_err(), "an entity such as");
}

#[test]
fn bytes_that_rust_forbids_are_not_valid() {
    assert!(!Type::of::<bool>().is_valid(&[2]) && !Type::of::<Team>().is_valid(&[3]));
    assert!(
        !Type::of::<Option<bool>>().is_valid(&[9]) && !Type::of::<Option<u8>>().is_valid(&[2, 0])
    );
    assert!(!Type::of::<Text<2>>().is_valid(&[0xc3, 0]));
    for no_char in [0xd800_u32, 0x12_0000].map(u32::to_ne_bytes) {
        assert!(!Type::of::<char>().is_valid(&no_char));
        assert!(!Type::of::<Option<char>>().is_valid(&no_char));
    }
    let list = Type::of::<List<bool, 4>>();
    assert!(list.is_valid(&[1, 0, 0, 0, 1, 7, 7, 7]) && !list.is_valid(&[2, 0, 0, 0, 1, 7, 7, 7]));
    assert!(!list.is_valid(&[5, 0, 0, 0, 0, 0, 0, 0]) && !list.is_valid(&[0, 0, 0, 1, 0, 0, 0, 0]));
}

#[test]
fn a_schema_past_a_limit_or_at_odds_with_itself_is_refused() {
    #[derive(Clone, Copy, Data)]
    struct Lost(#[position] f32);
    let refusal = |pools: Vec<PoolType>| Schema { pools }.check().unwrap_err();
    let mut huge = pool::<Pair>("A", Kind::Resource);
    huge.ty.size = 1_600_000;
    assert_says(refusal(vec![huge]), "the limit for one value is 1 MiB");
    assert_says(refusal(vec![pool::<Lost>("A", Kind::Component)]), "#[position] belongs on a Vec2");
    assert_says(refusal(vec![pool::<Pair>("A", Kind::Component); 2]), "two types are named `A`");
    let twins = ["gMPflVXtwGDXbIhP73TX", "LtHf1prlU1bCeYZEdqWf"];
    assert_says(
        refusal(twins.map(|name| pool::<Pair>(name, Kind::Component)).into()),
        &format!("`{}` and `{}` have the same hash", twins[0], twins[1]),
    );
}

#[test]
fn padding_is_never_read() {
    /// The value with 0xa5 in every byte that the host's walk leaves out, and in the payload of a `None`.
    #[track_caller]
    fn check<T: Data>(value: T, tag_bytes: usize) {
        let (ty, clean) = (Type::of::<T>(), describe::bytes_of(&value));
        assert_eq!(clean, ty.without_padding(&clean));
        let mut dirty = vec![0xa5; ty.size];
        dirty[..tag_bytes].copy_from_slice(&clean[..tag_bytes]);
        ty.walk(&clean, &mut |_, at, part| dirty[at..][..part.len()].copy_from_slice(part));
        let mut place = std::mem::MaybeUninit::<T>::uninit();
        // SAFETY: the bytes are those of `value` wherever they mean something.
        let value = unsafe {
            place.as_mut_ptr().cast::<u8>().copy_from(dirty.as_ptr(), ty.size);
            place.assume_init_ref()
        };
        assert_eq!(describe::bytes_of(value), clean);
    }
    check(hotshot_api::Input::default(), 0);
    check([Pair(1, 2); 3], 0);
    check([Vec3A::ONE; 2], 0);
    check([Order::Wait, Order::Fly(1, 2.0)], 0);
    check([None, Some(Flags::default())], 0);
    check(None::<f32>, 4);
    check(List::<_, 3>::from([(1_u8, 2_u64)]), 0);
}

#[test]
fn an_options_tag_is_found_whatever_a_library_left_in_its_padding() {
    #[derive(Clone, Copy, Data)]
    struct Holder(Option<Flags>, Option<Option<f32>>, Option<u64>);
    let described = pool::<Holder>("Holder", Kind::Resource);
    // Each byte of a `None` that `dirties` picks is filled with this.
    let checked = |filler: u8, dirties: fn(usize) -> bool| {
        let mut pool = described.clone();
        let Shape::Struct(fields) = &mut pool.ty.shape else { unreachable!() };
        for field in fields {
            let Shape::Option { none, .. } = &mut field.ty.shape else { unreachable!() };
            let padding = none.iter_mut().enumerate().filter(|(at, it)| **it == 0 && dirties(*at));
            padding.for_each(|(_, byte)| *byte = filler);
        }
        let mut schema = Schema { pools: vec![pool] };
        schema.check().map(|()| schema.pools.remove(0))
    };
    assert_eq!(checked(0xa5, |at| (1..4).contains(&at)), Ok(described.clone()));
    assert_eq!(checked(1, |at| at > 0), Ok(described.clone()));
    // Now each of three bools could be the tag, and a guess would misread values.
    assert_says(checked(2, |at| at > 0).unwrap_err(), "contradicts itself");
}

/// Since Rust 1.97, a hidden tag may count down from -1, in all of its bytes.
#[test]
fn a_negative_tag_keeps_its_width() {
    #[derive(Clone, Copy, Data)]
    struct Holder(Option<Option<f32>>);
    let mut pool = pool::<Holder>("Holder", Kind::Resource);
    let Shape::Struct(fields) = &mut pool.ty.shape else { unreachable!() };
    let Shape::Option { none, .. } = &mut fields[0].ty.shape else { unreachable!() };
    *none = vec![254, 255, 255, 255, 9, 9, 9, 9];
    assert_eq!(schema(vec![pool]).pools[0].ty.default_value(), [254, 255, 255, 255, 0, 0, 0, 0]);
}

#[test]
fn a_tag_in_a_char_is_told_from_every_char_whichever_way_it_counts() {
    for tag in [0x11_0000_u32, 0x11_0001, u32::MAX, u32::MAX - 1].map(u32::to_ne_bytes) {
        let mut ty = Type::of::<Option<char>>();
        let Shape::Option { none, .. } = &mut ty.shape else { unreachable!() };
        *none = tag.to_vec();
        let ty = schema(vec![holder(&ty)]).pools[0].ty.fields()[0].ty.clone();
        assert_eq!((ty.default_value(), ty.to_json(&tag)), (tag.to_vec(), Value::Null));
        for letter in ['\u{1}', 'þ', 'ÿ', '\u{ffff}'] {
            assert_eq!(ty.to_json(&describe::bytes_of(&letter)), json!(letter));
        }
    }
}
