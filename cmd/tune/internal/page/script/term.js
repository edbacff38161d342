// One term of a filter: a comparison, a search, or a word by itself.

/** @import { Problem, Test } from "#comparison" */
/** @import { Column, Study } from "#data" */
/** @import { Token } from "#tokens" */
import { amountOf } from "#amount";
import { comparison, isSearch, search, spelled } from "#comparison";
import { allColumns, caseless, labelsOf, labelsSpelled, standingName } from "#labels";
import { kinds, labelOf } from "#marks";
import { nearest } from "#nearest";
import { rowsOf } from "#study";
import { quoted, textOf, wordOf } from "#tokens";

/**
 * Every way to read the tokens as one term, with the names and the whole labels that the study has.
 * @param {Study} study
 * @param {Token[]} tokens
 * @returns {Test[]}
 */
export function readingsOf(study, tokens) {
  const all = [...comparisonsOf(study, tokens), ...wordReadings(study, wordOf(tokens))];
  return all.filter((reading) => "passes" in reading);
}

/**
 * There is one for each operator that follows a column's name, or that starts a search of all columns.
 * @param {Study} study
 * @param {Token[]} tokens
 * @returns {(Test | Problem)[]}
 */
function comparisonsOf(study, tokens) {
  return tokens.flatMap(({ kind, text: operator }, i) => {
    if (kind !== "operator") return [];
    const [name, after] = [wordOf(tokens.slice(0, i)), tokens.slice(i + 1)];
    const column = allColumns(study).find((candidate) => candidate.name === name);
    if (!column && !(name === "" && isSearch(operator))) return [];
    if (textOf(after).trim() === "") return { problem: `A value must follow ${operator}.`, offers: [] };
    // Any text can be searched for, so nothing but the next joint tells where it ends.
    if (isSearch(operator) && after.some((token) => token.kind === "joint")) return [];
    return column ? comparison(study, column, operator, wordOf(after)) : searchOfAll(study, operator, wordOf(after));
  });
}

/**
 * @param {Study} study
 * @param {string} operator
 * @param {string} text
 * @returns {Test}
 */
function searchOfAll(study, operator, text) {
  const columns = study.columns.filter((column) => column.kind === "label");
  return { text: `${operator} ${quoted(text)}`, passes: search(columns, operator, text) };
}

/**
 * A word by itself is a standing, or the whole of a cell.
 * @param {Study} study
 * @param {string} word
 */
function wordReadings(study, word) {
  if (word === "") return [];
  const standing = kinds.find((kind) => [kind, labelOf(study, kind)].includes(caseless(word)));
  /** @param {Column} column */
  const cellsOf = (column) => {
    if (column.name === standingName) return standing ? [standing] : [];
    if (column.name === "state" && standing) return []; // the standing is the finer word for it
    if (column.kind === "label") return labelsSpelled(column, word);
    return !Number.isNaN(amountOf(word, column.units)) && column.texts.includes(word) ? [word] : [];
  };
  return allColumns(study).flatMap((column) => cellsOf(column).map((cell) => comparison(study, column, "=", cell)));
}

/**
 * For tokens that have no reading: a word that is part of a label is searched for, and anything else is a problem.
 * @param {Study} study
 * @param {Token[]} tokens
 * @returns {Test | Problem}
 */
export function otherwise(study, tokens) {
  const [failed] = comparisonsOf(study, tokens);
  if (failed) return failed;
  const at = tokens.findIndex((token) => token.kind === "operator");
  if (at >= 0) return noSuchColumn(study, wordOf(tokens.slice(0, at)), textOf(tokens.slice(at)).trim());

  const word = wordOf(tokens);
  if (allColumns(study).some((column) => column.name === word)) {
    return { problem: `${word} is a column. Add a comparison, such as = or <, and a value.`, offers: [] };
  }
  const inside = searchOfAll(study, "~", word);
  if (word === "" || !rowsOf(study).some(inside.passes)) return noSuchWord(study, word);
  return { ...inside, note: `No label is just “${word}”, so it is searched for inside labels and reasons.` };
}

const grammar = "A term is a label, or a column's name with a comparison and a value. Brackets do not group terms.";

/**
 * @param {Study} study
 * @param {string} name
 * @param {string} rest
 * @returns {Problem}
 */
function noSuchColumn(study, name, rest) {
  const names = allColumns(study).map((column) => column.name);
  const offers = nearest(name, names).map((near) => `${quoted(near)} ${rest}`);
  const problem = name === "" ? `A column's name must come before “${rest}”.` : `No column is named “${name}”.`;
  return { problem: offers.length > 0 ? problem : `${problem} ${grammar}`, offers };
}

/**
 * @param {Study} study
 * @param {string} word
 * @returns {Problem}
 */
function noSuchWord(study, word) {
  const columns = allColumns(study).filter((column) => column.kind === "label" && column.name !== "state");
  const offers = nearest(word, columns.flatMap(labelsOf)).flatMap((label) => {
    const owners = columns.filter((column) => labelsSpelled(column, label).includes(label));
    return owners.map((column) => spelled(column.name, "=", label));
  });
  const problem = `No label or reason has “${word}”.`;
  return { problem: offers.length > 0 ? problem : `${problem} ${grammar}`, offers };
}
