// The stick and the buttons that game.toml asks for. They show once the screen has been touched.

const area = document.getElementById("touch");

const show = () => document.body.classList.add("touching");
if (matchMedia("(pointer: coarse)").matches) show();
addEventListener("pointerdown", (event) => event.pointerType === "touch" && show(), true);

export function showTouchControls(game) {
  const { stick, buttons } = JSON.parse(game.touch_controls());
  area.replaceChildren();
  if (stick) addStick(game, stick);
  const row = add(area, "buttons");
  for (const [label, action] of buttons) {
    const button = add(row, "button");
    button.textContent = label;
    follow(button, (place) => {
      button.classList.toggle("held", Boolean(place));
      game.touch(action, place ? 1 : 0);
    });
  }
}

function addStick(game, actions) {
  const stick = add(area, "stick");
  const knob = add(stick, "knob");
  follow(stick, (place) => {
    const length = Math.max(1, Math.hypot(...(place ?? [])));
    const [x, y] = (place ?? [0, 0]).map((it) => it / length);
    knob.style.translate = `${x * 80}% ${y * 80}%`;
    for (const [side, travel] of Object.entries({ left: -x, right: x, up: -y, down: y })) {
      // Nothing near the middle, and all of it before the rim, so that a diagonal holds both.
      if (actions[side]) game.touch(actions[side], Math.min(1, Math.max(0, (travel - 0.2) / 0.5)));
    }
  });
}

function add(parent, className) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

/** Calls `moved` with a finger's place in `element`, from -1 to 1, and with null when it lifts. */
function follow(element, moved) {
  const move = (event) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    moved([((event.clientX - left) / width) * 2 - 1, ((event.clientY - top) / height) * 2 - 1]);
  };
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    move(event);
  });
  element.addEventListener("pointermove", (it) => element.hasPointerCapture(it.pointerId) && move(it));
  element.addEventListener("lostpointercapture", () => moved(null));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
}
