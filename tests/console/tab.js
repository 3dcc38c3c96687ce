// A browser's tab, as its reader uses it: with the pointer and the keys, and seeing only what is in the viewport.

const TIMEOUT = 15_000;

export class Tab {
  errors = [];

  constructor(page, address) {
    this.page = page;
    this.address = address;
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  /** Loads the console anew, at `hash`. */
  async open(hash = "") {
    await this.point();
    await this.page.goto("about:blank");
    await this.page.goto(this.address + hash);
  }

  /** Waits until `condition`, which runs in the page, gives something. */
  async until(condition, ...values) {
    try {
      return await this.page.waitForFunction(condition, { timeout: TIMEOUT, polling: 25 }, ...values);
    } catch (cause) {
      throw new Error(
        `At ${this.page.url()}, ${condition.name || condition} never held for ${JSON.stringify(values)}`,
        { cause },
      );
    }
  }

  /** The first element that matches and holds `text`, wherever it is on the page. */
  find(selector, text = "") {
    const isOnPage = (selector, text) =>
      [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text) && it.checkVisibility());
    return this.until(isOnPage, selector, text);
  }

  /** The first such element of which the reader sees the first line: in the viewport, and under nothing else. */
  see(selector, text = "") {
    const isInView = (selector, text) =>
      [...document.querySelectorAll(selector)].find((it) => {
        const box = it.textContent.includes(text) && it.getClientRects()[0];
        const [x, y] = box ? [box.left + box.width / 2, box.top + Math.min(box.height / 2, 8)] : [-1, -1];
        return it.contains(document.elementFromPoint(x, y));
      });
    return this.until(isInView, selector, text);
  }

  async miss(selector, text = "") {
    const isAbsent = (selector, text) =>
      ![...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text) && it.checkVisibility());
    await this.until(isAbsent, selector, text);
  }

  async hasFocus(selector, text = "") {
    const hasFocus = (selector, text) =>
      document.activeElement.matches(selector) && document.activeElement.textContent.includes(text);
    await this.until(hasFocus, selector, text);
  }

  /** An address has been followed: its entry alone is marked, and it is open, in view and in focus. */
  async hasChosen(text = "") {
    await this.hasFocus(".entry.chosen, .entry.chosen[open] > summary");
    await this.until(() => document.querySelectorAll(".chosen").length === 1);
    await this.find(".entry.chosen", text);
    await this.see(".entry.chosen");
  }

  async click(selector, text = "") {
    const element = await this.find(selector, text);
    await element.evaluate((it) => it.scrollIntoView({ block: "nearest" }));
    await element.click();
  }

  /** Moves the pointer, by default off every list. */
  point(x = 2, y = 2) {
    return this.page.mouse.move(x, y);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Types `text` in place of what the field holds. */
  async type(selector, text) {
    await this.click(selector);
    await this.page.$eval(selector, (field) => field.select());
    await this.press("Backspace");
    await this.page.keyboard.type(text);
  }

  scrollTo(top) {
    return this.page.evaluate((top) => scrollTo(0, top), top);
  }

  back() {
    return this.page.evaluate(() => history.back());
  }

  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((it) => it.textContent));
  }

  /** Which element has the focus, and how far down the viewport it is. */
  place() {
    return this.page.evaluate(() => {
      const { activeElement: focus } = document;
      return { key: focus.dataset.key, top: Math.round(focus.getBoundingClientRect().top), isScrolled: scrollY > 0 };
    });
  }

  async isAt(place) {
    await this.until(({ key, top }) => {
      const { activeElement: focus } = document;
      return focus.dataset.key === key && Math.abs(focus.getBoundingClientRect().top - top) <= 2;
    }, place);
  }
}
