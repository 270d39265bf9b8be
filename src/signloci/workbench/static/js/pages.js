// A long transcript, of which only the part near the screen is in the page at any time.

import { h, put } from "./dom.js";
import { drawLine } from "./glosses.js";

const PAGE_SIGNS = 60;
const LINE_PIXELS = 90; // a guess, until a page has been drawn and measured

export class Pages {
  #pageOf = [];
  #drawn = new Set();
  #near = new Set();

  /** `decorate(page)` is called for each page as it is drawn. */
  constructor(transcript, decorate) {
    Object.assign(this, { transcript, decorate });
    const pages = [];
    let size = Infinity;
    for (const line of transcript.lines) {
      if (size >= PAGE_SIGNS) {
        pages.push(Object.assign(h("div"), { lines: [] }));
        size = 0;
      }
      pages.at(-1).lines.push(line);
      this.#pageOf.push(pages.at(-1));
      size += line.signs.length + 1;
    }
    this.element = h("div.scroll.pages", {}, pages);
    const observer = new IntersectionObserver((entries) => this.#moved(entries), {
      root: this.element,
      rootMargin: "400px",
    });
    for (const page of pages) {
      page.style.height = `${page.lines.length * LINE_PIXELS}px`;
      observer.observe(page);
    }
  }

  #moved(entries) {
    for (const { target, isIntersecting } of entries)
      this.#near[isIntersecting ? "add" : "delete"](target);
    if (!this.element.isConnected) return;
    const far = [...this.#drawn].filter(
      (page) => !this.#near.has(page) && !page.querySelector('[tabindex="0"]'),
    );
    const heights = far.map((page) => page.getBoundingClientRect().height);
    far.forEach((page, n) => {
      put(page).style.height = `${heights[n]}px`;
      this.#drawn.delete(page);
    });
    for (const page of this.#near) this.#draw(page);
  }

  #draw(page) {
    if (!page || this.#drawn.has(page)) return;
    this.#drawn.add(page);
    put(
      page,
      page.lines.map((line) => drawLine(this.transcript, line, { detailed: true })),
    ).style.height = "";
    this.decorate(page);
  }

  redraw() {
    const pages = [...this.#drawn];
    this.#drawn.clear();
    for (const page of pages) this.#draw(page);
  }

  /** A line's element, drawn with its neighbours so that it stays put when scrolled to. */
  line(line) {
    const page = this.#pageOf[line.number];
    for (const each of [page.previousSibling, page, page.nextSibling]) this.#draw(each);
    return page.querySelector(`[data-line="${line.number}"]`);
  }

  button(sign) {
    return this.line(sign.line).querySelector(`[data-at="${sign.at}"]`);
  }
}
