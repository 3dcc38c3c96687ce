// All sessions together: usage, the scorecard, insights and savings.

import { CULPRITS } from "./constants.js";
import { el, link } from "./dom.js";
import { filters } from "./filters.js";
import { nothing } from "./listing.js";
import { withParameters } from "./navigation.js";
import { answerArea, card, fold, meter, prose, savingsCard } from "./parts.js";
import { refill } from "./redraw.js";
import { overTime, spending, tiles, tools } from "./usage.js";
import { counted, dollars, dotted, linkTo, NO_PROJECT, percent, projectName, short } from "./words.js";

const PROJECTS_SHOWN = 10;
/** @type {Answers.Verdict[]} */
const VERDICTS = ["bounded", "mixed", "bloated"];

/** @typedef {(project: string | null) => string} Namer */

/** @param {Answers.Scorecard} scorecard @param {Record<string, string>} filter @param {Namer} name */
function scorecardCard({ projects }, filter, name) {
  const rows = projects.map(({ project, sessions, score, verdicts }) => {
    const byVerdict = VERDICTS.map((verdict) => /** @type {[string, number]} */ ([verdict, verdicts[verdict] ?? 0]));
    const split = dotted(...byVerdict.map(([verdict, share]) => share > 0 && `${percent(share)} ${verdict}`));
    return link(
      "bar.scores",
      withParameters("#/rubrics", { ...filter, project: project ?? NO_PROJECT }),
      el("span.clip", name(project), el("span.faint", ` · ${counted(sessions, "session")}`)),
      el("span.faint", `hygiene ${score}`),
      meter(...byVerdict),
      el("span.faint.small", split),
    );
  });
  const others = rows.splice(PROJECTS_SHOWN);
  const theirs = projects.slice(PROJECTS_SHOWN).reduce((sum, { sessions }) => sum + sessions, 0);
  const summary = el("p.bar", dotted(counted(others.length, "other project"), counted(theirs, "session")));
  return card(
    "Scorecard",
    el("p.faint.small", "Sessions by their worst verdict."),
    ...rows,
    others.length > 0 && fold("Scorecard", summary, ...others),
  );
}

/** @param {Answers.Culprit[]} culprits */
const culpritLines = (culprits) =>
  [...Map.groupBy(culprits, ({ kind }) => kind)].map(([kind, own]) =>
    el(
      "p.culprits.small",
      el("span.faint", `${CULPRITS[kind]}:`),
      ...own.flatMap(({ name, tokens }) => [" ", el("code", name), el("span.faint", ` ${short(tokens)}`)]),
    ),
  );

/** @param {Answers.Insights} answer @param {Namer} name */
function insightsCard({ insights }, name) {
  const weight = (/** @type {Answers.Insight} */ it) => (insights[0]?.cost_usd ? it.cost_usd : it.tokens);
  const habits = insights.map((insight) => {
    const { title, tokens, cost_usd, sessions, fix, culprits, evidence } = insight;
    const figure = dotted(cost_usd > 0 && dollars(cost_usd), `${short(tokens)} tokens`, counted(sessions, "session"));
    const cases = evidence.map(({ agent, session, project, address, detail }) =>
      link("clip.faint.small", linkTo({ agent, id: session }, address), `→ ${name(project)}: ${detail}`),
    );
    const bar = meter(["area-2", weight(insight) / weight(insights[0] ?? insight)]);
    return el(
      "div.habit",
      el("div.spread", el("b", title), el("span.faint.small", figure)),
      bar,
      el("p.small", ...prose(fix)),
      ...culpritLines(culprits),
      ...cases,
    );
  });
  return card("Costliest habits", ...habits, !habits.length && el("p.faint", "No costly habit was found."));
}

/** @returns {Page} */
export function overviewPage() {
  const [fields, area] = [filters(), answerArea()];
  return {
    element: el("div.stack", el("div.spread", el("h1", "Overview"), fields.element), area.element),
    rest: 10_000,
    async draw(occasion) {
      const filter = fields.read(occasion);
      area.expect(filter);
      const query = await fields.toQuery(occasion, filter);
      const labels = fields.projectLabels();
      /** @type {Namer} */
      const name = (project) => labels.get(project ?? NO_PROJECT) ?? projectName(project);
      const all = (/** @type {string} */ route, by = "") => occasion.ask(route, { ...query, by, limit: 0 });
      const [byDay, byProject, byModel, byTool, scorecard, insights, savings] = await Promise.all([
        ...["day", "project", "model", "tool"].map((by) => all("/v1/usage", by)),
        ...["/v1/scorecard", "/v1/insights", "/v1/savings"].map((route) => all(route)),
      ]);
      if (!byDay.rows.length && !scorecard.total) return refill(area.element, el("div.card", nothing(query)));
      const costs = [spending("Cost by project", byProject, name), spending("Cost by model", byModel, String)];
      const marks = el("div.stack", scorecardCard(scorecard, filter, name), savingsCard(savings));
      refill(
        area.element,
        byDay.rows.length > 0 && tiles(byDay),
        byDay.rows.length > 0 && overTime(byDay),
        el("div.thirds", ...costs, tools(byTool)),
        el("div.halves", marks, insightsCard(insights, name)),
      );
    },
  };
}
