// Any step's scene, quickly: the battle is played through once, and some scenes are kept.
/* global steps, openingScene, advance, copyScene, countSides, Framings */
/* exported Timeline */

const KEPT_SCENES = 32;

class Timeline {
  lastStep = steps.length - 1;
  /** @type {Count[][]} For each step, each side's. */
  counts = [];
  framings = new Framings();
  /** @type {Scene[]} */
  #kept = [];
  #keptEvery = Math.ceil(steps.length / KEPT_SCENES);
  #scene = openingScene();

  constructor() {
    for (let step = 0; step <= this.lastStep; step++) {
      if (step > 0) advance(this.#scene);
      if (step % this.#keptEvery === 0) this.#kept.push(copyScene(this.#scene));
      this.counts.push(countSides(this.#scene));
      this.framings.add(this.#scene);
    }
  }

  /**
   * The scene after `step`, which the next call may change.
   * @param {number} step
   * @returns {Scene}
   */
  sceneAfter(step) {
    const kept = this.#kept[Math.floor(step / this.#keptEvery)];
    if (this.#scene.step > step || this.#scene.step < kept.step - 1) this.#scene = copyScene(kept);
    while (this.#scene.step < step) advance(this.#scene);
    return this.#scene;
  }
}
