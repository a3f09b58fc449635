// One frame of the field, and finding the unit under the pointer.
/* global battle, steps, fitCanvas, isLoss, wordsFor, COLOURS, Camera, IS_GRID, WHOLE_FIELD, GroundPainter, drawRulers */
/* global strokeLine, drawToken, drawBody, drawFallen, drawAttack, drawCards */
/* exported Field */

/** The view of the fighting is never narrower than this many tokens. */
const LEAST_SPAN = 14;

class Field {
  camera = new Camera();
  #ground = new GroundPainter();
  #canvas;
  /** A token's radius, in units of position. */
  #tokenRadius = IS_GRID ? 0.45 : battle.ground.measure * 0.115;
  /** The fighting, and the whole field. */
  #views;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Box} action
   */
  constructor(canvas, action) {
    this.#canvas = canvas;
    const least = 2 * LEAST_SPAN * this.#tokenRadius;
    const room = Math.max(
      6 * this.#tokenRadius,
      (least - Math.min(action.east - action.west, action.north - action.south)) / 2,
    );
    const fighting = {
      west: Math.max(action.west - room, WHOLE_FIELD.west),
      east: Math.min(action.east + room, WHOLE_FIELD.east),
      south: Math.max(action.south - room, WHOLE_FIELD.south),
      north: Math.min(action.north + room, WHOLE_FIELD.north),
    };
    this.#views = [fighting.west < fighting.east ? fighting : WHOLE_FIELD, WHOLE_FIELD];
    this.resize();
  }

  resize() {
    [this.camera.width, this.camera.height] = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    this.camera.fit(this.#views[0]);
  }

  /** Goes back to the view; or, if it is there already, to the other one. */
  refit() {
    const before = JSON.stringify(this.camera);
    this.resize();
    if (JSON.stringify(this.camera) === before) this.camera.fit(this.#views.reverse()[0]);
  }

  /**
   * @param {Scene} scene
   * @param {number} phase how far the step has gone, from 0 to 1: units move, and then fight
   * @param {number | null} selected
   */
  draw(scene, phase, selected) {
    const [camera, radius] = [this.camera, this.#radius()];
    const pen = fitCanvas(this.#canvas, camera.width, camera.height);
    const places = scene.units.map((unit) => this.#place(unit, Math.min(1, phase / 0.6)));
    /** @type {(unit: Unit) => boolean} */
    const isStanding = (unit) => !unit.fate || (unit.leftInStep === scene.step && phase < 0.9);
    this.#ground.draw(pen, camera, scene);
    for (const side of [0, 1]) {
      const fallen = scene.units.filter((unit) => unit.side === side && !isStanding(unit) && isLoss(unit.fate ?? ""));
      drawFallen(
        pen,
        side,
        fallen.map((unit) => places[unit.id]).filter((place) => place !== null),
        radius,
      );
    }
    scene.units.forEach((unit, id) => places[id] && isStanding(unit) && this.#drawUnit(pen, unit, places[id]));
    for (const deed of phase < 0.4 ? [] : steps[scene.step]) {
      if (deed.event !== "attacked" && deed.event !== "battered") continue;
      const [from, to] = [
        places[deed.unit],
        deed.event === "attacked" ? places[deed.target] : camera.toScreen(deed.at),
      ];
      if (from && to) drawAttack(pen, { attack: "shot", ...deed }, from, to, radius);
    }
    const chosen = selected !== null && places[selected];
    if (chosen) {
      pen.beginPath();
      pen.arc(...chosen, Math.max(radius, 7) + 5, 0, 2 * Math.PI);
      [pen.strokeStyle, pen.lineWidth] = [COLOURS.ink, 2.5];
      pen.stroke();
    }
    drawRulers(pen, camera);
  }

  /**
   * The unit at a pixel, with the living before the fallen.
   * @param {Scene} scene
   * @param {Point} pixel
   * @returns {number | null}
   */
  unitAt(scene, [left, top]) {
    /** @type {{ id: number | null, rank: number }} */
    let best = { id: null, rank: Infinity };
    for (const unit of scene.units) {
      const place = this.#place(unit, 1);
      if (!place) continue;
      const extent = unit.shape ? (Math.max(unit.shape.frontage, unit.shape.depth) * this.camera.scale) / 2 : 0;
      const distance = Math.hypot(place[0] - left, place[1] - top);
      const rank = distance + (unit.fate ? this.#radius() : 0);
      if (distance <= Math.max(extent, this.#radius() * 1.3, 14) && rank < best.rank) best = { id: unit.id, rank };
    }
    return best.id;
  }

  /** @returns {number} */
  #radius() {
    return Math.max(this.#tokenRadius * this.camera.scale, 1.5);
  }

  /**
   * @param {Unit} unit
   * @param {number} share of its move
   * @returns {Point | null}
   */
  #place({ at, from }, share) {
    if (!at) return null;
    const [x, y] = from ?? at;
    return this.camera.toScreen([x + (at[0] - x) * share, y + (at[1] - y) * share]);
  }

  /**
   * @param {Pen} pen
   * @param {Unit} unit
   * @param {Point} place
   */
  #drawUnit(pen, unit, place) {
    const radius = this.#radius();
    if (unit.shape) {
      drawBody(pen, unit, unit.shape, place, this.camera.scale);
      drawCards(
        pen,
        unit.cards.map((card) => wordsFor("card", card).split(" ")[0]),
        place,
      );
      return;
    }
    if (unit.facing && radius >= 4) {
      const reach = (radius * 1.5) / (Math.hypot(...unit.facing) || 1);
      strokeLine(pen, place, [place[0] + unit.facing[0] * reach, place[1] - unit.facing[1] * reach], COLOURS.ink, 2);
    }
    drawToken(pen, unit, place, radius);
  }
}
