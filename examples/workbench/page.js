"use strict";

const modeExamples = {
  "Harmonic oscillator": { q: "x^2", from: "-inf", to: "inf" },
  "Hydrogen atom": { q: "-2/x", to: "inf" },
  "Well with three bound states": { q: "-12/cosh(x)^2", from: "-inf", to: "inf" },
  "Double well": { q: "x^4 - 6*x^2", from: "-inf", to: "inf" },
  "Mathieu's equation on a ring": { q: "2*cos(2*x)", to: "pi", ends: "periodic" },
  "Bloch waves in a crystal": { q: "0.4 < x < 0.6 ? 50 : 0", ends: "bloch", count: "3" },
  "Legendre polynomials": { p: "1 - x^2", from: "-1", left: "bounded", right: "bounded" },
  "String of two materials": { w: "x < 0.5 ? 1 : 9", right: "y' = 0" },
  "Vibrating string, by a network of 5 units": { to: "pi", count: "1", method: "lm", units: "5", tolerance: "1e-4" },
  "Bratu's equation (nonlinear)": { kind: "general", f: "-lambda*exp(y)", normalisation: "y(0.5) = 1", count: "1", method: "lm" },
  "Buckled rod (nonlinear)": { kind: "general", f: "-lambda*sin(y)", normalisation: "y'(0) = 3", count: "3", method: "lm" },
};

const rootExamples = {
  "Degree 10, coefficients in [0, 1]": { coefficients: "0.62 0.35 0.91 0.18 0.74 0.56 0.09 0.83 0.47 0.29 0.68" },
  "Roots 1, 2 and 3": { coefficients: "1 -6 11 -6" },
  "A triple root at 0.1": { coefficients: "1 -0.3 0.03 -0.001" },
  "A triple root at 1/3, from six digits": { coefficients: "1 -1 0.333333 -0.037037", numbers: "uncertain", tolerance: "1e-5" },
  "The golden ratio to 100 digits": { coefficients: "1 -1 -1", find: "real", from: "0", digits: "100" },
  "Where a Bézier curve crosses zero": { coefficients: "-1 4 -4 1.5", order: "ascending", basis: "bernstein" },
  "Complex coefficients": { coefficients: "1, 2i, 0, 1-i, 0, -3" },
};

// ---- Showing an answer. Whatever the server says enters the page as text or as an image, never as markup.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const paragraph = (className, ...children) => element("p", { className }, ...children);
const dataAddress = (type, text) => `data:${type};charset=utf-8,${encodeURIComponent(text)}`;
const sentence = (text) => text.replace(/^[a-z](?=[a-z])/, (letter) => letter.toUpperCase()).replace(/(?<![.?])$/, ".");

function figure({ svg, name, caption }) {
  const href = dataAddress("image/svg+xml", svg);
  const download = name.toLowerCase().replace(/\W+/g, "-") + ".svg";
  const save = element("a", { className: "save-picture", href, download }, "Save picture");
  return element("figure", {}, element("img", { src: href, alt: caption }), element("figcaption", {}, caption, " ", save));
}

function table({ columns, rows }, name) {
  const lines = [columns, ...rows.map((row) => row.cells)];
  const quoted = (cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const csv = lines.map((cells) => cells.map(quoted).join(",") + "\n").join("");
  const save = element("a", { className: "save-table", href: dataAddress("text/csv", csv), download: `${name}.csv` }, "Save as CSV");
  const copy = element("button", { className: "copy", type: "button" }, "Copy table");
  copy.addEventListener("click", async () => {
    // With tabs, a spreadsheet pastes each cell into its own column.
    const copied = navigator.clipboard.writeText(lines.map((cells) => cells.join("\t") + "\n").join(""));
    copy.textContent = await copied.then(() => "Copied", () => "The browser does not allow copying");
  });
  const row = (tag, { cells, failed }) =>
    element("tr", { className: failed ? "failed" : "" }, ...cells.map((cell) => element(tag, { className: cell.length > 30 ? "long" : "" }, cell)));
  const grid = element("table", {}, row("th", { cells: columns }), ...rows.map((entry) => row("td", entry)));
  return [element("div", { className: "scroller" }, grid), paragraph("tools", copy, save)];
}

function render(answer, name) {
  return [
    paragraph(answer.advice ? "summary failed" : "summary", answer.summary),
    ...(answer.advice ? [paragraph("advice", answer.advice)] : []),
    paragraph("problem", element("b", {}, "Problem: "), answer.problem),
    paragraph("method", element("b", {}, "Method: "), answer.method),
    ...answer.notes.map((note) => paragraph("note", note)),
    element("div", { className: "pictures" }, ...answer.pictures.map(figure)),
    ...(answer.rows.length > 0 ? table(answer, name) : []),
  ];
}

// ---- A tab. Its problem is the query string of the fields that apply, and stands in the address.

class Tab {
  #request = null; // the AbortController of the solve that is running
  #shown = null; // the problem that the output is about
  #editing = false; // whether the current entry of the history is a draft

  constructor(hash, section, examples) {
    Object.assign(this, { hash, section });
    for (const part of ["examples", "stop", "stale", "answer"]) this[part] = section.querySelector(`.${part}`);
    this.form = section.querySelector("form");
    this.link = document.querySelector(`nav a[href="${hash}"]`);

    this.own = element("option", {}, "Your own problem");
    this.#keepAsOwn(sessionStorage.getItem(hash) ?? "");
    for (const [name, fields] of Object.entries(examples)) {
      this.#fill(new URLSearchParams(fields));
      this.examples.append(element("option", { value: this.problem }, name));
    }
    this.examples.append(this.own);
    this.#fill(this.own.value || this.examples.options[0].value);

    this.examples.addEventListener("change", () => this.#go(this.examples.value));
    this.stop.addEventListener("click", () => this.#stop());
    this.form.addEventListener("input", ({ target }) => target.name && this.#edit(target));
    this.form.addEventListener("change", ({ target }) => target.name && this.#edit(target));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#go(this.problem, true);
    });
  }

  get problem() {
    return new URLSearchParams(new FormData(this.form)).toString();
  }

  // Follows the address.
  open(problem) {
    this.#editing = false;
    if (problem) this.#fill(problem);
    this.#record("replaceState");
    if (this.problem !== this.#shown) this.#solve(false);
  }

  #go(problem, reveal = false) {
    this.#fill(problem);
    this.#record(location.hash === `${this.hash}?${problem}` ? "replaceState" : "pushState");
    this.#editing = false;
    this.#solve(reveal);
  }

  #edit(field) {
    // An answer to the question about commas holds only for the text that raised it.
    if (field.name === "coefficients") this.form.elements.decimal.value = "";
    this.#adjust();
    if (location.hash === `${this.hash}?${this.problem}`) return;
    this.#clearError();
    this.#record(this.#editing ? "replaceState" : "pushState");
    this.#editing = true;
  }

  #fill(problem) {
    this.form.reset();
    for (const [name, value] of new URLSearchParams(problem)) {
      const field = this.form.elements.namedItem(name);
      if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
    }
    this.#adjust();
  }

  // A field that does not apply is hidden, and disabled so that it is not sent.
  #adjust() {
    const fields = this.form.elements;
    if (fields.kind) {
      fields.method.options[0].disabled = fields.kind.value === "general";
      if (fields.method.selectedOptions[0]?.disabled) fields.method.value = "lm";
    }
    for (const group of this.form.querySelectorAll("[data-if]")) {
      const holds = ([name, values]) => values.split("|").includes(fields[name].value);
      group.hidden = group.disabled = !group.dataset.if.split(" ").some((rule) => holds(rule.split("=")));
    }
  }

  #keepAsOwn(problem) {
    sessionStorage.setItem(this.hash, problem);
    Object.assign(this.own, { value: problem, hidden: !problem });
  }

  // Brings the address, the menu and the mark on the answer into line with the form.
  #record(method) {
    const problem = this.problem;
    const isExample = [...this.examples.options].some((option) => option !== this.own && option.value === problem);
    if (!isExample) this.#keepAsOwn(problem);
    this.examples.value = problem;
    this.#markStale();
    history[method](null, "", `${this.hash}?${problem}`);
  }

  #markStale() {
    this.stale.hidden = this.#shown === null || this.#shown === this.problem;
  }

  #show(problem, ...nodes) {
    this.#shown = problem;
    this.answer.replaceChildren(...nodes);
    this.stop.hidden = this.#request === null;
    this.#markStale();
  }

  // The server stops when the connection closes.
  #stop() {
    this.#request?.abort();
    this.#request = null;
    this.#show(null, paragraph("summary stopped", "Stopped. Nothing was solved."));
  }

  async #solve(reveal) {
    this.#request?.abort();
    const request = (this.#request = new AbortController());
    const problem = this.problem;
    this.#clearError();
    this.#show(problem, paragraph("note working", "Solving…"));
    const answer = await this.#ask(request.signal);
    if (request.signal.aborted) return;
    this.#request = null;
    if (answer.error) return this.#showError(problem, answer);
    this.#show(problem, ...render(answer, this.section.id));
    if (reveal && this.answer.getBoundingClientRect().top > innerHeight / 2) this.answer.scrollIntoView();
  }

  async #ask(signal) {
    const fields = { ...Object.fromEntries(new FormData(this.form)), width: String(this.answer.clientWidth) };
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(this.form.action, { method: "POST", headers, body: JSON.stringify(fields), signal });
      return response.status === 413 ? { error: "the input is too long", field: "coefficients" } : await response.json();
    } catch {
      return { error: "no answer came; is rootnet-workbench still running?" };
    }
  }

  #showError(problem, { error, field: name, at, choices = [] }) {
    const message = element("div", { className: "wide error", id: `${this.section.id}-error`, role: "alert" }, sentence(error));
    const field = problem === this.problem && name ? this.form.elements.namedItem(name) : null;
    if (!field?.checkVisibility()) {
      this.#show(problem, message);
      if (problem === this.problem) message.scrollIntoView({ block: "nearest" });
      return;
    }
    if (choices.length > 0) message.append(" Which do you mean?");
    for (const choice of choices) {
      const button = message.appendChild(element("button", { type: "button" }, choice.label));
      button.addEventListener("click", () => {
        this.form.elements[choice.name].value = choice.value;
        this.form.requestSubmit();
      });
    }
    this.#show(null, paragraph("note", "Nothing was solved."));
    field.ariaInvalid = "true";
    field.setAttribute("aria-describedby", message.id);
    // The message takes a row of the form, so it goes below the field's neighbour.
    const label = field.closest("label");
    const neighbour = label.nextElementSibling;
    (neighbour?.offsetTop === label.offsetTop ? neighbour : label).after(message);
    field.focus({ preventScroll: true });
    if (at !== undefined) field.setSelectionRange?.(at, at);
    for (const node of [message, label]) node.scrollIntoView({ block: "nearest" });
  }

  #clearError() {
    this.form.querySelector(".error")?.remove();
    for (const field of this.form.elements) field.ariaInvalid = null;
  }
}

const tabs = [
  new Tab("#eigenproblem", document.getElementById("modes"), modeExamples),
  new Tab("#polynomial", document.getElementById("roots"), rootExamples),
];

function followAddress() {
  const [hash, problem] = location.hash.split(/\?(.*)/);
  const current = tabs.find((tab) => tab.hash === hash) ?? tabs[0];
  for (const tab of tabs) {
    tab.section.hidden = tab !== current;
    tab.link.ariaCurrent = String(tab === current);
  }
  current.open(problem);
}

addEventListener("popstate", followAddress);
followAddress();
