// The titles and the cells of the table of trials. A title belongs to its column's name and a line to its trial, so
// the focus stays with them when columns and trials arrive.

/** @import { Column, Study } from "#data" */
/** @import { Store } from "#store" */
import { button, element, fill, scrolling } from "#dom";
import { allColumns, standingName } from "#labels";
import { icon, kindsOf, labelOf } from "#marks";
import { aimOf, goalsOf, shown } from "#study";

/** Text of more characters than these wraps. */
const longestUnwrapped = 32;

export class Grid {
  #store;
  #head = element("tr");
  #body = element("tbody");
  #titles = /** @type {Map<string, HTMLElement>} */ (new Map());
  #lines = /** @type {Map<number, HTMLElement>} */ (new Map());
  element = scrolling("The table of trials", element("table", {}, element("thead", {}, this.#head), this.#body));

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
    this.#body.addEventListener("keydown", moveByArrow);
  }

  /** @param {number[]} rows */
  show(rows) {
    const columns = arranged(this.#store.study);
    const focused = document.activeElement;
    const hadFocus = this.element.contains(focused);
    this.#titles = new Map(columns.map((column) => [column.name, this.#titleOf(column)]));
    this.#lines = new Map(rows.map((row) => [row, this.#lineOf(row, columns)]));
    // Its height follows all the trials. Otherwise a filter would move the page while it is typed.
    this.element.style.setProperty("--trials", String(this.#store.study.standings.length));
    arrange(this.#head, [...this.#titles.values()]);
    arrange(this.#body, [...this.#lines.values()]);
    if (hadFocus && focused instanceof HTMLElement) {
      (focused.isConnected ? focused : this.element).focus({ preventScroll: true });
    }
  }

  /** @param {Column} column */
  #titleOf(column) {
    const { study, order } = this.#store;
    const { name } = column;
    const title = this.#titles.get(name) ?? element("th", { scope: "col" });
    const sort = button(name === standingName ? "standing" : name, () => this.#sortBy(name));
    const aim = aimOf(study, name);
    fill(title, [sort, aim !== "" && element("div", { class: "note" }, aim)]);
    title.className = classOf(study, column) + (name.length > longestUnwrapped ? " long" : "");
    if (order.name === name) title.setAttribute("aria-sort", order.descending ? "descending" : "ascending");
    else title.removeAttribute("aria-sort");
    return title;
  }

  /** @param {string} name */
  #sortBy(name) {
    const { order } = this.#store;
    this.#store.sort({ name, descending: order.name === name && !order.descending });
  }

  /**
   * @param {number} row
   * @param {Column[]} columns
   */
  #lineOf(row, columns) {
    const { study, opened } = this.#store;
    const line = this.#lines.get(row) ?? this.#newLine(row);
    const kind = kindsOf(study)[row] ?? "pending";
    const opener = element(
      "button",
      { type: "button", class: "link", "aria-label": `Open trial ${row + 1}` },
      `${row + 1}`,
    );
    const first = line.firstElementChild ?? element("td");
    fill(first, [icon(kind), opener]); // in place, so the button keeps the focus when the standing changes
    fill(line, [first, ...columns.slice(1).map((column) => cellOf(study, column, row))]);
    line.className = kind;
    line.setAttribute("aria-current", String(row === opened));
    return line;
  }

  /** @param {number} row */
  #newLine(row) {
    const line = element("tr");
    line.addEventListener("click", (event) => {
      const selection = getSelection();
      const isSelectingText = selection?.type === "Range" && selection.containsNode(line, true);
      if (isSelectingText && !(event.target instanceof HTMLButtonElement)) return;
      line.querySelector("button")?.focus({ preventScroll: true }); // which is where the panel gives it back
      this.#store.open(row);
    });
    return line;
  }
}

/**
 * What the search is after comes first, so that it is in view beside any number of parameters.
 * @param {Study} study
 */
function arranged(study) {
  const columns = allColumns(study);
  const ofRole = (/** @type {Column["role"]} */ role) => columns.filter((column) => column.role === role);
  const named = [...goalsOf(study), standingName].flatMap((name) => columns.filter((column) => column.name === name));
  return [...new Set([...ofRole("trial"), ...named, ...ofRole("parameter"), ...ofRole("metric"), ...columns])];
}

/**
 * @param {Study} study
 * @param {Column} column
 */
function classOf(study, column) {
  const isObjective = study.objectives.some(({ metric }) => metric === column.name);
  return isObjective ? `${column.kind} objective` : column.kind;
}

/**
 * @param {Study} study
 * @param {Column} column
 * @param {number} row
 */
function cellOf(study, column, row) {
  if (column.name === standingName) {
    return element("td", { class: "standing" }, labelOf(study, kindsOf(study)[row] ?? "pending"));
  }
  const [text, exact] = [shown(column, row), column.texts[row] ?? ""];
  const cell = element("td", { class: classOf(study, column) + (text.length > longestUnwrapped ? " long" : "") }, text);
  if (text !== exact) cell.title = exact;
  return cell;
}

/**
 * Gives a parent these very children, and leaves in place those that are in order.
 * @param {Element} parent
 * @param {Element[]} children
 */
function arrange(parent, children) {
  for (const old of [...parent.children]) {
    if (!children.includes(old)) old.remove();
  }
  children.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}

/** @param {KeyboardEvent} event */
function moveByArrow(event) {
  if (!(event.target instanceof Element) || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  const line = event.target.closest("tr");
  const next = event.key === "ArrowUp" ? line?.previousElementSibling : line?.nextElementSibling;
  next?.querySelector("button")?.focus();
  event.preventDefault();
}
