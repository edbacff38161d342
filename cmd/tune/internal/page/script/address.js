// The reader's choice of study is kept in the address, so that a reload, Back and a link all work.

/** @import { Report } from "#data" */

export function chosenName() {
  return new URLSearchParams(location.hash.slice(1)).get("study");
}

/** @param {string} name */
export function chooseName(name) {
  location.hash = new URLSearchParams({ study: name }).toString();
}

/**
 * The study to show. The page does not leave one just because it is gone.
 * @param {Report} report
 * @param {string} [shown]
 */
export function nameToShow({ studies, first }, shown) {
  const wanted = chosenName() ?? first;
  if (studies.includes(wanted)) return wanted;
  return shown ?? (studies.includes(first) ? first : (studies[0] ?? first));
}
