// Answers as people type them, compared exactly. No float is used.
"use strict";

/** Text that has no one reading. The message says how to write it instead. */
class Unreadable extends Error {}

// A number is { top, bottom } in BigInts; a bottom of 0 is an infinity. A typed decimal also has
// `places`, and may then be a rounding.
const ZERO = { top: 0n, bottom: 1n };
const ONE = { top: 1n, bottom: 1n };

const negated = (a) => ({ ...a, top: -a.top });
const times = (a, b) => ({ top: a.top * b.top, bottom: a.bottom * b.bottom });
const plus = (a, b) => ({ top: a.top * b.bottom + b.top * a.bottom, bottom: a.bottom * b.bottom });

function divided(a, b) {
  if (!b.top) throw new Unreadable("That divides by zero.");
  return times(a, b.top < 0n ? { top: -b.bottom, bottom: -b.top } : { top: b.bottom, bottom: b.top });
}

function compare(a, b) {
  const gap = a.bottom || b.bottom ? a.top * b.bottom - b.top * a.bottom : a.top - b.top;
  return (gap > 0n) - (gap < 0n);
}

const equal = (a, b) => compare(a, b) === 0;

/** Half goes away from zero, as on paper. */
function rounded({ top, bottom }, places) {
  const scale = 10n ** BigInt(places);
  const size = (2n * (top < 0n ? -top : top) * scale + bottom) / (2n * bottom);
  return { top: top < 0n ? -size : size, bottom: scale };
}

function plainly(text) {
  return text
    .replace(/[¼-¾⅐-⅞]/g, (fraction) => ` ${fraction.normalize("NFKC")}`)
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−‐-―]/g, "-")
    .replace(/[⁄∕÷]/g, "/")
    .replace(/[×·⋅]/g, "*")
    .replace(/<=|=<|[⩽≦]/g, "≤")
    .replace(/>=|=>|[⩾≧]/g, "≥")
    .replace(/!=/g, "≠")
    .replace(/\s+/g, " ")
    .trim();
}

/** `thousands` is whether the exercise has numbers so large that 1,250 could be one. */
function readDecimal(text, thousands) {
  if (thousands && /^[1-9]\d{0,2},\d{3}$/.test(text)) {
    const [whole, point] = ["", "."].map((mark) => text.replace(",", mark));
    throw new Unreadable(`${text} can be read in two ways: write ${whole} or ${point}.`);
  }
  const [, whole, places = ""] = /^(\d*)(?:[.,](\d*))?$/.exec(text) ?? [];
  if (!whole && !places) throw new Unreadable("Write a number, such as 7, -2.5, 20/3 or inf.");
  return { top: BigInt(whole + places), bottom: 10n ** BigInt(places.length), places: places.length };
}

function readNumber(text, thousands) {
  const [, sign, rest] = /^([-+]?) ?(.*)$/.exec(text.trim().replace(/^\((.*)\)$/, "$1").trim());
  const size = readSize(rest, thousands);
  return sign === "-" ? negated(size) : size;
}

function readSize(text, thousands) {
  if (/^(∞|inf|infty|infinity|oo)$/i.test(text)) return { top: 1n, bottom: 0n };
  if (text.endsWith("%")) {
    const { top, bottom, places } = readDecimal(text.slice(0, -1).trim(), thousands);
    return { top, bottom: bottom * 100n, places: places && places + 2 };
  }
  const [, whole = "0", above, below] = /^(?:(\d+) (?=\d+ ?\/))?(\S+?) ?\/ ?(\S+)$/.exec(text) ?? [];
  if (!above) return readDecimal(text, thousands);
  const fraction = divided(readDecimal(above, thousands), readDecimal(below, thousands));
  return plus(readDecimal(whole), fraction);
}

/** a + bY as [a, b], with its terms in any order: 0.3Y, 3/10*Y, (3/10)Y, 3Y/10, Y*0.3. */
function readLinear(text, name, thousands) {
  const parts = [null, null];
  const marked = text.split(name).join("§");
  const terms = (marked.includes("§") ? marked : text.split(name.toLowerCase()).join("§"))
    .split(/(?<=[^-+(*\s]) ?(?=[-+])/);
  for (const term of terms) {
    const [, sign, factor, by, operand] = /^([-+]?) ?([^§]*?) ?\*? ?§(?: ?([*/])(.+))?$/.exec(term) ?? [];
    const slot = factor === undefined ? 0 : 1;
    let number = slot && !factor ? ONE : readTerm(slot ? factor : term, name, thousands);
    if (by) number = (by === "*" ? times : divided)(number, readTerm(operand, name, thousands));
    if (sign === "-") number = negated(number);
    parts[slot] = parts[slot] ? plus(parts[slot], number) : number;
  }
  return parts.map((part) => part ?? ZERO);
}

function readTerm(text, name, thousands) {
  if (!/\d/.test(text) || /[\p{L}§*∞]|\(.*\(/u.test(text)) {
    throw new Unreadable(`Write a number, or a sum such as 1.5 + 0.25${name}.`);
  }
  return readNumber(text, thousands);
}

function readTuple(text, size) {
  const inside = text.replace(/^[([] ?| ?[)\]]$/g, "");
  const marks = inside.includes(";") ? [";"] : [", ", ",", " "];
  const parts = marks.map((mark) => inside.split(mark)).find((found) => found.length === size);
  if (!parts) throw new Unreadable(`Write ${size} values, with a comma and a space between them.`);
  return parts.map((part) => part.trim());
}

// How well what was typed fits what is expected. The fit of a whole is that of its worst part.
const [WRONG, ROUNDED, EXACT] = [0, 1, 2];

function fitOf(typed, wanted) {
  if (equal(typed, wanted)) return EXACT;
  const near = typed.places && wanted.bottom && equal(typed, rounded(wanted, typed.places));
  return near ? ROUNDED : WRONG;
}

/**
 * Compare typed text with an answer, which is one of
 *   { number: "59/10", bound: "≤" }    `bound` has the signs that may stand before it
 *   { linear: ["47/10", "3/10"], name }
 *   { tuple: [answers] }
 *   { condition: "Y < 4", name }
 */
function fit(written, answer, thousands) {
  const text = plainly(written);
  if (answer.tuple) {
    const parts = readTuple(text, answer.tuple.length);
    return Math.min(...parts.map((part, index) => fit(part, answer.tuple[index], thousands)));
  }
  if (answer.condition) return fitOfCondition(text, answer, thousands);
  // A name may stand first, as in `v ≤ 2`. In `59/10 = 5.9` every side must be right.
  const [, bound, sides] = /^(?:\p{L} ?(?=[=≈≤≥]))?([≤≥]?) ?[=≈~]? ?(.*)$/u.exec(text);
  const fits = sides.split(/ ?[=≈] ?/).map((side) => {
    if (!answer.linear) return fitOf(readNumber(side, thousands), readNumber(answer.number));
    const parts = readLinear(side, answer.name, thousands);
    return Math.min(...parts.map((part, index) => fitOf(part, readNumber(answer.linear[index]))));
  });
  if (fits.includes(WRONG) || (bound && !answer.bound?.includes(bound))) return WRONG;
  return Math.max(...fits);
}
