// Times that age on the page, with no word from the server.

import { LIVE_FOR } from "./constants.js";
import { el, set } from "./dom.js";
import { refill } from "./redraw.js";
import { ago } from "./words.js";

const TICK = 5000;

/** @param {string} time */
export const age = (time) => set(el("time", ago(time)), { datetime: time });

/** @param {Answers.Session} session */
export function liveSign({ turns, state, last_active }) {
  const until = Date.parse(last_active) + LIVE_FOR;
  return turns > 0 && state !== "ended" && Date.now() < until && set(el("span.live", "LIVE"), { "data-until": until });
}

setInterval(() => {
  for (const time of document.querySelectorAll("time")) refill(time, ago(time.dateTime));
  for (const sign of document.querySelectorAll(".live")) {
    if (Date.now() >= Number(sign.getAttribute("data-until"))) sign.remove();
  }
}, TICK);
