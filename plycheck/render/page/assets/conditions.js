// Conditions on an unknown, compared as sets of numbers: `4 > Y` is `Y < 4`.
"use strict";

// The outcomes of a comparison under which each sign holds.
const HOLDS = { "<": [-1], "≤": [-1, 0], "=": [0], "≥": [0, 1], ">": [1], "≠": [-1, 1] };

/** `1 ≤ Y < 2` as its tests, each an end and the outcomes of comparing Y with it that pass. */
function readChain(text, name, thousands) {
  if (/^always$/i.test(text)) return [];
  const parts = text.split(/ ?([<≤=≥>≠]) ?/);
  const at = parts.findIndex((part) => part.toLowerCase() === name.toLowerCase());
  const sides = [-1, 1].filter((side) => parts[at + side]);
  if (at < 0 || !sides.length || parts.length !== 2 * sides.length + 1) {
    const examples = `${name} > 1, 1 <= ${name} < 2, always or never`;
    throw new Unreadable(`Write a condition such as ${examples}; join parts with “or” or “and”.`);
  }
  return sides.map((side) => ({
    end: readNumber(parts[at + 2 * side], thousands),
    passes: HOLDS[parts[at + side]].map((outcome) => outcome * side),
  }));
}

/** A list of alternatives, each a list of tests that must all pass. */
function readCondition(text, name, thousands) {
  if (/^never$/i.test(text)) return [];
  return text.split(/ or /i).map((alternative) =>
    alternative.split(/ and /i).flatMap((chain) => readChain(chain, name, thousands)));
}

/** Does it hold at a point (`nudge` 0), just below it (-1) or just above it (1)? */
function holds(condition, point, nudge) {
  return condition.some((tests) =>
    tests.every(({ end, passes }) => passes.includes(compare(point, end) || nudge)));
}

/** Two conditions that agree at and around every end that either names agree everywhere. */
function fitOfCondition(text, { condition, name }, thousands) {
  const wanted = readCondition(plainly(condition), name);
  const typed = readCondition(text, name, thousands);
  const ends = wanted.flat().map(({ end }) => end);
  let found = EXACT;
  for (const test of typed.flat()) {
    const meant = ends.find((end) => fitOf(test.end, end) === ROUNDED);
    if (meant && !ends.some((end) => equal(end, test.end))) [test.end, found] = [meant, ROUNDED];
  }
  const points = [ZERO, ...ends, ...typed.flat().map(({ end }) => end)].filter(({ bottom }) => bottom);
  const alike = points.every((point) =>
    [-1, 0, 1].every((nudge) => holds(typed, point, nudge) === holds(wanted, point, nudge)));
  return alike ? found : WRONG;
}
