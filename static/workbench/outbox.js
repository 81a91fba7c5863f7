/** @import {Settings, Work} from "./types.js" */
import { call, RETRY_MS } from "./api.js";
import { forTasks } from "./editor.js";

const DRAFT_DELAY_MS = 600;

/**
 * @typedef {Object} Entry
 * @property {string} key
 * @property {number} version  The server's, that this work is built on.
 * @property {Work} work
 * @property {boolean} held  Changes to a submitted reading, which wait until they are submitted.
 * @property {?Work} unconfirmed  Sent with no answer. It may have arrived, so it goes again before anything newer.
 * @property {?{message: string, theirs?: Work & {version: number}}} problem  Needs the person's decision.
 */

/** Work that the server has not confirmed. It is kept in the browser's storage, and sent until it is. */
export class Outbox {
  /**
   * @param {Settings} settings
   * @param {{onStatus: () => void, onRefused: (key: string) => void,
   *          onSaved: (key: string, work: Work, answer: Object) => void}} listeners
   */
  constructor(settings, listeners) {
    this.settings = settings;
    this.listeners = listeners;
    /** @type {Map<string, Entry>} */
    this.entries = new Map();
    this.versions = new Map();
    this.outage = null;
    this.isStored = true;
    // Each tab writes under its own name, so that two tabs cannot overwrite each other's work.
    this.tab = Math.random().toString(36).slice(2);
    this.#adopt();
    addEventListener("online", () => this.flush());
    addEventListener("focus", () => this.flush());
  }

  /** Notes the version of a reading that is put on the page. */
  opened(key, version) {
    this.versions.set(key, version);
  }

  put(key, work, held = false) {
    const entry = this.entries.get(key) ?? { key, version: this.versions.get(key), unconfirmed: null, problem: null };
    Object.assign(entry, { work: structuredClone(work), held, problem: entry.problem?.theirs ? entry.problem : null });
    this.entries.set(key, entry);
    this.#store(entry);
    if (work.state !== "draft") this.flush();
    else this.timer ??= setTimeout(() => this.flush(), DRAFT_DELAY_MS);
    this.listeners.onStatus();
  }

  /** Settles a conflict in favour of this tab. */
  overwrite(key) {
    const entry = this.entries.get(key);
    const { theirs } = entry.problem;
    Object.assign(entry, { version: theirs.version, problem: null });
    entry.held = theirs.state === "submitted" && entry.work.state !== "submitted";
    if (entry.held) entry.work.state = "draft";
    this.#store(entry);
    this.listeners.onStatus();
    this.flush();
  }

  discard(key) {
    this.entries.delete(key);
    this.#withStorage((storage) => storage.removeItem(this.#name(key)));
    this.listeners.onStatus();
  }

  flush() {
    clearTimeout(this.timer);
    this.timer = null;
    this.sending ??= this.#sendAll().finally(() => {
      this.sending = null;
      if (this.#next()) this.timer ??= setTimeout(() => this.flush(), this.outage ? RETRY_MS : 0);
    });
    return this.sending;
  }

  #next() {
    return [...this.entries.values()].find((entry) => !entry.problem && (!entry.held || entry.unconfirmed));
  }

  async #sendAll() {
    for (let entry = this.#next(); entry; entry = this.#next()) {
      const work = (entry.unconfirmed ??= entry.work);
      this.#store(entry);
      const url = `${this.settings.api}reviews/${entry.key}/reading/`;
      const { status, data, outage } = await call("PUT", url, { ...work, version: entry.version });
      this.outage = outage ?? null;
      if (outage) return this.listeners.onStatus();
      if (this.entries.get(entry.key) !== entry) continue;
      entry.unconfirmed = null;
      const isLatest = JSON.stringify(work) === JSON.stringify(entry.work);
      if (status === 200) {
        entry.version = data.version;
        this.versions.set(entry.key, data.version);
      } else if (isLatest || data.reading) {
        entry.problem = { message: data.detail, theirs: data.reading };
      }
      if (status === 200 && isLatest) this.discard(entry.key);
      else this.#store(entry);
      if (status === 200) this.listeners.onSaved(entry.key, work, data);
      else if (entry.problem) this.listeners.onRefused(entry.key);
      this.listeners.onStatus();
    }
  }

  /** Takes over what closed or crashed tabs left. A second tab's work on the same reading waits for the next load. */
  #adopt() {
    this.#withStorage((storage) => {
      const names = Object.keys(storage).filter((name) => name.startsWith(`${this.settings.storagePrefix}work:`));
      for (const name of names) {
        const entry = JSON.parse(storage.getItem(name));
        if (this.entries.has(entry.key)) continue;
        this.entries.set(entry.key, { ...entry, work: forTasks(entry.work, this.settings), problem: null });
        this.#store(entry);
        if (this.isStored) storage.removeItem(name);
      }
    });
  }

  #name(key) {
    return `${this.settings.storagePrefix}work:${key}:${this.tab}`;
  }

  #store(entry) {
    this.#withStorage((storage) => storage.setItem(this.#name(entry.key), JSON.stringify(entry)));
  }

  #withStorage(use) {
    try {
      this.isStored = true;
      use(localStorage);
    } catch {
      this.isStored = false; // Full or switched off. The page then warns before it is closed.
    }
  }
}
