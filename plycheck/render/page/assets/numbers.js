// Answers as people type them, compared exactly. No float is used.
"use strict";

/** Text that has no one reading. The message says how to write it instead. */
class Unreadable extends Error {}

// A number is { top, bottom } in BigInts; a bottom of 0 is an infinity. A typed decimal also has
// `places`, and may then be a rounding.
const ZERO = { top: 0n, bottom: 1n };
const ONE = { top: 1n, bottom: 1n };

const negated = (a) => ({ ...a, top: -a.top });
const plus = (a, b) => ({ top: a.top * b.bottom + b.top * a.bottom, bottom: a.bottom * b.bottom });

function divided(a, b) {
  if (!b.top) throw new Unreadable("That divides by zero.");
  return { top: a.top * b.bottom, bottom: a.bottom * b.top };
}

function equal(a, b) {
  if (!a.bottom || !b.bottom) return a.bottom === b.bottom && a.top === b.top;
  return a.top * b.bottom === b.top * a.bottom;
}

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

/** a + bY as [a, b], with its terms in any order: 0.3Y, 3/10*Y, (3/10)Y, 3Y/10. */
function readLinear(text, name, thousands) {
  const parts = [null, null];
  const marked = text.split(name).join("§");
  const terms = (marked.includes("§") ? marked : text.split(name.toLowerCase()).join("§"))
    .split(/(?<=[^-+(*\s]) ?(?=[-+])/);
  for (const term of terms) {
    const [, sign, factor, divisor] = /^([-+]?) ?([^§]*?) ?\*? ?§(?: ?\/(.+))?$/.exec(term) ?? [];
    const slot = factor === undefined ? 0 : 1;
    let number = slot && !factor ? ONE : readTerm(slot ? factor : term, name, thousands);
    if (divisor) number = divided(number, readSize(divisor.trim(), thousands));
    if (sign === "-") number = negated(number);
    parts[slot] = parts[slot] ? plus(parts[slot], number) : number;
  }
  return parts.map((part) => part ?? ZERO);
}

function readTerm(text, name, thousands) {
  try {
    return readNumber(text, thousands);
  } catch (error) {
    if (!/^Write/.test(error.message)) throw error;
    throw new Unreadable(`Write a number, or a sum such as 1.5 + 0.25${name}.`);
  }
}

function readTuple(text, size) {
  const inside = text.replace(/^[([] ?| ?[)\]]$/g, "");
  const marks = inside.includes(";") ? [";"] : [", ", ",", " "];
  const parts = marks.map((mark) => inside.split(mark)).find((found) => found.length === size);
  if (!parts) throw new Unreadable(`Write ${size} values, with a comma and a space between them.`);
  return parts.map((part) => part.trim());
}

const MIRRORED = { "<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "=" };

/** One interval, as [its lower end, whether that is in it, its upper end, whether that is]. */
function readInterval(text, name, thousands) {
  const interval = [readNumber("-inf"), false, readNumber("inf"), false];
  if (/^always$/i.test(text)) return interval;
  const parts = text.split(/ ?([<>≤≥=]) ?/);
  const at = parts.findIndex((part) => part.toLowerCase() === name.toLowerCase());
  const limits = [[MIRRORED[parts[at - 1]], parts[at - 2]], [parts[at + 1], parts[at + 2]]]
    .filter(([sign]) => sign);
  const sides = limits.map(([sign]) => ("<≤".includes(sign) ? "up" : sign === "=" ? "both" : "down"));
  const fits = limits.length === 1 || ["up,down", "down,up"].includes(String(sides));
  if (at < 0 || parts.length !== 2 * limits.length + 1 || !fits) {
    const examples = `${name} > 1, 1 <= ${name} < 2, always or never`;
    throw new Unreadable(`Write a condition such as ${examples}; join intervals with “or”.`);
  }
  for (const [sign, written] of limits) {
    const end = readNumber(written, thousands);
    const closed = !"<>".includes(sign) && end.bottom !== 0n;
    if (">≥=".includes(sign)) interval.splice(0, 2, end, closed);
    if ("<≤=".includes(sign)) interval.splice(2, 2, end, closed);
  }
  return interval;
}

function readCondition(text, name, thousands) {
  if (/^never$/i.test(text)) return [];
  return text.split(/ or /i).map((part) => readInterval(part, name, thousands));
}

// How well what was typed fits what is expected. The fit of a whole is that of its worst part.
const [WRONG, ROUNDED, EXACT] = [0, 1, 2];

function fitOf(typed, wanted) {
  if (typeof typed === "boolean") return typed === wanted ? EXACT : WRONG;
  if (Array.isArray(typed)) {
    if (typed.length !== wanted.length) return WRONG;
    return Math.min(EXACT, ...typed.map((part, index) => fitOf(part, wanted[index])));
  }
  if (equal(typed, wanted)) return EXACT;
  const near = typed.places && wanted.bottom && equal(typed, rounded(wanted, typed.places));
  return near ? ROUNDED : WRONG;
}

/**
 * Compare typed text with an answer, which is one of
 *   { number: "59/10", bound: "≤" }    `bound` if the number is only one, and may be written so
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
  if (answer.condition) {
    const wanted = readCondition(plainly(answer.condition), answer.name);
    const typed = readCondition(text, answer.name, thousands);
    const best = (one) => Math.max(WRONG, ...typed.map((other) => fitOf(other, one)));
    return typed.length === wanted.length ? Math.min(EXACT, ...wanted.map(best)) : WRONG;
  }
  // In `59/10 = 5.9` every side must be right.
  const [, bound, sides] = /^([≤≥]?) ?[=≈~]? ?(.*)$/.exec(text);
  const fits = sides.split(/ ?[=≈] ?/).map((side) => (answer.linear
    ? fitOf(readLinear(side, answer.name, thousands), answer.linear.map((part) => readNumber(part)))
    : fitOf(readNumber(side, thousands), readNumber(answer.number))));
  if (fits.includes(WRONG) || (bound && bound !== answer.bound)) return WRONG;
  return Math.max(...fits);
}
