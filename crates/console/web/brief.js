// The brief with which a fresh session would take up this one's work.

import { button, el, set } from "./dom.js";
import { placeholder } from "./parts.js";
import { refill } from "./redraw.js";

const HELP = "Paste this into a fresh session to take up the work.";

/** @param {string} route @returns {View} */
export function brief(route) {
  const [element, page, outcome] = [el("div.brief.stack", placeholder()), el("pre"), el("span.faint.small", HELP)];
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(page.textContent);
      refill(outcome, "Copied.");
    } catch {
      getSelection()?.selectAllChildren(page);
      refill(outcome, "The browser does not let the page copy. The brief is selected, for you to copy it.");
    }
  };
  const head = el("div.spread", set(outcome, { role: "status" }), button("copy", "Copy the brief", copy));
  /** @type {Answers.Report | undefined} */
  let shown;

  return {
    element,
    async draw({ ask }, report) {
      if (shown === report) return;
      /** @type {Answers.Handoff} */
      const { text } = await ask(`${route}/handoff`);
      shown = report;
      if (text !== page.textContent) refill(outcome, HELP);
      refill(page, text);
      refill(element, head, page);
    },
  };
}
