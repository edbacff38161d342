// Limits that the reader sets on metrics. Each is a part of the selection.

/** @import { Store } from "#store" */
import { element } from "#dom";
import { metricOf } from "#study";

const sides = /** @type {const} */ (["at least", "at most"]);

/**
 * A field for each side of a metric.
 * @param {Store} store
 * @param {string} metric
 */
export function boundsOf(store, metric) {
  const fields = sides.map((side) => element("label", {}, `${side} `, boundInput(store, metric, side)));
  return element("fieldset", { class: "bounds" }, element("legend", {}, metric), ...fields);
}

/**
 * @param {Store} store
 * @param {string} metric
 * @param {(typeof sides)[number]} side
 */
function boundInput(store, metric, side) {
  const owner = `${metric} ${side}`;
  const input = element("input", { type: "number", step: "any", "aria-label": owner });
  let isInForce = false;
  input.addEventListener("input", () => {
    const bound = input.valueAsNumber;
    isInForce = Number.isFinite(bound);
    store.select(owner, isInForce ? { label: `${owner} ${bound}`, test: testOf(metric, side, bound) } : null);
  });
  store.follow(["selection"], () => {
    if (!isInForce || store.criteria.has(owner)) return;
    isInForce = false; // it was dropped elsewhere
    input.value = "";
  });
  return input;
}

/**
 * @param {string} metric
 * @param {(typeof sides)[number]} side
 * @param {number} bound
 * @returns {import("#store").Criterion["test"]}
 */
function testOf(metric, side, bound) {
  return (study) => {
    const values = metricOf(study, metric);
    return (row) => (side === "at least" ? (values[row] ?? NaN) >= bound : (values[row] ?? NaN) <= bound);
  };
}
