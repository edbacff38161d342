// What tune best, tune confirm and tune simplify say, and the advice of tune status.

/** @import { Answer, BestInContext } from "#data" */
/** @import { Store } from "#store" */
import { copyable, definitions, element, fill, note, section, table } from "#dom";
import { interval, percent, rounded } from "#format";
import { CommandBox, summaryOf, trialLink } from "#summary";

/** @param {Store} store */
export function answerView(store) {
  const [words, more] = [element("div"), element("div")];
  const command = new CommandBox(store, { withNotes: false });
  store.follow(["study"], () => {
    const { answer, objectives } = store.study;
    const isFront = objectives.length > 1 && answer.feasible; // which the trade-off shows
    const row = isFront ? null : (answer.rows[0] ?? null);
    fill(words, [
      element("h2", {}, answer.heading),
      ...(row === null ? [] : summaryOf(store.study, row)),
      answer.estimate && element("p", {}, `That is as measured; the model estimates ${interval(answer.estimate)}.`),
      ...answer.notes.map((sentence) => element("p", {}, sentence)),
      answer.workloads.length > 1 && table("The workloads", answer.workloads),
    ]);
    command.show(row);
    fill(more, [
      row !== null && element("p", {}, trialLink(store, row, `Open trial ${row + 1}`)),
      ...confirmations(store),
      ...simplest(store, answer.simplest),
      ...answer.inContexts.flatMap(inContext),
    ]);
  });
  return element("section", { id: "best", "aria-label": "The recommendation" }, words, command.element, more);
}

/** @param {Store} store */
function confirmations(store) {
  const { confirmations: made, notes } = store.study.answer;
  const all = made.filter(({ text }) => !notes.includes(text)); // the verdict may be one of them
  const items = all.map(({ row, text }) => element("li", {}, trialLink(store, row, `Trial ${row + 1}`), `: ${text}`));
  return all.length > 0 ? [element("h3", {}, "What fresh runs have shown"), element("ul", {}, ...items)] : [];
}

/**
 * @param {Store} store
 * @param {Answer["simplest"]} found
 */
function simplest(store, found) {
  if (!found) return [];
  return [
    element("h3", {}, "With the fewest changes: ", trialLink(store, found.row)),
    ...found.notes.map((words) => element("p", {}, words)),
    found.changes.length > 1 && table("The changes from the defaults", found.changes),
    found.command !== "" && copyable(found.command),
  ];
}

/** @param {BestInContext} best */
function inContext({ context, feasible, settings }) {
  const parts = settings.flatMap(({ values, estimates, command }) => [
    definitions([...Object.entries(estimates).map(predicted), ...values], "setting"),
    command !== "" && copyable(command),
  ]);
  return [
    element("h3", {}, `With ${context}`),
    !feasible && element("p", {}, "No setting is expected to keep the constraints here. This is the nearest."),
    ...parts,
  ];
}

/**
 * @param {[string, import("#data").Estimate]} entry
 * @returns {[string, string]}
 */
function predicted([metric, estimate]) {
  return [`${metric}, predicted`, interval(estimate)];
}

/** @param {Store} store */
export function adviceView(store) {
  const list = element("ul");
  const view = section("advice", "Advice", list);
  store.follow(["study"], () => {
    const items = store.study.advice.map((words) => element("li", {}, words));
    fill(list, items);
    view.hidden = items.length === 0;
  });
  return view;
}

/** @param {Store} store */
export function sourcesView(store) {
  const body = element("div");
  const explanation = note(
    "An agreement of 1 means that a source puts this study's trials in the right order, and 0 that it knows nothing " +
      "of them. Its results only guide the search: none of them is on this page.",
  );
  const view = section("sources", "What earlier studies add", body, explanation);
  store.follow(["study"], () => {
    const sources = store.study.sources;
    const rows = sources.map(({ name, results, agreement, weight }) => [
      name,
      String(results),
      agreement === null ? "not yet known" : agreement.toFixed(2),
      element("span", {}, element("meter", { value: rounded(weight), "aria-hidden": "true" }), ` ${percent(weight)}`),
    ]);
    fill(body, [table("The sources", [["source", "results", "agreement", "weight in the search"], ...rows])]);
    view.hidden = sources.length === 0;
  });
  return view;
}
