//! Input, the profile and audio allocate nothing in a steady tick.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::path::Path;

use hotshot_api::Input;
use hotshot_play::Profile;
use hotshot_play::input::{Controls, KeyCode, Motion, Pad, PadEvent};
use hotshot_sound::Audio;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `System`, in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_busy_tick_allocates_nothing() {
    let root = hotshot_world::Disk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let mut controls = Controls::load(&root).unwrap();
    let mut profile = Profile::default();
    profile.reload_defaults(&root).unwrap();
    let (mut audio, _) = Audio::load(&root);
    let sounds: Vec<_> = audio.sound_names().into_iter().map(Into::into).collect();
    let mut input = Input::default();
    audio.play("missing".into(), 1.0, 1.0, 0.0);

    controls.pad(0, PadEvent::Plugged);

    let before = ALLOCATIONS.get();
    for tick in 0..120 {
        controls.change(KeyCode::Space.into(), (tick % 2) as f32);
        controls.change(Pad::LeftStickUp.into(), (tick % 5) as f32 / 4.0);
        controls.pad(0, PadEvent::Moved(Motion::Button(Pad::South, (tick % 3) as f32)));
        profile.fill(&mut input);
        controls.fill(&mut input);
        audio.set_volumes(1.0, 0.5, 0.5);
        audio.music(sounds[tick % sounds.len()]);
        audio.play("missing".into(), 1.0, 1.0, 0.0);
        sounds.iter().for_each(|sound| audio.play(*sound, 1.0, 1.0, 0.0));
        audio.render(&mut [[0.0; 2]; 200]);
        controls.end_tick();
    }
    assert!(before > 0, "the allocator is not counting");
    assert_eq!(ALLOCATIONS.get(), before);
}
