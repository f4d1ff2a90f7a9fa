//! A `List` does what a `Vec` does, until it is full.

use hotshot_api::{List, ListFull};
use proptest::prelude::*;

const ROOM: usize = 5;

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn it_agrees_with_a_vec(steps in prop::collection::vec((0..9_u8, 0..7_usize), 0..60)) {
        let (mut list, mut model) = (List::<usize, ROOM>::new(), Vec::new());
        for (step, number) in steps {
            let (before, place) = (model.clone(), number.min(model.len()));
            let mut outcome = Ok(());
            match step {
                0 | 1 => (outcome, ()) = (list.push(number), model.push(number)),
                2 => (outcome, ()) = (list.insert(place, 9), model.insert(place, 9)),
                3 => (outcome, ()) = (list.extend(0..number), model.extend(0..number)),
                4 => prop_assert_eq!(list.pop(), model.pop()),
                5 if number < model.len() => prop_assert_eq!(list.remove(number), model.remove(number)),
                6 if number < model.len() => {
                    prop_assert_eq!(list.swap_remove(number), model.swap_remove(number))
                }
                7 => _ = (list.retain(|it| *it != number), model.retain(|it| *it != number)),
                _ => _ = (list.truncate(number), model.truncate(number)),
            }
            prop_assert_eq!(outcome == Err(ListFull), model.len() > ROOM);
            model = if outcome.is_ok() { model } else { before };
            prop_assert_eq!(&Clone::clone(&list), &model);
            prop_assert_eq!(list.is_full(), model.len() == ROOM);
            prop_assert!(list.into_iter().eq(model.clone()));
            prop_assert!(list.into_iter().rev().eq(model.iter().rev().copied()));
        }
    }
}
