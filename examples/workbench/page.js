"use strict";

const modeExamples = {
  "Harmonic oscillator": { q: "x^2", from: "-8", to: "8" },
  "Vibrating string, by a network of 5 units": { to: "pi", count: "1", method: "lm", units: "5", tolerance: "1e-4" },
  "Double well": { q: "x^4 - 6*x^2", from: "-4", to: "4" },
  "Legendre polynomials": { p: "1 - x^2", from: "-1", left: "bounded", right: "bounded" },
  "String of two materials": { w: "x < 0.5 ? 1 : 9", right: "y' = 0" },
  "Bratu's equation (nonlinear)": { kind: "general", f: "-lambda*exp(y)", normalisation: "y(0.5) = 1", count: "1" },
  "Buckled rod (nonlinear)": { kind: "general", f: "-lambda*sin(y)", normalisation: "y'(0) = 3", count: "3" },
};

const rootExamples = {
  "Degree 10, coefficients in [0, 1]": { coefficients: "0.62 0.35 0.91 0.18 0.74 0.56 0.09 0.83 0.47 0.29 0.68" },
  "Roots 1, 2 and 3": { coefficients: "1 -6 11 -6" },
  "A triple root": { coefficients: "1 -3 4 -4 3 -1" },
  "Complex coefficients": { coefficients: "1, 2i, 0, 1-i, 0, -3" },
};

// Whatever the server says enters the page as text or as an image, never as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function paragraph(className, text) {
  return element("p", { className }, text.replace("rootnet: ", ""));
}

function figure({ svg, caption }) {
  const image = element("img", { src: "data:image/svg+xml," + encodeURIComponent(svg), alt: caption });
  return element("figure", {}, image, element("figcaption", {}, caption));
}

function render(answer) {
  if (answer.error) return [paragraph("error", answer.error)];
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return [
    paragraph("summary", answer.summary),
    ...answer.notes.map((note) => paragraph("note", note)),
    element("div", { className: "plots" }, ...answer.plots.map(figure)),
    element("table", {}, row("th", answer.columns), ...answer.rows.map((cells) => row("td", cells))),
  ];
}

async function ask(form) {
  try {
    const response = await fetch(form.action, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(Object.fromEntries(new FormData(form))),
    });
    return response.status === 413 ? { error: "the input is too long" } : await response.json();
  } catch {
    return { error: "no answer came; is rootnet-workbench still running?" };
  }
}

function connect(form, output, examples, adjust) {
  let latest = 0;
  const button = form.querySelector("button");
  const solve = async () => {
    const turn = ++latest;
    button.disabled = true;
    output.replaceChildren(paragraph("note", "Solving…"));
    const answer = await ask(form);
    if (turn !== latest) return;
    output.replaceChildren(...render(answer));
    button.disabled = false;
  };

  const picker = form.querySelector(".examples");
  const loadExample = () => {
    const name = picker.value;
    form.reset();
    picker.value = name;
    for (const [field, value] of Object.entries(examples[name])) form.elements[field].value = value;
    adjust(form.elements);
    solve();
  };
  picker.append(...Object.keys(examples).map((name) => element("option", {}, name)));
  picker.addEventListener("change", loadExample);
  form.addEventListener("change", () => adjust(form.elements));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    solve();
  });
  loadExample();
}

// A disabled field is not sent.
function adjustModeFields({ kind, linear, general, method, units }) {
  linear.hidden = linear.disabled = kind.value !== "linear";
  general.hidden = general.disabled = kind.value !== "general";
  method.options[0].disabled = kind.value === "general";
  if (kind.value === "general" && method.value === "fast") method.value = "lm";
  units.disabled = method.value === "fast";
}

function showTab() {
  const tab = location.hash === "#polynomial" ? location.hash : "#eigenproblem";
  for (const section of document.querySelectorAll("section")) section.hidden = section.dataset.tab !== tab;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = String(link.hash === tab);
}

const byId = (id) => document.getElementById(id);
connect(byId("modes-form"), byId("modes-answer"), modeExamples, adjustModeFields);
connect(byId("roots-form"), byId("roots-answer"), rootExamples, () => {});
addEventListener("hashchange", showTab);
showTab();
