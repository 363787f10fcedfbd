// Marking a sheet against the answers that came with the page.
"use strict";

// A reply is text, the value of an option, or for a cut true or false. It is null where the
// student's own cuts have taken the question away.
const isGiven = (reply) => reply !== null && reply !== "" && reply !== false;

/** An answer of null stands where the search never comes. */
function fitOfReply(question, reply, answer, sheet) {
  if (answer === null) return WRONG;
  if (question.type === "text") return fit(reply, answer, sheet.thousands);
  return (question.type === "cut" ? reply === answer : answer.includes(reply)) ? EXACT : WRONG;
}

/** The questions that the student has answered. A cut left alone counts once they are past it. */
function answered(sheet, replies) {
  const last = replies.findLastIndex(isGiven);
  return sheet.questions
    .map((question, index) => ({ question, index, reply: replies[index] }))
    .filter(({ index, reply }) => isGiven(reply) || (reply === false && index < last));
}

/** `answers` holds, by index, those that take the place of the right ones. */
function fitUnder(answers, { question, index, reply }, sheet) {
  const answer = index in answers ? answers[index] : question.answer;
  try {
    return fitOfReply(question, reply, answer, sheet);
  } catch (error) {
    if (error instanceof Unreadable) return WRONG;
    throw error;
  }
}

/**
 * The slips that give every reply up to this one, and of those the ones that give most of the rest.
 * The one that strays least from the right answers comes first.
 */
function culprits(slips, entries, upTo, sheet, least) {
  const scored = slips.flatMap((slip) => {
    const fits = entries.map((entry) => fitUnder(shared(slip.answers), entry, sheet));
    const explains = fits[upTo] >= least && !fits.slice(0, upTo).includes(WRONG);
    return explains ? [{ slip, count: fits.filter(Boolean).length }] : [];
  });
  // A slip that explains fewer replies than the right answers do is only a coincidence.
  const unaided = entries.filter((entry) => fitUnder({}, entry, sheet)).length;
  const most = Math.max(unaided, ...scored.map(({ count }) => count));
  const strays = (slip) => Object.keys(shared(slip.answers)).length;
  return scored.filter(({ count }) => count === most).map(({ slip }) => slip)
    .sort((a, b) => strays(a) - strays(b));
}

/**
 * The verdict is `right`, `unfinished`, `wrong` or `unreadable`. `index` is the question that it is
 * about, and `right` lists those found right before it.
 */
function mark(sheet, slips, replies) {
  const entries = answered(sheet, replies);
  const right = [];
  for (const [place, { question, index, reply }] of entries.entries()) {
    let found;
    try {
      found = fitOfReply(question, reply, question.answer, sheet);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { verdict: "unreadable", index, right, reason: error.message };
    }
    if (found === WRONG) {
      return { verdict: "wrong", index, right, slips: culprits(slips, entries, place, sheet, ROUNDED) };
    }
    if (found === ROUNDED && culprits(slips, entries, place, sheet, EXACT).length) {
      const reason = "Write a fraction or more decimals: so few cannot be told from a known slip.";
      return { verdict: "unreadable", index, right, reason };
    }
    if (isGiven(reply)) right.push(index);
  }
  const blanks = [...replies.keys()].filter((i) => replies[i] === "" && !sheet.questions[i].optional);
  return { verdict: blanks.length ? "unfinished" : "right", index: blanks[0], right, blanks };
}
