// Splits a filter's text where a term could end, and where a term could have its operator.
// Whether it does so there depends on the study's names and labels.

/** @typedef {{kind: "joint" | "operator" | "quoted" | "plain", text: string}} Token */

const kindsAndPatterns = /** @type {const} */ ([
  // A quote opens only at the start of a word, so that it's is plain. Within quotes, a quote is doubled.
  ["quoted", /(?<=^|[\s,<>=~&|])(?:"(?:[^"]|"")*"(?!")|'(?:[^']|'')*'(?!'))/y],
  // Between two digits a comma joins nothing: 0,5 and 64,64 are one value, whether it can be read or not.
  ["joint", /(?<!\d),|,(?!\d)|&&|\|\||(?<!\S)(?:and|or)(?!\S)/iy],
  ["operator", /[<>=!]=|!~|[<>=~]/y],
]);

/**
 * Together the tokens have all the text.
 * @param {string} text
 */
export function tokensOf(text) {
  const listEnds = listEndsOf(text);
  /** @type {Token[]} */
  const tokens = [];
  for (let at = 0; at < text.length;) {
    const token = specialAt(text, at) ?? { kind: "plain", text: text.slice(at, listEnds.get(at) ?? at + 1) };
    const last = tokens.at(-1);
    if (token.kind === "plain" && last?.kind === "plain") last.text += token.text;
    else tokens.push(token);
    at += token.text.length;
  }
  return tokens;
}

/**
 * @param {string} text
 * @param {number} at
 * @returns {Token | null}
 */
function specialAt(text, at) {
  for (const [kind, pattern] of kindsAndPatterns) {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) return { kind, text: found[0] };
  }
  return null;
}

/**
 * Maps the index of each opening bracket to the one after its closing bracket. Those in quotes do not count.
 * @param {string} text
 */
function listEndsOf(text) {
  const ends = /** @type {Map<number, number>} */ (new Map());
  const open = [];
  for (let at = 0; at < text.length; at += specialAt(text, at)?.text.length ?? 1) {
    if ("[(".includes(text.charAt(at))) open.push(at);
    else if ("])".includes(text.charAt(at))) ends.set(open.pop() ?? -1, at + 1);
  }
  return ends;
}

/** @param {Token[]} tokens */
export function textOf(tokens) {
  return tokens.map((token) => token.text).join("");
}

/**
 * The name or the value that some tokens spell.
 * @param {Token[]} tokens
 */
export function wordOf(tokens) {
  const text = textOf(tokens).trim();
  const isQuoted = tokens.some((token) => token.kind === "quoted" && token.text === text);
  const quote = text.charAt(0);
  return isQuoted ? text.slice(1, -1).replaceAll(quote + quote, quote) : text;
}

/**
 * Writes a name or a value so that it can be read in only one way.
 * @param {string} word
 */
export function quoted(word) {
  const isPlain = /^[\p{L}\p{N}_./+-]+$/u.test(word) && !/^(and|or)$/i.test(word);
  return isPlain ? word : `"${word.replaceAll('"', '""')}"`;
}
