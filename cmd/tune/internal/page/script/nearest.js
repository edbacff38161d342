// Finds what a misspelt word may have meant. It is only ever offered, and never taken for the word.

/** A word may have this share of its letters wrong, or two of them. */
const wrongShare = 1 / 3;
/** More are no help. */
const mostOffered = 3;
/** Longer text is pasted and not typed, and would be slow to compare. */
const longestCompared = 80;

/**
 * The candidates that are nearest to a word, if any is near.
 * @param {string} word
 * @param {string[]} candidates
 */
export function nearest(word, candidates) {
  const typed = word.toLowerCase();
  if (typed === "" || typed.length > longestCompared) return [];
  const allowed = Math.min(Math.max(2, wrongShare * typed.length), typed.length - 1);
  const scored = [...new Set(candidates)].map((candidate) => {
    const text = candidate.toLowerCase();
    const edits = Math.abs(text.length - typed.length) > allowed ? Infinity : distance(typed, text);
    return { candidate, edits: text.includes(typed) ? Math.min(edits, allowed) : edits };
  });
  const near = scored.filter(({ edits }) => edits <= allowed).sort((a, b) => a.edits - b.edits);
  return near.slice(0, mostOffered).map(({ candidate }) => candidate);
}

/**
 * Levenshtein's distance.
 * @param {string} one
 * @param {string} other
 */
function distance(one, other) {
  let above = Array.from({ length: other.length + 1 }, (_, j) => j);
  for (let i = 0; i < one.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < other.length; j++) {
      const replaced = (above[j] ?? 0) + Number(one[i] !== other[j]);
      row.push(Math.min(replaced, (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1));
    }
    above = row;
  }
  return above[other.length] ?? 0;
}
