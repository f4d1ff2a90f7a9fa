//! Puts two changes of one value together, so that neither is lost.

use std::collections::HashMap;

use crate::schema::{Shape, Type};

/// Makes the change from `base` to `ours` in `theirs`, which was once `base` too. Of a number that
/// `is_record`, whichever went further stays; of anything else that has no parts, ours.
pub fn merge(ty: &Type, base: &[u8], ours: &[u8], theirs: &mut [u8], is_record: bool) {
    if ty.same_value(base, ours) {
        return;
    }
    let is_contested = !ty.same_value(base, theirs);
    let mut part =
        |ty: &Type, at: usize| merge(ty, &base[at..], &ours[at..], &mut theirs[at..], is_record);
    match &ty.shape {
        Shape::Struct(fields) => fields.iter().for_each(|field| part(&field.ty, field.offset)),
        Shape::Array { item, len } => (0..*len).for_each(|index| part(item, index * item.size)),
        Shape::List { .. } if is_contested => merge_lists(ty, base, ours, theirs),
        Shape::Number(number) if is_record && is_contested => {
            let [base, own, other] = [base, ours, theirs].map(|it| number.read(it).real());
            if (own > base) == (own > other) {
                theirs[..ty.size].copy_from_slice(&ours[..ty.size]);
            }
        }
        _ => theirs[..ty.size].copy_from_slice(&ours[..ty.size]),
    }
}

/// Our list, without what they have removed, and with what they have added, each in its place.
fn merge_lists(ty: &Type, base: &[u8], ours: &[u8], theirs: &mut [u8]) {
    let [base, mut merged, other] = [base, ours, theirs].map(|bytes| {
        let items = ty.items(bytes).expect("a list");
        items.offsets().map(|at| items.ty.without_padding(&bytes[at..])).collect::<Vec<_>>()
    });
    // By item: how many more of it ours has than the base, and how many more theirs has.
    let mut gains = HashMap::<Vec<u8>, [isize; 2]>::new();
    for (list, gain) in [(&base, [-1, -1]), (&merged, [1, 0]), (&other, [0, 1])] {
        for item in list {
            let sums = gains.entry(item.clone()).or_default();
            *sums = [sums[0] + gain[0], sums[1] + gain[1]];
        }
    }
    // What both have done alike is done once.
    let mut owes = |item: &Vec<u8>, step: isize| {
        let [own, other] = gains.get_mut(item).expect("each was counted");
        let is_owed = *other * step > (*own * step).max(0);
        *other -= if is_owed { step } else { 0 };
        is_owed
    };
    merged.retain(|item| !owes(item, -1));
    for (place, item) in other.into_iter().enumerate().filter(|(_, item)| owes(item, 1)) {
        merged.insert(place.min(merged.len()), item);
    }
    ty.resize(theirs, merged.len());
    for (at, item) in ty.items(theirs).expect("a list").offsets().zip(merged) {
        theirs[at..][..item.len()].copy_from_slice(&item);
    }
}

#[cfg(test)]
mod tests {
    use hotshot_api::List;

    use super::*;

    fn merged(base: &[u8], ours: &[u8], theirs: &[u8]) -> Vec<u8> {
        let ty = Type::of::<List<u8, 4>>();
        let [base, ours, mut theirs] = [base, ours, theirs].map(|items| {
            let mut bytes = ty.default_value();
            ty.resize(&mut bytes, items.len());
            let range = ty.items(&bytes).unwrap().range();
            bytes[range].copy_from_slice(items);
            bytes
        });
        merge(&ty, &base, &ours, &mut theirs, false);
        theirs[ty.items(&theirs).unwrap().range()].to_vec()
    }

    #[test]
    fn lists_keep_what_each_side_added_and_lose_what_each_removed() {
        assert_eq!(merged(&[5], &[5, 1], &[9, 5]), [9, 5, 1]);
        assert_eq!(merged(&[1, 2, 3], &[1, 2], &[2, 3]), [2]);
        assert_eq!(merged(&[1], &[1, 2], &[1, 2]), [1, 2]);
        assert_eq!(merged(&[7, 7], &[7], &[7, 4]), [7, 4]);
        assert_eq!(merged(&[1, 2], &[2, 1], &[1, 2]), [2, 1]);
        assert_eq!(merged(&[5, 4, 3], &[8, 5, 4, 3], &[9, 5, 4, 3]), [9, 8, 5, 4]);
    }

    #[test]
    fn a_record_stays_with_whoever_went_further() {
        let number = |base: u8, ours: u8, theirs: u8, is_record| {
            let mut theirs = [theirs];
            merge(&Type::of::<u8>(), &[base], &[ours], &mut theirs, is_record);
            theirs[0]
        };
        assert_eq!([number(5, 6, 9, true), number(5, 9, 6, true)], [9, 9]);
        assert_eq!([number(5, 4, 2, true), number(5, 2, 4, true)], [2, 2]);
        assert_eq!([number(5, 6, 9, false), number(5, 5, 9, false)], [6, 9]);
    }
}
