// Walks through the console in Chromium. Each step goes on from the one before it.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Log, launch, serve } from "./rig.js";

const MARKUP = '<img src=x onerror="document.title=1"><b id="planted">bold';

test("the console in a browser", async (suite) => {
  const browser = await launch();
  suite.after(() => browser.close());
  const home = mkdtempSync(join(tmpdir(), "ag"));
  const { server, address } = await serve(home);
  suite.after(() => {
    server.kill();
    rmSync(home, { recursive: true, maxRetries: 5 });
  });
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  const see = (/** @type {string} */ selector, /** @type {string} */ hasText) =>
    page.locator(selector, { hasText }).first().waitFor();
  const [heavy, light] = [new Log(home), new Log(home)];

  await suite.test("an empty history says what to do, and fills without a reload", async () => {
    await page.goto(address);
    await see(".notice", "No sessions yet");
    assert.doesNotMatch(page.url(), /token/);
    heavy.prompt(MARKUP);
    for (let turn = 1; turn <= 80; turn++) {
      heavy.read(turn * 2000, `${turn <= 40 ? "api" : "<b>web"}/${turn}.py`, turn === 60 ? `walrus ${MARKUP}` : "text");
    }
    light.prompt("A small task");
    light.read(9000, "api/a.py", "text");
    await see("a.row", "A small task");
    await see("a.row", "80 turns");
  });

  await suite.test("the leaderboard leads to the worst session's timeline", async () => {
    await page.getByRole("link", { name: "Leaderboard" }).click();
    await see(".ranked a.row", "bloated");
    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await see("svg.timeline", "suggested cut at turn 41");
    assert.ok(page.url().endsWith(`#/sessions/claude/${heavy.id}`));
    await see(".rail", "context-full");
  });

  await suite.test("the body toggles, and the transcript loads as it is scrolled", async () => {
    await see(".phase", "Read ×80");
    await page.getByRole("button", { name: "Transcript" }).click();
    await see(".turn", "api/1.py");
    assert.equal(await page.locator(".phase").count(), 0);
    await page.locator(".turn").last().scrollIntoViewIfNeeded();
    await see(".turn", "api/40.py");
    await page.getByRole("button", { name: "Map" }).click();
    await see(".phase", "exploring");
  });

  await suite.test("hovering gives a turn's numbers, a drag zooms and a click opens the turn", async () => {
    const plot = page.locator(".plot");
    const right = ((await plot.boundingBox())?.width ?? 0) - 8;
    await plot.hover({ position: { x: right, y: 100 } });
    await see(".tip", "160,000 tokens");
    await page.mouse.down();
    await plot.hover({ position: { x: right / 2, y: 100 } });
    await page.mouse.up();
    await page.getByRole("button", { name: "Show all turns" }).click();
    await page.locator('svg.timeline[data-from="1"]').waitFor();
    await plot.click({ position: { x: right, y: 100 } });
    await see(".turn.chosen", "Turn 80");
  });

  await suite.test("a new turn shows without a reload", async () => {
    heavy.read(170_000, "api/fresh.py", "text");
    await see(".turn", "api/fresh.py");
    await see(".rail", "170k of 167k · 3k over the limit");
    assert.equal(await page.locator("svg.timeline").getAttribute("data-to"), "81");
  });

  await suite.test("a search leads to its turn, where markup is text", async () => {
    await page.getByRole("link", { name: "History" }).click();
    await page.getByLabel("Search all transcripts").fill("walrus");
    await page.locator(".hit", { hasText: MARKUP }).click();
    await page.locator(".turn.chosen .result summary").click();
    assert.equal(await page.locator(".turn.chosen pre").textContent(), `walrus ${MARKUP}`);
    assert.equal(await page.locator("h1").textContent(), MARKUP);
    await see("svg.timeline text", "<b>web");
    assert.equal(await page.locator("#planted, main img, svg b").count(), 0);
  });

  await suite.test("the overview adds up both sessions", async () => {
    await page.getByRole("link", { name: "Overview" }).click();
    await see(".scores", "2 sessions");
    await see(".tiles", "with 82 tool calls");
  });

  await suite.test("the address that a click on a nudge opens leads to the session, in a new browser too", async () => {
    const stranger = await browser.newPage();
    await stranger.goto(`${address}#/sessions/claude/${light.id}`);
    await stranger.locator("h1", { hasText: "A small task" }).waitFor();
    assert.doesNotMatch(stranger.url(), /token/);
    await stranger.close();
  });

  await suite.test("nothing went wrong on the way, and a lost server is reported", async () => {
    assert.deepEqual(faults, []);
    server.kill();
    await see("#connection", "Disconnected");
  });
});
