//! Games in a real browser.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use hotshot_world::{Cue, Replay, State};
use serde_json::{Value, json};

use crate::harness::{Browser, Host, LiveServer, Picture, Scratch, StaticServer};
use crate::harness::{assert_says, finish, prebuilt_library, repository, web_bundle};

const ENTER: char = '\u{e006}';

static GAME: LazyLock<BTreeMap<String, Vec<u8>>> =
    LazyLock::new(|| web_bundle(&Scratch::game().root));

/// The game, on a page that first runs this.
fn with_script(script: &str) -> BTreeMap<String, Vec<u8>> {
    let (mut bundle, page) = (GAME.clone(), String::from_utf8_lossy(&GAME["index.html"]));
    let page = page.replace("<body>", &format!("<body><script>{script}</script>"));
    bundle.insert("index.html".into(), page.into());
    bundle
}

/// The world on the page.
fn world(browser: &mut Browser) -> Value {
    let save: Vec<u8> = serde_json::from_value(browser.run("return [...hotshot.save()]")).unwrap();
    State::from_save(&save).unwrap().to_json(true).into()
}

fn screen(browser: &mut Browser) -> Value {
    world(browser)["resources"]["Menu"]["screen"].take()
}

fn bullets_fired(browser: &mut Browser) -> u64 {
    world(browser)["pools"]["Bullet"]["peak"].as_u64().unwrap()
}

/// Of a control on the screen.
fn middle(browser: &mut Browser, part: &str) -> [i64; 2] {
    let script = format!(
        "const it = document.querySelector('#touch {part}').getBoundingClientRect();
         return [it.x + it.width / 2, it.y + it.height / 2].map(Math.round)"
    );
    serde_json::from_value(browser.run(&script)).unwrap()
}

fn is_lit(picture: &Picture) -> bool {
    picture.pixels.iter().filter(|pixel| pixel.iter().any(|part| *part > 100)).count() > 500
}

#[test]
fn without_the_wasm_target_one_line_says_how_to_add_it() {
    for arguments in [&["bundle", "--web"][..], &["--web"]] {
        // A compiler that names no folder for the target.
        let run = finish(repository(), |command| command.args(arguments).env("RUSTC", "true"));
        assert_eq!((run.code, run.stderr.lines().count()), (Some(1), 1), "{}", run.stderr);
        assert_says(&run.stderr, "rustup target add wasm32-unknown-unknown");
    }
}

#[test]
#[ignore = "needs Chromium and Rust's wasm target"]
fn the_game_plays_by_keys_in_another_sites_frame_and_its_report_plays_on_the_desktop() {
    assert!(
        GAME.contains_key("index.html")
            && GAME.contains_key("licenses/crates.txt")
            && GAME.len() < 1000
    );
    let (server, mut browser) = (StaticServer::start(), Browser::start());
    let url = server.put("deep/in/1", &GAME);
    let frame =
        format!("<iframe src='{url}' width=640 height=360></iframe><p style='height: 200vh'>");
    server.files.lock().unwrap().insert("outer.html".into(), frame.into());
    browser.open(&format!("http://localhost:{}/outer.html", server.port));
    browser.enter_frame();
    let early = browser.run(
        "await hotshot.ready;
         const [files, site] = [performance.getEntriesByType('resource'), await (await fetch('game.json')).json()];
         const start = (part) => files.find(it => it.name.endsWith(part.url))?.startTime ?? Infinity;
         const shown = Math.max(...site.first.map(part => files.find(it => it.name.endsWith(part.url)).responseEnd));
         return [site.later.length, site.later.filter(part => start(part) < shown).length]",
    );
    assert_eq!(early, json!([4, 0]));
    // Listens to what is played.
    browser.run(
        "const start = AudioBufferSourceNode.prototype.start;
         AudioBufferSourceNode.prototype.start = function (when) {
             window.heard ||= this.buffer.getChannelData(0).some(it => Math.abs(it) > 0.001);
             start.call(this, when);
         };
         window.focus()",
    );
    browser.press(ENTER);
    browser.until("stats.scene == 'arcade'");
    while screen(&mut browser) != "Playing" {
        browser.press(ENTER);
    }
    browser.key(' ', true);
    browser.wait_ticks(90);
    assert!(bullets_fired(&mut browser) > 0);
    // Here Firefox has no device to play on.
    browser.until(if Browser::is_firefox() { "true" } else { "window.heard" });
    browser.run("dispatchEvent(new Event('blur'))");
    browser.wait_ticks(3);
    assert_eq!(screen(&mut browser), "Paused");

    let ended = browser.run("return [hotshot.stats(), [...hotshot.report()]]");
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("bug.replay");
    fs::write(&report, serde_json::from_value::<Vec<u8>>(ended[1].clone()).unwrap()).unwrap();
    let run = finish(repository(), |command| {
        command
            .args(["--headless", "--library"])
            .arg(prebuilt_library())
            .arg("--replay")
            .arg(&report)
    });
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    let state: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!([&state["tick"], &state["hash"]], [&ended[0]["tick"], &ended[0]["hash"]]);
}

#[test]
#[ignore = "needs Chromium, Rust's wasm target and Mesa"]
fn a_desktop_replay_and_save_give_the_same_world_and_picture() {
    let folder = tempfile::tempdir().unwrap();
    let [replay, save] = ["a.replay", "a.save"].map(|name| folder.path().join(name));
    let (server, mut browser) = (StaticServer::start(), Browser::start());
    // Frames that seem to be on time, or software GL would have the effects turned down.
    let on_time = "let [next, now] = [requestAnimationFrame, 0];
                   requestAnimationFrame = (frame) => next(() => frame(now += 16))";
    browser.play(&server.put("game", &with_script(on_time)));
    for scene in ["arcade", "classic"] {
        let mut host = Host::prebuilt(&[
            "--scene",
            scene,
            "--seed",
            "7",
            "--record",
            replay.to_str().unwrap(),
        ]);
        let ticks = if scene == "arcade" { 1800 } else { 20 };
        for hold in ["thrust left fire", "right fire confirm"] {
            host.ok(&format!("hold {hold}"));
            host.ok(&format!("step {ticks}"));
        }
        let stats = host.ok("stats");
        host.ok(&format!("save {}", save.display()));
        assert!(host.close().success());

        let stored = browser.run("return JSON.stringify(localStorage)");
        let played =
            browser.run(&format!("return hotshot.replay(bytes({:?}))", fs::read(&replay).unwrap()));
        assert_eq!(
            played,
            json!({ "tick": stats["tick"], "hash": stats["hash"], "diverged": false })
        );
        assert_eq!(browser.run("return JSON.stringify(localStorage)"), stored);
        assert!(browser.run("return hotshot.stats().memory").as_u64().unwrap() < 64 << 20);
    }

    let mut host = Host::prebuilt(&["--replay", replay.to_str().unwrap()]);
    host.ok("step 40");
    let (expected, hash) = (host.screenshot(), host.ok("stats")["hash"].take());
    browser.resize([800, 600]);
    browser.until("document.querySelector('canvas').width == 800");
    let found = browser.screenshot("web-classic");
    assert_eq!((found.width, found.height), (expected.width, expected.height));
    let differs =
        |(a, b): &(&[u8; 3], &[u8; 3])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 24);
    // The desktop has its notices at the bottom.
    let above = found.pixels.iter().zip(&expected.pixels).take(found.pixels.len() * 7 / 8);
    let differing = above.filter(differs).count();
    assert!(is_lit(&found) && differing < found.pixels.len() / 200, "{differing} pixels differ");

    let loaded =
        format!("hotshot.load(bytes({:?})); return hotshot.stats().hash", fs::read(save).unwrap());
    assert_eq!(browser.run(&loaded), hash);
    let refused = browser.run("return hotshot.replay(bytes([1, 2, 3])).catch(it => it.message)");
    assert_says(&refused, "this is not a Hotshot replay");
}

#[test]
#[ignore = "needs Chromium and Rust's wasm target"]
fn the_game_plays_by_touch_and_is_continued_after_a_reload() {
    let (server, mut browser) = (StaticServer::start(), Browser::start());
    let url = server.put("game", &GAME);
    browser.play(&url);
    browser.resize([640, 360]);
    browser.touch([5, 5], 0);
    browser.screenshot("web-title");
    // On ARCADE, and on LAUNCH.
    for (y, wanted) in [(139, "Hangar"), (262, "Playing")] {
        browser.touch([320, y], 0);
        assert_eq!(screen(&mut browser), wanted);
    }
    let angle = |browser: &mut Browser| {
        let world = world(browser);
        let ship =
            world["pools"]["Fighter"]["rows"].as_object().unwrap().keys().next().unwrap().clone();
        world["pools"]["Physics"]["rows"][ship]["angle"].clone()
    };
    let (before, [x, y]) = (angle(&mut browser), middle(&mut browser, ".stick"));
    browser.touch([x - 45, y], 400);
    assert_ne!(angle(&mut browser), before);
    let fire = middle(&mut browser, ".button:nth-child(1)");
    browser.touch(fire, 600);
    assert!(bullets_fired(&mut browser) > 0);
    browser.screenshot("web-touch");
    let menu = middle(&mut browser, ".button:nth-child(3)");
    browser.touch(menu, 0);
    assert_eq!(screen(&mut browser), "Paused");

    let run = world(&mut browser)["resources"]["Run"]["id"].take();
    browser.play(&url);
    browser.wait_ticks(3);
    browser.press(ENTER);
    browser.until("stats.scene == 'arcade'");
    assert_eq!(world(&mut browser)["resources"]["Run"]["id"], run);
}

#[test]
#[ignore = "needs Chromium and Rust's wasm target"]
fn the_rpg_takes_a_name_walks_by_keys_and_touch_and_loads_its_slot_on_another_visit() {
    let project = Scratch::template("rpg");
    let (server, mut browser) = (LiveServer::start(&project.root, &[]), Browser::start());
    browser.play(&server.url);
    browser.resize([640, 360]);
    let tap_row = |browser: &mut Browser, row: i64| browser.touch([320, 168 + 34 * row], 0);
    let hero = |browser: &mut Browser| world(browser)["resources"]["Hero"].take();
    tap_row(&mut browser, 0);
    // At any other time, this key pauses.
    "pip".chars().for_each(|letter| browser.press(letter));
    browser.screenshot("web-rpg-name");
    tap_row(&mut browser, 1);
    let at_start = hero(&mut browser);
    assert_eq!(at_start["name"], "pip");

    browser.key('d', true);
    browser.wait_ticks(10);
    browser.key('d', false);
    browser.wait_ticks(2);
    let (walked, [x, y]) = (hero(&mut browser), middle(&mut browser, ".stick"));
    browser.touch([x, y - 45], 400);
    let left_at = hero(&mut browser)["position"].take();
    assert!(at_start["position"][0] != left_at[0] && walked["position"][1] != left_at[1]);
    browser.screenshot("web-rpg");
    let menu = middle(&mut browser, ".button:nth-child(1)");
    browser.touch(menu, 0);
    tap_row(&mut browser, 3);

    browser.play(&server.url);
    browser.wait_ticks(3);
    tap_row(&mut browser, 0);
    assert_eq!(hero(&mut browser)["position"], left_at);
    assert_eq!(browser.run("return document.querySelector('#trouble pre').textContent"), "");
}

#[test]
#[ignore = "needs Chromium and Rust's wasm target"]
fn whatever_goes_wrong_the_page_says_so_or_gets_over_it() {
    let (server, mut browser) = (StaticServer::start(), Browser::start());
    browser.open(
        &server.put("no-gl", &with_script("HTMLCanvasElement.prototype.getContext = () => null")),
    );
    browser.until("text.includes('has no WebGL 2')");
    for (number, end) in ["game.json", "/input.js", "_bg.wasm"].into_iter().enumerate() {
        let mut bundle = GAME.clone();
        bundle.retain(|name, _| !name.ends_with(end));
        browser.open(&server.put(&format!("missing-{number}"), &bundle));
        browser.until("/cannot start: .* is missing/.test(text)");
    }
    for (folder, script) in [
        ("blocked", "Object.defineProperty(window, 'localStorage', { get() { throw Error() } })"),
        ("full", "Storage.prototype.setItem = () => { throw Error() }"),
    ] {
        browser.play(&server.put(
            folder,
            &with_script(&format!("said = []; console.info = (it) => said.push(it); {script}")),
        ));
        browser.press(ENTER);
        browser.until("stats.scene == 'arcade'");
        let said = "return said.filter(it => it.includes('blocked or full'))";
        assert!(matches!(&browser.run(said).as_array().unwrap()[..], [_]), "{folder}");
    }

    browser.run(
        "const canvas = document.querySelector('canvas');
         const context = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
         const event = (name) => new Promise(it => canvas.addEventListener(name, it));
         context.loseContext();
         await event('webglcontextlost');
         setTimeout(() => context.restoreContext(), 100);
         await event('webglcontextrestored')",
    );
    browser.wait_ticks(10);
    assert!(is_lit(&browser.screenshot("web-restored")));
}

#[test]
#[ignore = "needs Chromium and Rust's wasm target"]
fn a_served_game_takes_each_save_and_keeps_its_world() {
    let project = Scratch::probe();
    let persistent = (
        "// items",
        "#[derive(Clone, Copy, hotshot_api::Persistent)] pub struct Kept { pub n: u32 }",
    );
    let (server, mut browser) = (LiveServer::start(&project.root, &[]), Browser::start());
    browser.play(&server.url);
    let counter = |browser: &mut Browser| {
        let mut world = world(browser);
        (
            world["resources"]["Counter"]["count"].as_u64().unwrap(),
            world["pools"]["Health"]["rows"]["0v1"].take(),
        )
    };
    browser.wait_ticks(5);
    let (before, health) = counter(&mut browser);

    let wider = ("// fields", "#[default(9)] pub shield: u8,");
    project.save_probe(&[("STRIDE: u32 = 1", "STRIDE: u32 = 1000"), wider, persistent]);
    browser.until("stats.generation == 2 && text.includes('added shield = 9')");
    browser.wait_ticks(2);
    let (count, wider_health) = counter(&mut browser);
    assert!(count % 1000 >= before % 1000 && count > 2000, "{before} {count}");
    assert_eq!([&wider_health["hp"], &wider_health["shield"]], [&health["hp"], &json!(9)]);

    project.save_probe(&[("// update", "let <b>; nonsense"), wider, persistent]);
    browser.until("text.includes('let <b>; nonsense')");
    browser.wait_ticks(5);
    project.save_probe(&[
        ("// update", "assert!(world.tick() == 0, \"on purpose\");"),
        wider,
        persistent,
    ]);
    browser.until("text.includes('on purpose') && !text.includes('nonsense') && stats.paused");
    let stopped = browser.run("return [hotshot.stats().tick, [...hotshot.report()]]");
    let report = serde_json::from_value(stopped[1].clone()).unwrap();
    let (mut report, mut tick) = (Replay::from_bytes("".as_ref(), report).unwrap(), 0);
    while let Some(cue) = report.next_cue().unwrap() {
        tick = if let Cue::World(world) = cue { world.tick() } else { tick + 1 };
    }
    assert_eq!(stopped[0], tick - 1, "the report ends with the tick that panics");
    let reading =
        "world.resource_mut::<Kept>().n = world.file(\"n.txt\").map_or(0, |it| it.len() as u32);";
    project.save_probe(&[("// update", reading), wider, persistent]);
    browser.until("!text.includes('on purpose') && !stats.paused");

    project.write("assets/tuning/probe.toml", "[Wind]\nsped = 2");
    browser.until("text.includes('did you mean `speed`')");
    project.write("assets/n.txt", "three");
    project.write("assets/tuning/probe.toml", "[Wind]\nspeed = 0.5");
    browser.until("!text.includes('did you mean')");
    crate::harness::eventually("the file", || world(&mut browser)["resources"]["Kept"]["n"] == 5);
    assert_eq!(world(&mut browser)["tuning"]["Wind"]["speed"], 0.5);

    let shader = project.read("shaders/quad.frag");
    project.write("shaders/quad.frag", shader.replace("void main() {", "void main() { oops"));
    browser.until("text.includes('shaders/quad.frag')");
    project.write("shaders/quad.frag", shader);
    browser.until("!text.includes('quad.frag')");

    let laser = project.root.join("assets/sprites/laser.png");
    let picture = fs::read(&laser).unwrap();
    fs::remove_file(&laser).unwrap();
    browser
        .until("text.includes('laser.png is gone') && document.querySelector('#trouble').hidden");
    project.write(laser, picture);

    // Only a desktop's GLSL multiplies by a whole number.
    let wave = "#version 330 core\nout vec4 color;\nvoid main() { color = vec4(1.0) * 2; }";
    project.write("shaders/wave.frag", wave);
    browser.until("text.includes('shaders/wave.frag')");
    browser.play(&server.url);
    browser.until("text.includes('shaders/wave.frag')");

    // A later version opens what this one has stored.
    let later = (
        "// items",
        "#[derive(Clone, Copy, hotshot_api::Persistent)] pub struct Kept { pub m: bool, pub n: f32 }",
    );
    browser.open("about:blank");
    project.save_probe(&[later]);
    browser.play(&server.url);
    crate::harness::eventually("the new type", || {
        world(&mut browser)["resources"]["Kept"] == json!({"m": false, "n": 5.0})
    });
}
