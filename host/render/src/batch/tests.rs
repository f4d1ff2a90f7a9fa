//! Frames, flattened.

use std::collections::HashSet;

use glam::vec2;
use hotshot_api::{Camera, Canvas, FIELD, Picture, Rng, Sheet};

use super::*;
use crate::testing::{Project, png};

fn build(batch: &mut Batch, art: &Art, paint: impl FnOnce(&mut Canvas)) {
    let mut view = View::default();
    view.game.paint(8, paint);
    batch.build(&view, art, FIELD);
}

/// How many records come before the HUD's.
fn in_world(batch: &Batch) -> usize {
    batch
        .out
        .runs
        .iter()
        .filter(|run| run.look.stage == Stage::World)
        .map(|run| run.range.len())
        .sum()
}

#[test]
fn labels_keep_their_turn_among_quads_and_the_hud_does_not_bloom() {
    let (art, mut batch) = (Project::new().art, Batch::default());
    build(&mut batch, &art, |canvas| {
        canvas.rect(Vec2::ZERO, Vec2::ONE).color[0] = 1;
        canvas.text(Vec2::ZERO, 10.0, "a").color[0] = 2;
        canvas.start_hud();
        canvas.text(Vec2::ZERO, 10.0, "b c").color[0] = 3;
        canvas.rect(Vec2::ZERO, Vec2::ONE).color[0] = 4;
    });
    let order: Vec<u8> = batch.out.records.iter().map(|record| record.color[0]).collect();
    assert_eq!((order, in_world(&batch)), (vec![1, 2, 3, 3, 4], 2));
}

#[test]
fn no_letter_is_lost_when_the_atlas_fills_up() {
    let (art, mut batch) = (Project::new().art, Batch::default());
    for size in 600..604 {
        build(&mut batch, &art, |canvas| {
            for letter in 'A'..='Z' {
                canvas.text(vec2(0.0, 300.0), size as f32, letter);
            }
        });
        assert_eq!(batch.out.records.len(), 26);
    }
}

#[test]
fn more_letters_than_the_first_page_holds_are_made_only_once() {
    let (art, mut batch) = (Project::new().art, Batch::default());
    for made in [26, 0] {
        build(&mut batch, &art, |canvas| {
            ('A'..='Z').for_each(|it| _ = canvas.text(FIELD / 2.0, 500.0, it))
        });
        assert_eq!(std::mem::take(&mut batch.stamps.fresh).len(), made);
        assert!(batch.out.runs.iter().any(|run| run.look.page == 1));
    }
}

#[test]
fn text_of_no_sensible_size_or_place_is_left_out() {
    let (art, mut batch) = (Project::new().art, Batch::default());
    build(&mut batch, &art, |canvas| {
        for size in [0.0, -5.0, f32::NAN, f32::INFINITY] {
            canvas.text(Vec2::ZERO, size, "a");
        }
        canvas.text(Vec2::NAN, 10.0, "a");
    });
    assert_eq!(batch.out.records.len(), 0);
}

#[test]
fn layers_decide_the_order_and_the_hud_has_its_own() {
    let (art, mut batch) = (Project::new().art, Batch::default());
    build(&mut batch, &art, |canvas| {
        canvas.layer(1).rect(Vec2::ZERO, Vec2::ONE).color[0] = 4;
        canvas.layer(9).layer(-3).text(Vec2::ZERO, 10.0, "a").color[0] = 1;
        canvas.layer(0).text(Vec2::ZERO, 10.0, "a").color[0] = 2;
        canvas.rect(Vec2::ZERO, Vec2::ONE).color[0] = 3;
        canvas.layer(1).rect(Vec2::ZERO, Vec2::ONE).color[0] = 5;
        canvas.start_hud();
        canvas.rect(Vec2::ZERO, Vec2::ONE).color[0] = 7;
        canvas.layer(-9).rect(Vec2::ZERO, Vec2::ONE).color[0] = 6;
    });
    let order: Vec<u8> = batch.out.records.iter().map(|record| record.color[0]).collect();
    assert_eq!((order, in_world(&batch)), (vec![1, 2, 3, 4, 5, 6, 7], 5));
}

#[test]
fn parallax_scrolls_by_a_share_and_the_tools_follow_the_camera_itself() {
    let (mut view, mut batch) = (View::default(), Batch::default());
    let camera = Camera::at(FIELD / 2.0 + vec2(100.0, 0.0));
    view.game.paint(3, |canvas| {
        canvas.camera(camera);
        for share in [1.0, 0.0, 0.5] {
            canvas.parallax(share).rect(vec2(200.0, 50.0), Vec2::splat(2.0));
        }
    });
    batch.build(&view, &Project::new().art, FIELD);
    assert_eq!(
        Vec::from_iter(batch.out.records.iter().map(|it| it.position[0])),
        [100.0, 200.0, 150.0]
    );
    assert_eq!(view.game.list.world_camera(), Some(camera));

    view.game.paint(0, |canvas| {
        [vec2(-100.0, 0.0), Vec2::ZERO].into_iter().for_each(|it| canvas.shift(it))
    });
    assert_eq!(view.game.list.world_camera(), Some(camera));
}

#[test]
fn thousands_of_labels_are_all_drawn() {
    let (art, mut batch) = (Project::new().art, Batch::default());
    build(&mut batch, &art, |canvas| {
        (1000..9000).for_each(|it| _ = canvas.text(Vec2::ZERO, 9.0, it % 10))
    });
    assert_eq!((batch.out.records.len(), batch.out.runs.len()), (8000, 1));
}

#[test]
fn what_the_camera_follows_in_pixel_art_stands_still_on_screen() {
    let (art, mut batch, mut rng) = (Project::new().art, Batch::default(), Rng::new(1));
    let mut view = View { is_pixel_art: true, ..View::default() };
    view.game.list.view = vec2(320.0, 180.0);
    for _ in 0..300 {
        let (start, speed) = (rng.range(0.0..20_000.0), rng.range(0.0..3.0));
        let (scale, size) = (1.0 + rng.below(6) as f32, Vec2::splat(5.0 + rng.below(30) as f32));
        let (lead, zoom) = (rng.below(40) as f32 / 4.0, 1.0 + rng.below(3) as f32 / 2.0);
        let places = HashSet::<Vec<u8>>::from_iter((0..30).map(|tick| {
            let hero = Vec2::splat(start + speed * tick as f32);
            view.game.paint(1, |canvas| {
                canvas.camera(Camera::at(hero + lead).zoom(zoom)).sprite("hero", hero, size);
                canvas.text(hero, 8.0, "me");
            });
            batch.build(&view, &art, view.size() * scale);
            bytemuck::cast_slice(&batch.out.records).to_vec()
        }));
        assert_eq!(
            places.len(),
            1,
            "from {start} at {speed}: {size} x {zoom} x {scale}, {lead} behind"
        );
    }
}

#[test]
fn each_of_thousands_of_pictures_keeps_one_number() {
    let picture = |n: u32| match n % 2 {
        0 => Picture::from(format!("a/folder/with/a/long/name/{n}").as_str()),
        _ => Sheet::new("tiles", 8, 8).frame(n),
    };
    let mut frame = Frame::default();
    for first in [0, 5000] {
        let all = (first..first + 8192).map(picture).cycle().take(2 * 8192);
        frame.paint(2 * 8192, |canvas| {
            all.clone().for_each(|picture| _ = canvas.sprite(picture, Vec2::ZERO, Vec2::ONE));
        });
        assert!(frame.quads.iter().map(|quad| frame.list.picture(quad.picture).unwrap()).eq(all));
        assert_eq!(frame.list.numbered_pictures().count(), 8192);
    }
}

#[test]
fn a_part_that_changes_in_every_frame_does_not_fill_the_atlas() {
    let (mut project, mut batch) = (Project::new(), Batch::default());
    project.save("assets/sprites/map.png", png(700, &vec![[9; 4]; 700 * 400])).unwrap();
    for x in 0..200 {
        let part = Picture::part("map", x, 0, 500, 400);
        build(&mut batch, &project.art, |canvas| _ = canvas.sprite(part, Vec2::ZERO, FIELD));
        let [(region, _)] = &std::mem::take(&mut batch.pictures.cuts.fresh)[..] else {
            panic!("no copy was made in frame {x}")
        };
        assert!(region.page == 0 && region.origin[0] < 2048 && region.origin[1] < 3000);
    }
}

#[test]
fn any_numbers_that_a_faulty_library_leaves_are_survived() {
    let (art, mut batch, mut rng) = (Project::new().art, Batch::default(), Rng::new(1));
    let mut view = View::default();
    view.game.paint(8, |canvas| (0..8).for_each(|_| _ = canvas.rect(Vec2::ZERO, Vec2::ONE)));
    for _ in 0..200 {
        let (list, mut any) =
            (&mut view.game.list, || [0, 1, 3, 7, 300, !0][rng.below(6) as usize]);
        (list.hud_quad, list.hud_label, list.stroke_count) = (any(), any(), any());
        (list.label_count, list.picture_count) = (any(), any());
        for stroke in &mut list.strokes[..8] {
            (stroke.quad, stroke.label, stroke.layer) = (any(), any() as u16, any() as i32);
        }
        batch.build(&view, &art, FIELD);
        assert_eq!(batch.out.records.len(), 8);
    }
}
