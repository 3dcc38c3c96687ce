// The small pieces that several pages share.

import { el, fill, keyed, link, set, shape } from "./dom.js";
import { counted, short } from "./words.js";

/** A shape for each verdict, so that none depends on colour. */
export const SIGNS = { bounded: "●", mixed: "▲", bloated: "■" };

/** @param {{verdict: Answers.Verdict, score: number}} judgement */
export const badge = ({ verdict, score }) => el(`span.badge.${verdict}`, `${SIGNS[verdict]} ${verdict} ${score}`);

/** Text in which backticks mark commands. @param {string} text */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? el("code", part) : part));

/** @param {string} heading @param {string} help */
export const notice = (heading, help) => el("div.notice", el("b", heading), el("p.faint", ...prose(help)));

/** Stands where an answer will be, or else the reason why there is none. */
export const placeholder = () => el("div.placeholder", notice("Loading…", "The first time takes longest."));

/** A place for answers, which is cleared as soon as the question is another. */
export function answerArea() {
  const element = el("div.stack", placeholder());
  let asked = "";
  return {
    element,
    /** Returns whether the question is new. @param {unknown} question */
    expect(question) {
      const isNew = asked !== JSON.stringify(question);
      if (isNew) fill(element, placeholder());
      asked = JSON.stringify(question);
      return isNew;
    },
  };
}

/** @param {string} key @param {Child} summary @param {...Child} children */
export const fold = (key, summary, ...children) => el("details.rest", keyed(el("summary", summary), key), ...children);

/** @param {string} heading @param {...Child} children */
export const card = (heading, ...children) => el("section.card", el("h2", heading), ...children);

/** @param {...[string, number]} segments Each one's class and its share of the width. */
export function meter(...segments) {
  const parts = segments.map(([colour, share]) => {
    const part = el(`i.${colour}`);
    part.style.width = `${Math.min(share || 0, 1) * 100}%`;
    return part;
  });
  return el("div.meter", ...parts);
}

/**
 * A chart of labelled bars, scaled to the longest.
 * @param {{label: string, value: number, figure: string, note?: string, colour?: string, href?: string}[]} rows
 */
export function bars(rows) {
  const longest = Math.max(...rows.map((row) => row.value));
  return rows.map(({ label, value, figure, note, colour = "area-0", href }) => {
    const name = set(el("span.clip", label), { title: label });
    const below = note && set(el("span.note.clip.faint.small", note), { title: note });
    const parts = [name, el("span.faint", figure), below, meter([colour, value / longest])];
    return href ? link("bar", href, ...parts) : el("div.bar", ...parts);
  });
}

/** The curve drawn small, with the limit as its top. @param {Answers.Session} session @param {Answers.Verdict} verdict */
export function sparkline({ sketch, context }, verdict) {
  const top = Math.max(context.limit, ...sketch);
  const sizes = sketch.length === 1 ? [...sketch, ...sketch] : sketch;
  const points = sizes.map((tokens, index) => `${(index * 100) / (sizes.length - 1)},${29 - (tokens * 28) / top}`);
  const svg = shape("svg", { class: `spark ${verdict}`, viewBox: "0 0 100 30", preserveAspectRatio: "none" });
  svg.ariaHidden = "true";
  svg.append(shape("polygon", { points: `0,30 ${points.join(" ")} 100,30` }));
  svg.append(shape("polyline", { points: points.join(" ") }));
  return svg;
}

/** @param {Answers.Savings} savings @param {string} whom @param {string} colour */
function savedBy(savings, whom, colour) {
  if (!savings.saved_tokens) return [el("p.faint", `Nothing saved by ${whom}.`)];
  const figure = (/** @type {Answers.SourceSavings} */ source) =>
    (source.estimated ? "~" : "") + short(source.saved_tokens);
  const sources = Object.entries(savings.by_source).sort(([, a], [, b]) => b.saved_tokens - a.saved_tokens);
  const total = ` tokens saved by ${whom}, in ${counted(savings.count, "shortened output")}.`;
  return [
    el("p", el("b", figure(savings)), total),
    ...bars(sources.map(([label, it]) => ({ label, value: it.saved_tokens, figure: figure(it), colour }))),
  ];
}

/** @param {Answers.Saved} saved */
export function savingsCard(saved) {
  const { savings, outputs_outside_agents: outside, compaction_freed_tokens: freed } = saved;
  const parts = savings.count
    ? [
        ...savedBy(saved.saved_by_agents, "your agents themselves", "area-0"),
        ...savedBy(saved.saved_by_agentgem, "agentgem", "area-1"),
      ]
    : [el("p.faint", "No tool output was shortened.")];
  const notes = [
    outside > 0 &&
      `\`run\` shortened ${counted(outside, "output")} outside an agent, where there is no context to spare.`,
    freed > 0 && `Apart from that, compaction freed ${short(freed)} tokens.`,
    savings.estimated &&
      savings.saved_tokens > 0 &&
      "~ is an estimate from sizes in bytes. Tokens kept out are not money saved.",
    saved.skipped_ledger_rows > 0 &&
      `Skipped ${counted(saved.skipped_ledger_rows, "ledger row")} that could not be read.`,
  ];
  const element = card("Savings", ...parts, ...notes.map((note) => note && el("p.faint.small", ...prose(note))));
  element.classList.add("savings");
  return element;
}
