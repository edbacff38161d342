// Keeps a served page up to date.

/** @import { Report } from "#data" */
/** @import { StudyAnswer } from "#server" */
import { nameToShow } from "#address";
import { messageOf } from "#format";
import { Freshness } from "#freshness";
import { askReport, askStudy, serverSource } from "#server";
import { Store } from "#store";

const pollMilliseconds = 1000;

/**
 * Gives a store as soon as the server has a study for it, and goes on updating that.
 * @param {Report} report
 * @returns {Promise<Store>}
 */
export function servedStore(report) {
  return new Promise((resolve) => void new Follower(report.version, resolve).run());
}

class Follower {
  #version;
  #onReady;
  #freshness = new Freshness();
  #store = /** @type {Store | null} */ (null);
  #shown = /** @type {StudyAnswer | null} */ (null);

  /**
   * @param {Report["version"]} version that of the tune which made this page
   * @param {(store: Store) => void} onReady
   */
  constructor(version, onReady) {
    this.#version = version;
    this.#onReady = onReady;
    document.body.append(this.#freshness.element);
  }

  async run() {
    for (;;) {
      const pause = untilNextPoll();
      await this.#poll().catch((error) => this.#freshness.failed(messageOf(error)));
      await pause;
    }
  }

  async #poll() {
    const report = await askReport();
    if (report.version !== this.#version) {
      location.reload(); // this script may not understand that version's data
      throw new Error("Another version of tune answers now.");
    }
    this.#store?.list(report.studies);
    const answer = await askStudy(nameToShow(report, this.#shown?.study.name));
    if (answer) this.#show(answer, report.studies);
    this.#freshness.answered(answer?.asOf ?? null);
  }

  /**
   * @param {StudyAnswer} answer
   * @param {string[]} studies
   */
  #show(answer, studies) {
    const { study, lineage } = answer;
    if (!this.#store || !this.#shown) {
      this.#store = new Store(serverSource, studies, study);
      this.#onReady(this.#store);
    } else if (study !== this.#shown.study) {
      const isOther = lineage !== this.#shown.lineage;
      if (isOther && study.name === this.#shown.study.name) this.#freshness.replaced();
      this.#store.show(study, isOther);
    }
    this.#shown = answer;
  }
}

/** The wait is cut short when the reader chooses a study, or comes back to the page. */
async function untilNextPoll() {
  const listening = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, pollMilliseconds);
    addEventListener("hashchange", resolve, { signal: listening.signal });
    document.addEventListener("visibilitychange", resolve, { signal: listening.signal });
  });
  listening.abort();
}
