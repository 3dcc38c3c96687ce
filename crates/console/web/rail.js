// What the timeline means, in cards beside it.

import { CATEGORIES } from "./constants.js";
import { el, link } from "./dom.js";
import { badge, bars, card, meter, prose, savingsCard } from "./parts.js";
import { counted, dotted, excess, linkTo, percent, short, size, spelled, turnsLeft, wholeTurn } from "./words.js";

const MAX_ROWS = 6;
const AREA_COLOURS = 6;

/** @param {Answers.Report} report @param {Answers.Address} address */
const turnLink = (report, address) => link("link", linkTo(report, address), `turn ${spelled(address)}`);

/** @param {Answers.Report} report */
function verdict(report) {
  const { now, worst, context, cut, advice, skipped_lines: skipped } = report;
  const [left, brief] = [context.turns_left, report.briefs.at(-1)];
  const forecast = excess(context) || (left !== null && turnsLeft(left));
  return el(
    "section.card.standing",
    el(
      `p.spread.figure.${now.verdict}`,
      el("span", now.verdict),
      el("span", String(now.score), el("small.faint", " / 100")),
    ),
    meter([now.verdict, (context.tokens ?? 0) / context.limit]),
    el("p", dotted(size(report), forecast)),
    el("p.faint.small", `Limit: ${context.limit_source}`),
    worst.score < now.score && el("p", "Worst: ", badge(worst), " at ", turnLink(report, wholeTurn(worst.turn))),
    cut &&
      el(
        "p.small",
        "A fresh session from ",
        turnLink(report, wholeTurn(cut.turn)),
        ` would have sent ${short(cut.saved_tokens)} fewer tokens.`,
      ),
    brief && el("p.small", "A brief was carried over at ", turnLink(report, brief), "."),
    advice && el("p.small", ...prose(advice)),
    skipped > 0 && el("p.mixed.small", `Skipped ${counted(skipped, "line")} that could not be read.`),
  );
}

/** @param {Answers.Report} report @param {string} heading @param {Answers.Finding[]} list @param {boolean} advises */
function findings(report, heading, list, advises) {
  const rows = list.map(({ id, weight, detail, advice, address }) =>
    el(
      "div.finding",
      el("p.spread", el("span", el("b", id), " at ", turnLink(report, address)), el("span.faint", `−${weight}`)),
      el("p", detail),
      advises && el("p.faint", ...prose(advice)),
    ),
  );
  return rows.length > 0 && card(heading, ...rows);
}

/** @param {Answers.Report} report */
function jumps(report) {
  const rows = report.jumps.slice(0, MAX_ROWS).map(({ address, tokens, cause, label }) => ({
    label: `Turn ${spelled(address)} · ${cause}`,
    note: label,
    value: tokens,
    figure: `+${short(tokens)}`,
    href: linkTo(report, address),
  }));
  return rows.length > 0 && card("Biggest jumps", ...bars(rows));
}

/** @param {Answers.Contents} contents */
function largest({ session, largest: items }) {
  const rows = items.slice(0, MAX_ROWS).map(({ address, category, tokens, label }) => ({
    label: `Turn ${spelled(address)} · ${CATEGORIES[category].toLowerCase()}`,
    note: label,
    value: tokens,
    figure: short(tokens),
    href: linkTo(session, address),
  }));
  return rows.length > 0 && card("Largest items", ...bars(rows));
}

/** Areas take their colours in the order in which they first come, as in the drawing. @param {Answers.Report} report */
function areas(report) {
  /** @type {Map<string, {label: string, value: number, colour: string, href: string}>} */
  const known = new Map();
  for (const { area, from, to } of report.episodes) {
    if (area === null) continue;
    const colour = `area-${known.size % AREA_COLOURS}`;
    const row = known.get(area) ?? { label: area, value: 0, colour, href: linkTo(report, wholeTurn(from)) };
    known.set(area, { ...row, value: row.value + to - from + 1 });
  }
  const rows = [...known.values()].sort((a, b) => b.value - a.value).slice(0, MAX_ROWS);
  const heading = known.size > rows.length ? `Areas (${rows.length} of ${known.size})` : "Areas";
  return rows.length > 0 && card(heading, ...bars(rows.map((row) => ({ ...row, figure: counted(row.value, "turn") }))));
}

/** @param {Answers.Contents} contents */
function filling({ tokens: total, categories }) {
  const rows = categories
    .filter(({ tokens }) => tokens > 0)
    .map(({ name, tokens }) => ({
      label: CATEGORIES[name],
      value: tokens,
      figure: `${short(tokens)} · ${percent(tokens / (total ?? tokens))}`,
    }));
  return card("What fills the window", ...bars(rows), !rows.length && el("p.faint", "Not known until the next reply."));
}

/** @param {Answers.Report} report @param {Answers.Contents} contents */
export const rail = (report, contents) => [
  verdict(report),
  findings(report, "Factors now", report.now.factors, true),
  report.worst.score < report.now.score &&
    findings(report, `Factors at turn ${report.worst.turn}`, report.worst.factors, false),
  jumps(report),
  areas(report),
  filling(contents),
  largest(contents),
  savingsCard(contents),
];
