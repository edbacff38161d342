// Numbers as people type them, with or without a unit.

const spelling = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d+))?\s*(\p{L}*)$/iu;

/**
 * Gives a number's digits, the power of ten that they count in, and its unit. It is null for other text.
 * @param {string} text
 */
export function partsOf(text) {
  const found = spelling.exec(text);
  if (!found) return null;
  const [, sign, whole, fraction = "", exponent = "0", unit = ""] = found;
  return { digits: BigInt(`${sign}${whole}${fraction}`), power: BigInt(exponent) - BigInt(fraction.length), unit };
}

/**
 * The number, in bytes or seconds if there are units. It is NaN if the text is no number, or has no fitting unit.
 * The product is taken in decimals, as tune takes it, so that 9ms is 0.009s.
 * @param {string} text
 * @param {Record<string, number> | null} units
 */
export function amountOf(text, units) {
  const count = partsOf(text);
  if (!count) return NaN;
  const needsNoUnit = !units || count.digits === 0n;
  const sizes = new Map(Object.entries(units ?? {}));
  const size = partsOf(String(count.unit === "" && needsNoUnit ? 1 : sizes.get(count.unit)));
  return size ? Number(`${count.digits * size.digits}e${count.power + size.power}`) : NaN;
}

const wholeNumber = /^[+-]?\d+$/;

/**
 * Orders two numbers that are the same as floats, which whole numbers of over 15 digits can be.
 * @param {string} one
 * @param {string} other
 */
export function compareDigits(one, other) {
  const areWhole = one !== other && wholeNumber.test(one) && wholeNumber.test(other);
  return areWhole ? Math.sign(Number(BigInt(one) - BigInt(other))) : 0;
}
