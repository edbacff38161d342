// Reads a filter. Terms are joined by "and", which binds first, then by "or", and last by commas.
//
// A name or a label may itself hold a comma, an "and" or an operator. So each term is the longest stretch of text
// that the study's own names and labels can make sense of. Where that could be read otherwise, the reader is told.

/** @import { Passes, Problem, Test } from "#comparison" */
/** @import { Study } from "#data" */
/** @import { Token } from "#tokens" */
import { otherwise, readingsOf } from "#term";
import { textOf, tokensOf } from "#tokens";

/** @typedef {{text: string, passes: Passes, tests: Test[]}} Query its text can be read in only one way */

/** Every stretch between two joints is tried, so their number needs a limit. This allows about 50 comparisons. */
const mostTokens = 200;

/**
 * A problem's offers are whole filters. Without any term, the query has no tests and passes every row.
 * @param {string} text
 * @param {Study} study
 * @returns {Query | Problem}
 */
export function readFilter(text, study) {
  const tokens = tokensOf(text);
  if (tokens.length > mostTokens) return { problem: "It has too many terms. Put long labels in quotes.", offers: [] };
  /** @type {{joint: string, test: Test}[]} */
  const terms = [];
  for (let start = 0; start <= tokens.length;) {
    const { end, reading } = termAt(study, tokens, start);
    const [before, after] = [jointOf(tokens[start - 1]), jointOf(tokens[end])];
    const loose = [before, after].find((joint) => joint !== ",");
    if (!reading && loose) return { problem: `“${loose}” needs a term on each side.`, offers: [] };
    if (reading && "problem" in reading) {
      const inPlace = (/** @type {string} */ offer) =>
        `${textOf(tokens.slice(0, start))} ${offer}${after === "," ? "" : " "}${textOf(tokens.slice(end))}`.trim();
      return { problem: reading.problem, offers: reading.offers.map(inPlace) };
    }
    if (reading) terms.push({ joint: before, test: reading });
    start = end + 1;
  }
  return joined(terms);
}

/**
 * The ends of the text count as commas.
 * @param {Token | undefined} token
 */
function jointOf(token) {
  const text = token?.text.toLowerCase() ?? ",";
  return text.replace("&&", "and").replace("||", "or");
}

/**
 * The reading is null where there is no text.
 * @param {Study} study
 * @param {Token[]} tokens
 * @param {number} start
 * @returns {{end: number, reading: Test | Problem | null}}
 */
function termAt(study, tokens, start) {
  const ends = [...tokens.keys()].filter((i) => i >= start && tokens[i]?.kind === "joint").concat(tokens.length);
  const stretches = ends.map((end) => ({ end, readings: readingsOf(study, tokens.slice(start, end)) }));
  const [longest, shorter] = stretches.filter(({ readings }) => readings.length > 0).reverse();
  const end = longest?.end ?? ends[0] ?? tokens.length;
  const typed = textOf(tokens.slice(start, end)).trim();
  const [reading, ...others] = longest?.readings ?? [];
  if (!reading) return { end, reading: typed === "" ? null : otherwise(study, tokens.slice(start, end)) };
  if (others.length > 0) {
    const offers = [reading, ...others].map((test) => test.text);
    return { end, reading: { problem: `“${typed}” can be read in ${offers.length} ways.`, offers } };
  }
  const note = `“${typed}” is read as one term. If it is several, put their labels in quotes.`;
  return { end, reading: shorter ? { ...reading, note } : reading };
}

/**
 * @param {{joint: string, test: Test}[]} terms each with the joint before it
 * @returns {Query}
 */
function joined(terms) {
  /** @type {Test[][][]} all of: any of: all of */
  const clauses = [];
  for (const { joint, test } of terms) {
    if (joint === ",") clauses.push([[test]]);
    else if (joint === "or") clauses.at(-1)?.push([test]);
    else clauses.at(-1)?.at(-1)?.push(test);
  }
  const spell = (/** @type {Test[]} */ tests) => tests.map((test) => test.text).join(" and ");
  return {
    text: clauses.map((choices) => choices.map(spell).join(" or ")).join(", "),
    passes: (row) => clauses.every((choices) => choices.some((tests) => tests.every((test) => test.passes(row)))),
    tests: terms.map(({ test }) => test),
  };
}
