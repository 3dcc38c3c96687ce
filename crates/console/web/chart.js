// Makes the server's drawing answer to the pointer and the keyboard.

import { button, el, fill, keyed, set } from "./dom.js";
import { amend } from "./navigation.js";
import { badge, notice } from "./parts.js";
import { exact, percent, short, spelled } from "./words.js";

const LEAST_DRAG = 8;
const TIP_WIDTH = 220;
const HELP = "Click a turn to open it, or drag to zoom. With the keyboard: ← → + − and Enter";
const LEAST_ZOOM = 4;

/** @param {Answers.Report} report @param {Answers.Point} point */
function describe(report, point) {
  const { turn, tokens, limit, at } = point;
  const growth = tokens - (report.curve[turn - 2]?.tokens ?? tokens);
  const here = (/** @type {{turn: number}} */ item) => item.turn === turn;
  const area = report.episodes.find(({ from, to }) => from <= turn && turn <= to)?.area;
  const notes = [
    `${percent(tokens / limit)} of the limit`,
    area && `in ${area}`,
    at && new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" }),
  ];
  const events = [
    turn > 1 && report.epochs.includes(turn) && "First turn after a compaction or a rewind",
    report.nudges.some(here) && `Nudge: ${point.verdict}`,
    ...report.jumps.filter(here).map((jump) => `Grew by ${spelled(jump.address)}: ${jump.label}`),
    report.briefs.some((brief) => brief.turn + 1 === turn) && "A brief was carried over",
    ...report.markers.filter(here).map((marker) => `${marker.kind}: ${marker.label}`),
  ];
  return [
    el("p.spread", el("b", `Turn ${turn}`), badge(point)),
    el("p", `${exact(tokens)} tokens`, growth !== 0 && ` (${growth > 0 ? "+" : "−"}${short(Math.abs(growth))})`),
    ...notes.map((note) => note && el("p.faint", note)),
    ...events.map((event) => event && el("p", event)),
  ];
}

/** @param {(address: string) => void} open */
export function chart(open) {
  const [drawing, cursor, tip] = [el("div"), el("div.cursor"), set(el("div.tip"), { role: "status" })];
  const label = "Timeline. The arrow keys move between turns, Enter opens one, and plus and minus zoom.";
  const plot = set(keyed(el("div.plot", drawing, cursor, tip), "timeline"), {
    tabindex: 0,
    role: "application",
    "aria-label": label,
  });
  const zoomOut = button("zoom.small", "Show all turns", () => amend({ from: "", to: "" }));
  let frame = { left: 0, right: 0, top: 0, bottom: 0, from: 1, to: 1 };
  /** @type {Answers.Report | undefined} */
  let shown;
  /** Where a drag began. @type {number | undefined} */
  let anchor;
  /** The mark or label on which it began. @type {Element | null} */
  let pressed = null;
  let current = 0;

  const step = () => (frame.right - frame.left) / (frame.to - frame.from + 1);
  const within = (/** @type {number} */ turn) => Math.min(Math.max(turn, frame.from), frame.to);
  const edge = (/** @type {number} */ turn) => frame.left + (turn - frame.from) * step();
  const turnAt = (/** @type {number} */ x) =>
    within(frame.from + Math.floor((x - plot.getBoundingClientRect().left - frame.left) / step()));

  /** A turn with a mark opens what the mark stands for: the cause of a jump lies in the turn before. @param {number} turn */
  const openAt = (turn, sign = drawing.querySelector(`[data-turn="${turn}"]`)) =>
    open(sign?.getAttribute("data-address") ?? String(turn));

  /** Marks `turn`, or the run from `other` to it. Turn 0 marks nothing. @param {number} turn */
  function mark(turn, other = turn) {
    current = turn;
    const point = shown?.curve[turn - 1];
    cursor.hidden = tip.hidden = !point;
    if (!shown || !point) return;
    const [left, right] = [edge(Math.min(turn, other)), edge(Math.max(turn, other) + 1)];
    const [top, height] = [`${frame.top}px`, `${frame.bottom - frame.top}px`];
    Object.assign(cursor.style, { left: `${left}px`, width: `${right - left}px`, top, height });
    const tipLeft = right + TIP_WIDTH + 10 < frame.right ? right + 10 : Math.max(0, left - TIP_WIDTH - 10);
    Object.assign(fill(tip, ...describe(shown, point)).style, { left: `${tipLeft}px`, top });
  }

  /** Around the marked turn, or else the middle. @param {number} factor */
  function zoom(factor) {
    const turns = shown?.curve.length ?? 1;
    const length = Math.min(Math.max(Math.round((frame.to - frame.from + 1) * factor), LEAST_ZOOM), turns);
    const middle = current || (frame.from + frame.to) / 2;
    const from = Math.min(Math.max(Math.round(middle - (length - 1) / 2), 1), turns - length + 1);
    amend(length === turns ? { from: "", to: "" } : { from: String(from), to: String(from + length - 1) });
  }

  plot.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    anchor = event.clientX;
    pressed = event.target instanceof Element ? event.target.closest("[data-address]") : null;
    plot.setPointerCapture(event.pointerId);
  });
  plot.addEventListener("pointermove", (event) => mark(turnAt(event.clientX), turnAt(anchor ?? event.clientX)));
  plot.addEventListener("pointerup", (event) => {
    if (anchor === undefined) return;
    const [start, end] = [turnAt(anchor), turnAt(event.clientX)];
    if (start === end || Math.abs(event.clientX - anchor) < LEAST_DRAG) openAt(end, pressed ?? undefined);
    else amend({ from: String(Math.min(start, end)), to: String(Math.max(start, end)) });
    anchor = undefined;
  });
  for (const name of ["pointerleave", "pointercancel", "blur"]) {
    plot.addEventListener(name, () => {
      anchor = undefined;
      mark(0);
    });
  }
  plot.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const factor = { "+": 0.5, "=": 0.5, "-": 2, 0: Infinity }[event.key];
    const stride = event.shiftKey ? 10 : 1;
    const target = { ArrowLeft: current - stride, ArrowRight: current + stride, Home: frame.from, End: frame.to }[
      event.key
    ];
    if (target !== undefined) mark(within(target));
    else if (factor) zoom(factor);
    else if (event.key === "Enter" && current) openAt(current);
    else return;
    event.preventDefault();
  });
  mark(0);
  zoomOut.hidden = true;

  return {
    element: el("section.card", el("div.spread.small", el("span.faint", HELP), zoomOut), plot),
    width: () => Math.floor(plot.getBoundingClientRect().width),
    /** @param {Answers.Report} report @param {string} svg Drawn by the server, which escapes the log's text. */
    show(report, svg) {
      shown = report;
      if (!svg)
        return void fill(drawing, notice("Nothing to draw yet", "The curve begins with the model's first reply."));
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
      const read = (/** @type {string} */ name) => Number(picture.getAttribute(`data-${name}`));
      frame = {
        left: read("left"),
        right: read("right"),
        top: read("top"),
        bottom: read("bottom"),
        from: read("from"),
        to: read("to"),
      };
      fill(drawing, picture);
      zoomOut.hidden = frame.from === 1 && frame.to === report.curve.length;
      mark(current && within(current));
    },
  };
}
