// The state of the battle, rebuilt from its events alone.
/* global battle, steps, isLoss */
/* exported openingScene, advance, copyScene, countSides */

/** @type {readonly string[]} */
const NONE = [];

/** @returns {Scene} */
function openingScene() {
  const scene = { step: -1, units: [], reshaped: new Map() };
  advance(scene);
  return scene;
}

/**
 * @param {Scene} scene
 * @returns {Scene}
 */
function copyScene(scene) {
  return { ...scene, units: scene.units.map((unit) => ({ ...unit })) };
}

/**
 * Plays the next step.
 * @param {Scene} scene
 */
function advance(scene) {
  scene.step += 1;
  for (const unit of scene.units) {
    unit.from = unit.at;
    unit.cards = NONE;
  }
  for (const deed of steps[scene.step]) {
    if (deed.event === "mustered") scene.units.push(recruit(deed.unit, deed.side, deed.unit_type));
    else if (deed.event === "reshaped") scene.reshaped = new Map(scene.reshaped).set(tileIndex(deed.at), deed.tile);
    else apply(scene, scene.units[deed.unit], deed);
  }
}

/**
 * @param {number} id
 * @param {number} side
 * @param {number} type
 * @returns {Unit}
 */
function recruit(id, side, type) {
  const unplaced = { at: null, from: null, facing: null, shape: null };
  const fresh = { strength: 1, lost: 0, conditions: NONE, cards: NONE, fate: null, leftInStep: -1 };
  return { id, side, type, group: null, ...unplaced, ...fresh };
}

/**
 * @param {Scene} scene
 * @param {Unit} unit
 * @param {Deed} deed
 */
function apply(scene, unit, deed) {
  switch (deed.event) {
    case "enrolled":
      [unit.group, unit.strength] = [deed.group, deed.strength];
      break;
    case "entered":
      unit.from = unit.at = deed.at;
      break;
    case "moved":
    case "crawled":
      unit.at = deed.to;
      break;
    case "turned":
      unit.facing = deed.facing;
      break;
    case "formed":
      unit.shape = deed;
      break;
    case "ordered":
      unit.cards = [...unit.cards, deed.card];
      break;
    case "became":
    case "recovered":
      unit.conditions = unit.conditions.filter((condition) => condition !== deed.condition);
      if (deed.event === "became") unit.conditions = [...unit.conditions, deed.condition];
      break;
    case "lost":
      unit.lost += deed.count;
      break;
    case "transferred":
      unit.strength -= deed.count;
      scene.units[deed.to].strength += deed.count;
      break;
    case "left":
      [unit.fate, unit.leftInStep] = [deed.fate, scene.step];
      if (isLoss(deed.fate)) unit.lost = unit.strength;
      break;
  }
}

/**
 * @param {Point} at
 * @returns {number}
 */
function tileIndex([x, y]) {
  const { width, length, tileSize } = battle.ground;
  return Math.min(Math.floor(y / tileSize), length - 1) * width + Math.min(Math.floor(x / tileSize), width - 1);
}

/**
 * @param {Scene} scene
 * @returns {Count[]}
 */
function countSides(scene) {
  const counts = battle.sides.map(() => ({ start: 0, lost: 0 }));
  for (const unit of scene.units) {
    counts[unit.side].start += unit.strength;
    counts[unit.side].lost += unit.lost;
  }
  return counts;
}
