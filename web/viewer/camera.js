// What part of the field is in view, and where a position falls on the screen.
/* global battle */
/* exported Camera, RULER, WHOLE_FIELD, IS_GRID */

/** The room that the rulers take at the left and the bottom, in pixels. */
const RULER = 38;
/** On a grid a position is a whole tile, whose middle is where a unit stands. */
const IS_GRID = battle.ground.tileSize === 1;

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

  /** @param {Box} box */
  fit({ west, east, south, north }) {
    this.centre = [(west + east) / 2, (south + north) / 2];
    this.scale = Math.max(
      1e-6,
      Math.min((this.width - RULER - 12) / (east - west), (this.height - RULER - 12) / (north - south)),
    );
  }

  /**
   * @param {number} factor
   * @param {Point} pivot the pixel that stays where it is
   */
  zoom(factor, pivot = this.toScreen(this.centre)) {
    const [x, y] = this.toField(pivot);
    const widest = Math.max(WHOLE_FIELD.east / this.width, WHOLE_FIELD.north / this.height);
    this.scale = Math.min(
      Math.max(this.scale * factor, 0.5 / widest),
      Math.max(200 / battle.ground.tileSize, this.scale),
    );
    const [left, top] = this.toScreen([x, y]);
    this.pan(pivot[0] - left, pivot[1] - top);
  }

  /**
   * @param {number} right pixels
   * @param {number} down pixels
   */
  pan(right, down) {
    const { west, east, south, north } = WHOLE_FIELD;
    const [x, y] = [this.centre[0] - right / this.scale, this.centre[1] + down / this.scale];
    this.centre = [Math.min(Math.max(x, west), east), Math.min(Math.max(y, south), north)];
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
