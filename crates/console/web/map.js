// A session's phases, between its prompts and compactions.

import { el, link, more } from "./dom.js";
import { amend } from "./navigation.js";
import { notice, placeholder } from "./parts.js";
import { refill } from "./redraw.js";
import { linkTo, short, wholeTurn } from "./words.js";

const STEP = 200;

/** @param {Answers.Report} report @param {Answers.Phase} phase */
function phaseRow(report, { activity, from, to, tokens, tools, skills }) {
  const calls = tools.map(({ name, calls }) => el("code", calls > 1 ? `${name} ×${calls}` : name));
  return link(
    "phase",
    linkTo(report, wholeTurn(from)),
    el("span.faint", from === to ? String(from) : `${from}–${to}`),
    el(`span.activity.${activity}`, calls.length || skills.length ? activity : "replying"),
    el("span.chips", ...skills.map((skill) => el("code.skill", `◆ ${skill}`)), ...calls),
    el("span.faint", short(tokens)),
  );
}

/** @param {Answers.Report} report @param {Answers.Landmark} landmark */
const landmarkRow = (report, { address, prompt }) =>
  prompt === null
    ? link("landmark.compaction", linkTo(report, address), "↺ The context was compacted")
    : link("landmark", linkTo(report, address), prompt || "(an image)");

/** @param {string} route @returns {View} */
export function map(route) {
  const element = el("div.map", placeholder());
  let most = STEP;
  const moreButton = more(() => amend({ rows: String(most + STEP) }));
  /** @type {{report: Answers.Report, answer: Answers.SessionMap} | undefined} */
  let known;

  return {
    element,
    async draw({ ask, parameters }, report) {
      if (known?.report !== report) known = { report, answer: await ask(`${route}/phases`) };
      most = Math.max(Number(parameters.get("rows")) || 0, STEP);
      // The sort is stable, so the landmarks before a turn stay in order and above its phase.
      const rows = [
        ...known.answer.landmarks.map((it) => ({ turn: it.next_turn, draw: () => landmarkRow(report, it) })),
        ...known.answer.phases.map((it) => ({ turn: it.from, draw: () => phaseRow(report, it) })),
      ].sort((a, b) => a.turn - b.turn);
      refill(
        element,
        !rows.length && notice("No phases yet", "They begin with the model's first reply."),
        ...rows.slice(0, most).map((row) => row.draw()),
        rows.length > most && moreButton("Later phases"),
      );
    },
  };
}
