// A bar that stays in view while trials are selected, and tells by what.

/** @import { Store } from "#store" */
import { button, element, fill } from "#dom";
import { count } from "#format";

/** @param {Store} store */
export function selectionView(store) {
  const counts = element("strong", { role: "status" });
  const criteria = element("ul");
  const clear = button("Clear all", () => drop([...store.criteria.keys()]));
  const bar = element("aside", { id: "selection", "aria-label": "The selection" });
  bar.append(counts, criteria, button("Show in the table", goToTable), clear);
  /** Where the focus was before it came here. */
  let origin = /** @type {EventTarget | null} */ (null);

  /** @param {string[]} owners */
  function drop(owners) {
    for (const owner of owners) store.select(owner, null);
    const next = store.selected ? clear : origin;
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  /**
   * @param {string} owner
   * @param {string} label
   */
  function itemOf(owner, label) {
    const remove = button("×", () => drop([owner]), { "aria-label": `Drop ${owner}: ${label}`, title: "Drop" });
    return element("li", {}, element("span", {}, element("span", { class: "note" }, `${owner}: `), label), remove);
  }

  bar.addEventListener("focusin", ({ relatedTarget }) => {
    if (relatedTarget instanceof Node && !bar.contains(relatedTarget)) origin = relatedTarget;
  });
  store.follow(["selection"], () => {
    bar.hidden = store.selected === null;
    const selected = store.selected?.reduce((sum, one) => sum + one, 0) ?? 0;
    fill(counts, [`${selected.toLocaleString("en")} of ${count(store.study.standings.length, "trial")} selected`]);
    const items = [...store.criteria].map(([owner, { label }]) => itemOf(owner, label));
    fill(criteria, items);
  });
  return bar;
}

function goToTable() {
  document.querySelector("#trials")?.scrollIntoView();
  /** @type {HTMLElement | null} */ (document.querySelector("#trials > .scroll"))?.focus({ preventScroll: true });
}
