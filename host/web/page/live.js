// Under `hotshot --web`: takes in each save, and keeps the world.

import { download, unpack } from "./files.js";
import { Gameplay } from "./gameplay.js";
import { page } from "./page.js";
import { showTouchControls } from "./touch.js";

/** The site as soon as it is other than this version, however long the server is away. */
export async function nextAfter(version) {
  for (;;) {
    try {
      const site = await (await fetch(`game.json?after=${version}`, { cache: "no-store" })).json();
      page.trouble("server", "");
      if (site.version !== version) return site;
    } catch {
      page.trouble("server", "`hotshot --web` is not answering. The game plays on without it.");
      await new Promise((again) => setTimeout(again, 1000));
    }
  }
}

export async function firstBuild(site) {
  for (; !site.gameplay; site = await nextAfter(site.version)) page.trouble("build", site.error);
  page.trouble("build", site.error);
  return site;
}

export async function followSaves(running, files, game, memory) {
  for (let site = running; ; ) {
    site = await nextAfter(site.version);
    // Another host cannot take this one's world, nor another game.
    if (site.host !== running.host || site.name !== running.name) return location.reload();
    const [before, now] = [running, site].map((it) => [...it.first, ...it.later]);
    const had = new Set(before.map((part) => part.url));
    const fresh = now.filter((part) => !had.has(part.url));
    const isNewCode = site.gameplay && site.gameplay.url !== running.gameplay.url;
    let module, packs;
    try {
      module = isNewCode && (await WebAssembly.compile(await download(site.gameplay)));
      packs = await Promise.all(fresh.map((part) => download(part)));
    } catch (error) {
      // Most likely a later save has replaced it, and is next.
      page.trouble("build", `The last save has not arrived: ${error}`);
      continue;
    }
    const names = (parts) => parts.flatMap((part) => part.files.map(([name]) => name));
    const kept = new Set(names(now));
    const gone = names(before).filter((name) => !kept.has(name));
    gone.forEach((name) => files.remove(name));
    const saved = fresh.flatMap((part, index) => unpack(part, packs[index], files));

    page.trouble("build", site.error);
    game.reload([...saved, ...gone]);
    if (module) game.swap(new Gameplay(module, memory));
    if (saved.includes("assets/game.toml")) showTouchControls(game);
    running = { ...site, gameplay: site.gameplay ?? running.gameplay };
  }
}
