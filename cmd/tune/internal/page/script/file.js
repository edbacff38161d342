// The data of a page that is a file.

/** @import { Report, Study, TrialDetail } from "#data" */
/** @import { Source } from "#store" */
import { nameToShow } from "#address";
import { Store } from "#store";

/** @type {Map<string, unknown>} */
const parsed = new Map();

/** @param {string} id */
function block(id) {
  if (!parsed.has(id)) parsed.set(id, JSON.parse(document.getElementById(id)?.textContent ?? "null"));
  return parsed.get(id);
}

/** @type {Map<string, Promise<unknown>>} */
const unpacked = new Map();

/**
 * A block that may be compressed. It is then a string: its gzip, in base64.
 * @param {string} id
 */
async function largeBlock(id) {
  const content = block(id);
  if (typeof content !== "string") return content;
  if (!unpacked.has(id)) unpacked.set(id, unpack(content));
  return unpacked.get(id);
}

/**
 * @param {string} base64
 * @returns {Promise<unknown>}
 */
function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export const report = /** @type {Report} */ (block("report"));

/** @type {Source} */
const fileSource = {
  async study(name) {
    return /** @type {Study} */ (block(`study-${report.studies.indexOf(name)}`));
  },
  async trial(name, row) {
    const trials = /** @type {TrialDetail[]} */ (await largeBlock(`trials-${report.studies.indexOf(name)}`));
    return /** @type {TrialDetail} */ (trials[row]);
  },
};

/** Gives a store that shows the study which the address names. */
export async function fileStore() {
  const chosen = () => fileSource.study(nameToShow(report));
  const store = new Store(fileSource, report.studies, await chosen());
  addEventListener("hashchange", () => void chosen().then((study) => store.show(study)));
  return store;
}
