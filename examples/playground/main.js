import { connect } from "./channel.js";
import { SAMPLES } from "./samples.js";
import { byId, showPart, showProblem } from "./views.js";

const PARTS = ["table", "fit", "without", "residuals", "findings", "sampling"];

const send = connect(receive);
/** The rows that were clicked. */
const without = new Set();
let source = { id: 0 };
let isLoaded = false;
let hasMoved = false;

/** A part stays busy until it is answered, so a request that overtakes another takes on its parts. */
function ask(parts) {
  if (!isLoaded) return;
  for (const part of parts) byId(part).ariaBusy = "true";
  send({
    source,
    formula: byId("formula").value,
    without: [...without],
    size: byId("size").valueAsNumber,
    parts: PARTS.filter((part) => byId(part).ariaBusy === "true"),
    widths: Object.fromEntries(PARTS.map((part) => [part, Math.max(byId(part).clientWidth, 280)])),
  });
}

function refit() {
  without.clear();
  ask(PARTS);
}

function receive(answer) {
  if (answer.problem !== undefined) showProblem(answer.problem);
  if (answer.columns) {
    isLoaded = true;
    byId("formula").value = answer.suggested;
    byId("columns").textContent = `Columns: ${answer.columns.join(", ")}`;
    byId("results").hidden = false;
    refit();
  }
  if (answer.part) {
    showProblem();
    showPart(answer);
    byId(answer.part).ariaBusy = "false";
    if (answer.part === "sampling" && hasMoved) resample();
  }
}

function open(choice, credit = "") {
  source = { ...choice, id: source.id + 1 };
  isLoaded = false;
  showProblem();
  byId("results").hidden = true;
  for (const id of [...PARTS, "columns"]) byId(id).replaceChildren();
  byId("credit").textContent = credit;
  send({ source });
}

function openFile(file) {
  if (file === undefined) return;
  if (file !== source.file) byId("reading").value = "";
  byId("sample").value = "";
  byId("reading-row").hidden = false;
  open({ file, reading: byId("reading").value });
}

function openSample() {
  const sample = byId("sample").value;
  byId("file").value = "";
  byId("reading-row").hidden = true;
  open({ sample }, SAMPLES[sample].credit);
}

/** While the slider moves, each drawing is finished before the next is asked for. */
function resample() {
  byId("size-text").value = byId("size").value;
  hasMoved = byId("sampling").ariaBusy === "true";
  if (!hasMoved) ask(["sampling"]);
}

byId("sample").append(...SAMPLES.map(({ title }, i) => new Option(title, i)));
byId("sample").addEventListener("change", openSample);
byId("file").addEventListener("change", ({ target }) => openFile(target.files[0]));
byId("reading").addEventListener("change", () => openFile(source.file));
byId("formula").addEventListener("input", refit);
byId("size").addEventListener("input", resample);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("fit").addEventListener("click", ({ target }) => {
  if (target.dataset.row === undefined) return;
  const row = Number(target.dataset.row);
  if (!without.delete(row)) without.add(row);
  ask(["fit", "without"]);
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}
openSample();
