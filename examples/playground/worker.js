// Reads, fits and draws away from the page, so that typing never waits. Each request holds all that
// is needed to answer it, so a new worker can take over from one that is stuck.
import { FastolsError, ols } from "fastols";
import { readCsv } from "fastols/csv";
import { PARTS } from "./parts.js";
import { SAMPLES } from "./samples.js";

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

/** Options as the reader's messages spell them, with bare keys. */
function readingOptions(text) {
  return JSON.parse(
    text.replace(/"(?:\\.|[^"])*"|(\w+)\s*:/g, (all, key) => (key ? `"${key}":` : all)),
  );
}

async function load({ sample, file, reading }) {
  if (file === undefined) return { ...SAMPLES[sample], table: await SAMPLES[sample].load() };
  const table = await readCsv(file, readingOptions(reading.trim() || "{}"));
  return { table, ...guess(table) };
}

/** If a part has no meaning for the fit, the library's message says why. */
function make(part, model, request) {
  try {
    return PARTS[part](model, { ...request, width: request.widths[part] });
  } catch (error) {
    if (!(error instanceof FastolsError)) throw error;
    return { message: error.message };
  }
}

let latest;
let loaded;
let model;

async function answer(request, post) {
  const { source, formula, parts } = request;
  const isOvertaken = async () => {
    await new Promise((resolve) => setTimeout(resolve));
    return request !== latest;
  };
  if (loaded?.id !== source.id) loaded = { id: source.id, data: load(source) };
  const { table, label, formula: suggested } = await loaded.data;
  if (await isOvertaken()) return;
  if (formula === undefined) return post({ suggested, columns: Object.keys(table).map(inFormula) });
  if (model?.table !== table || model.formula !== formula)
    model = { table, label, formula, fit: ols(formula, table) };
  for (const part of Object.keys(PARTS).filter((name) => parts.includes(name))) {
    post({ part, ...make(part, model, request) });
    if (await isOvertaken()) return;
  }
}

self.onmessage = ({ data: request }) => {
  latest = request;
  const post = (fields) => self.postMessage({ turn: request.turn, ...fields });
  post({});
  answer(request, post).catch((error) => post({ problem: error.message }));
};
