/** The keyboard's selection: one word or character, or a run of them in one sentence. */
export class Cursor {
  /** @param {import("./text.js").ReviewText} text */
  constructor(text) {
    this.text = text;
    this.anchor = this.head = null;
    this.isShown = false;
  }

  /** @returns {?import("./types.js").Span} */
  get span() {
    const { anchor, head } = this;
    return this.isShown ? [Math.min(anchor[0], head[0]), Math.max(anchor[1], head[1])] : null;
  }

  /** Keys go on from where the pointer last marked. */
  restAt(span) {
    this.anchor = this.head = span;
    this.isShown = false;
  }

  step(direction, extend, byCharacter) {
    if (!this.head) return this.#enter(0, 1, false, byCharacter);
    const sentence = this.text.sentenceAt(this.head[0]);
    const steps = this.text.steps(sentence, byCharacter);
    const next = direction > 0 ? steps.find(([start]) => start >= this.head[1]) : steps.findLast(([, end]) => end <= this.head[0]);
    this.isShown = true;
    if (next) this.head = next;
    if (extend) return;
    if (!next) this.#enter(sentence + direction, direction, direction < 0, byCharacter);
    this.anchor = this.head;
  }

  changeSentence(direction, byCharacter) {
    this.#enter(this.head ? this.text.sentenceAt(this.head[0]) + direction : 0, direction, false, byCharacter);
  }

  /** Shrinks to the word or character at its start, when the unit of selection changes. */
  refit(byCharacter) {
    if (!this.isShown) return;
    const start = this.span[0];
    const fitted = this.text.steps(this.text.sentenceAt(start), byCharacter).find(([, end]) => end > start);
    if (fitted) this.anchor = this.head = fitted;
  }

  #enter(sentence, direction, atEnd, byCharacter) {
    for (let index = sentence; this.text.sentences[index]; index += direction) {
      const step = this.text.steps(index, byCharacter).at(atEnd ? -1 : 0);
      if (step) {
        this.anchor = this.head = step;
        break;
      }
    }
    this.isShown = this.head !== null;
  }
}
