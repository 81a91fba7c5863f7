import { element } from "./dom.js";

const MATCHES_SHOWN = 8;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => plain(text).split(/[^\p{L}\p{N}]+/u).filter(Boolean);

/** Type-ahead over a long list of categories: "bat qu" finds BATTERY#QUALITY. */
export class CategorySearch {
  /**
   * @param {import("./types.js").Label[]} categories
   * @param {(name: ?string) => void} onChoose  Null when the person leaves without choosing.
   */
  constructor(root, categories, onChoose) {
    this.categories = categories;
    this.onChoose = onChoose;
    this.recent = [];
    this.list = element("ul", { id: "category-matches", role: "listbox", "aria-label": gettext("Matching categories"), hidden: "" });
    this.input = element("input", {
      type: "text",
      role: "combobox",
      autocomplete: "off",
      "aria-label": gettext("Find a category"),
      "aria-controls": this.list.id,
      "aria-expanded": false,
      oninput: () => this.#show(0),
      onfocus: () => this.#show(0),
      onblur: () => this.#hide(),
      onkeydown: (event) => this.#press(event),
    });
    root.append(element("div", { class: "search" }, this.list, this.input));
  }

  #matches() {
    const typed = wordsOf(this.input.value);
    if (!typed.length) return [...new Set([...this.recent, ...this.categories])];
    const byStart = ({ name }) => typed.every((part) => wordsOf(name).some((word) => word.startsWith(part)));
    const anywhere = ({ name }) => typed.every((part) => plain(name).includes(part));
    const exact = ({ name }) => wordsOf(name).join(" ") === typed.join(" ");
    return [...new Set([exact, byStart, anywhere].flatMap((test) => this.categories.filter(test)))];
  }

  #show(position) {
    this.shown = this.#matches().slice(0, MATCHES_SHOWN);
    this.position = (position + this.shown.length) % this.shown.length;
    const options = this.shown.map((category, index) => {
      const attributes = { id: `match-${index}`, role: "option", "aria-selected": index === this.position };
      const about = element("span", { class: "quiet" }, category.description);
      return element("li", { ...attributes, onclick: () => this.#choose(category) }, category.name, " ", about);
    });
    if (!options.length) return this.#close();
    this.list.replaceChildren(...options);
    this.list.hidden = false;
    this.input.setAttribute("aria-expanded", true);
    this.input.setAttribute("aria-activedescendant", options[this.position].id);
  }

  #close() {
    this.list.hidden = true;
    this.input.setAttribute("aria-expanded", false);
    this.input.removeAttribute("aria-activedescendant");
  }

  #hide() {
    this.#close();
    this.input.value = "";
  }

  #press(event) {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") this.#show(this.position + (event.key === "ArrowUp" ? -1 : 1));
    else if (event.key === "Enter") this.shown.length && this.#choose(this.shown[this.position]);
    else if (event.key === "Escape") this.onChoose(null);
    else return;
    event.preventDefault();
  }

  #choose(category) {
    this.recent.unshift(category);
    this.onChoose(category.name);
  }
}
