// The ground: colours for heights and surfaces, signs for those who cannot tell the colours, and the rulers.
/* global battle, clamp, fitCanvas, roundStep, styleColour, mixed, css, COLOURS, FONT, RULER, WHOLE_FIELD */
/* exported GroundPainter, drawRulers, drawTile */

/** @type {Record<string, string>} The style sheet has each surface's colour, under the same name. */
const SIGNS = {
  outside: "×",
  bridge: "=",
  ramp: "/",
  forest: "↑",
  gentle_hill: "∩",
  steep_hill: "^",
  village: "⌂",
  town: "#",
  water: "~",
  swamp: "„",
  ford: "·",
  rubble: ":",
  wall: "",
  gate: "|",
  mud: "∴",
  stakes: "Λ",
  rough: "%",
};
/** At this height or depth, open ground is half way to its darkest. */
const HALF_SHADE_HEIGHT = 3;
/** The smallest tile, in pixels, that gets signs and contours. */
const DETAILED_PIXELS = 5;

/**
 * @param {Tile} tile
 * @returns {number[]} red, green and blue
 */
function tileColour({ height, surface }) {
  if (surface in SIGNS) return styleColour(surface.replaceAll("_", "-"));
  const depth = Math.abs(height) / (Math.abs(height) + HALF_SHADE_HEIGHT);
  return mixed(styleColour("open"), styleColour(height < 0 ? "low" : "high"), depth);
}

/**
 * A tile on its own, as a legend shows it.
 * @param {Pen} pen
 * @param {Tile} tile
 * @param {number} size
 */
function drawTile(pen, tile, size) {
  pen.fillStyle = css(tileColour(tile));
  pen.fillRect(0, 0, size, size);
  drawSign(pen, SIGNS[tile.surface] ?? "", [size / 2, size / 2], size);
}

/**
 * @param {Pen} pen
 * @param {string} sign
 * @param {Point} centre
 * @param {number} size
 */
function drawSign(pen, sign, [x, y], size) {
  pen.font = `${Math.min(Math.max(size * 0.6, 10), 15)}px ${FONT}`;
  [pen.textAlign, pen.textBaseline, pen.fillStyle] = ["center", "middle", "rgb(0 0 0 / 65%)"];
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
      pen.fillStyle = css(tileColour(tile));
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
    // A strip that is narrower than the spacing of the signs has them too.
    const isSigned =
      (x % every === 0 || this.#isAlone(tile, west, this.#tileAt(x + 1, y))) &&
      (y % every === 0 || this.#isAlone(tile, north, this.#tileAt(x, y - 1)));
    const isMeasured = tile.height !== 0 && size >= 11 && x % (3 * every) === 0 && tile.height !== north.height;
    const sign = tile.surface in SIGNS ? isSigned && SIGNS[tile.surface] : isMeasured && String(tile.height);
    if (sign) drawSign(pen, sign, [left + size / 2, top + size / 2], size);
    const [westEdge, northEdge] = [west, north].map((other) =>
      Math.min(Math.abs(tile.height - other.height) * 0.7, 3.5),
    );
    pen.fillStyle = "rgb(60 50 35 / 60%)";
    pen.fillRect(left - westEdge / 2, top, westEdge, size);
    pen.fillRect(left, top - northEdge / 2, size, northEdge);
  }

  /**
   * @param {Tile} tile
   * @param {...Tile} neighbours
   * @returns {boolean}
   */
  #isAlone(tile, ...neighbours) {
    return neighbours.every((other) => other.surface !== tile.surface);
  }

  /**
   * The tile at a place, or the nearest one if the place is beyond the edge of the field.
   * @param {number} x
   * @param {number} y
   * @returns {Tile}
   */
  #tileAt(x, y) {
    const { width, length } = battle.ground;
    const index = clamp(y, 0, length - 1) * width + clamp(x, 0, width - 1);
    return this.#reshaped.get(index) ?? this.#tiles[index];
  }
}

/**
 * Draws the rulers of both axes, in the scenario's own measure.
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
