import { byId } from "./dom.js";
import { listenToKeys } from "./keyboard.js";

/**
 * Connects the keys, and the buttons that have a data-action, to the workbench and to the page's own actions.
 * @param {import("./workbench.js").Workbench} bench
 * @param {() => boolean} isEditable
 */
export function wireControls(bench, isEditable, own) {
  const whileEditing = {
    enter: () => (bench.editor.open ? bench.editor.select(null) : own.whileEditing.submit()),
    undo: () => bench.editor.undo(),
    redo: () => bench.editor.redo(),
    finish: () => bench.editor.select(null),
    remove: () => (bench.editor.open ? bench.editor.remove(bench.editor.state.open) : own.whileEditing.dismiss?.()),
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
    ...own.whileEditing,
  };
  const actions = { guidelines: () => byId("guidelines").showModal(), keys: () => byId("keys").showModal(), ...own.always };
  for (const [name, act] of Object.entries(whileEditing)) actions[name] = (...values) => isEditable() && act(...values);

  listenToKeys(actions);
  document.addEventListener("click", (event) => actions[event.target.closest("[data-action]")?.dataset.action]?.());
  // A clicked button must not keep the focus, or the next Enter would press it again.
  document.addEventListener("mousedown", (event) => {
    if (event.target.closest(".workbench :is(button, [role=option])")) event.preventDefault();
  });
  return actions;
}
