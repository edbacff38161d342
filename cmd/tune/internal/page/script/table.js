// The selected trials as a table, a page at a time.

/** @import { Store } from "#store" */
import { download } from "#csv";
import { button, element, fill, note, section } from "#dom";
import { filterView } from "#filter";
import { count } from "#format";
import { Grid } from "#grid";
import { legend } from "#marks";
import { listedRows } from "#order";

/** With 45 columns, a browser lays out this many rows in a few frames. */
const pageSize = 50;

/** @param {Store} store */
export function tableView(store) {
  const grid = new Grid(store);
  const counts = element("span", { id: "shown", role: "status" });
  const explanation = element("div");
  const back = [button("First", () => turnTo(0)), button("Previous", () => turnTo(page - 1))];
  const forward = [button("Next", () => turnTo(page + 1)), button("Last", () => turnTo(Infinity))];
  const pager = element("span", { class: "pager", role: "group", "aria-label": "Pages" }, ...back, ...forward);
  const save = button("Download CSV", () => download(store.study, listedRows(store)));
  const controls = element("div", { class: "controls" }, counts, pager, save);
  const hint = note("Click a title to sort, and a row to open its trial. Metrics are rounded only for display.");
  const view = section("trials", "Trials", filterView(store), controls, grid.element, explanation, hint);
  let page = 0;
  let before = stateOf(store);

  /** @param {number} wanted */
  function turnTo(wanted) {
    page = wanted;
    draw();
    grid.element.scrollTop = 0;
  }

  function draw() {
    const rows = listedRows(store);
    const lastPage = Math.max(Math.ceil(rows.length / pageSize) - 1, 0);
    page = Math.min(Math.max(page, 0), lastPage);
    const onPage = rows.slice(page * pageSize, (page + 1) * pageSize);
    view.hidden = store.study.standings.length === 0;
    pager.hidden = lastPage === 0;
    // A disabled button would lose the focus.
    for (const turner of back) turner.setAttribute("aria-disabled", String(page === 0));
    for (const turner of forward) turner.setAttribute("aria-disabled", String(page === lastPage));
    save.hidden = rows.length === 0;
    fill(counts, [countsOf(store, rows.length, page)]);
    fill(explanation, [legend(store.study, rows)]);
    grid.show(onPage);
  }

  store.follow(["study", "selection", "order", "opened"], () => {
    const { study, identity, selected, order, opened } = before;
    before = stateOf(store);
    const isRelisted = store.study === study && (store.selected !== selected || store.order !== order);
    const place = store.opened === null || store.opened === opened ? -1 : listedRows(store).indexOf(store.opened);
    if (place >= 0) page = Math.floor(place / pageSize);
    if (isRelisted || store.identity !== identity) turnTo(0);
    else draw();
  });
  return view;
}

/** @param {Store} store */
function stateOf({ study, identity, selected, order, opened }) {
  return { study, identity, selected, order, opened };
}

/**
 * @param {Store} store
 * @param {number} listed
 * @param {number} page
 */
function countsOf(store, listed, page) {
  const total = store.study.standings.length;
  const all = store.selected
    ? `${count(listed, "selected trial")}, of ${total.toLocaleString("en")}`
    : count(total, "trial");
  if (listed <= pageSize) return `Showing ${all}.`;
  const range = [page * pageSize + 1, Math.min((page + 1) * pageSize, listed)];
  return `Showing ${range.map((place) => place.toLocaleString("en")).join(" to ")} of ${all}.`;
}
