// Making pages with the real command, and opening them in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { HtmlValidate } from "html-validate";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740 };
export const folder = mkdtempSync(join(tmpdir(), "battlesim-"));

const binary = process.env.BATTLESIM ?? join(ROOT, "target/debug/battlesim");
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const validator = new HtmlValidate({ extends: ["html-validate:standard"] });

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Its standard output. A negative answer is an answer too. */
export function battlesim(...args) {
  const { status, stdout, stderr } = spawnSync(binary, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(status === 0 || status === 1, stderr);
  return stdout;
}

/** Has a command write a page, and gives it to `use`. The page must be valid, log no error and ask for nothing. */
export async function withPage(args, use, viewport = DESKTOP) {
  const file = join(folder, "page.html");
  const printed = battlesim(...args, "--html", "page.html");
  const { results } = await validator.validateFile(file);
  const faults = results.flatMap((result) => result.messages.map((fault) => fault.message));
  const [page, address] = [await browser.newPage({ viewport }), pathToFileURL(file).href];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => request.url() === address || faults.push(`asked for ${request.url()}`));
  try {
    await page.goto(address);
    assert.deepEqual(faults, []);
    await use(page, printed);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

export async function assertFitsAPhone(page) {
  await page.setViewportSize(PHONE);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
}

export const ODD_SIDE = "</script><img src=x>";
export const ODD_UNIT = `95th "Rifles" & <!--<script>`;
export const ODD_SCENARIO = `
name = "</title><img src=x>"
rules = "dma"
field = { width = 7, length = 7 }
units.'${ODD_UNIT}' = { attack = 5, defence = 5, speed = 1 }
units.plain = { attack = 4, defence = 5, speed = 1 }
sides.'${ODD_SIDE}'.groups.line = { unit = '${ODD_UNIT}', count = 3 }
sides.blue.groups.line = { unit = "plain", count = 3 }
`;
