// Walks through the pages. Each step goes on from the one before it.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { ClaudeLog } from "./logs.js";
import { inEachBrowser, run } from "./rig.js";
import { Tab } from "./tab.js";

const MARKUP = '<img src=x onerror="document.title=1"><b id="planted">bold';
const BRIEF = "# agentgem brief of claude session 1234\nQuoted from its log.\nKeep going.\n# End of the agentgem brief";

/** Runs in the page. A badge's colour shows through to its row, which is darker under the pointer. */
function leastContrast() {
  const [badge, canvas] = [document.querySelector(".badge"), new OffscreenCanvas(1, 1).getContext("2d")];
  const luminance = (...layers) => {
    for (const colour of layers) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const linear = (byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const row = badge.closest(".row");
  row.style.background = "var(--wash)";
  const ratios = ["light", "dark"].flatMap((theme) =>
    ["bounded", "mixed", "bloated"].map((verdict) => {
      document.documentElement.dataset.theme = theme;
      badge.className = `badge ${verdict}`;
      const { color, backgroundColor } = getComputedStyle(badge);
      const ratio = luminance(color) / luminance(getComputedStyle(row).backgroundColor, backgroundColor);
      return Math.max(ratio, 1 / ratio);
    }),
  );
  return Math.min(...ratios);
}

inEachBrowser("a walk through the pages", async ({ step, tab, home, browser }) => {
  const { page } = tab;
  const [heavy, light] = [new ClaudeLog(home), new ClaudeLog(home)];

  await step("an empty history says what to do, and fills without a reload", async () => {
    await tab.open();
    await tab.see(".notice", "No sessions yet");
    assert.doesNotMatch(page.url(), /token/);
    heavy.prompt(MARKUP);
    for (let turn = 1; turn <= 80; turn++) {
      heavy.read(turn * 2000, `${turn <= 40 ? "api" : "<b>web"}/${turn}.py`, turn === 60 ? `walrus ${MARKUP}` : "text");
    }
    light.prompt("A small task").read(9000, "api/a.py");
    await tab.see("a.row", "A small task");
    await tab.see("a.row", "80 turns");
  });

  await step("the leaderboard explains drift, and leads to the worst session's timeline", async () => {
    await tab.click("nav a", "Leaderboard");
    await tab.see(".ranked a.row", "bloated");
    await tab.see(".ranked p", "100 means that none fired");
    await tab.press("j", "Enter");
    await tab.find("svg.timeline", "suggested cut at turn 41");
    assert.ok(page.url().endsWith(heavy.hash));
    await tab.see(".rail", "context-full");
  });

  await step("the body toggles, and the transcript loads as it is scrolled", async () => {
    await tab.find(".phase", "Read ×80");
    await tab.click("button", "Transcript");
    await tab.find(".turn", "api/1.py");
    await tab.miss(".phase");
    await tab.scrollTo(1e6);
    await tab.find(".turn", "api/40.py");
    await tab.click("button", "Map");
    await tab.find(".phase", "exploring");
  });

  await step("the keyboard zooms the timeline", async () => {
    await page.focus(".plot");
    await tab.press("End", "+");
    await tab.find('svg.timeline[data-from="41"]');
    await tab.press("-");
    await tab.find('svg.timeline[data-from="1"]');
    await tab.hasFocus(".plot");
  });

  await step("hovering gives a turn's numbers, a drag zooms and a click opens the turn", async () => {
    await tab.scrollTo(0);
    const { x, y, width } = await (await tab.find(".plot")).boundingBox();
    await tab.point(x + width - 8, y + 100);
    await tab.find(".tip", "160,000 tokens");
    await page.mouse.down();
    await tab.point(x + width / 2, y + 100);
    await page.mouse.up();
    await tab.click("button", "Show all turns");
    await tab.find('svg.timeline[data-from="1"]');
    await page.mouse.click(x + width - 8, y + 100);
    await tab.see(".turn.chosen", "Turn 80");
  });

  await step("a new turn shows without a reload", async () => {
    heavy.read(170_000, "api/fresh.py");
    await tab.find(".turn", "api/fresh.py");
    await tab.find(".rail", "170k of 167k · 3k over the limit");
    await tab.find('svg.timeline[data-to="81"]');
  });

  await step("a compaction and the brief that follows it are marked", async () => {
    heavy.compact(170_000);
    await tab.find(".rail", "just compacted");
    heavy.prompt(BRIEF).say(20_000, "Going on.");
    await tab.find("svg.timeline", "brief");
    await tab.click("button", "Map");
    await tab.click(".landmark", "The context was compacted");
    await tab.hasChosen();
    await tab.click(".rail p:has(a) a", "turn 81.");
    await tab.hasChosen("Keep going.");
  });

  await step("the session's own brief can be copied", async () => {
    await tab.click("button", "Brief");
    const brief = await (await tab.find(".brief pre", "agentgem brief")).evaluate((it) => it.textContent);
    await tab.click("button", "Copy the brief");
    await tab.find(".brief", "Copied.");
    await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
    await page.keyboard.down("Control");
    await page.keyboard.press("v", { commands: ["Paste"] });
    await page.keyboard.up("Control");
    await tab.until((brief) => document.querySelector("textarea").value === brief, brief);
  });

  await step("markup from a log is text", async () => {
    await tab.open("#/sessions?q=walrus");
    await tab.click(".hit", MARKUP);
    await tab.see(".chosen pre", `walrus ${MARKUP}`);
    assert.deepEqual(await tab.texts("h1"), [MARKUP]);
    await tab.find("svg.timeline text", "<b>web");
    assert.deepEqual(await tab.texts("#planted, main img, svg b"), []);
  });

  await step("no page scrolls sideways on a phone with large text", async () => {
    await page.setViewport({ width: 400, height: 800 });
    const pages = { "#/sessions": "a.row", "#/rubrics": "a.row", "#/overview": ".tiles", [heavy.hash]: ".phase" };
    for (const [hash, drawn] of Object.entries({ ...pages, [`${heavy.hash}?view=transcript`]: ".entry" })) {
      await tab.open(hash);
      await tab.find(drawn);
      const excess = await page.evaluate(() => {
        document.documentElement.style.fontSize = "200%";
        return document.documentElement.scrollWidth - document.documentElement.clientWidth;
      });
      assert.equal(excess, 0, hash);
    }
    await page.setViewport({ width: 1400, height: 900 });
  });

  await step("every badge has a contrast of 4.5 to 1, in both themes", async () => {
    await tab.open();
    await tab.see(".badge");
    assert.ok((await page.evaluate(leastContrast)) >= 4.5);
  });

  await step("the address that a click on a nudge opens leads to the session, in a new browser too", async () => {
    const stranger = await browser.createBrowserContext();
    const other = new Tab(await stranger.newPage(), tab.address);
    await other.open(light.hash);
    await other.see("h1", "A small task");
    assert.doesNotMatch(other.page.url(), /token/);
    await stranger.close();
  });

  await step("a deleted log leaves the list", async () => {
    await page.bringToFront();
    await tab.open();
    await tab.see("a.row", "A small task");
    rmSync(light.path);
    await tab.miss("a.row", "A small task");
  });

  await step("with the archive on it stays, marked, and its hits still lead to their entries", async () => {
    run(home, "archive", "on");
    rmSync(heavy.path);
    await tab.see(".past a.row", "archived");
    await tab.type("[name=q]", "walrus");
    await tab.click(".hit");
    await tab.see(".chosen mark", "walrus");
    await tab.find("main header", "archived");
  });
});

inEachBrowser("the overview", async ({ step, tab, home }) => {
  const chore = (project, at, model) => new ClaudeLog(home, { project, at, model }).prompt(project).say(1e5, "Done.");
  for (let index = 1; index <= 12; index++) chore(`/home/dev/p${index}`, Date.UTC(2025, index - 1, 15));
  chore("/home/dev/work/api", Date.UTC(2025, 2, 1));
  chore("/home/dev/work/api-docs", Date.UTC(2025, 2, 31, 23));
  chore("/home/dev/play/api", Date.UTC(2025, 3, 1), "a-model-with-no-price");
  const cents = (text) => Number(text.match(/\$(\d+\.\d\d)/)?.[1].replace(".", "") ?? 0);

  await step("a card adds up to the total, which is marked as partly priced", async () => {
    await tab.open("#/overview");
    await tab.see("summary", "8 others");
    const [, total] = await tab.texts(".figure");
    const rows = await tab.texts(".thirds > :first-child > *");
    assert.match(total, /^\$.*\+$/);
    assert.ok(Math.abs(rows.reduce((sum, row) => sum + cents(row), 0) - cents(total)) <= rows.length / 2);
    const weeks = await tab.page.$$eval(".days i", (all) => all.filter((it) => it.offsetHeight).length);
    assert.equal(weeks, 14, "two of the fifteen sessions share a week");
  });

  await step("a calendar month, or two dates, narrow it", async () => {
    await tab.page.select("[name=period]", "2025-03/2025-03");
    await tab.until(() => document.querySelectorAll(".figure")[2]?.textContent === "3");
    await tab.open("#/overview?since=2025-03-31&until=2025-04-01");
    await tab.until(() => document.querySelectorAll(".figure")[2]?.textContent === "2");
    assert.equal(await (await tab.see("[name=until]")).evaluate((it) => it.value), "2025-04-01");
  });

  await step("a row of the scorecard opens its own sessions, and none of a namesake", async () => {
    await tab.open("#/overview?since=2025-03&until=2025-04");
    await tab.click(".scores", "work/api ");
    await tab.see("p.more", "1 of 1 session");
    await tab.see("a.row", "/home/dev/work/api");
  });

  await step("the project filter offers the projects, and takes part of a name", async () => {
    assert.deepEqual(
      (await tab.texts("datalist option")).filter((name) => name.includes("api")),
      ["api-docs", "play/api", "work/api"],
    );
    await tab.type("[name=project]", "api");
    await tab.see("p.more", "3 of 3 sessions");
  });
});
