// The page's data, and ways to build elements in which text always stays text.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);

/** Figures, steps and tables recur among the variants, so each is stored once, and deflated. */
let pool;
const shared = (index) => pool[index];

async function unpack() {
  const bytes = Uint8Array.from(atob(DATA.pool), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  pool = await new Response(stream).json();
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function show(element, ...children) {
  element.replaceChildren(...present(children));
}

function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

const unseen = (text) => html("span", { class: "unseen" }, text);

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function panel(title, ...children) {
  return html("section", { class: "panel" }, html("h2", {}, title), children);
}

function facts(rows) {
  const pairs = rows.map(([head, text]) => [html("dt", {}, head), html("dd", {}, text)]);
  return html("dl", { class: "facts" }, pairs);
}

/**
 * Buttons of which one is pressed. They are not radio buttons, which would take the arrow keys.
 * `options` holds [value, label] pairs.
 */
function chooser(label, options, chosen, choose) {
  const buttons = options.map(([value, text]) =>
    button(text, (event) => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === event.currentTarget);
      choose(value);
    }, { "aria-pressed": value === chosen }));
  return html("div", { class: "chooser", role: "group", "aria-label": label },
    html("span", { class: "eyebrow", "aria-hidden": true }, label),
    html("div", { class: "segments" }, buttons));
}

/** Scroll a box, and never the page, until this element in it can be seen. */
function reveal(box, element, margin) {
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const shift = (before, after) => Math.min(before - margin, 0) || Math.max(after + margin, 0);
  box.scrollBy(
    shift(inner.left - outer.left, inner.right - outer.right),
    shift(inner.top - outer.top, inner.bottom - outer.bottom));
}
