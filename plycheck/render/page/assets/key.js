// The answer key: its contents, its overview, and the claims of a problem.
"use strict";

const VERDICT_SIGNS = { confirmed: "✓", erratum: "!", answered: "=", reported: "”", failed: "✗" };

const linkTo = (id, ...children) => html("a", { href: `#${encodeURIComponent(id)}` }, children);

function badge(verdict, text = verdict) {
  const sign = html("b", { "aria-hidden": true }, VERDICT_SIGNS[verdict]);
  return html("span", { class: `badge ${verdict}` }, sign, text);
}

function problemLink(problem) {
  const flagged = ["failed", "erratum"]
    .filter((verdict) => problem.claims.some((claim) => claim.verdict === verdict));
  return linkTo(problem.id,
    html("span", {}, problem.title),
    DATA.key && html("small", {}, problem.id, flagged.map((verdict) => badge(verdict))));
}

/** The problems under the names of their sources, with a box that narrows them down. */
function contents() {
  const entries = DATA.problems.map((problem) => ({
    source: problem.source,
    words: [problem.title, problem.id, ...problem.claims.map(({ id }) => id)].join(" ").toLowerCase(),
    item: html("li", {}, problemLink(problem)),
  }));
  const groups = [...new Set(entries.map(({ source }) => source))].map((source) =>
    html("section", {}, source && html("h2", { class: "eyebrow" }, source),
      html("ul", {}, entries.filter((entry) => entry.source === source).map(({ item }) => item))));
  const found = html("p", { class: "muted", role: "status" });
  const narrow = ({ target }) => {
    const wanted = target.value.toLowerCase().split(/\s+/);
    for (const { words, item } of entries) item.hidden = !wanted.every((word) => words.includes(word));
    for (const group of groups) group.hidden = !group.querySelector("li:not([hidden])");
    found.textContent = groups.every((group) => group.hidden) ? "No problem has that title or id." : "";
  };
  const label = "Find a title or id";
  return [
    DATA.key && html("input", { type: "search", placeholder: label, "aria-label": label, input: narrow }),
    groups, found,
  ];
}

function claimItem(claim) {
  return html("li", { class: "claim", "data-claim": claim.id },
    html("div", {},
      html("p", {}, claim.what),
      claim.notes.map((note) => html("p", { class: "note" }, note)),
      html("p", { class: "cite" }, linkTo(claim.id, claim.id), ` · ${claim.where}`)),
    facts(claim.facts),
    html("div", { class: "verdict" }, badge(claim.verdict), claim.remark && html("small", {}, claim.remark)));
}

const claimList = (title, claims) =>
  claims.length > 0 && panel(title, html("ul", { class: "claims" }, claims.map(claimItem)));

function overview() {
  const claims = DATA.problems.flatMap((problem) => problem.claims);
  const judged = (verdict) => claims.filter((claim) => claim.verdict === verdict);
  return [
    html("h1", { tabindex: -1 }, DATA.title),
    html("p", { class: "lead" }, DATA.key.lead),
    html("ul", { class: "totals" }, DATA.key.totals.map(([verdict, count, meaning]) =>
      html("li", { class: "panel" },
        html("strong", {}, String(count)), badge(verdict),
        html("span", { class: "muted" }, meaning)))),
    html("p", { class: "narrow-only" },
      button("Go to the problems", () => document.querySelector("#contents input").focus())),
    claimList("Failed", judged("failed")),
    claimList("Errata", judged("erratum")),
    html("p", { class: "cite edition" }, DATA.key.edition),
  ];
}
