// The schema in Taplo, the TOML language server: what it passes, what it flags, and what it offers.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const folder = mkdtempSync(join(tmpdir(), "battlesim-taplo-"));
after(() => rmSync(folder, { recursive: true }));
const schema = pathToFileURL(join(folder, "schema.json"));
writeFileSync(schema, execFileSync("target/release/battlesim", ["schema"], { maxBuffer: 1 << 26 }));

function lint(files, input) {
  return spawnSync("taplo", ["lint", "--no-auto-config", "--schema", schema.href, ...files], {
    input,
    encoding: "utf8",
  });
}

/** The labels that the language server offers at the end of `text`. */
async function completions(text) {
  const server = spawn("taplo", ["lsp", "--no-auto-config", "stdio"], { stdio: ["pipe", "pipe", "ignore"] });
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  const lines = `#:schema ${schema.href}\n${text}`.split("\n");
  const uri = pathToFileURL(join(folder, "scenario.toml")).href;
  // With no catalogs it fetches nothing.
  const settings = { schema: { enabled: true, catalogs: [] } };
  send({ id: "start", method: "initialize", params: { capabilities: {} } });
  for await (const message of messages(server.stdout)) {
    if (message.id === "start") {
      send({ method: "workspace/didChangeConfiguration", params: { settings } });
      // It does not say when it has taken them in.
      await setTimeout(500);
      const textDocument = { uri, languageId: "toml", version: 1, text: lines.join("\n") + "\n" };
      send({ method: "textDocument/didOpen", params: { textDocument } });
    } else if (message.method === "textDocument/publishDiagnostics") {
      const position = { line: lines.length - 1, character: lines.at(-1).length };
      send({ id: "ask", method: "textDocument/completion", params: { textDocument: { uri }, position } });
    } else if (message.id === "ask") {
      server.kill();
      return (message.result ?? []).map((item) => item.label);
    }
  }
}

async function* messages(stream) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of stream) {
    bytes = Buffer.concat([bytes, chunk]);
    for (let head; (head = /^Content-Length: (\d+)\r\n\r\n/.exec(bytes.toString("latin1", 0, 64)));) {
      const end = head[0].length + Number(head[1]);
      if (bytes.length < end) break;
      yield JSON.parse(bytes.toString("utf8", head[0].length, end));
      bytes = bytes.subarray(end);
    }
  }
}

test("every shipped scenario and campaign is valid", () => {
  const files = ["scenarios", "scenarios/campaigns", "tests/playthroughs"].flatMap((parent) =>
    readdirSync(parent)
      .filter((name) => name.endsWith(".toml"))
      .map((name) => join(parent, name)),
  );
  const { status, stderr } = lint(files);
  assert.equal(status, 0, stderr);
});

test("every whole scenario in the manual is valid", () => {
  const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));
  const text = pages.map((name) => readFileSync(join("docs", name), "utf8")).join("\n");
  const examples = [...text.matchAll(/```toml\n([^`]*)```/g)].map((match) => match[1]);
  const scenarios = examples.filter((example) => /^rules = /m.test(example));
  assert.ok(scenarios.length > 1);
  for (const scenario of scenarios) assert.equal(lint(["-"], scenario).status, 0, scenario);
});

test("it passes the spellings that the reader takes, and flags what the reader refuses", () => {
  const status = (line) => lint(["-"], `rules = "dma"\n[units.knight]\n${line}\n`).status;
  for (const line of [
    "Defense = 3",
    "range = 0",
    'algorithm = "Siege tower"',
    'cost = "1/3"',
    'knight = "yes"',
    'gear = ["flail"]',
  ]) {
    assert.equal(status(line), 0, line);
  }
  for (const line of ["defnce = 3", "hits = 0", 'algorithm = "wander"', 'cost = "dear"', 'arm = "infantry"']) {
    assert.notEqual(status(line), 0, line);
  }
});

for (const [text, expected] of [
  ['rules = "dma"\n[units.knight]\n', "melee_attack"],
  ['rules = "dma"\n[units.knight]\nalgorithm = ', '"siege_tower"'],
  ['rules = "dma"\n[constants]\n', "height_bonus"],
  ['rules = "skirmish"\n[sides.red.groups.van]\n', "ambush"],
  ['rules = "skirmish"\n[[battles]]\n', "prize"],
  ['rules = "napoleonic"\n[units.line]\narm = ', '"light_cavalry"'],
]) {
  test(`it offers ${expected}`, { timeout: 60_000 }, async () => {
    const offered = await completions(text);
    assert.ok(offered.includes(expected), offered.join(" "));
  });
}
