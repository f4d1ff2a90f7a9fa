//! Keeps the [`Local`] parts of an input apart from those that every machine must agree on.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::describe::{Gathered, Json};
use crate::{Data, Input, Local, Setting, SettingId, Text};

/// The number of the part that is all key names. Those below it are the places for settings.
const KEYS: usize = 16;

/// How often each part has been read. An input can be copied and sent to a thread, so it cannot
/// keep count itself. A read for another world in this process only makes a recording fuller.
static READS: [AtomicU32; KEYS + 1] = [const { AtomicU32::new(0) }; _];

fn note(parts: Range<usize>) {
    READS[parts].iter().for_each(|count| _ = count.fetch_add(1, Relaxed));
}

/// Runs something, and returns a bit for each part that it read.
pub(crate) fn local_reads(run: impl FnOnce()) -> u32 {
    let before = READS.each_ref().map(|count| count.load(Relaxed));
    run();
    (0..=KEYS).map(|part| u32::from(READS[part].load(Relaxed) != before[part]) << part).sum()
}

/// What can be [`Local`].
pub trait Parts: Data {
    const PARTS: Range<usize>;
}

impl Parts for [Setting; KEYS] {
    const PARTS: Range<usize> = 0..KEYS;
}

impl Parts for Text<24> {
    const PARTS: Range<usize> = KEYS..KEYS + 1;
}

impl Input {
    /// The setting with this name. That there is none depends on all of them.
    pub(super) fn find_setting(&self, name: SettingId) -> Option<f32> {
        let place = self.settings.0.iter().position(|setting| setting.name == name);
        note(place.map_or(0..KEYS, |place| place..place + 1));
        Some(self.settings.0[place?].value)
    }

    /// Only what every machine must agree on: all but the local parts that are unread.
    #[doc(hidden)]
    pub fn shared(&self) -> Self {
        self.with_local(None)
    }

    /// A recorded input, made whole with this machine's parts. Other code may read more of them.
    #[doc(hidden)]
    pub fn completed_by(&self, here: &Self) -> Self {
        Self { unread: 0, ..self.with_local(Some(here)) }
    }

    fn with_local(mut self, here: Option<&Self>) -> Self {
        let (unread, settings) = (self.unread, self.settings.0);
        let is_unread = |part: usize| unread >> part & 1 == 1;
        let is_recorded = |name| (0..KEYS).any(|at| !is_unread(at) && settings[at].name == name);
        let mut own = here.iter().flat_map(|it| it.settings.0).filter(|it| !is_recorded(it.name));
        for place in (0..KEYS).filter(|place| is_unread(*place)) {
            self.settings.0[place] = own.next().unwrap_or_default();
        }
        for (number, actions) in self.all_actions_mut().filter(|_| is_unread(KEYS)) {
            let own = here.map_or(&[][..], |here| here.player(number).actions);
            for action in actions.iter_mut().filter(|action| !action.name.is_empty()) {
                let same = own.iter().find(|own| own.name == action.name);
                action.keys = same.map_or_else(Local::default, |same| same.keys);
            }
        }
        self
    }
}

impl<T: Parts> Deref for Local<T> {
    type Target = T;

    fn deref(&self) -> &T {
        note(T::PARTS);
        &self.0
    }
}

impl<T: Parts> DerefMut for Local<T> {
    fn deref_mut(&mut self) -> &mut T {
        note(T::PARTS);
        &mut self.0
    }
}

// SAFETY: laid out as what it wraps.
unsafe impl<T: Parts> Data for Local<T> {
    /// A world that has room for one may get a copy unseen, so being in a schema counts as a read.
    fn describe() -> Json {
        note(T::PARTS);
        T::describe()
    }

    fn initial() -> Self {
        Self(T::initial())
    }

    fn gather(value: &Self, bytes: &mut Gathered) {
        T::gather(&value.0, bytes);
    }
}

impl<T: Parts> From<T> for Local<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl From<&str> for Local<Text<24>> {
    #[track_caller]
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl IntoIterator for Local<[Setting; KEYS]> {
    type Item = Setting;
    type IntoIter = std::array::IntoIter<Setting, KEYS>;

    fn into_iter(self) -> Self::IntoIter {
        (*self).into_iter()
    }
}

impl<'a> IntoIterator for &'a Local<[Setting; KEYS]> {
    type Item = &'a Setting;
    type IntoIter = std::slice::Iter<'a, Setting>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Parts + PartialEq> PartialEq for Local<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl PartialEq<&str> for Local<Text<24>> {
    fn eq(&self, other: &&str) -> bool {
        **self == *other
    }
}

impl<T: Parts + fmt::Display> fmt::Display for Local<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}

impl<T: Parts + fmt::Debug> fmt::Debug for Local<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine(settings: &[(&str, f32)], keys: &str) -> Input {
        let mut input = Input::default();
        settings.iter().for_each(|(name, value)| *input.setting_mut(name).unwrap() = *value);
        input.player_action_mut(2, "fire").unwrap().keys = keys.into();
        input
    }

    #[test]
    fn what_a_tick_has_read_comes_from_the_recording_and_the_rest_from_here() {
        let there = machine(&[("a", 1.0), ("b", 2.0)], "F");
        let here = machine(&[("c", 30.0), ("b", 20.0), ("a", 10.0)], "G");
        let (all_there, all_here) = ([Some(1.0), Some(2.0), None], [10.0, 20.0, 30.0].map(Some));
        let cases: [(fn(&Input), _, _); 7] = [
            (|it| _ = it.player(2).held("fire"), all_here, "G"),
            (|it| _ = it.setting("b"), [Some(10.0), Some(2.0), Some(30.0)], "G"),
            (|it| _ = it.setting("c"), all_there, "G"),
            (|it| _ = it.settings[0].value, all_there, "G"),
            (|it| _ = it.player(2).keys("fire"), all_here, "F"),
            (|it| _ = it.player(2).actions[0].keys.to_string(), all_here, "F"),
            (|_| _ = Input::describe(), all_there, "F"),
        ];
        for (tick, settings, keys) in cases {
            let recorded = Input { unread: !local_reads(|| tick(&there)), ..there }.shared();
            assert_eq!(recorded.player(2).keys("fire").is_empty(), keys == "G");
            let played = recorded.completed_by(&here);
            assert_eq!(["a", "b", "c"].map(|name| played.setting(name)), settings);
            assert_eq!(played.player(2).keys("fire"), keys);
        }
    }
}
