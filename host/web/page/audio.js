// Plays the mixer's samples, as buffers that follow each other exactly. Unlike a worklet, that needs
// no secure origin, which a phone on the developer's network does not have.

const RATE = 48000;
const FRAMES = 512;
/** How many seconds are kept ready: few while the page keeps up, and more after it has stalled. */
const LEAD = { least: 0.06, most: 0.5 };

/** Starts at the first gesture. Returns a function to call often. */
export function playSound(game) {
  let context;
  let [mixed, lead, last] = [0, LEAD.least, 0];

  const wake = () => {
    if (document.hidden) return context?.suspend();
    if (window.AudioContext) context ??= new AudioContext({ sampleRate: RATE });
    context?.resume();
  };
  for (const gesture of ["keydown", "mousedown", "pointerup", "touchend", "gamepadconnected"]) {
    addEventListener(gesture, wake, true);
  }
  document.addEventListener("visibilitychange", () => context && wake());

  const fill = () => {
    if (context?.state !== "running") return;
    const now = context.currentTime;
    lead = Math.min(LEAD.most, Math.max(LEAD.least, lead * 0.999, 2.5 * (now - last)));
    last = now;
    if (mixed < now * RATE) mixed = Math.ceil(now * RATE) + FRAMES;
    for (; mixed < (now + lead) * RATE; mixed += FRAMES) {
      const buffer = context.createBuffer(2, FRAMES, RATE);
      game.mix(buffer.getChannelData(0), buffer.getChannelData(1));
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(mixed / RATE);
    }
  };
  setInterval(fill, 15);
  return fill;
}
