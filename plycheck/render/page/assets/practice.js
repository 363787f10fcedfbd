// Practice: the tree with empty boxes, and what is said of the replies.
"use strict";

// What was typed on each sheet, so that a look at the working loses nothing.
const drafts = new Map();

class Practice {
  /** `openWorking` leaves practice for a step of the working, or for a slip. */
  constructor(run, openWorking) {
    const sheet = shared(run.sheet);
    Object.assign(this, { run, openWorking });
    this.sheet = { ...sheet, questions: sheet.questions.map(shared) };
    this.board = new Board({ controls: true });
    this.below = html("div", { class: "questions" });
    this.feedback = html("div", { id: "feedback", role: "status" });
    const infinite = this.sheet.questions.some(({ slot }) => slot === "alpha");
    const shortcut = (text) => button(text, () => this.insert(text), {
      "aria-label": `Write ${text} in the last box`, mousedown: (event) => event.preventDefault(),
    });
    const events = {
      submit: (event) => {
        event.preventDefault();
        this.check();
      },
      input: () => this.changed(),
      focusin: ({ target }) => {
        if (target.type === "text") this.lastBox = target;
      },
    };
    this.element = html("form", { class: "panel theatre", "aria-label": "Practice", ...events },
      html("p", { class: "task" }, this.sheet.task),
      this.board.element, this.below,
      this.sheet.questions.length > 0 && html("div", { class: "actions" },
        html("button", { id: "check", class: "primary" }, "Check"),
        infinite && [shortcut("−∞"), shortcut("+∞")],
        button("Clear", () => this.restore([]), { class: "quiet" })),
      this.feedback);
  }

  start() {
    this.board.draw(shared(this.sheet.figure), cellsAfter(this.sheet.set));
    this.fields = this.sheet.questions.map((question) => this[question.type](question));
    this.restore(drafts.get(this.run) ?? []);
    this.board.follow();
  }

  // A method for each type of question makes its control. They come in the order of the working,
  // which is then the order of the Tab key too.

  text(question) {
    return this.field(question, html("input", {
      type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false, maxlength: 9000,
      placeholder: question.hint,
    }));
  }

  choice(question) {
    const options = [["", question.hint ?? "choose"], ...question.options];
    return this.field(question, html("select", {},
      options.map(([value, text]) => html("option", { value }, ARROWS[text] ?? text))));
  }

  field(question, control) {
    control.setAttribute("aria-label", question.label);
    if (question.slot) {
      const box = this.board.slotBox(this.board.nodes.get(question.node), question.slot);
      const holder = html("span", { class: `field ${question.slot}` }, control);
      this.board.controls.append(placed(holder, box));
    } else {
      this.below.append(html("label", {}, question.label, html("span", { class: "field" }, control)));
    }
    return {
      controls: [control],
      read: () => control.value.trim(),
      write: (reply) => (control.value = reply ?? ""),
    };
  }

  cut(question) {
    const control = html("input", { type: "checkbox", "aria-label": question.label, title: question.label });
    const spot = this.board.onEdge(this.board.nodes.get(question.node), this.board.figure.cuts);
    this.board.controls.append(placed(html("label", { class: "field scissors" }, control), spot));
    return {
      controls: [control],
      read: () => control.checked,
      write: (reply) => (control.checked = reply === true),
    };
  }

  node(question) {
    const group = html("div", { role: "radiogroup", "aria-label": question.label });
    const controls = question.options.map(([value, name]) => {
      const node = this.board.nodes.get(Number(value));
      const control = html("input", { type: "radio", name: "node", value, "aria-label": name });
      const { head, line } = this.board.figure;
      const box = { left: node.x - node.width / 2, top: node.top, width: node.width, height: head + line };
      group.append(placed(html("label", { class: "field pick" }, control), box));
      return control;
    });
    this.board.controls.append(group);
    return {
      controls,
      read: () => controls.find((control) => control.checked)?.value ?? "",
      write: (reply) => controls.forEach((control) => (control.checked = control.value === reply)),
    };
  }

  insert(text) {
    if (!this.lastBox) return;
    this.lastBox.value = text;
    this.lastBox.focus();
    this.changed();
  }

  restore(replies) {
    this.fields.forEach((field, index) => field.write(replies[index]));
    this.changed();
  }

  /** Grey out what the student has cut, and take back the last verdict. */
  changed() {
    const { questions, figure, set } = this.sheet;
    const draft = this.fields.map((field) => field.read());
    drafts.set(this.run, draft);
    const struck = questions.filter((_, index) => draft[index] === true).map(({ node }) => node);
    const gone = new Set(struck);
    for (const { id, parent } of shared(figure).nodes) if (gone.has(parent)) gone.add(id);
    this.board.draw(shared(figure), cellsAfter([...set, ...[...gone].map((id) => [id, "state", "cut"])]));
    questions.forEach(({ type, node, slot }, index) => {
      const off = type === "cut" ? gone.has(this.board.nodes.get(node).parent) : Boolean(slot) && gone.has(node);
      for (const control of this.fields[index].controls) {
        control.disabled = off;
        control.removeAttribute("aria-invalid");
        delete control.parentElement.dataset.mark;
      }
    });
    show(this.feedback);
  }

  check() {
    this.changed();
    const replies = this.fields.map((field) => (field.controls[0].disabled ? null : field.read()));
    const marking = mark(this.sheet, this.run.slips, replies);
    const controlOf = (index) => {
      const { controls } = this.fields[index];
      return controls.find((control) => control.checked) ?? controls[0];
    };
    for (const index of marking.right) controlOf(index).parentElement.dataset.mark = "right";
    show(this.feedback, html("div", { class: `callout ${marking.verdict}` },
      this.words(marking), marking.notes.map((note) => html("p", { class: "muted" }, note))));
    if (marking.index !== undefined) {
      const control = controlOf(marking.index);
      if (marking.verdict !== "unfinished") {
        control.parentElement.dataset.mark = marking.verdict;
        control.setAttribute("aria-invalid", true);
      }
      control.focus({ preventScroll: true });
      if (this.board.stage.contains(control)) reveal(this.board.scroller, control, 80);
    }
    this.feedback.scrollIntoView({ block: "nearest" });
  }

  words({ verdict, index, right, blanks, reason, slips }) {
    const question = this.sheet.questions[index];
    const heading = (text) => html("h3", {}, text);
    if (verdict === "right") return [heading("✓ All right"), html("p", {}, this.run.upshot)];
    if (verdict === "unreadable") return [heading(`? ${question.label}`), html("p", {}, reason)];
    if (verdict === "unfinished") {
      return [
        heading(right.length ? "✓ Right so far" : "Nothing to check yet"),
        html("p", {}, `${counted(blanks.length, "answer")} to go. Next: ${question.label}.`),
      ];
    }
    return [
      heading(`✗ First wrong step: ${question.heading ?? question.label}`),
      html("p", {}, question.why, " ", this.link("See this step", { step: question.step })),
      slips.length > 0 && this.diagnosis(slips.map(({ name }) => name)),
    ];
  }

  diagnosis([first, ...others]) {
    const { title, explanation, convention } = DATA.slips[first];
    return [
      html("p", { id: "culprit" }, `Your answer fits ${convention ? "another convention" : "a known slip"}: `,
        html("strong", {}, title), `. ${explanation} `, this.link("Replay it", { slip: first })),
      others.length > 0 && html("p", {}, "So far it also fits: ", others.slice(0, 4).map((slip, at) =>
        [at > 0 && "; ", this.link(DATA.slips[slip].title, { slip })]), "."),
    ];
  }

  link(text, where) {
    return button(text, () => this.openWorking(where), { class: "link" });
  }
}
