/** @import {Answer} from "./types.js" */
import { describe } from "./cards.js";
import { byId, element } from "./dom.js";
import { DOUBLE_PRESS_MS } from "./keyboard.js";
import { sameSpan } from "./text.js";

/**
 * Shows a practice reading beside its gold answer.
 * @param {Answer} own
 * @param {Answer} gold
 * @returns {Promise<void>} Settles when the person goes on.
 */
export function showFeedback(text, own, gold) {
  const row = (mine, theirs, verdict) => element("tr", {}, ...[mine, theirs, [verdict]].map((parts) => element("td", {}, ...parts)));
  const words = (opinion) => (opinion ? describe(text, opinion) : ["–"]);
  const rows = [];
  if (own.rating !== null && gold.rating !== null) {
    const rating = (answer) => [interpolate(gettext("Rating %s"), [answer.rating])];
    const gap = Math.abs(own.rating - gold.rating);
    rows.push(row(rating(own), rating(gold), gap ? interpolate(gettext("%s apart"), [gap]) : gettext("The same")));
  }
  if (own.opinions && gold.opinions) {
    for (const [mine, theirs] of pairUp(own.opinions, gold.opinions)) rows.push(row(words(mine), words(theirs), verdict(mine, theirs)));
  }
  byId("feedback-rows").replaceChildren(...rows);
  const dialog = byId("feedback");
  const shown = performance.now();
  // A second press of the Enter that submitted must not close it unread.
  dialog.onkeydown = (event) => event.key === "Enter" && performance.now() - shown < DOUBLE_PRESS_MS && event.preventDefault();
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = resolve));
}

const samePlace = (a, b) => (a.target || b.target ? sameSpan(a.target, b.target) : a.sentence === b.sentence);
const overlap = (a, b) => Boolean(a.target && b.target) && a.target[0] < b.target[1] && b.target[0] < a.target[1];

/** The closest matches are made first. */
function pairUp(own, gold) {
  const unmatched = new Set(own);
  const partners = new Map();
  const sameCategory = (a, b) => samePlace(a, b) && a.category === b.category;
  for (const matches of [(a, b) => sameCategory(a, b) && a.polarity === b.polarity, sameCategory, samePlace, overlap]) {
    for (const theirs of gold.filter((opinion) => !partners.has(opinion))) {
      const mine = [...unmatched].find((opinion) => matches(opinion, theirs));
      if (unmatched.delete(mine)) partners.set(theirs, mine);
    }
  }
  return [...gold.map((theirs) => [partners.get(theirs), theirs]), ...[...unmatched].map((mine) => [mine, null])];
}

function verdict(mine, theirs) {
  if (!mine) return gettext("Missed");
  if (!theirs) return gettext("Not in gold");
  const differences = [
    !samePlace(mine, theirs) && gettext("boundary"),
    mine.category !== theirs.category && gettext("category"),
    mine.polarity !== theirs.polarity && gettext("polarity"),
    JSON.stringify(mine.terms) !== JSON.stringify(theirs.terms) && gettext("terms"),
  ].filter(Boolean);
  return differences.length ? interpolate(gettext("Differs in %s"), [differences.join(", ")]) : gettext("The same");
}
