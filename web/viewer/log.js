// The log of events: the latest step first, and in each step the main events first.
/* global battle, steps, element, make, sentence */
/* exported Log */

const FIRST_LINES = 150;
/** Each request for more multiplies the lines by this. */
const MORE_LINES = 4;
/** @type {Record<string, number>} From the weightiest. The filter's value names the last rank that it lets through. */
const RANKS = { army: 0, morale: 1, loss: 2, state: 3, attack: 4, routine: 5 };

class Log {
  #mostLines = FIRST_LINES;
  #step = 0;

  showMore() {
    this.#mostLines *= MORE_LINES;
  }

  /** @param {Scene} scene */
  show(scene) {
    if (scene.step !== this.#step) this.#mostLines = FIRST_LINES;
    this.#step = scene.step;
    const lastRank = RANKS[element("filter", HTMLSelectElement).value];
    /** @type {HTMLElement[]} */
    const lines = [];
    for (let step = scene.step; step >= 0 && lines.length <= this.#mostLines; step--) {
      const deeds = steps[step].filter((deed) => rankOf(deed, step) <= lastRank);
      deeds.sort((one, other) => rankOf(one, step) - rankOf(other, step));
      const heading = lines.length;
      for (const deed of deeds) {
        const text = lines.length <= this.#mostLines && sentence(scene, deed, step);
        if (text) lines.push(make("li", lineClasses(scene, deed, step), text));
      }
      if (lines.length > heading || step === scene.step)
        lines.splice(heading, 0, make("li", "heading", stepHeading(step)));
    }
    element("log", HTMLOListElement).replaceChildren(...lines.slice(0, this.#mostLines));
    element("more", HTMLButtonElement).hidden = lines.length <= this.#mostLines;
  }
}

/**
 * @param {Deed} deed
 * @param {number} step
 * @returns {number}
 */
function rankOf(deed, step) {
  switch (deed.event) {
    case "broke":
    case "instructed":
    case "reshaped":
      return RANKS.army;
    case "became":
    case "recovered":
      if (["routing", "hidden"].includes(deed.condition)) return RANKS.morale;
      return deed.condition === "stuck" ? RANKS.routine : RANKS.state;
    case "left":
    case "lost":
    case "thinned":
      return RANKS.loss;
    case "entered":
      return step === 0 ? RANKS.routine : RANKS.state;
    case "dropped":
      return RANKS.state;
    case "attacked":
    case "healed":
    case "battered":
    case "staked":
      return RANKS.attack;
    default:
      return RANKS.routine;
  }
}

/**
 * @param {Scene} scene
 * @param {Deed} deed
 * @param {number} step
 * @returns {string}
 */
function lineClasses(scene, deed, step) {
  const side = "side" in deed ? deed.side : "unit" in deed ? scene.units[deed.unit].side : null;
  const tone = side === null ? "" : battle.sides[side].tone;
  return rankOf(deed, step) <= RANKS.morale ? `${tone} weighty` : tone;
}

/**
 * @param {number} step
 * @returns {string}
 */
function stepHeading(step) {
  const tallies = Object.entries({ entered: "came on", moved: "moved" }).flatMap(([event, verb]) => {
    const count = steps[step].filter((deed) => deed.event === event).length;
    return count > 0 ? [`${count} ${verb}`] : [];
  });
  return [step === 0 ? "Before the battle" : `Step ${step}`, ...tallies].join(" · ");
}
