// The counts of the sides and of their groups.
/* global battle, element, make, troopName, groupKey */
/* exported showCounts, showGroups, groupsOf */

/** @param {Count[]} counts */
function showCounts(counts) {
  const rows = counts.map(({ start, lost }, side) => {
    const figures = [start, start - lost, lost].map((figure) => make("td", "", String(figure)));
    return make("tr", battle.sides[side].tone, make("th", "", battle.sides[side].name), ...figures);
  });
  element("count-rows", HTMLTableSectionElement).replaceChildren(...rows);
}

/**
 * The units by group, or by type where the events name no groups.
 * @param {Scene} scene
 * @returns {{ side: number, name: string, order: string | undefined, units: Unit[] }[]}
 */
function groupsOf(scene) {
  /** @type {Map<string, ReturnType<typeof groupsOf>[number]>} */
  const groups = new Map();
  for (const unit of scene.units) {
    const name = troopName(unit);
    const key = `${unit.side} ${name}`;
    const group = groups.get(key) ?? { side: unit.side, name, order: scene.orders.get(groupKey(unit)), units: [] };
    group.units.push(unit);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** @param {Scene} scene */
function showGroups(scene) {
  const rows = groupsOf(scene).map(({ side, name, order, units }) => {
    const counts = { steady: 0, wavering: 0, running: 0, lost: 0 };
    for (const { conditions, strength, lost } of units) {
      const morale = conditions.includes("routing")
        ? "running"
        : conditions.includes("wavering")
          ? "wavering"
          : "steady";
      counts[morale] += strength - lost;
      counts.lost += lost;
    }
    const heading = make("th", "", name, " ", make("span", "order", order ?? ""));
    return make(
      "tr",
      battle.sides[side].tone,
      heading,
      ...Object.values(counts).map((count) => make("td", "", String(count))),
    );
  });
  element("group-rows", HTMLTableSectionElement).replaceChildren(...rows);
}
