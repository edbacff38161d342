// The data of a page that tune serve shows.

/** @import { Report, Study, TrialDetail } from "#data" */
/** @import { Source } from "#store" */

/**
 * The latest answer about a study.
 * @typedef {object} StudyAnswer
 * @property {Study} study
 * @property {string} tag its ETag
 * @property {string} commit the storage's commit that it shows
 * @property {symbol} lineage the same for two answers if one has grown from the other, so a row is the same trial
 * @property {number} asOf when it was last known to be true, by this browser's clock
 */

const accepted = 202;
const notModified = 304;

/** A lost request is made anew after so long. The reader is warned much sooner. */
const giveUpMilliseconds = 30_000;

/** @type {Map<string, StudyAnswer>} */
const answers = new Map();

/**
 * Its errors are sentences for the reader.
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {Record<string, string>} [headers]
 */
async function ask(path, query = {}, headers = {}) {
  const signal = AbortSignal.timeout(giveUpMilliseconds);
  const sent = Date.now();
  let reply, body;
  try {
    reply = await fetch(`${path}?${new URLSearchParams(query)}`, { headers, signal, cache: "no-store" });
    body = await reply.text();
  } catch (cause) {
    throw new Error("The server does not answer.", { cause });
  }
  if (!reply.headers.has("Tune-Version")) throw new Error("Another program answers at this address.");
  if (!reply.ok && reply.status !== notModified) throw new Error(`The server says: ${body.trim()}.`);
  return { status: reply.status, headers: reply.headers, body, sent };
}

/** What the server has now. */
export async function askReport() {
  const { body } = await ask("studies");
  return /** @type {Report} */ (JSON.parse(body));
}

/**
 * It gives null while the server is still reading the study.
 * @param {string} name
 */
export async function askStudy(name) {
  const known = answers.get(name);
  const condition = known && { "If-None-Match": known.tag };
  const { status, headers, body, sent } = await ask("study", { name, since: known?.commit ?? "" }, condition);
  if (status === accepted) return null;
  /** @type {StudyAnswer} */
  const answer = {
    study: known && status === notModified ? known.study : JSON.parse(body),
    tag: headers.get("ETag") ?? "",
    commit: headers.get("Tune-Commit") ?? "",
    lineage: known && headers.get("Tune-Continues") === "true" ? known.lineage : Symbol(name),
    asOf: sent - Number(headers.get("Tune-Lag-Milliseconds")),
  };
  answers.set(name, answer);
  return answer;
}

/**
 * The server waits for a while before it says that it is not ready, so these loops need no pause.
 * @type {Source}
 */
export const serverSource = {
  async study(name) {
    for (;;) {
      const answer = await askStudy(name);
      if (answer) return answer.study;
    }
  },
  async trial(name, row) {
    const query = { name, number: String(row + 1), since: answers.get(name)?.commit ?? "" };
    for (;;) {
      const { status, body } = await ask("trial", query);
      if (status !== accepted) return /** @type {TrialDetail} */ (JSON.parse(body));
    }
  },
};
