// The sessions that are open, then every other, newest first; or the hits of a search.

import { age } from "./clock.js";
import { el } from "./dom.js";
import { textField } from "./fields.js";
import { filters } from "./filters.js";
import { hitList } from "./hits.js";
import { listing } from "./listing.js";
import { answerArea, badge, meter, sparkline } from "./parts.js";
import { excess, size, state } from "./words.js";

/** No cell has more than two lines, so that a row keeps its height. @type {import("./listing.js").Cells} */
function cells(session, about) {
  const { now, context } = session;
  const fill = excess(context)
    ? el(`p.clip.${now.verdict}`, excess(context))
    : meter([now.verdict, (context.tokens ?? 0) / context.limit]);
  return [
    about,
    sparkline(session, now.verdict),
    el("div", badge(now)),
    el("div.wide.small", size(session), fill),
    el(
      "div.small",
      session.state !== "ended" && el(`p.state.clip.${session.state}`, state(session)),
      el("p.clip.faint", age(session.last_active)),
    ),
  ];
}

/** @returns {Page} */
export function historyPage() {
  const [fields, area] = [filters(textField("q", "Search all transcripts (press /)")), answerArea()];
  const headings = ["Session", "Curve", "Now", "Context", "Active"];
  const list = listing(area.element, { route: "/v1/sessions", headings, hasStrip: true, cells });
  const drawHits = hitList(area.element);
  return {
    element: el("div.stack", el("h1", "History"), fields.element, area.element),
    async draw(occasion) {
      const values = fields.read(occasion);
      if (area.expect(values)) list.forget();
      const query = await fields.toQuery(occasion, values);
      await (values.q ? drawHits(occasion, query) : list.draw(occasion, query, fields.projectLabels()));
    },
  };
}
