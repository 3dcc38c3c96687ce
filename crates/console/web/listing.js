// A list of sessions that grows as it is scrolled, and holds still while it is in use.

import { liveSign } from "./clock.js";
import { AGENTS } from "./constants.js";
import { el, link, more } from "./dom.js";
import { amend } from "./navigation.js";
import { notice } from "./parts.js";
import { isInUse, onRelease, refill } from "./redraw.js";
import { byline, counted, exact, sessionPath, title } from "./words.js";

const STEP = 100;
// British English puts no comma before the "or".
const ANY_AGENT = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(Object.values(AGENTS));

/**
 * @typedef {{open: Answers.Session[], past: Answers.Session[], total: number}} Rows
 * @typedef {{route: string, headings: string[], hasStrip?: boolean, cells: Cells}} Layout
 * @typedef {(session: Answers.Session, about: HTMLElement, index: number) => Child[]} Cells
 */

/** @param {Record<string, string>} query */
export const nothing = ({ sort: _, ...query }) =>
  Object.values(query).some(Boolean)
    ? notice("No session matches", "Widen the filters.")
    : notice("No sessions yet", `Start ${ANY_AGENT}. \`agentgem doctor\` shows where logs are looked for.`);

/** @param {Rows} rows */
const paths = ({ open, past }) => [...open, ...past].map(({ path }) => path);

/**
 * The rows that are shown, each as it is now. More come only at the end, where they move no other.
 * @param {Rows} shown
 * @param {Rows} latest
 * @returns {Rows}
 */
function inOldOrder(shown, latest) {
  const fresh = new Map([...latest.open, ...latest.past].map((session) => [session.path, session]));
  const renew = (/** @type {Answers.Session} */ session) => fresh.get(session.path) ?? session;
  const known = new Set(paths(shown));
  const later = latest.past.slice(latest.past.findLastIndex(({ path }) => known.has(path)) + 1);
  return { open: shown.open.map(renew), past: [...shown.past.map(renew), ...later], total: latest.total };
}

/** @param {HTMLElement} element @param {Layout} layout */
export function listing(element, { route, headings, hasStrip, cells }) {
  /** @type {{shown: Rows, latest: Rows, labels: Map<string, string>, limit: number} | undefined} */
  let state;
  const moreButton = more(() => state && amend({ rows: String(state.limit + STEP) }));

  /** @param {string} classes @param {string} heading @param {Answers.Session[]} sessions */
  function table(classes, heading, sessions) {
    const rows = sessions.map((session, index) => {
      const facts = el("span.clip.faint.small", byline(session, state?.labels));
      const about = el("div.what", el("b.clip", liveSign(session), title(session)), facts);
      return link("row", `#${sessionPath(session.agent, session.id)}`, ...cells(session, about, index));
    });
    const names = headings.map((name) => el("span", name === "Session" ? heading : name));
    return rows.length > 0 && el(`div.${classes}.card.rows`, el("div.row.head", ...names), ...rows);
  }

  function show() {
    if (!state || !element.isConnected) return;
    state.shown = isInUse(element) ? inOldOrder(state.shown, state.latest) : state.latest;
    const { shown, latest } = state;
    const { open, past, total } = shown;
    const isHeld = String([open.length, paths(shown)]) !== String([latest.open.length, paths(latest)]);
    const count = `${exact(paths(latest).length)} of ${counted(total, "session")}`;
    refill(
      element,
      table("open", "Open now", open),
      table("past", open.length ? "Earlier" : "Session", past),
      paths(latest).length < total ? moreButton(`${count}: show more`) : el("p.more.faint", count),
      isHeld && el("p.held.small", "The list has changed. It holds still while you point at it or select in it."),
    );
  }

  onRelease(element, () => state && state.shown !== state.latest && !isInUse(element) && show());

  return {
    /** What is shown is no longer this list's. */
    forget() {
      state = undefined;
    },
    /** @param {Occasion} occasion @param {Record<string, string>} query @param {Map<string, string>} labels */
    async draw({ ask, parameters }, query, labels) {
      const limit = Math.max(Math.floor(Number(parameters.get("rows"))) || 0, STEP);
      /** @type {[Answers.Sessions, Answers.Sessions | undefined]} */
      const [{ total, sessions }, strip] = await Promise.all([
        ask(route, { ...query, limit }),
        hasStrip ? ask("/private/open", query) : undefined,
      ]);
      const open = strip?.sessions ?? [];
      const latest = { open, past: sessions.filter(({ path }) => open.every((it) => it.path !== path)), total };
      state = total ? { shown: state?.shown ?? latest, latest, labels, limit } : undefined;
      if (state) show();
      else refill(element, el("div.card", nothing(query)));
    },
  };
}
