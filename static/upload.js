/** Refuses files over the limits before they are sent, which for a large one can take minutes. */

const form = /** @type {HTMLFormElement} */ (document.getElementById("upload"));
const input = /** @type {HTMLInputElement} */ (form.querySelector("input[type=file]"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));

input.addEventListener("change", () => {
  const files = [...(input.files ?? [])];
  const { mostBytes, tooLarge = "", mostFiles, tooMany = "" } = form.dataset;
  const isLarge = files.some((file) => file.size > Number(mostBytes));
  input.setCustomValidity(isLarge ? tooLarge : files.length > Number(mostFiles) ? tooMany : "");
  input.reportValidity();
});
form.addEventListener("submit", () => {
  button.textContent = button.dataset.sending ?? "";
});
