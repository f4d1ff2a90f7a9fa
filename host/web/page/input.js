// The keyboard, text, the pointer and pads.

import { canvas } from "./page.js";

/** Returns a function to call before each frame. */
export function listen(game) {
  listenToKeys(game);
  listenToPointer(game);
  // The releases of whatever is held will go elsewhere.
  addEventListener("blur", () => game.focus(false));
  addEventListener("focus", () => game.focus(true));
  document.addEventListener("visibilitychange", () => game.focus(!document.hidden));
  const pads = new Map();
  const followTyping = listenToText(game);
  return () => {
    readPads(game, pads);
    followTyping();
  };
}

/** Text comes through a hidden field, which is what brings up input methods and a phone's keys. */
function listenToText(game) {
  const field = document.getElementById("typing");
  const take = ({ isComposing }) => {
    if (isComposing) return game.type_text("", field.value);
    game.type_text(field.value, "");
    field.value = "";
  };
  field.addEventListener("input", take);
  field.addEventListener("compositionend", take);
  // A phone shows its keys only in answer to a touch.
  canvas.addEventListener("pointerup", () => game.wants_text() && (field.blur(), field.focus()));
  return () => {
    const [from, to] = game.wants_text() ? [[canvas, document.body], field] : [[field], canvas];
    if (document.hasFocus() && from.includes(document.activeElement)) to.focus();
  };
}

function listenToKeys(game) {
  addEventListener("keydown", (event) => {
    if (event.isComposing || event.target.closest?.("button, summary")) return;
    game.focus(true);
    const isOwn = (name) => event.key === name;
    const isChord = ["Control", "Alt", "Meta"].some((it) => event.getModifierState(it) && !isOwn(it));
    if (event.key?.length === 1 && !event.shiftKey && !isChord) {
      game.legend(event.code, event.key.toLowerCase());
    }
    const types = game.wants_text() && !/^(Tab|Arrow)/.test(event.key);
    // A phone's keys have no place.
    if (game.key(event.code || event.key, true, isChord) && !types) event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    game.key(event.code || event.key, false, false);
    // macOS sends no release for a key that comes up while Command is held.
    if (event.key === "Meta") [false, true].forEach((it) => game.focus(it));
  });
}

function listenToPointer(game) {
  const point = (event, hasMoved) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
    game.point(x * canvas.width, y * canvas.height, hasMoved);
  };
  // Of several fingers on the canvas, the last to land is the pointer.
  let finger = null;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus();
    game.focus(true);
    canvas.setPointerCapture(event.pointerId);
    point(event, true);
    if (event.pointerType === "mouse") return;
    // Or the browser would send a click of the mouse too.
    event.preventDefault();
    finger = event.pointerId;
    game.button(0, true);
  });
  canvas.addEventListener("pointermove", (event) => {
    // A page that opens under a resting mouse is told that it has moved, by nothing.
    if (event.pointerType === "mouse") point(event, Boolean(event.movementX || event.movementY));
    else if (event.pointerId === finger) point(event, true);
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId === finger) game.button(0, false);
  });
  // Pointer events do not tell of a second button while the first is held.
  canvas.addEventListener("mousedown", (event) => game.button(event.button, true));
  addEventListener("mouseup", (event) => game.button(event.button, false));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const turn = (event) => {
    // With Control it zooms the page.
    if (event.ctrlKey) return;
    event.preventDefault();
    // A notch is about 100 pixels, 3 lines or a page.
    game.wheel(-event.deltaY / [100, 3, 1][event.deltaMode]);
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}

/** `known` has each pad's buttons and axes as they were. */
function readPads(game, known) {
  let pads = [];
  try {
    pads = navigator.getGamepads().filter((pad) => pad?.connected);
  } catch {
    // A frame or an origin may not be allowed any.
  }
  for (const index of known.keys()) {
    if (!pads.some((pad) => pad.index === index) && known.delete(index)) game.pad_plugged(index, false);
  }
  for (const { index, buttons, axes } of pads) {
    if (!known.has(index)) game.pad_plugged(index, true);
    const [before, now] = [known.get(index) ?? [[], []], [buttons.map((it) => it.value), [...axes]]];
    known.set(index, now);
    now[0].forEach((value, it) => value === before[0][it] || game.pad_button(index, it, value));
    now[1].forEach((value, it) => value === before[1][it] || game.pad_axis(index, it, value));
  }
}
