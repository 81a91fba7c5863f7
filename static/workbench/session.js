/** @import {Assignment, Settings} from "./types.js" */
import { call, RETRY_MS } from "./api.js";
import { Clock } from "./clock.js";
import { actionButton, byId, element } from "./dom.js";
import { showFeedback } from "./feedback.js";
import { DOUBLE_PRESS_MS } from "./keyboard.js";
import { Outbox } from "./outbox.js";
import { drawStatus } from "./status.js";
import { Suggestions } from "./suggestions.js";
import { ReviewText } from "./text.js";
import { Workbench } from "./workbench.js";

const LOOK_AGAIN_MS = 30_000;

/** One person's run through the queue: what is on the page, what comes next, and what is handed to the outbox. */
export class Session {
  /** @param {Settings} settings */
  constructor(settings, onRate) {
    this.settings = settings;
    this.clock = new Clock();
    this.bench = new Workbench(settings, { onEdit: () => this.#edited(), onDraw: () => this.suggestions.draw(), onRate });
    this.suggestions = new Suggestions(this.bench);
    this.outbox = new Outbox(settings, {
      onStatus: () => drawStatus(this),
      onSaved: (...saved) => this.#saved(...saved),
      onRefused: (key) => this.#refused(key),
    });
    /** @type {?Assignment} */
    this.current = this.upcoming = null;
    this.trail = [...settings.recent]; // The keys that Back goes through, oldest first.
    this.confirmed = new Set(); // Handed in and saved. An answer of the queue that was on its way can still list them.
    this.isHandedIn = false; // The reading on the page is on its way, and there is no other to show yet.
    this.isRevisit = false; // It was opened by the person, not given by the queue.
    this.isOutdated = false; // The lead has changed the settings that this page was given.
    this.handedInAt = -Infinity;
    this.counted = new Map();
    this.asking = Promise.resolve();
  }

  get isEditable() {
    return this.current !== null && !this.isHandedIn;
  }

  async start(key) {
    this.isStarting = true;
    await this.outbox.flush();
    this.isStarting = false;
    const first = key ?? this.#firstRefused();
    if (!(first && (await this.open(first)))) this.#askQueue();
  }

  submit() {
    const isDoublePress = !this.isEdited && performance.now() - this.handedInAt < DOUBLE_PRESS_MS;
    if (!isDoublePress && this.bench.isReadyToSubmit()) this.#handIn({ ...this.#work(), state: "submitted" });
  }

  skip(reason) {
    this.#handIn({ ...this.#work(), state: "skipped", note: reason });
  }

  back() {
    const position = this.trail.indexOf(this.current?.key);
    const key = position < 0 ? this.trail.at(-1) : this.trail[position - 1];
    if (key) this.open(key);
  }

  /** Shows one of the person's own readings. False if something else must go on the page. */
  async open(key) {
    await this.outbox.flush();
    const { status, data, outage } = await this.#fetch(key);
    if (status !== 200) {
      if (this.current) this.bench.warn(outage ? gettext("That reading cannot be opened until the server is back.") : data.detail);
      return false;
    }
    if (data.practice && data.reading.state === "submitted") {
      this.#giveFeedback(key);
      return false;
    }
    this.isOutdated ||= data.edition > this.settings.edition;
    if (!this.#reloadIfOutdated(key)) this.#show(data, true);
    return true;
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
    if (key === this.current?.key) this.open(key);
    else this.#askQueue();
  }

  #fetch(key) {
    return call("GET", `${this.settings.api}reviews/${key}/reading/`);
  }

  #work() {
    const { edition, guidelines } = this.settings;
    return { ...this.bench.answer, edition, guidelines, split: this.current.split, state: "draft", seconds: this.clock.seconds };
  }

  #edited() {
    this.isEdited = true;
    this.outbox.put(this.current.key, this.#work(), this.current.reading.state !== "draft");
  }

  #handIn(work) {
    const { key, practice } = this.current;
    if (!practice && !this.trail.includes(key)) this.trail.push(key);
    const next = this.isRevisit || this.isOutdated || practice ? null : this.upcoming;
    this.#count(work);
    Object.assign(this, { upcoming: null, isRevisit: false, handedInAt: performance.now() });
    this.outbox.put(key, work);
    if (next) this.#show(next);
    else this.#setHandedIn(true);
  }

  /** Keeps the figures in the top bar going without asking the server. */
  #count({ state }) {
    const { key, reading } = this.current;
    const { progress } = this.settings;
    const before = this.counted.get(key) ?? reading.state;
    if (state === "submitted" && before !== "submitted") progress.done++;
    if (before === "draft" && progress.left) progress.left--;
    this.counted.set(key, state);
  }

  #saved(key, work, answer) {
    if (work.state === "draft") return;
    this.confirmed.add(key);
    if (answer.gold) this.#giveFeedback(key);
    if (!this.isStarting) this.#askQueue();
  }

  #refused(key) {
    if (this.isHandedIn && key === this.current?.key) {
      this.isRevisit = true;
      this.#setHandedIn(false);
    }
    // The cause may be a change of settings, which the queue's answer tells.
    if (!this.isStarting) this.#askQueue();
  }

  #firstRefused() {
    return [...this.outbox.entries.values()].find(({ problem }) => problem)?.key;
  }

  /** The queue is not asked again until the person has closed it. */
  #giveFeedback(key) {
    this.asking = this.asking.then(async () => {
      const { data } = await this.#fetch(key);
      if (data?.gold) await showFeedback(new ReviewText(data), data.reading, data.gold);
    });
  }

  #askQueue() {
    this.asking = this.asking.then(async () => {
      const { status, data, outage } = await call("POST", `${this.settings.api}next/`, { upcoming: true });
      this.outage = outage ?? null;
      if (!outage) this.#receive(status === 200 ? [data, data.upcoming].filter(Boolean) : [], status > 204 && data.detail);
      clearTimeout(this.timer);
      if (outage || !this.current) this.timer = setTimeout(() => this.#askQueue(), outage ? RETRY_MS : LOOK_AGAIN_MS);
      drawStatus(this);
    });
  }

  #receive(assignments, refusal) {
    const { entries } = this.outbox;
    const key = this.current?.key;
    const isInUse = this.isEditable && (this.isRevisit || this.isEdited || this.current.reading.version > 0 || entries.has(key));
    this.isOutdated ||= assignments[0]?.edition > this.settings.edition;
    const isStuck = Boolean(entries.get(key)?.problem);
    if ((!isInUse || isStuck) && this.#reloadIfOutdated(isStuck ? key : null)) return;

    const isOnItsWay = (given) => (entries.get(given.key)?.work.state ?? "draft") !== "draft";
    const offered = assignments.filter((given) => !this.confirmed.has(given.key) && !isOnItsWay(given));
    const isAwaited = assignments.length > 0 || [...entries.values()].some((entry) => !entry.held && !entry.problem);
    if (isInUse || (this.isEditable && offered.some((given) => given.key === key))) {
      this.upcoming = offered.find((given) => given.key !== key) ?? null;
    } else if (offered.length) {
      this.upcoming = offered[1] ?? null;
      this.#show(offered[0]);
    } else if (this.#firstRefused()) {
      this.open(this.#firstRefused()).then((isOpen) => isOpen || this.#showInterlude(refusal || ""));
    } else if (!isAwaited) {
      this.#showInterlude(refusal || gettext("Nothing is left for you to read. Thank you! If more comes, it appears here."));
    }
  }

  /** Unsent work is in the browser's storage, and the new page takes it up. */
  #reloadIfOutdated(key) {
    if (!this.isOutdated || (this.outbox.entries.size && !this.outbox.isStored)) return false;
    this.#setHandedIn(true);
    history.replaceState(null, "", key ? `#${key}` : location.pathname);
    location.reload();
    return true;
  }

  #show(assignment, isRevisit = false) {
    const work = this.outbox.entries.get(assignment.key)?.work ?? assignment.reading;
    Object.assign(this, { current: assignment, isRevisit, isEdited: false });
    this.outbox.opened(assignment.key, assignment.reading.version);
    byId("interlude").hidden = true;
    byId("sheet").hidden = byId("dock").hidden = false;
    this.#setHandedIn(false);
    this.#drawLabels();
    this.clock.start(work.seconds ?? 0);
    this.suggestions.offer(assignment.suggestion);
    this.bench.show(assignment, work);
    drawStatus(this);
  }

  #showInterlude(message) {
    this.current = this.upcoming = null;
    byId("sheet").hidden = byId("dock").hidden = byId("suggestion").hidden = true;
    const back = this.trail.length > 0 && element("button", { onclick: () => this.back() }, gettext("Back to your last reading"));
    byId("interlude").replaceChildren(message, " ", back || "");
    byId("interlude").hidden = false;
    drawStatus(this);
  }

  #drawLabels() {
    const { key, meta, reading, practice } = this.current;
    const tag = (text) => element("span", { class: "tag" }, text);
    const tags = Object.entries(meta).map(([name, value]) => tag(`${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`));
    if (practice) tags.unshift(tag(gettext("Practice: you see the lead's answer afterwards")));
    if (reading.state !== "draft") {
      const leave = element("button", { onclick: () => this.leaveRevisit() }, gettext("Leave it as it was"));
      tags.unshift(tag(reading.state === "skipped" ? gettext("You skipped this review") : gettext("You submitted this reading")), leave);
    } else if (!reading.version && (reading.rating !== null || reading.opinions)) {
      tags.unshift(tag(gettext("Sent back by the lead: check your earlier answer against the guidelines")));
    }
    byId("labels").replaceChildren(...tags);
    actionButton("skip").disabled = reading.state === "submitted";
    actionButton("back").disabled = !this.trail.length || this.trail[0] === key;
  }

  #setHandedIn(isHandedIn) {
    this.isHandedIn = byId("sheet").inert = byId("dock").inert = isHandedIn;
  }
}
