import { FastolsError, ols } from "fastols";
import { readCsv } from "fastols/csv";
import { SAMPLES } from "./samples.js";
import { byId, showDetails, showFit, showSamples } from "./views.js";

const LARGEST_SAMPLE = 1000;

/** `{ table, label }`, and the fit of the last formula that made sense for it. */
let data;
let model;
let file;
let latestLoad = 0;

function report(error) {
  byId("problem").textContent = error?.message ?? "";
  byId("results").classList.toggle("stale", error !== undefined);
}

function refit() {
  if (data === undefined) return;
  try {
    model = { ...data, fit: ols(byId("formula").value, data.table), without: new Set() };
  } catch (error) {
    if (!(error instanceof FastolsError)) throw error;
    return report(error);
  }
  report();
  byId("results").hidden = false;
  const least = Math.max(10, 3 * model.fit.rank);
  const most = Math.max(Math.min(model.fit.nObs, LARGEST_SAMPLE), 4 * least);
  Object.assign(byId("size"), { min: least, max: most });
  for (const show of [showFit, showDetails, showSamples]) show(model);
}

const inFormula = (name) =>
  /^[A-Za-z][\w.]*$/.test(name) ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``;

/** The last column of numbers on the first, with any column of text to name the rows. */
function guess(table) {
  const names = Object.keys(table);
  const numbers = names.filter((name) => table[name] instanceof Float64Array).map(inFormula);
  return {
    formula: numbers.length > 1 ? `${numbers.at(-1)} ~ ${numbers[0]}` : `${numbers[0] ?? "y"} ~ 1`,
    label: names.find((name) => typeof table[name][0] === "string"),
  };
}

async function open(source) {
  const turn = ++latestLoad;
  data = undefined;
  byId("results").hidden = true;
  byId("columns").textContent = "";
  byId("credit").textContent = source.credit ?? "";
  try {
    const table = await source.load();
    if (turn !== latestLoad) return;
    const { formula, label } = source.formula ? source : guess(table);
    data = { table, label };
    byId("formula").value = formula;
    byId("columns").textContent = `Columns: ${Object.keys(table).map(inFormula).join(", ")}`;
  } catch (error) {
    return turn === latestLoad && report(error);
  }
  refit();
}

/** Options as the reader's messages spell them, with bare keys. */
function readingOptions() {
  const text = byId("reading").value.trim() || "{}";
  return JSON.parse(
    text.replace(/"(?:\\.|[^"])*"|(\w+)\s*:/g, (all, key) => (key ? `"${key}":` : all)),
  );
}

function openFile(chosen) {
  if (chosen === undefined) return;
  if (chosen !== file) byId("reading").value = "";
  file = chosen;
  byId("sample").value = "";
  byId("reading-row").hidden = false;
  open({ load: () => readCsv(file, readingOptions()) });
}

function openSample() {
  byId("file").value = "";
  byId("reading-row").hidden = true;
  open(SAMPLES[byId("sample").value]);
}

/** Runs `work` once before the next paint, however many events come first. */
function eachFrame(work) {
  let frame;
  return () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(work);
  };
}

byId("sample").append(...SAMPLES.map(({ title }, i) => new Option(title, i)));
byId("sample").addEventListener("change", openSample);
byId("file").addEventListener("change", ({ target }) => openFile(target.files[0]));
byId("reading").addEventListener("change", () => openFile(file));
byId("formula").addEventListener("input", eachFrame(refit));
byId("size").addEventListener(
  "input",
  eachFrame(() => showSamples(model)),
);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("fit").addEventListener("click", ({ target }) => {
  if (target.dataset.row === undefined) return;
  const row = Number(target.dataset.row);
  if (!model.without.delete(row)) model.without.add(row);
  showFit(model);
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}
openSample();
