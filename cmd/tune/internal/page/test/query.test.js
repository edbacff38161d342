// The filter's language, and the order and the CSV of the table. None of it needs a browser.

/** @import { Column, Study } from "#data" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { amountOf } from "#amount";
import { csvOf } from "#csv";
import { sortedRows } from "#order";
import { readFilter } from "#query";
import { rowsOf } from "#study";
import { quoted } from "#tokens";
import { random } from "./examples.js";

/**
 * @param {string} name
 * @param {(string | null)[]} texts
 * @param {Column["kind"]} kind
 * @returns {Column}
 */
function column(name, texts, kind = "label") {
  return { name, role: "parameter", kind, texts, units: null, amounts: null, parameter: null };
}

/** @param {Column[]} columns */
function studyOf(...columns) {
  const standings = columns[0]?.texts.map(() => "complete");
  const parts = { columns, standings, objectives: [], answer: { feasible: true, rows: [0] } };
  return /** @type {Study} */ (/** @type {unknown} */ (parts));
}

/**
 * @param {string} text
 * @param {Study} study
 */
function found(text, study) {
  const read = readFilter(text, study);
  assert.ok("passes" in read, `${text}: ${JSON.stringify(read)}`);
  return rowsOf(study).filter(read.passes);
}

/**
 * @param {string} text
 * @param {Study} study
 */
function problem(text, study) {
  const read = readFilter(text, study);
  assert.ok("problem" in read, `${text} is read`);
  return read;
}

/** @param {number} seed */
function chance(seed) {
  const next = random(seed);
  /** @type {<T>(items: T[]) => T} */
  const pick = (items) => /** @type {(typeof items)[0]} */ (items[Math.floor(next() * items.length)]);
  const pieces = `a|b|A|1|0|.|,|, | | and | or |<|=|>=|!|~|"|'|[|]|(|)|é|__proto__|constructor`.split("|");
  const awkward = (most = 4) => Array.from({ length: 1 + next() * most }, () => pick(pieces)).join("");
  /** @param {number} length */
  const distinct = (length) => [...new Set(Array.from({ length }, () => awkward()))];
  const study = () => {
    const cells = (/** @type {string[]} */ labels) => Array.from({ length: 12 }, () => pick([...labels, null]));
    return studyOf(...distinct(4).map((name) => column(name, cells(distinct(4)))));
  };
  return { pick, awkward, study };
}

test("with quotes, any name and label can be asked for, and terms join as they should", () => {
  const { pick, study: anyStudy } = chance(1);
  for (let round = 0; round < 300; round++) {
    const study = anyStudy();
    const anyTerm = () => {
      const { name, texts } = pick(study.columns);
      const label = pick(texts) ?? "";
      const holds = (/** @type {number} */ row) => (texts[row] ?? "") === label;
      return { text: `${quoted(name)}${pick(["=", " = ", " == "])}${quoted(label)}`, holds };
    };
    const [a, b, c, d] = [anyTerm(), anyTerm(), anyTerm(), anyTerm()];
    const rows = rowsOf(study);
    assert.deepEqual(found(a.text, study), rows.filter(a.holds), a.text);
    const text = `${a.text} or ${b.text} and ${c.text}, ${d.text}`;
    const expected = rows.filter((row) => (a.holds(row) || (b.holds(row) && c.holds(row))) && d.holds(row));
    assert.deepEqual(found(text, study), expected, text);
  }
});

test("any text gives a problem, or a reading that means the same when it is typed", () => {
  const { pick, awkward, study: anyStudy } = chance(2);
  let readings = 0;
  for (let round = 0; round < 1500; round++) {
    const study = anyStudy();
    const { name, texts } = pick(study.columns);
    const text = pick([awkward(8), `${name} = ${pick(texts)}`, `${pick(texts)}, ${pick(texts)}`]);
    const read = readFilter(text, study);
    if ("problem" in read) continue;
    readings++;
    assert.deepEqual(found(read.text, study), rowsOf(study).filter(read.passes), text);
    assert.equal(read.tests.length === 0 && /[^\s,]/.test(text), false, `${text} is ignored`);
  }
  assert.ok(readings > 500, `only ${readings} were read`);
});

test("numbers are compared and sorted exactly", () => {
  const { pick } = chance(3);
  const spellings = ["0.065", "0.0650004", "0.06500000000000002", "-1", "1e-07", "9", "10", "0"];
  const texts = Array.from({ length: 60 }, () => pick([...spellings, null]));
  const study = studyOf(column("loss", texts, "number"));
  const measured = rowsOf(study).filter((row) => texts[row] !== null);
  /** @type {Record<string, (a: number, b: number) => boolean>} */
  const meanings = {
    "<": (a, b) => a < b,
    "<=": (a, b) => a <= b,
    "=": (a, b) => a === b,
    "!=": (a, b) => a !== b,
    ">=": (a, b) => a >= b,
    ">": (a, b) => a > b,
  };
  for (const [operator, holds] of Object.entries(meanings)) {
    for (const bound of [...spellings, ".0650", "1E1", "+9."]) {
      const expected = measured.filter((row) => holds(Number(texts[row]), Number(bound)));
      assert.deepEqual(found(`loss${operator}${bound}`, study), expected);
    }
  }
  const missing = found('loss = ""', study);
  const descending = measured.toSorted((a, b) => Number(texts[b]) - Number(texts[a]));
  assert.deepEqual(sortedRows(study, { name: "loss", descending: true }), [...descending, ...missing]);
});

test("whole numbers keep all their digits", () => {
  const study = studyOf(column("seed", ["9007199254740993", "9007199254740992"], "number"));
  assert.deepEqual(found("seed = 9007199254740993", study), [0]);
  assert.deepEqual(found("seed < 9007199254740993", study), [1]);
  assert.deepEqual(sortedRows(study, { name: "seed", descending: false }), [1, 0]);
});

test("an amount is the same in any unit", () => {
  const units = { ms: 1e-3, s: 1, min: 60, PB: 2 ** 50 };
  for (let count = 1; count < 2000; count++) assert.equal(amountOf(`${count}ms`, units), count / 1000);
  assert.deepEqual(
    ["1.1 min", "1PB", "0", "1", "1constructor", "ms"].map((text) => amountOf(text, units)),
    [66, 2 ** 50, 0, NaN, NaN, NaN],
  );
});

test("the study's own names and labels need no quotes, and a second reading is told", () => {
  const study = studyOf(
    column("salt and pepper", ["a", "b", "a, b", "and"]),
    column("x>y", ["1", "2", "3", "4"], "number"),
    column("x", ["true", "false", "true", "true"]),
    column("flag", ["x=true", "true", "false", "false"]),
  );
  assert.deepEqual(found("salt and pepper = a and x>y<3", study), [0]);
  assert.deepEqual(found("salt and pepper = and and x>y > 1", study), [3]);
  assert.deepEqual(found("a, b", study), [2]);
  assert.match(JSON.stringify(readFilter("a, b", study)), /is read as one term/);
  assert.deepEqual(found('"a", "b"', study), []);
  assert.deepEqual(problem("x=true", study).offers, ["x = true", 'flag = "x=true"']);
  assert.deepEqual(problem("b, true", study).offers, ["b, x = true", "b, flag = true"]);
});

test("what cannot be read is never taken for something else", () => {
  const study = studyOf(column("loss", ["0", "1"], "number"), column("optimizer", ["adam", "sgd"]));
  const texts = "loss < 0,1|loss <|< 1|loss < abc|loss < 1GB|0 < loss < 1|loss => 1|loss|adam and|or sgd|adam sgd";
  for (const text of [...texts.split("|"), "(adam or sgd)", "optimizer < sgd", '"adam', '""', "a,".repeat(5000)]) {
    assert.notEqual(problem(text, study).problem, "");
  }
});

test("no text in the CSV is a formula", () => {
  const labels = ["=1+1", " @a", "-x", "'+1", "\tb", 'a,"b"', "it's"];
  const study = studyOf(
    column("=name", labels),
    column(
      "n",
      labels.map(() => "-1"),
      "number",
    ),
  );
  const cells = ["'=1+1", "' @a", "'-x", "''+1", "'\tb", '"a,""b"""', "it's"];
  assert.equal(csvOf(study, rowsOf(study)), `'=name,n\n${cells.map((cell) => `${cell},-1\n`).join("")}`);
});
