//! Maps and gameplay's other files, from a save to the screen.

use crate::assets::png_of;
use crate::editing::counter;
use crate::harness::{Host, Scratch, assert_says};

const GREEN: [u8; 3] = [0, 255, 0];
const RED: [u8; 3] = [255, 0, 0];

/// Two cells that fill the view, with a picture that is not among the sprites.
fn cave(cells: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="1" tilewidth="400" tileheight="600">
 <tileset firstgid="1" name="rock" tilerendersize="grid"><tile id="0"><image source="../art/rock.png"/></tile></tileset>
 <layer name="walls" width="2" height="1"><data encoding="csv">{cells}</data></layer></map>"#
    )
}

#[test]
#[ignore = "needs Mesa"]
fn a_saved_map_or_its_picture_shows_and_a_bad_one_leaves_the_last() {
    let project = Scratch::probe();
    project.write("assets/maps/cave.tmx", cave("1,0"));
    project.write("assets/art/rock.png", png_of(GREEN));
    project.save_probe(&[("// draw", "canvas.map(\"cave\");")]);
    let mut host = project.play("probe");
    let corners = |host: &mut Host| {
        let picture = host.screenshot();
        [picture.at(9, 9), picture.at(picture.width - 9, 9)]
    };
    let [left, empty] = corners(&mut host);
    assert!(left == GREEN && empty != GREEN);

    project.write("assets/maps/cave.tmx", cave("0,1"));
    assert_eq!(host.event("asset_reloaded")["path"], "assets/maps/cave.tmx");
    assert_eq!(corners(&mut host), [empty, GREEN]);
    project.write("assets/art/rock.png", png_of(RED));
    host.event("asset_reloaded");
    assert_eq!(corners(&mut host), [empty, RED]);

    project.write("assets/maps/cave.tmx", cave("1"));
    assert_says(
        &host.event("asset_failed")["error"],
        "cave.tmx: the layer `walls`: it has 1 cells",
    );
    let picture = host.screenshot();
    assert_eq!(picture.at(picture.width * 3 / 4, picture.height / 2), RED);
    assert!(!host.log().contains("unknown"), "{}", host.log());
}

#[test]
fn a_hidden_file_reloads_and_one_that_gameplay_reads_is_no_stray() {
    let project = Scratch::probe();
    for file in [".stride", "sprites/laser.json", "sprites/ships.dat", "sprites/lost.dat"] {
        project.write(format!("assets/{file}"), "1");
    }
    project.save_probe(&[
        ("// start", "world.file(\"sprites/ships.dat\");"),
        ("// update", "world.resource_mut::<Counter>().fired = world.file(\"maps/../.stride\").unwrap().len() as u32;"),
    ]);
    let mut host = project.host(&["--headless", "--paused", "--scene", "probe"]);
    assert_says(&host.event("asset_failed")["error"], "lost.dat: not used");
    host.event("ready");
    host.ok("step 1");
    assert_eq!(counter(&mut host)["fired"], 1);
    project.write("assets/.stride", "123");
    assert_eq!(host.event("asset_reloaded")["path"], "assets/.stride");
    host.ok("step 1");
    assert_eq!(counter(&mut host)["fired"], 3);
    assert_eq!(host.log().matches("not used").count(), 1);
}
