// What the best trials of a mixture are made of.

/** @import { Column, Objective, Study } from "#data" */
/** @import { Store } from "#store" */
import { button, element, fill, note, Picker, section } from "#dom";
import { count } from "#format";
import { icon, kindsOf, legend } from "#marks";
import { columnOf, goalsOf, lossOf, metricOf, numbersOf, objectiveOf, parametersOf, rowsOf, shown } from "#study";

/** So many blends are shown at first, and so many more on each request. */
const batch = 10;
/** Hues that are this many degrees apart differ the most, however many there are. */
const goldenAngle = 137.5;

/** @param {Store} store */
export function mixtureView(store) {
  let wanted = batch;
  const picker = new Picker("Best in", update);
  const caption = element("div");
  const list = element("ol", { class: "blends" });
  const keys = element("div");
  const more = button("Show more", () => {
    wanted += batch;
    update();
  });
  const controls = element("div", { class: "controls" }, picker.element);
  const view = section("mixture", "What the best blends are made of", controls, caption, list, keys, more);

  function update() {
    const study = store.study;
    const shares = sharesOf(study);
    picker.offer(study.objectives.map(({ metric }) => metric));
    const objective = objectiveOf(study, picker.value);
    const ranked = objective && shares.length > 0 ? rank(study, objective) : [];
    view.hidden = ranked.length === 0;
    if (view.hidden) return;

    const rows = ranked.slice(0, wanted);
    const longest = Math.max(...rows.map((row) => totalOf(shares, row)));
    const focused = rows.find((row) => document.activeElement?.id === `blend-${row}`);
    const blends = rows.map((row) => blend(store, shares, row, longest));
    fill(list, blends);
    if (focused !== undefined) document.getElementById(`blend-${focused}`)?.focus({ preventScroll: true });
    fill(caption, [note(captionOf(store, picker.value, rows, ranked))]);
    fill(keys, [ranges(shares, rows), legend(study, rows)]);
    more.hidden = rows.length === ranked.length;
  }

  store.follow(["study", "selection"], update);
  return view;
}

/**
 * The parameters that an equality ties. There are none if one can be negative, as amounts then do not stack.
 * @param {Study} study
 */
function sharesOf(study) {
  const tied = parametersOf(study).filter(({ parameter }) => parameter?.tied);
  return tied.some((column) => numbersOf(column).some((amount) => amount < 0)) ? [] : tied;
}

/**
 * The rows with a result in today's space, from the best on. Those that break a constraint come last.
 * @param {Study} study
 * @param {Objective} objective
 */
function rank(study, objective) {
  const losses = metricOf(study, objective.metric).map((value) => lossOf(objective, value));
  return ["complete", "infeasible"].flatMap((standing) =>
    rowsOf(study)
      .filter((row) => study.standings[row] === standing && !Number.isNaN(losses[row]))
      .sort((a, b) => (losses[a] ?? 0) - (losses[b] ?? 0)),
  );
}

/**
 * @param {Store} store
 * @param {string} metric
 * @param {number[]} rows those that are shown
 * @param {number[]} ranked
 */
function captionOf(store, metric, rows, ranked) {
  const study = store.study;
  const sentences = [
    `The best ${rows.length} of ${count(ranked.length, "result")} in today's space, by the measured ${metric}.`,
    rows.some((row) => study.standings[row] === "infeasible") && "Those that break a constraint come last.",
    contextOf(study).length > 0 && "Results in different contexts do not compare.",
    store.selected && `Selected among these: ${rows.filter((row) => store.isSelected(row)).length}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Study} study */
function contextOf(study) {
  return parametersOf(study).filter(({ parameter }) => parameter?.context);
}

/**
 * It is 0 for a share that is inactive.
 * @param {Column} share
 * @param {number} row
 */
function amountOf(share, row) {
  return numbersOf(share)[row] || 0;
}

/**
 * @param {Column[]} shares
 * @param {number} row
 */
function totalOf(shares, row) {
  return shares.reduce((total, share) => total + amountOf(share, row), 0);
}

/** @param {number} index of a share */
function hueOf(index) {
  return `--hue: ${index * goldenAngle}`;
}

/**
 * @param {Store} store
 * @param {Column[]} shares
 * @param {number} row
 * @param {number} longest the total that fills a bar
 */
function blend(store, shares, row, longest) {
  const study = store.study;
  const describe = (/** @type {Column} */ column) => `${column.name} ${shown(column, row)}`;
  const present = shares.filter((share) => amountOf(share, row) > 0);
  const parts = present.map((share) => {
    const style = `${hueOf(shares.indexOf(share))}; width: ${(100 * amountOf(share, row)) / longest}%`;
    return element("span", { class: "share", style, title: describe(share) });
  });
  const facts = [...goalsOf(study).flatMap((metric) => columnOf(study, metric) ?? []), ...contextOf(study)];
  const opener = button("", () => store.open(row), { id: `blend-${row}` });
  opener.append(
    element("span", { class: "trial" }, icon(kindsOf(study)[row] ?? "complete"), `Trial ${row + 1}`),
    element("span", { class: "facts" }, facts.map(describe).join(", ")),
    element("span", { class: "stack" }, ...parts),
    element("span", { class: "note" }, present.map(describe).join(", ")),
  );
  const selection = store.isSelected(row) ? "selected" : "unselected";
  return element("li", store.selected ? { class: selection } : {}, opener);
}

/**
 * Each share's colour, and its least and greatest amount in some rows.
 * @param {Column[]} shares
 * @param {number[]} rows
 */
function ranges(shares, rows) {
  const items = shares.map((share, i) => {
    const texts = [...rows]
      .sort((a, b) => amountOf(share, a) - amountOf(share, b))
      .map((row) => shown(share, row) || "0");
    const range = [...new Set([texts[0], texts.at(-1)])].join(" to ");
    return element("span", {}, element("span", { class: "swatch share", style: hueOf(i) }), `${share.name}: ${range}`);
  });
  return element("p", { class: "legend" }, element("b", {}, "In these blends"), ...items);
}
