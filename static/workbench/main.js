import { byId } from "./dom.js";
import { DOUBLE_PRESS_MS, listenToKeys } from "./keyboard.js";
import { Session } from "./session.js";

/** @type {import("./types.js").Settings} */
const settings = JSON.parse(byId("settings").textContent);
const quick = byId("quick");
const session = new Session(settings, submitIfQuick);
const { bench } = session;

let quickTimer;
function submitIfQuick(rating) {
  clearTimeout(quickTimer);
  if (!quick?.checked) return false;
  const { current } = session;
  const submit = () => session.current === current && session.isEditable && session.submit();
  // People type 10 as 1 and 0.
  if (rating === 1 && settings.scale.includes(10)) quickTimer = setTimeout(submit, 2 * DOUBLE_PRESS_MS);
  else submit();
  return true;
}

function ask(name, onAnswer) {
  const [dialog, input] = [byId(name), byId(`${name}-text`)];
  input.value = bench.editor.state.note;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue === "yes" && onAnswer(input.value.trim());
  dialog.showModal();
}

const always = {
  guidelines: () => byId("guidelines").showModal(),
  keys: () => byId("keys").showModal(),
  back: () => session.back(),
};
const whileEditing = {
  submit: () => session.submit(),
  enter: () => (bench.editor.open ? bench.editor.select(null) : session.submit()),
  skip: () => session.current.reading.state !== "submitted" && ask("skip", (reason) => session.skip(reason)),
  note: () => ask("note", (note) => bench.editor.setNote(note)),
  undo: () => bench.editor.undo(),
  redo: () => bench.editor.redo(),
  finish: () => bench.editor.select(null),
  remove: () => bench.editor.open && bench.editor.remove(bench.editor.state.open),
  retarget: () => bench.editor.startRetargeting(),
  dropTarget: () => bench.editor.dropTarget(),
  sameTarget: () => bench.editor.addOnSameTarget(),
  withoutTarget: () => bench.withoutTarget(),
  markSelection: () => bench.markSelection(),
  markCursor: (another) => bench.markCursor(another),
  characters: () => bench.toggleCharacters(),
  addTerm: () => bench.toggleSeveralTerms(),
  findCategory: () => bench.dock.search?.input.focus(),
  digit: (digit) => bench.digit(digit),
  letter: (letter) => bench.letter(letter),
  across: (direction, extend) => bench.across(direction, extend),
  down: (direction, byOpinion) => bench.down(direction, byOpinion),
};
const actions = { ...always };
for (const [name, act] of Object.entries(whileEditing)) actions[name] = (...values) => session.isEditable && act(...values);

listenToKeys(actions);
document.addEventListener("click", (event) => actions[event.target.closest("[data-action]")?.dataset.action]?.());
// A clicked button must not keep the focus, or the next Enter would press it again.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest(".workbench :is(button, [role=option])")) event.preventDefault();
});
addEventListener("beforeunload", (event) => {
  const { entries, outage, isStored } = session.outbox;
  if (entries.size && (outage || !isStored)) event.preventDefault();
});

if (quick) {
  const name = `${settings.storagePrefix}quick`;
  byId("quick-label").hidden = !bench.ratesByOneKey;
  quick.checked = bench.ratesByOneKey && session.outbox.isStored && localStorage.getItem(name) === "true";
  quick.addEventListener("change", () => {
    bench.focus();
    if (session.outbox.isStored) localStorage.setItem(name, quick.checked);
  });
}

const seenName = `${settings.storagePrefix}guidelines`;
if (session.outbox.isStored) {
  const seen = localStorage.getItem(seenName);
  localStorage.setItem(seenName, settings.guidelines);
  if (seen && Number(seen) < settings.guidelines) {
    byId("guidelines-changed").hidden = false;
    actions.guidelines();
  }
}

const key = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
session.start(/^[\w-]+$/.test(key) ? key : null);
