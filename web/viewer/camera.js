// What part of the field is in view, and where a position falls on the screen.
/* global battle, between, clamp */
/* exported Camera, RULER, WHOLE_FIELD, TOKEN_RADIUS */

/** The room that the rulers take at the left and the bottom, in pixels. */
const RULER = 38;
const FIELD_MARGIN = 12;
const MOST_TILE_PIXELS = 120;
/** On a grid a position is a whole tile, whose middle is where a unit stands. */
const IS_GRID = battle.ground.tileSize === 1;
/** The radius of a unit's token, in units of position. */
const TOKEN_RADIUS = IS_GRID ? 0.45 : battle.ground.measure * 0.115;

/** @type {Box} */
const WHOLE_FIELD = (({ width, length, tileSize }, edge) => ({
  west: edge,
  east: edge + width * tileSize,
  south: edge,
  north: edge + length * tileSize,
}))(battle.ground, IS_GRID ? -0.5 : 0);

class Camera {
  width = 1;
  height = 1;
  /** Pixels to one unit of position. */
  scale = 1;
  /** @type {Point} */
  centre = [0, 0];

  /**
   * Shows all of the box, or with a greater `magnification` less of it, and more of the spot.
   * @param {Framing} framing
   * @param {number} magnification
   */
  frame({ box: { west, east, south, north }, spot }, magnification) {
    const across = (this.width - RULER - FIELD_MARGIN) / (east - west);
    const down = (this.height - RULER - FIELD_MARGIN) / (north - south);
    this.scale = Math.max(Math.min(across, down) * magnification, Number.EPSILON);
    const [x, y] = between(spot, [(west + east) / 2, (south + north) / 2], Math.min(1, magnification ** -2));
    this.centre = [
      this.#withinField(x, WHOLE_FIELD.west, WHOLE_FIELD.east, this.width),
      this.#withinField(y, WHOLE_FIELD.south, WHOLE_FIELD.north, this.height),
    ];
  }

  /**
   * Along one axis, the nearest centre at which no room is wasted beyond the field's edge.
   * @param {number} centre
   * @param {number} least
   * @param {number} most
   * @param {number} pixels
   * @returns {number}
   */
  #withinField(centre, least, most, pixels) {
    const half = Math.min((pixels - RULER - FIELD_MARGIN) / this.scale, most - least) / 2;
    return clamp(centre, least + half, most - half);
  }

  /**
   * @param {number} factor
   * @returns {number} as much of it as leaves the field neither a speck nor a few tiles
   */
  allowedZoom(factor) {
    const least = 0.5 / Math.max(WHOLE_FIELD.east / this.width, WHOLE_FIELD.north / this.height);
    const most = MOST_TILE_PIXELS / battle.ground.tileSize;
    return clamp(factor, Math.min(least / this.scale, 1), Math.max(most / this.scale, 1));
  }

  /**
   * @param {number} factor
   * @param {Point} pivot the pixel that stays where it is
   */
  zoom(factor, pivot = this.toScreen(this.centre)) {
    const position = this.toField(pivot);
    this.scale *= this.allowedZoom(factor);
    const [left, top] = this.toScreen(position);
    this.pan(pivot[0] - left, pivot[1] - top);
  }

  /**
   * @param {number} right pixels
   * @param {number} down pixels
   */
  pan(right, down) {
    const { west, east, south, north } = WHOLE_FIELD;
    const [x, y] = [this.centre[0] - right / this.scale, this.centre[1] + down / this.scale];
    this.centre = [clamp(x, west, east), clamp(y, south, north)];
  }

  /**
   * @param {Point} position
   * @returns {Point}
   */
  toScreen([x, y]) {
    return [
      (this.width + RULER) / 2 + (x - this.centre[0]) * this.scale,
      (this.height - RULER) / 2 - (y - this.centre[1]) * this.scale,
    ];
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toField([left, top]) {
    return [
      this.centre[0] + (left - (this.width + RULER) / 2) / this.scale,
      this.centre[1] - (top - (this.height - RULER) / 2) / this.scale,
    ];
  }

  /** @returns {Box} The part of the field that can be seen. */
  visible() {
    const [[west, north], [east, south]] = [this.toField([RULER, 0]), this.toField([this.width, this.height - RULER])];
    return {
      west: Math.max(west, WHOLE_FIELD.west),
      east: Math.min(east, WHOLE_FIELD.east),
      south: Math.max(south, WHOLE_FIELD.south),
      north: Math.min(north, WHOLE_FIELD.north),
    };
  }
}
