// The ground: colours for heights and surfaces, signs for those who cannot tell the colours, and the rulers.
/* global battle, fitCanvas, roundStep, COLOURS, FONT, RULER, WHOLE_FIELD */
/* exported GroundPainter, drawRulers, drawTile */

/** @type {Record<string, [colour: number[], sign: string]>} */
const SURFACES = {
  outside: [[104, 108, 113], "×"],
  bridge: [[205, 175, 125], "="],
  ramp: [[222, 196, 150], "/"],
  forest: [[163, 196, 150], "↑"],
  gentle_hill: [[226, 212, 170], "∩"],
  steep_hill: [[196, 168, 122], "^"],
  village: [[222, 204, 196], "⌂"],
  town: [[200, 178, 170], "#"],
  water: [[168, 208, 232], "~"],
  swamp: [[178, 198, 182], "„"],
  ford: [[206, 228, 236], "·"],
  rubble: [[200, 197, 190], ":"],
  wall: [[112, 110, 106], ""],
  gate: [[150, 112, 72], "|"],
};
const LEVEL = [243, 242, 232];
const LOW = [128, 146, 140];
const HIGH = [150, 112, 62];
/** Smaller tiles get no signs and no contours. */
const DETAILED_PIXELS = 5;

/**
 * @param {Tile} tile
 * @returns {number[]} red, green and blue
 */
function tileColour({ height, surface }) {
  const [end, depth] = [height < 0 ? LOW : HIGH, Math.abs(height) / (Math.abs(height) + 3)];
  return SURFACES[surface]?.[0] ?? LEVEL.map((level, channel) => Math.round(level + (end[channel] - level) * depth));
}

/**
 * A tile on its own, as a legend shows it.
 * @param {Pen} pen
 * @param {Tile} tile
 * @param {number} size
 */
function drawTile(pen, tile, size) {
  pen.fillStyle = `rgb(${tileColour(tile).join(" ")})`;
  pen.fillRect(0, 0, size, size);
  drawSign(pen, SURFACES[tile.surface]?.[1] ?? "", [size / 2, size / 2], size);
}

/**
 * @param {Pen} pen
 * @param {string} sign
 * @param {Point} centre
 * @param {number} size
 */
function drawSign(pen, sign, [x, y], size) {
  pen.font = `${Math.min(Math.max(size * 0.6, 10), 15)}px ${FONT}`;
  [pen.textAlign, pen.textBaseline, pen.fillStyle] = ["center", "middle", "rgb(0 0 0 / 45%)"];
  pen.fillText(sign, x, y);
}

/** Paints the ground again only when it or the view has changed. */
class GroundPainter {
  /** @type {Tile[]} */
  #tiles = battle.ground.runs.flatMap(([count, height, surface]) => Array(count).fill({ height, surface }));
  /** One pixel to a tile, before any change. */
  #map = document.createElement("canvas");
  #painted = document.createElement("canvas");
  #paintedView = "";
  /** @type {Scene["reshaped"]} */
  #reshaped = new Map();

  constructor() {
    const { width, length, runs } = battle.ground;
    const image = new ImageData(width, length);
    let index = 0;
    for (const [count, height, surface] of runs) {
      const pixel = [...tileColour({ height, surface }), 255];
      for (const end = index + count; index < end; index++) {
        image.data.set(pixel, 4 * ((length - 1 - Math.floor(index / width)) * width + (index % width)));
      }
    }
    [this.#map.width, this.#map.height] = [width, length];
    this.#map.getContext("2d")?.putImageData(image, 0, 0);
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {Scene} scene
   */
  draw(pen, camera, scene) {
    const view = JSON.stringify([camera, devicePixelRatio]);
    if (view !== this.#paintedView || scene.reshaped !== this.#reshaped) {
      [this.#paintedView, this.#reshaped] = [view, scene.reshaped];
      this.#paint(fitCanvas(this.#painted, camera.width, camera.height), camera);
    }
    pen.drawImage(this.#painted, 0, 0, camera.width, camera.height);
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #paint(pen, camera) {
    const { width, length, tileSize } = battle.ground;
    const size = tileSize * camera.scale;
    const [left, top] = camera.toScreen([WHOLE_FIELD.west, WHOLE_FIELD.north]);
    pen.imageSmoothingEnabled = size < 1;
    pen.drawImage(this.#map, left, top, width * size, length * size);
    for (const [index, tile] of this.#reshaped) {
      pen.fillStyle = `rgb(${tileColour(tile).join(" ")})`;
      pen.fillRect(left + (index % width) * size, top + (length - 1 - Math.floor(index / width)) * size, size, size);
    }
    [pen.strokeStyle, pen.lineWidth] = ["#b9c0c8", 1];
    pen.strokeRect(left, top, width * size, length * size);
    if (size < DETAILED_PIXELS) return;
    const seen = camera.visible();
    const [west, east, south, north] = [seen.west, seen.east, seen.south, seen.north].map((at) =>
      Math.floor((at - WHOLE_FIELD.west) / tileSize),
    );
    for (let y = south; y <= Math.min(north, length - 1); y++) {
      for (let x = west; x <= Math.min(east, width - 1); x++) {
        this.#detail(pen, [x, y], [left + x * size, top + (length - 1 - y) * size], size);
      }
    }
  }

  /**
   * A tile's sign or height, and its contours, which are thicker for a greater drop.
   * @param {Pen} pen
   * @param {Point} place in tiles
   * @param {Point} corner its top left pixel
   * @param {number} size
   */
  #detail(pen, [x, y], [left, top], size) {
    const [tile, west, north] = [this.#tileAt(x, y), this.#tileAt(x - 1, y), this.#tileAt(x, y + 1)];
    const every = Math.ceil(24 / size);
    const isSigned = x % every === 0 && y % every === 0;
    const isMeasured = tile.height !== 0 && size >= 11 && x % (3 * every) === 0 && tile.height !== north.height;
    const sign = SURFACES[tile.surface] ? isSigned && SURFACES[tile.surface][1] : isMeasured && String(tile.height);
    if (sign) drawSign(pen, sign, [left + size / 2, top + size / 2], size);
    const [westEdge, northEdge] = [west, north].map((other) =>
      Math.min(Math.abs(tile.height - other.height) * 0.7, 3.5),
    );
    pen.fillStyle = "rgb(60 50 35 / 60%)";
    pen.fillRect(left - westEdge / 2, top, westEdge, size);
    pen.fillRect(left, top - northEdge / 2, size, northEdge);
  }

  /**
   * Beyond the edge of the field, the nearest tile.
   * @param {number} x
   * @param {number} y
   * @returns {Tile}
   */
  #tileAt(x, y) {
    const index = Math.min(Math.max(y, 0), battle.ground.length - 1) * battle.ground.width + Math.max(x, 0);
    return this.#reshaped.get(index) ?? this.#tiles[index];
  }
}

/**
 * Both axes, in the scenario's own measure.
 * @param {Pen} pen
 * @param {Camera} camera
 */
function drawRulers(pen, camera) {
  const { measure } = battle.ground;
  const seen = camera.visible();
  const [[left, top], [right, bottom]] = [
    camera.toScreen([seen.west, seen.north]),
    camera.toScreen([seen.east, seen.south]),
  ];
  const step = roundStep(45 / (camera.scale * measure)) * measure;
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, RULER, camera.height);
  pen.fillRect(0, camera.height - RULER, camera.width, RULER);
  [pen.font, pen.fillStyle, pen.textAlign, pen.textBaseline] = [`11px ${FONT}`, COLOURS.faint, "right", "middle"];
  for (let y = Math.ceil(seen.south / step) * step; y <= seen.north; y += step) {
    pen.fillText(String(y / measure), left - 4, camera.toScreen([0, y])[1]);
  }
  pen.textAlign = "center";
  for (let x = Math.ceil(seen.west / step) * step; x <= seen.east; x += step) {
    pen.fillText(String(x / measure), camera.toScreen([x, 0])[0], bottom + 10);
  }
  pen.fillText("x, west to east", (left + right) / 2, bottom + 26);
  pen.save();
  pen.translate(left - 30, (top + bottom) / 2);
  pen.rotate(-Math.PI / 2);
  pen.fillText("y, south to north", 0, 0);
  pen.restore();
}
