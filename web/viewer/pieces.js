// How units and attacks look. A side has its own colour and shape, and a unit type its own letter and shade.
/* global battle, fitCanvas, COLOURS, FONT */
/* exported strokeLine, drawToken, drawBody, drawFallen, drawAttack, drawCards */

const SHADES = {
  warm: ["#d55e00", "#f7b267", "#7a2e00", "#ee8a3c", "#fbd9b0", "#a84400"],
  cool: ["#0072b2", "#8fcdf2", "#0a3560", "#46a0d8", "#cfe8f8", "#0b5488"],
};
const IS_DARK_SHADE = [true, false, true, false, false, true];
/** @type {Record<string, string>} Conditions that are not here have a look of their own, or a dot. */
const BADGES = { routing: "!", wavering: "?", weakened: "z", building: "+", dismounted: "↓" };

/** For each side and unit type. */
const SHADE_INDEX = battle.sides.map((_, side) => {
  let fielded = 0;
  return battle.unitTypes.map((type) => (type.isFielded[side] ? fielded++ % IS_DARK_SHADE.length : 0));
});

/** @type {Map<string, HTMLCanvasElement>} Tokens are painted once and stamped, which keeps thousands smooth. */
const stamps = new Map();

/** @typedef {Pick<Unit, "side" | "type" | "conditions">} Look */

/**
 * @param {Look} unit
 * @returns {string}
 */
function shadeOf({ side, type }) {
  return SHADES[battle.sides[side].tone][SHADE_INDEX[side][type]];
}

/**
 * A unit that has no formation.
 * @param {Pen} pen
 * @param {Look} unit
 * @param {Point} centre
 * @param {number} radius
 */
function drawToken(pen, unit, [x, y], radius) {
  const half = Math.ceil(radius * 1.5) + 1;
  const key = `${unit.side} ${unit.type} ${radius.toFixed(1)} ${unit.conditions.join()}`;
  let stamp = stamps.get(key);
  if (!stamp) {
    if (stamps.size > 2000) stamps.clear();
    stamps.set(key, (stamp = document.createElement("canvas")));
    const own = fitCanvas(stamp, 2 * half, 2 * half);
    own.translate(half, half);
    paintToken(own, unit, radius);
  }
  pen.drawImage(stamp, Math.round(x) - half, Math.round(y) - half, 2 * half, 2 * half);
}

/**
 * @param {Pen} pen
 * @param {Look} unit
 * @param {number} radius
 */
function paintToken(pen, unit, radius) {
  if (unit.side === 0) pen.arc(0, 0, radius, 0, 2 * Math.PI);
  else pen.rect(-radius * 0.9, -radius * 0.9, radius * 1.8, radius * 1.8);
  fillPiece(pen, unit, Math.min(1, radius / 6));
  if (radius >= 5) drawLetter(pen, unit, radius * 1.3);
  if (unit.conditions.includes("stuck")) {
    pen.fillStyle = "#33261a";
    pen.fillRect(-radius * 1.15, radius * 0.45, radius * 2.3, radius * 0.65);
  }
  if (unit.conditions.includes("wounded")) {
    for (const [colour, width] of /** @type {const} */ ([
      ["#fff", 0.5],
      ["#000", 0.24],
    ])) {
      strokeLine(pen, [-radius, -radius * 0.1], [-radius * 0.1, -radius], colour, Math.max(radius * width, 4 * width));
    }
  }
  drawBadges(pen, unit, [radius * 0.8, -radius * 0.8], radius * 0.6);
}

/**
 * Fills the current path. One that is routing or hidden is pale, with a broken edge.
 * @param {Pen} pen
 * @param {Look} unit
 * @param {number} edge
 */
function fillPiece(pen, unit, edge) {
  const isFaint = unit.conditions.includes("routing") || unit.conditions.includes("hidden");
  pen.save();
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [shadeOf(unit), COLOURS.ink, edge];
  pen.setLineDash(isFaint ? [3, 2] : []);
  pen.stroke();
  pen.globalAlpha *= isFaint ? 0.45 : 1;
  pen.fill();
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Look} unit
 * @param {number} size
 */
function drawLetter(pen, { side, type }, size) {
  [pen.font, pen.textAlign, pen.textBaseline] = [`600 ${size}px ${FONT}`, "center", "middle"];
  pen.fillStyle = IS_DARK_SHADE[SHADE_INDEX[side][type]] ? "#fff" : "#000";
  pen.fillText(battle.unitTypes[type].letter, 0, size * 0.06);
}

/**
 * @param {Pen} pen
 * @param {Look} unit
 * @param {Point} first
 * @param {number} radius
 */
function drawBadges(pen, { conditions }, [x, y], radius) {
  const badged = conditions.filter((condition) => !["stuck", "wounded", "hidden"].includes(condition));
  badged.forEach((condition, index) => {
    const left = x - index * 2 * radius;
    pen.beginPath();
    pen.arc(left, y, radius, 0, 2 * Math.PI);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = ["#f0e442", COLOURS.ink, 0.7];
    pen.fill();
    pen.stroke();
    [pen.font, pen.textAlign, pen.textBaseline, pen.fillStyle] = [
      `700 ${radius * 1.6}px ${FONT}`,
      "center",
      "middle",
      "#000",
    ];
    pen.fillText(BADGES[condition] ?? "•", left, y + radius * 0.1);
  });
}

/**
 * A unit in formation, at its true frontage and depth, with a point to its front.
 * @param {Pen} pen
 * @param {Look & Pick<Unit, "facing">} unit
 * @param {NonNullable<Unit["shape"]>} shape
 * @param {Point} centre
 * @param {number} scale
 */
function drawBody(pen, unit, { formation, frontage, depth }, [x, y], scale) {
  const [across, deep] = [Math.max(frontage * scale, 7), Math.max(depth * scale, 6)];
  pen.save();
  pen.translate(x, y);
  pen.save();
  if (unit.facing) pen.rotate(Math.atan2(unit.facing[0], unit.facing[1]));
  pen.beginPath();
  if (formation === "dispersed") {
    const men = Math.max(1, Math.round(across / 7));
    for (let man = 0; man < men; man++)
      pen.roundRect(((man + 0.5) / men - 0.5) * across - 2.5, man % 2 ? -1 : -4, 5, 5, 3);
  } else {
    pen.roundRect(-across / 2, -deep / 2, across, deep, unit.side === 0 ? 3 : 0);
  }
  fillPiece(pen, unit, 1.5);
  pen.beginPath();
  if (formation === "square") {
    pen.rect(-across / 2 - 2.5, -deep / 2 - 2.5, across + 5, deep + 5);
    [pen.strokeStyle, pen.lineWidth] = [COLOURS.ink, 1.5];
    pen.stroke();
  } else if (unit.facing) {
    [
      [-4, 1],
      [4, 1],
      [0, 6],
    ].forEach(([right, ahead]) => pen.lineTo(right, -deep / 2 - ahead));
    pen.fillStyle = COLOURS.ink;
    pen.fill();
  }
  pen.restore();
  pen.beginPath();
  if (unit.side === 0) pen.arc(0, 0, 6, 0, 2 * Math.PI);
  else pen.rect(-5.5, -5.5, 11, 11);
  fillPiece(pen, unit, 1);
  drawLetter(pen, unit, 9);
  drawBadges(pen, unit, [-11, -9], 5);
  pen.restore();
}

/**
 * The numbers of the cards laid for a unit, beside it.
 * @param {Pen} pen
 * @param {string[]} numbers
 * @param {Point} centre
 */
function drawCards(pen, numbers, [x, y]) {
  [pen.font, pen.textAlign, pen.textBaseline] = [`9px ${FONT}`, "center", "middle"];
  numbers.forEach((number, index) => {
    const left = x + 7 + 13 * index;
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = ["#fff", COLOURS.faint, 0.7];
    pen.fillRect(left, y + 5, 12, 13);
    pen.strokeRect(left, y + 5, 12, 13);
    pen.fillStyle = COLOURS.ink;
    pen.fillText(number, left + 6, y + 12);
  });
}

/**
 * A cross where each of one side's units fell.
 * @param {Pen} pen
 * @param {number} side
 * @param {Point[]} places
 * @param {number} radius
 */
function drawFallen(pen, side, places, radius) {
  const arm = Math.min(radius * 0.55, 7);
  pen.beginPath();
  for (const [x, y] of places) {
    for (const rise of [arm, -arm]) {
      pen.moveTo(x - arm, y - rise);
      pen.lineTo(x + arm, y + rise);
    }
  }
  [pen.strokeStyle, pen.lineWidth] = [`${COLOURS[battle.sides[side].tone]}77`, Math.max(1, arm / 3)];
  pen.stroke();
}

/**
 * A shot is a thin line, and a blow a short thick one. A hit ends in a spark.
 * @param {Pen} pen
 * @param {{ attack: string, hit: boolean }} deed
 * @param {Point} from
 * @param {Point} to
 * @param {number} radius
 */
function drawAttack(pen, { attack, hit }, from, to, radius) {
  const isBlow = attack === "blow" || attack === "charge";
  /** @type {(share: number) => Point} */
  const along = (share) => [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  const end = isBlow ? along(0.68) : to;
  const width = isBlow ? Math.min(Math.max(radius / 3, 1.2), 4) : attack === "canister" ? 2.5 : 1;
  strokeLine(pen, isBlow ? along(0.3) : from, end, `rgb(29 35 41 / ${hit ? 80 : isBlow ? 50 : 16}%)`, width);
  if (!hit) return;
  const spark = Math.min(Math.max(radius * 0.55, 2.5), 8);
  pen.beginPath();
  for (let point = 0; point < 8; point++) {
    const [reach, angle] = [point % 2 ? spark * 0.45 : spark, (point * Math.PI) / 4];
    pen.lineTo(end[0] + reach * Math.cos(angle), end[1] + reach * Math.sin(angle));
  }
  pen.closePath();
  [pen.fillStyle, pen.lineWidth] = ["#fff35c", 0.7];
  pen.fill();
  pen.stroke();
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
