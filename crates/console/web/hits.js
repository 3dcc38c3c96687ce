// The turns that hold the words searched for.

import { age } from "./clock.js";
import { el, link } from "./dom.js";
import { notice, prose } from "./parts.js";
import { steadyRefill } from "./redraw.js";
import { dotted, linkTo, projectName, spelled } from "./words.js";

const MAX_HITS = 50;
const SYNTAX = 'Quotes make a phrase, as in `"exact phrase"`, and a star makes a prefix, as in `authenticat*`.';

/** @param {Answers.Hit} hit @param {Record<string, string>} query */
function row({ agent, session, title, project, address, at, kind, snippet, highlights }, query) {
  const letters = [...snippet];
  const borders = [0, ...highlights.flat()];
  const pieces = borders.map((start, index) =>
    el(index % 2 ? "mark" : "span", letters.slice(start, borders[index + 1]).join("")),
  );
  const isOfAll = !query.session;
  const place = dotted(isOfAll && projectName(project), isOfAll && agent, `${kind} at turn ${spelled(address)}`);
  return link(
    "hit",
    `${linkTo({ agent, id: session }, address)}&${new URLSearchParams({ words: query.q ?? "" })}`,
    isOfAll && el("b.clip", title ?? "Untitled session"),
    el("p.faint.small", `${place} · `, age(at)),
    ...pieces,
  );
}

/** @param {HTMLElement} element */
export function hitList(element) {
  const show = steadyRefill(element);
  /** @param {Occasion} occasion @param {Record<string, string>} query */
  return async ({ ask }, query) => {
    /** @type {Answers.Hits} */
    const { hits } = await ask("/v1/search", { ...query, limit: MAX_HITS });
    const none = !hits.length && notice("No turn has these words", "All of them must occur whole, in one message.");
    const cut = hits.length === MAX_HITS && `The first ${MAX_HITS} hits. Add a word or a filter. `;
    const rows = hits.map((hit) => row(hit, query));
    show(el("div.card.rows", none, ...rows), el("p.more.faint.small", cut, ...prose(SYNTAX)));
  };
}
