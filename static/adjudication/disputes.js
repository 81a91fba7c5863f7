import { describe } from "../workbench/cards.js";
import { byId, element } from "../workbench/dom.js";

/** Shows the disputes one at a time. How many are settled is part of the editor's state, so undo steps back. */
export class Disputes {
  /** @param {import("../workbench/workbench.js").Workbench} bench */
  constructor(bench, disputes, ratings) {
    this.bench = bench;
    this.disputes = disputes;
    this.ratings = ratings;
    this.root = byId("dispute");
  }

  get current() {
    return this.disputes[this.bench.editor.state.settled] ?? null;
  }

  /** Choices are numbered from 1, and 0 takes none. */
  choose(number) {
    const { choices } = this.current;
    if (number <= choices.length) this.bench.editor.settle(choices[number - 1]?.opinion ?? null);
  }

  draw() {
    const { current } = this;
    const { editor, sheet } = this.bench;
    const spans = (current?.choices ?? []).map(({ opinion }) => opinion.target ?? editor.text.sentences[opinion.sentence]);
    sheet.paint("disputed", spans, 1);
    const parts = current ? this.#choices(current) : this.#ratings();
    this.root.replaceChildren(...parts);
    this.root.hidden = !parts.length;
    if (current !== this.drawn && spans[0]) sheet.reveal(spans[0]);
    this.drawn = current;
    if (current && !editor.open && !this.bench.warning) byId("hint").textContent = gettext("Press a choice's number. You can edit any opinion afterwards.");
  }

  #choices({ choices, missed }) {
    const { editor } = this.bench;
    const row = (number, words, readers) =>
      element(
        "button",
        { onclick: () => this.choose(number) },
        element("kbd", {}, number),
        element("span", {}, ...words),
        element("span", { class: "who" }, readers.join(", ")),
      );
    return [
      element("p", {}, element("b", {}, interpolate(gettext("Dispute %s of %s"), [editor.state.settled + 1, this.disputes.length]))),
      ...choices.map(({ opinion, readers }, index) => row(index + 1, describe(editor.text, opinion), readers)),
      row(0, [gettext("No opinion here")], missed),
    ];
  }

  #ratings() {
    const tags = this.ratings.map(({ rating, readers }) => element("span", { class: "tag" }, element("b", {}, rating), ` ${readers.join(", ")}`));
    return tags.length ? [element("p", { class: "tags" }, element("b", {}, gettext("The readers' ratings")), ...tags)] : [];
  }
}
