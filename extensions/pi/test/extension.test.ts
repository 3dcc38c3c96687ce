// Runs the extension that `agentgem setup pi` installs. Build the debug binary first.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Home } from "./home.ts";
import type { Reply, Request } from "./model.ts";

const LISTING = Array.from({ length: 900 }, (_, number) => `the quick brown fox jumps over dog ${number}\n`).join("");
const READ: Reply = { tool: "read", input: { path: "listing.txt" } };
const IDLE: Reply = { tool: "bash", input: { command: "true" } };

const OTHER_TOOL = `pi.registerTool({
  name: "recall", label: "Other", description: "Other", parameters: { type: "object", properties: {} }, execute() {},
})`;
const OTHER_EXTENSIONS = {
  "as it loads": `export default (pi) => { ${OTHER_TOOL}; };`,
  "as a session starts": `export default (pi) => { pi.on("session_start", () => { ${OTHER_TOOL}; }); };`,
};

/** Each tool for recalling that the model is offered, with the first word of its description. */
function recallTools(request?: Request): string[] {
  const tools = request?.tools?.filter((tool) => tool.name.includes("recall")) ?? [];
  return tools.map((tool) => `${tool.name}: ${tool.description.split(" ")[0]}`).sort();
}

function lastMessage(request?: Request): string {
  return JSON.stringify(request?.messages.at(-1));
}

test("old output is shortened after a pause, and the tool gives it back under both names", async (context) => {
  const home = new Home(context, "--guard");
  home.write("listing.txt", LISTING);
  await home.ask("Read the listing.", READ, IDLE, IDLE, IDLE, IDLE);
  home.pause();

  const recall = (tool: string, part: object) => (request: Request) => {
    const id = JSON.stringify(request.messages).match(/agentgem recall ([0-9a-f]{12})/)?.[1];
    return { tool, input: { id, ...part } };
  };
  const steps = [recall("agentgem_recall", { lines: "451-451" }), recall("recall", { grep: "dog 77$" })];
  const [shortened, byLines, byPattern] = await home.ask("Go on.", ...steps);
  assert.doesNotMatch(JSON.stringify(shortened), /dog 450/);
  assert.match(lastMessage(byLines), /"the quick brown fox jumps over dog 450\\n"/);
  assert.match(lastMessage(byPattern), /dog 77\\n"/);
});

for (const [when, source] of Object.entries(OTHER_EXTENSIONS)) {
  for (const file of ["a-before.ts", "z-after.ts"]) {
    test(`an extension ${file} that offers a recall tool ${when} keeps that name`, async (context) => {
      const home = new Home(context, "--guard");
      home.write(`.pi/agent/extensions/${file}`, source);
      const [request] = await home.ask("Hello.");
      assert.deepEqual(recallTools(request), ["agentgem_recall: Get", "recall: Other"]);
    });
  }
}

test("a brief follows a compaction, and without the guard there is no tool", async (context) => {
  const home = new Home(context);
  home.write("listing.txt", LISTING);
  await home.ask("Never touch the zebra file.", READ, READ, READ, READ, { tokens: 190_000 });
  const [request] = await home.ask("Go on.");
  assert.match(JSON.stringify(request?.messages), /compacted.*Never touch the zebra file/);
  assert.deepEqual(recallTools(request), []);
});

test("a Pi that is too old gets one warning, however many sessions it has", async (context) => {
  const { default: load } = await import(new Home(context, "--guard").extension);
  const warnings: string[] = [];
  // What Pi 0.86 hands to an extension, as far as ours uses it.
  const sessionManager = { getSessionFile: () => "new.jsonl", getHeader: () => ({}) };
  const ctx = { hasUI: true, ui: { notify: (text: string) => warnings.push(text) }, sessionManager };
  const event = { reason: "new", previousSessionFile: "old.jsonl", toolResults: [{}] };
  for (let session = 0; session < 2; session++) {
    const handlers: [string, (...given: object[]) => unknown][] = [];
    load({ on: (...pair: (typeof handlers)[number]) => handlers.push(pair), registerTool() {} });
    for (const name of ["session_start", "before_agent_start", "turn_end", "session_compact"]) {
      for (const [, handler] of handlers.filter(([own]) => own === name)) await handler(event, ctx);
    }
  }
  assert.equal(warnings.length, 1);
  assert.match(warnings.join(), /needs Pi 0\.87/);
});
