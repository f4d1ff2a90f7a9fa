//! Art files, good and bad.

use hotshot_world::Table;
use png::{BitDepth, ColorType, Info};

use super::*;
use crate::testing::{Project, png};
use crate::text::Ink;

const DISPLAY: &str = "assets/fonts/display.ttf";

fn insert(atlas: &mut Atlas, name: &str, bitmap: Bitmap) -> Result<(), String> {
    atlas.insert(name, name.as_ref(), bitmap, |_| true)
}

fn region(atlas: &Atlas, name: &str) -> Option<Region> {
    atlas.sprite(name.into()).map(|sprite| sprite.region)
}

fn header(width: u32, height: u32, color: ColorType, depth: BitDepth) -> Info<'static> {
    let mut info = Info::with_size(width, height);
    (info.color_type, info.bit_depth) = (color, depth);
    info
}

fn encode(info: Info, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    writer.write_image_data(samples).unwrap();
    writer.finish().unwrap();
    bytes
}

/// A PNG with these bytes as its compressed pixels, whatever its header says.
fn with_raw_data(info: Info, zlib: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, zlib).unwrap();
    drop(writer);
    bytes
}

#[test]
fn every_kind_of_png_reads_the_same() {
    use BitDepth::*;
    use ColorType::*;
    let rgba = [[85, 85, 85, 255], [0, 0, 0, 0]];
    let expected = Bitmap::new([2, 1], &rgba);
    let keyed = |color, depth, key: &[u8]| {
        let mut info = header(2, 1, color, depth);
        info.trns = Some(key.to_vec().into());
        info
    };
    let mut palette = keyed(Indexed, One, &[255, 0]);
    palette.palette = Some(vec![85, 85, 85, 9, 9, 9].into());
    let mut interlaced = header(2, 1, GrayscaleAlpha, Eight);
    interlaced.interlaced = true;
    // One stored block: pass 1 holds the left pixel and pass 6 the right one. Then the checksum.
    let passes = [0x78, 1, 1, 6, 0, !6, !0, 0, 85, 255, 0, 0, 0, 0x05, 0xab, 0x01, 0x55];
    for (kind, bytes) in [
        ("rgba", png(2, &rgba)),
        ("palette", encode(palette, &[0b0100_0000])),
        ("grey and alpha", encode(header(2, 1, GrayscaleAlpha, Eight), &[85, 255, 7, 0])),
        ("2-bit grey", encode(keyed(Grayscale, Two, &[0, 3]), &[0b0111_0000])),
        ("16-bit grey", encode(keyed(Grayscale, Sixteen, &[9, 9]), &[85, 85, 9, 9])),
        ("keyed", encode(keyed(Rgb, Eight, &[0, 1, 0, 2, 0, 3]), &[85, 85, 85, 1, 2, 3])),
        (
            "16-bit",
            encode(header(2, 1, Rgba, Sixteen), &[&[85; 6][..], &[255; 2], &[0; 8]].concat()),
        ),
        ("interlaced", with_raw_data(interlaced, &passes)),
    ] {
        assert_eq!(Bitmap::decode("a.png".as_ref(), &bytes).as_ref(), Ok(&expected), "{kind}");
    }
    let opaque = Bitmap::new([1, 1], &rgba[..1]);
    for (color, depth) in [(Grayscale, Eight), (Grayscale, Sixteen), (Rgb, Eight), (Rgb, Sixteen)] {
        let samples = vec![85; color.samples() * depth as usize / 8];
        let bytes = encode(header(1, 1, color, depth), &samples);
        assert_eq!(
            Bitmap::decode("a.png".as_ref(), &bytes).as_ref(),
            Ok(&opaque),
            "{color:?} {depth:?}"
        );
    }
}

#[test]
fn colours_are_premultiplied_and_the_edge_is_repeated() {
    assert_eq!(Bitmap::new([1, 1], &[[255, 100, 0, 128]]).pixels, [[128, 50, 0, 128]; 9]);
}

#[test]
fn a_bad_or_deleted_file_keeps_the_last_good_version() {
    let (mut project, file) = (Project::new(), "assets/sprites/ship.png");
    let good = png(2, &[[9; 4]; 4]);
    project.save(file, &good).unwrap();
    let before = project.art.clone();
    for bad in [&b""[..], b"GIF89a", &good[..good.len() - 20]] {
        let error = project.save(file, bad).unwrap_err();
        assert!(error.starts_with("assets/sprites/ship.png: expected a whole PNG"), "{error}");
    }
    project.files.remove(file.as_ref());
    assert!(project.reload(file).unwrap_err().contains("missing"));
    assert!(project.save(DISPLAY, "text").unwrap_err().contains("expected a TrueType"));
    assert_eq!(project.art.sprite_names().collect::<Vec<_>>(), ["ship"]);
    assert_eq!(project.art.atlas.changed_since(&before.atlas).count(), 0);
    assert!(project.art.fonts == before.fonts);
}

#[test]
fn a_reload_touches_one_sprite_and_leaks_no_room() {
    let mut project = Project::new();
    project.save("assets/sprites/a.png", png(1, &[[1; 4]])).unwrap();
    let before = project.art.clone();
    for height in 200..400 {
        let picture = Bitmap { size: [2000, height], pixels: Vec::new() };
        insert(Arc::make_mut(&mut project.art.atlas), "b", picture).unwrap();
    }
    assert_eq!(project.art.atlas.changed_since(&before.atlas).count(), 1);
    assert_eq!(region(&project.art.atlas, "a"), region(&before.atlas, "a"));
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let mut project = Project::new();
    let huge = with_raw_data(header(60_000, 60_000, ColorType::Rgba, BitDepth::Eight), &[]);
    let error = project.save("assets/sprites/a.png", huge).unwrap_err();
    assert!(error.contains("60000 x 60000 pixels; the limit is as many as 8192 x 8192"), "{error}");
}

#[test]
fn large_pictures_and_a_large_pack_all_find_a_place_of_their_own() {
    let mut atlas = Atlas::default();
    let sizes = [[4096; 2]].into_iter().chain([[1920, 1080]; 20]).chain([[128, 256]; 1346]);
    for (name, size) in sizes.enumerate() {
        insert(&mut atlas, &name.to_string(), Bitmap { size, pixels: Vec::new() }).unwrap();
    }
    let places = BTreeSet::from_iter(atlas.sprites().map(|it| (it.region.page, it.region.origin)));
    assert_eq!((places.len(), places.last().unwrap().0), (2 + 1 + 20 + 1346, 1 + 21 + 3));
    assert!(
        places
            .iter()
            .all(|(page, [x, y])| *page > 0 || *x > GLYPH_AREAS[0][0] || *y > GLYPH_AREAS[0][1])
    );
}

#[test]
fn a_full_atlas_refuses_a_sprite_and_keeps_its_old_place() {
    let mut atlas = Atlas::default();
    let square = |side| Bitmap { size: [side; 2], pixels: Vec::new() };
    for (name, side) in ["a", "b", "c", "d", "e"].into_iter().zip([16000, 16000, 8, 8, 8]) {
        insert(&mut atlas, name, square(side)).unwrap();
    }
    let before = region(&atlas, "d");
    assert!(
        insert(&mut atlas, "d", square(8192)).unwrap_err().starts_with("no room for 8192 x 8192")
    );
    assert_eq!(region(&atlas, "d"), before);
}

#[test]
fn a_picture_with_an_orientation_tag_is_upright() {
    // Each is shown as 1 2 3 above 4 5 6.
    let stored = ["123456", "321654", "654321", "456123", "142536", "362514", "635241", "415263"];
    for (tag, stored) in (1..).zip(stored) {
        let (width, height) = if tag < 5 { (3, 2) } else { (2, 3) };
        let little =
            [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[tag, 0, 0, 0][..]].concat();
        let big = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01", &[0, tag, 0, 0][..]].concat();
        for exif in [little, big] {
            let mut info = header(width, height, ColorType::Grayscale, BitDepth::Eight);
            info.exif_metadata = Some(exif.into());
            let shown = Bitmap::new([3, 2], &b"123456".map(|grey| [grey, grey, grey, 255]));
            assert_eq!(
                Bitmap::decode("a.png".as_ref(), &encode(info, stored.as_bytes())),
                Ok(shown),
                "{tag}"
            );
        }
    }
}

#[test]
fn an_empty_project_names_everything_that_is_missing() {
    let (_, problems) = Art::load(&Table::default());
    assert_eq!(problems.len(), SHADERS.len() + Fonts::USUAL.len());
}

#[test]
fn editors_litter_is_not_art() {
    for file in ["assets/sprites/a.png", "assets/sprites/A.PNG", "shaders/quad.frag", DISPLAY] {
        assert!(Art::owns(Path::new(file)), "{file}");
    }
    for file in ["assets/sprites/._a.png", "assets/sprites/a.png~", "shaders/quad.frag.swp", ""] {
        assert!(!Art::owns(Path::new(file)), "{file}");
    }
}

#[test]
fn a_removed_sprite_gives_up_its_room_once_that_is_needed() {
    let mut atlas = Atlas::default();
    for name in 0..10 {
        let name = name.to_string();
        let bitmap = Bitmap { size: [13000; 2], pixels: Vec::new() };
        atlas.insert(&name, name.as_ref(), bitmap, |file| file == Path::new("0")).unwrap();
    }
    assert_eq!(["0", "7", "9"].map(|name| region(&atlas, name).is_some()), [true, false, true]);
}

#[test]
#[cfg(feature = "jpeg")]
fn jpegs_of_every_kind_and_an_otf_are_read() {
    for (bytes, expected) in [
        (&include_bytes!("fixtures/progressive.jpg")[..], [200, 100, 50, 255]),
        (include_bytes!("fixtures/cmyk.jpg"), [200, 100, 50, 255]),
        (include_bytes!("fixtures/grey.jpg"), [90, 90, 90, 255]),
    ] {
        let Bitmap { size, pixels } = Bitmap::decode("misnamed.png".as_ref(), bytes).unwrap();
        let is_near = pixels[0].iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 4);
        assert!(size == [3, 2] && is_near, "{:?}", pixels[0]);
        let error = Bitmap::decode("a.jpg".as_ref(), &bytes[..100]).unwrap_err();
        assert!(error.starts_with("expected a whole JPEG"), "{error}");
    }
    let mut turned = include_bytes!("fixtures/grey.jpg").to_vec();
    turned.splice(
        2..2,
        *b"\xff\xe1\0\x1eExif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0",
    );
    assert_eq!(Bitmap::decode("a.jpg".as_ref(), &turned).unwrap().size, [2, 3]);

    let mut project = Project::new();
    project.files.remove(DISPLAY.as_ref());
    project
        .save(
            "assets/fonts/Display.OTF",
            include_bytes!("../../../world/src/text/fixtures/block.otf"),
        )
        .unwrap();
    for art in [&project.art, &Art::load(&project.files).0] {
        let font = art.fonts.get(0).unwrap();
        let ink = Ink::glyph(font, font.face().glyph_index('H').unwrap().0, 10.0, 0.0);
        assert_eq!(ink.unwrap().bitmap.size[0], 5);
    }
}

#[test]
fn every_file_that_nothing_uses_is_named_but_for_litter_notes_and_sources() {
    let mut project = Project::new();
    let unused = [
        "shaders/glow.glsl",
        "assets/fonts/Comic.woff",
        "assets/fonts/mono.otf",
        "assets/sprites/hero/run.gif",
    ];
    let excused = [
        "assets/fonts/OFL.txt",
        "assets/sprites/Thumbs.db",
        "assets/sprites/a/source/b.png",
        "shaders/.a.swp",
    ];
    for file in unused.iter().chain(&excused) {
        project.save(file, png(1, &[[1; 4]])).unwrap();
    }
    project.save("assets/sprites/hero/run_0.PNG", png(1, &[[1; 4]])).unwrap();
    let (art, problems) = Art::load(&project.files);
    assert_eq!((problems, Vec::from_iter(art.sprite_names())), (vec![], vec!["hero/run_0".into()]));
    let strays = art.strays(&project.files);
    assert_eq!(Vec::from_iter(strays.iter().map(|it| &it.file)), unused.map(Path::new));
}

#[test]
fn a_shader_includes_each_file_once_and_only_from_its_folder() {
    let mut project = Project::new();
    project.save("shaders/lib/a.glsl", "#include <../b.glsl>\na // #include \"no\"").unwrap();
    project.save("shaders/b.glsl", "#include \"lib/a.glsl\"\nb/*\n#include \"no\"*/b").unwrap();
    project
        .save("shaders/copy.frag", "#include \"lib/a.glsl\"\n# include \"./b.glsl\"\nc")
        .unwrap();
    assert_eq!(project.art.shaders["copy.frag"].text, "b b\na \nc\n");
    for (text, expected) in [
        ("\n#include b.glsl", "b.glsl:2: expected a file's name in quotes"),
        ("#include \"../Cargo.toml\"", "b.glsl:1: cannot include ../Cargo.toml: it must lie under"),
        ("#include \"c.glsl\"", "b.glsl:1: cannot include shaders/c.glsl: it is missing"),
        ("\n\n/* a\n", "b.glsl:3: this comment never ends"),
    ] {
        let error = project.save("shaders/b.glsl", text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
