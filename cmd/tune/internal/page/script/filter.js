// The box in which a filter is typed. The filter is a part of the selection, so it holds in every view.

/** @import { Problem } from "#comparison" */
/** @import { Study } from "#data" */
/** @import { Query } from "#query" */
/** @import { Store } from "#store" */
import { button, element, fill, note, table } from "#dom";
import { readFilter } from "#query";
import { rowsOf } from "#study";

const owner = "Filter";

/** @param {Store} store */
export function filterView(store) {
  const input = element("input", {
    type: "search",
    "aria-label": "Filter the trials",
    "aria-describedby": "filter-message",
    placeholder: "Filter: a label, or a test such as trial > 20",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
  });
  const message = element("div", { id: "filter-message", role: "status" });
  let isApplied = false;
  let identity = store.identity;

  /** Says how the text is read, and returns whether it is a filter. */
  function explain() {
    const read = readFilter(input.value, store.study);
    input.setAttribute("aria-invalid", String("problem" in read));
    fill(message, "problem" in read ? problemOf(read, retype) : notesOf(read, store.study));
    return "tests" in read && read.tests.length > 0;
  }

  function apply() {
    isApplied = explain();
    store.select(owner, isApplied ? criterionOf(input.value) : null);
  }

  /** @param {string} text */
  function retype(text) {
    input.value = text;
    input.focus();
    apply();
  }

  input.addEventListener("input", apply);
  store.follow(["selection"], () => {
    const isDropped = isApplied && !store.criteria.has(owner);
    if (!isDropped && store.identity === identity) return;
    identity = store.identity;
    isApplied = false;
    input.value = "";
    explain();
  });
  store.follow(["study"], () => {
    // A new trial can bring a name or a label. The selection changes once the other views have had this study.
    if (explain() !== isApplied) queueMicrotask(apply);
  });
  return element("div", { class: "filter" }, input, message, help());
}

/**
 * @param {string} text
 * @returns {import("#store").Criterion}
 */
function criterionOf(text) {
  return {
    label: text.trim(),
    test(study) {
      const read = readFilter(text, study);
      return "passes" in read ? read.passes : () => true;
    },
  };
}

/**
 * @param {Problem} problem
 * @param {(text: string) => void} retype
 */
function problemOf({ problem, offers }, retype) {
  const buttons = offers.map((offer) => button(offer, () => retype(offer)));
  return [
    element("p", { class: "error" }, `The filter is not applied. ${problem}`),
    offers.length > 0 && element("p", { class: "offers" }, "Did you mean:", ...buttons),
  ];
}

/**
 * @param {Query} query
 * @param {Study} study
 */
function notesOf({ text, tests }, study) {
  if (tests.length === 0) return [];
  const rows = rowsOf(study);
  const unmet = tests.filter((test) => !rows.some(test.passes)).map((test) => `No trial matches ${test.text}.`);
  const notes = tests.flatMap((test) => test.note ?? []);
  return [element("p", { class: "note" }, "Read as ", element("code", {}, text)), ...[...notes, ...unmet].map(note)];
}

/** @type {[string, string][]} */
const examples = [
  ["adam", "A whole label, in whichever column has it."],
  ["loss <= 0.1", "A test of exact values, with =, !=, <, <=, > or >=. An empty cell passes none."],
  ["cache >= 1GB", "A size or a duration needs a unit."],
  ["layers = [64, 64]", "A list."],
  ["failed", "A standing: also recommended, complete, infeasible, outside, excluded, stopped or pending."],
  ["trial.standing != failed", "All other standings."],
  ["~ memory", "Text inside any label or reason. Put a name before it for one column. !~ is the opposite."],
  ['momentum = ""', "An empty cell."],
  ["adam or sgd, loss < 0.1", "Each part between commas must hold. Within a part, and binds before or."],
  ['"a < b" = "x, y"', "Quotes keep a name or a label in one piece."],
];

function help() {
  const rows = examples.map(([example, meaning]) => [element("code", {}, example), meaning]);
  const summary = element("summary", {}, "How to filter");
  return element("details", {}, summary, table("Examples of filters", [["Type", "To find"], ...rows]));
}
