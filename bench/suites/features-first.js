// Prints the milliseconds of one function's first call: node features-first.js ENTRY NAME FOLDER
import { CALLS } from "./features-calls.js";
import { readInputs } from "./features-inputs.js";

const [entry, name, folder] = process.argv.slice(2);
const inputs = readInputs(folder);
const library = { ...(await import("fastols")), ...(await import(entry)) };
const start = performance.now();
const result = await CALLS[name](library, ...inputs);
if (entry === "fastols/plot") String(result);
console.log(performance.now() - start);
