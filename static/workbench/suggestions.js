/** @import {Opinion} from "./types.js" */
import { describe } from "./cards.js";
import { byId, element } from "./dom.js";

const overlap = (a, b) => a[0] < b[1] && b[0] < a[1];

/** Offers a model's suggestions one at a time. None is part of the reading until it is accepted. */
export class Suggestions {
  /** @param {import("./workbench.js").Workbench} bench */
  constructor(bench) {
    this.bench = bench;
    this.root = byId("suggestion");
    this.offer(null);
  }

  /** @param {?{rating: ?number, opinions: ?Opinion[]}} suggested */
  offer(suggested) {
    this.opinions = suggested?.opinions ?? [];
    this.rating = suggested?.rating ?? null;
  }

  /** The first that is neither settled nor made needless by the person's own work. The rating comes last. */
  get current() {
    const { settled, opinions, rating } = this.bench.editor.state;
    const index = this.opinions.findIndex((suggested, at) => at >= settled && !opinions.some((opinion) => isAbout(opinion, suggested)));
    if (index >= 0) return { index, opinion: this.opinions[index] };
    const isRatingOpen = this.rating !== null && rating === null && settled <= this.opinions.length;
    return isRatingOpen ? { index: this.opinions.length } : null;
  }

  accept() {
    const { current } = this;
    if (current?.opinion) this.bench.editor.settle(current.opinion, current.index + 1);
    else if (current) this.bench.rate(this.rating);
  }

  dismiss() {
    const { current } = this;
    if (current) this.bench.editor.settle(null, current.index + 1);
  }

  draw() {
    const { editor, sheet } = this.bench;
    const current = editor.open ? null : this.current;
    const opinion = current?.opinion;
    const span = opinion && (opinion.target ?? editor.text.sentences[opinion.sentence]);
    sheet.paint("disputed", span ? [span] : [], 1);
    this.root.hidden = !current;
    if (!current) return;
    const total = this.opinions.length + (this.rating !== null);
    const words = opinion ? describe(editor.text, opinion) : [gettext("Rating"), " ", element("b", {}, this.rating)];
    byId("suggestion-count").textContent = interpolate(gettext("Suggestion %s of %s"), [current.index + 1, total]);
    byId("suggested").replaceChildren(...words);
    if (span && opinion !== this.drawn) sheet.reveal(span);
    this.drawn = opinion;
  }
}

function isAbout(own, suggested) {
  if (suggested.target) return own.target && overlap(own.target, suggested.target);
  return !own.target && own.sentence === suggested.sentence && own.category === suggested.category;
}
