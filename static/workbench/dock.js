/** @import {Settings} from "./types.js" */
import { CategorySearch } from "./category-search.js";
import { actionButton, byId, element, toneMark } from "./dom.js";

const MOST_BUTTONS = 16;

/** The controls at the bottom of the window. */
export class Dock {
  /** @param {Settings} settings */
  constructor(settings, { rate, label, leaveSearch }) {
    this.settings = settings;
    const { categories, polarities, scale } = settings;
    const chip = (value, onclick, title, ...children) => element("button", { value, title, onclick }, ...children);
    const labelChip = (part) => ({ name, key, description }) => {
      const shortcut = key && element("kbd", { "aria-hidden": "true" }, key.toUpperCase());
      return chip(name, () => label(part, name), description || null, part === "polarity" && toneMark(name), name, shortcut);
    };
    byId("ratings")?.append(...scale.map((rating) => chip(rating, () => rate(rating), null, rating)));
    if (!settings.marksOpinions) return;
    byId("polarities").append(...polarities.map(labelChip("polarity")));
    if (categories.length <= MOST_BUTTONS && categories.every(({ key }) => key)) {
      byId("categories").append(...categories.map(labelChip("category")));
    } else {
      this.search = new CategorySearch(byId("categories"), categories, (name) => {
        leaveSearch();
        if (name) label("category", name);
      });
    }
  }

  /** @param {import("./editor.js").Editor} editor */
  draw(editor, { byCharacter, severalTerms, warning }) {
    const { open, state } = editor;
    const chosen = { ratings: String(state.rating), categories: open?.category, polarities: open?.polarity };
    for (const [group, value] of Object.entries(chosen)) {
      for (const button of document.querySelectorAll(`#${group} > button`)) button.setAttribute("aria-pressed", button.value === value);
    }
    actionButton("undo").disabled = !editor.past.length;
    actionButton("redo").disabled = !editor.future.length;
    actionButton("note")?.setAttribute("aria-pressed", Boolean(state.note));
    byId("hint").textContent = warning ?? this.#hint(editor, severalTerms);
    byId("hint").classList.toggle("warning", Boolean(warning));
    if (!this.settings.marksOpinions) return;
    for (const name of ["retarget", "finish"]) actionButton(name).hidden = !open;
    actionButton("addTerm").hidden = !this.settings.marksTerms || state.latest === null;
    actionButton("dropTarget").hidden = !open?.target;
    actionButton("sameTarget").hidden = Boolean(open) || !state.opinions[state.latest]?.target;
    actionButton("characters").setAttribute("aria-pressed", byCharacter);
    actionButton("addTerm").setAttribute("aria-pressed", severalTerms);
    if (this.search) this.search.input.placeholder = open?.category ?? gettext("Find a category  /");
  }

  #hint({ open, state }, severalTerms) {
    if (state.retargeting) return gettext("Mark the new target.");
    if (open && !open.category) return gettext("Choose its category.");
    if (open && !open.polarity) return gettext("Choose its polarity.");
    if (open && !this.settings.marksTerms) return gettext("Change its labels. Enter when done.");
    if (open && (severalTerms || !state.isNew)) return gettext("Mark words to add or remove terms. Enter when done.");
    if (open) return gettext("Mark the words that show the polarity. Enter if there are none.");
    if (!this.settings.marksOpinions) return gettext("Rate the review from its text alone.");
    if (!state.opinions.length) return gettext("Click or drag over the target of an opinion. X for one without a target.");
    const onward = this.settings.scale && state.rating === null
      ? gettext("Mark the next target, or rate the review.")
      : gettext("Mark the next target, or submit.");
    const hasTerm = state.opinions[state.latest]?.terms.length && matchMedia("(pointer: fine)").matches;
    return hasTerm ? `${onward} ${gettext("Shift-click adds a term.")}` : onward;
  }
}
