//! Many reloads in a row, mixed with previews, faults and layout changes: nothing is lost and nothing leaks.
//!
//! `SOAK_RELOADS=1000 SOAK_SEED=7 cargo test --workspace --test e2e soak -- --ignored --nocapture` is the long form.

use std::fs;
use std::path::Path;

use hotshot_api::Rng;

use crate::faults::FAULTS;
use crate::harness::{Host, Scratch, setting};
use crate::previews::previewing;

/// Orders and types for the fields of `Health`.
const LAYOUTS: [&str; 4] = [
    "pub hp: i32, pub armor: f32, pub regen: f32,",
    "pub regen: f64, pub hp: i64, pub armor: f32, pub extra: [u8; 7],",
    "pub armor: f32, pub other: Option<Entity>, pub regen: f32, pub hp: u16,",
    "pub hp: i32, pub regen: f32, pub armor: f64, pub name: hotshot_api::Text<9>,",
];

#[test]
#[ignore = "slow"]
fn soak() {
    let (reloads, mut rng) = (setting("SOAK_RELOADS", 50), Rng::new(setting("SOAK_SEED", 1)));
    let project = Scratch::probe();
    let mut host = previewing(&project, "probe");
    let bodies = host.world()["pools"]["Body"].clone();
    let (mut ticks, mut count, mut warm) = (0, 0, None);
    let (mut layout, mut previews) = (LAYOUTS[0], 0);

    for reload in 1..=reloads {
        // The ends of the warm-up and of the run are measured, so both leave a worker running.
        let is_measured = reload == reloads / 3 || reload == reloads;
        // Hangs take a second and a half each, so they are rare.
        let choices = if rng.chance(0.05) { FAULTS.len() } else { FAULTS.len() - 2 };
        let fault =
            (rng.chance(0.3) && !is_measured).then(|| FAULTS[rng.below(choices as u32) as usize]);
        let stride = u64::from(rng.below(1000));
        // Some saves get a preview for certain, and play under it. The others race with theirs.
        let waits = reload % 4 == 3 && !is_measured;
        if !waits {
            layout = LAYOUTS[if is_measured { 0 } else { rng.below(4) as usize }];
        }
        let save = || {
            project.save_probe(&[
                ("pub hp: i32,\n    pub armor: f32,\n    pub regen: f32,", layout),
                ("u32 = 1", &format!("u32 = {stride}")),
                ("// update", fault.map_or("", |(code, ..)| code)),
            ])
        };
        let mut play = |host: &mut Host| {
            host.ok("step 3");
            match fault {
                Some((_, kind, _)) => assert_eq!(host.event("fault")["kind"], kind),
                None => (ticks, count) = (ticks + 3, count + 3 * stride),
            }
        };
        if waits {
            let (_hold, waiting) = host.save_and_hold(save);
            assert_eq!(waiting, None);
            play(&mut host);
        } else {
            save();
        }
        let mut events = std::iter::repeat_with(|| host.next_event());
        let end = events.find(|event| {
            previews += u64::from(event["event"] == "previewed");
            !["build_started", "previewed", "waiting"].iter().any(|it| event["event"] == *it)
        });
        assert_eq!(end.unwrap()["generation"], reload + 1);
        previews += u64::from(waits);
        play(&mut host);

        let world = host.world();
        let health = &world["pools"]["Health"]["rows"]["1v1"];
        assert_eq!(
            (&world["tick"], &world["resources"]["Counter"]["count"]),
            (&ticks.into(), &count.into())
        );
        assert_eq!(
            (&health["hp"], &health["armor"], &health["regen"]),
            (&300.into(), &1.5.into(), &2.5.into())
        );
        assert_eq!(world["pools"]["Body"], bodies);
        if is_measured {
            let now = usage(&mut host);
            println!("after {reload} reloads and {previews} previews: {now:?}");
            for ((what, before), (_, after)) in warm.get_or_insert(now).iter().zip(now) {
                assert!(
                    after as f64 <= *before as f64 * 1.1,
                    "{what} grew from {before} to {after}"
                );
            }
        }
    }
}

/// What the host and its worker hold, together.
fn usage(host: &mut Host) -> [(&'static str, u64); 4] {
    // The outgoing worker's threads get a moment to end.
    host.await_previews();
    host.remaining_events();
    let processes = [host.id().into(), host.ok("stats")["worker"].as_u64().unwrap()];
    let sum = |measure: &dyn Fn(&Path) -> u64| {
        processes.iter().map(|id| measure(format!("/proc/{id}").as_ref())).sum()
    };
    let folders = [host.runs(), Scratch::compilers_cache(), Scratch::target().join("edit/preview")];
    let read = |file: &Path| fs::read_to_string(file).unwrap();
    [
        (
            "resident pages",
            sum(&|process| {
                read(&process.join("statm")).split(' ').nth(1).unwrap().parse().unwrap()
            }),
        ),
        ("mappings", sum(&|process| read(&process.join("maps")).lines().count() as u64)),
        ("descriptors", sum(&|process| fs::read_dir(process.join("fd")).unwrap().count() as u64)),
        ("bytes on disk", folders.iter().map(|folder| size_of_tree(folder)).sum()),
    ]
}

fn size_of_tree(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| size_of_tree(&entry.path())).sum(),
        Err(_) => path.metadata().map_or(0, |file| file.len()),
    }
}
