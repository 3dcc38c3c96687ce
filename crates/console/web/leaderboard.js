// Sessions ranked by their worst moment.

import { el } from "./dom.js";
import { choice } from "./fields.js";
import { filters } from "./filters.js";
import { listing } from "./listing.js";
import { answerArea, badge, sparkline } from "./parts.js";
import { dotted } from "./words.js";

const EXPLANATION =
  "Each session at its worst turn, worst first. Its drift score counts only the factors of a messy session, such as " +
  "sprawl and rereading, and not those of size. 100 means that none fired.";

/** @type {import("./listing.js").Cells} */
function cells(session, about, index) {
  const [factor, ...others] = session.worst.factors;
  const drift = session.drift_score < 100 ? `drift score ${session.drift_score}` : "no drift";
  const name = el(
    "span.clip",
    factor?.id ?? "no factor fired",
    ...others.map(({ id }) => el("span.faint.small", ` + ${id}`)),
  );
  return [
    el("span.wide.faint", String(index + 1)),
    about,
    sparkline(session, session.worst.verdict),
    el("div", badge(session.worst)),
    el("div", name, el("span.clip.faint.small", dotted(drift, factor?.detail))),
  ];
}

/** @returns {Page} */
export function leaderboardPage() {
  const fields = filters(choice("sort", "Rank by", { "": "By worst score", drift: "By drift score" }));
  const [area, headings] = [answerArea(), ["#", "Session", "Curve", "Worst", "Top factor"]];
  const list = listing(area.element, { route: "/v1/hygiene", headings, cells });
  const heading = el("div.spread", el("h1", "Leaderboard"), fields.element);
  return {
    element: el("div.stack.ranked", heading, el("p.faint", EXPLANATION), area.element),
    async draw(occasion) {
      const values = fields.read(occasion);
      if (area.expect(values)) list.forget();
      await list.draw(occasion, await fields.toQuery(occasion, values), fields.projectLabels());
    },
  };
}
