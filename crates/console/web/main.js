// Shows the page that the address names, and draws it again when there is news.

import "./theme.js";
import { listen } from "./api.js";
import { fill } from "./dom.js";
import { linkTabs } from "./filters.js";
import { historyPage } from "./history.js";
import { leaderboardPage } from "./leaderboard.js";
import { address, arrive, navigate } from "./navigation.js";
import { overviewPage } from "./overview.js";
import { prose } from "./parts.js";
import { walk } from "./place.js";
import { sessionPage } from "./session.js";
import { Visit } from "./visit.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const connection = /** @type {HTMLElement} */ (document.getElementById("connection"));

/** @type {Visit | undefined} */
let visit;

/** A part of an address may have been cut or mistyped. It then stands for itself. @param {string} part */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** @param {string} path @returns {Page} */
function open(path) {
  const [, section, agent, id] = path.split("/").map(decode);
  const name = section === "rubrics" || section === "overview" ? section : "sessions";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.getAttribute("data-tab") === name ? "page" : null;
    if (tab.ariaCurrent) document.title = `${tab.textContent} · agentgem`;
  }
  if (name === "rubrics") return leaderboardPage();
  if (name === "overview") return overviewPage();
  return agent && id ? sessionPage(agent, id) : historyPage();
}

/** @param {Occasion["arrival"]} arrival */
function show(arrival) {
  const path = address().path || "#/sessions";
  if (visit?.path !== path) {
    visit?.end();
    visit = new Visit(path, open(path));
    fill(main, visit.page.element).focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  if (arrival) visit.arrival = arrival;
  visit.draw();
}

/** `/` goes to the search field, and `j` and `k` walk a list. @param {KeyboardEvent} event */
function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.activeElement?.matches("input, select")) return;
  if (event.key === "/") {
    event.preventDefault();
    main.querySelector("input")?.focus();
  } else if (event.key === "j" || event.key === "k") {
    walk(event.key === "j" ? 1 : -1);
  }
}

linkTabs();
navigate(show);
addEventListener("keydown", shortcut);
addEventListener("resize", () => visit?.hear());
// The first draw waits for the stream, so that no change falls between the two.
listen(
  (session) => (visit ? visit.hear(session) : arrive(true)),
  (trouble) => {
    fill(connection, ...prose(trouble)).hidden = !trouble;
    if (trouble && !visit) arrive(true);
  },
);
