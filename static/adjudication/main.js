import { call } from "../workbench/api.js";
import { wireControls } from "../workbench/controls.js";
import { byId, element } from "../workbench/dom.js";
import { DOUBLE_PRESS_MS } from "../workbench/keyboard.js";
import { Workbench } from "../workbench/workbench.js";
import { Disputes } from "./disputes.js";

const settings = JSON.parse(byId("settings").textContent);
const { review, saved, gold, ratings, accepted, disputes, addresses } = JSON.parse(byId("case").textContent);
const openedAt = performance.now();
let isUnsaved = false;
let isSaving = false;

const bench = new Workbench(settings, { onEdit: () => (isUnsaved = true), onRate: () => false, onDraw: () => panel.draw() });
const panel = new Disputes(bench, gold ? [] : disputes, ratings);
byId("sheet").hidden = byId("dock").hidden = false;
bench.show(review, gold ?? { rating: ratings.length === 1 ? ratings[0].rating : null, opinions: accepted });

async function save() {
  if (!isUnsaved && performance.now() - openedAt < DOUBLE_PRESS_MS) return;
  if (panel.current) return bench.warn(gettext("Settle each dispute first."));
  if (!bench.isReadyToSubmit()) return;
  isSaving = true;
  const { rating, opinions } = bench.answer;
  const { status, data, outage } = await call("PUT", addresses["api-gold"], { ...saved, rating, opinions });
  if (status === 200) {
    isUnsaved = false;
    return location.assign(addresses["adjudicate-after"]);
  }
  isSaving = false;
  const signIn = element("a", { href: settings.signIn, target: "_blank" }, gettext("Sign in again"));
  const cause = { offline: gettext("The server cannot be reached. Save again when it is back."), "signed-out": signIn }[outage];
  byId("troubles").replaceChildren(element("p", { class: "notice error" }, gettext("Not saved."), " ", cause ?? data.detail));
}

wireControls(bench, () => !isSaving, {
  whileEditing: {
    submit: save,
    skip: () => location.assign(addresses["adjudicate-after"]),
    digit: (digit) => (panel.current ? panel.choose(digit) : bench.digit(digit)),
  },
});
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
