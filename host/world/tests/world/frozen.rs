//! What a release has laid out never changes. See `hotshot_api::abi` for the ways to grow.

use hotshot_api::abi::{self, Call, Slot};
use hotshot_api::{Quad, describe};
use hotshot_world::schema::{Field, Shape, Type};

use crate::assert_says;

/// What version 1 said of its own layouts, a line each, in the order of [`abi::layouts`].
const VERSION_1: &str = include_str!("../fixtures/version-1.layouts");

/// The name of each of those, and whether it may have a tail.
const LAYOUTS: [(&str, bool); 11] = [
    ("Exchange", true),
    ("Header", true),
    ("Pool", false),
    ("Prefab", false),
    ("Column", false),
    ("Slot", false),
    ("Entity", false),
    ("Input", true),
    ("Request", false),
    ("DrawList", true),
    ("Quad", false),
];

fn parse(json: &str) -> Type {
    serde_json::from_str(json).unwrap()
}

/// Whether code that was built for `old` can work on a `new`.
fn extends(new: &Type, old: &Type, may_have_tail: bool) -> bool {
    let mut known = new.clone();
    match (&mut known.shape, &old.shape) {
        (Shape::Struct(fields), Shape::Struct(old_fields)) if may_have_tail => {
            // Not in the old padding either: an old library may write anything there.
            let tail = fields.split_off(old_fields.len().min(fields.len()));
            if tail.iter().any(|field| field.offset < old.size) {
                return false;
            }
            known.size = old.size;
        }
        (Shape::Enum { variants, .. }, Shape::Enum { variants: old_variants, .. }) => {
            variants.truncate(old_variants.len());
        }
        _ => {}
    }
    known.same_layout(old)
}

/// The fixture is what the released identity was computed from, so neither can be edited alone.
#[test]
fn the_pinned_layouts_are_the_released_ones() {
    let fingerprint = describe::key(&VERSION_1.lines().collect::<String>()) >> 32;
    assert_eq!(abi::admit(1 << 32 | fingerprint), Ok(1));
    assert_eq!(VERSION_1.lines().count(), LAYOUTS.len());
}

#[test]
fn todays_layouts_extend_those_of_version_1() {
    let today = abi::layouts();
    for (place, (old, (name, may_have_tail))) in VERSION_1.lines().zip(LAYOUTS).enumerate() {
        assert!(extends(&parse(&today[place]), &parse(old), may_have_tail), "{name} has changed");
    }
}

#[test]
fn a_change_to_a_frozen_layout_would_be_noticed() {
    let old = parse(VERSION_1.lines().next().unwrap());
    let changed = |change: &dyn Fn(&mut Vec<Field>)| {
        let mut fields = old.fields().to_vec();
        change(&mut fields);
        Type { size: old.size + 4, shape: Shape::Struct(fields), ..old.clone() }
    };
    let added = Field { name: "added".into(), offset: old.size, ..old.fields()[0].clone() };
    let grown = changed(&|fields| fields.push(added.clone()));
    assert!(extends(&grown, &old, true) && !extends(&grown, &old, false));
    for broken in [
        changed(&|fields| fields.insert(1, added.clone())),
        changed(&|fields| (fields[0].offset, fields[1].offset) = (4, 0)),
        changed(&|fields| fields[0].ty = Type::of::<f32>()),
        changed(&|fields| drop(fields.pop())),
    ] {
        assert!(!extends(&broken, &old, true));
    }
}

#[test]
fn the_numbers_of_version_1_keep_their_meaning() {
    let calls = [Call::Identify, Call::Describe, Call::Start, Call::Update, Call::Draw];
    for number in 0..100 {
        let released = Call::from_number(number).filter(|call| call.since() == 1);
        assert_eq!(released.as_ref(), calls.get(number as usize));
    }
    assert_eq!((abi::ENTRY_SYMBOL, abi::DONE, abi::PANICKED), ("hotshot_entry", 0, 1));
    assert_eq!((abi::ALIGN, abi::NO_SLOT, Quad::SOLID), (64, u32::MAX, u16::MAX));
    assert_eq!([Slot::FREE, Slot::LIVE, Slot::DOOMED], [0, 1, 2]);
    assert_eq!(describe::key("foobar"), 0x8594_4171_f739_67e8);
}

#[test]
fn a_newer_or_an_edited_api_is_refused() {
    let (ours, version) = (abi::identity(), abi::VERSION);
    assert_eq!(abi::admit(ours), Ok(version));
    let both = format!("API version {}, and this host has version {version}", version + 1);
    assert_says(abi::admit(ours + (1 << 32)).unwrap_err(), &both);
    for edited in [ours ^ 1, 1 << 32] {
        assert_says(abi::admit(edited).unwrap_err(), "restart the host");
    }
}
