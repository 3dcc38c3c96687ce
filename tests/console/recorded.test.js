// Follows addresses in logs that agents wrote. AGENTGEM_TEST_LOGS names a folder that holds them as a home would.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { GptmeLog } from "./logs.js";
import { inEachBrowser, run } from "./rig.js";

const LOGS = process.env.AGENTGEM_TEST_LOGS;

async function followAll({ step, tab, home }) {
  const ask = (route) => tab.page.evaluate(async (route) => (await fetch(route)).json(), route);
  const visit = (hash) => tab.page.evaluate((hash) => location.assign(hash), hash);
  await tab.open();
  await tab.find("a.row");
  const { sessions } = await ask("/v1/sessions?limit=0");

  for (const { agent, id, title } of sessions) {
    const route = `/sessions/${agent}/${encodeURIComponent(id)}`;
    const { report } = await ask(`/private${route}/timeline?width=800`);
    const [jump] = report.jumps;

    await step(`the largest jump of ${agent} ${id}${jump ? "" : ", which has none"}`, async () => {
      await visit(`#${route}`);
      await tab.find("main header", id);
      if (!jump) return tab.miss(".rail h2", "Biggest jumps");
      await tab.click(".rail a.bar", "+");
      await tab.hasChosen();
      await tab.hasFocus(`[data-key="entry ${jump.address.turn}.${jump.address.entry}"]`);
    });

    await step(`a hit in ${agent} ${id}`, async () => {
      const { turns } = await ask(`/private${route}/transcript?from=0&to=40`);
      const entries = turns.flatMap((turn) => turn.entries);
      // A word from a folded output, if there is one, since those are the hardest to show.
      const folded = entries
        .filter(({ kind }) => kind === "result")
        .map(({ text }) => text.slice(0, 1000).replace(/\S*$/, ""));
      const word = [title, ...folded]
        .join(" ")
        .match(/(?<=\s|^)[a-z]{4,}(?=\s)/gi)
        .at(-1);
      await tab.type("[name=q]", word);
      await tab.click(".hit:last-child", "");
      await tab.hasChosen();
      const mark = await tab.see(".chosen mark");
      assert.equal(await mark.evaluate((it) => it.textContent.toLowerCase()), word.toLowerCase());
    });
  }

  for (const { id } of sessions.filter(({ agent }) => agent === "gptme")) {
    await step(`an undo in gptme ${id}`, async () => {
      const log = new GptmeLog(home, id);
      await tab.open(`${log.hash}?view=transcript&turn=1.1`);
      await tab.hasChosen();
      await tab.find(".turn", "Turn 2");
      log.rewrite((lines) => {
        const roles = lines.map((line) => JSON.parse(line).role);
        // The second turn begins with its prompt, if it has one.
        const second = roles.findIndex((role, index) => index > roles.indexOf("assistant") && role !== "system");
        return lines.slice(0, second);
      });
      await tab.miss(".turn", "Turn 2");
      await tab.hasChosen();
    });
  }
}

inEachBrowser("recorded sessions", followAll, {
  skip: !LOGS && "AGENTGEM_TEST_LOGS is not set",
  prepare(home) {
    cpSync(LOGS, home, { recursive: true });
    run(home, "warm");
  },
});
