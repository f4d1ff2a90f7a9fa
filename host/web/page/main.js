// Starts the game, and runs its frames.

import init, { Files, Game } from "./host.js";
import { playSound } from "./audio.js";
import { download, unpack } from "./files.js";
import { Gameplay } from "./gameplay.js";
import { listen } from "./input.js";
import { firstBuild, followSaves, nextAfter } from "./live.js";
import { canvas, offer, page } from "./page.js";
import { showTouchControls } from "./touch.js";

export async function start(site) {
  try {
    await play(site);
  } catch (error) {
    // The next save may mend it.
    if (site.live) nextAfter(site.version).then(() => location.reload());
    throw error;
  }
}

async function play(site) {
  document.title = site.title;
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) throw "this browser or device has no WebGL 2";
  site = await firstBuild(site);

  const parts = [site.runtime, site.gameplay, ...site.first];
  const progress = page.loading(parts.reduce((sum, part) => sum + part.size, 0));
  const [runtime, code, ...packs] = await Promise.all(parts.map((it) => download(it, progress)));
  const [{ memory }, module] = await Promise.all([
    init({ module_or_path: runtime }),
    WebAssembly.compile(code),
  ]);
  const files = new Files();
  site.first.forEach((part, index) => unpack(part, packs[index], files));
  // A sound that has not come yet is no misspelt one.
  for (const [name] of site.later.flatMap((part) => part.files)) files.put(name, []);

  const seed = BigInt(site.seed ?? Math.floor(Date.now() / 1000));
  const game = new Game(page, files, site.name, site.scene, seed, site.live);
  game.attach(gl);
  game.swap(new Gameplay(module, memory));
  if (!site.live && JSON.parse(game.stats()).generation === 0) throw page.takeTrouble();

  canvas.addEventListener("webglcontextlost", (event) => {
    // Without this it would never come back.
    event.preventDefault();
    game.attach();
  });
  canvas.addEventListener("webglcontextrestored", () => game.attach(gl));
  document.addEventListener("visibilitychange", () => document.hidden && game.rest());
  addEventListener("pagehide", () => game.rest());
  Object.assign(window.hotshot, offer(game));
  showTouchControls(game);
  await runFrames(game, [listen(game), playSound(game)]);

  page.started();
  addSounds(site, files, game).then(() => site.live && followSaves(site, files, game, memory));
}

/** Calls each of `chores` before a frame. The promise is kept when the first frame is drawn. */
function runFrames(game, chores) {
  return new Promise((drawn, failed) => {
    const frame = (now) => {
      try {
        // A browser stops the frames of a hidden tab, but not always at once.
        if (!document.hidden) {
          const { width, height } = canvas.getBoundingClientRect();
          const size = [width, height].map((it) => Math.max(1, Math.round(it * devicePixelRatio)));
          if (size[0] !== canvas.width || size[1] !== canvas.height) {
            [canvas.width, canvas.height] = size;
          }
          chores.forEach((chore) => chore());
          game.frame(now, ...size);
          drawn();
        }
        requestAnimationFrame(frame);
      } catch (error) {
        page.fail(error);
        failed(error);
      }
    };
    requestAnimationFrame(frame);
  });
}

/** Nothing can be heard before the first gesture, so sounds come after the first frame. */
async function addSounds(site, files, game) {
  for (const part of site.later) {
    await download(part).then(
      (bytes) => game.add_sounds(unpack(part, bytes, files)),
      (error) => page.say(`Some sounds will not play: ${error}`),
    );
  }
}
