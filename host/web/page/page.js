// All that the page shows besides the game, and what it offers to scripts.

export const canvas = document.querySelector("canvas");
const [cover, trouble, notices, menu] = ["cover", "trouble", "notices", "menu"].map((id) =>
  document.getElementById(id),
);
const troubles = new Map();
let [hasFailed, wantsFullscreen] = [false, false];

/** What the host calls. It must not call the host back, which is in the middle of something. */
export const page = {
  /** Returns a function that takes each further count of bytes. */
  loading(bytes) {
    const bar = Object.assign(cover.querySelector("progress"), { max: bytes, value: 0 });
    return (more) => (bar.value += more);
  },

  started() {
    [cover.hidden, menu.hidden] = [!hasFailed, false];
    canvas.focus({ preventScroll: true });
  },

  say(text) {
    console.info(text);
    const line = notices.appendChild(Object.assign(document.createElement("p"), { textContent: text }));
    setTimeout(() => line.remove(), 10000);
    if (notices.children.length > 8) notices.firstChild.remove();
  },

  trouble(subject, text) {
    if (text && text !== troubles.get(subject)) console.error(text);
    text ? troubles.set(subject, text) : troubles.delete(subject);
    trouble.hidden = troubles.size === 0;
    trouble.querySelector("pre").textContent = [...troubles.values()].join("\n\n");
    trouble.querySelector("button").hidden = !troubles.has("fault") || menu.hidden;
  },

  takeTrouble() {
    trouble.hidden = true;
    return [...troubles.values()].join("\n");
  },

  fail(error) {
    if (!hasFailed) end(`The game has stopped: ${error.message ?? error}`);
    hasFailed = true;
  },

  /** A page cannot close itself. */
  quit() {
    page.fullscreen(false);
    end("Thanks for playing.");
  },

  /** Only a change of mind counts, so that no other option undoes what the browser has done. */
  fullscreen(isWanted) {
    if (isWanted === wantsFullscreen) return;
    wantsFullscreen = isWanted;
    if (isWanted === Boolean(document.fullscreenElement)) return;
    const change = async () =>
      isWanted ? document.documentElement.requestFullscreen() : document.exitFullscreen();
    change().catch(() => {
      page.say("This browser does not allow full screen here.");
      document.dispatchEvent(new Event("fullscreenchange"));
    });
  },
};

function end(text) {
  cover.querySelector("p").textContent = text;
  const again = Object.assign(cover.querySelector("button"), { onclick: () => location.reload() });
  [cover.hidden, cover.querySelector("progress").hidden, again.hidden] = [false, true, false];
}

/** Connects the page's menu, and returns what `window.hotshot` gets. */
export function offer(game) {
  const api = {
    stats: () => JSON.parse(game.stats()),
    save: () => game.save(),
    load: (bytes) => game.load(bytes),
    report: () => game.bug_report(),
    async replay(bytes) {
      try {
        game.start_watching(bytes);
        for (;;) {
          // In slices, so that the page still answers.
          for (const until = performance.now() + 100; performance.now() < until; ) {
            const outcome = game.watch(20);
            if (outcome) return JSON.parse(outcome);
          }
          await new Promise((next) => setTimeout(next));
        }
      } catch (error) {
        throw new Error(error);
      }
    },
  };

  const picker = menu.querySelector("input");
  const deeds = {
    fullscreen: () => game.set_fullscreen(!document.fullscreenElement),
    report: () => give(api.report(), "bug.replay"),
    save: () => give(api.save(), "game.save"),
    load: () => picker.click(),
  };
  for (const [name, deed] of Object.entries(deeds)) {
    for (const button of document.querySelectorAll(`button.${name}`)) {
      button.onclick = () => {
        deed();
        menu.open = false;
        canvas.focus();
      };
    }
  }
  menu.ontoggle = () => menu.open || canvas.focus();
  picker.onchange = () =>
    picker.files[0]
      .arrayBuffer()
      .then((buffer) => api.load(new Uint8Array(buffer)))
      .catch((error) => page.say(`That file cannot be opened: ${error}`))
      .finally(() => (picker.value = ""));
  document.addEventListener("fullscreenchange", () => game.set_fullscreen(Boolean(document.fullscreenElement)));

  // The menu's button shows while the mouse moves.
  let fading;
  addEventListener("pointermove", () => {
    document.body.classList.add("pointing");
    clearTimeout(fading);
    fading = setTimeout(() => document.body.classList.remove("pointing"), 1500);
  });
  return api;
}

function give(bytes, name) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
