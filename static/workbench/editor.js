/** @import {Answer, Opinion, Span} from "./types.js" */
import { sameSpan } from "./text.js";

/** @param {Opinion} opinion */
export const isBlank = (opinion) => !(opinion.target || opinion.unplaced_target || opinion.category || opinion.polarity);

/** The answer without a task that the project does not have, or no longer has. */
export function forTasks(answer, { scale, marksOpinions }) {
  return { ...answer, rating: scale ? answer.rating : null, opinions: marksOpinions ? answer.opinions : null };
}

/** One reading as it is being made, with undo. It knows nothing of the page. */
export class Editor {
  /**
   * @param {import("./text.js").ReviewText} text
   * @param {Answer} answer
   * @param {boolean} marksTerms
   * @param {(answerChanged: boolean) => void} onChange
   */
  constructor(text, { rating, opinions, note }, marksTerms, onChange) {
    this.text = text;
    this.marksTerms = marksTerms;
    this.onChange = onChange;
    this.state = structuredClone({
      rating,
      note: note ?? "",
      opinions: opinions ?? [],
      open: null, // The index of the opinion that keys and clicks go to.
      latest: null, // The one that was open last.
      isNew: false, // A new opinion closes by itself once it has everything.
      floating: false, // Its sentence is a guess until it has a term.
      retargeting: false,
      settled: 0, // How many disputes or suggestions are decided. It is here so that undo covers it.
    });
    // Work that was kept in the browser can be older than a mended split.
    for (const opinion of this.state.opinions) if (opinion.target) opinion.sentence = text.sentenceAt(opinion.target[0]);
    this.past = [];
    this.future = [];
  }

  /** @returns {?Opinion} */
  get open() {
    return this.state.opinions[this.state.open] ?? null;
  }

  /** @returns {Answer} */
  get answer() {
    const { rating, opinions, note } = this.state;
    return { rating, note, opinions: opinions.filter((opinion) => !isBlank(opinion)) };
  }

  /** The opinions' indexes in the order of the text. */
  get order() {
    const position = ({ target, sentence }) => target?.[0] ?? this.text.sentences[sentence]?.[1] ?? -1;
    const { opinions } = this.state;
    return [...opinions.keys()].sort((a, b) => position(opinions[a]) - position(opinions[b]));
  }

  rate(rating) {
    this.#change((state) => (state.rating = rating));
  }

  setNote(note) {
    this.#change((state) => (state.note = note));
  }

  /** A marked span is a new opinion's target, or a term of the open one. `another` adds a term and stays. */
  mark(span, another = false) {
    this.#change((state) => {
      const opinion = this.open ?? (another ? state.opinions[state.latest] : null);
      const sentence = this.text.sentenceAt(span[0]);
      if (!opinion || !(this.marksTerms || state.retargeting)) return this.#add({ sentence, target: span });
      if (state.retargeting) {
        Object.assign(opinion, { sentence, target: span, unplaced_target: undefined });
        state.retargeting = state.floating = false;
        return;
      }
      const others = opinion.terms.filter(([start, end]) => end <= span[0] || start >= span[1]);
      const removing = opinion.terms.some((term) => sameSpan(term, span));
      opinion.terms = removing ? others : [...others, span].sort((a, b) => a[0] - b[0]);
      if (state.floating) opinion.sentence = sentence;
      state.floating = false;
      if (!another) this.#closeIfComplete();
    });
  }

  addWithoutTarget(sentence, isGuess) {
    this.#change((state) => {
      this.#add({ sentence, target: null });
      state.floating = isGuess;
    });
  }

  addOnSameTarget() {
    const model = this.open ?? this.state.opinions[this.state.latest];
    if (model) this.#change(() => this.#add({ sentence: model.sentence, target: model.target }));
  }

  /** @param {"category" | "polarity"} part */
  label(part, name) {
    this.#change(() => {
      this.open[part] = name;
      this.#closeIfComplete();
    });
  }

  /** Decides a dispute or a suggestion, by taking this opinion or none. */
  settle(opinion, settled = this.state.settled + 1) {
    this.#change((state) => {
      this.#close();
      if (opinion) state.latest = state.opinions.push(structuredClone(opinion)) - 1;
      state.settled = settled;
    });
  }

  dropTarget() {
    if (this.open) this.#change(() => Object.assign(this.open, { target: null, unplaced_target: undefined }));
  }

  startRetargeting() {
    if (this.open) this.#change((state) => (state.retargeting = !state.retargeting));
  }

  remove(index) {
    this.#change((state) => {
      const open = this.open;
      state.opinions.splice(index, 1);
      state.open = state.latest = state.opinions.includes(open) ? state.opinions.indexOf(open) : null;
      state.retargeting &&= state.open !== null;
    });
  }

  /** Opens an opinion for editing, or with null closes the open one. */
  select(index) {
    this.#change((state) => {
      const chosen = state.opinions[index];
      this.#close();
      if (state.opinions.includes(chosen)) state.open = state.latest = state.opinions.indexOf(chosen);
    });
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #add(fields) {
    this.#close();
    const index = this.state.opinions.push({ ...fields, category: null, polarity: null, terms: [] }) - 1;
    Object.assign(this.state, { open: index, latest: index, isNew: true });
  }

  #closeIfComplete() {
    const { open } = this;
    if (this.state.isNew && open?.category && open.polarity && (open.terms.length || !this.marksTerms)) this.#close();
  }

  #close() {
    if (this.open && isBlank(this.open) && !this.open.terms.length) {
      this.state.opinions.splice(this.state.open, 1);
      this.state.latest = null;
    }
    Object.assign(this.state, { open: null, isNew: false, floating: false, retargeting: false });
  }

  #change(apply) {
    const before = structuredClone(this.state);
    apply(this.state);
    const content = ({ rating, note, opinions, settled }) => JSON.stringify([rating, note, opinions, settled]);
    const changed = content(before) !== content(this.state);
    if (changed) {
      this.past.push(before);
      this.future = [];
    }
    this.onChange(changed);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.onChange(true);
  }
}
