import { wireControls } from "./controls.js";
import { byId } from "./dom.js";
import { DOUBLE_PRESS_MS } from "./keyboard.js";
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

const actions = wireControls(bench, () => session.isEditable, {
  always: { back: () => session.back() },
  whileEditing: {
    submit: () => session.submit(),
    accept: () => bench.editor.open || session.suggestions.accept(),
    dismiss: () => session.suggestions.dismiss(),
    skip: () => session.current.reading.state !== "submitted" && ask("skip", (reason) => session.skip(reason)),
    note: () => ask("note", (note) => bench.editor.setNote(note)),
  },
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
