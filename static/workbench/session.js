/** @import {Assignment, Settings} from "./types.js" */
import { call } from "./api.js";
import { Clock } from "./clock.js";
import { actionButton, byId, element } from "./dom.js";
import { showFeedback } from "./feedback.js";
import { Outbox } from "./outbox.js";
import { drawStatus } from "./status.js";
import { ReviewText } from "./text.js";
import { Workbench } from "./workbench.js";

const RETRY_MS = 2000;
const LOOK_AGAIN_MS = 30_000;

/** One person's run through the queue: what is on the page, what comes next, and what is handed to the outbox. */
export class Session {
  /** @param {Settings} settings */
  constructor(settings, onRate) {
    this.settings = settings;
    this.clock = new Clock();
    this.bench = new Workbench(settings, { onEdit: () => this.#edited(), onRate });
    this.outbox = new Outbox(settings, { onStatus: () => this.#drawStatus(), onSaved: (...saved) => this.#saved(...saved) });
    /** @type {?Assignment} */
    this.current = this.upcoming = null;
    this.finished = []; // Keys, oldest first.
    this.practised = new Map(); // Submitted practice, which gets feedback and cannot be revised.
    this.isHandedIn = false; // The reading on the page is on its way, and there is no other to show yet.
    this.isRevisit = false; // It was opened by the person, not given by the queue.
    this.asking = Promise.resolve();
  }

  get isEditable() {
    return this.current !== null && !this.isHandedIn;
  }

  async start(key) {
    await this.outbox.flush();
    if (!(key && (await this.open(key)))) this.#askQueue();
  }

  submit() {
    if (this.bench.isReadyToSubmit()) this.#handIn({ ...this.#work(), state: "submitted" });
  }

  skip(reason) {
    this.#handIn({ ...this.#work(), state: "skipped", note: reason });
  }

  back() {
    const position = this.isRevisit ? this.finished.indexOf(this.current?.key) : this.finished.length;
    if (position > 0) this.open(this.finished[position - 1]);
  }

  /** Shows one of the person's own readings. */
  async open(key) {
    await this.outbox.flush();
    const { status, data, outage } = await call("GET", `${this.settings.api}reviews/${key}/reading/`);
    if (status === 200) this.#show(data, true);
    else if (this.current) this.bench.warn(outage ? gettext("That reading cannot be opened until the server is back.") : data.detail);
    return status === 200;
  }

  leaveRevisit() {
    if (this.outbox.entries.get(this.current.key)?.held) this.outbox.discard(this.current.key);
    this.isRevisit = false;
    this.#setHandedIn(true);
    this.#askQueue();
  }

  overwrite(key) {
    this.current.reading.state = this.outbox.entries.get(key).problem.theirs.state;
    this.outbox.overwrite(key);
    const { held, work } = this.outbox.entries.get(key);
    this.isRevisit = held;
    this.#setHandedIn(work.state !== "draft");
    this.#drawLabels();
  }

  discard(key) {
    this.outbox.discard(key);
    this.finished = this.finished.filter((other) => other !== key);
    this.practised.delete(key);
    if (key === this.current?.key) this.open(key);
    else this.#askQueue();
  }

  #work() {
    const seen = { guidelines: this.settings.guidelines, split: this.current.split };
    return { ...this.bench.answer, ...seen, state: "draft", seconds: this.clock.seconds };
  }

  #edited() {
    this.isTouched = true;
    this.outbox.put(this.current.key, this.#work(), this.current.reading.state !== "draft");
  }

  #handIn(work) {
    const { key, practice, reading } = this.current;
    const { progress } = this.settings;
    if (work.state === "submitted" && reading.state !== "submitted" && !this.finished.includes(key)) progress.done++;
    if (reading.state === "draft" && !this.finished.includes(key)) progress.left = Math.max(progress.left - 1, 0);
    if (practice && work.state === "submitted") this.practised.set(key, this.current);
    else if (!this.finished.includes(key)) this.finished.push(key);
    const next = this.isRevisit || practice ? null : this.upcoming;
    this.upcoming = null;
    this.isRevisit = false;
    this.outbox.put(key, work);
    if (next) this.#show(next);
    else this.#setHandedIn(true);
  }

  async #saved(key, work, answer) {
    if (work.state === "draft") return;
    const practised = this.practised.get(key);
    if (answer.gold && practised) this.asking = this.asking.then(() => showFeedback(new ReviewText(practised), work, answer.gold));
    this.#askQueue();
  }

  #askQueue() {
    clearTimeout(this.timer);
    this.asking = this.asking.then(async () => {
      const { status, data, outage } = await call("POST", `${this.settings.api}next/`, { upcoming: true });
      this.outage = outage ?? null;
      if (!outage) this.#receive(status === 200 ? [data, data.upcoming] : [], status > 204 && data.detail);
      clearTimeout(this.timer);
      if (outage || !this.current) this.timer = setTimeout(() => this.#askQueue(), outage ? RETRY_MS : LOOK_AGAIN_MS);
      this.#drawStatus();
    });
  }

  /** The answer can be older than the person's last submit, which it then still lists. */
  #receive(assignments, refusal) {
    const isOnItsWay = (key) => (this.outbox.entries.get(key)?.work.state ?? "draft") !== "draft";
    const isFinished = (key) => this.finished.includes(key) || this.practised.has(key);
    const offered = assignments.filter((given) => given && !isFinished(given.key) && !isOnItsWay(given.key));
    const key = this.current?.key;
    const isIdle = !this.outbox.entries.size && !(this.isEditable && (this.isTouched || this.isRevisit));
    if (isIdle && assignments[0]?.edition > this.settings.edition) return location.reload();
    const stays = this.isEditable && (this.isRevisit || this.isTouched || offered.some((given) => given.key === key));
    if (stays) this.upcoming = offered.find((given) => given.key !== key) ?? null;
    else if (offered.length) {
      this.upcoming = offered[1] ?? null;
      this.#show(offered[0]);
    } else if (!this.outbox.entries.has(key) && !assignments.some((given) => given?.key === key && !isOnItsWay(key))) {
      this.#showInterlude(refusal || gettext("Nothing is left for you to read. Thank you! If more comes, it appears here."));
    }
  }

  #show(assignment, isRevisit = false) {
    const unsent = this.outbox.entries.get(assignment.key);
    const work = unsent?.work ?? assignment.reading;
    Object.assign(this, { current: assignment, isRevisit, isTouched: Boolean(unsent) || assignment.reading.version > 0 });
    this.outbox.opened(assignment.key, assignment.reading.version);
    byId("interlude").hidden = true;
    byId("sheet").hidden = byId("dock").hidden = false;
    this.#setHandedIn(false);
    this.#drawLabels();
    this.clock.start(work.seconds ?? 0);
    this.bench.show(assignment, work);
    this.#drawStatus();
  }

  #showInterlude(message) {
    this.current = this.upcoming = null;
    byId("sheet").hidden = byId("dock").hidden = true;
    const back = this.finished.length > 0 && element("button", { onclick: () => this.back() }, gettext("Back to your last reading"));
    byId("interlude").replaceChildren(message, " ", back || "");
    byId("interlude").hidden = false;
  }

  #drawLabels() {
    const { meta, reading, practice } = this.current;
    const tag = (text) => element("span", { class: "tag" }, text);
    const tags = Object.entries(meta).map(([key, value]) => tag(`${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`));
    if (practice) tags.unshift(tag(gettext("Practice: you see the lead's answer afterwards")));
    if (reading.state !== "draft") {
      const leave = element("button", { onclick: () => this.leaveRevisit() }, gettext("Leave it as it was"));
      tags.unshift(tag(reading.state === "skipped" ? gettext("You skipped this review") : gettext("You submitted this reading")), leave);
    }
    byId("labels").replaceChildren(...tags);
    actionButton("skip").disabled = reading.state === "submitted";
    actionButton("back").disabled = !this.finished.length;
  }

  #setHandedIn(isHandedIn) {
    this.isHandedIn = byId("sheet").inert = byId("dock").inert = isHandedIn;
  }

  #drawStatus() {
    // A refused submit comes back to be put right.
    if (this.isHandedIn && this.outbox.entries.get(this.current?.key)?.problem) {
      this.isRevisit = true;
      this.#setHandedIn(false);
    }
    drawStatus(this);
  }
}
