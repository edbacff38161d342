// The panel of the opened trial: beside the page on a wide screen, and below it on a narrow one.

/** @import { Store } from "#store" */
import { Details } from "#details";
import { button, element, fill } from "#dom";
import { listedRows } from "#order";
import { metricsOf, settingPartsOf, standingOf } from "#overview";

/** @param {Store} store */
export function panelView(store) {
  const title = element("h2", { id: "trial-title", "aria-live": "polite" });
  const place = element("span", { class: "note" });
  const previous = button("Previous", () => step(-1));
  const next = button("Next", () => step(1));
  const close = button("Close", () => store.open(null));
  const [standing, metrics, setting] = [element("div"), element("div"), element("div")];
  const details = new Details(store);
  const panel = element(
    "aside",
    { id: "trial", role: "dialog", "aria-labelledby": title.id, tabindex: "-1", hidden: "" },
    element("div", { class: "top" }, element("div", {}, title, place), previous, next, close),
    element("div", { class: "content", tabindex: "0" }, standing, details.notes, metrics, setting, details.element),
  );
  /** Where the focus goes back to: the first of these that is still there. */
  let origins = /** @type {(Element | null | undefined)[]} */ ([]);
  let study = store.study;

  /** @param {number} direction */
  function step(direction) {
    const row = neighbour(store, direction);
    if (row !== undefined) store.open(row);
  }

  /** @param {number} row */
  function draw(row) {
    fill(title, [`Trial ${row + 1}`]);
    fill(standing, standingOf(study, row));
    fill(metrics, metricsOf(study, row));
    fill(setting, settingPartsOf(study, row));
    details.show(row);
  }

  function enter() {
    const focused = document.activeElement;
    if (panel.contains(focused)) return;
    origins = [focused, focused?.parentElement?.closest("[tabindex]")];
    keepingInPlace(focused, () => (panel.hidden = false));
    const isSheet = panel.getBoundingClientRect().top > 0;
    if (isSheet && focused !== document.body) focused?.scrollIntoView({ block: "nearest" });
    panel.focus({ preventScroll: true });
  }

  function leave() {
    const origin = origins.find((candidate) => candidate?.isConnected);
    const hasFocus = panel.contains(document.activeElement);
    keepingInPlace(origin, () => (panel.hidden = true));
    if (hasFocus && origin instanceof HTMLElement) origin.focus({ preventScroll: true });
    details.forget();
  }

  store.follow(["opened"], () => {
    const isUpdate = store.study !== study;
    study = store.study;
    if (store.opened !== null) draw(store.opened);
    if (store.opened !== null && !isUpdate) enter();
    if (store.opened === null && !panel.hidden) leave();
  });
  store.follow(["opened", "selection", "order"], () => {
    if (store.opened === null) return;
    fill(place, [placeOf(store, store.opened)]);
    previous.setAttribute("aria-disabled", String(neighbour(store, -1) === undefined));
    next.setAttribute("aria-disabled", String(neighbour(store, 1) === undefined));
  });
  document.addEventListener("keydown", (event) => {
    const clearsText = event.target instanceof HTMLInputElement && event.target.value !== "";
    if (event.key === "Escape" && store.opened !== null && !event.defaultPrevented && !clearsText) store.open(null);
  });
  return panel;
}

/**
 * The row after or before the opened one, in the table's order. From outside the selection, the next is its first.
 * @param {Store} store
 * @param {number} direction
 */
function neighbour(store, direction) {
  const rows = listedRows(store);
  return rows[rows.indexOf(store.opened ?? -1) + direction];
}

/**
 * @param {Store} store
 * @param {number} row
 */
function placeOf(store, row) {
  const rows = listedRows(store);
  if (!rows.includes(row)) return "Not in the selection";
  const place = [rows.indexOf(row) + 1, rows.length].map((number) => number.toLocaleString("en")).join(" of ");
  return store.selected ? `${place} selected` : place;
}

/**
 * The page makes room for the panel, which must not move what the reader is looking at up or down.
 * @param {Element | null | undefined} anchor
 * @param {() => void} change
 */
function keepingInPlace(anchor, change) {
  const topOf = () => anchor?.getBoundingClientRect().top ?? 0;
  const before = topOf();
  const wasInView = before > -innerHeight && before < innerHeight;
  change();
  if (wasInView) scrollBy(0, topOf() - before);
}
