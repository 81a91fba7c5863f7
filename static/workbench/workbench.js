/** @import {Answer, Assignment, Settings} from "./types.js" */
import { Cards } from "./cards.js";
import { Cursor } from "./cursor.js";
import { Dock } from "./dock.js";
import { byId } from "./dom.js";
import { Editor, forTasks, isBlank } from "./editor.js";
import { DOUBLE_PRESS_MS } from "./keyboard.js";
import { listenToPointer } from "./pointer.js";
import { Sheet } from "./sheet.js";
import { ReviewText } from "./text.js";

const SECOND_DIGIT_MS = 800;

/** Joins the editor of one reading to the page. What is shown next, and what is saved, is the session's business. */
export class Workbench {
  /**
   * @param {Settings} settings
   * @param {{onEdit: () => void, onDraw?: () => void, onRate: (rating: number) => boolean}} listeners  onRate says whether it submits.
   */
  constructor(settings, listeners) {
    this.settings = settings;
    this.listeners = listeners;
    this.byCharacter = false;
    this.dock = new Dock(settings, {
      rate: (rating) => this.rate(rating),
      label: (part, name) => this.label(part, name),
      leaveSearch: () => this.focus(),
    });
    if (settings.marksOpinions) listenToPointer(this);
    new ResizeObserver(() => this.cards?.arrange()).observe(byId("text"));
  }

  /**
   * @param {Assignment} assignment
   * @param {Answer} answer
   */
  show(assignment, answer) {
    const text = new ReviewText(assignment);
    this.editor = new Editor(text, answer, this.settings.marksTerms, (changed) => this.#changed(changed));
    const addWithoutTarget = (sentence) => this.editor.addWithoutTarget(sentence, false);
    this.sheet = new Sheet(text, assignment, this.settings.marksOpinions ? addWithoutTarget : null);
    this.cards = new Cards(this.sheet, this.editor);
    this.cursor = new Cursor(text);
    this.severalTerms = false;
    this.warning = this.sentenceUnderPointer = this.firstDigit = this.lastOpen = null;
    byId("desk").scrollTo(0, 0);
    this.#draw();
    this.focus();
  }

  /** @returns {Answer} */
  get answer() {
    return forTasks(this.editor.answer, this.settings);
  }

  /** Whether every rating has a key of its own. */
  get ratesByOneKey() {
    const { scale } = this.settings;
    return scale.at(-1) < 10 || (scale.at(-1) === 10 && scale[0] > 0);
  }

  focus() {
    byId("text").focus({ preventScroll: true });
  }

  warn(warning) {
    this.warning = warning;
    this.dock.draw(this.editor, this);
  }

  /** Says what is missing. Something that is only unusual passes the second time. */
  isReadyToSubmit() {
    const { editor, settings } = this;
    const warned = this.warning;
    editor.select(null);
    const { opinions, rating } = editor.state;
    const lacking = (parts) => opinions.findIndex((opinion) => parts.some((part) => !opinion[part]));
    const names = { target: gettext("a target"), category: gettext("a category"), polarity: gettext("a polarity") };
    const required = settings.requires.find((part) => lacking([part]) >= 0);
    let warning = null;
    if (required || opinions.some(isBlank)) {
      editor.select(required ? lacking([required]) : opinions.findIndex(isBlank));
      warning = interpolate(gettext("This opinion needs %s."), [names[required ?? "category"]]);
    } else if (settings.scale && rating === null) {
      warning = gettext("Rate the review first.");
    } else if (settings.marksOpinions) {
      if (!opinions.length) warning = gettext("No opinions here? Submit again to confirm.");
      if (lacking(["category", "polarity"]) >= 0) warning = gettext("An opinion lacks its category or polarity. Submit again to keep it so.");
      if (warning === warned) warning = null;
    }
    this.warn(warning);
    return !warning;
  }

  rate(rating) {
    // Where a rating submits, the same key twice would rate a review that has only just appeared.
    const { lastRating } = this;
    const isBounce = lastRating?.editor !== this.editor && lastRating?.rating === rating;
    if (isBounce && lastRating.submitted && performance.now() - lastRating.time < DOUBLE_PRESS_MS) return;
    this.lastRating = { rating, editor: this.editor, time: performance.now() };
    this.editor.rate(rating);
    this.lastRating.submitted = this.listeners.onRate(rating);
  }

  digit(digit) {
    const { scale } = this.settings;
    if (!scale) return;
    const { firstDigit } = this;
    const isSecond = firstDigit && performance.now() - firstDigit.time < SECOND_DIGIT_MS;
    const meant = this.ratesByOneKey ? [digit, digit || 10] : [isSecond ? firstDigit.digit * 10 + digit : null, digit];
    const rating = meant.find((value) => scale.includes(value));
    this.firstDigit = rating > 9 ? null : { digit, time: performance.now() };
    if (rating !== undefined) this.rate(rating);
  }

  letter(letter) {
    const polarity = this.settings.polarities.find(({ key }) => key === letter);
    const category = !this.dock.search && this.settings.categories.find(({ key }) => key === letter);
    if (this.settings.marksOpinions && (polarity || category)) this.label(polarity ? "polarity" : "category", (polarity || category).name);
  }

  label(part, name) {
    if (!this.editor.open && this.cursor.span) this.markCursor(false);
    if (this.editor.open) this.editor.label(part, name);
    else this.warn(gettext("Mark a target first, or press X for an opinion without one."));
  }

  markPointed(span, another) {
    if (!span) return;
    this.cursor.restAt(span);
    this.editor.mark(span, another || this.severalTerms);
  }

  /** False if nothing is selected. */
  markSelection(another = false, byCharacter = this.byCharacter) {
    const selected = this.sheet.selectedSpan();
    if (!selected) return false;
    getSelection().removeAllRanges();
    this.markPointed(this.editor.text.snap(selected, byCharacter), another);
    return true;
  }

  markCursor(another) {
    if (this.cursor.span) this.editor.mark(this.cursor.span, another || this.severalTerms);
    else this.across(1, false);
  }

  across(direction, extend) {
    if (!this.settings.marksOpinions) return;
    const sentence = this.sheet.nodes[this.editor.text.sentenceAt(this.cursor.head?.[0] ?? 0)];
    const isRightToLeft = sentence.parentElement?.matches(":dir(rtl)");
    this.cursor.step(isRightToLeft ? -direction : direction, extend, this.byCharacter);
    this.#showCursor();
  }

  down(direction, byOpinion) {
    if (!this.settings.marksOpinions) byId("desk").scrollBy(0, direction * 80);
    else if (byOpinion) this.#openNeighbour(direction);
    else {
      this.cursor.changeSentence(direction, this.byCharacter);
      this.#showCursor();
    }
  }

  withoutTarget() {
    if (!this.settings.marksOpinions) return;
    const atCursor = this.editor.text.sentenceAt(this.cursor.head?.[0] ?? 0);
    this.editor.addWithoutTarget(this.cursor.span ? atCursor : (this.sentenceUnderPointer ?? atCursor), true);
  }

  toggleCharacters() {
    this.byCharacter = !this.byCharacter;
    this.cursor.refit(this.byCharacter);
    this.#draw();
  }

  /** What Shift does, for a finger: the latest opinion stays open and takes term after term. */
  toggleSeveralTerms() {
    if (!this.editor.open) this.editor.select(this.editor.state.latest);
    this.severalTerms = !this.severalTerms;
    this.#draw();
  }

  #openNeighbour(direction) {
    const { editor } = this;
    const { order } = editor;
    if (!order.length) return;
    const position = order.indexOf(editor.state.open);
    editor.select(order.at(position < 0 ? Math.min(direction, 0) : (position + direction) % order.length));
    if (editor.open) this.sheet.reveal(editor.open.target ?? editor.text.sentences[editor.open.sentence ?? 0]);
  }

  #showCursor() {
    const { span, head } = this.cursor;
    this.sheet.paint("cursor", [span], 3);
    if (!span) return;
    this.sheet.reveal(head);
    byId("spoken").textContent = this.editor.text.slice(span);
  }

  #changed(answerChanged) {
    const { open, state } = this.editor;
    this.warning = null;
    if (!open) this.severalTerms = false;
    this.#draw();
    if (open && open !== this.lastOpen && state.isNew && !open.category) this.dock.search?.input.focus();
    else if (document.activeElement === document.body) this.focus(); // The focused control was redrawn away.
    this.lastOpen = open;
    if (answerChanged) this.listeners.onEdit();
  }

  #draw() {
    const { editor } = this;
    this.sheet.paintOpinions(editor.state.opinions, editor.open);
    this.sheet.paint("cursor", [this.cursor.span], 3);
    this.cards.draw();
    this.dock.draw(editor, this);
    this.listeners.onDraw?.();
  }
}
