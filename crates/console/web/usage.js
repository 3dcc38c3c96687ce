// The overview's charts of tokens and cost.

import { el, set } from "./dom.js";
import { bars, card, fold } from "./parts.js";
import { dollars, dotted, exact, percent, short } from "./words.js";

const DAY = 86_400_000;
const LEAST_DAYS = 14;
const ROWS_SHOWN = 7;

/** What a column stands for in a span of up to so many days, and the first day of the column that has a date. */
const UNITS = [
  { name: "day", days: 100, start: (/** @type {Date} */ date) => date.getTime() },
  { name: "week", days: 700, start: (/** @type {Date} */ date) => date.getTime() - ((date.getUTCDay() + 6) % 7) * DAY },
  {
    name: "month",
    days: Infinity,
    start: (/** @type {Date} */ date) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth()),
  },
];

/** @param {Answers.Tally} tally */
const tokens = (tally) => tally.input + tally.output + tally.cache_write + tally.cache_read;

/** @param {Answers.Tally} tally */
const isPartlyPriced = (tally) => tally.cost_is_lower_bound || tally.unpriced_tokens > 0;

/** @param {Answers.Tally[]} tallies */
function cost(...tallies) {
  if (tallies.every((tally) => tally.cost_usd === null)) return tallies.some(isPartlyPriced) ? "unpriced" : "";
  return dollars(sum(tallies, (tally) => tally.cost_usd ?? 0)) + (tallies.some(isPartlyPriced) ? "+" : "");
}

/** @param {Answers.Tally[]} tallies @param {(tally: Answers.Tally) => number} part */
const sum = (tallies, part) => tallies.reduce((total, tally) => total + part(tally), 0);

/** @param {Answers.Usage} usage */
export function tiles({ totals, from, unpriced_models: unpriced }) {
  /** @param {string} name @param {string} figure @param {string} note */
  const tile = (name, figure, note) => card(name, el("p.figure", figure), el("p.faint.small", note));
  const cached = totals.cache_read / (tokens(totals) - totals.output || 1);
  return el(
    "div.tiles",
    tile("Tokens", short(tokens(totals)), `since ${from}`),
    tile(
      "Cost",
      cost(totals),
      dotted(
        isPartlyPriced(totals) ? "+ is a lower bound, at list prices" : "at list prices",
        unpriced.length > 0 && `no price for ${unpriced.join(", ")}`,
      ),
    ),
    tile("Requests", exact(totals.requests), `with ${exact(totals.invocations)} tool calls`),
    tile("From cache", percent(cached), "of the tokens sent"),
  );
}

/** Columns from the first day that had a request to the last. @param {Answers.Usage} usage */
export function overTime({ rows }) {
  const [last = 0, first = 0] = [rows[0], rows.at(-1)].map((row) => Date.parse(row?.key ?? "") || 0);
  const length = Math.max((last - first) / DAY + 1, LEAST_DAYS);
  const unit = /** @type {(typeof UNITS)[number]} */ (UNITS.find(({ days }) => length <= days));
  const name = (/** @type {Date} */ date) =>
    new Date(unit.start(date)).toISOString().slice(0, unit.name === "month" ? 7 : 10);
  const groups = Map.groupBy(rows, (row) => name(new Date(row.key)));
  const names = [...new Set(Array.from({ length }, (_, index) => name(new Date(last - (length - 1 - index) * DAY))))];
  const top = Math.max(1, ...[...groups.values()].map((group) => sum(group, tokens)));
  const columns = names.map((key) => {
    const [group, column] = [groups.get(key), el("i")];
    column.style.height = group ? `max(2px, ${(sum(group, tokens) * 100) / top}%)` : "0";
    return set(el("div", column), {
      title: dotted(key, group && `${short(sum(group, tokens))} tokens`, group && cost(...group)),
    });
  });
  return card(
    `Tokens by ${unit.name}`,
    el("p.faint.small", short(top)),
    set(el("div.days", ...columns), { role: "img", "aria-label": `At most ${short(top)} tokens a ${unit.name}` }),
    el("p.spread.faint.small", el("span", names[0]), el("span", names.at(-1))),
  );
}

/**
 * The first few rows, and one for all the others, which unfolds to them. So the card adds up to its total.
 * @param {string} heading
 * @param {Answers.UsageRow[]} rows
 * @param {(key: string) => string} name
 * @param {(rows: Answers.UsageRow[]) => {value: number, figure: string}} measure
 */
function breakdown(heading, rows, name, measure) {
  const others = rows.length > ROWS_SHOWN + 1 ? rows.slice(ROWS_SHOWN) : [];
  const [together, ...each] = bars([
    { label: `${exact(others.length)} others`, ...measure(others), colour: "area-none" },
    ...rows.map((row) => ({ label: name(row.key), ...measure([row]) })),
  ]);
  const folded = each.splice(rows.length - others.length);
  return card(heading, ...each, folded.length > 0 && fold(heading, together, ...folded));
}

/** @param {string} heading @param {Answers.Usage} usage @param {(key: string) => string} name */
export const spending = (heading, { rows }, name) =>
  breakdown(heading, rows, name, (some) => ({
    value: sum(some, (row) => row.cost_usd ?? 0),
    figure: dotted(short(sum(some, tokens)), cost(...some)),
  }));

/** @param {Answers.Usage} usage */
export function tools({ rows }) {
  const used = rows.filter((row) => row.invocations > 0);
  return breakdown("Calls by tool", used, String, (some) => {
    const value = sum(some, (row) => row.invocations);
    return { value, figure: exact(value) };
  });
}
