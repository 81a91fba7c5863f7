import { actionButton, byId } from "./dom.js";

/** Turns clicks, drags and taps on the review into marks. */
export function listenToPointer(bench) {
  const root = byId("text");
  let pressed = false;

  root.addEventListener("mousedown", (event) => {
    if (event.button !== 0 || event.target.closest("button")) return;
    // The second press of a double click would make the target its own term.
    pressed = event.detail < 2;
    if (!pressed) event.preventDefault();
    // With Shift, the browser would extend the last selection instead of starting one.
    if (event.shiftKey) getSelection().removeAllRanges();
  });

  document.addEventListener("mouseup", (event) => {
    if (!pressed) return;
    pressed = false;
    const byCharacter = bench.byCharacter || event.altKey;
    if (!bench.markSelection(event.shiftKey, byCharacter)) {
      bench.markPointed(bench.sheet.spanAt(event.target, event.clientX, event.clientY, byCharacter), event.shiftKey);
    }
  });

  root.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse") return;
    bench.sentenceUnderPointer = bench.sheet.sentenceOf(event.target);
    const span = pressed ? null : bench.sheet.spanAt(event.target, event.clientX, event.clientY, bench.byCharacter || event.altKey);
    bench.sheet.paint("pointed", [span], 2);
  });
  root.addEventListener("pointerleave", () => bench.sheet.paint("pointed", []));

  // A finger selects by a long press and handles, which send no mouse events.
  document.addEventListener("selectionchange", () => {
    actionButton("markSelection").hidden = pressed || !bench.sheet?.selectedSpan();
  });
}
