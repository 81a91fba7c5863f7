/** @import {Assignment, Span} from "./types.js" */
import { byId, element, toneOf } from "./dom.js";

const SECTION_NAMES = { title: () => gettext("Title"), pros: () => gettext("Pros"), cons: () => gettext("Cons") };

/**
 * The review on the page. Each sentence is one text node that is never cut up: marks are painted over it as CSS
 * highlights, so they overlap freely, move no text and leave right-to-left scripts alone.
 */
export class Sheet {
  /**
   * @param {import("./text.js").ReviewText} text
   * @param {Assignment} assignment
   * @param {?(sentence: number) => void} onAdd  Adds an opinion without a target. Null where only ratings are made.
   */
  constructor(text, { sections, language }, onAdd) {
    this.text = text;
    this.root = byId("text");
    this.root.lang = language;
    this.nodes = text.sentences.map((span) => new Text(text.slice(span)));
    const parts = [];
    let section;
    // A file's own sentences may leave text out. It cannot be marked, but a rating must not miss it.
    const showLeftOut = (words) => words.trim() && parts.push(element("p", { class: "left-out review-text", dir: "auto" }, words.trim()));
    text.sentences.forEach(([start, end], index) => {
      const gap = text.slice([text.sentences[index - 1]?.[1] ?? 0, start]);
      showLeftOut(gap);
      if (start === end) return;
      const own = sections.find(({ span }) => span[0] <= start && start < span[1]);
      if (own !== section) parts.push(this.#heading(own));
      section = own;
      const words = element("p", { class: "review-text", dir: "auto" }, this.nodes[index]);
      const label = interpolate(gettext("Opinion without a target in sentence %s"), [index + 1]);
      const add = onAdd && element("button", { "aria-label": label, title: label, tabindex: -1, onclick: () => onAdd(index) });
      parts.push(element("div", { class: gap.includes("\n") ? "sentence apart" : "sentence" }, add, words));
    });
    showLeftOut(text.slice([text.sentences.at(-1)[1], text.units.length - 1]));
    this.root.replaceChildren(...parts);
    CSS.highlights.clear();
  }

  /** A DOM range for each sentence that the span touches. */
  ranges([start, end]) {
    const { sentences, units } = this.text;
    const ranges = [];
    for (let index = this.text.sentenceAt(start); sentences[index]?.[0] < end; index++) {
      const [first, last] = sentences[index];
      if (last <= start) continue;
      const range = new Range();
      range.setStart(this.nodes[index], units[Math.max(start, first)] - units[first]);
      range.setEnd(this.nodes[index], units[Math.min(end, last)] - units[first]);
      ranges.push(range);
    }
    return ranges;
  }

  /** Where the span's first line is in the window. */
  rectangle(span) {
    return this.ranges(span)[0]?.getClientRects()[0] ?? null;
  }

  /** The word or character under a point of the window. */
  spanAt(target, x, y, byCharacter) {
    const sentence = this.sentenceOf(target);
    const holds = (box) => box.left <= x && x <= box.right && box.top - 6 <= y && y <= box.bottom + 6;
    const isUnder = (span) => [...this.ranges(span)[0].getClientRects()].some(holds);
    return (sentence !== null && this.text.steps(sentence, byCharacter).find(isUnder)) || null;
  }

  sentenceOf(target) {
    const index = this.nodes.indexOf(target.closest?.(".sentence")?.lastChild.firstChild);
    return index < 0 ? null : index;
  }

  /** The browser's own selection, as far as it lies in the review. */
  selectedSpan() {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const range = selection.getRangeAt(0);
    const touched = [...this.nodes.keys()].filter((i) => this.nodes[i].isConnected && range.intersectsNode(this.nodes[i]));
    if (!touched.length) return null;
    const offset = (index, container, within, otherwise) => {
      const span = this.text.sentences[index];
      return container === this.nodes[index] ? this.text.points[this.text.units[span[0]] + within] : span[otherwise];
    };
    const start = offset(touched[0], range.startContainer, range.startOffset, 0);
    const end = offset(touched.at(-1), range.endContainer, range.endOffset, 1);
    return start < end ? [start, end] : null;
  }

  paintOpinions(opinions, open) {
    for (const tone of ["positive", "negative", "neutral", "other"]) {
      const own = opinions.filter((opinion) => toneOf(opinion.polarity) === tone);
      this.paint(`target-${tone}`, own.map((opinion) => opinion.target));
      this.paint(`term-${tone}`, own.flatMap((opinion) => opinion.terms));
    }
    // Without a target, it is its sentence that shows where the open opinion is.
    this.paint("open-part", open ? [...open.terms, !open.target && this.text.sentences[open.sentence]] : [], -1);
    this.paint("open", [open?.target], 1);
  }

  /** @param {?Span[]} spans */
  paint(name, spans, priority = 0) {
    const highlight = new Highlight(...spans.filter(Boolean).flatMap((span) => this.ranges(span)));
    highlight.priority = priority;
    CSS.highlights.set(name, highlight);
  }

  reveal(span) {
    const box = this.rectangle(span);
    const desk = byId("desk");
    const view = desk.getBoundingClientRect();
    if (box && (box.top < view.top + 20 || box.bottom > view.bottom - 20)) desk.scrollBy(0, box.top - view.top - view.height / 3);
  }

  #heading(section) {
    if (!section) return element("hr");
    const name = Object.hasOwn(SECTION_NAMES, section.name) ? SECTION_NAMES[section.name]() : section.name;
    return element("h2", { class: "section-name", lang: document.documentElement.lang }, name);
  }
}
