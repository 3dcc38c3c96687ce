// The console keeps the reader's place.

import assert from "node:assert/strict";
import { ClaudeLog, GptmeLog } from "./logs.js";
import { relay } from "./relay.js";
import { inEachBrowser } from "./rig.js";

const [MINUTE, DAY] = [60_000, 86_400_000];

inEachBrowser("Back and reload", async ({ step, tab, home }) => {
  const chores = Array.from({ length: 160 }, (_, index) => {
    const project = index % 2 ? "/home/dev/shop" : "/home/dev/blog";
    const log = new ClaudeLog(home, { project, at: Date.now() - 3 * DAY - index * MINUTE });
    return log.prompt(`Chore ${index}`).say(9000 + index * 900, "Swept.");
  });
  const long = new ClaudeLog(home, { at: Date.now() - 2 * DAY });
  for (let turn = 1; turn <= 150; turn++) long.prompt(`Request ${turn}`).read(9000 + turn * 100, `api/${turn}.py`);

  /** Leaves by the row in focus, and comes back to it, by Back and by a reload. */
  async function leaveAndReturn(arrived) {
    const place = await tab.place();
    assert.ok(place.isScrolled);
    await tab.press("Enter");
    await tab.find(arrived);
    await tab.back();
    await tab.isAt(place);
    await tab.page.reload();
    await tab.isAt(place);
  }

  for (const [name, hash] of Object.entries({ history: "#/sessions", leaderboard: "#/rubrics" })) {
    await step(`the ${name} returns to a row that was loaded by scrolling`, async () => {
      await tab.open(hash);
      await tab.find("button.more", "100 of 161");
      await tab.scrollTo(1e6);
      await tab.find("p.more", "161 of 161");
      await tab.scrollTo(7500);
      await tab.press("j", "j", "j");
      await tab.see("a.row:focus");
      assert.ok(await tab.page.evaluate(() => Math.abs(scrollY - 7500) < 100), "j has left the rows in view");
      await leaveAndReturn("svg.timeline");
    });
  }

  await step("it does so although the first row in view has moved to the top meanwhile", async () => {
    await tab.open();
    await tab.find("a.row", "Chore 98");
    await (await tab.find("a.row", "Chore 31")).evaluate((it) => it.scrollIntoView());
    await (await tab.find("a.row", "Chore 35")).focus();
    const place = await tab.place();
    await tab.press("Enter");
    await tab.find("svg.timeline");
    for (const log of [chores[29], chores[30], chores[31]])
      Object.assign(log, { at: Date.now() - DAY }).say(9000, "Again.");
    await tab.back();
    await tab.isAt(place);
  });

  await step("so do the hits of a search", async () => {
    await tab.open("#/sessions?q=swept");
    await tab.find(".hit");
    await tab.scrollTo(2000);
    await tab.press("j", "j");
    await leaveAndReturn(".entry.chosen");
  });

  await step("so does the map, past its first rows", async () => {
    await tab.open(long.hash);
    await tab.find("button.more", "Later phases");
    await tab.scrollTo(1e6);
    const last = await tab.find(".landmark", "Request 140");
    await last.evaluate((it) => it.scrollIntoView());
    await tab.press("j", "j", "j");
    await leaveAndReturn(".entry.chosen, .turn.chosen");
  });

  await step("a transcript returns to where it was read, with its folds open", async () => {
    await tab.open(`${long.hash}?view=transcript&turn=100.2`);
    await tab.hasChosen("100.py");
    await tab.press(...Array(31).fill("j"), "Enter");
    await tab.see("details[open] > :focus");
    const place = await tab.place();
    await tab.page.reload();
    await tab.isAt(place);
    await tab.see("details[open] > :focus");
  });

  await step("the mark and the focus outlast a reload, also when they have been scrolled away", async () => {
    await tab.open(`${long.hash}?view=transcript&turn=100.2`);
    await tab.hasChosen("100.py");
    await tab.page.evaluate(() => scrollBy(0, 1200));
    const place = await tab.place();
    await tab.page.reload();
    await tab.isAt(place);
    await tab.find(".entry.chosen", "100.py");
  });

  await step("earlier turns come in above, and the page stays", async () => {
    await tab.open(`${long.hash}?view=transcript&turn=100`);
    await tab.see(".turn.chosen");
    await (await tab.find("button", "Earlier turns")).evaluate((it) => it.scrollIntoView({ block: "center" }));
    const first = await tab.see(".turn", "Turn 98");
    const top = () => first.evaluate((it) => it.getBoundingClientRect().top);
    const before = await top();
    await tab.click("button", "Earlier turns");
    await tab.hasFocus(".turn", "Turn 97");
    await tab.find(".turn", "Turn 73");
    const moved = Math.abs((await top()) - before);
    // Heights have fractions, and a page scrolls by whole pixels.
    assert.ok(moved < 1, `it moved by ${moved} px`);
  });

  await step("filters last across the tabs", async () => {
    await tab.open();
    await tab.type("[name=project]", "BLO");
    await tab.page.select("[name=period]", "7d/");
    await tab.find("p.more", "80 of 80");
    await tab.click("nav a", "Leaderboard");
    await tab.find(".ranked p.more", "80 of 80");
    await tab.click("nav a", "Overview");
    await tab.find(".scores", "80 sessions");
    assert.deepEqual(await tab.page.$$eval("[name=project], [name=period]", (all) => all.map((it) => it.value)), [
      "BLO",
      "7d/",
    ]);
    assert.equal((await tab.texts(".scores")).length, 1);
  });
});

inEachBrowser("live sessions", async ({ step, tab, home }) => {
  new ClaudeLog(home, { at: Date.now() - 9 * DAY }).prompt("Long ago").say(160_000, "Done.");
  const heavy = new ClaudeLog(home).prompt("Heavy").say(160_000, "What next?");
  const waiting = new ClaudeLog(home).prompt("Waiting").say(9000, "What next?");
  const busy = new ClaudeLog(home).prompt("Busy").read(9000, "a.py");
  const strip = async () => (await tab.texts(".open a.row b")).map((text) => text.replace("LIVE", ""));

  await step("they stand in a strip above the history, worst and waiting first", async () => {
    await tab.open();
    await tab.see(".open ~ .past a.row", "Long ago");
    assert.deepEqual(await strip(), ["Heavy", "Waiting", "Busy"]);
    assert.deepEqual(await tab.texts(".state"), ["waits for a prompt", "waits for a prompt", "working"]);
  });

  await step("a row stays under the pointer while the order changes, and the click opens it", async () => {
    const { x, y } = await (await tab.see("a.row", "Waiting")).clickablePoint();
    await tab.point(x, y);
    busy.say(165_000, "Now it is heavy.");
    new ClaudeLog(home).prompt("Newcomer").say(166_000, "Hello.");
    await tab.find(".held");
    await tab.see("a.row", "165k");
    assert.deepEqual(await strip(), ["Heavy", "Waiting", "Busy"]);
    await tab.page.mouse.click(x, y);
    await tab.see("h1", "Waiting");
  });

  await step("the list moves on once the pointer has left", async () => {
    await tab.back();
    await (await tab.see("a.row", "Newcomer")).hover();
    new ClaudeLog(home).prompt("Latecomer").say(9000, "Hello.");
    await tab.find(".held");
    await tab.point();
    await tab.see("a.row", "Latecomer");
    await tab.miss(".held");
  });

  await step("nor does a link beside the timeline move under the pointer", async () => {
    const growing = new ClaudeLog(home)
      .prompt("Growing")
      .read(9000, "a.py", "x".repeat(9000))
      .read(12_000, "b.py", "x".repeat(90_000));
    await tab.open(growing.hash);
    await (await tab.see(".rail a.bar", "+3k")).hover();
    growing.say(42_000, "That was long.");
    await tab.find('svg.timeline[data-to="3"]');
    await tab.see(".rail a.bar:hover", "+3k");
    await tab.point();
    await tab.see(".rail a.bar", "+30k");
    await tab.open();
  });

  const select = async (selector, text) =>
    (await tab.see(selector, text)).evaluate((it) => getSelection().selectAllChildren(it));
  const selected = () => tab.page.evaluate(() => String(getSelection()));

  await step("news clears no selection, in a list or in a transcript", async () => {
    await select("a.row b", "Waiting");
    waiting.prompt("Go on").say(12_000, "Chosen words");
    await tab.see("a.row", "12k");
    assert.match(await selected(), /Waiting$/);
    await tab.open(`${waiting.hash}?view=transcript&turn=2`);
    await select(".entry", "Chosen words");
    waiting.prompt("And more").say(13_000, "Later words");
    await tab.find(".entry", "Later words");
    assert.equal(await selected(), "Chosen words");
  });

  await step("times and LIVE age with no news and no reload", async () => {
    await tab.open(heavy.hash);
    await tab.see("main header .live");
    await tab.page.evaluate(
      (later) => {
        Date.now = () => later;
      },
      Date.now() + 130 * MINUTE,
    );
    await tab.see("main header time", "2h ago");
    await tab.miss(".live");
  });
});

inEachBrowser("a log that changes, and a server that falters", async ({ step, tab, home, server }) => {
  const chat = new GptmeLog(home, "notes");
  for (let turn = 1; turn <= 6; turn++) chat.exchange(5000 + turn * 100, `Question ${turn}`, `Answer ${turn}`);
  new ClaudeLog(home, { project: "/home/dev/blog" }).prompt("Write a post").say(9000, "Written.");
  const line = await relay(tab.address);
  tab.address = line.address;

  await step("a transcript follows an undo, and a rewrite of an early turn", async () => {
    await tab.open(`${chat.hash}?view=transcript&turn=3.2`);
    await tab.hasChosen("Answer 3");
    await tab.see(".entry", "Answer 6");
    chat.rewrite((lines) => lines.slice(0, -4));
    await tab.miss(".turn", "Question 5");
    await tab.miss(".turn", "Answer 6");
    chat.rewrite((lines) => lines.map((it) => it.replace("Answer 1", "A better answer")));
    await tab.find(".entry", "A better answer");
    await tab.miss(".entry", "Answer 1");
    await tab.hasChosen("Answer 3");
  });

  await step("a slow answer shows as slow, with no old rows under the new filter", async () => {
    await tab.open();
    await tab.see("a.row", "Write a post");
    line.hold(/agent=gptme/);
    await tab.page.select("[name=agent]", "gptme");
    await tab.see("#slow");
    assert.deepEqual(await tab.texts("a.row"), []);
    line.mend();
    await tab.see("a.row", "Question 1");
    await tab.miss("#slow");
  });

  await step("an answer that comes late does not replace a newer one", async () => {
    line.hold(/agent=codex/);
    await tab.page.select("[name=agent]", "codex");
    await tab.see("#slow");
    await tab.page.select("[name=agent]", "claude");
    await tab.see("a.row", "Write a post");
    line.mend();
    await tab.page.evaluate(() => fetch("/v1/sessions"));
    await tab.see("a.row", "Write a post");
  });

  await step("a failed request says so, and can be tried again", async () => {
    line.lose(/agent=gptme/);
    await tab.page.select("[name=agent]", "gptme");
    await tab.see(".notice", "This cannot be loaded");
    assert.deepEqual(await tab.texts("a.row"), []);
    line.mend();
    await tab.click("button", "Try again");
    await tab.see("a.row", "Question 1");
  });

  await step("rows that could not be renewed stay, under a warning", async () => {
    line.lose(/agent=gptme/);
    chat.exchange(7000, "Question 7", "Answer 7");
    await tab.see("#failure", "Not up to date");
    await tab.see("a.row", "Question 1");
    line.mend();
  });

  await step("a lost server is reported", async () => {
    server.kill();
    await tab.see("#connection", "Disconnected");
  });
});
