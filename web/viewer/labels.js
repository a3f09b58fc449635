// Each group's order, beside its own units and clear of everything else on the field.
/* global battle, clamp, element, isStanding, groupsOf, spaced, labelBox, drawLabel, cardsBox */
/* exported drawOrders */

/** The gap between a piece and its label, in pixels. */
const LABEL_GAP = 4;

/**
 * A label is left out if it would cover anything, or stand nearer to other troops than to its own.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Camera} camera
 * @param {(Point | null)[]} places
 * @param {number} radius a token's
 */
function drawOrders(pen, scene, camera, places, radius) {
  /** @type {Map<Unit, DOMRect>} */
  const pieces = new Map();
  const taken = [buttonsBox(pen.canvas)];
  for (const unit of scene.units.filter(isStanding)) {
    const place = places[unit.id];
    if (!place) continue;
    pieces.set(unit, pieceBox(unit, place, radius, camera.scale));
    if (unit.cards.length > 0) taken.push(cardsBox(unit.cards.length, place));
  }
  // The rulers stand at the field's west and south edges.
  const [left, bottom] = (({ west, south }) => camera.toScreen([west, south]))(camera.visible());
  const inView = new DOMRect(left, 0, camera.width - left, bottom);
  for (const { side, name, order, units } of groupsOf(scene)) {
    const heeding = units.filter((unit) => !unit.conditions.includes("routing"));
    const own = heeding.flatMap((unit) => pieces.get(unit) ?? []).filter((box) => distance(box, inView) < 0);
    if (!order || own.length === 0) continue;
    const members = new Set(units);
    const all = units.flatMap((unit) => pieces.get(unit) ?? []);
    const others = [...pieces].flatMap(([unit, box]) => (members.has(unit) ? [] : box));
    const text = `${spaced(name)}: ${order}`;
    const boxes = spotsRound(own, labelBox(pen, text, [0, 0]), battle.sides[side].forward?.[1] ?? 1);
    for (const box of boxes) {
      box.x = clamp(box.x, inView.left, inView.right - box.width);
      box.y = clamp(box.y, inView.top, inView.bottom - box.height);
    }
    const [ownMiddles, otherMiddles] = [all, others].map((it) => it.map(middleOfBox));
    const box = boxes.find((spot) => {
      const toOwn = nearest(spot, all);
      const isNearestOwn =
        nearest(spot, others) > toOwn + LABEL_GAP && nearest(spot, otherMiddles) > nearest(spot, ownMiddles);
      return toOwn >= 0 && nearest(spot, taken) >= 0 && isNearestOwn;
    });
    if (!box) continue;
    taken.push(box);
    drawLabel(pen, side, text, box);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {DOMRect} where the view's buttons are, in the field's pixels
 */
function buttonsBox(canvas) {
  const [views, field] = [element("views", HTMLDivElement), canvas].map((it) => it.getBoundingClientRect());
  return new DOMRect(views.x - field.x, views.y - field.y, views.width, views.height);
}

/**
 * @param {DOMRect} box
 * @returns {DOMRect}
 */
function middleOfBox({ x, y, width, height }) {
  return new DOMRect(x + width / 2, y + height / 2);
}

/**
 * @param {Unit} unit
 * @param {Point} centre
 * @param {number} radius
 * @param {number} scale
 * @returns {DOMRect} the room that the unit takes, however it is turned
 */
function pieceBox({ shape, facing }, [x, y], radius, scale) {
  const [east, north] = facing ?? [0, 1];
  const [sine, cosine] = [east, north].map((part) => Math.abs(part) / (Math.hypot(east, north) || 1));
  const [across, deep] = shape ? [shape.frontage * scale, shape.depth * scale] : [0, 0];
  const width = Math.max(2 * radius, across * cosine + deep * sine);
  const height = Math.max(2 * radius, across * sine + deep * cosine);
  return new DOMRect(x - width / 2, y - height / 2, width, height);
}

/**
 * Where a label might go: behind the rearmost piece, behind the cards there, beside either end, and before the foremost.
 * @param {DOMRect[]} pieces
 * @param {DOMRect} label
 * @param {number} rearward 1 if the side's rear is down the screen, and otherwise -1
 * @returns {DOMRect[]}
 */
function spotsRound(pieces, { width, height }, rearward) {
  const fromWest = pieces.toSorted((one, other) => one.x - other.x);
  const [west, east] = [fromWest[0], fromWest[fromWest.length - 1]];
  const middle = (west.left + east.right) / 2;
  /** @type {(way: number, gap: number) => DOMRect} */
  const beyond = (way, gap) => {
    const rank = (/** @type {DOMRect} */ box) => way * box.y - Math.abs(box.x + box.width / 2 - middle) / 8;
    const end = pieces.reduce((best, box) => (rank(box) > rank(best) ? box : best));
    return new DOMRect(
      end.x + (end.width - width) / 2,
      way > 0 ? end.bottom + gap : end.top - gap - height,
      width,
      height,
    );
  };
  return [
    beyond(rearward, LABEL_GAP),
    beyond(rearward, LABEL_GAP + cardsBox(1, [0, 0]).height),
    new DOMRect(west.left - LABEL_GAP - width, west.y + (west.height - height) / 2, width, height),
    new DOMRect(east.right + LABEL_GAP, east.y + (east.height - height) / 2, width, height),
    beyond(-rearward, 2 * LABEL_GAP),
  ];
}

/**
 * @param {DOMRect} box
 * @param {DOMRect[]} others
 * @returns {number}
 */
function nearest(box, others) {
  return others.reduce((least, other) => Math.min(least, distance(box, other)), Infinity);
}

/**
 * @param {DOMRect} one
 * @param {DOMRect} other
 * @returns {number} below 0 if they overlap
 */
function distance(one, other) {
  const across = Math.max(one.left - other.right, other.left - one.right);
  const down = Math.max(one.top - other.bottom, other.top - one.bottom);
  return across < 0 && down < 0 ? -1 : Math.hypot(Math.max(across, 0), Math.max(down, 0));
}
