import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ODD_SCENARIO, ODD_SIDE, ODD_UNIT, assertFitsAPhone, battlesim, folder, withPage } from "./support.js";

writeFileSync(join(folder, "odd.toml"), `${ODD_SCENARIO}expect.draw_rate = [0, 0.1]\n`);
battlesim("baseline", "odd.toml", "--runs", "300", "--out", "odd.json");

const ATTACK = "units.plain.attack";
/** Each command, with the picture that it must have. */
const REPORTS = [
  [["run", "odd.toml"], ".paper .column"],
  [["sweep", "odd.toml", "--vary", `${ATTACK}=2..8`], ".paper .area"],
  [["sweep", "odd.toml", "--vary", `${ATTACK}=2..8`, "--vary", "field.terrain=steppe,swamp"], ".heat td[title]"],
  [["sweep", "odd.toml", "--vary", "field.terrain=steppe,swamp"], ".track .whisker"],
  [["sweep", "odd.toml", "--vary", `${ATTACK}=2..8`, "--vary", "field.length=6..9", "--sample", "5"], ".paper .speck"],
  [["compare", "odd.toml", "--with", `${ATTACK}=9`], ".track .whisker"],
  [["solve", "odd.toml", "--for", `${ATTACK}=1..9`, "--side", ODD_SIDE], ".paper .diamond"],
  [["tactics", "odd.toml", "--side", ODD_SIDE], ".track .whisker"],
  [["matchups", "odd.toml", "--budget", "4"], ".heat td[title]"],
  [["price", "odd.toml", "--budget", "5"], ".track .ring"],
  [["sensitivity", "odd.toml"], ".track .bar"],
  [["sensitivity", "odd.toml", "--vary", `${ATTACK}=2..8`], ".track .bar"],
  [["check", "odd.json", "odd.toml", "--set", `${ATTACK}=20`], ".paper .outline"],
];

for (const [command, picture] of REPORTS) {
  test(`${command.join(" ")} has its verdict, its picture, its numbers and its command`, () =>
    withPage([...command, "--runs", "200"], async (page, printed) => {
      assert.ok(printed.split("\n").includes(await page.textContent("h1")));
      const tops = [];
      for (const part of ["h1", picture, ".numbers", "footer code"])
        tops.push((await page.locator(part).first().boundingBox()).y);
      assert.deepEqual(
        tops,
        tops.toSorted((one, other) => one - other),
      );
      assert.ok((await page.textContent("footer code")).startsWith(`battlesim ${command[0]} odd.`));
      for (const figure of await page.locator("figure").all()) {
        const labels = await figure.locator(".axis-label").allTextContents();
        assert.ok(labels.length > 0 && labels.every((label) => label.trim()));
      }
      const text = await page.textContent("main");
      assert.ok(text.includes(ODD_SIDE) || text.includes(ODD_UNIT));
      assert.equal(await page.locator("img, script").count(), 0);
      assert.doesNotMatch(await page.content(), /NaN|inf%/);
      await assertFitsAPhone(page);
    }));
}

test("a bar and its stroke are as long as the rate and its interval", () =>
  withPage(["run", "odd.toml", "--json"], async (page, printed) => {
    const { rate, low, high } = JSON.parse(printed).wins[ODD_SIDE];
    const [track, bar, stroke] = await Promise.all(
      [".track", ".track .bar", ".track .whisker"].map((part) => page.locator(part).first().boundingBox()),
    );
    const drawn = [bar.width, stroke.x - track.x, stroke.x + stroke.width - track.x];
    [rate, low, high].forEach((share, index) => assert.ok(Math.abs(drawn[index] - share * track.width) < 1));
  }));

for (const command of [
  ["campaign", "border-war"],
  ["campaign", "crusade", "--vary", "sides.crusaders.supply=60,120"],
  ["run", "courtrai"],
]) {
  test(`${command.join(" ")} has a sound page`, () =>
    withPage([...command, "--runs", "50"], async (page, printed) => {
      assert.ok(printed.split("\n").includes(await page.textContent("h1")));
      assert.doesNotMatch(await page.content(), /NaN/);
      await assertFitsAPhone(page);
    }));
}
