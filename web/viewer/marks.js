// How attacks, the fallen and labels look.
/* global between, clamp, css, isBlow, fillAndEdge, COLOURS, SIDE_COLOURS, FONT */
/* exported strokeLine, tracePolygon, traceStar, drawFallen, drawAttack, drawSpark, drawRing, drawLabel, labelBox, QUARTERS */

/** The places of an attack that say where it came from, and not what it hit. */
const QUARTERS = ["side", "rear"];
const FLANK_COLOUR = [190, 0, 90];
const BLOW_COLOUR = [29, 35, 41];
const SPARK = "#fff35c";
const LABEL_FONT = `600 11px ${FONT}`;
const LABEL_HEIGHT = 16;

/** @type {Record<string, Point[][]>} The strokes that mark each fate, in a box from -1 to 1. */
// prettier-ignore
const FATE_STROKES = {
  killed: [[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]],
  heavily_wounded: [[[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]], [[0, -1], [0, 1]], [[-1, 0], [1, 0]]],
  stunned: [[[-1, -1], [1, -1], [-1, 1], [1, 1]]],
  surrendered: [[[-0.7, 1.2], [-0.7, -1.2], [1.2, -0.5], [-0.7, 0.2]]],
};

/**
 * Marks where some of one side's units met one fate.
 * @param {Pen} pen
 * @param {number} side
 * @param {string} fate
 * @param {Point[]} places
 * @param {number} radius
 */
function drawFallen(pen, side, fate, places, radius) {
  const arm = clamp(radius * 0.55, 2, 7);
  pen.beginPath();
  for (const [x, y] of places) {
    for (const [start, ...rest] of FATE_STROKES[fate] ?? FATE_STROKES.killed) {
      pen.moveTo(x + start[0] * arm, y + start[1] * arm);
      for (const [right, down] of rest) pen.lineTo(x + right * arm, y + down * arm);
    }
  }
  pen.strokeStyle = css(SIDE_COLOURS[side], 0.65);
  pen.lineWidth = Math.max(1, arm / 3.5);
  pen.stroke();
}

/**
 * A shot is a thin line, a splash a ring, and a blow a short thick stroke. A hit ends in a spark.
 * @param {Pen} pen
 * @param {{ attack: string, hit: boolean, place?: string | null }} deed
 * @param {Point} from for a charge, where its move began
 * @param {Point} to
 * @param {number} radius
 */
function drawAttack(pen, { attack, hit, place }, from, to, radius) {
  if (isBlow(attack)) {
    const colour = css(QUARTERS.includes(place ?? "") ? FLANK_COLOUR : BLOW_COLOUR, hit ? 0.9 : 0.6);
    const end = drawBlow(pen, attack, from, to, radius, colour);
    if (hit) drawSpark(pen, end, radius);
    return;
  }
  const colour = css(BLOW_COLOUR, hit ? 0.75 : 0.16);
  pen.setLineDash(attack === "round_shot" ? [7, 3] : []);
  if (attack === "splash") drawRing(pen, to, radius * 1.2, css(BLOW_COLOUR, 0.7), 1);
  else strokeLine(pen, from, to, colour, attack === "canister" ? 2.5 : 1);
  pen.setLineDash([]);
  if (hit) drawSpark(pen, to, radius);
}

/**
 * A charge is an arrow, and a first strike ends in a bar.
 * @param {Pen} pen
 * @param {string} attack
 * @param {Point} from
 * @param {Point} to
 * @param {number} radius
 * @param {string} colour
 * @returns {Point} where it lands
 */
function drawBlow(pen, attack, from, to, radius, colour) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  const shortOf = Math.min(radius * 0.7, length * 0.3) / length;
  const end = between(to, from, shortOf);
  const width = clamp(radius / 3, 1.2, 4);
  const size = clamp(radius * 0.8, 4, 9);
  const [aheadX, aheadY] = [0, 1].map((axis) => ((to[axis] - from[axis]) / length) * size);
  /** @type {(back: number, aside: number) => Point} */
  const near = (back, aside) => [end[0] - aheadX * back - aheadY * aside, end[1] - aheadY * back + aheadX * aside];
  strokeLine(pen, between(from, to, shortOf), end, colour, width);
  for (const aside of [-1, 1]) {
    if (attack === "charge") strokeLine(pen, near(1.2, aside), end, colour, width);
    if (attack === "first_strike") strokeLine(pen, near(0.5, aside), near(0.5, 0), colour, width);
  }
  return end;
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} radius a token's
 */
function drawSpark(pen, centre, radius) {
  traceStar(pen, centre, clamp(radius * 0.55, 2.5, 8), 4);
  fillAndEdge(pen, SPARK);
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} radius
 * @param {string} colour
 * @param {number} width
 */
function drawRing(pen, centre, radius, colour, width) {
  pen.beginPath();
  pen.arc(...centre, radius, 0, 2 * Math.PI);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {Point} centre
 * @returns {DOMRect} the room that a label takes
 */
function labelBox(pen, text, [x, y]) {
  pen.font = LABEL_FONT;
  const width = pen.measureText(text).width + LABEL_HEIGHT / 2;
  return new DOMRect(x - width / 2, y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT);
}

/**
 * @param {Pen} pen
 * @param {number} side
 * @param {string} text
 * @param {DOMRect} box
 */
function drawLabel(pen, side, text, { x, y, width, height }) {
  pen.beginPath();
  pen.roundRect(x, y, width, height, 4);
  pen.fillStyle = "rgb(255 255 255 / 88%)";
  pen.strokeStyle = css(SIDE_COLOURS[side]);
  pen.lineWidth = 1;
  pen.fill();
  pen.stroke();
  pen.font = LABEL_FONT;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = COLOURS.ink;
  pen.fillText(text, x + width / 2, y + height / 2 + 0.5);
}

/**
 * @param {Pen} pen
 * @param {...Point} corners
 */
function tracePolygon(pen, ...corners) {
  pen.beginPath();
  for (const corner of corners) pen.lineTo(...corner);
  pen.closePath();
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} radius
 * @param {number} points
 */
function traceStar(pen, [x, y], radius, points) {
  pen.beginPath();
  for (let corner = 0; corner < 2 * points; corner++) {
    const reach = corner % 2 ? radius * 0.45 : radius;
    const angle = (corner * Math.PI) / points;
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
}

/**
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 * @param {string} colour
 * @param {number} width
 */
function strokeLine(pen, from, to, colour, width) {
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.stroke();
}
