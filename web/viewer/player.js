// The clock of the replay.
/* global clamp */
/* exported Player */

class Player {
  /** The time in steps. Between 2 and 3, step 3 is under way. */
  time = 0;
  isPlaying = false;
  stepsPerSecond = 4;
  #lastStep;
  #show;
  #frame = 0;
  /** @type {number | null} */
  #lastTick = null;

  /**
   * @param {number} lastStep
   * @param {() => void} show called whenever there is something new to draw
   */
  constructor(lastStep, show) {
    this.#lastStep = lastStep;
    this.#show = show;
  }

  /** @returns {number} */
  get step() {
    return Math.ceil(this.time);
  }

  /** @returns {number} How far that step has gone, up to 1. */
  get phase() {
    return 1 + this.time - this.step;
  }

  /**
   * Pauses at the end of `step`.
   * @param {number} step
   */
  seek(step) {
    cancelAnimationFrame(this.#frame);
    [this.time, this.isPlaying] = [clamp(step, 0, this.#lastStep), false];
    this.#show();
  }

  toggle() {
    if (this.isPlaying) {
      this.seek(this.step);
      return;
    }
    [this.time, this.isPlaying, this.#lastTick] = [this.time % (this.#lastStep || 1), true, null];
    this.#show();
    this.#frame = requestAnimationFrame((now) => this.#tick(now));
  }

  /** @param {number} now in milliseconds */
  #tick(now) {
    // A tab that was hidden carries on from where it was.
    this.time += (Math.min(now - (this.#lastTick ?? now), 250) / 1000) * this.stepsPerSecond;
    this.#lastTick = now;
    if (this.time >= this.#lastStep) {
      this.seek(this.#lastStep);
      return;
    }
    this.#show();
    this.#frame = requestAnimationFrame((next) => this.#tick(next));
  }
}
