// Events as sentences.
/* global battle, steps, element, make, wordsFor */
/* exported showLog, nameOf, placeOf, historyOf */

const LOG_LINES = 120;
const HISTORY_LINES = 6;

/**
 * @param {Unit} unit
 * @returns {string}
 */
function nameOf({ id, side, type, group }) {
  const { name, groups } = battle.sides[side];
  return `${name} ${group === null ? battle.unitTypes[type].name : groups[group]} #${id}`;
}

/**
 * @param {Point} position
 * @returns {string}
 */
function placeOf(position) {
  return `[${position.map((coordinate) => Number((coordinate / battle.ground.measure).toFixed(2))).join(", ")}]`;
}

/**
 * @param {Scene} scene
 * @param {Deed} deed
 * @returns {string | null} null for one that the field shows well enough
 */
function sentence(scene, deed) {
  if (deed.event === "reshaped")
    return `the ground at ${placeOf(deed.at)} is now: ${wordsFor("surface", deed.tile.surface)}`;
  const name = nameOf(scene.units[deed.unit]);
  switch (deed.event) {
    case "attacked": {
      const result = deed.place ? `hits the ${deed.place}` : deed.hit ? "hits" : "misses";
      return `${name} ${wordsFor("attack", deed.attack)} ${nameOf(scene.units[deed.target])} and ${result}`;
    }
    case "battered":
      return `${name} batters ${placeOf(deed.at)}${deed.hit ? "" : " in vain"}`;
    case "dropped":
      return `${name} no longer has his ${deed.item.replaceAll("_", " ")}`;
    case "thinned":
      return `a man of ${name} is ${wordsFor("fate", deed.fate)}`;
    case "lost":
      return `${name} has ${deed.count} ${wordsFor("fate", deed.fate)}`;
    case "transferred":
      return `${deed.count} of ${name} go to ${nameOf(scene.units[deed.to])}`;
    case "ordered":
      return `${name} has card ${wordsFor("card", deed.card)}`;
    case "became":
      return `${name} is ${wordsFor("condition", deed.condition)}`;
    case "left":
      return `${name}: ${wordsFor("fate", deed.fate)}`;
    default:
      return null;
  }
}

/**
 * The latest steps, newest first. In each, losses come before the blows that a large battle has too many of.
 * @param {Scene} scene
 */
function showLog(scene) {
  /** @type {HTMLElement[]} */
  const lines = [];
  for (let step = scene.step; step >= 0 && lines.length < LOG_LINES; step--) {
    const deeds = steps[step];
    const tallies = [
      ["entered", "came on"],
      ["moved", "moved"],
    ].flatMap(([event, verb]) => {
      const count = deeds.filter((deed) => deed.event === event).length;
      return count > 0 ? [`${count} ${verb}`] : [];
    });
    lines.push(make("li", "heading", [step === 0 ? "Before the battle" : `Step ${step}`, ...tallies].join(" · ")));
    const told = deeds.filter(
      (deed) =>
        !["mustered", "enrolled", "entered", "moved", "crawled", "turned", "formed", "recovered"].includes(deed.event),
    );
    if (told.length > LOG_LINES)
      told.sort((one, other) => Number(other.event === "left") - Number(one.event === "left"));
    for (const deed of told.slice(0, LOG_LINES)) {
      lines.push(
        make(
          "li",
          "unit" in deed ? battle.sides[scene.units[deed.unit].side].tone : "",
          sentence(scene, deed) ?? deed.event,
        ),
      );
    }
    if (told.length > LOG_LINES) lines.push(make("li", "", `and ${told.length - LOG_LINES} more`));
  }
  element("log", HTMLOListElement).replaceChildren(...lines);
}

/**
 * The latest things that a unit did or suffered, newest first.
 * @param {Scene} scene
 * @param {number} id
 * @returns {string[]}
 */
function historyOf(scene, id) {
  /** @type {string[]} */
  const lines = [];
  for (let step = scene.step; step >= 0 && lines.length < HISTORY_LINES; step--) {
    const own = steps[step].filter(
      (deed) => ("unit" in deed && deed.unit === id) || ("target" in deed && deed.target === id),
    );
    const told = own.map((deed) => sentence(scene, deed)).filter((text) => text !== null);
    lines.push(...told.reverse().map((text) => `Step ${step}: ${text}`));
  }
  return lines.slice(0, HISTORY_LINES);
}
