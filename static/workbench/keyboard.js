export const DOUBLE_PRESS_MS = 400;

const SYMBOLS = {
  "?": "keys", "/": "findCategory", "=": "sameTarget", ",": "retarget", ".": "characters",
  "<": "back", ">": "skip", "*": "note", ";": "accept", "+": "accept",
  Escape: "finish", Delete: "remove", Backspace: "remove",
  // annotation/shortcuts.py keeps categories off these two.
  g: "guidelines", x: "withoutTarget",
};
const ARROWS = { ArrowLeft: ["across", -1], ArrowRight: ["across", 1], ArrowUp: ["down", -1], ArrowDown: ["down", 1] };

/** Turns key presses into calls of `actions`. Digits go by their place on the keyboard, so AZERTY needs no Shift. */
export function listenToKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const dialog = document.querySelector("dialog[open]");
    if (event.target.matches("input[type=text], textarea") || event.defaultPrevented) return;
    const call = interpret(event);
    if (!call) return;
    if (dialog) {
      if (call[0] === dialog.id && !event.repeat) dialog.close();
      return;
    }
    event.preventDefault();
    // A key held down must not rate and submit one review after another.
    if (!event.repeat || event.key in ARROWS || call[0] === "undo" || call[0] === "redo") actions[call[0]]?.(...call.slice(1));
  });
}

function interpret(event) {
  const { key, code, shiftKey } = event;
  // On a keyboard without Latin letters, a letter is the one that QWERTY has in that place.
  const letter = /^[a-z]$/i.test(key) ? key.toLowerCase() : /^\p{L}$/u.test(key) && /^Key(.)$/.exec(code)?.[1].toLowerCase();
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    if (letter === "z") return [shiftKey ? "redo" : "undo"];
    return letter === "y" ? ["redo"] : null;
  }
  if (event.altKey && !event.ctrlKey) return null;
  if (key in ARROWS) return [...ARROWS[key], shiftKey];
  if (key === "Enter" || key === " ") {
    if (event.target.matches("button, a, input")) return null;
    return key === " " ? ["markCursor", shiftKey] : ["enter"];
  }
  if (/^\d$/.test(key)) return ["digit", Number(key)];
  if (/^Digit\d$/.test(code) && !shiftKey) return ["digit", Number(code.at(-1))];
  if (Object.hasOwn(SYMBOLS, letter || key)) return [SYMBOLS[letter || key]];
  return letter ? ["letter", letter] : null;
}
