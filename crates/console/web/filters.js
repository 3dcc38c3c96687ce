// The row of fields that narrows a page. What is chosen there goes along to the other tabs.

import { AGENTS } from "./constants.js";
import { el, set } from "./dom.js";
import { choice, showValue, textField } from "./fields.js";
import { withParameters } from "./navigation.js";
import { periodFields } from "./period.js";
import { refill } from "./redraw.js";
import { projectLabels } from "./words.js";

const SHARED = ["project", "agent", "since", "until"];
/** @type {Record<string, string[]>} */
const OF_ONE_TAB = { sessions: ["q"], rubrics: ["sort"] };
/** Projects come rarely, and news comes all the time. */
const CHOICES_LAST = 10_000;

/** @param {Record<string, string>} changes */
export function linkTabs(changes = {}) {
  const values = { ...JSON.parse(sessionStorage.getItem("filters") ?? "{}"), ...changes };
  sessionStorage.setItem("filters", JSON.stringify(values));
  for (const tab of document.querySelectorAll("nav a")) {
    const name = tab.getAttribute("data-tab") ?? "";
    const own = [...(OF_ONE_TAB[name] ?? []), ...SHARED].map((key) => [key, values[key]]);
    set(tab, { href: withParameters(`#/${name}`, Object.fromEntries(own)) });
  }
}

/** @param {...(HTMLInputElement | HTMLSelectElement)} own The fields that only this page has. */
export function filters(...own) {
  const [project, offers] = [set(textField("project", "Project"), { list: "projects" }), el("datalist")];
  const [agent, period] = [choice("agent", "Agent", { "": "All agents", ...AGENTS }), periodFields()];
  const names = [...own.map(({ name }) => name), ...SHARED];
  /** @type {Answers.Choices} */
  let choices = { projects: [], since: null };
  let choicesAt = 0;
  offers.id = "projects";

  /** @param {Occasion} occasion */
  async function renewChoices(occasion) {
    if (choices.projects.length && Date.now() - choicesAt < CHOICES_LAST) return;
    choices = await occasion.ask("/private/choices");
    choicesAt = Date.now();
    const labels = [...projectLabels(choices.projects)].sort(([, a], [, b]) => a.localeCompare(b));
    refill(offers, ...labels.map(([path, label]) => new Option(label, path)));
    period.show(occasion, choices.since);
  }

  return {
    element: el("div.filters", ...own, project, offers, agent, ...period.elements),
    /** Shows the address's values, and returns them. @param {Occasion} occasion */
    read(occasion) {
      for (const field of [...own, project, agent]) showValue(field, occasion);
      period.show(occasion, choices.since);
      const values = Object.fromEntries(names.map((name) => [name, occasion.parameters.get(name) ?? ""]));
      linkTabs(values);
      return values;
    },
    /**
     * The values as the server takes them. A project that was offered is meant exactly; other text is part of a name.
     * @param {Occasion} occasion
     * @param {Record<string, string>} values
     */
    async toQuery(occasion, { project = "", ...rest }) {
      await renewChoices(occasion);
      return { ...rest, [choices.projects.includes(project) ? "project_is" : "project_has"]: project };
    },
    /** A name for each project that no other has. */
    projectLabels: () => projectLabels(choices.projects),
  };
}
