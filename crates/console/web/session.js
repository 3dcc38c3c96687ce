// One session: its timeline, the rail, and below them the map, the transcript, the brief or the hits of a search.

import { brief } from "./brief.js";
import { chart } from "./chart.js";
import { age, liveSign } from "./clock.js";
import { button, el, fill } from "./dom.js";
import { showValue, textField } from "./fields.js";
import { hitList } from "./hits.js";
import { map } from "./map.js";
import { address, amend, go, withParameters } from "./navigation.js";
import { answerArea, placeholder } from "./parts.js";
import { rail } from "./rail.js";
import { refill, steadyRefill } from "./redraw.js";
import { transcript } from "./transcript.js";
import { byline, dotted, sessionPath, state, title } from "./words.js";

const TABS = { map: "Map", transcript: "Transcript", brief: "Brief" };

/** @param {string} agent @param {string} session @returns {View} */
function search(agent, session) {
  const area = answerArea();
  const drawHits = hitList(area.element);
  return {
    element: area.element,
    draw(occasion) {
      const query = { q: occasion.parameters.get("q") ?? "", agent, session };
      area.expect(query);
      return drawHits(occasion, query);
    },
  };
}

/** @param {URLSearchParams} parameters */
const zoomOf = (parameters) => ({ from: parameters.get("from") ?? "", to: parameters.get("to") ?? "" });

/** @param {string} turn A turn, or an entry in one. */
function openTurn(turn) {
  const { path, parameters } = address();
  go(withParameters(path, { view: "transcript", turn, ...zoomOf(parameters) }));
}

/** @param {string} agent @param {string} id @returns {Page} */
export function sessionPage(agent, id) {
  const route = `/private${sessionPath(agent, id)}`;
  const [header, side, body] = [el("header", placeholder()), el("aside.rail.stack"), el("div.view")];
  const [timeline, field] = [chart(openTurn), textField("q", "Search this session (press /)")];
  const views = { map: map(route), transcript: transcript(route), brief: brief(route), search: search(agent, id) };
  const tabs = Object.entries(TABS).map(([name, label]) =>
    button("tab", label, () => amend({ view: name === "map" ? "" : name, turn: "", words: "", q: "" })),
  );
  const lower = el("section.card", el("div.spread", el("div.toggle", ...tabs), field), body);
  const element = el("div.session.unread", header, timeline.element, side, lower);
  const refillRail = steadyRefill(side);
  let view = views.map;
  /** What the timeline shows. @type {{report: Answers.Report, frame: string} | undefined} */
  let shown;

  /** @param {Occasion} occasion @param {Record<string, string | number>} frame */
  async function drawUpperPart({ ask }, frame) {
    /** @type {[{svg: string, report: Answers.Report}, Answers.Contents]} */
    const [{ svg, report }, contents] = await Promise.all([ask(`${route}/timeline`, frame), ask(`${route}/context`)]);
    document.title = `${title(report)} · agentgem`;
    const facts = dotted(report.state !== "ended" && state(report), byline(report));
    const subtitle = el("p.faint", liveSign(report), `${facts} · `, age(report.last_active), ` · ${id}`);
    refill(header, el("h1", title(report)), subtitle);
    timeline.show(report, svg);
    refillRail(...rail(report, contents));
    element.classList.remove("unread");
    return { report, frame: JSON.stringify(frame) };
  }

  /** @param {Occasion} occasion */
  function chooseView(occasion) {
    const named = occasion.parameters.get("view");
    const tab = named === "transcript" || named === "brief" ? named : "map";
    view = occasion.parameters.get("q") ? views.search : views[tab];
    for (const one of tabs) one.ariaPressed = String(view === views[tab] && one.textContent === TABS[tab]);
    showValue(field, occasion);
    if (body.firstChild !== view.element) fill(body, view.element);
  }

  return {
    element,
    caresFor: (session) => session.agent === agent && session.id === id,
    follow: () => view.follow?.() ?? false,
    async draw(occasion) {
      const frame = { width: timeline.width(), ...zoomOf(occasion.parameters) };
      if (occasion.hasNews || shown?.frame !== JSON.stringify(frame)) shown = await drawUpperPart(occasion, frame);
      chooseView(occasion);
      await view.draw(occasion, shown.report);
    },
  };
}
