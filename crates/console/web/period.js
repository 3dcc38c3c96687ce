// The fields that choose a time: a recent span, a calendar month, or two dates.

import { el, set } from "./dom.js";
import { choice, narrow, showValue, textField } from "./fields.js";
import { refill } from "./redraw.js";

const DATES = "dates";
/** Each by its `since` and `until`. */
const SPANS = { "/": "All time", "today/": "Today", "7d/": "Last 7 days", "30d/": "Last 30 days" };
/** A log with a wrong clock must not make the list endless. */
const MAX_MONTHS = 60;

/** From this one back to that of `first`. @param {string | null} first */
function months(first) {
  const count = (/** @type {Date} */ date) => date.getFullYear() * 12 + date.getMonth();
  const now = new Date();
  const length = Math.min(Math.max(count(now) - count(new Date(first ?? now)) + 1, 2), MAX_MONTHS);
  const options = Array.from({ length }, (_, back) => {
    const start = new Date(now.getFullYear(), now.getMonth() - back);
    const month = `${start.getFullYear()}-${String(start.getMonth() + 1).padStart(2, "0")}`;
    return [`${month}/${month}`, start.toLocaleDateString("en", { month: "long", year: "numeric" })];
  });
  return Object.fromEntries(options);
}

export function periodFields() {
  const menu = choice("period", "Time", SPANS);
  // A year is a date too while it is being typed, and the least year keeps those from counting.
  const date = (/** @type {string} */ name, /** @type {string} */ label) =>
    set(textField(name, label, "date"), { min: "2000-01-01", max: "9999-12-31" });
  const ends = [date("since", "First day"), date("until", "Last day")];
  const range = el("span.range", ...ends);
  let wantsDates = false;
  range.hidden = true;
  menu.onchange = () => {
    wantsDates = menu.value === DATES;
    const [since = "", until = ""] = wantsDates ? ends.map((end) => end.value) : menu.value.split("/");
    narrow({ since, until });
  };

  return {
    elements: [menu, range],
    /** @param {Occasion} occasion @param {string | null} first When the first session began. */
    show(occasion, first) {
      const given = ends.map(({ name }) => occasion.parameters.get(name) ?? "");
      const areDates = given.every((end) => /^(\d{4}-\d\d-\d\d)?$/.test(end));
      wantsDates = areDates && (given.some(Boolean) || (wantsDates && !occasion.arrival));
      const value = wantsDates ? DATES : given.join("/");
      const options = { ...SPANS, [DATES]: "Choose dates…", ...months(first) };
      // An address may have any time that the commands take.
      options[value] ??= `${given[0] || "…"} to ${given[1] || "now"}`;
      refill(menu, ...Object.entries(options).map(([own, text]) => new Option(String(text), own)));
      menu.value = value;
      range.hidden = !wantsDates;
      for (const end of ends) showValue(end, occasion);
    },
  };
}
