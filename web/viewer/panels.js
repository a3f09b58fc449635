// The counts, a unit's details, and the legend.
/* global battle, element, make, wordsFor, fitCanvas, nameOf, placeOf, historyOf */
/* global drawToken, drawBody, drawFallen, drawAttack, drawTile */
/* exported showCounts, showDetails, showLegend */

const SWATCH = 22;
const MOST_HEIGHTS = 9;

/** @param {Count[]} counts */
function showCounts(counts) {
  const rows = counts.map(({ start, lost }, side) => {
    const figures = [start, start - lost, lost].map((figure) => make("td", "", String(figure)));
    return make("tr", battle.sides[side].tone, make("th", "", battle.sides[side].name), ...figures);
  });
  element("count-rows", HTMLTableSectionElement).replaceChildren(...rows);
}

/**
 * @param {Scene} scene
 * @param {number | null} id
 */
function showDetails(scene, id) {
  const [panel, unit] = [element("details", HTMLElement), id === null ? undefined : scene.units[id]];
  panel.hidden = !unit;
  if (!unit) return;
  const type = battle.unitTypes[unit.type];
  const state = [
    unit.fate && wordsFor("fate", unit.fate),
    unit.at ? `at ${placeOf(unit.at)}` : "not on the field",
    unit.group !== null && `${type.name}, ${unit.strength - unit.lost} left of ${unit.strength}`,
    unit.shape && `in ${wordsFor("formation", unit.shape.formation)}`,
    ...unit.conditions.map((condition) => wordsFor("condition", condition)),
  ];
  panel.className = battle.sides[unit.side].tone;
  panel.replaceChildren(
    make("h2", "", nameOf(unit)),
    make("p", "", state.filter(Boolean).join("; ")),
    make("p", "", type.facts.map(([key, value]) => `${key.replaceAll("_", " ")}: ${value}`).join(" · ")),
    make("ol", "", ...historyOf(scene, unit.id).map((line) => make("li", "", line))),
  );
}

/**
 * @param {string} text
 * @param {(pen: Pen) => void} draw
 * @returns {HTMLElement}
 */
function legendEntry(text, draw) {
  const swatch = document.createElement("canvas");
  draw(fitCanvas(swatch, SWATCH, SWATCH));
  return make("span", "", swatch, text);
}

/**
 * @param {"attack" | "card" | "condition" | "formation" | "surface"} kind
 * @returns {[key: string, words: string][]} those that this battle has
 */
function seen(kind) {
  return Object.entries(battle.packing.words[kind] ?? {});
}

/** It is drawn by the same functions as the field, and holds only what this battle has. */
function showLegend() {
  /** @type {Point} */
  const middle = [SWATCH / 2, SWATCH / 2];
  const sides = battle.sides.map(({ name }, side) => [
    make("strong", "", name),
    ...battle.unitTypes.flatMap((card, type) =>
      card.isFielded[side]
        ? legendEntry(card.name, (pen) => drawToken(pen, { side, type, conditions: [] }, middle, 9))
        : [],
    ),
  ]);
  const model = {
    side: 0,
    type: Math.max(
      0,
      battle.unitTypes.findIndex((card) => card.isFielded[0]),
    ),
    conditions: [],
  };
  const attacks = seen("attack")
    .map(([attack]) => attack)
    .filter((attack) => !["charge", "round_shot"].includes(attack));
  const marks = [
    ...seen("condition")
      .filter(([condition]) => condition !== "captured")
      .map(([condition, words]) =>
        legendEntry(words, (pen) => drawToken(pen, { ...model, conditions: [condition] }, middle, 7.5)),
      ),
    ...seen("formation")
      .filter(([formation]) => formation === "square" || formation === "dispersed")
      .map(([formation, words]) =>
        legendEntry(words, (pen) =>
          drawBody(
            pen,
            { ...model, facing: null },
            { formation, frontage: formation === "square" ? 14 : 28, depth: 14 },
            middle,
            1,
          ),
        ),
      ),
    legendEntry("fallen", (pen) => drawFallen(pen, 0, [middle], 10)),
    ...attacks.map((attack) =>
      legendEntry(`${attack} that hits`, (pen) =>
        drawAttack(
          pen,
          { attack, hit: true },
          attack === "blow" ? [-8, 11] : [0, 11],
          attack === "blow" ? [26, 11] : [16, 11],
          10,
        ),
      ),
    ),
  ];
  const heights = [...new Set(battle.ground.runs.map(([, height]) => height))].sort((one, other) => one - other);
  const ground = [
    ...heights
      .filter(
        (_, index) =>
          heights.length + Math.abs(heights[0]) > 1 && index % Math.ceil(heights.length / MOST_HEIGHTS) === 0,
      )
      .map((height) => legendEntry(`height ${height}`, (pen) => drawTile(pen, { height, surface: "open" }, SWATCH))),
    ...seen("surface")
      .filter(([surface]) => surface !== "open")
      .map(([surface, words]) => legendEntry(words, (pen) => drawTile(pen, { height: 0, surface }, SWATCH))),
  ];
  const cards = seen("card")
    .map(([, words]) => words)
    .sort((one, other) => parseInt(one) - parseInt(other));
  const orders =
    cards.length > 0 ? [make("strong", "", "cards"), ...cards.map((words) => make("span", "", words))] : [];
  element("legend", HTMLDivElement).replaceChildren(
    ...[...sides, [...marks, ...ground], orders].map((entries) => make("p", "", ...entries)),
  );
}
