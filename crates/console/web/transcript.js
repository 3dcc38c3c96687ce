// The verbatim transcript, a stretch of turns at a time.

import { button, byKey, el, fill, keyed, link, more, set } from "./dom.js";
import { chooseEntry, entryElement, entryKey } from "./entry.js";
import { redraw } from "./navigation.js";
import { placeholder, SIGNS } from "./parts.js";
import { holdStill } from "./place.js";
import { refill } from "./redraw.js";
import { linkTo, short, wholeTurn } from "./words.js";

const STEP = 25;
/** How many turns are loaded before the one that is wanted. */
const LEAD = 2;

/** @param {number} turn */
const turnKey = (turn) => `turn ${turn}`;

/** The turn of an element of the transcript. @param {string | undefined} key */
function turnOf(key) {
  const digits = key?.match(/^(?:turn|entry) (\d+)/)?.[1];
  return digits ? Number(digits) : undefined;
}

/** @param {string | null} text @returns {Answers.Address | undefined} */
function parseAddress(text) {
  const [, turn, entry = 0] = text?.match(/^(\d+)(?:\.(\d+))?$/) ?? [];
  return turn ? { turn: Number(turn), entry: Number(entry) } : undefined;
}

/** One turn on the page. */
class Block {
  /** @type {Answers.TranscriptTurn | undefined} */
  content;
  list = el("div.entries");

  /** @param {Answers.Report} report @param {number} turn */
  constructor(report, turn) {
    this.turn = turn;
    this.gutter = link("small.faint", linkTo(report, wholeTurn(turn)));
    this.element = set(keyed(el("article.turn", this.gutter, this.list), turnKey(turn)), { tabindex: -1 });
  }

  /**
   * An entry that is the same stays as the reader has left it.
   * @param {Answers.TranscriptTurn | undefined} content
   * @param {Answers.Point | undefined} point
   */
  show(content, point) {
    const [old, entries] = [[...this.list.children], content?.entries ?? []];
    for (const [index, entry] of entries.entries()) {
      if (!old[index]) this.list.append(entryElement(entry));
      else if (JSON.stringify(entry) !== JSON.stringify(this.content?.entries[index])) {
        old[index].replaceWith(entryElement(entry));
      }
    }
    for (const withdrawn of old.slice(entries.length)) withdrawn.remove();
    this.content = content;
    const size = point && el(`p.${point.verdict}`, `${SIGNS[point.verdict]} ${short(point.tokens)}`);
    refill(this.gutter, el("p", this.turn ? `Turn ${this.turn}` : "Start"), size);
  }
}

/** @param {string} route @returns {View} */
export function transcript(route) {
  const [head, body, foot] = [el("div"), el("div"), el("div")];
  /** @type {Map<number, Block>} */
  const blocks = new Map();
  /** The turns that are loaded, and the report that they agree with. @type {{first: number, last: number, report: Answers.Report} | undefined} */
  let loaded;
  /** The end at which the reader has asked for more. @type {"earlier" | "later" | undefined} */
  let wanted;
  /** What the address has led to, if the reader is to be taken there. @type {HTMLElement | null} */
  let target = null;

  const extend = (/** @type {typeof wanted} */ end) => () => {
    wanted = end;
    redraw();
  };
  const [earlierButton, laterButton] = [button("more", "Earlier turns", extend("earlier")), more(extend("later"))];

  /** @param {Answers.Report} report @param {number} from @param {number} to @param {Answers.TranscriptTurn[]} turns */
  function show(report, from, to, turns) {
    const contents = new Map(turns.map((turn) => [turn.number, turn]));
    const after = [...blocks.values()].filter(({ turn }) => turn > to).sort((a, b) => a.turn - b.turn);
    let next = after[0]?.element ?? null;
    body.querySelector(".placeholder")?.remove();
    for (let turn = to; turn >= from; turn--) {
      const [content, point] = [contents.get(turn), report.curve[turn - 1]];
      if (content || point) {
        const block = blocks.get(turn) ?? new Block(report, turn);
        if (!blocks.has(turn)) body.insertBefore(block.element, next);
        block.show(content, point);
        blocks.set(turn, block);
        next = block.element;
      } else {
        blocks.get(turn)?.element.remove();
        blocks.delete(turn);
      }
    }
  }

  /** @param {Occasion} occasion @param {Record<string, number>} range @returns {Promise<Answers.TranscriptTurn[]>} */
  const fetchTurns = async ({ ask }, range) => (await ask(`${route}/transcript`, range)).turns;

  /** @param {Occasion} occasion @param {Answers.Report} report @param {number[]} turns Those that must be there. */
  async function startAt(occasion, report, turns) {
    loaded = wanted = undefined;
    blocks.clear();
    for (const end of [head, foot]) fill(end);
    fill(body, placeholder());
    // Turn 0 is often empty, and not worth a button.
    const first = Math.min(...turns) - LEAD > 1 ? Math.min(...turns) - LEAD : 0;
    const last = Math.max(first, Math.max(...turns) - LEAD) + STEP;
    show(report, first, last, await fetchTurns(occasion, { from: first, to: last }));
    return { first, last, report };
  }

  /**
   * A log can change anywhere, by an undo or a rewrite. But mostly it grows, so the earlier turns are only compared.
   * @param {Occasion} occasion
   * @param {Answers.Report} report
   * @param {NonNullable<typeof loaded>} before
   */
  async function catchUp(occasion, report, { first, last, report: old }) {
    let from = Math.max(first, Math.min(old.turns, report.turns) - 1);
    let turns = await fetchTurns(occasion, { from: first, to: last, entries_from: from });
    const digests = new Map(turns.map(({ number, digest }) => [number, digest]));
    const numbers = [...digests.keys(), ...blocks.keys()];
    const changed = numbers.filter((turn) => turn < from && digests.get(turn) !== blocks.get(turn)?.content?.digest);
    if (changed.length) {
      from = Math.min(...changed);
      turns = await fetchTurns(occasion, { from, to: last });
    }
    show(report, from, last, turns);
    return { first, last, report };
  }

  /** @param {Occasion} occasion @param {NonNullable<typeof loaded>} before */
  async function loadEarlier(occasion, { first, last, report }) {
    const from = first - STEP > 1 ? first - STEP : 0;
    const turns = await fetchTurns(occasion, { from, to: first - 1 });
    holdStill(body.firstElementChild, () => {
      show(report, from, first - 1, turns);
      // The button is far above now, or gone.
      if (document.activeElement === earlierButton) blocks.get(first - 1)?.element.focus({ preventScroll: true });
      if (!from) fill(head);
    });
    return { first: from, last, report };
  }

  /** @param {Occasion} occasion @param {NonNullable<typeof loaded>} before */
  async function loadLater(occasion, { first, last, report }) {
    show(report, last + 1, last + STEP, await fetchTurns(occasion, { from: last + 1, to: last + STEP }));
    return { first, last: last + STEP, report };
  }

  /** Marks what `address` names, or its turn if it has no such entry. @param {Answers.Address | undefined} address @param {string} words */
  function choose(address, words) {
    for (const old of body.querySelectorAll(".chosen")) old.classList.remove("chosen");
    for (const old of body.querySelectorAll("mark")) old.replaceWith(old.textContent);
    if (!address) return null;
    const handle = byKey(entryKey(address), body) ?? byKey(turnKey(address.turn), body) ?? body.lastElementChild;
    if (!(handle instanceof HTMLElement)) return null;
    chooseEntry(handle, handle.matches(".turn") ? "" : words);
    return handle;
  }

  return {
    element: el("div.turns", head, body, foot),
    async draw(occasion, report) {
      const { parameters, arrival } = occasion;
      const address = parseAddress(parameters.get("turn"));
      // One who comes back to where they were reading stays there. Anyone else follows the address.
      const { anchor, focus } = arrival?.place ?? {};
      const readingAt = !address || !focus || turnOf(focus) !== undefined ? turnOf(anchor?.key) : undefined;
      const turn = Math.min(readingAt ?? address?.turn ?? 0, report.turns + 1);
      const isElsewhere = loaded && arrival && (turn < loaded.first || turn > loaded.last - LEAD);
      const alsoWanted = [address?.turn, turnOf(focus)].flatMap((other) =>
        other && Math.abs(other - turn) <= 4 * STEP ? other : [],
      );
      if (!loaded || isElsewhere || loaded.first > report.turns)
        loaded = await startAt(occasion, report, [turn, ...alsoWanted]);
      if (loaded.report !== report) loaded = await catchUp(occasion, report, loaded);
      if (wanted === "earlier" && loaded.first) loaded = await loadEarlier(occasion, loaded);
      if (wanted === "later") loaded = await loadLater(occasion, loaded);
      wanted = undefined;
      refill(head, loaded.first > 0 && earlierButton);
      refill(foot, loaded.last <= report.turns && laterButton("Later turns"));
      if (!arrival) return;
      const isLoaded = readingAt === undefined || blocks.has(address?.turn ?? -1);
      const chosen = choose(isLoaded ? address : undefined, parameters.get("words") ?? "");
      target = readingAt === undefined ? chosen : null;
    },
    follow() {
      const [entry, word] = [target?.closest(".chosen"), target?.closest(".chosen")?.querySelector("mark.best")];
      // The word may be far down in a box that scrolls by itself.
      word?.scrollIntoView({ block: "center" });
      entry?.scrollIntoView();
      word?.scrollIntoView({ block: "nearest" });
      target?.focus({ preventScroll: true });
      return Boolean(target);
    },
  };
}
