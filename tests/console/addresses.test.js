// Every jump, item, finding and hit leads to its entry.

import assert from "node:assert/strict";
import { ClaudeLog, GptmeLog } from "./logs.js";
import { inEachBrowser } from "./rig.js";

const PANIC = "panic: runtime error: invalid memory address";
const filler = (lines) => "a line of no interest\n".repeat(lines);

/** Turn 40 reads a huge file, so turn 41 is the one that has grown. */
function writeLongSession(home) {
  const log = new ClaudeLog(home).prompt("Find the crash");
  for (let turn = 1; turn <= 90; turn++) {
    const tokens = 9000 + turn * 200 + (turn > 40 ? 60_000 : 0);
    if (turn === 40) log.read(tokens, "api/huge.go", filler(10_000));
    else if (turn === 70) log.read(tokens, "crash.txt", `panic\n${filler(300)}${PANIC}\n${filler(300)}`);
    else if (turn >= 75) log.read(tokens, "api/again.go", filler(30));
    else log.read(tokens, `api/${turn}.go`);
  }
  return log;
}

inEachBrowser("one address for a thing", async ({ step, tab, home }) => {
  const long = writeLongSession(home);
  const scattered = "An error: the address is invalid. Do not panic; at runtime, memory is an error.";
  new ClaudeLog(home).prompt("Tidy the login").say(9000, scattered).say(9100, "Authentication is next.");
  const chat = new GptmeLog(home, "notes").exchange(5000, "Plan the week", "Planned.");
  chat.exchange(6000, "Where is the okapi?", "In the forest.");

  await step("a jump opens its cause, which was logged under the turn before", async () => {
    await tab.open(long.hash);
    await tab.click(".rail a.bar", "+60k");
    await tab.hasChosen("huge.go");
    await tab.see(".entry.chosen pre", "a line of no interest");
    assert.match(tab.page.url(), /turn=40\.2$/);
  });

  await step("it does so a second time, after the entry was closed and left", async () => {
    await tab.press("Enter");
    await tab.miss(".entry.chosen[open]");
    await tab.click(".rail a.bar", "+60k");
    await tab.hasChosen("huge.go");
  });

  await step("so does its label on the timeline, and Enter on its turn", async () => {
    await tab.open(long.hash);
    await tab.click("svg.timeline text", "+60k");
    await tab.hasChosen("huge.go");
    await tab.open(`${long.hash}?from=41&to=60`);
    await tab.find("svg.timeline");
    await tab.page.focus(".plot");
    await tab.press("Home", "Enter");
    await tab.hasChosen("huge.go");
  });

  await step("the largest item has the same address, and Back knows the one link from the other", async () => {
    await tab.open(long.hash);
    await tab.click(".rail a.bar", "Turn 40.2 · tool results");
    await tab.hasChosen("huge.go");
    await tab.back();
    await tab.hasFocus(".rail a.bar", "Turn 40.2 · tool results");
    await tab.press("Enter");
    await tab.hasChosen("huge.go");
  });

  await step("a finding opens the entry that it is about, and Back opens the one before", async () => {
    await tab.click(".finding a", "turn 90.1");
    await tab.hasChosen("again.go");
    await tab.back();
    await tab.hasChosen("huge.go");
    await tab.page.reload();
    await tab.hasChosen("huge.go");
  });

  await step("the exact phrase ranks first, and its words show far down a folded output", async () => {
    await tab.open();
    await tab.type("[name=q]", PANIC);
    await tab.see(".hit", "Tidy the login");
    await tab.see(".hit:first-child b", "Find the crash");
    await tab.see("p", "Quotes make a phrase");
    await tab.click(".hit");
    await tab.hasChosen("crash.txt");
    await tab.see(".chosen mark", PANIC);
  });

  await step("Back returns to the hit, and Enter follows it again", async () => {
    await tab.back();
    await tab.hasFocus(".hit", "Find the crash");
    await tab.press("Enter");
    await tab.see(".chosen mark", PANIC);
  });

  await step("words that are not in a row show where they stand closest", async () => {
    await tab.open(`${long.hash}?q=memory+panic`);
    await tab.click(".hit");
    await tab.see(".chosen mark", "memory");
  });

  await step("a star makes a prefix, and quotes leave only the phrase", async () => {
    await tab.open();
    await tab.type("[name=q]", "authenticat*");
    await tab.click(".hit", "Authentication is next.");
    await tab.hasChosen("Authentication is next.");
    await tab.see(".chosen mark", "Authentication");
    await tab.open();
    await tab.type("[name=q]", `"${PANIC}"`);
    await tab.see(".hit", "Find the crash");
    await tab.miss(".hit", "Tidy the login");
  });

  await step("a search within a session finds only its own", async () => {
    await tab.open(long.hash);
    await tab.find(".phase");
    await tab.press("/");
    await tab.page.keyboard.type("runtime");
    await tab.find(".hit", "at turn 70.2");
    assert.equal((await tab.texts(".hit")).length, 1);
    await tab.click(".hit");
    await tab.see(".chosen mark", "runtime");
  });

  await step("a prompt in the map and a hit lead to their entries in a gptme log", async () => {
    await tab.open(chat.hash);
    await tab.click(".landmark", "okapi");
    await tab.hasChosen("Where is the okapi?");
    await tab.open("#/sessions?q=forest");
    await tab.click(".hit", "Plan the week");
    await tab.hasChosen("In the forest.");
  });

  await step("an address that is malformed, or past the end, still shows a page", async () => {
    await tab.open(`${long.hash}?view=transcript&turn=900.3&words=%E0%A4%A`);
    await tab.see(".turn.chosen", "Turn 90");
    await tab.open("#/sessions/claude/%E0%A4%A");
    await tab.see(".notice", "This cannot be loaded");
  });
});
