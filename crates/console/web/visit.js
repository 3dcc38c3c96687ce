// One stay on a page: its draws, and what is said while one is slow or has failed.

import { ask } from "./api.js";
import { button, el, fill } from "./dom.js";
import { address, settle } from "./navigation.js";
import { notice, prose } from "./parts.js";
import { returnTo } from "./place.js";

const USUAL_REST = 500;
/** After how many milliseconds a draw counts as slow. Nobody is waiting for one that only brings news. */
const PATIENCE = { asked: 400, news: 3000 };

const [slow, failure] = /** @type {[HTMLElement, HTMLElement]} */ (
  ["slow", "failure"].map((id) => document.getElementById(id))
);

export class Visit {
  /** Ends the draw that is under way. @type {AbortController | undefined} */
  drawing;
  /** These two stay until a draw has dealt with them. @type {Occasion["arrival"]} */
  arrival;
  hasNews = true;
  newsTimer = 0;
  slowTimer = 0;

  /** @param {string} path @param {Page} page */
  constructor(path, page) {
    this.path = path;
    this.page = page;
  }

  /** Takes the place of the draw before it, so an old answer cannot replace a newer one. */
  async draw(patience = PATIENCE.asked) {
    this.stop();
    this.drawing = new AbortController();
    this.slowTimer = window.setTimeout(() => slow.removeAttribute("hidden"), patience);
    const [{ signal }, { hasNews, arrival }] = [this.drawing, this];
    try {
      const { parameters } = address();
      await this.page.draw({ parameters, hasNews, arrival, ask: (route, query) => ask(signal, route, query) });
      if (signal.aborted) return;
      [this.hasNews, this.arrival, failure.hidden] = [false, undefined, true];
      if (arrival && !this.page.follow?.() && arrival.place) returnTo(arrival.place);
      settle();
    } catch (error) {
      if (signal.aborted) return;
      this.showFailure(/** @type {Error} */ (error).message);
    }
    this.stop();
  }

  stop() {
    this.drawing?.abort();
    this.drawing = undefined;
    clearTimeout(this.slowTimer);
    slow.hidden = true;
  }

  end() {
    this.stop();
    clearTimeout(this.newsTimer);
    failure.hidden = true;
  }

  /** What a page has shown stays, under a warning. @param {string} cause */
  showFailure(cause) {
    const retry = button("retry", "Try again", () => this.draw());
    const gap = this.page.element.querySelector(".placeholder");
    if (gap instanceof HTMLElement) fill(gap, notice("This cannot be loaded", cause), retry);
    else fill(failure, el("span", "Not up to date: ", ...prose(cause)), retry);
    failure.hidden = Boolean(gap);
  }

  /** @param {Answers.Session} [session] */
  hear(session) {
    if (this.newsTimer || (session && this.page.caresFor?.(session) === false)) return;
    this.newsTimer = window.setTimeout(() => {
      this.newsTimer = 0;
      // News must not cut a draw short, or a busy day would let none finish.
      if (this.drawing) return this.hear();
      this.hasNews = true;
      this.draw(PATIENCE.news);
    }, this.page.rest ?? USUAL_REST);
  }
}
