// Tells whether a served page is live. Unless it is, the words stay in sight wherever the reader has scrolled.

import { button, element, fill } from "#dom";
import { moment } from "#format";

/** An answer is recent for so long. The server gives one in less, even if only to say that its storage hangs. */
const recentMilliseconds = 5000;
const checkMilliseconds = 500;

export class Freshness {
  #state = element("p", { id: "freshness", role: "status" });
  #notice = element("p", { id: "replaced", role: "status", hidden: "" });
  element = element("div", { class: "freshness" }, this.#state, this.#notice);

  /** When the data on the page was last known to be true, or null if there is none. */
  #asOf = /** @type {number | null} */ (null);
  #answeredAt = Date.now();
  #isReading = true;
  #problem = "";

  constructor() {
    setInterval(() => this.#update(), checkMilliseconds);
    document.addEventListener("visibilitychange", () => this.#update()); // a hidden page's timers are slowed
    this.#update();
  }

  /** @param {number | null} asOf the time of the data that is now shown, or null if the server has none ready */
  answered(asOf) {
    this.#asOf = asOf ?? this.#asOf;
    this.#answeredAt = Date.now();
    this.#isReading = asOf === null;
    this.#problem = "";
    this.#update();
  }

  /** @param {string} problem */
  failed(problem) {
    this.#problem = problem;
    this.#update();
  }

  replaced() {
    const words = "Another study has taken this name, and is shown now. No trial stays selected or open. ";
    const dismiss = button("OK", () => (this.#notice.hidden = true));
    fill(this.#notice, [words, dismiss]);
    this.#notice.hidden = false;
  }

  #update() {
    const [kind, words] = this.#describe();
    this.#state.className = kind;
    fill(this.#state, [words]);
  }

  /** @returns {[kind: string, words: string]} */
  #describe() {
    const age = this.#asOf === null ? "" : ` The data shown is from ${moment(this.#asOf)}.`;
    if (this.#problem) return ["warning", `Not up to date. ${this.#problem}${age}`];
    if (!isRecent(this.#answeredAt)) return ["warning", `Not up to date. The server does not answer.${age}`];
    if (this.#isReading) return ["behind", `Reading the study.${age}`];
    if (!isRecent(this.#asOf ?? 0)) return ["behind", `Catching up.${age}`];
    return ["live", "Live"];
  }
}

/**
 * The wall clock is used since it runs on while the machine sleeps. It may also be set back.
 * @param {number} time
 */
function isRecent(time) {
  return Math.abs(Date.now() - time) < recentMilliseconds;
}
