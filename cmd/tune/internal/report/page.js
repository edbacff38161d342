"use strict";
const section = document.getElementById("trials");
const filter = section.querySelector("input");
const more = section.querySelector("p button");
const pageSize = 100;
let header, rows, units, order = { column: 0, sign: 1 }, limit = pageSize;

function element(tag, ...children) {
  const e = document.createElement(tag);
  e.append(...children);
  return e;
}

// A size or a duration counts in bytes or seconds, and needs its unit. Rounding makes 9ms equal to 0.009s.
function number(cell, column) {
  const sizes = units.get(header[column]);
  if (!sizes || Number(cell) === 0) return Number(cell);
  const [, count, unit] = cell.match(/^(.*?) ?(\p{L}*)$/su);
  return Number((count * sizes[unit]).toPrecision(15));
}

function compare(a, b, column) {
  const difference = number(a, column) - number(b, column);
  return Number.isNaN(difference) ? a.localeCompare(b) : difference;
}

// A filter is terms between commas. Within brackets, a comma is part of a list, whose cells have no space after it.
function terms(text) {
  const found = [""];
  let depth = 0;
  for (const part of text.match(/, *|./gs) ?? []) {
    depth += (part === "[") - (part === "]");
    if (part[0] === "," && depth <= 0) found.push("");
    else found[found.length - 1] += part[0];
  }
  return found;
}

// A term is a test of a column, or a word to find in any.
function test(term) {
  const [, name, operator, value] = term.match(/^(.+?)\s*(<=|>=|!=|==?|<|>)\s*(.+)$/) ?? [];
  const column = header.indexOf(name);
  if (column < 0) return row => row.some(cell => cell.toLowerCase().includes(term.toLowerCase()));
  const signs = { "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1], "!=": [-1, 1] }[operator] ?? [0];
  if (units.has(name) && Number.isNaN(number(value, column))) return () => false;
  return row => row[column] !== "" && signs.includes(Math.sign(compare(row[column], value, column)));
}

function heading(title, column) {
  const th = element("th", element("button", title));
  if (column === order.column) th.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
  th.onclick = () => {
    order = { column, sign: column === order.column ? -order.sign : 1 };
    draw();
  };
  return th;
}

function draw() {
  const tests = terms(filter.value).map(term => test(term.trim()));
  const { column, sign } = order;
  const found = rows.filter(row => tests.every(passes => passes(row)))
    .sort((a, b) => (a[column] === "") - (b[column] === "") || sign * compare(a[column], b[column], column));
  section.querySelector("thead").replaceChildren(element("tr", ...header.map(heading)));
  section.querySelector("tbody").replaceChildren(...found.slice(0, limit).map(row =>
    Object.assign(element("tr", ...row.map(cell => element("td", cell))), { className: row[1] })));
  document.getElementById("shown").textContent = `${Math.min(limit, found.length)} of ${found.length} shown.`;
  more.hidden = limit >= found.length;
}

function load() {
  [header, ...rows] = JSON.parse(document.getElementById("rows").textContent);
  units = new Map(Object.entries(JSON.parse(document.getElementById("units").textContent)));
  draw();
}

async function follow(seen) {
  try {
    const reply = await fetch("/", { headers: seen ? { "If-None-Match": seen } : {} });
    if (reply.status === 200) {
      const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
      document.querySelector("main").replaceWith(fresh.querySelector("main"));
      seen = reply.headers.get("ETag");
      load();
    }
    document.querySelector(".live").textContent = reply.status === 500 ? await reply.text() : "live";
  } catch {
    document.querySelector(".live").textContent = "the server has stopped";
  }
  setTimeout(follow, 2000, seen);
}

filter.oninput = () => { limit = pageSize; draw(); };
more.onclick = () => { limit *= 4; draw(); };
load();
if ("live" in document.body.dataset) follow();
