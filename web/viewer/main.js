// Joins the parts, and gives them the mouse and the keyboard.
/* global element, Timeline, Field, StrengthChart, Player, showCounts, showDetails, showLegend, showLog */

/** While it plays, the text is rewritten no more often than this, in milliseconds. */
const TEXT_INTERVAL = 200;
/** A press that moves farther, in pixels, is a drag and not a click. */
const CLICK_SLACK = 4;
const ZOOM_STEP = 1.4;

const fieldCanvas = element("field", HTMLCanvasElement);
const chartCanvas = element("strength", HTMLCanvasElement);
const playButton = element("play", HTMLButtonElement);
const scrub = element("scrub", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);

const timeline = new Timeline();
const field = new Field(fieldCanvas, timeline.action);
const chart = new StrengthChart(chartCanvas, timeline.counts);
const player = new Player(timeline.lastStep, show);

/** @type {number | null} */
let selected = null;
let written = { step: -1, at: 0 };

function show() {
  const scene = timeline.sceneAfter(player.step);
  field.draw(scene, player.phase, selected);
  const verb = player.isPlaying ? "Pause" : "Play";
  if (playButton.textContent !== verb) playButton.textContent = verb;
  if (player.isPlaying && written.step === scene.step) return;
  scrub.value = element("step", HTMLOutputElement).value = String(scene.step);
  if (player.isPlaying && performance.now() - written.at < TEXT_INTERVAL) return;
  written = { step: scene.step, at: performance.now() };
  chart.draw(scene.step);
  showCounts(timeline.counts[scene.step]);
  showDetails(scene, selected);
  showLog(scene);
}

/**
 * Does something, and then shows all that it changed.
 * @param {() => unknown} action
 */
function act(action) {
  written = { step: -1, at: -Infinity };
  action();
  show();
}

/** @param {number} notches */
function changeSpeed(notches) {
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + notches, 0), speed.length - 1);
  player.stepsPerSecond = Number(speed.value);
}

/** @param {boolean} isBackward */
function selectNext(isBackward) {
  const standing = timeline
    .sceneAfter(player.step)
    .units.filter((unit) => unit.at && !unit.fate)
    .map((unit) => unit.id);
  if (isBackward) standing.reverse();
  selected = standing[(standing.indexOf(selected ?? -1) + 1) % standing.length] ?? null;
}

/** @type {Record<string, (isShifted: boolean) => unknown>} */
const KEYS = {
  " ": () => player.toggle(),
  ArrowLeft: (isShifted) => player.seek(player.step - (isShifted ? 10 : 1)),
  ArrowRight: (isShifted) => player.seek(player.step + (isShifted ? 10 : 1)),
  Home: () => player.seek(0),
  End: () => player.seek(timeline.lastStep),
  ArrowUp: () => changeSpeed(1),
  ArrowDown: () => changeSpeed(-1),
  "+": () => field.camera.zoom(ZOOM_STEP),
  "=": () => field.camera.zoom(ZOOM_STEP),
  "-": () => field.camera.zoom(1 / ZOOM_STEP),
  0: () => field.refit(),
  n: selectNext,
  N: selectNext,
  Escape: () => (selected = null),
};
const BUTTONS = { play: " ", back: "ArrowLeft", forward: "ArrowRight", "zoom-in": "+", "zoom-out": "-", fit: "0" };

for (const [id, key] of Object.entries(BUTTONS)) {
  element(id, HTMLButtonElement).addEventListener("click", () => act(() => KEYS[key](false)));
}
document.addEventListener("keydown", (event) => {
  const isScrollingLog = event.target instanceof HTMLOListElement && ["ArrowUp", "ArrowDown"].includes(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === speed || isScrollingLog) return;
  if (!Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  act(() => KEYS[event.key](event.shiftKey));
});
// Space would also press whichever button has the focus.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
scrub.addEventListener("input", () => player.seek(scrub.valueAsNumber));
speed.addEventListener("change", () => changeSpeed(0));
chartCanvas.addEventListener("click", (event) => player.seek(chart.stepAt(event.offsetX)));

let dragged = 0;
fieldCanvas.addEventListener("pointerdown", (event) => {
  dragged = 0;
  fieldCanvas.setPointerCapture(event.pointerId);
});
fieldCanvas.addEventListener("pointermove", (event) => {
  if (!fieldCanvas.hasPointerCapture(event.pointerId)) return;
  dragged += Math.hypot(event.movementX, event.movementY);
  if (dragged > CLICK_SLACK) act(() => field.camera.pan(event.movementX, event.movementY));
});
fieldCanvas.addEventListener("click", (event) => {
  if (dragged <= CLICK_SLACK)
    act(() => (selected = field.unitAt(timeline.sceneAfter(player.step), [event.offsetX, event.offsetY])));
});
fieldCanvas.addEventListener(
  "wheel",
  (event) => {
    // A pinch arrives with Ctrl. A plain wheel is left to scroll the page.
    if (!event.ctrlKey) return;
    event.preventDefault();
    act(() => field.camera.zoom(Math.exp(-event.deltaY / 200), [event.offsetX, event.offsetY]));
  },
  { passive: false },
);
new ResizeObserver(() => act(() => field.resize())).observe(fieldCanvas);

showLegend();
show();
