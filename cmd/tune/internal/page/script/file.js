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

export const report = /** @type {Report} */ (block("report"));

/** @type {Source} */
const fileSource = {
  async study(name) {
    return /** @type {Study} */ (block(`study-${report.studies.indexOf(name)}`));
  },
  async trial(name, row) {
    const trials = /** @type {TrialDetail[]} */ (block(`trials-${report.studies.indexOf(name)}`));
    return /** @type {TrialDetail} */ (trials[row]);
  },
};

/** Gives a store that shows the study which the address names. */
export async function fileStore() {
  const chosen = () => fileSource.study(nameToShow(report));
  const store = new Store(fileSource, report.studies, await chosen());
  addEventListener("hashchange", async () => store.show(await chosen()));
  return store;
}
