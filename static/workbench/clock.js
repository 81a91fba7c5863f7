// A longer pause than this between signs of life is a break, not reading.
const LONGEST_PAUSE_MS = 120_000;

/** Counts the time that a person is at work on the page. */
export class Clock {
  constructor() {
    this.start(0);
    for (const type of ["keydown", "pointerdown", "pointermove", "scroll"]) {
      addEventListener(type, () => this.#tick(), { capture: true, passive: true });
    }
    document.addEventListener("visibilitychange", () => this.#tick());
  }

  start(seconds) {
    this.total = seconds * 1000;
    this.last = performance.now();
    this.wasVisible = !document.hidden;
  }

  get seconds() {
    this.#tick();
    return Math.round(this.total / 100) / 10;
  }

  #tick() {
    const now = performance.now();
    if (this.wasVisible) this.total += Math.min(now - this.last, LONGEST_PAUSE_MS);
    this.last = now;
    this.wasVisible = !document.hidden;
  }
}
