// Times, sizes and names as people say them.

import { MAX_FORECAST } from "./constants.js";

/** How the server spells the lack of a project. */
export const NO_PROJECT = "(none)";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** `950`, `9.5k`, `141k`, `2.9M`. @param {number} tokens */
export const short = (tokens) => compact.format(tokens).replace("K", "k").replace("B", "G");

/** @param {number} number */
export const exact = (number) => number.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;

/** `68k over the limit`, or false within it. @param {Answers.Context} context */
export const excess = ({ tokens, limit }) =>
  tokens !== null && tokens > limit && `${short(tokens - limit)} over the limit`;

/** @param {number} turns */
export function turnsLeft(turns) {
  if (turns > MAX_FORECAST) return `over ${MAX_FORECAST} turns left`;
  return turns ? `about ${counted(turns, "turn")} left` : "at the limit";
}

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} amount */
export const dollars = (amount) => amount.toLocaleString("en", { style: "currency", currency: "USD" });

/** @param {...(string | null | undefined | false)} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {string} time */
export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)}h ago`;
  if (minutes < 14 * 24 * 60) return `${Math.floor(minutes / 60 / 24)}d ago`;
  return new Date(time).toLocaleDateString("en", { dateStyle: "medium" });
}

/** @param {Answers.Session} session */
export const state = ({ state, waiting_for: wanted }) =>
  wanted ? `waits for ${{ prompt: "a prompt", answer: "an answer", permission: "permission" }[wanted]}` : state;

/** @param {string | null} project */
export const projectName = (project) => project?.split(/[/\\]/).findLast(Boolean) ?? "no project";

/** Each project's name, with as many of the folders above it as tell it from the others. @param {string[]} projects */
export function projectLabels(projects) {
  /** @type {Map<string, string>} */
  const labels = new Map();
  for (let depth = 1, left = projects; left.length; depth++) {
    const ending = (/** @type {string} */ project) => project.split(/[/\\]/).slice(-depth).join("/");
    const namesakes = Map.groupBy(left, ending);
    for (const project of left) {
      if (ending(project).length === project.length)
        labels.set(project, project === NO_PROJECT ? "no project" : project);
      else if (ending(project) && namesakes.get(ending(project))?.length === 1) labels.set(project, ending(project));
    }
    left = left.filter((project) => !labels.has(project));
  }
  return labels;
}

/** @param {Answers.Session} session */
export const title = (session) => session.title ?? "Untitled session";

/** @param {Answers.Session} session @param {Map<string, string>} [labels] Those of the projects. */
export const byline = ({ archived, project, branch, agent, model, turns }, labels) =>
  dotted(
    archived && "archived",
    labels?.get(project ?? "") ?? projectName(project),
    branch,
    agent,
    model,
    counted(turns, "turn"),
  );

/** @param {Answers.Session} session */
export function size({ turns, context: { tokens, limit, estimated } }) {
  if (tokens === null) return turns ? "just compacted" : "no reply yet";
  return `${estimated ? "~" : ""}${short(tokens)} of ${short(limit)}`;
}

/** @param {string} agent @param {string} id */
export const sessionPath = (agent, id) => `/sessions/${encodeURIComponent(agent)}/${encodeURIComponent(id)}`;

/** `19.4`, or `19` for a whole turn. @param {Answers.Address} address */
export const spelled = ({ turn, entry }) => (entry ? `${turn}.${entry}` : String(turn));

/** @param {number} turn @returns {Answers.Address} */
export const wholeTurn = (turn) => ({ turn, entry: 0 });

/** @param {{agent: string, id: string}} session @param {Answers.Address} address */
export const linkTo = ({ agent, id }, address) => `#${sessionPath(agent, id)}?view=transcript&turn=${spelled(address)}`;
