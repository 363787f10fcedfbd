// Which problem is on show, in which mode and under which rules.
"use strict";

const main = document.getElementById("main");
const nav = document.getElementById("contents");
let practising = DATA.practice;
let current = null;

/** A problem has views, which are its trees. A view has a run for each setting of its switches. */
class Screen {
  constructor(problem, claim) {
    this.problem = problem;
    this.switches = html("div", { class: "switches" });
    this.body = html("div");
    this.claims = html("div");
    const { views } = problem;
    const [index, setting] = claim?.view ?? [0];
    this.modes = html("div");
    const picker = views.length > 1 && html("label", { class: "chooser trees" },
      html("span", { class: "eyebrow" }, `Tree (${views.length})`),
      html("select", { change: ({ target }) => this.open(target.selectedIndex) },
        views.map((view, at) => html("option", { selected: at === index ? "" : null }, view.title))));
    show(main,
      html("h1", { tabindex: -1 }, problem.title),
      problem.where && html("p", { class: "where" }, problem.where),
      problem.text && html("p", { class: "lead" }, problem.text),
      views.length > 0 && html("div", { class: "toolbar" }, picker, this.modes, this.switches),
      this.body, this.claims);
    if (views.length) this.open(index, setting, { step: claim?.view ? Infinity : 0 });
    else this.listClaims();
  }

  open(index, setting, where) {
    this.view = this.problem.views[index];
    this.setting = [...(setting ?? this.view.setting)];
    show(this.switches, this.view.switches.map(({ label, options }, at) =>
      chooser(label, options, this.setting[at], (value) => {
        this.setting[at] = value;
        const { at: step, last, working } = this.mode ?? {};
        this.render({ step: step === last ? Infinity : step, slip: working?.name });
      })));
    this.offerModes();
    this.render(where);
  }

  offerModes() {
    const modes = [[false, "Step through"], [true, "Practise"]];
    show(this.modes, chooser("Mode", modes, practising, (wanted) => {
      practising = wanted;
      this.render();
    }));
  }

  render(where) {
    this.mode?.stop?.();
    const run = shared(this.view.runs[this.setting.join(" ")]);
    const openWorking = (target) => {
      practising = false;
      this.offerModes();
      this.render(target);
      document.getElementById("next").focus();
    };
    if (run.refused) {
      this.mode = null;
      show(this.body, html("p", { class: "callout", role: "status" }, run.refused));
    } else {
      this.mode = practising ? new Practice(run, openWorking) : new Player(run, where);
      show(this.body, this.mode.element);
      this.mode.start();
    }
    this.listClaims();
  }

  listClaims() {
    const hidden = practising && this.view;
    show(this.claims, !hidden && [
      this.problem.note && html("p", { class: "lead aside" }, this.problem.note),
      claimList("Claims", this.problem.claims),
    ]);
    if (hidden) document.getElementById("cited")?.remove();
  }
}

function wantedId() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function route(event) {
  const id = wantedId();
  const claimIn = (problem) => problem.claims.find((claim) => claim.id === id);
  const named = DATA.problems.find((one) => one.id === id) ?? DATA.problems.find(claimIn);
  const problem = named ?? (DATA.key ? null : DATA.problems[0]);
  const claim = named && named.id !== id && claimIn(named);
  if (claim) practising = false;
  current?.mode?.stop?.();
  current = problem && new Screen(problem, claim || null);
  if (!problem) show(main, overview());
  if (id && !named) main.prepend(html("p", { class: "callout", role: "alert" }, `Nothing here has the id ${id}.`));
  document.title = problem && !nav.hidden ? `${problem.title} · ${DATA.title}` : DATA.title;
  markInContents(problem);
  arrive(claim, Boolean(event));
}

function markInContents(problem) {
  nav.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = nav.querySelectorAll("a")[DATA.problems.indexOf(problem)];
  link?.setAttribute("aria-current", "page");
  if (link) reveal(nav, link, 60);
}

function arrive(claim, moved) {
  if (claim) {
    // The claim is repeated above its tree, so that both can be seen at once.
    const copy = html("ul", { class: "claims panel", id: "cited" }, claimItem(claim));
    (main.querySelector(".toolbar") ?? current.body).before(copy);
  }
  scrollTo(0, 0);
  if (moved) main.querySelector("h1").focus({ preventScroll: true });
}

function offerTheme() {
  const toggle = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const set = (dark) => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    toggle.setAttribute("aria-pressed", dark);
  };
  toggle.addEventListener("click", () => set(toggle.getAttribute("aria-pressed") !== "true"));
  system.addEventListener("change", () => set(system.matches));
  set(system.matches);
}

offerTheme();
if (DATA.key || DATA.problems.length > 1) {
  const home = document.getElementById("home");
  home.textContent = DATA.title;
  home.hidden = nav.hidden = false;
  show(nav, contents());
}
addEventListener("keydown", (event) => current?.mode?.key?.(event));
unpack().then(() => {
  addEventListener("hashchange", route);
  route();
}, () => show(main, html("p", { class: "callout" }, "This browser is too old to unpack the page.")));
