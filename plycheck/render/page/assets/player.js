// Stepping through a working, right or slipped.
"use strict";

const PACE = 1400;
const ICONS = {
  first: "M5 4v12M15 4l-7 6 7 6",
  back: "M13 4l-7 6 7 6",
  next: "M7 4l7 6-7 6",
  last: "M15 4v12M5 4l7 6-7 6",
};

const withIt = ({ name }) => `With this ${DATA.slips[name].convention ? "convention" : "mistake"}`;

/** The slips, of which one at a time is on: a list beside a wide board, a menu under a narrow. */
class SlipMenu {
  constructor(slips, choose) {
    const label = "Switch on a mistake";
    this.slips = [null, ...slips];
    const titles = this.slips.map((slip) => DATA.slips[slip?.name]?.title ?? "None: the right working");
    const others = this.slips.filter((slip) => DATA.slips[slip?.name]?.convention).length;
    const split = (items) => [items.slice(0, items.length - others), items.slice(items.length - others)];
    this.buttons = titles.map((title, at) => button(title, () => choose(this.slips[at])));
    const [mistakes, conventions] = split(this.buttons);
    this.wide = html("div", { class: "slip-list", role: "group", "aria-label": label }, html("div", {},
      html("h2", { class: "eyebrow" }, label), mistakes,
      others > 0 && html("h2", { class: "eyebrow" }, "Or another convention"), conventions));
    const [first, rest] = split(titles.map((title) => html("option", {}, title)));
    this.select = html("select", { change: () => choose(this.slips[this.select.selectedIndex]) },
      first, others > 0 && html("optgroup", { label: "Or another convention" }, rest));
    this.narrow = html("label", { class: "chooser slip-menu" },
      html("span", { class: "eyebrow" }, label), this.select);
  }

  point(slip) {
    this.select.selectedIndex = this.slips.indexOf(slip);
    this.buttons.forEach((one, at) => one.setAttribute("aria-pressed", this.slips[at] === slip));
  }
}

class Player {
  /** `run` is the right working, with its slips. */
  constructor(run, { step = 0, slip = null } = {}) {
    this.run = run;
    this.board = new Board();
    this.sentence = html("p", { id: "sentence", "aria-live": "polite", "aria-atomic": true });
    this.phases = html("ol", { class: "phases", "aria-label": "Phases" });
    this.parting = html("div", { id: "parting", "aria-live": "polite" });
    this.list = html("ol", { class: "steps" });
    this.outcome = html("div", { id: "outcome" });
    this.changes = html("div", { id: "changes" });
    this.menu = new SlipMenu(run.slips, (one) => this.load(one, one?.parts ?? this.rightStep()));
    this.element = html("div", {},
      html("section", { class: "panel theatre player", "aria-label": "Step by step" },
        html("div", { class: "replay" },
          this.board.element, this.transport(),
          html("div", { class: "caption" }, this.phases, this.sentence),
          run.slips.length > 0 && this.menu.narrow, this.parting),
        run.slips.length > 0 && this.menu.wide),
      this.changes,
      html("div", { class: "pair" }, this.outcome, panel("Working", this.list)));
    const chosen = run.slips.find((one) => one.name === slip) ?? null;
    this.start = () => this.load(chosen, chosen?.parts ?? step);
  }

  transport() {
    const mover = (name, label, key) => button(
      svg("svg", { viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: ICONS[name] })),
      () => this.jump(this.stepFor(key)),
      { id: name, class: "icon", title: `${label} (${key.replace("Arrow", "")} key)`, "aria-label": label, "aria-keyshortcuts": key });
    this.backwards = [mover("first", "First step", "Home"), mover("back", "Back", "ArrowLeft")];
    this.forwards = [mover("next", "Next", "ArrowRight"), mover("last", "Last step", "End")];
    this.slider = html("input", {
      type: "range", min: 0, "aria-label": "Step", input: () => this.jump(this.slider.valueAsNumber),
    });
    this.counter = html("span", { id: "counter" });
    this.play = button("Play", () => (this.timer ? this.stop() : this.autoplay()), { id: "play" });
    return html("div", { class: "transport" },
      html("div", { class: "movers" }, this.backwards, this.forwards, this.play),
      this.slider, this.counter);
  }

  autoplay() {
    this.go(this.at === this.last ? 0 : this.at + 1);
    this.play.textContent = "Pause";
    this.timer = setInterval(() => (this.at < this.last ? this.go(this.at + 1) : this.stop()), PACE);
  }

  stop() {
    this.timer = clearInterval(this.timer);
    this.play.textContent = "Play";
  }

  /** The step of the right working that answers to the one on show, so that the two can be compared. */
  rightStep() {
    const { parts = 0, leaves = 0 } = this.working;
    if (this.at === this.last) return Infinity;
    return this.at < parts ? Math.min(this.at, leaves) : this.at - parts + leaves;
  }

  /** Show the right working, or that of a slip. */
  load(slip, step) {
    const working = (this.working = slip ?? this.run);
    this.steps = working.steps.map(shared);
    this.last = this.slider.max = this.steps.length - 1;
    this.phaseNames = [...new Set(this.steps.map(({ phase }) => phase).filter(Boolean))];
    this.menu.point(slip);
    this.element.classList.toggle("slipped", Boolean(slip));
    show(this.list, this.steps.map(({ say }, index) =>
      html("li", { class: index === working.parts ? "parts" : null, click: () => this.jump(index) },
        html("span", { class: "number" }, String(index)), html("span", {}, say))));
    show(this.parting, slip && this.comparison(slip));
    show(this.outcome, panel(slip ? withIt(slip) : "Answer", facts(shared(working.summary))));
    show(this.changes, working.table !== undefined && changeTable(shared(working.table)));
    this.jump(step);
  }

  comparison(slip) {
    const side = (title, sentence, { upshot }) => html("div", {},
      html("h3", { class: "eyebrow" }, title),
      html("p", {}, sentence),
      html("p", { class: "upshot" }, upshot));
    return html("div", { class: "callout" },
      html("p", {}, DATA.slips[slip.name].explanation),
      html("p", {}, "The workings part at ",
        button(`step ${slip.parts}`, () => this.jump(slip.parts), { class: "link" }), "."),
      html("div", { class: "sides" },
        side("✓ Right", shared(this.run.steps[slip.leaves]).say, this.run),
        side(`≠ ${withIt(slip)}`, this.steps[slip.parts].say, slip)));
  }

  jump(step) {
    this.stop();
    this.go(step);
  }

  go(wanted) {
    const at = (this.at = Math.max(0, Math.min(wanted, this.last)));
    const taken = this.steps.slice(0, at + 1);
    const { say, node, phase } = taken[at];
    const figure = shared(taken.findLast((step) => step.figure !== undefined).figure);
    this.board.draw(figure, cellsAfter(taken.flatMap((step) => step.set)), node);
    this.board.follow();
    this.sentence.textContent = say;
    this.slider.value = at;
    this.slider.setAttribute("aria-valuetext", `${at} of ${this.last}`);
    this.counter.textContent = `${at} / ${this.last}`;
    // A disabled button would drop the keyboard's focus.
    for (const mover of this.backwards) mover.setAttribute("aria-disabled", at === 0);
    for (const mover of this.forwards) mover.setAttribute("aria-disabled", at === this.last);
    show(this.phases, this.phaseNames.map((name) =>
      html("li", { "aria-current": name === phase ? "step" : null }, name)));
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.list.children[at].setAttribute("aria-current", "step");
    reveal(this.list, this.list.children[at], 40);
  }

  stepFor(key) {
    return { ArrowLeft: this.at - 1, ArrowRight: this.at + 1, Home: 0, End: Infinity }[key];
  }

  key(event) {
    const { key, target } = event;
    const taken = target.matches?.("input, select, .board[tabindex='0']");
    if (taken || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const step = this.stepFor(key);
    if (step === undefined) return;
    event.preventDefault();
    this.jump(step);
  }
}

function changeTable({ title, rows }) {
  const heads = ["Node", "Before", "After", "Change", "Why"];
  const record = ([tally, score]) => html("td", {}, tally, " ", html("span", { class: "muted" }, score));
  return panel(title, html("table", { class: "changes" },
    html("thead", {}, html("tr", {}, heads.map((head) => html("th", { scope: "col" }, head)))),
    html("tbody", {}, rows.map(shared).map(([name, before, after, change, why]) =>
      html("tr", {},
        html("th", { scope: "row" }, name), record(before), record(after),
        html("td", {}, direction(change)), html("td", {}, why))))));
}
