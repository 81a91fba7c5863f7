/** @import {Span} from "./types.js" */

const IN_WORD = /[\p{L}\p{N}\p{M}]/u;
const PICTURE = /\p{Extended_Pictographic}|\p{Regional_Indicator}/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
// Unicode's word rules keep "l'hôtel" and "good.Staff" whole, but a target is only a part of them.
const WORD_PART = /^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu)['’](?=\p{L})|(?:[^.:_]|(?<=\d)[.:](?=\d))+/giu;
const POSSESSIVE = /(?<=\p{L})['’]s$/iu;

export const sameSpan = (a, b) => Boolean(a && b) && a[0] === b[0] && a[1] === b[1];

/** A review's text in the server's offsets, which are code points. JavaScript's own are UTF-16 units. */
export class ReviewText {
  /** @param {{text: string, language: string, sentences: Span[]}} review */
  constructor({ text, language, sentences }) {
    this.text = text;
    this.language = language;
    this.sentences = sentences;
    this.units = [];
    this.points = new Uint32Array(text.length + 1);
    let unit = 0;
    for (const character of text) {
      this.points.fill(this.units.length, unit, unit + character.length);
      this.units.push(unit);
      unit += character.length;
    }
    this.points[unit] = this.units.length;
    this.units.push(unit);
    this.stepsBySentence = new Map();
  }

  /** @param {Span} span */
  slice([start, end]) {
    return this.text.slice(this.units[start], this.units[end]);
  }

  sentenceAt(offset) {
    return Math.max(this.sentences.findLastIndex(([start]) => start <= offset), 0);
  }

  /** The words of a sentence, or its whole characters, none of which splits an accent or a joined emoji. */
  steps(sentence, byCharacter) {
    const key = `${sentence} ${byCharacter}`;
    if (!this.stepsBySentence.has(key)) this.stepsBySentence.set(key, this.#segment(sentence, byCharacter));
    return this.stepsBySentence.get(key);
  }

  /** Widens a selection to whole words or characters, within the sentence that holds most of it. */
  snap([start, end], byCharacter) {
    const overlaps = this.sentences.map(([first, last]) => Math.min(last, end) - Math.max(first, start));
    const sentence = overlaps.indexOf(overlaps.reduce((a, b) => Math.max(a, b)));
    const touched = (characters) => this.steps(sentence, characters).filter(([a, b]) => a < end && b > start);
    let steps = touched(byCharacter || UNSPACED.test(this.slice([start, end])));
    if (!steps.length) steps = touched(true);
    return steps.length ? [steps[0][0], steps.at(-1)[1]] : null;
  }

  /** Which repetition of the target in its sentence this is, by the rule of annotation/occurrences.py. */
  occurrence(sentence, target) {
    const [first, last] = this.sentences[sentence];
    const wanted = this.slice(target);
    const length = target[1] - target[0];
    const inWord = (offset) => offset >= first && offset < last && IN_WORD.test(this.slice([offset, offset + 1]));
    const isWhole = (start) => [start, start + length].every((edge) => !(inWord(edge - 1) && inWord(edge)));
    let count = 0;
    for (let start = first; start <= target[0]; start++) {
      if (this.text.startsWith(wanted, this.units[start]) && (!isWhole(target[0]) || isWhole(start))) count++;
    }
    return count;
  }

  #segment(sentence, byCharacter) {
    const origin = this.units[this.sentences[sentence][0]];
    const segmenter = new Intl.Segmenter(undefined, { granularity: byCharacter ? "grapheme" : "word" });
    const spans = [];
    const add = (unit, piece) => spans.push([this.points[origin + unit], this.points[origin + unit + piece.length]]);
    for (const { segment, index, isWordLike } of segmenter.segment(this.slice(this.sentences[sentence]))) {
      if (byCharacter ? segment.trim() : PICTURE.test(segment)) add(index, segment);
      else if (isWordLike) {
        for (const { 0: part, index: within } of segment.matchAll(WORD_PART)) {
          const stem = this.language.startsWith("en") ? part.replace(POSSESSIVE, "") : part;
          add(index + within, stem);
          if (stem !== part) add(index + within + stem.length, part.slice(stem.length));
        }
      }
    }
    return spans;
  }
}
