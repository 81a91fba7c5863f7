/** @import {Opinion} from "./types.js" */
import { byId, element, toneMark } from "./dom.js";

const GAP = 4;

/** An opinion in words: its shape, target, occurrence, labels and terms. */
export function describe(text, opinion) {
  const { sentence, target, category, polarity, terms } = opinion;
  const words = target ? text.slice(target) : opinion.unplaced_target;
  const occurrence = target ? text.occurrence(sentence, target) : 1;
  const label = (name, missing) => element("span", { class: name ? "quiet" : "missing" }, name ?? missing);
  return [
    toneMark(polarity),
    words ? element("b", {}, element("bdi", {}, words)) : element("i", {}, gettext("no target")),
    occurrence > 1 && element("span", { class: "tag" }, interpolate(gettext("occurrence %s"), [occurrence])),
    label(category, gettext("category?")),
    element("span", { class: "quiet", "aria-hidden": "true" }, "·"),
    label(polarity, gettext("polarity?")),
    ...terms.map((term) => element("q", {}, element("bdi", {}, text.slice(term)))),
  ].filter(Boolean).flatMap((part) => [part, " "]);
}

/** The opinions in the margin, each beside its sentence. They float, so adding one moves no text. */
export class Cards {
  constructor(sheet, editor) {
    this.sheet = sheet;
    this.editor = editor;
    this.root = byId("cards");
  }

  draw() {
    const { editor } = this;
    this.shown = editor.order.map((index) => {
      const opinion = editor.state.opinions[index];
      const isOpen = opinion === editor.open;
      const edit = { "aria-pressed": isOpen, onclick: () => editor.select(isOpen ? null : index) };
      const remove = { class: "remove", "aria-label": gettext("Delete opinion"), onclick: () => editor.remove(index) };
      const pointAt = (spans) => () => this.sheet.paint("pointed", spans, 2);
      const card = element(
        "li",
        { onpointerenter: pointAt([opinion.target, ...opinion.terms]), onpointerleave: pointAt([]) },
        element("button", edit, ...describe(editor.text, opinion)),
        element("button", remove, "×"),
      );
      return { card, opinion };
    });
    this.root.replaceChildren(...this.shown.map(({ card }) => card));
    this.sheet.paint("pointed", []);
    this.arrange();
  }

  arrange() {
    const origin = this.root.getBoundingClientRect().top;
    // All measuring comes before any moving, so the browser lays the page out once.
    const measured = this.shown.map(({ card, opinion }) => {
      const span = opinion.target ?? this.editor.text.sentences[opinion.sentence];
      return { card, height: card.offsetHeight, wanted: ((span && this.sheet.rectangle(span)?.top) ?? origin) - origin - GAP };
    });
    let floor = 0;
    for (const { card, height, wanted } of measured) {
      const top = Math.max(wanted, floor);
      card.style.top = `${top}px`;
      floor = top + height + GAP;
    }
    this.root.style.minHeight = `${floor}px`;
  }
}
